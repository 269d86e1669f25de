//! The whole state of a game.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::heap::Tree;
use crate::value::{parse, valid};
use crate::{Delta, Layout, MAX_SIZE, Path, PathError, Value, delta};

/// The unit in which [`State::copy_into`] skips what has not changed.
const PAGE: usize = 64 << 10;

/// A serde static, encoded. No bytes stand for its default, which only the game knows.
pub type Blob = Arc<[u8]>;

/// `GameState` and the live statics. It is always valid for its layout.
#[derive(Clone, Debug)]
pub struct State {
    layout: Arc<Layout>,
    plain: Vec<u8>,
    heap: Vec<Blob>,
    /// For each page, a number that is new whenever its bytes are.
    stamps: Vec<u64>,
}

/// What one call into the game, or one edit, did to the state.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// To the plain bytes.
    pub plain: Delta,
    /// New values of serde statics, by their position in the layout.
    pub heap: Vec<(usize, Blob)>,
}

impl Change {
    /// The bytes that it takes to keep.
    pub fn size(&self) -> usize {
        self.plain.size() + self.heap.iter().map(|it| it.1.len()).sum::<usize>()
    }
}

impl From<Delta> for Change {
    fn from(plain: Delta) -> Self {
        Self {
            plain,
            heap: Vec::new(),
        }
    }
}

/// What `set` comes to.
#[derive(Debug)]
pub enum Edit {
    /// A checked change to the plain state.
    Plain(Delta),
    /// New values for a serde static, of which the game must accept one.
    #[allow(missing_docs)]
    Heap { index: usize, readings: Vec<Blob> },
}

/// Why some bytes cannot be the state.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum StateError {
    #[error("the state is not valid: {0}")]
    Invalid(#[from] PathError),
    #[error("the state has grown past its limit of {} MiB", MAX_SIZE >> 20)]
    TooLarge,
    #[error("a change does not fit the state")]
    Misfit,
}

impl State {
    /// Every part at its starting value.
    pub fn fresh(layout: Arc<Layout>) -> Self {
        let plain = layout.fresh(layout.root());
        let heap = vec![Blob::default(); layout.heap().len()];
        Self::trusted(layout, plain, heap)
    }

    /// A state from bytes that came from outside.
    pub fn checked(
        layout: Arc<Layout>,
        plain: Vec<u8>,
        heap: Vec<Blob>,
    ) -> Result<Self, StateError> {
        Value::checked(&layout, layout.root(), &plain)?;
        if heap.len() != layout.heap().len() {
            return Err(StateError::Misfit);
        }
        check_size(&plain, &heap)?;
        Ok(Self::trusted(layout, plain, heap))
    }

    pub(crate) fn trusted(layout: Arc<Layout>, plain: Vec<u8>, heap: Vec<Blob>) -> Self {
        Self {
            stamps: vec![new_stamp(); plain.len().div_ceil(PAGE)],
            layout,
            plain,
            heap,
        }
    }

