//! What to tell the author. A note is written while planning, and worded once its step has run.

use serde::Serialize;

use crate::Path;

pub(super) const ADDED: &str = "added, with its default";
pub(super) const REMOVED: &str = "removed; its value is kept aside";
pub(super) const RETURNED: &str = "returned, with the value that was kept aside";

pub(super) fn renamed(from: &str) -> String {
    format!("renamed from `{from}`")
}

/// One change or loss.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Noted {
    /// Where. `bats[].hp` is that field in every item.
    pub path: String,
    /// What happened, in words.
    pub change: String,
}

impl Noted {
    /// A change at a path.
    pub fn new(path: impl ToString, change: impl Into<String>) -> Self {
        Self {
            path: path.to_string(),
            change: change.into(),
        }
    }
}

/// A note's position in its plan. Steps count how many values it was true of.
pub(super) type NoteId = usize;

/// All that one plan may have to report.
#[derive(Default)]
pub(super) struct Notes(Vec<Note>);

/// Something to report, whose wording may depend on the values.
struct Note {
    path: Path,
    /// If its step counted nothing.
    usually: Option<String>,
    /// If it counted some values.
    counted: String,
}

impl Notes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Reported whatever the values are.
    pub fn always(&mut self, path: &Path, change: impl Into<String>) {
        self.add(path, Some(change.into()), String::new());
    }

    /// Reported only if a step counts some values.
    pub fn count(&mut self, path: &Path, change: impl Into<String>) -> NoteId {
        self.add(path, None, change.into())
    }

    /// Reported in other words if a step counts some values.
    pub fn either(&mut self, path: &Path, usually: &str, counted: &str) -> NoteId {
        self.add(path, Some(usually.to_owned()), counted.to_owned())
    }

    fn add(&mut self, path: &Path, usually: Option<String>, counted: String) -> NoteId {
        self.0.push(Note {
            path: path.clone(),
            usually,
            counted,
        });
        self.0.len() - 1
    }

    /// The wording for what the steps counted.
    pub fn report(&self, counts: &[usize]) -> Vec<Noted> {
        let noted = self.0.iter().zip(counts).filter_map(|(note, count)| {
            let change = match count {
                0 => note.usually.clone()?,
                1 => note.counted.clone(),
                _ => format!("{} ({count} values)", note.counted),
            };
            Some(Noted::new(&note.path, change))
        });
        noted.collect()
    }
}
