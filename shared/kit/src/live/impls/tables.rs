//! `Live` for maps and sets, which together are called *tables*. If a table's order is the same in
//! every run, its entries go into the image in that order. Otherwise they are sorted. A table is built
//! again by inserting its entries in the image's order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use super::address;
use crate::live::{Heap, Kind, Live, Pair, Shape};

/// The shape of `Self`, which is a map from `K` to `V`. A *shape* tells the kit how to take a value
/// apart and build it again. Here `list_pairs` gives the addresses of each key and value, and `build`
/// reads `len` entries from `parts` and writes the new map to `out`.
macro_rules! map_shape {
    ($name:literal, has_stable_order: $has_stable_order:literal) => {
        &Shape::of::<Self>(
            $name,
            Kind::Heap(Heap::Table {
                key: K::live_shape,
                value: Some(V::live_shape),
                has_stable_order: $has_stable_order,
                list_pairs: |map, pairs| {
                    // SAFETY: the kit passes a value of this type.
                    let map = unsafe { &*map.cast::<Self>() };
                    pairs.extend(map.iter().map(|(key, value)| pair(key, value)));
                },
                build: |out, len, parts| {
                    let mut map = Self::default();
                    for _ in 0..len {
                        // SAFETY: the parts are `len` entries, each of which starts with a `K`.
                        let key = unsafe { parts.take::<K>() };
                        // SAFETY: a `V` follows each key.
                        let value = unsafe { parts.take::<V>() };
                        map.insert(key, value);
                    }
                    // SAFETY: the kit passes room for a value of this type.
                    unsafe { out.cast::<Self>().write(map) };
                },
            }),
        )
    };
}

/// The shape of `Self`, which is a set of `K`s.
macro_rules! set_shape {
    ($name:literal, has_stable_order: $has_stable_order:literal) => {
        &Shape::of::<Self>(
            $name,
            Kind::Heap(Heap::Table {
                key: K::live_shape,
                value: None,
                has_stable_order: $has_stable_order,
                list_pairs: |set, pairs| {
                    // SAFETY: the kit passes a value of this type.
                    let set = unsafe { &*set.cast::<Self>() };
                    // A set is listed like a map whose values are `()`.
                    pairs.extend(set.iter().map(|key| pair(key, &())));
                },
                build: |out, len, parts| {
                    let mut set = Self::default();
                    for _ in 0..len {
                        // SAFETY: the parts are `len` keys.
                        let key = unsafe { parts.take::<K>() };
                        set.insert(key);
                    }
                    // SAFETY: the kit passes room for a value of this type.
                    unsafe { out.cast::<Self>().write(set) };
                },
            }),
        )
    };
}

/// Implements `Live` for each table, given its type parameters in brackets, its type and its shape.
macro_rules! tables {
    ($([$($parameters:tt)*] $table:ty => $shape:expr;)*) => {$(
        // SAFETY: the shape uses only the table's own safe methods to take it apart and to build it.
        unsafe impl<$($parameters)*> Live for $table {
            const LIVE_SHAPE: &'static Shape = $shape;

            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    )*};
}

// The names in quotes must not change, since the host tells from them how each table is ordered.
tables! {
    [K: Live + Ord, V: Live]
    BTreeMap<K, V> => map_shape!("BTreeMap", has_stable_order: true);

    [K: Live + Ord]
    BTreeSet<K> => set_shape!("BTreeSet", has_stable_order: true);

    [K: Live + Eq + Hash, V: Live, S: BuildHasher + Default + 'static]
    IndexMap<K, V, S> => map_shape!("IndexMap", has_stable_order: true);

    [K: Live + Eq + Hash, S: BuildHasher + Default + 'static]
    IndexSet<K, S> => set_shape!("IndexSet", has_stable_order: true);

    [K: Live + Eq + Hash, V: Live, S: BuildHasher + Default + 'static]
    HashMap<K, V, S> => map_shape!("HashMap", has_stable_order: false);

    [K: Live + Eq + Hash, S: BuildHasher + Default + 'static]
    HashSet<K, S> => set_shape!("HashSet", has_stable_order: false);
}

#[inline]
fn pair<K, V>(key: &K, value: &V) -> Pair {
    Pair {
        key: address(key),
        value: address(value),
    }
}
