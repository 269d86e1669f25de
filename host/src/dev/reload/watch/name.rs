//! Notices when `game/name.txt` is saved.

use std::path::PathBuf;
use std::thread;

use super::listing::Listing;
use super::watcher::{Subject, Watcher};
use crate::dev::messages::{Message, Sender};

struct NameFile {
    path: PathBuf,
}

impl Subject for NameFile {
    const MAX_READ: u64 = 8 * 1024;

    fn list(&mut self) -> Listing {
        Listing::of_file(&self.path)
    }
}

/// Watches the file for as long as the process lives.
pub fn start(path: PathBuf, poll: bool, sender: Sender) {
    let mut watcher = Watcher::new(NameFile { path }, poll);
    thread::spawn(move || {
        loop {
            watcher.wait_for_change();
            sender.send(Message::NameSaved);
        }
    });
}
