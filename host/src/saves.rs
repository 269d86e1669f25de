//! Player saves: small states of their own, in the user's data folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use store::file::{FileError, Format, write_atomically};
use store::snapshot::Stored;
use store::{Layout, State, migrate};

/// The envelope of a player save. Its body is that of a snapshot.
pub const FORMAT: Format = Format {
    name: "player save",
    magic: b"KINDLINGSAVE",
    version: 1,
};

const MAX_NAME: usize = 64;

/// One game's saves. The disk is written on a thread, so saving costs no frame.
pub struct Saves {
    folder: PathBuf,
    /// Every save that has been read or written.
    known: HashMap<String, Option<State>>,
    /// While there are any, these are read first, and only these are written.
    pretended: Option<Contents>,
    told: Contents,
    has_told_more: bool,
    queue: Arc<Mutex<Queue>>,
    writer: Option<JoinHandle<()>>,
}

/// Saves by name. `None` is one that does not exist.
pub type Contents = BTreeMap<String, Option<State>>;

/// Only the latest value of each save waits, however often the game saves.
#[derive(Default)]
struct Queue {
    waiting: HashMap<PathBuf, State>,
    has_writer: bool,
}

impl Saves {
    /// The saves of the game with this name.
    pub fn of(game: &str) -> Self {
        Self::in_folder(dirs::data_dir().unwrap_or_default().join(file_name(game)))
    }

    /// The saves in a folder, which need not exist.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder,
            known: HashMap::new(),
            pretended: None,
            told: Contents::new(),
            has_told_more: false,
            queue: Arc::default(),
            writer: None,
        }
    }

    /// A save, migrated to the layout that the game now has for it.
    pub fn read(&mut self, name: &str, wanted: &Layout) -> Option<Vec<u8>> {
        let state = match self.pretended.as_ref().and_then(|it| it.get(name)) {
            Some(pretended) => pretended,
            None => self
                .look_up(name)
                .inspect_err(|error| say!("{error:#}"))
                .ok()?,
        };
        let state = state.clone();
        self.has_told_more = true;
        self.told.insert(name.to_owned(), state);
        let state = self.told[name].as_ref()?;
        let value = migrate::convert(state, &store::Path::default(), wanted);
        if value.is_none() {
            let (was, now) = (
                state.layout().type_name(state.layout().root()),
                wanted.type_name(wanted.root()),
            );
            say!("the save `{name}` holds a `{was}`, which does not convert to `{now}`");
        }
        value
    }

    /// Stores a value of the layout described.
    pub fn write(&mut self, name: &str, json: &str, defaults: &[u8], value: &[u8]) {
        if let Err(error) = self.try_write(name, json, defaults, value) {
            say!("cannot save `{name:.MAX_NAME$}`: {error:#}");
        }
    }

    /// What the game was last told of each save that it has read, if it has read any since this was asked.
    pub fn take_told(&mut self) -> Option<&Contents> {
        std::mem::take(&mut self.has_told_more).then_some(&self.told)
    }

    pub(crate) fn pretend(&mut self, saves: Option<Contents>) {
        self.pretended = saves;
    }

    pub(crate) fn is_pretending(&self) -> bool {
        self.pretended.is_some()
    }

    fn try_write(&mut self, name: &str, json: &str, defaults: &[u8], value: &[u8]) -> Result<()> {
        let state = State::checked(
            Arc::new(Layout::read(json, defaults)?),
            value.to_vec(),
            Vec::new(),
        )?;
        if let Some(pretended) = &mut self.pretended {
            pretended.insert(name.to_owned(), Some(state));
            return Ok(());
        }
        let is_same =
            |old: &State| old.layout().matches(state.layout()) && old.root().equals(value);
        let known = self.look_up(name)?;
        if known.as_ref().is_some_and(is_same) {
            return Ok(());
        }
        *known = Some(state.clone());
        let mut queue = self.queue.lock().expect("the writer does not panic");
        queue.waiting.insert(self.path(name), state);
        if !std::mem::replace(&mut queue.has_writer, true) {
            let queue = self.queue.clone();
            self.writer = Some(thread::spawn(move || write_waiting(&queue)));
        }
        Ok(())
    }

    /// A file that cannot be used is moved aside, so that the next save does not destroy it.
    fn look_up(&mut self, name: &str) -> Result<&mut Option<State>> {
        ensure!(
            (1..=MAX_NAME).contains(&name.len()),
            "the name of a save must have 1 to {MAX_NAME} bytes"
        );
        if !self.known.contains_key(name) {
            let path = self.path(name);
            let read = FORMAT
                .read(&path)
                .and_then(|bytes| FORMAT.decode::<Stored>(&bytes)?.into_state());
            match &read {
                Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    let mut free =
                        (1..).map(|number| path.with_extension(format!("unreadable-{number}")));
                    let aside = free.find(|it| !it.exists()).unwrap_or_default();
                    let unusable = format!("cannot read {}: {error}", path.display());
                    fs::rename(&path, &aside).context(unusable.clone())?;
                    say!("{unusable}; it is now {}", aside.display());
                }
                Ok(_) => {}
            }
            self.known.insert(name.to_owned(), read.ok());
        }
        Ok(self.known.entry(name.to_owned()).or_default())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!(
            "{}.save",
            escaped(name, |it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '_'))
        ))
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.writer.take().map(JoinHandle::join);
    }
}

fn write_waiting(queue: &Mutex<Queue>) {
    let take = || {
        let mut queue = queue.lock().ok()?;
        queue.has_writer = !queue.waiting.is_empty();
        queue.has_writer.then(|| std::mem::take(&mut queue.waiting))
    };
    for (path, state) in std::iter::from_fn(take).flatten() {
        if let Err(error) = write_file(&path, &state) {
            say!("cannot write {}: {error}", path.display());
        }
    }
}

fn write_file(path: &Path, state: &State) -> Result<(), FileError> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(write_atomically(path, &FORMAT.encode(&Stored::of(state))?)?)
}

/// A game's name as one folder's, on any system.
fn file_name(game: &str) -> String {
    escaped(game, |it| it.is_alphanumeric() || " -_".contains(it))
}

/// Percent-encoding, so that two names never share a file and none can be a path.
fn escaped(name: &str, is_plain: impl Fn(char) -> bool) -> String {
    let escape = |it: char| match is_plain(it) {
        true => it.to_string(),
        false => it
            .to_string()
            .bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect(),
    };
    name.chars().map(escape).collect()
}
