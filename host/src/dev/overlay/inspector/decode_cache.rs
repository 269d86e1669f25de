//! Keeps the serde values that rows show. Decoding is slow, so it is done only after a change.

use std::collections::HashMap;
use std::rc::Rc;

use rmpv::Value as Packed;
use store::tree::Tree;
use store::{Path, Value};

/// What each unfolded row last showed.
#[derive(Default)]
pub struct DecodeCache {
    by_row: HashMap<Path, Entry>,
}

#[derive(Default)]
struct Entry {
    encoded: Vec<u8>,
    /// `None` if those bytes do not decode, or have no such part.
    part: Option<Rc<Packed>>,
    is_in_use: bool,
}

impl DecodeCache {
    /// The part of a serde value that the path `inside` leads to. `row` is the path of the row that
    /// shows this part, and serves as the cache's key.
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

    /// Forgets all that has not been asked for since this was last called.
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
