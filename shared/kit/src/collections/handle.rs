//! How one entity refers to another.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::mem::offset_of;

use crate::live::{Field, Kind, Live, Shape};

/// Names one item of a [`super::VecPool`]. The default handle names nothing.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Handle<T> {
    /// The index of the slot that the item occupies in the pool.
    pub(super) slot: u32,
    /// The item's serial number, which sets it apart from other items that have used the same slot.
    pub(super) generation: u32,
    /// Ties the handle to the type `T`, and takes no room. With `fn() -> T` instead of `T`,
    /// the handle is `Send` and `Sync` even if `T` is not.
    #[cfg_attr(feature = "serde", serde(skip))]
    item: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(super) const fn new(slot: usize, generation: u32) -> Self {
        Self {
            slot: slot as u32,
            generation,
            item: PhantomData,
        }
    }

    /// The two numbers that tell this handle from any other.
    fn numbers(self) -> (u32, u32) {
        (self.slot, self.generation)
    }
}

// The shape leaves `T` out. Otherwise, an entity that holds a handle to its own type would have a shape
// that contains itself.
// SAFETY: any two numbers are a valid handle.
unsafe impl<T: 'static> Live for Handle<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Handle",
        Kind::Struct {
            fields: &[
                Field::of::<u32>("slot", offset_of!(Self, slot)),
                Field::of::<u32>("generation", offset_of!(Self, generation)),
            ],
        },
    );

    fn fresh() -> Self {
        Self::default()
    }
}

// The traits below are not derived, because a derive would require `T` to have them too.

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        // No item has the generation 0, so this handle names nothing.
        Self::new(0, 0)
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.numbers() == other.numbers()
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numbers().cmp(&other.numbers())
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.numbers().hash(hasher);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Handle({}, generation {})", self.slot, self.generation)
    }
}
