//! Values that the current layout has no place for, kept in case a later one does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::heap::Heap;
use crate::layout::TypeId;
use crate::value::pieces::Source;
use crate::{Blob, Layout, Path};

/// What migrations have set aside. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Kept {
    pub(super) fields: Vec<KeptField>,
    /// Serde values that the game could not decode.
    pub(super) blobs: Vec<(Path, Blob)>,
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
    pub nested: Arc<Nested>,
}

/// Where a type contains itself, the field's values in the inner ones: each one's image, by a hash of
/// the way to it. They are always movable.
pub(super) type Nested = BTreeMap<u64, Vec<u8>>;

/// Values in the order that migration meets them.
#[derive(Default)]
pub(super) struct Column {
    pub len: usize,
    /// For each value, its index in each container on the way to it.
    pub indices: Vec<u32>,
    pub bytes: Vec<u8>,
    /// Where the values' slots lead.
    pub heap: Vec<u8>,
}

impl Column {
    /// Adds one value.
    pub fn push(&mut self, indices: &[u32], source: Source, ty: TypeId, value: &[u8]) {
        let (start, mut heap) = (self.bytes.len(), Heap::after(&self.heap));
        self.bytes.resize(start + source.layout[ty].size, 0);
        source.copy(ty, value, &mut self.bytes[start..], &mut heap);
        self.heap.extend(heap.added);
        self.indices.extend(indices);
        self.len += 1;
    }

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
        self.forget_movable_in(&Path::default());
    }

    /// A part was replaced, so the items inside it may have moved.
    pub fn forget_movable_in(&mut self, replaced: &Path) {
        let prefix = replaced.for_all_items().0;
        let is_inside = |path: &Path| path.for_all_items().0.starts_with(&prefix);
        self.fields
            .retain(|it| !(it.is_movable && is_inside(&it.path)));
        for field in self.fields.iter_mut().filter(|it| !it.nested.is_empty()) {
            field.nested = Arc::default();
        }
        self.blobs
            .retain(|(path, _)| !(path.has_items() && is_inside(path)));
    }

    /// The serde value that an earlier build could not decode. `path` is in the names of `layout`.
    pub fn blob(&self, path: &Path, layout: &Layout) -> Option<&Blob> {
        Some(&self.blobs[self.find_blob(path, layout)?].1)
    }

    /// Sets a serde value aside. An older one wins, being the one the author played with.
    pub fn keep_blob(&mut self, path: &Path, layout: &Layout, blob: &[u8]) {
        if !blob.is_empty() && self.find_blob(path, layout).is_none() {
            self.blobs.push((path.clone(), blob.into()));
        }
    }

    /// A serde value has its place again.
    pub fn forget_blob(&mut self, path: &Path, layout: &Layout) {
        self.find_blob(path, layout)
            .map(|index| self.blobs.remove(index));
    }

    fn find_blob(&self, path: &Path, layout: &Layout) -> Option<usize> {
        let paths = (!self.blobs.is_empty()).then(|| path.with_former_names(layout))?;
        self.blobs.iter().position(|it| paths.contains(&it.0))
    }
}
