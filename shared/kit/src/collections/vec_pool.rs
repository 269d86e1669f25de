//! A home that grows, for entities that refer to each other.

use std::mem::{MaybeUninit, offset_of};

use super::Handle;
use super::slots::{Slot, pool_methods};
use crate::live::{Heap, Is, Kind, LiveValue, Shape};

/// Any number of items, of any live type. A [`Handle`] finds its item until that is removed, and
/// after that finds nothing, even when the slot is used again.
///
/// ```
/// # extern crate kit as shared;
/// use shared::collections::VecPool;
///
/// let mut names = VecPool::new();
/// let first = names.insert("Ann".to_owned());
/// names.remove(first);
/// let second = names.insert("Bo".to_owned());
/// assert_eq!((names.get(first), &*names[second]), (None, "Bo"));
/// ```
#[repr(C)]
pub struct VecPool<T> {
    // These three are as in `Pool`.
    len: u32,
    generation: u32,
    search_from: u32,
    slots: Vec<Slot<T>>,
}

impl<T> VecPool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self {
            len: 0,
            generation: 0,
            search_from: 0,
            slots: Vec::new(),
        }
    }

    /// Adds an item.
    pub fn insert(&mut self, item: T) -> Handle<T> {
        let slot = self.first_free_slot().unwrap_or_else(|| {
            self.slots.push(Slot::FREE);
            self.slots.len() - 1
        });
        self.fill(slot, item)
    }
}

pool_methods!([T] VecPool<T>);

impl<T> Drop for VecPool<T> {
    fn drop(&mut self) {
        self.slots.iter_mut().for_each(|slot| drop(slot.take()));
    }
}

impl<T: Clone> Clone for VecPool<T> {
    fn clone(&self) -> Self {
        let clone = |slot: &Slot<T>| {
            slot.get().map_or(Slot::FREE, |item| Slot {
                generation: slot.generation,
                item: MaybeUninit::new(item.clone()),
            })
        };
        Self {
            slots: self.slots.iter().map(clone).collect(),
            ..*self
        }
    }
}

// SAFETY: both structs are `repr(C)` and laid out as `Heap::Pool` says.
unsafe impl<T: LiveValue> LiveValue for VecPool<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "VecPool",
        Kind::Heap(Heap::Pool {
            item: T::live_shape,
            stride: size_of::<Slot<T>>(),
            item_offset: offset_of!(Slot<T>, item),
            slots: |pool| {
                // SAFETY: the writer passes a value of this shape.
                let slots = unsafe { &(*pool.cast::<Self>()).slots };
                (slots.as_ptr().cast(), slots.len())
            },
            allocate: |out, count| {
                let mut pool = Self::new();
                pool.slots.resize_with(count, || Slot::FREE);
                // SAFETY: the reader passes room for a value of this shape.
                let pool = unsafe { &mut *out.cast::<MaybeUninit<Self>>() }.write(pool);
                pool.slots.as_mut_ptr().cast()
            },
        }),
    );
    type Plain = Is<false>;

    fn starting_value() -> Self {
        Self::new()
    }
}
