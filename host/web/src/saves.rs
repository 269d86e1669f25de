//! Player saves, in the browser's local storage.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use host_core::saves::{SaveBundle, SaveFiles, SaveJob, SaveQueue, SaveStatus, SaveStorage};
use wasm_bindgen::prelude::*;

use crate::page::Page;
use crate::{PREPARED, to_js};

const CANNOT_SAVE: &str =
    "Your progress is not being saved: this browser's storage is turned off or full.";

/// Gives the page's scripts access to the saves, even before the game starts or after it crashes.
#[wasm_bindgen]
pub struct Saves {
    pub(crate) storage: PageStorage,
    game_name: &'static str,
    game_id: &'static str,
}

/// One game's saves. Writing to local storage blocks the page, so each change to a save waits in a queue
/// until the next flush. Clones of a `PageStorage` share that queue.
#[derive(Clone)]
pub struct PageStorage {
    files: PageFiles,
    queue: Rc<RefCell<SaveQueue>>,
}

#[derive(Clone)]
struct PageFiles {
    page: Page,
    /// The start of each save's key. All the games on one site share local storage, so the prefix has
    /// the game's id. The game's URL would not do, since that may change with each version.
    prefix: String,
}

#[wasm_bindgen]
impl Saves {
    /// Call this before starting the game. The game's name and id come from `PREPARED`, and starting
    /// the game empties that variable.
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page) -> Result<Self, JsError> {
        let names = PREPARED.with_borrow(|it| it.as_ref().map(|game| (game.name, game.id)));
        let (game_name, game_id) = names.ok_or(JsError::new("the game has started already"))?;
        // A line break marks the end of the id. No id contains a line break, so two games never share
        // a key.
        let prefix = format!("kindling save\n{game_id}\n");
        let storage = PageStorage {
            files: PageFiles { page, prefix },
            queue: Rc::default(),
        };
        Ok(Self {
            storage,
            game_name,
            game_id,
        })
    }

    /// Writes the saves that are waiting.
    pub fn flush(&mut self) {
        self.storage.flush();
    }

    /// Packs every save into one file for the player to download, and returns the file's bytes.
    pub fn download(&self) -> Result<Vec<u8>, JsError> {
        let PageStorage { files, queue } = &self.storage;
        let bundle = SaveBundle::collect(self.game_id, files, &queue.borrow());
        bundle.and_then(|it| it.encode()).map_err(to_js)
    }

    /// The name for the file that [`Saves::download`] gives.
    pub fn file_name(&self) -> String {
        format!("{}.saves", self.game_name)
    }

    /// Stores the saves from a downloaded file. The game must not be called afterwards, since it would
    /// save over them.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        // `bundle.store` backs up the saves that it replaces. Write the waiting saves first, so that
        // the backups are up to date.
        self.flush();
        let bundle = SaveBundle::decode(self.game_id, bytes).map_err(to_js)?;
        bundle.store(&mut self.storage.files).map_err(to_js)
    }
}

impl SaveStorage for PageStorage {
    fn files(&self) -> &dyn SaveFiles {
        &self.files
    }

    fn queue(&mut self, name: &str, job: SaveJob) {
        self.queue.borrow_mut().push(name, job);
    }

    fn is_up_to_date(&self) -> bool {
        self.queue.borrow().is_empty()
    }

    fn flush(&mut self) -> SaveStatus {
        match self.queue.borrow_mut().flush(&mut self.files) {
            SaveStatus::Written => SaveStatus::Written,
            // The queue's own reason is replaced with a message for the player.
            SaveStatus::Failing(_) => SaveStatus::Failing(CANNOT_SAVE.to_owned()),
        }
    }
}

impl PageFiles {
    /// Returns a save's key. With a `label`, it returns the key of a copy of that save, such as a backup.
    /// The label goes before the prefix, so that `names` does not list the copies.
    fn key(&self, name: &str, label: Option<&str>) -> String {
        match label {
            Some(label) => format!("{label} {}{name}", self.prefix),
            None => format!("{}{name}", self.prefix),
        }
    }
}

impl SaveFiles for PageFiles {
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        let key = self.key(name, label);
        self.page.read(&key).map_err(storage_error)
    }

    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        let key = self.key(name, label);
        self.page.write(&key, bytes).map_err(storage_error)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        let key = self.key(name, None);
        self.page.remove(&key).map_err(storage_error)
    }

    fn names(&self) -> Vec<String> {
        let keys = self.page.keys().unwrap_or_default();
        let names = keys.iter().filter_map(|it| it.strip_prefix(&self.prefix));
        names.map(str::to_owned).collect()
    }

    fn place(&self, name: &str, label: Option<&str>) -> String {
        format!("{:?} in local storage", self.key(name, label))
    }
}

/// The error to give for any exception that local storage throws.
fn storage_error(_: JsValue) -> anyhow::Error {
    anyhow!("the browser's storage is turned off or full")
}
