//! The room for one item of a `VecPool`.

use std::mem::{MaybeUninit, offset_of};

/// Like an `Option<(u32, T)>`, but with a fixed layout, so that the kit can find its parts by offset.
/// It does not drop its item: the pool does that.
#[repr(C)]
pub struct PoolSlot<T> {
    /// The item's serial number, which tells it from earlier items in this slot. 0 means a free slot.
    generation: u32,
    /// This is uninitialised while the slot is free.
    item: MaybeUninit<T>,
}

impl<T> PoolSlot<T> {
    pub const ITEM_OFFSET: usize = offset_of!(Self, item);

    pub const fn free() -> Self {
        Self {
            generation: 0,
            item: MaybeUninit::uninit(),
        }
    }

    pub fn filled(generation: u32, item: T) -> Self {
        Self {
            generation,
            item: MaybeUninit::new(item),
        }
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn is_free(&self) -> bool {
        self.generation == 0
    }

    pub fn get(&self) -> Option<&T> {
        if self.is_free() {
            return None;
        }
        // SAFETY: a slot that is not free has an item.
        Some(unsafe { self.item.assume_init_ref() })
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        if self.is_free() {
            return None;
        }
        // SAFETY: a slot that is not free has an item.
        Some(unsafe { self.item.assume_init_mut() })
    }

    /// Takes the item out, and leaves the slot free.
    pub fn take(&mut self) -> Option<T> {
        if self.is_free() {
            return None;
        }
        self.generation = 0;
        // SAFETY: the slot had an item. It is marked as free, so that item is never read again.
        Some(unsafe { self.item.assume_init_read() })
    }
}

impl<T: Clone> Clone for PoolSlot<T> {
    fn clone(&self) -> Self {
        match self.get() {
            Some(item) => Self::filled(self.generation, item.clone()),
            None => Self::free(),
        }
    }
}
