//! The whole state of a game as the host keeps it: an image, and the layout that describes it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use image_format::{MAX_STATE_SIZE, MIB, SLOT_SIZE};

use crate::heap::Heap;
use crate::tree::Tree;
use crate::value::pieces::ValueReader;
use crate::value::valid;
use crate::{Change, Delta, Layout, Path, PathError, Value, delta};

/// The image is divided into pieces of this size, and each has a *stamp*: a number that is replaced
/// whenever the piece changes. [`State::copy_into`] skips the pieces whose stamps match the copy's.
const PIECE_SIZE: usize = 64 << 10;

/// Bytes that are cheap to share.
pub type Blob = Arc<[u8]>;

/// The values of `GameState` and of the live statics. The image is always valid for the layout.
pub struct State {
    layout: Arc<Layout>,
    image: Vec<u8>,
    /// One stamp for each [`PIECE_SIZE`] bytes of the image.
    stamps: Vec<u64>,
    /// Where the heap's blocks are. They are found while a change is checked, and kept to speed up
    /// the next check.
    blocks: Option<valid::Blocks>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        // The clone has the same stamps, so that `copy_into` can tell which pieces they still share.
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

/// A part of the state that is stored as MessagePack: a serde static, or a `#[live(serde)]` field.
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
    #[error("the state has grown past its limit of {} MiB", MAX_STATE_SIZE / MIB)]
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

