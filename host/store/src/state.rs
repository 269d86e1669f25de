//! The whole state of a game.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::heap::{Heap, SLOT};
use crate::tree::Tree;
use crate::value::pieces::Source;
use crate::value::valid;
use crate::{Change, Delta, Layout, MAX_SIZE, Path, PathError, Value, delta};

/// The unit in which [`State::copy_into`] skips what has not changed.
const PAGE: usize = 64 << 10;

/// Bytes that are cheap to share.
pub type Blob = Arc<[u8]>;

/// `GameState` and the live statics. It is always valid for its layout.
pub struct State {
    layout: Arc<Layout>,
    image: Vec<u8>,
    /// For each page, a number that is new whenever its bytes are.
    stamps: Vec<u64>,
    /// Known only to a state that has had a change checked.
    blocks: Option<valid::Blocks>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            stamps: self.stamps.clone(),
            ..Self::trusted(self.layout.clone(), self.image.clone())
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.root().json())
    }
}

/// A serde static, or a `#[live(serde)]` field.
pub struct SerdeValue<'a> {
    /// Where it is.
    pub path: Path,
    /// The offset of its slot in the image, which is how the game refers to it.
    pub slot: usize,
    /// See [`Value::encoded`].
    pub encoded: &'a [u8],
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
        let image = layout.fresh(layout.root());
        Self::trusted(layout, image)
    }

    /// A state from an image that came from outside.
    pub fn checked(layout: Arc<Layout>, image: Vec<u8>) -> Result<Self, StateError> {
        check_size(image.len())?;
        valid::check_all(&layout, layout.root(), &image)?;
        Ok(Self::trusted(layout, image))
    }

    pub(crate) fn trusted(layout: Arc<Layout>, image: Vec<u8>) -> Self {
        Self {
            stamps: vec![new_stamp(); image.len().div_ceil(PAGE)],
            layout,
            image,
            blocks: None,
        }
    }

    /// What the bytes mean.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// `GameState`'s fields and the statics, as one struct.
    pub fn root(&self) -> Value<'_> {
        Value::new(&self.layout, self.layout.root(), &self.image)
    }

    /// The raw bytes, padding and all.
    pub fn image(&self) -> &[u8] {
        &self.image
    }

    /// The image with all that means nothing left out or zero, so that equal states give equal bytes.
    pub fn canonical(&self) -> Vec<u8> {
        let (source, root) = Source::of_image(&self.layout, self.layout.root(), &self.image);
        source.canonical(self.layout.root(), root)
    }

    /// Makes a change, unless it would leave the state invalid.
    pub fn apply(&mut self, change: &Change) -> Result<(), StateError> {
        let (old_size, size) = (self.size(), change.new_size.unwrap_or(self.size()));
        check_size(size)?;
        let runs = change.delta.runs(size).ok_or(StateError::Misfit)?;
        if runs.is_empty() && size == old_size {
            return Ok(());
        }
        self.image.resize(size.max(old_size), 0);
        delta::apply(&runs, &mut self.image);
        let (image, changed) = (&self.image[..size], (old_size, &runs[..]));
        if let Err(invalid) = valid::check_changed(&self.layout, image, changed, &mut self.blocks) {
            delta::apply(&runs, &mut self.image);
            self.image.truncate(old_size);
            return Err(invalid.into());
        }
        self.image.truncate(size);
        self.stamp(&runs, old_size);
        Ok(())
    }

    /// Makes a change that has been made to an equal state before, and so needs no checking.
    pub(crate) fn redo(&mut self, change: &Change) {
        let old_size = self.size();
        self.blocks = None;
        self.image.resize(change.new_size.unwrap_or(old_size), 0);
        let runs = change.delta.runs(self.size()).expect("it fitted before");
        delta::apply(&runs, &mut self.image);
        self.stamp(&runs, old_size);
    }

    fn stamp(&mut self, runs: &[delta::Run], old_size: usize) {
        let (stamp, size) = (new_stamp(), self.size());
        if size != old_size {
            self.stamps.truncate(size.min(old_size) / PAGE);
            self.stamps.resize(size.div_ceil(PAGE), stamp);
        }
        let mut stamped_to = 0;
        for run in runs {
            if run.end() > stamped_to {
                stamped_to = run.end().next_multiple_of(PAGE);
                self.stamps[run.start / PAGE..stamped_to / PAGE].fill(stamp);
            }
        }
    }

    /// The change that turns this state into another, unless their layouts differ.
    pub fn change_to(&self, new: &Self) -> Option<Change> {
        self.layout
            .matches(&new.layout)
            .then(|| match self.size() == new.size() {
                true => Delta::between(&self.image, &new.image, 0).into(),
                false => Change::catch_up(&mut self.image.clone(), &new.image, None),
            })
    }

    /// The bytes of its image.
    pub fn size(&self) -> usize {
        self.image.len()
    }

    /// A part of the state as JSON.
    pub fn get(&self, path: &Path) -> Result<String, PathError> {
        let (value, rest) = self.root().find(path)?;
        let Some(encoded) = value.encoded() else {
            return Ok(value.json());
        };
        let part = Tree::decode(encoded).and_then(|it| it.into_part(&rest));
        let part = part.map_err(|error| error.within(&path.0[..path.0.len() - rest.0.len()]))?;
        serde_json::to_string(&part).map_err(|error| PathError::new(error.to_string()))
    }

    /// Every serde value in it.
    pub fn serde_values(&self) -> Vec<SerdeValue<'_>> {
        let mut found = Vec::new();
        self.root().walk(
            &mut Path::default(),
            |it| it.has_serde,
            &mut |value, path| {
                found.extend(value.encoded().map(|encoded| SerdeValue {
                    path: path.clone(),
                    slot: value.offset,
                    encoded,
                }));
            },
        );
        found
    }

    /// The same state with other serde values in some slots. Every slot stays where it is.
    pub fn with_serde_values<'a>(
        &self,
        values: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<Self, StateError> {
        let (mut image, mut heap) = (self.image.clone(), Heap::after(self.root().source().heap));
        for (slot, encoded) in values {
            let slot = image.get_mut(slot..slot + SLOT).ok_or(StateError::Misfit)?;
            heap.add_bytes(slot, encoded);
        }
        match heap.is_overfull {
            true => Err(StateError::TooLarge),
            false => Self::checked(self.layout.clone(), heap.behind(image)),
        }
    }

    /// Brings a copy up to date, at a cost that follows what changed. Returns whether anything had.
    pub fn copy_into(&self, copy: &mut Self) -> bool {
        if !Arc::ptr_eq(&self.layout, &copy.layout) {
            copy.clone_from(self);
            return true;
        }
        let had_changed = self.stamps != copy.stamps;
        copy.blocks = None;
        copy.image.resize(self.size(), 0);
        let pages = self.image.chunks(PAGE).zip(copy.image.chunks_mut(PAGE));
        for (index, (page, place)) in pages.enumerate() {
            if Some(&self.stamps[index]) != copy.stamps.get(index) {
                place.copy_from_slice(page);
            }
        }
        copy.stamps.clone_from(&self.stamps);
        had_changed
    }
}

fn check_size(size: usize) -> Result<(), StateError> {
    match size {
        0..=MAX_SIZE => Ok(()),
        _ => Err(StateError::TooLarge),
    }
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
