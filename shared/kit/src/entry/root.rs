//! The *root* is the whole state: `GameState`'s fields, and then the statics. The host sees it as one
//! struct.

use std::slice;

use super::root_image::RootImage;
use crate::abi::Host;
use crate::assets::ParsedCache;
use crate::live::field::{are_flat, total_image_size};
use crate::live::read::Reader;
use crate::live::view::Fields;
use crate::live::write::Written;
use crate::live::{Field, Kind, Shape, raw};
use crate::statics::Statics;

/// The state's values, and their *image*: the same values as bytes with no pointers, for the host.
pub struct Root {
    /// Owns the state's memory, which holds `GameState` as well as the statics.
    pub statics: Statics,
    /// The parsed assets. They are no part of the state, but last for as long as it does.
    pub parsed: ParsedCache,
    /// The fields of `GameState` and then the statics, each with its offset in the state's memory.
    fields: Vec<Field>,
    /// Whether the fields have valid values. This is false until the host hands over the first image.
    has_values: bool,
    /// Whether the state is so plain that its memory serves as the image. If so, `image` is not used.
    is_flat: bool,
    image: RootImage,
}

/// The root's fields: those of `state`, which is the shape of `GameState`, and then the statics.
pub fn fields(state: &Shape, statics: &Statics) -> Vec<Field> {
    let mut all = Vec::new();
    if let Kind::Struct { fields } = state.kind {
        all.extend(fields);
    }
    all.extend(statics.fields());
    all
}

impl Root {
    /// Makes a root that has no values yet. `state` is the shape of `GameState`.
    pub fn new(state: &Shape) -> Self {
        let statics = Statics::after(state).allocate();
        let fields = fields(state, &statics);
        Self {
            parsed: ParsedCache::default(),
            has_values: false,
            is_flat: are_flat(&fields),
            image: RootImage::new(&fields),
            statics,
            fields,
        }
    }

    /// Replaces the values with those of an image. If just one field has changed, `only_field` may give
    /// that field's index. The other fields are then left alone.
    ///
    /// # Safety
    ///
    /// The image must be a valid one of this state.
    pub unsafe fn replace_values(&mut self, image: &[u8], only_field: Option<usize>, host: &Host) {
        let had_values = self.has_values;
        // For each field, whether it is to be replaced.
        let mut chosen = vec![true; self.fields.len()];
        if had_values && let Some(only_index) = only_field {
            for (index, is_chosen) in chosen.iter_mut().enumerate() {
                *is_chosen = index == only_index;
            }
        }
        if self.is_flat {
            // SAFETY: the caller's promise.
            return unsafe { self.copy_flat_values(image, &chosen) };
        }

        // This stays false if dropping or reading panics. The values are then leaked, which is better
        // than dropping one twice.
        self.has_values = false;
        // The fields' images lie side by side, and the heap comes after the last.
        let heap_start = total_image_size(&self.fields);
        let mut reader = Reader::new(image, heap_start);
        let mut at = 0;
        for (field, &is_chosen) in self.fields.iter().zip(&chosen) {
            if is_chosen && had_values {
                // SAFETY: the field has a value, which is replaced before anything can use it.
                unsafe { self.drop_value(field) };
            }
            if is_chosen {
                // SAFETY: a valid image has the field at `at`, and the memory has room for it.
                unsafe { reader.read(field.shape, at, self.address_of(field)) };
            }
            at += field.shape.image_size;
        }
        self.has_values = true;

        // Tell the host of each serde value that did not decode, and so was given its starting value.
        for refused in reader.refused {
            host.serde_refused(&(refused.slot as u32), &refused.reason);
        }
        if !cfg!(feature = "ship") {
            // In development, the root keeps an image. A copy of the host's is not enough, since the
            // values may now give other bytes: a map may list its entries in another order, and a serde
            // type may have been edited. So the replaced fields are written over the copy.
            self.image.start_from(image);
            self.write_image_or_panic(&chosen);
        }
    }

