//! The part of an update's input that says which files among the assets have changed.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};

use crate::Live;
use crate::abi::tidy_name;

/// The changed files and folders that one update is told of. Recordings hold input as plain bytes, so
/// each name is kept as a hash.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Changes {
    /// How many of `hashes` are in use. In a recording from an earlier release, the count may be greater
    /// than the length of `hashes`. Every asset then counts as changed.
    count: u32,
    hashes: [u32; 15],
}

/// The changed files and folders that no update has been told of yet.
#[derive(Default)]
pub struct WaitingChanges(BTreeSet<String>);

impl WaitingChanges {
    /// Adds a file, and each folder that it is in.
    pub fn add(&mut self, name: &str) {
        let name = tidy_name(name);
        for (slash, _) in name.match_indices('/') {
            self.0.insert(name[..slash].to_owned());
        }
        self.0.insert(name.into_owned());
    }

    /// Whether every change has been handed to an update.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Changes {
    /// Takes as many of the waiting names as there is room for. The rest wait for a later update.
    pub fn fill_from(&mut self, waiting: &mut WaitingChanges) {
        while (self.count as usize) < self.hashes.len() {
            let Some(name) = waiting.0.pop_first() else {
                break;
            };
            if !self.has(&name) {
                self.hashes[self.count as usize] = hash(&name);
                self.count += 1;
            }
        }
    }

    /// Whether the named file has changed. For a folder's name, whether anything in the folder has
    /// changed.
    pub fn has(&self, name: &str) -> bool {
        if self.count == 0 {
            return false;
        }
        let name = tidy_name(name);
        // The empty name stands for the assets folder itself, so every change counts for that name.
        let is_top_folder = name.is_empty();
        let count = self.count as usize;
        let has_overflowed = count > self.hashes.len();
        is_top_folder || has_overflowed || self.hashes[..count].contains(&hash(&name))
    }
}

/// An FNV-1a hash. Recordings hold these hashes, so the function must not change.
fn hash(name: &str) -> u32 {
    let mut hash: u32 = 0x811c_9dc5;
    for byte in name.bytes() {
        hash ^= u32::from(byte);
        hash = hash.wrapping_mul(0x0100_0193);
    }
    hash
}