    /// A state from an image that is known to be valid.
    pub(crate) fn trusted(layout: Arc<Layout>, image: Vec<u8>) -> Self {
        Self {
            stamps: vec![new_stamp(); image.len().div_ceil(PIECE_SIZE)],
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

    /// The image with meaningless bytes left out or zeroed, so that equal states give equal bytes.
    pub fn canonical(&self) -> Vec<u8> {
        let (reader, root) = ValueReader::of_image(&self.layout, self.layout.root(), &self.image);
        reader.canonical(self.layout.root(), root)
    }

    /// Makes a change. If the result would be invalid, returns an error and leaves the state as it was.
    pub fn apply(&mut self, change: &Change) -> Result<(), StateError> {
        let old_size = self.size();
        let size = change.new_size.unwrap_or(old_size);
        check_size(size)?;
        let runs = change.delta.runs(size).ok_or(StateError::Misfit)?;
        if runs.is_empty() && size == old_size {
            return Ok(());
        }
        // The image shrinks only after the check, so that a refused change can be undone.
        self.image.resize(size.max(old_size), 0);
        delta::apply(&runs, &mut self.image);
        let image = &self.image[..size];
        let checked = valid::check_changed(&self.layout, image, old_size, &runs, &mut self.blocks);
        if let Err(invalid) = checked {
            // Each run is XORed into the image, so applying the runs a second time undoes them.
            delta::apply(&runs, &mut self.image);
            self.image.truncate(old_size);
            return Err(invalid.into());
        }
        self.image.truncate(size);
        self.stamp(&runs, old_size);
        Ok(())
    }

    /// Makes a change without checking it. The same change must have been made to an equal state before.
    pub(crate) fn redo(&mut self, change: &Change) {
        let old_size = self.size();
        // The change may move the heap's blocks, so forget where they are. The next check finds them.
        self.blocks = None;
        self.image.resize(change.new_size.unwrap_or(old_size), 0);
        let runs = change.delta.runs(self.size()).expect("it fitted before");
        delta::apply(&runs, &mut self.image);
        self.stamp(&runs, old_size);
    }

    /// Gives a new stamp to each piece that has been touched, by a run of changed bytes or by a resize.
    fn stamp(&mut self, runs: &[delta::Run], old_size: usize) {
        let stamp = new_stamp();
        let size = self.size();
        if size != old_size {
            // Only the pieces that are whole at both sizes keep their stamps.
            let whole_pieces = size.min(old_size) / PIECE_SIZE;
            self.stamps.truncate(whole_pieces);
            self.stamps.resize(size.div_ceil(PIECE_SIZE), stamp);
        }
        // The end of the last piece that the loop has stamped. The runs are in order, so a run that ends
        // at or before this offset needs no more stamping.
        let mut stamped_to = 0;
        for run in runs {
            if run.end() > stamped_to {
                let first_piece = run.start / PIECE_SIZE;
                let end_piece = run.end().div_ceil(PIECE_SIZE);
                self.stamps[first_piece..end_piece].fill(stamp);
                stamped_to = end_piece * PIECE_SIZE;
            }
        }
    }

    /// The change that turns this state into `new`, or `None` if their layouts differ.
    pub fn change_to(&self, new: &Self) -> Option<Change> {
        if !self.layout.matches(&new.layout) {
            None
        } else if self.size() == new.size() {
            let offset = 0;
            Some(Delta::between(&self.image, &new.image, offset).into())
        } else {
            // `catch_up` overwrites the old image, so it is given a copy.
            let mut old_image = self.image.clone();
            Some(Change::catch_up(&mut old_image, &new.image, None))
        }
    }

    /// The size of its image, in bytes.
    pub fn size(&self) -> usize {
        self.image.len()
    }

    /// A part of the state as JSON.
    pub fn get(&self, path: &Path) -> Result<String, PathError> {
        // If the path leads into a serde value, `find` stops there and returns the rest of the path.
        let (value, path_in_serde) = self.root().find(path)?;
        let Some(encoded) = value.encoded() else {
            return Ok(value.json());
        };
        let part = Tree::decode(encoded).and_then(|it| it.into_part(&path_in_serde));
        let path_to_serde = &path.0[..path.depth() - path_in_serde.depth()];
        let part = part.map_err(|error| error.within(path_to_serde))?;
        serde_json::to_string(&part).map_err(|error| PathError::new(error.to_string()))
    }

    /// Every serde value in the state.
    pub fn serde_values<'a>(&'a self) -> Vec<SerdeValue<'a>> {
        let mut found = Vec::new();
        let mut visit = |value: Value<'a>, path: &Path| {
            if let Some(encoded) = value.encoded() {
                found.push(SerdeValue {
                    path: path.clone(),
                    slot: value.offset,
                    encoded,
                });
            }
        };
        self.root()
            .walk(&mut Path::default(), |it| it.has_serde, &mut visit);
        found
    }

    /// A copy of the state with some serde values replaced. Each of `values` is the offset of a slot,
    /// and the MessagePack to put there. Every slot stays where it is.
    pub fn with_serde_values<'a>(
        &self,
        values: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<Self, StateError> {
        let mut image = self.image.clone();
        let mut heap = Heap::extending(self.root().reader().heap);
        for (offset, encoded) in values {
            let slot = image
                .get_mut(offset..offset + SLOT_SIZE)
                .ok_or(StateError::Misfit)?;
            // This adds a block for the bytes, and overwrites the slot so that it points to that block.
            heap.add_with_length(slot, encoded);
        }
        if heap.is_overfull {
            return Err(StateError::TooLarge);
        }
        Self::checked(self.layout.clone(), heap.into_image(image))
    }

    /// Brings a copy up to date, and skips what has not changed. Returns whether anything changed.
    pub fn copy_into(&self, copy: &mut Self) -> bool {
        if !Arc::ptr_eq(&self.layout, &copy.layout) {
            copy.clone_from(self);
            return true;
        }
        let had_changed = self.stamps != copy.stamps;
        copy.blocks = None;
        copy.image.resize(self.size(), 0);
        let pieces = self
            .image
            .chunks(PIECE_SIZE)
            .zip(copy.image.chunks_mut(PIECE_SIZE));
        for (index, (piece, place)) in pieces.enumerate() {
            if Some(&self.stamps[index]) != copy.stamps.get(index) {
                place.copy_from_slice(piece);
            }
        }
        copy.stamps.clone_from(&self.stamps);
        had_changed
    }
}

fn check_size(size: usize) -> Result<(), StateError> {
    if size > MAX_STATE_SIZE {
        return Err(StateError::TooLarge);
    }
    Ok(())
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
