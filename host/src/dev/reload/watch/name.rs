//! Tells the main loop of each save of `game/name.txt`, which holds the game's name.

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

/// Starts a thread that watches the file for as long as the process lives. With `poll`, the thread looks
/// at regular intervals instead of waiting for file events.
pub fn start(path: PathBuf, poll: bool, sender: Sender) {
    let mut watcher = Watcher::new(NameFile { path }, poll);
    thread::spawn(move || {
        loop {
            watcher.wait_for_change();
            sender.send(Message::NameSaved);
        }
    });
}
