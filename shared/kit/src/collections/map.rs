//! A `HashMap` with a fixed capacity.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;
use std::ops::Index;

use super::overflow::{Overflow, warn};
use super::{Full, List};
use crate::Live;
use crate::live::{Is, Kind, LiveValue, Shape};

/// Up to `N` values, each found by its key in constant time. Unlike a `HashMap` it iterates in the
/// same order on every run, so replays stay exact.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut gems = Map::<IVec2, u32, 64>::new();
/// gems.insert(ivec2(3, 1), 5).unwrap();
/// *gems.get_or_insert(ivec2(3, 1), 0).unwrap() += 1;
/// assert_eq!(gems.remove(&ivec2(3, 1)), Some(6));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Map<K: Copy, V: Copy, const N: usize> {
    entries: List<Entry<K, V>, N>,
    /// For each hash, a link to the first entry that has it.
    buckets: [Link; N],
    /// For each entry, a link to the next with the same hash.
    next: [Link; N],
}

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct Entry<K, V> {
    key: K,
    value: V,
}

/// An entry's position plus one, or 0 at the end of a chain.
type Link = u32;

impl<K: Copy, V: Copy, const N: usize> Map<K, V, N> {
    /// An empty map.
    pub const fn new() -> Self {
        Self {
            entries: List::new(),
            buckets: [0; N],
            next: [0; N],
        }
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a new key would be refused.
    pub const fn is_full(&self) -> bool {
        self.entries.is_full()
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter().map(|it| (&it.key, &it.value))
    }

    /// Every key with its value, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.entries.iter_mut().map(|it| (&it.key, &mut it.value))
    }

    /// Every key.
    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// Every value.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// Every value, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    /// Drops every entry.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.buckets.fill(0);
    }
}

impl<K: Copy + Eq + Hash, V: Copy, const N: usize> Map<K, V, N> {
    /// Stores a value and returns the one that it replaces. Fails if a new key does not fit.
    #[track_caller]
    pub fn insert(&mut self, key: K, value: V) -> Result<Option<V>, Full<(K, V)>> {
        match self.get_mut(&key) {
            Some(old) => Ok(Some(std::mem::replace(old, value))),
            None => self.append(key, value).map(|_| None),
        }
    }

    /// The value for `key`, which is set to `value` first if it has none.
    #[track_caller]
    pub fn get_or_insert(&mut self, key: K, value: V) -> Result<&mut V, Full<(K, V)>> {
        let position = match self.find(&key) {
            Some(position) => position,
            None => self.append(key, value)?,
        };
        Ok(&mut self.entries[position].value)
    }

    /// The value for `key`.
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.find(key).map(|at| &self.entries[at].value)
    }

    /// The value for `key`, to change.
    pub fn get_mut<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.find(key).map(|at| &mut self.entries[at].value)
    }

    /// Whether `key` has a value.
    pub fn contains_key<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_some()
    }

    /// Takes the value for `key`. The last entry takes its place in the order.
    pub fn remove<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let (position, last) = (self.find(key)?, self.len() - 1);
        self.unlink(position);
        if position != last {
            self.unlink(last);
        }
        let removed = self.entries.swap_remove(position);
        if position != last {
            self.link(position);
        }
        Some(removed.value)
    }

    /// Keeps only the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        let before = self.len();
        self.entries.retain_mut(|it| keep(&it.key, &mut it.value));
        if self.len() != before {
            self.reindex();
        }
    }

    fn bucket(key: &(impl Hash + ?Sized)) -> usize {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        hasher.finish() as usize % N.max(1)
    }

    fn chain(&self, bucket: usize) -> impl Iterator<Item = usize> {
        let follow = |link: &Link| (*link as usize).checked_sub(1);
        let first = self.buckets.get(bucket).and_then(follow);
        successors(first, move |&at| follow(&self.next[at]))
    }

    fn find<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let mut chain = self.chain(Self::bucket(key));
        chain.find(|&at| self.entries[at].key.borrow() == key)
    }

    #[track_caller]
    fn append(&mut self, key: K, value: V) -> Result<usize, Full<(K, V)>> {
        let position = self.len();
        if self.entries.push_quietly(Entry { key, value }).is_err() {
            warn(Overflow::Map);
            return Err(Full((key, value)));
        }
        self.link(position);
        Ok(position)
    }

    fn link(&mut self, position: usize) {
        let bucket = Self::bucket(&self.entries[position].key);
        self.next[position] = self.buckets[bucket];
        self.buckets[bucket] = position as Link + 1;
    }

    fn unlink(&mut self, position: usize) {
        let bucket = Self::bucket(&self.entries[position].key);
        let before = self.chain(bucket).take_while(|&at| at != position).last();
        match before {
            Some(before) => self.next[before] = self.next[position],
            None => self.buckets[bucket] = self.next[position],
        }
    }

    fn reindex(&mut self) {
        self.buckets.fill(0);
        (0..self.len()).for_each(|position| self.link(position));
    }
}

// SAFETY: the struct is `repr(C)` and starts with a `List`, and any index is harmless.
unsafe impl<K: LiveValue + Copy + Eq + Hash, V: LiveValue + Copy, const N: usize> LiveValue
    for Map<K, V, N>
{
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Map",
        Kind::Map {
            entry: Entry::<K, V>::LIVE_SHAPE,
            capacity: N,
            start: List::<Entry<K, V>, N>::START,
            // SAFETY: `reindex_maps` passes an unborrowed value of this shape.
            reindex: |map| unsafe { &mut *map.cast::<Self>() }.reindex(),
        },
    );
    type Plain = Is<true>;

    fn starting_value() -> Self {
        Self::new()
    }
}

impl<K: Copy, V: Copy, const N: usize> Default for Map<K, V, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, Q, V: Copy, const N: usize> Index<&Q> for Map<K, V, N>
where
    K: Copy + Eq + Hash + Borrow<Q>,
    Q: Eq + Hash + ?Sized,
{
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has no such key")
    }
}

impl<K: Copy + Eq + Hash, V: Copy + PartialEq, const N: usize> PartialEq for Map<K, V, N> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: Copy + fmt::Debug, V: Copy + fmt::Debug, const N: usize> fmt::Debug for Map<K, V, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
