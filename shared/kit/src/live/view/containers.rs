//! Reads the items of a `Box`, a list, a map, a set or a `VecPool` whose type is known only by its
//! *shape*: the type's layout, as data.

use std::marker::PhantomData;
use std::slice;

use image_format::POOL_HEADER_SIZE;

use super::{Row, Value};
use crate::live::{Heap, Live, Pair, Shape, Slice};

/// A container that has not yet been looked into.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    value: Value<'a>,
    /// Which kind of container it is, with the functions that find its items.
    heap: &'static Heap,
}

/// What is in a container.
pub enum Contents<'a> {
    Box(Value<'a>),
    List(List<'a>),
    Table(Table<'a>),
    Pool(Pool<'a>),
}

impl<'a> Container<'a> {
    /// # Safety
    ///
    /// `heap` must be from the value's shape.
    #[inline(always)]
    pub(super) unsafe fn new(value: Value<'a>, heap: &'static Heap) -> Self {
        Self { value, heap }
    }

    #[inline(always)]
    pub fn contents(self) -> Contents<'a> {
        let address = self.value.address;
        match *self.heap {
            Heap::String => unreachable!("a string is viewed as its text"),
            Heap::Box { item } => {
                // SAFETY: a `Box` is one pointer.
                let content = unsafe { address.cast::<*const u8>().read() };
                // SAFETY: that pointer leads to the box's item.
                Contents::Box(unsafe { Value::new(item(), content) })
            }
            Heap::List { item, slices, .. } => {
                // SAFETY: the function `slices` is for this list's type, and gives its items.
                Contents::List(unsafe { List::new(item(), slices(address)) })
            }
            Heap::Table {
                key,
                value,
                has_stable_order,
                list_pairs,
                ..
            } => {
                let mut pairs = Vec::new();
                // SAFETY: `list_pairs` is for this table's type.
                unsafe { list_pairs(address, &mut pairs) };
                Contents::Table(Table {
                    key: key(),
                    // A set has no values, so it is treated as a map whose values are `()`.
                    value: value.map_or(<()>::LIVE_SHAPE, |shape| shape()),
                    has_stable_order,
                    pairs,
                    borrow: PhantomData,
                })
            }
            Heap::Pool {
                item,
                slot_size,
                item_offset,
                slots,
                ..
            } => Contents::Pool(Pool {
                // SAFETY: a pool's memory starts with its header.
                header: unsafe { slice::from_raw_parts(address, POOL_HEADER_SIZE) },
                item: item(),
                // SAFETY: the function `slots` is for this pool's type.
                slots: unsafe { slots(address) },
                slot_size,
                item_offset,
            }),
        }
    }
}

/// The items of a `Vec` or a `VecDeque`.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub front: Row<'a>,
    /// The items after `front`. Only a `VecDeque` that wraps round has any.
    pub back: Row<'a>,
}

impl<'a> List<'a> {
    /// # Safety
    ///
    /// What [`Value::new`] asks must hold for each item of both slices.
    #[inline(always)]
    pub(super) unsafe fn new(item: &'static Shape, [front, back]: [Slice; 2]) -> Self {
        Self {
            // SAFETY: the caller's promise.
            front: unsafe { Row::side_by_side(item, front) },
            // SAFETY: the caller's promise.
            back: unsafe { Row::side_by_side(item, back) },
        }
    }

    #[inline(always)]
    pub fn item_shape(self) -> &'static Shape {
        self.front.shape()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.front.len() + self.back.len()
    }

    /// The bytes in memory of `front` and of `back`.
    #[inline(always)]
    pub fn memory(self) -> (&'a [u8], &'a [u8]) {
        let memory = |row: Row<'a>| row.unbroken_memory().expect("a slice has no gaps");
        (memory(self.front), memory(self.back))
    }
}

/// The entries of a map or a set. In a set, every value is `()`.
pub struct Table<'a> {
    key: &'static Shape,
    value: &'static Shape,
    /// Whether the table has its entries in the same order in every run.
    pub has_stable_order: bool,
    pairs: Vec<Pair>,
    /// Keeps the table borrowed, since `pairs` has only raw addresses into it.
    borrow: PhantomData<&'a ()>,
}

impl<'a> Table<'a> {
    pub fn key_shape(&self) -> &'static Shape {
        self.key
    }

    pub fn value_shape(&self) -> &'static Shape {
        self.value
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Each key, with its value.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        self.pairs.iter().map(|pair| {
            // SAFETY: the table's type listed this as the address of a key.
            let key = unsafe { Value::new(self.key, pair.key) };
            // SAFETY: the table's type listed this as the address of a value.
            let value = unsafe { Value::new(self.value, pair.value) };
            (key, value)
        })
    }

    /// Puts the entries in another order. The entry at the position `order[i]` moves to the position `i`.
    pub fn reorder(&mut self, order: &[usize]) {
        self.pairs = order.iter().map(|&index| self.pairs[index]).collect();
    }
}

/// The contents of a `VecPool`. A *slot* here is the pool's room for one item, and may be free.
pub struct Pool<'a> {
    /// The pool's first bytes in memory: its length and two other counters. They go into the image as
    /// they are.
    pub header: &'a [u8],
    item: &'static Shape,
    slots: Slice,
    slot_size: usize,
    /// Where the item starts within a slot.
    item_offset: usize,
}

impl<'a> Pool<'a> {
    pub fn item_shape(&self) -> &'static Shape {
        self.item
    }

    /// How many slots the pool has, including the free ones.
    pub fn slot_count(&self) -> usize {
        self.slots.len
    }

    /// Each slot's generation and item. The generation is the item's serial number. A free slot has the
    /// generation 0, and no item.
    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = (u32, Option<Value<'a>>)> {
        (0..self.slots.len).map(|index| {
            let slot = self.slots.first.wrapping_add(index * self.slot_size);
            // SAFETY: the pool has a slot here, and a slot starts with its generation.
            let generation = unsafe { slot.cast::<u32>().read() };
            if generation == 0 {
                return (generation, None);
            }
            // SAFETY: a slot whose generation is not 0 has an item, at this offset.
            let item = unsafe { Value::new(self.item, slot.add(self.item_offset)) };
            (generation, Some(item))
        })
    }
}
