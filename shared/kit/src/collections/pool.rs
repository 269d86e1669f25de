//! A home for entities that refer to each other.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::mem::{MaybeUninit, offset_of};
use std::ops::{Index, IndexMut};

use super::Full;
use crate::live::{Field, Kind, Live, Shape};

/// Up to `N` items that never move. A [`Handle`] finds its item until that is removed, and after
/// that finds nothing, even when the slot is used again.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut bats = Pool::<Vec2, 8>::new();
/// let first = bats.insert(vec2(1.0, 2.0)).unwrap();
/// bats.remove(first);
/// let second = bats.insert(Vec2::ZERO).unwrap();
/// assert_eq!((bats.get(first), bats[second]), (None, Vec2::ZERO));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pool<T: Copy, const N: usize> {
    len: u32,
    /// The generation given out last. One count for the whole pool keeps an old handle from
    /// matching again after the capacity has shrunk and grown.
    generation: u32,
    /// No slot before this one is free. Items take the first free slot, so a pool can shrink.
    search_from: u32,
    slots: [Slot<T>; N],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot<T: Copy> {
    /// `item` is initialised unless this is 0.
    generation: u32,
    item: MaybeUninit<T>,
}

impl<T: Copy> Slot<T> {
    const FREE: Self = Self {
        generation: 0,
        item: MaybeUninit::uninit(),
    };

    fn get(&self) -> Option<&T> {
        // SAFETY: a slot with a generation has an item.
        (self.generation != 0).then(|| unsafe { self.item.assume_init_ref() })
    }

    fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: a slot with a generation has an item.
        (self.generation != 0).then(|| unsafe { self.item.assume_init_mut() })
    }
}

impl<T: Copy, const N: usize> Pool<T, N> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self {
            len: 0,
            generation: 0,
            search_from: 0,
            slots: [Slot::FREE; N],
        }
    }

    /// How many items there are.
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `insert` would fail.
    pub const fn is_full(&self) -> bool {
        self.len() >= N
    }

    /// Adds an item, or hands it back if there is no room.
    pub fn insert(&mut self, item: T) -> Result<Handle<T>, Full<T>> {
        let mut candidates = self.search_from as usize..if self.is_full() { 0 } else { N };
        let free = candidates.find(|&slot| self.slots[slot].generation == 0);
        let slot = free.ok_or(Full(item))?;
        self.generation = self.generation.wrapping_add(1).max(1);
        self.slots[slot] = Slot {
            generation: self.generation,
            item: MaybeUninit::new(item),
        };
        self.search_from = slot as u32 + 1;
        self.len += 1;
        Ok(Handle::new(slot, self.generation))
    }

    /// Takes an item out, if it is still there.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let item = *self.get(handle)?;
        self.slots[handle.slot as usize].generation = 0;
        self.search_from = self.search_from.min(handle.slot);
        self.len -= 1;
        Some(item)
    }

    /// The item, if it is still there.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        let slot = self.slots.get(handle.slot as usize);
        slot.filter(|it| it.generation == handle.generation)?.get()
    }

    /// The item, to change, if it is still there.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let slot = self.slots.get_mut(handle.slot as usize);
        slot.filter(|it| it.generation == handle.generation)?
            .get_mut()
    }

    /// Whether the item is still there.
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// Every item with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(at, slot)| Some((Handle::new(at, slot.generation), slot.get()?)))
    }

    /// Every item, to change, with its handle.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        let slots = self.slots.iter_mut().enumerate();
        slots.filter_map(|(at, slot)| Some((Handle::new(at, slot.generation), slot.get_mut()?)))
    }

    /// Every item.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(Slot::get)
    }

    /// Every item, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(Slot::get_mut)
    }

    /// Keeps only the items for which `keep` is true. It may also change them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for at in 0..N {
            if self.slots[at].get_mut().is_some_and(|item| !keep(item)) {
                self.remove(Handle::new(at, self.slots[at].generation));
            }
        }
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }
}

// SAFETY: both structs are `repr(C)` and laid out as `Kind::Pool` says.
unsafe impl<T: Live, const N: usize> Live for Pool<T, N> {
    const SHAPE: &'static Shape = &Shape::of::<Self>(
        "Pool",
        Kind::Pool {
            item: T::SHAPE,
            capacity: N,
            start: offset_of!(Self, slots),
            stride: size_of::<Slot<T>>(),
            item_offset: offset_of!(Slot<T>, item),
        },
    );

    fn fresh() -> Self {
        Self::new()
    }
}

impl<T: Copy, const N: usize> Default for Pool<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

const GONE: &str = "the handle's item is no longer in the pool; `get` checks for that";

impl<T: Copy, const N: usize> Index<Handle<T>> for Pool<T, N> {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        self.get(handle).expect(GONE)
    }
}

impl<T: Copy, const N: usize> IndexMut<Handle<T>> for Pool<T, N> {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.get_mut(handle).expect(GONE)
    }
}

impl<T: Copy + fmt::Debug, const N: usize> fmt::Debug for Pool<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Names one item of a [`Pool`]. A fresh handle names nothing.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Handle<T> {
    slot: u32,
    generation: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    item: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    const fn new(slot: usize, generation: u32) -> Self {
        Self {
            slot: slot as u32,
            generation,
            item: PhantomData,
        }
    }
}

// SAFETY: any two numbers are a valid handle. The shape does not mention `T`, so an entity can
// hold a handle to its own kind.
unsafe impl<T: Copy + 'static> Live for Handle<T> {
    const SHAPE: &'static Shape = &Shape::of::<Self>(
        "Handle",
        Kind::Struct {
            fields: &[
                Field::of::<u32>("slot", 0),
                Field::of::<u32>("generation", 4),
            ],
        },
    );

    fn fresh() -> Self {
        Self::default()
    }
}

// These are not derived because that would ask the same of `T`.

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.slot, self.generation) == (other.slot, other.generation)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.slot, self.generation).hash(hasher);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Handle({}, generation {})", self.slot, self.generation)
    }
}
