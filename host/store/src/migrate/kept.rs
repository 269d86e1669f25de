//! Keeps the values that a migration could not carry over, in case a later edit makes room for them
//! again. There are two kinds: removed fields, and *blobs*, which are serde values that did not decode.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::baseline::Baseline;
use super::convertible::is_convertible;
use crate::heap::Heap;
use crate::history::HandEdit;
use crate::layout::{Kind, TypeId};
use crate::path::Segment;
use crate::value::pieces::ValueReader;
use crate::{Blob, Layout, Path, State, Value};

/// What migrations have set aside. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Kept {
    /// The newest first.
    pub(super) fields: Vec<KeptField>,
    pub(super) blobs: Vec<KeptBlob>,
    /// The state from before the latest series of code edits; see `baseline.rs`. Only the live state
    /// has a baseline, and only until the next update.
    pub(super) baseline: Option<Box<Baseline>>,
}

/// A removed field. It has one value, or one for each item if it was inside a container.
#[derive(Clone)]
pub(super) struct KeptField {
    /// The field's path in today's names. `[]` stands for every item of a container, as in `bats[].hp`.
    pub path: Path,
    /// The layout that the field was removed from, which describes `ty`.
    pub layout: Arc<Layout>,
    pub ty: TypeId,
    /// Whether the field is inside something that an update may rearrange, such as a list or an
    /// `Option`. If so, it is kept only until the next update.
    pub is_movable: bool,
    pub values: Arc<Column>,
    pub nested: Arc<Nested>,
}

/// A serde value that the game could not decode.
#[derive(Clone)]
pub(super) struct KeptBlob {
    pub path: Path,
    pub encoded: Blob,
}

/// In a recursive type, such as a tree, a field occurs again at each level. This holds the field's
/// values from below the top level, each as an image. The key is a hash of the path and indices that
/// lead to the value. These values always count as movable: see [`KeptField::is_movable`].
pub(super) type Nested = BTreeMap<u64, Vec<u8>>;

/// All the values of one field, side by side, in the order that migration meets them.
#[derive(Default)]
pub(super) struct Column {
    /// How many values there are.
    pub len: usize,
    /// Where each value was: one index for each `[]` in the field's path. See [`Column::indices_of`].
    pub indices: Vec<u32>,
    /// The values' own bytes.
    pub bytes: Vec<u8>,
    /// The heap that the values' slots lead into.
    pub heap: Vec<u8>,
}

impl Kept {
    /// Takes account of an update. It may have moved items, so the movable values are forgotten. The
    /// baseline is forgotten too, since the next migration must start from the updated state.
    pub fn note_update(&mut self) {
        self.forget_movable();
        self.baseline = None;
    }

    /// Takes account of a `set`, `add` or `remove` command. `state` is the state after that command.
    pub fn note_hand_edit(&mut self, edit: &HandEdit, state: &State) {
        self.forget_movable_in(&edit.changed_part());
        if let Some(baseline) = &mut self.baseline {
            baseline.note_hand_edit(edit, state);
        }
    }

    /// The kept values that would survive an update.
    pub fn lasting(&self) -> Self {
        let mut kept = self.without_baseline();
        kept.forget_movable();
        kept
    }

    /// Takes over what was kept for a state that has been replaced, as by a reset. Only the values that
    /// would survive an update are added, and a value that is already here takes precedence.
    pub fn inherit(&mut self, replaced: &Self) {
        // The next code edit may start from the baseline, so the baseline needs these values too.
        if let Some(baseline) = &mut self.baseline {
            baseline.kept.inherit(replaced);
        }
        let replaced = replaced.lasting();
        for field in replaced.fields {
            self.add_older(field);
        }
        for blob in replaced.blobs {
            if self.blobs.iter().all(|it| it.path != blob.path) {
                self.blobs.push(blob);
            }
        }
    }

    /// What stays kept when a player save is overwritten with `value`. Fields inside a list or a map
    /// are dropped. A field inside an `Option` is dropped if that `Option` is empty in `value`, and a
    /// field inside an enum is dropped if `value` has another variant there.
    pub fn for_save(&self, value: &State) -> Self {
        let fields = self.fields.iter();
        Self {
            fields: fields.filter_map(|it| it.still_in(value.root())).collect(),
            ..Self::default()
        }
    }

    /// The serde value at `path` that an earlier build could not decode. `path` uses `layout`'s names.
    pub fn blob(&self, path: &Path, layout: &Layout) -> Option<&Blob> {
        let index = self.find_blob(path, layout)?;
        Some(&self.blobs[index].encoded)
    }

    /// Sets a serde value aside. If a value is already kept for this path, that earlier value stays,
    /// since it is the one that the author played with.
    pub fn keep_blob(&mut self, path: &Path, layout: &Layout, encoded: &[u8]) {
        // Empty bytes only stand for the starting value, so there is nothing in them to keep.
        if !encoded.is_empty() && self.find_blob(path, layout).is_none() {
            self.blobs.push(KeptBlob {
                path: path.clone(),
                encoded: encoded.into(),
            });
        }
    }

    /// Forgets a kept serde value, once it is back in the state.
    pub fn forget_blob(&mut self, path: &Path, layout: &Layout) {
        if let Some(index) = self.find_blob(path, layout) {
            self.blobs.remove(index);
        }
    }

    pub(super) fn without_baseline(&self) -> Self {
        Self {
            fields: self.fields.clone(),
            blobs: self.blobs.clone(),
            baseline: None,
        }
    }

    /// Adds a field that is older than those already here. It is left out if a newer field has the same
    /// path and a convertible type, since a migration would always bring back the newer field instead.
    pub(super) fn add_older(&mut self, older: KeptField) {
        let hides_it = |newer: &KeptField| {
            newer.path == older.path
                && is_convertible((&older.layout, older.ty), (&newer.layout, newer.ty))
        };
        if !self.fields.iter().any(hides_it) {
            self.fields.push(older);
        }
    }

