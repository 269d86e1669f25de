//! Player saves, in the browser's local storage.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use host_core::saves::{SaveBundle, SaveFiles, SaveJob, SaveQueue, SaveStatus, SaveStorage};
use wasm_bindgen::JsValue;

use crate::page::Page;

const CANNOT_SAVE: &str =
    "Your progress is not being saved: this browser's storage is turned off or full.";

/// One game's saves. They are written only by a flush, since local storage blocks the page.
/// A clone has the same jobs waiting.
#[derive(Clone)]
pub struct PageStorage {
    game_id: &'static str,
    files: PageFiles,
    queue: Rc<RefCell<SaveQueue>>,
}

#[derive(Clone)]
struct PageFiles {
    page: Page,
    /// How the key of each save begins. The prefix has the game's id, since many games may share an
    /// origin, and a game's address may change with each version.
    prefix: String,
}

impl PageStorage {
    pub fn new(page: Page, game_id: &'static str) -> Self {
        // A line break ends the id. No id contains one, so two games never share a key.
        let prefix = format!("kindling save\n{game_id}\n");
        Self {
            files: PageFiles { page, prefix },
            game_id,
            queue: Rc::default(),
        }
    }

    /// The bytes of a file that has every save.
    pub fn download(&self) -> Result<Vec<u8>> {
        SaveBundle::collect(self.game_id, &self.files, &self.queue.borrow())?.encode()
    }

    /// Reads a file that [`PageStorage::download`] has made.
    pub fn read_download(&self, bytes: &[u8]) -> Result<SaveBundle> {
        SaveBundle::decode(self.game_id, bytes)
    }

    /// Stores the saves from such a file.
    pub fn store(&mut self, bundle: &SaveBundle) -> Result<()> {
        bundle.store(&mut self.files)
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
            SaveStatus::Failing(_) => SaveStatus::Failing(CANNOT_SAVE.to_owned()),
        }
    }
}

impl PageFiles {
    fn key(&self, name: &str, label: Option<&str>) -> String {
        match label {
            Some(label) => format!("{label} {}{name}", self.prefix),
            None => format!("{}{name}", self.prefix),
        }
    }
}

impl SaveFiles for PageFiles {
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        self.page.read(&self.key(name, label)).map_err(refused)
    }

    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        let key = self.key(name, label);
        self.page.write(&key, bytes).map_err(refused)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        self.page.remove(&self.key(name, None)).map_err(refused)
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

fn refused(_: JsValue) -> anyhow::Error {
    anyhow!("the browser's storage is turned off or full")
}
