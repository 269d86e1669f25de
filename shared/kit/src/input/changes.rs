//! Which assets have been saved since the last update.

use bytemuck::{Pod, Zeroable};

use crate::Live;
use crate::abi::tidy_name;

/// Recordings hold input as plain bytes, so this has a hash of each name.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Changes {
    /// Past the room for them, every asset counts as changed.
    count: u32,
    hashes: [u32; 15],
}

impl Changes {
    /// Adds a file, and each folder that it is in.
    pub fn add(&mut self, name: &str) {
        let name = tidy_name(name);
        for end in name.match_indices('/').map(|it| it.0).chain([name.len()]) {
            if !self.has(&name[..end]) {
                if let Some(free) = self.hashes.get_mut(self.count as usize) {
                    *free = hash(&name[..end]);
                }
                self.count += 1;
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        let name = tidy_name(name);
        let hashes = self.hashes.get(..self.count as usize);
        self.count > 0 && (name.is_empty() || hashes.is_none_or(|it| it.contains(&hash(&name))))
    }
}

/// FNV-1a. Recordings depend on it.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
