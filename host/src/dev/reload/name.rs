//! Notices when the game's name is saved.

use std::path::{Path, PathBuf};
use std::thread;

use super::stamps::{self, Files};
use super::watch::Watch;
use crate::dev::messages::{Message, Sender};

/// Enough to compare any name by its content.
const MAX_READ: u64 = 8 << 10;

/// Watches the file for as long as the process lives.
pub fn watch_name(file: PathBuf, poll: bool, sender: Sender) {
    let scan = move |watch: &mut Watch, last: &Files| {
        watch.cover(file.parent().map(Path::to_owned), &[]);
        stamps::scan([file.clone()], MAX_READ, last)
    };
    let mut watch = Watch::new(poll);
    let mut known = scan(&mut watch, &Files::new());
    thread::spawn(move || {
        loop {
            known = stamps::wait_for_save(&mut watch, &known, &scan);
            sender.send(Message::NameSaved);
        }
    });
}
