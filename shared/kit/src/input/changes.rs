//! Which assets have been saved since the last update.

use bytemuck::{Pod, Zeroable};

use crate::Live;
use crate::abi::tidy_name;

/// The assets that have changed. Recordings hold input as plain bytes, so each name is kept as a
/// hash.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Changes {
    /// How many names were added. If that is more than `hashes` holds, every asset counts as
    /// changed.
    count: u32,
    hashes: [u32; 15],
}

impl Changes {
    /// Adds a file, and each folder that it is in.
    pub fn add(&mut self, name: &str) {
        let name = tidy_name(name);
        for (slash, _) in name.match_indices('/') {
            self.add_one(&name[..slash]);
        }
        self.add_one(&name);
    }

    fn add_one(&mut self, name: &str) {
        if self.has(name) {
            return;
        }
        if let Some(free) = self.hashes.get_mut(self.count as usize) {
            *free = hash(name);
        }
        self.count += 1;
    }

    /// Whether a file has changed, or anything in a folder has.
    pub fn has(&self, name: &str) -> bool {
        if self.count == 0 {
            return false;
        }
        let name = tidy_name(name);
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
