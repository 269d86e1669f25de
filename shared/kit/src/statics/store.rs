//! Stores the value of each `#[live_static]`. One piece of memory holds `GameState` and then the statics.

use std::alloc::{self, Layout};
use std::cell::{Cell, Ref, RefCell, RefMut};

use super::{Declared, list};
use crate::abi::STATE_ALIGN;
use crate::live::{Field, Kind, Live, Shape};

/// Knows the offset of each live static. Once [`Statics::allocate`] has been called, it also owns the
/// memory that holds `GameState` and the statics.
pub struct Statics {
    memory: *mut u8,
    /// The size of `GameState` and the statics together.
    size: usize,
    placed: Vec<Placed>,
}

/// One static, with its place in the memory.
struct Placed {
    declared: &'static Declared,
    /// The declared field, with its offset filled in.
    field: Field,
    /// Only tracks the borrows of the value. The value itself is in `Statics::memory`.
    borrow: RefCell<()>,
    was_written: Cell<bool>,
}

impl Statics {
    /// Lays the statics out after a `GameState`. They are sorted by name, since the linker's order
    /// may change. Statics that are stored with serde come last, to match old files of format version 1.
    pub fn after(state: &Shape) -> Self {
        let mut all_declared = list::all();
        all_declared.sort_by_key(|declared| {
            let is_serde = matches!(declared.field.shape.kind, Kind::Serde { .. });
            (is_serde, declared.field.name)
        });
        let mut size = state.size;
        let mut placed = Vec::new();
        for declared in all_declared {
            let field = declared.field.placed_after(size);
            size = field.end();
            placed.push(Placed {
                declared,
                field,
                borrow: RefCell::new(()),
                was_written: Cell::new(false),
            });
        }
        Self {
            memory: std::ptr::null_mut(),
            size,
            placed,
        }
    }

    /// Allocates zeroed memory. The caller must put the values there before any is borrowed, and
    /// must drop them in the end.
    pub fn allocate(mut self) -> Self {
        // SAFETY: the layout's size is at least 1.
        self.memory = unsafe { alloc::alloc_zeroed(self.layout()) };
        if self.memory.is_null() {
            alloc::handle_alloc_error(self.layout());
        }
        self
    }

    /// Makes statics for a unit test. They have their starting values, and no `GameState` is in front
    /// of them in the memory.
    pub fn detached() -> Self {
        let empty_state = <()>::LIVE_SHAPE;
        let statics = Self::after(empty_state).allocate();
        for placed in &statics.placed {
            // SAFETY: this is the place for a value of the declared type.
            unsafe { (placed.declared.fresh)(statics.address(placed)) };
        }
        statics
    }

    /// The start of the memory, which is where `GameState` is. Null until [`Statics::allocate`].
    pub fn memory(&self) -> *mut u8 {
        self.memory
    }

    /// The bytes that `GameState` and the statics take together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Each static, as a field of the whole state.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.placed.iter().map(|it| it.field)
    }

    /// For each static, whether it has been borrowed for writing since this was last asked.
    pub fn take_written(&self) -> Vec<bool> {
        let mut written = Vec::with_capacity(self.placed.len());
        for placed in &self.placed {
            written.push(placed.was_written.take());
        }
        written
    }

    /// Panics if two statics have the same name.
    pub fn check_names(&self) {
        let mut all_declared: Vec<_> = self.placed.iter().map(|it| it.declared).collect();
        all_declared.sort_by_key(|it| it.field.name);
        for neighbours in all_declared.windows(2) {
            let first = neighbours[0];
            let second = neighbours[1];
            let name = first.field.name;
            assert!(
                name != second.field.name,
                "two live statics are named `{name}`, in {} and {}; rename one",
                first.file,
                second.file,
            );
        }
    }

    /// Borrows a static's value. Panics if it is borrowed for writing.
    ///
    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn read<T: 'static>(&self, declared: &Declared) -> Ref<'_, T> {
        let placed = self.find(declared);
        let Ok(borrow) = placed.borrow.try_borrow() else {
            already_borrowed(declared);
        };
        // SAFETY: the memory has a `T` here, and `borrow` keeps writers out while the `T` is in use.
        let value = unsafe { &*self.address(placed).cast::<T>() };
        // Make the guard point at the value. The borrow lasts until the caller drops the guard.
        Ref::map(borrow, |()| value)
    }

    /// Borrows a static's value for writing. Panics if it is borrowed already.
    ///
    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn write<T: 'static>(&self, declared: &Declared) -> RefMut<'_, T> {
        let placed = self.find(declared);
        let Ok(borrow) = placed.borrow.try_borrow_mut() else {
            already_borrowed(declared);
        };
        placed.was_written.set(true);
        // SAFETY: the memory has a `T` here, and `borrow` keeps all others out while the `T` is in use.
        let value = unsafe { &mut *self.address(placed).cast::<T>() };
        // Make the guard point at the value. The borrow lasts until the caller drops the guard.
        RefMut::map(borrow, |()| value)
    }

    fn layout(&self) -> Layout {
        // An empty state has the size 0, but an allocation must have at least one byte.
        let size = self.size.max(1);
        Layout::from_size_align(size, STATE_ALIGN).expect("the state fits in memory")
    }

    fn address(&self, placed: &Placed) -> *mut u8 {
        self.memory.wrapping_add(placed.field.offset)
    }

    fn find(&self, declared: &Declared) -> &Placed {
        let is_it = |placed: &&Placed| std::ptr::eq(placed.declared, declared);
        let found = self.placed.iter().find(is_it);
        found.expect("the linker lists every live static")
    }
}

impl Drop for Statics {
    fn drop(&mut self) {
        if !self.memory.is_null() {
            // SAFETY: `allocate` got the memory with this layout.
            unsafe { alloc::dealloc(self.memory, self.layout()) };
        }
    }
}

#[track_caller]
fn already_borrowed(declared: &Declared) -> ! {
    let name = declared.field.name;
    panic!("`{name}` is already borrowed; drop the result of the earlier `read` or `write` first");
}
