//! Values that the current layout has no place for, kept in case a later one does.

use std::ops::Range;
use std::sync::Arc;

use crate::layout::{Names, TypeId};
use crate::{Blob, Layout, Path};

/// What migrations have set aside. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Kept {
    pub(super) fields: Vec<KeptField>,
    pub(super) blobs: Vec<(String, Blob)>,
}

/// A removed field: one value, or inside containers one for each item.
#[derive(Clone)]
pub(super) struct KeptField {
    /// In today's names, with `[]` for each container.
    pub path: Path,
    pub layout: Arc<Layout>,
    pub ty: TypeId,
    /// It is inside something whose items move, so it holds only while the game stands still.
    pub is_movable: bool,
    pub values: Arc<Column>,
}

/// Values in the order that migration meets them.
#[derive(Default)]
pub(super) struct Column {
    pub len: usize,
    /// For each value, its index in each container on the way to it.
    pub indices: Vec<u32>,
    pub bytes: Vec<u8>,
}

impl Column {
    /// Adds some items of the container at `outer`, and returns the room for their values.
    pub fn grow(&mut self, outer: &[u32], items: Range<usize>, size: usize) -> &mut [u8] {
        let start = self.bytes.len();
        self.len += items.len();
        self.bytes.resize(start + items.len() * size, 0);
        match outer {
            [] => self.indices.extend(items.map(|index| index as u32)),
            _ => items.for_each(|index| self.indices.extend(outer.iter().chain([&(index as u32)]))),
        }
        &mut self.bytes[start..]
    }
}

impl Kept {
    /// An update has run, so items may have moved.
    pub fn forget_movable(&mut self) {
        self.fields.retain(|field| !field.is_movable);
    }

    /// A part was replaced, so the items inside it may have moved.
    pub fn forget_movable_in(&mut self, replaced: &Path) {
        let prefix = replaced.for_all_items().0;
        self.fields
            .retain(|it| !(it.is_movable && it.path.0.starts_with(&prefix)));
    }

    /// The value of a serde static that an earlier build could not decode.
    pub fn blob(&self, name: &str) -> Option<&Blob> {
        self.blobs.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    /// Sets a serde static's value aside. An older one wins, being the one the author played with.
    pub fn keep_blob(&mut self, name: &str, blob: Blob) {
        if !blob.is_empty() && self.blob(name).is_none() {
            self.blobs.push((name.to_owned(), blob));
        }
    }

    /// Takes a serde static's value back.
    pub fn take_blob(&mut self, names: &Names) -> Option<Blob> {
        let is_ours = |(name, _): &(String, Blob)| *name == names.name || names.was.contains(name);
        let index = self.blobs.iter().position(is_ours)?;
        Some(self.blobs.remove(index).1)
    }

    pub(super) fn rename_blob(&mut self, from: &str, to: &str) {
        for (name, _) in self.blobs.iter_mut().filter(|it| it.0 == from) {
            to.clone_into(name);
        }
    }
}
