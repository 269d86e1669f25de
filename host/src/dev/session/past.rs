//! Keeps the history in step with the session.
//!
//! After a seek the session's state is a draft: it can be edited, migrated and looped while the
//! history keeps its future. Only playing on makes the draft the history's own.

use std::collections::BTreeMap;
use std::sync::Arc;

use store::history::{Conditions, Entry, History, Mark, Plot};
use store::{State, snapshot};

use crate::saves::{Contents, Saves};

/// The history, and how the session stands to it.
pub struct Past {
    pub history: History,
    pub plot: Option<Plot>,
    /// The frame from which on the history was made by the running library.
    pub(super) reloaded_at: u64,
    /// The frame from which on it was made with the files that are on disk now.
    pub(super) saved_at: u64,
    /// While the state is a draft, the marks that it will bring along.
    draft: Option<Vec<Mark>>,
    conditions: Arc<Conditions>,
}

impl Past {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            history: History::new(limit),
            plot: None,
            reloaded_at: 0,
            saved_at: 0,
            draft: Some(Vec::new()),
            conditions: Arc::default(),
        }
    }

    /// Whether the state is a draft.
    pub fn is_rewound(&self) -> bool {
        self.draft.is_some()
    }

    /// The state is about to be swapped for one from the history.
    pub(super) fn rewind(&mut self) {
        self.draft
            .get_or_insert_default()
            .retain(|it| *it == Mark::Reload);
    }

    /// Makes a draft the history's last state, in place of all that came after its frame.
    pub(super) fn go_on_from(&mut self, frame: u64, state: &State) {
        if let Some(marks) = self.draft.take() {
            self.history.branch(frame, state);
            marks.into_iter().for_each(|it| self.history.mark(it));
            self.reloaded_at = self.reloaded_at.min(frame);
            self.saved_at = self.saved_at.min(frame);
            self.follow(state);
        }
    }

    pub(super) fn note(&mut self, entry: Entry, state: &State) {
        if !self.is_rewound() {
            self.history.push(entry, state);
            self.follow(state);
        }
    }

    pub(super) fn note_swap(&mut self, frame: u64, old: Option<&State>, new: &State) {
        match old {
            Some(old) if !self.is_rewound() => {
                self.history.replace(old, new);
                self.follow(new);
            }
            _ if self.history.frames().is_none() => self.go_on_from(frame, new),
            _ => {}
        }
    }

    pub(super) fn note_reload(&mut self, frame: u64) {
        self.reloaded_at = if self.is_rewound() { u64::MAX } else { frame };
    }

    pub(super) fn note_saved(&mut self, frame: u64) {
        self.saved_at = if self.is_rewound() { u64::MAX } else { frame };
    }

    pub(super) fn note_tunables(&mut self, tunables: BTreeMap<String, String>) {
        if self.conditions.tunables != tunables {
            Arc::make_mut(&mut self.conditions).tunables = tunables;
        }
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        match &mut self.draft {
            Some(marks) if marks.contains(&mark) => {}
            Some(marks) => marks.push(mark),
            None => self.history.mark(mark),
        }
    }

    /// The tunables, and the saves that the game has read so far.
    pub(super) fn conditions(&mut self, saves: &mut Saves) -> Arc<Conditions> {
        let encode = |(name, save): (&String, &Option<State>)| {
            let bytes = save.as_ref().and_then(|it| snapshot::encode(it).ok());
            (name.clone(), bytes.unwrap_or_default().into())
        };
        let told = saves.take_told().map(|it| it.iter().map(encode).collect());
        if let Some(told) = told.filter(|it| *it != self.conditions.saves) {
            Arc::make_mut(&mut self.conditions).saves = told;
        }
        self.conditions.clone()
    }

    fn follow(&mut self, state: &State) {
        if let Some(plot) = &mut self.plot {
            plot.follow(&self.history, state);
        }
    }
}

/// The saves that an update of the past has read.
pub(super) fn saves_of(conditions: &Conditions) -> Contents {
    let saves = conditions.saves.iter();
    saves
        .map(|(name, bytes)| (name.clone(), snapshot::decode(bytes).ok()))
        .collect()
}
