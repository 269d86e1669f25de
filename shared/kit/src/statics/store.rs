//! Where the live statics' values are: after `GameState`, in one piece of memory.

use std::alloc::{self, Layout};
use std::cell::{Cell, Ref, RefCell, RefMut};

use super::{Declared, list};
use crate::abi::STATE_ALIGN;
use crate::live::{Field, Kind, Shape};

/// The places of all live statics, and once it is allocated the memory that they are in.
pub struct Statics {
    memory: *mut u8,
    /// The size of `GameState` and the statics together.
    size: usize,
    slots: Vec<Slot>,
}

struct Slot {
    declared: &'static Declared,
    /// The declared field, at its place in the memory.
    field: Field,
    /// Borrowing this is what borrows the value.
    borrow: RefCell<()>,
    written: Cell<bool>,
}

impl Statics {
    /// Lays the statics out after a `GameState`, by name, since the linker's order may change.
    /// Serde statics come last, as they do in files of format version 1.
    pub fn after(state: &Shape) -> Self {
        let mut declared = list::all();
        declared.sort_by_key(|it| {
            (
                matches!(it.field.shape.kind, Kind::Serde { .. }),
                it.field.name,
            )
        });
        let mut size = state.size;
        let place = |declared: &'static Declared| {
            let mut field = declared.field;
            size = field.place_after(size);
            Slot {
                declared,
                field,
                borrow: RefCell::new(()),
                written: Cell::new(false),
            }
        };
        Self {
            slots: declared.into_iter().map(place).collect(),
            memory: std::ptr::null_mut(),
            size,
        }
    }

    /// Gets zeroed memory. Its owner must put values there before any is borrowed, and drop them.
    pub fn allocated(mut self) -> Self {
        // SAFETY: the size is not zero.
        self.memory = unsafe { alloc::alloc_zeroed(self.layout()) };
        if self.memory.is_null() {
            alloc::handle_alloc_error(self.layout());
        }
        self
    }

    /// Statics at their starting values, with no host.
    pub fn detached() -> Self {
        let statics = Self::after(<() as crate::Live>::SHAPE).allocated();
        for slot in &statics.slots {
            // SAFETY: this is the place for a value of the declared type.
            unsafe { (slot.declared.fresh)(statics.address(slot)) };
        }
        statics
    }

    /// Where `GameState` starts.
    pub fn memory(&self) -> *mut u8 {
        self.memory
    }

    /// The bytes that `GameState` and the statics take together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Each static, as a field of the whole state.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.slots.iter().map(|slot| slot.field)
    }

    /// For each, whether it has been borrowed for writing since this was last asked.
    pub fn take_written(&self) -> impl Iterator<Item = bool> {
        self.slots.iter().map(|slot| slot.written.take())
    }

    /// Panics if two statics have one name.
    pub fn check_names(&self) {
        let mut declared: Vec<_> = self.slots.iter().map(|it| it.declared).collect();
        declared.sort_by_key(|it| it.field.name);
        for pair in declared.windows(2) {
            let (name, here, there) = (pair[0].field.name, pair[0].file, pair[1].file);
            assert!(
                name != pair[1].field.name,
                "two live statics are named `{name}`, in {here} and {there}; rename one"
            );
        }
    }

    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn read<T: 'static>(&self, declared: &Declared) -> Ref<'_, T> {
        let slot = self.slot(declared);
        let Ok(borrow) = slot.borrow.try_borrow() else {
            already_borrowed(declared);
        };
        // SAFETY: the memory has a `T` here, and the `Ref` excludes writers.
        Ref::map(borrow, |()| unsafe { &*self.address(slot).cast() })
    }

    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn write<T: 'static>(&self, declared: &Declared) -> RefMut<'_, T> {
        let slot = self.slot(declared);
        let Ok(borrow) = slot.borrow.try_borrow_mut() else {
            already_borrowed(declared);
        };
        slot.written.set(true);
        // SAFETY: the memory has a `T` here, and the `RefMut` excludes all others.
        RefMut::map(borrow, |()| unsafe { &mut *self.address(slot).cast() })
    }

    fn layout(&self) -> Layout {
        Layout::from_size_align(self.size.max(1), STATE_ALIGN).expect("the state fits in memory")
    }

    fn address(&self, slot: &Slot) -> *mut u8 {
        self.memory.wrapping_add(slot.field.offset)
    }

    fn slot(&self, declared: &Declared) -> &Slot {
        let mut slots = self.slots.iter();
        let slot = slots.find(|slot| std::ptr::eq(slot.declared, declared));
        slot.expect("the linker lists every live static")
    }
}

impl Drop for Statics {
    fn drop(&mut self) {
        if !self.memory.is_null() {
            // SAFETY: `allocated` got it with this layout.
            unsafe { alloc::dealloc(self.memory, self.layout()) };
        }
    }
}

#[track_caller]
fn already_borrowed(declared: &Declared) -> ! {
    let name = declared.field.name;
    panic!("`{name}` is already borrowed; drop the result of the earlier `read` or `write` first");
}
