//! `VecPool`, a container for entities that refer to each other by handle.
//!
//! A *slot* here is the pool's room for one item. It is free or in use, and its index never changes.

use std::fmt;
use std::mem::offset_of;
use std::ops::{Index, IndexMut};

use image_format::{POOL_LAST_GENERATION, POOL_LEN, POOL_SEARCH_FROM};

use super::Handle;
use super::pool_slot::PoolSlot;
use crate::live::{Heap, Kind, Live, Shape, Slice};

const GONE: &str = "the handle's item is no longer in the pool; `get` checks for that";

/// Any number of items, of any live type. A [`Handle`] finds its item until the item is removed. From
/// then on the handle finds nothing, even if another item takes the same slot.
///
/// ```
/// # extern crate kit as shared;
/// use shared::collections::VecPool;
///
/// let mut names = VecPool::new();
/// let first = names.insert("Ann".to_owned());
/// names.remove(first);
/// let second = names.insert("Bo".to_owned());
/// assert_eq!(names.get(first), None);
/// assert_eq!(names[second], "Bo");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct VecPool<T> {
    len: u32,
    /// The *generation* of the item that was added last. That is a serial number, which both an item and
    /// its handle have. One counter serves the whole pool. A counter for each slot would not last, since
    /// a stored state leaves the free slots out.
    last_generation: u32,
    /// The index at which the search for a free slot begins. Every slot before it is in use.
    search_from: u32,
    slots: Vec<PoolSlot<T>>,
}

// The first three fields are copied to the state's image and back as plain bytes. So this checks, while
// compiling, that they lie where the image's format has them.
const _: () = {
    assert!(offset_of!(VecPool<u8>, len) == POOL_LEN);
    assert!(offset_of!(VecPool<u8>, last_generation) == POOL_LAST_GENERATION);
    assert!(offset_of!(VecPool<u8>, search_from) == POOL_SEARCH_FROM);
};

impl<T> VecPool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self {
            len: 0,
            last_generation: 0,
            search_from: 0,
            slots: Vec::new(),
        }
    }

    /// How many items there are.
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds an item, in the first slot that is free.
    pub fn insert(&mut self, item: T) -> Handle<T> {
        // The generation 0 marks a free slot, so the count skips it when it wraps round.
        self.last_generation = self.last_generation.wrapping_add(1).max(1);
        let filled = PoolSlot::filled(self.last_generation, item);
        let index = self.first_free_slot().unwrap_or(self.slots.len());
        if index < self.slots.len() {
            self.slots[index] = filled;
        } else {
            self.slots.push(filled);
        }
        self.search_from = index as u32 + 1;
        self.len += 1;
        Handle::new(index, self.last_generation)
    }

    /// Takes an item out, if it is still there.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let slot = self.slot_mut(handle)?;
        let item = slot.take()?;
        self.search_from = self.search_from.min(handle.slot);
        self.len -= 1;
        Some(item)
    }

    /// The item, if it is still there.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.slot(handle)?.get()
    }

    /// A mutable reference to the item, if it is still there.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        self.slot_mut(handle)?.get_mut()
    }

    /// Whether the item is still there.
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// Every item with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| {
            let handle = Handle::new(index, slot.generation());
            let item = slot.get()?;
            Some((handle, item))
        })
    }

    /// A mutable reference to every item, with its handle.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        let slots = self.slots.iter_mut().enumerate();
        slots.filter_map(|(index, slot)| {
            let handle = Handle::new(index, slot.generation());
            let item = slot.get_mut()?;
            Some((handle, item))
        })
    }

    /// Every item.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(PoolSlot::get)
    }

    /// A mutable reference to every item.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(PoolSlot::get_mut)
    }

    /// Keeps only the items for which `keep` is true. `keep` may also change them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            let handle = Handle::new(index, slot.generation());
            let Some(item) = slot.get_mut() else {
                continue;
            };
            let is_kept = keep(item);
            if !is_kept {
                self.remove(handle);
            }
        }
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    fn slot(&self, handle: Handle<T>) -> Option<&PoolSlot<T>> {
        let slot = self.slots.get(handle.slot as usize);
        slot.filter(|it| it.generation() == handle.generation)
    }

    fn slot_mut(&mut self, handle: Handle<T>) -> Option<&mut PoolSlot<T>> {
        let slot = self.slots.get_mut(handle.slot as usize);
        slot.filter(|it| it.generation() == handle.generation)
    }

    fn first_free_slot(&self) -> Option<usize> {
        let mut candidates = self.search_from as usize..self.slots.len();
        candidates.find(|&index| self.slots[index].is_free())
    }
}

impl<T> Default for VecPool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for VecPool<T> {
    fn drop(&mut self) {
        // A `PoolSlot` does not drop its own item.
        for slot in &mut self.slots {
            drop(slot.take());
        }
    }
}

impl<T> Index<Handle<T>> for VecPool<T> {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        self.get(handle).expect(GONE)
    }
}

impl<T> IndexMut<Handle<T>> for VecPool<T> {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.get_mut(handle).expect(GONE)
    }
}

impl<T: fmt::Debug> fmt::Debug for VecPool<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

// SAFETY: the pool and its slots are `repr(C)`, and laid out as `Heap::Pool` says.
unsafe impl<T: Live> Live for VecPool<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "VecPool",
        Kind::Heap(Heap::Pool {
            item: T::live_shape,
            slot_size: size_of::<PoolSlot<T>>(),
            item_offset: PoolSlot::<T>::ITEM_OFFSET,
            slots: |pool| {
                // SAFETY: the kit passes a value of this type.
                let pool = unsafe { &*pool.cast::<Self>() };
                Slice::of(&pool.slots)
            },
            allocate: |out, slot_count| {
                let mut pool = Self::new();
                pool.slots.resize_with(slot_count, PoolSlot::free);
                let first_slot = pool.slots.as_mut_ptr();
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(pool) };
                first_slot.cast()
            },
        }),
    );

    fn fresh() -> Self {
        Self::new()
    }
}
