//! A home of fixed size for entities that refer to each other.

use std::mem::offset_of;

use super::overflow::{Overflow, warn};
use super::slots::{Slot, pool_methods};
use super::{Full, Handle};
use crate::live::{Is, Kind, LiveValue, Shape};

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

    /// Whether `insert` would fail.
    pub const fn is_full(&self) -> bool {
        self.len() >= N
    }

    /// Adds an item, or hands it back if there is no room.
    #[track_caller]
    pub fn insert(&mut self, item: T) -> Result<Handle<T>, Full<T>> {
        if !self.is_full()
            && let Some(slot) = self.first_free_slot()
        {
            return Ok(self.fill(slot, item));
        }
        warn(Overflow::Pool);
        Err(Full(item))
    }
}

pool_methods!([T: Copy, const N: usize] Pool<T, N>);

// SAFETY: both structs are `repr(C)` and laid out as `Kind::Pool` says.
unsafe impl<T: LiveValue + Copy, const N: usize> LiveValue for Pool<T, N> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Pool",
        Kind::Pool {
            item: T::LIVE_SHAPE,
            capacity: N,
            start: offset_of!(Self, slots),
            stride: size_of::<Slot<T>>(),
            item_offset: offset_of!(Slot<T>, item),
        },
    );
    type Plain = Is<true>;

    fn starting_value() -> Self {
        Self::new()
    }
}