    /// Copies the chosen fields straight from an image into the memory.
    ///
    /// # Safety
    ///
    /// The state must be flat, and the image a valid one of it.
    unsafe fn copy_flat_values(&mut self, image: &[u8], chosen: &[bool]) {
        // SAFETY: the memory has this size, and `self` is borrowed, so nothing else refers to it.
        let memory =
            unsafe { slice::from_raw_parts_mut(self.statics.memory(), self.statics.size()) };
        if chosen.iter().all(|&is_chosen| is_chosen) {
            // Copy the padding too, so that memory and image differ only where the game writes.
            memory.copy_from_slice(image);
        } else {
            for (field, &is_chosen) in self.fields.iter().zip(chosen) {
                if is_chosen {
                    let span = field.offset..field.end();
                    memory[span.clone()].copy_from_slice(&image[span]);
                }
            }
        }
        self.has_values = true;
    }

    /// Panics if the fields have no values yet, since game code must not be given such a state.
    pub fn require_values(&self) {
        assert!(
            self.has_values || self.fields.is_empty(),
            "the host has not yet handed over the state"
        );
    }

    /// Brings the image up to date after the game has run. Panics if the state can have no image, as
    /// when it is too large or too deeply nested.
    pub fn update_image(&mut self) {
        if self.is_flat {
            // The memory is the image, so it only has to be made readable, padding and all.
            raw::freeze(self.statics.memory());
            return;
        }
        // The game may have changed any field of `GameState`. A static can have changed only if the game
        // has called that static's `write`.
        let written_statics = self.statics.take_written();
        let state_field_count = self.fields.len() - written_statics.len();
        let mut may_have_changed = vec![true; state_field_count];
        may_have_changed.extend(written_statics);
        self.image.forget_touches();
        self.write_image_or_panic(&may_have_changed);
    }

    /// Makes an image in a shipped game, which otherwise keeps none. If the state can have no image,
    /// this gives `None` and does not panic, since taking a checkpoint must not end the game.
    pub fn checkpoint(&mut self) -> Option<&[u8]> {
        if self.is_flat {
            raw::freeze(self.statics.memory());
        } else {
            let all = vec![true; self.fields.len()];
            let written = self.write_image(&all);
            if written.is_err() {
                return None;
            }
        }
        Some(self.image())
    }

    /// The image, as it was when it was last brought up to date.
    pub fn image(&self) -> &[u8] {
        if !self.is_flat {
            return self.image.bytes();
        }
        // SAFETY: the memory has this size. Every byte is initialised, since the memory began as
        // zeros and goes through `raw::freeze` after the game writes.
        unsafe { slice::from_raw_parts(self.statics.memory(), self.statics.size()) }
    }

    /// A byte for each page of the image, which is 0 if the last call left that page alone. This is
    /// `None` for a flat state, whose changes are not tracked.
    pub fn touched_pages(&self) -> Option<&[u8]> {
        if self.is_flat {
            return None;
        }
        Some(self.image.touched_pages())
    }

    fn write_image_or_panic(&mut self, chosen: &[bool]) {
        if let Err(refusal) = self.write_image(chosen) {
            // The root has no name, so the path in the message starts with the name of a field.
            panic!("{}", refusal.explain(""));
        }
    }

    /// Brings the chosen fields of the image up to date.
    fn write_image(&mut self, chosen: &[bool]) -> Written {
        self.require_values();
        // SAFETY: each field has a value at its offset, and the game cannot run until this returns.
        let values = unsafe { Fields::of_root(&self.fields, self.statics.memory()) };
        self.image.update(values, chosen)
    }

    /// # Safety
    ///
    /// The field must be one of the root's, with a value that is not used again.
    unsafe fn drop_value(&self, field: &Field) {
        if let Some(drop) = field.shape.drop {
            // SAFETY: the caller's promise.
            unsafe { drop(self.address_of(field)) };
        }
    }

    fn address_of(&self, field: &Field) -> *mut u8 {
        self.statics.memory().wrapping_add(field.offset)
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        if !self.has_values {
            return;
        }
        for field in &self.fields {
            // SAFETY: the field has a value, and the memory is freed next.
            unsafe { self.drop_value(field) };
        }
    }
}