    fn forget_movable(&mut self) {
        let whole_state = Path::default();
        self.forget_movable_in(&whole_state);
    }

    /// Forgets the movable values inside a part that was replaced, since its items may have moved.
    pub(super) fn forget_movable_in(&mut self, replaced: &Path) {
        let prefix = replaced.for_all_items();
        let is_inside = |path: &Path| path.for_all_items().starts_with(&prefix);
        let may_have_moved = |field: &KeptField| field.is_movable && is_inside(&field.path);
        self.fields.retain(|it| !may_have_moved(it));
        // A nested value's key is only a hash, which cannot show whether the value is inside the
        // part. So all nested values are forgotten.
        for field in self.fields.iter_mut().filter(|it| !it.nested.is_empty()) {
            field.nested = Arc::default();
        }
        // A serde value is movable if it is inside a container.
        let may_have_moved = |blob: &KeptBlob| blob.path.has_items() && is_inside(&blob.path);
        self.blobs.retain(|it| !may_have_moved(it));
    }

    /// The index of the serde value that is kept for `path`, under its present or its former names.
    fn find_blob(&self, path: &Path, layout: &Layout) -> Option<usize> {
        // Usually no serde value is kept, and then there is no need to work out the former names.
        if self.blobs.is_empty() {
            return None;
        }
        let paths = path.with_former_names(layout);
        self.blobs.iter().position(|it| paths.contains(&it.path))
    }
}

impl KeptField {
    /// Whether this field was in `parent` and has ever been called `name`.
    pub fn is_at(&self, Path(parent): &Path, name: &str) -> bool {
        let Some((last, own_parent)) = self.path.0.split_last() else {
            return false;
        };
        let own_name = last.text();
        let had_name = || self.layout.former_names(own_name).any(|it| it == name);
        own_parent == parent && (own_name == name || had_name())
    }

    /// A copy of this field, with only some of its values. A value stays if the struct or variant that
    /// held it is still in `root`, as [`fixed_part`] judges. Returns `None` if no value stays.
    fn still_in(&self, root: Value) -> Option<Self> {
        let (_, parent) = self.path.0.split_last()?;
        let reader = ValueReader {
            layout: &self.layout,
            heap: &self.values.heap,
        };
        let size = self.layout[self.ty].size;
        let mut column = Column::default();
        for row in 0..self.values.len {
            let indices = self.values.indices_of(row, self.path.item_count())?;
            if fixed_part(root, parent, indices).is_some() {
                let value = &self.values.bytes[row * size..];
                column.push(indices, reader, self.ty, value);
            }
        }
        (column.len > 0).then(|| Self {
            values: Arc::new(column),
            nested: Arc::default(),
            ..self.clone()
        })
    }
}

/// The part that `path` leads to, with each `[]` standing for the next of `indices`. `None` if `root`
/// has no such part, or if the way there is through a container whose items move, such as a list.
fn fixed_part<'a>(root: Value<'a>, path: &[Segment], indices: &[u32]) -> Option<Value<'a>> {
    let mut indices = indices.iter();
    let mut value = present(root)?;
    // An enum takes two segments: its variant's name, and then a field's name. This flag is set after
    // the variant's name, and cleared after the field's.
    let mut is_in_variant = false;
    for segment in path {
        if let Some(variant) = value.variant()
            && !is_in_variant
        {
            if variant.names.name != segment.text() {
                return None;
            }
            is_in_variant = true;
            continue;
        }
        let inner = match (segment, &value.type_info().kind) {
            (Segment::Name(name), _) => value.field(name)?,
            (Segment::Key(_), Kind::Array(_)) => {
                let &index = indices.next()?;
                value.item(index as usize)?
            }
            (Segment::Key(_), _) => return None,
        };
        value = present(inner)?;
        is_in_variant = false;
    }
    Some(value)
}

/// Unwraps an `Option`, and any `Option` directly inside it. Returns `None` if one of them is empty.
/// Any other value is returned as it is.
fn present(value: Value) -> Option<Value> {
    match value.type_info().kind {
        Kind::Maybe(_) => value.item(0).and_then(present),
        _ => Some(value),
    }
}

impl Column {
    /// Adds one value.
    pub fn push(&mut self, indices: &[u32], reader: ValueReader, ty: TypeId, value: &[u8]) {
        let start = self.bytes.len();
        self.bytes.resize(start + reader.layout[ty].size, 0);
        let mut heap = Heap::extending(&self.heap);
        reader.copy(ty, value, &mut self.bytes[start..], &mut heap);
        self.heap.extend(heap.added);
        self.indices.extend(indices);
        self.len += 1;
    }

    /// Adds a zeroed value of `size` bytes for each of a container's `items`, and returns those bytes
    /// for the caller to fill. `outer` has the indices that lead to the container.
    pub fn grow(&mut self, outer: &[u32], items: Range<usize>, size: usize) -> &mut [u8] {
        let start = self.bytes.len();
        self.len += items.len();
        self.bytes.resize(start + items.len() * size, 0);
        let indices = items.map(|index| index as u32);
        if outer.is_empty() {
            self.indices.extend(indices);
        } else {
            for index in indices {
                self.indices.extend(outer);
                self.indices.push(index);
            }
        }
        &mut self.bytes[start..]
    }

    /// The indices of the value at position `row`. Each value is inside `depth` containers, so it has
    /// that many indices.
    pub fn indices_of(&self, row: usize, depth: usize) -> Option<&[u32]> {
        let start = row * depth;
        self.indices.get(start..start + depth)
    }
}