    /// What the bytes mean.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// `GameState`'s fields and the plain statics, as one struct.
    pub fn root(&self) -> Value<'_> {
        Value::new(&self.layout, self.layout.root(), &self.plain)
    }

    /// The serde statics, in the layout's order.
    pub fn heap(&self) -> &[Blob] {
        &self.heap
    }

    /// Makes a change, unless it would leave the state invalid.
    pub fn apply(&mut self, change: &Change) -> Result<(), StateError> {
        let runs = change
            .plain
            .runs(self.plain.len())
            .ok_or(StateError::Misfit)?;
        let mut heap = self.heap.clone();
        for (index, blob) in &change.heap {
            *heap.get_mut(*index).ok_or(StateError::Misfit)? = blob.clone();
        }
        check_size(&self.plain, &heap)?;
        delta::apply(&runs, &mut self.plain);
        if let Err(invalid) = valid::check_changed(&self.layout, &self.plain, &runs) {
            delta::apply(&runs, &mut self.plain);
            return Err(invalid.into());
        }
        self.stamp(&runs);
        self.heap = heap;
        Ok(())
    }

    /// Makes a change that has been made to an equal state before, and so needs no checking.
    pub(crate) fn redo(&mut self, change: &Change) {
        let runs = change
            .plain
            .runs(self.plain.len())
            .expect("it fitted before");
        delta::apply(&runs, &mut self.plain);
        self.stamp(&runs);
        for (index, blob) in &change.heap {
            self.heap[*index] = blob.clone();
        }
    }

    fn stamp(&mut self, runs: &[delta::Run]) {
        let stamp = new_stamp();
        for run in runs {
            self.stamps[run.start / PAGE..run.end().div_ceil(PAGE)].fill(stamp);
        }
    }

    /// The change that turns this state into another, unless their layouts differ.
    pub fn change_to(&self, new: &Self) -> Option<Change> {
        let heap = new.heap.iter().cloned().enumerate();
        self.layout.matches(&new.layout).then(|| Change {
            plain: Delta::between(&self.plain, &new.plain, 0),
            heap: heap
                .filter(|(index, blob)| self.heap[*index] != *blob)
                .collect(),
        })
    }

    /// The bytes of all its parts.
    pub fn size(&self) -> usize {
        size(&self.plain, &self.heap)
    }

    /// A part of the state as JSON.
    pub fn get(&self, path: &Path) -> Result<String, PathError> {
        let json = match self.heap_index(path) {
            _ if path.0.is_empty() => serde_json::to_string(self),
            Some(index) => {
                let part =
                    Tree::decode(&self.heap[index]).and_then(|it| it.into_part(&path.0[1..]));
                serde_json::to_string(&part.map_err(|error| error.within(&path.0[..1]))?)
            }
            None => serde_json::to_string(&self.root().find(path)?),
        };
        json.map_err(|error| PathError::new(error.to_string()))
    }

    /// Works out how to set a part of the state to some JSON. Nothing changes yet.
    pub fn edit(&self, path: &Path, json: &str) -> Result<Edit, PathError> {
        if let Some(index) = self.heap_index(path) {
            let readings =
                Tree::decode(&self.heap[index]).and_then(|it| it.edited(&path.0[1..], json));
            let readings = readings.map_err(|error| error.within(&path.0[..1]))?;
            return Ok(Edit::Heap { index, readings });
        }
        let old = self.root().find(path)?;
        let mut new = old.bytes().to_vec();
        parse::write(&self.layout, old.ty, json, &mut new)
            .map_err(|error| error.within(&path.0))?;
        Ok(Edit::Plain(Delta::between(old.bytes(), &new, old.offset)))
    }

    /// Brings a copy up to date, at a cost that follows what changed. Returns whether anything had.
    pub fn copy_into(&self, copy: &mut Self) -> bool {
        if !Arc::ptr_eq(&self.layout, &copy.layout) {
            copy.clone_from(self);
            return true;
        }
        let is_same = |(ours, theirs)| Arc::ptr_eq(ours, theirs);
        let had_changed =
            self.stamps != copy.stamps || !self.heap.iter().zip(&copy.heap).all(is_same);
        let pages = self.plain.chunks(PAGE).zip(copy.plain.chunks_mut(PAGE));
        for (index, (page, place)) in pages.enumerate() {
            if self.stamps[index] != copy.stamps[index] {
                place.copy_from_slice(page);
            }
        }
        copy.stamps.clone_from(&self.stamps);
        copy.heap.clone_from(&self.heap);
        had_changed
    }

    pub(crate) fn heap_index(&self, path: &Path) -> Option<usize> {
        let first = path.0.first()?.text();
        self.layout.heap().iter().position(|it| it.name == first)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        for (field, value) in self.root().fields() {
            map.serialize_entry(&field.names.name, &value)?;
        }
        for (names, blob) in self.layout.heap().iter().zip(&self.heap) {
            let tree = Tree::decode(blob).map_err(|error| error.in_field(&names.name));
            map.serialize_entry(&names.name, &tree.map_err(serde::ser::Error::custom)?)?;
        }
        map.end()
    }
}

fn size(plain: &[u8], heap: &[Blob]) -> usize {
    plain.len() + heap.iter().map(|blob| blob.len()).sum::<usize>()
}

fn check_size(plain: &[u8], heap: &[Blob]) -> Result<(), StateError> {
    match size(plain, heap) {
        0..=MAX_SIZE => Ok(()),
        _ => Err(StateError::TooLarge),
    }
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
