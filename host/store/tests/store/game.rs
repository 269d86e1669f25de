//! A live state going through one edit after another.

use std::sync::Arc;

use serde_json::Value;
use shared::live::Live;
use store::history::HandEdit;
use store::migrate::{Kept, Migration, Note, OldValues, Owner, Reload, Rules, migrate};
use store::snapshot::{self, Snapshot};
use store::{Layout, State, Verb};

use crate::layouts::{edit, get, layout_of, set};

/// Declares live types: `live! { struct A { x: u8 } enum B { C } }`.
macro_rules! live {
    () => {};
    (struct $name:ident $body:tt $($rest:tt)*) => {
        #[derive(shared::prelude::Live)]
        #[repr(C)]
        struct $name $body
        live! { $($rest)* }
    };
    (enum $name:ident $body:tt $($rest:tt)*) => {
        #[derive(Clone, Copy, Eq, Hash, shared::prelude::Live, Ord, PartialEq, PartialOrd)]
        #[repr(u8)]
        #[allow(dead_code)]
        enum $name $body
        live! { $($rest)* }
    };
}

pub(crate) use live;

pub struct Game {
    pub state: State,
    pub kept: Kept,
    /// Of the last edit.
    pub notes: Vec<Note>,
}

impl From<State> for Game {
    fn from(state: State) -> Self {
        Self {
            state,
            kept: Kept::default(),
            notes: Vec::new(),
        }
    }
}

impl Game {
    /// What `value` leaves out has its default.
    #[track_caller]
    pub fn of<T: Live>(value: Value) -> Self {
        Self::with_layout(layout_of::<T>(), value)
    }

    #[track_caller]
    pub fn with_layout(layout: Arc<Layout>, value: Value) -> Self {
        let mut state = State::fresh(layout);
        set(&mut state, "", &value.to_string()).unwrap();
        state.into()
    }

    /// One migration, from the state as it is now.
    pub fn migrate<T: Live>(&mut self) -> Value {
        self.migrate_as(&layout_of::<T>(), Owner::Author)
    }

    pub fn migrate_as(&mut self, layout: &Arc<Layout>, owner: Owner) -> Value {
        let migration = migrate(&self.state, layout, Rules::new(owner, &self.kept));
        self.accept(migration.unwrap())
    }

    /// A reload, which starts from the state before the first edit since the last update.
    pub fn reload<T: Live>(&mut self) -> Value {
        self.reload_as(&layout_of::<T>())
    }

    pub fn reload_as(&mut self, layout: &Arc<Layout>) -> Value {
        let migration = self.begin_reload(layout).finish();
        self.accept(migration)
    }

    /// What a reload would warn of, each as its path and its advice.
    pub fn risks<T: Live>(&self) -> Vec<String> {
        let risks = self.begin_reload(&layout_of::<T>()).risks();
        let worded = |it: Note| format!("{}: {}", it.path, it.advice.unwrap());
        risks.into_iter().map(worded).collect()
    }

    /// What `cx.old` would answer from during a reload.
    pub fn old_values<T: Live>(&self) -> Option<OldValues> {
        self.begin_reload(&layout_of::<T>()).old_values()
    }

    /// An update that changes no value.
    pub fn update(&mut self) {
        self.kept.note_update();
    }

    #[track_caller]
    pub fn by_hand(&mut self, verb: Verb, path: &str, json: &str) {
        edit(&mut self.state, verb, path, json).unwrap();
        let edit = HandEdit {
            verb,
            path: path.parse().unwrap(),
            json: json.to_owned(),
        };
        self.kept.note_hand_edit(&edit, &self.state);
    }

    /// Goes on from a snapshot, as a new host does.
    pub fn restart(&mut self) {
        let file = snapshot::encode(&snapshot::FORMAT, &self.state, &self.kept).unwrap();
        let stored = Snapshot::decode(&snapshot::FORMAT, &file).unwrap();
        self.state = stored.state;
        self.kept = stored.kept;
    }

    /// A line for each note.
    pub fn report(&self) -> String {
        let line = |it: &Note| format!("{}: {}\n", it.path, it.change);
        self.notes.iter().map(line).collect()
    }

    fn begin_reload(&self, layout: &Arc<Layout>) -> Reload<'_> {
        Reload::new(&self.state, &self.kept, &[], layout).unwrap()
    }

    fn accept(&mut self, migration: Migration) -> Value {
        self.state = migration.state;
        self.kept = migration.kept;
        self.notes = migration.changes;
        get(&self.state, "")
    }
}
