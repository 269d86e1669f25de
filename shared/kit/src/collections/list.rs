//! A `Vec` with a fixed capacity.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::{MaybeUninit, offset_of};
use std::ops::{Deref, DerefMut};
use std::slice;

use super::Full;
use super::overflow::{Overflow, warn};
use crate::live::{Is, Kind, LiveValue, Shape};

/// Up to `N` items in order. It derefs to a slice, so indexing, `iter`, `len` and `sort` all work.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut scores = List::<u32, 2>::from([10]);
/// assert_eq!(scores.push(20), Ok(()));
/// assert_eq!(scores.push(30), Err(Full(30)));
/// scores.retain(|&score| score > 10);
/// assert_eq!(*scores, [20]);
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T: Copy, const N: usize> {
    /// The first `len` items are initialised.
    len: u32,
    items: [MaybeUninit<T>; N],
}

impl<T: Copy, const N: usize> List<T, N> {
    pub(super) const START: usize = offset_of!(Self, items);

    /// An empty list.
    pub const fn new() -> Self {
        Self {
            len: 0,
            items: [MaybeUninit::uninit(); N],
        }
    }

    /// The most items that it can hold: `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// Whether `push` would fail.
    pub const fn is_full(&self) -> bool {
        self.len as usize >= N
    }

    /// Adds an item at the end, or hands it back if there is no room.
    #[track_caller]
    pub fn push(&mut self, item: T) -> Result<(), Full<T>> {
        let pushed = self.push_quietly(item);
        if pushed.is_err() {
            warn(Overflow::List);
        }
        pushed
    }

    pub(super) fn push_quietly(&mut self, item: T) -> Result<(), Full<T>> {
        let Some(slot) = self.items.get_mut(self.len as usize) else {
            return Err(Full(item));
        };
        slot.write(item);
        self.len += 1;
        Ok(())
    }

    /// Adds an item at `index`, moving the later ones up. Panics if `index > len`.
    #[track_caller]
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), Full<T>> {
        let len = self.len();
        assert!(index <= len, "cannot insert at {index} in a list of {len}");
        self.push(item)?;
        self[index..].rotate_right(1);
        Ok(())
    }

    /// Adds items at the end until they run out, or hands back the first that does not fit.
    #[track_caller]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Full<T>> {
        for item in items {
            self.push(item)?;
        }
        Ok(())
    }

    /// Takes the last item.
    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.len -= 1;
        Some(last)
    }

    /// Takes an item, keeping the order of the rest. Panics if there is none at `index`.
    #[track_caller]
    pub fn remove(&mut self, index: usize) -> T {
        let item = (**self)[index];
        self.copy_within(index + 1.., index);
        self.len -= 1;
        item
    }

    /// Takes an item and puts the last in its place. Panics if there is none at `index`.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T {
        let item = (**self)[index];
        self[index] = self[self.len() - 1];
        self.len -= 1;
        item
    }

    /// Keeps only the items for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.retain_mut(|item| keep(item));
    }

    /// Like [`List::retain`], but `keep` may also change each item.
    pub fn retain_mut(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let items = &mut **self;
        let mut kept = 0;
        for index in 0..items.len() {
            if keep(&mut items[index]) {
                items[kept] = items[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Drops everything after the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len()) as u32;
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

// SAFETY: the struct is `repr(C)` and laid out as `Kind::List` says.
unsafe impl<T: LiveValue + Copy, const N: usize> LiveValue for List<T, N> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "List",
        Kind::List {
            item: T::LIVE_SHAPE,
            capacity: N,
            start: Self::START,
        },
    );
    type Plain = Is<true>;

    fn starting_value() -> Self {
        Self::new()
    }
}

impl<T: Copy, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { self.items[..self.len as usize].assume_init_ref() }
    }
}

impl<T: Copy, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { self.items[..self.len as usize].assume_init_mut() }
    }
}

impl<T: Copy, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy, const N: usize, const M: usize> From<[T; M]> for List<T, N> {
    fn from(items: [T; M]) -> Self {
        const { assert!(M <= N, "the array is longer than the list's capacity") };
        let mut list = Self::new();
        let _ = list.extend(items);
        list
    }
}

impl<'a, T: Copy, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Copy, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Copy + PartialEq, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Copy + Eq, const N: usize> Eq for List<T, N> {}

impl<T: Copy + Hash, const N: usize> Hash for List<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl<T: Copy + fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
