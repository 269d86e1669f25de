//! The id that a game's saves are kept under. `cargo ship` uses this file too.
//!
//! A new game gets its id in `kit.json` when it is generated. A game without one uses its name as its
//! id. If such a game is renamed, its old name is written to `kit.json` as the id.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

/// The game's *record*: a JSON file with its id and with the notes that `cargo kit-update` needs.
pub const RECORD: &str = "kit.json";

/// For a game without an id, this file holds the name that the game had when it was first run or
/// shipped.
const ORIGINAL_NAME: &str = ".kindling/name.txt";

/// The id of the game in the folder `root`. `name` is the game's current name.
///
/// If the record has no id, this returns the game's original name, which the first call writes to a file.
/// Once `name` differs from the original name, the original is also put in the record as the id.
pub fn game_id(root: &Path, name: &str) -> Result<String> {
    let mut record = read_record(root)?;
    match record.get("id") {
        Some(Value::String(id)) if !id.is_empty() && !id.contains('\n') => return Ok(id.clone()),
        Some(other) => bail!("the `id` in `{RECORD}` must be one line of text, not {other}"),
        None => {}
    }
    let original_name = fs::read_to_string(root.join(ORIGINAL_NAME)).unwrap_or_default();
    if original_name.is_empty() {
        fs::create_dir_all(root.join(".kindling"))?;
        fs::write(root.join(ORIGINAL_NAME), name)?;
        return Ok(name.to_owned());
    }
    if original_name != name {
        record.insert("id".to_owned(), original_name.clone().into());
        write_record(root, record)?;
        eprintln!(
            "the game was renamed; its old name is now its id in `{RECORD}`, so it keeps its saves"
        );
    }
    Ok(original_name)
}

/// What [`RECORD`] holds, or an empty map if there is no such file.
pub fn read_record(root: &Path) -> Result<Map<String, Value>> {
    let text = match fs::read_to_string(root.join(RECORD)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Map::new()),
        result => result.with_context(|| format!("cannot read `{RECORD}`"))?,
    };
    // Some editors begin a file with a byte order mark, which JSON does not allow.
    let record = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    record.with_context(|| format!("cannot read `{RECORD}`"))
}

pub fn write_record(root: &Path, record: Map<String, Value>) -> Result<()> {
    let text = format!("{:#}\n", Value::Object(record));
    fs::write(root.join(RECORD), text).with_context(|| format!("cannot write `{RECORD}`"))
}
