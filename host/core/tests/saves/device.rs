//! A player's device, on which any version of a game reads and writes one save.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use host_core::Engine;
use host_core::assets::Assets;
use host_core::game::CallbackList;
use host_core::saves::{SaveFiles, SaveJob, SaveQueue, SaveStatus, SaveStorage};
use shared::abi::{self, Group, Receiver};
use store::migrate::Note;
use store::{Layout, State};

const NAME: &str = "progress";

#[derive(Default)]
pub struct Device {
    files: Rc<RefCell<Files>>,
    queue: SaveQueue,
}

/// What a game is given when it reads the save, and what it is told.
pub struct Read {
    pub state: State,
    pub notes: Vec<Note>,
}

impl Device {
    /// The save's bytes.
    pub fn file(&self) -> Option<Vec<u8>> {
        self.files.borrow().save.clone()
    }

    /// The bytes of each copy, by its label.
    pub fn copies(&self) -> BTreeMap<String, Vec<u8>> {
        self.files.borrow().copies.clone()
    }

    /// A full device can replace the save, but has no room for a copy.
    pub fn set_full(&mut self, is_full: bool) {
        self.files.borrow_mut().is_full = is_full;
    }

    pub fn queue_write(&mut self, state: State) {
        let serde_loss = None;
        self.queue.push(NAME, SaveJob::Write { state, serde_loss });
    }

    pub fn queue_delete(&mut self) {
        self.queue.push(NAME, SaveJob::Delete);
    }

    pub fn flush(&mut self) -> SaveStatus {
        self.queue.flush(&mut *self.files.borrow_mut())
    }

    #[track_caller]
    pub fn write(&mut self, state: State) {
        self.queue_write(state);
        assert!(self.flush() == SaveStatus::Written);
    }

    /// Starts a game, which reads the save with `cx.saved`.
    pub fn read(&self, layout: &Arc<Layout>) -> Read {
        let assets = Assets::new(std::iter::empty().collect(), |work| work());
        let storage = ReadOnly(self.files.borrow().clone());
        let mut game = Game {
            engine: Engine::new("Test", assets, Box::new(storage)),
            answer: None,
        };
        let (json, defaults) = layout.to_json_and_defaults();
        // SAFETY: the answer stays in `game` until the next question, and is copied before that.
        let host = unsafe { abi::Host::new(&mut game) };
        let image = host.saved(NAME, &json, defaults).unwrap().to_vec();

        let migrations = game.engine.saves.take_migrations();
        Read {
            state: State::checked(layout.clone(), image).unwrap(),
            notes: migrations.into_iter().flat_map(|it| it.changes).collect(),
        }
    }
}

#[derive(Clone, Default)]
struct Files {
    save: Option<Vec<u8>>,
    copies: BTreeMap<String, Vec<u8>>,
    is_full: bool,
}

impl SaveFiles for Files {
    fn read(&self, _: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        match label {
            Some(label) => Ok(self.copies.get(label).cloned()),
            None => Ok(self.save.clone()),
        }
    }

    fn write(&mut self, _: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        if let Some(label) = label {
            ensure!(!self.is_full, "the storage is full");
            self.copies.insert(label.to_owned(), bytes.to_vec());
        } else {
            self.save = Some(bytes.to_vec());
        }
        Ok(())
    }

    fn remove(&mut self, _: &str) -> Result<()> {
        self.save = None;
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        self.save.iter().map(|_| NAME.to_owned()).collect()
    }

    fn place(&self, name: &str, _: Option<&str>) -> String {
        name.to_owned()
    }
}

struct ReadOnly(Files);

impl SaveStorage for ReadOnly {
    fn files(&self) -> &dyn SaveFiles {
        &self.0
    }

    fn queue(&mut self, _: &str, _: SaveJob) {
        panic!("reading a save changes no file");
    }

    fn is_up_to_date(&self) -> bool {
        true
    }

    fn flush(&mut self) -> SaveStatus {
        SaveStatus::Written
    }
}

/// Passes a game's questions to the engine.
struct Game {
    engine: Engine,
    answer: Option<Vec<u8>>,
}

impl Receiver for Game {
    fn record(&mut self, _: Group, _: u32, _: &[&[u8]]) {}

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut question = CallbackList::default();
        question.push(id, arguments);
        self.answer = self.engine.answer(&question);
        self.answer.as_deref()
    }

    fn panicked(_: &abi::Panic) {}
}
