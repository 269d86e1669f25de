//! The whole state, which the host sees as one struct: `GameState`'s fields, and then the statics.

use std::slice;

use crate::abi::{Host, STATE_ALIGN};
use crate::assets::ParsedCache;
use crate::live::describe::{Describer, Detail};
use crate::live::image::Image;
use crate::live::read::Reader;
use crate::live::refusal::Written;
use crate::live::shape::{are_flat, packed, packed_size};
use crate::live::write::Writer;
use crate::live::{Description, Field, Kind, MAX_STATE_SIZE, Shape, raw};
use crate::statics::Statics;

/// The heap may have this many times the bytes that are in use, and this many more.
const MOST_WASTE: (usize, usize) = (3, 64 << 10);

/// The state's values, and their image.
pub struct Root {
    pub statics: Statics,
    /// It is no part of the state, but lasts for as long as the library has one.
    pub parsed: ParsedCache,
    fields: Vec<Field>,
    /// The memory serves as the image, and `writer` is not used.
    is_flat: bool,
    has_values: bool,
    writer: Writer,
    /// For each field, the bytes of heap that it needed when it was last written.
    used: Vec<usize>,
}

/// Describes the state that has a `GameState` of this shape.
pub fn describe(state: &Shape) -> Description {
    let is_struct = matches!(state.kind, Kind::Struct { .. });
    assert!(is_struct, "`{}` must be a struct", state.name);
    let statics = Statics::after(state);
    statics.check_names();
    let fields = fields(state, &statics);
    let shapes = fields.iter().map(|field| field.shape);
    assert!(
        shapes.chain([state]).all(|it| it.align <= STATE_ALIGN),
        "the state cannot be aligned to more than {STATE_ALIGN} bytes"
    );
    // The host refuses a state that is too large, so do not build its defaults first.
    let mut describer = Describer::new(match statics.size() {
        0..=MAX_STATE_SIZE => Detail::Everything,
        _ => Detail::Structure,
    });
    let flat_size = are_flat(&fields).then_some(statics.size());
    describer.structure(state.name, flat_size, &fields);
    describer.finish()
}

fn fields(state: &Shape, statics: &Statics) -> Vec<Field> {
    let own = match state.kind {
        Kind::Struct { fields } => fields,
        _ => &[],
    };
    own.iter().copied().chain(statics.fields()).collect()
}

impl Root {
    /// A state that has no values until it adopts some.
    pub fn new(state: &Shape) -> Self {
        let statics = Statics::after(state).allocated();
        let fields = fields(state, &statics);
        Self {
            parsed: ParsedCache::default(),
            is_flat: are_flat(&fields),
            has_values: false,
            writer: Writer::default(),
            used: vec![0; fields.len()],
            statics,
            fields,
        }
    }

    /// Replaces every field, or the one at `only`, with what an image has.
    ///
    /// # Safety
    ///
    /// The image must be valid, and no value be borrowed.
    pub unsafe fn adopt(&mut self, image: &[u8], only: Option<usize>, host: &Host) {
        let had_values = std::mem::take(&mut self.has_values);
        let is_chosen = |index| only.is_none_or(|only| only == index || !had_values);
        let mut reader = Reader::new(image, packed_size(&self.fields));
        if self.is_flat && only.is_none() {
            // Padding too, so that the memory differs from the image only where the game writes.
            self.memory().copy_from_slice(image);
        }
        for (index, (field, at)) in packed(&self.fields, 0).enumerate() {
            // SAFETY: the memory has this field here, which is dropped only if it has a value.
            unsafe {
                let place = self.statics.memory().add(field.offset);
                match (self.is_flat, only) {
                    _ if !is_chosen(index) => {}
                    (true, None) => raw::reindex_maps(field.shape, place),
                    (true, _) => reader.read(field.shape, field.offset, place),
                    (false, _) => {
                        field
                            .shape
                            .drop
                            .filter(|_| had_values)
                            .inspect(|it| it(place));
                        reader.read(field.shape, at, place);
                    }
                }
            }
        }
        self.has_values = true;
        for (slot, reason) in reader.refused {
            host.serde_refused(&(slot as u32), &reason);
        }
        if !self.is_flat && !cfg!(feature = "ship") {
            // Maps come back in their own order, and serde values as today's types have them.
            self.writer = Writer::from(Image::new(image.to_vec(), packed_size(&self.fields)));
            self.write_or_panic(&(0..self.fields.len()).map(is_chosen).collect::<Vec<_>>());
        }
    }

    /// Brings the image up to date after the game has run. Panics if the state is past a limit.
    pub fn follow_game(&mut self) {
        if self.is_flat {
            return raw::freeze(self.statics.memory());
        }
        let statics: Vec<_> = self.statics.take_written().collect();
        let mut may_have_changed = vec![true; self.fields.len() - statics.len()];
        may_have_changed.extend(statics);
        self.writer.image.forget_touches();
        self.write_or_panic(&may_have_changed);
    }

    /// A shipped game's image, unless its state is past a limit, which must not end the game.
    pub fn checkpoint(&mut self) -> Option<&[u8]> {
        if self.is_flat {
            raw::freeze(self.statics.memory());
        } else {
            if self.writer.image.bytes().is_empty() {
                let size = packed_size(&self.fields);
                self.writer = Writer::from(Image::new(vec![0; size], size));
            }
            self.write(&vec![true; self.fields.len()]).ok()?;
        }
        Some(self.image().0)
    }

    /// The image, and which of its pages were touched when it was last written, if that is known.
    pub fn image(&mut self) -> (&[u8], Option<&[u8]>) {
        match self.is_flat {
            true => (self.memory(), None),
            false => (self.writer.image.bytes(), Some(self.writer.image.touched())),
        }
    }

    /// Panics unless game code may be given the state.
    pub fn require_values(&self) {
        assert!(
            self.has_values || self.fields.is_empty(),
            "the host has not yet handed over the state"
        );
    }

    fn write_or_panic(&mut self, chosen: &[bool]) {
        if let Err(refusal) = self.write(chosen) {
            panic!("{}", refusal.explain(""));
        }
    }

    fn write(&mut self, chosen: &[bool]) -> Written<()> {
        let (fields, memory, used) = (&self.fields, self.statics.memory(), &mut self.used);
        let mut write = |writer: &mut Writer, all: bool| -> Written<usize> {
            for (index, (field, at)) in packed(fields, 0).enumerate() {
                if all || chosen[index] {
                    writer.used = 0;
                    // SAFETY: the memory has this field here, and the image has it at `at`.
                    let written =
                        unsafe { writer.write(field.shape, memory.add(field.offset), at) };
                    written.map_err(|refusal| refusal.in_field(field.name))?;
                    used[index] = writer.used;
                }
            }
            Ok(used.iter().sum())
        };
        match write(&mut self.writer, false) {
            Ok(used) if self.writer.image.heap_size() <= MOST_WASTE.0 * used + MOST_WASTE.1 => {
                Ok(())
            }
            Err(refusal) if !refusal.is_for_room() => Err(refusal),
            _ => {
                (self.writer).write_afresh(packed_size(fields), &mut |it| write(it, true).map(drop))
            }
        }
    }

    fn memory(&mut self) -> &mut [u8] {
        // SAFETY: the memory is this large. It began as zeros, and is frozen after the game writes.
        unsafe { slice::from_raw_parts_mut(self.statics.memory(), self.statics.size()) }
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        for field in self.fields.iter().filter(|_| self.has_values) {
            // SAFETY: the memory has this field here, and is freed next.
            (field.shape.drop).inspect(|it| unsafe { it(self.statics.memory().add(field.offset)) });
        }
    }
}
