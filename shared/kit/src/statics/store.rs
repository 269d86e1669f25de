//! Where the live statics' values are. Plain ones follow `GameState` in the host's memory; serde
//! ones are on the library's heap, and are sent to the host after each call that wrote to them.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell, RefMut};

use super::{Codec, DECLARED, Declared};
use crate::abi::{Bytes, Host, STATE_ALIGN};
use crate::live::describe::{Detail, Writer};
use crate::live::{Description, Field, Kind, MAX_STATE_SIZE, Shape, raw};

/// The values of all live statics.
pub struct Statics {
    /// The start of the host's memory, during a call.
    memory: Cell<*mut u8>,
    /// The size of `GameState` and the plain statics together.
    size: usize,
    slots: Vec<Slot>,
}

struct Slot {
    declared: &'static Declared,
    /// The declared field, at its place in the host's memory.
    field: Field,
    /// Holds the value if the host does not. Either way, borrowing this is what borrows the value.
    boxed: RefCell<Option<Box<dyn Any>>>,
    written: Cell<bool>,
}

impl Statics {
    /// Lays the statics out after a `GameState`, by name, since the linker's order may change.
    pub fn after(state: &Shape) -> Self {
        let mut declared: Vec<_> = DECLARED.iter().collect();
        declared.sort_by_key(|it| it.field.name);
        let mut size = state.size;
        let place = |declared: &'static Declared| {
            let mut field = declared.field;
            size = field.place_after(size);
            Slot {
                declared,
                field,
                boxed: RefCell::new(None),
                written: Cell::new(false),
            }
        };
        Self {
            slots: declared.into_iter().map(place).collect(),
            memory: Cell::new(std::ptr::null_mut()),
            size,
        }
    }

    /// Statics at their starting values, with no host.
    pub fn detached() -> Self {
        let statics = Self::after(<() as crate::Live>::SHAPE);
        for slot in &statics.slots {
            slot.boxed.replace(Some((slot.declared.fresh)()));
        }
        statics
    }

    /// The bytes that `GameState` and the plain statics take together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Describes the whole state: a struct with `GameState`'s fields and then the plain statics.
    pub fn describe(&self, state: &Shape) -> Description {
        let Kind::Struct { fields } = state.kind else {
            panic!("`{}` must be a struct", state.name);
        };
        for pair in self.slots.windows(2) {
            let (name, here, there) = (pair[0].field.name, pair[0].declared, pair[1].declared);
            let (here, there) = (here.file, there.file);
            assert!(
                name != pair[1].field.name,
                "two live statics are named `{name}`, in {here} and {there}; rename one"
            );
        }
        let shapes = self.slots.iter().map(|slot| slot.field.shape);
        assert!(
            shapes.chain([state]).all(|it| it.align <= STATE_ALIGN),
            "the state cannot be aligned to more than {STATE_ALIGN} bytes"
        );
        let plain = self.plain().map(|slot| slot.field);
        let fields: Vec<_> = fields.iter().copied().chain(plain).collect();
        let heap: Vec<_> = self.heap().map(|(_, slot, _)| slot.field).collect();
        // The host refuses a state that is too large, so do not build its defaults first.
        let mut writer = Writer::new(match self.size {
            0..=MAX_STATE_SIZE => Detail::Everything,
            _ => Detail::Structure,
        });
        writer.structure(state.name, self.size, &fields);
        writer.finish(&heap)
    }

    /// Says where the host's memory is for this call.
    ///
    /// # Safety
    ///
    /// It must hold the state that [`Statics::describe`] describes, for as long as `self` is used.
    pub unsafe fn attach(&self, memory: *mut u8) {
        self.memory.set(memory);
    }

    /// Takes in what the host has written. See [`crate::abi::Entries::adopt`].
    pub fn adopt(&self, values: &[Bytes], host: &Host) {
        for slot in self.plain() {
            let _borrow = slot.boxed.borrow_mut();
            // SAFETY: `attach` vouches for the memory, and the value is borrowed.
            unsafe { raw::reindex_maps(slot.field.shape, self.address(slot)) };
        }
        for ((index, slot, codec), bytes) in self.heap().zip(values) {
            let value = match bytes.get() {
                None => continue,
                Some([]) => (slot.declared.fresh)(),
                Some(bytes) => (codec.decode)(bytes).unwrap_or_else(|reason| {
                    host.heap_refused(&index, &reason);
                    (slot.declared.fresh)()
                }),
            };
            slot.boxed.replace(Some(value));
            slot.written.set(true);
        }
    }

    /// Sends the host each serde static that was borrowed for writing.
    pub fn flush(&self, host: &Host) {
        for (index, slot, codec) in self.heap().filter(|(_, slot, _)| slot.written.take()) {
            if let Some(value) = slot.boxed.borrow().as_deref() {
                match (codec.encode)(value) {
                    Ok(bytes) => host.heap_changed(&index, &bytes),
                    Err(reason) => panic!("`{}` cannot be stored: {reason}", slot.field.name),
                };
            }
        }
    }

    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn read<T: 'static>(&self, declared: &Declared) -> Ref<'_, T> {
        let slot = self.slot(declared);
        let Ok(boxed) = slot.boxed.try_borrow() else {
            already_borrowed(declared);
        };
        Ref::map(boxed, |boxed| match boxed {
            Some(value) => value.downcast_ref().expect("declared with this type"),
            // SAFETY: the host's memory has a `T` here, and the `Ref` excludes writers.
            None => unsafe { &*self.address(slot).cast() },
        })
    }

    /// # Safety
    ///
    /// `declared` must describe a `T`.
    #[track_caller]
    pub(super) unsafe fn write<T: 'static>(&self, declared: &Declared) -> RefMut<'_, T> {
        let slot = self.slot(declared);
        let Ok(boxed) = slot.boxed.try_borrow_mut() else {
            already_borrowed(declared);
        };
        slot.written.set(true);
        RefMut::map(boxed, |boxed| match boxed {
            Some(value) => value.downcast_mut().expect("declared with this type"),
            // SAFETY: the host's memory has a `T` here, and the `RefMut` excludes all others.
            None => unsafe { &mut *self.address(slot).cast() },
        })
    }

    fn address(&self, slot: &Slot) -> *mut u8 {
        let is_plain = slot.declared.codec.is_none();
        assert!(is_plain, "the host has not yet handed over the state");
        self.memory.get().wrapping_add(slot.field.offset)
    }

    fn slot(&self, declared: &Declared) -> &Slot {
        let mut slots = self.slots.iter();
        let slot = slots.find(|slot| std::ptr::eq(slot.declared, declared));
        slot.expect("the linker lists every live static")
    }

    fn plain(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|it| it.declared.codec.is_none())
    }

    fn heap(&self) -> impl Iterator<Item = (u32, &Slot, Codec)> {
        let slots = self.slots.iter();
        let slots = slots.filter_map(|slot| Some((slot, slot.declared.codec?)));
        (0..)
            .zip(slots)
            .map(|(at, (slot, codec))| (at, slot, codec))
    }
}

#[track_caller]
fn already_borrowed(declared: &Declared) -> ! {
    let name = declared.field.name;
    panic!("`{name}` is already borrowed; drop the result of the earlier `read` or `write` first");
}
