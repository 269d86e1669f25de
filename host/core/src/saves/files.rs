//! What a platform must be able to do with save files.

use anyhow::Result;

/// One game's save files, as bytes. With no `label`, a method acts on the save itself. With a label,
/// such as `unreadable-1`, it acts on one of the save's backup copies.
pub trait SaveFiles {
    /// Returns a file's bytes, or `None` if there is no such file.
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>>;

    /// Writes a whole file. A failure must not leave the file half written.
    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()>;

    /// Removes a save if it is there. Its backup copies stay.
    fn remove(&mut self, name: &str) -> Result<()>;

    /// The name of each save.
    fn names(&self) -> Vec<String>;

    /// Where a file is, for messages.
    fn place(&self, name: &str, label: Option<&str>) -> String;
}
