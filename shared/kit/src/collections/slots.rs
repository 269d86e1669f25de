//! What `Pool` and `VecPool` have in common: all but how they find room.

use std::mem::MaybeUninit;

pub const GONE: &str = "the handle's item is no longer in the pool; `get` checks for that";

#[repr(C)]
pub struct Slot<T> {
    /// `item` is initialised unless this is 0.
    pub generation: u32,
    pub item: MaybeUninit<T>,
}

impl<T> Slot<T> {
    pub const FREE: Self = Self {
        generation: 0,
        item: MaybeUninit::uninit(),
    };

    pub fn get(&self) -> Option<&T> {
        // SAFETY: a slot with a generation has an item.
        (self.generation != 0).then(|| unsafe { self.item.assume_init_ref() })
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: a slot with a generation has an item.
        (self.generation != 0).then(|| unsafe { self.item.assume_init_mut() })
    }

    pub fn take(&mut self) -> Option<T> {
        let generation = std::mem::take(&mut self.generation);
        // SAFETY: the slot had an item, and is now free, so that is not read again.
        (generation != 0).then(|| unsafe { self.item.assume_init_read() })
    }
}

impl<T: Copy> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Copy> Copy for Slot<T> {}

/// For a struct with the fields `len`, `generation`, `search_from` and `slots`.
macro_rules! pool_methods {
    ([$($parameters:tt)*] $pool:ty) => {
        impl<$($parameters)*> $pool {
            /// How many items there are.
            pub const fn len(&self) -> usize {
                self.len as usize
            }

            /// Whether there are none.
            pub const fn is_empty(&self) -> bool {
                self.len == 0
            }

            /// Takes an item out, if it is still there.
            pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
                self.get(handle)?;
                self.search_from = self.search_from.min(handle.slot);
                self.len -= 1;
                self.slots[handle.slot as usize].take()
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
                for at in 0..self.slots.len() {
                    if self.slots[at].get_mut().is_some_and(|item| !keep(item)) {
                        self.remove(Handle::new(at, self.slots[at].generation));
                    }
                }
            }

            /// Drops every item.
            pub fn clear(&mut self) {
                self.retain(|_| false);
            }

            fn first_free_slot(&self) -> Option<usize> {
                let mut candidates = self.search_from as usize..self.slots.len();
                candidates.find(|&slot| self.slots[slot].generation == 0)
            }

            fn fill(&mut self, free_slot: usize, item: T) -> Handle<T> {
                self.generation = self.generation.wrapping_add(1).max(1);
                self.slots[free_slot] = Slot {
                    generation: self.generation,
                    item: std::mem::MaybeUninit::new(item),
                };
                self.search_from = free_slot as u32 + 1;
                self.len += 1;
                Handle::new(free_slot, self.generation)
            }
        }

        impl<$($parameters)*> Default for $pool {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$($parameters)*> std::ops::Index<Handle<T>> for $pool {
            type Output = T;

            fn index(&self, handle: Handle<T>) -> &T {
                self.get(handle).expect(super::slots::GONE)
            }
        }

        impl<$($parameters)*> std::ops::IndexMut<Handle<T>> for $pool {
            fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
                self.get_mut(handle).expect(super::slots::GONE)
            }
        }

        impl<$($parameters)*> std::fmt::Debug for $pool where T: std::fmt::Debug {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.debug_map().entries(self.iter()).finish()
            }
        }
    };
}

pub(super) use pool_methods;
