//! Adds up the memory that player saves take in the history. An update's [`Entry`] holds the saves that
//! the update has read. Entries may share a save's bytes, so shared bytes are counted only once.

use std::collections::HashMap;

use super::Entry;
use crate::Blob;

#[derive(Default)]
pub(super) struct HeldSaves {
    /// From the address of a save's bytes to the number of entries that hold the save.
    holders: HashMap<usize, usize>,
    /// The bytes of all those saves together.
    size: usize,
}

impl HeldSaves {
    pub fn size(&self) -> usize {
        self.size
    }

    /// Counts the saves of an entry that has joined the history.
    pub fn hold(&mut self, entry: &Entry) {
        for save in saves_of(entry) {
            let holders = self.holders.entry(address(save)).or_default();
            if *holders == 0 {
                self.size += save.len();
            }
            *holders += 1;
        }
    }

    /// Stops counting the saves of an entry that has left the history.
    pub fn release(&mut self, entry: &Entry) {
        for save in saves_of(entry) {
            let holders = self.holders.entry(address(save)).or_default();
            *holders -= 1;
            if *holders == 0 {
                self.holders.remove(&address(save));
                self.size -= save.len();
            }
        }
    }
}

fn saves_of(entry: &Entry) -> impl Iterator<Item = &Blob> {
    let given = entry.update_input();
    given.into_iter().flat_map(|it| it.saves.values())
}

fn address(save: &Blob) -> usize {
    save.as_ptr().addr()
}
