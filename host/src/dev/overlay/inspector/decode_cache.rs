//! Keeps the serde values that the inspector shows, in decoded form. Decoding is slow, so a value is
//! decoded again only when its bytes change.

use std::collections::HashMap;
use std::rc::Rc;

use rmpv::Value as Packed;
use store::tree::Tree;
use store::{Path, Value};

/// The decoded value for each row of the inspector that has needed one lately.
#[derive(Default)]
pub struct DecodeCache {
    by_row: HashMap<Path, Entry>,
}

#[derive(Default)]
struct Entry {
    /// The bytes of the whole serde value, as they were when it was last decoded.
    encoded: Vec<u8>,
    /// The part that the row shows. `None` if `encoded` does not decode, or lacks that part.
    part: Option<Rc<Packed>>,
    /// Whether the entry has been asked for since the last [`DecodeCache::forget_unused`].
    is_in_use: bool,
}

impl DecodeCache {
    /// The part of a serde value that the path `inside` leads to. `row` is the path of the row that
    /// shows this part, and serves as the cache's key. Returns `None` if `value` is not a serde value,
    /// does not decode, or lacks that part.
    pub fn part(&mut self, row: &Path, value: Value, inside: &Path) -> Option<Rc<Packed>> {
        let encoded = value.encoded()?;
        let entry = self.by_row.entry(row.clone()).or_default();
        if entry.encoded != encoded {
            entry.encoded = encoded.to_vec();
            entry.part = decode_part(encoded, inside);
        }
        entry.is_in_use = true;
        entry.part.clone()
    }

    /// Keeps only the entries that have been used since this function was last called.
    pub fn forget_unused(&mut self) {
        self.by_row.retain(|_, entry| entry.is_in_use);
        for entry in self.by_row.values_mut() {
            entry.is_in_use = false;
        }
    }
}

fn decode_part(encoded: &[u8], inside: &Path) -> Option<Rc<Packed>> {
    let whole = Tree::decode(encoded).ok()?;
    let Tree(part) = whole.into_part(inside).ok()?;
    Some(Rc::new(part))
}
