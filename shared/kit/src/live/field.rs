//! The fields of a struct or a variant, as a [`Shape`] lists them: their names, their offsets in memory,
//! and the size of their images.

use super::{Defaults, Live, Shape};

/// One field of a struct or a variant.
#[derive(Clone, Copy)]
pub struct Field {
    /// Its name, by which migration finds its old value after an edit.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// Its doc comment.
    pub doc: &'static str,
    /// Its offset in memory from the start of the struct or enum. This is not used in a type whose
    /// layout only the compiler knows; see [`super::Kind::Opaque`].
    pub offset: usize,
    /// Its type.
    pub shape: &'static Shape,
    /// A function that writes the value from the field's `default` option. `None` for a field with no
    /// such option, and for a serde field.
    pub default: Option<fn(&mut Defaults)>,
    /// The low and high ends of its slider in the inspector.
    pub range: Option<[f64; 2]>,
}

impl Field {
    /// A field with no options and no doc comment.
    pub const fn new(name: &'static str, offset: usize, shape: &'static Shape) -> Self {
        Self {
            name,
            was: &[],
            doc: "",
            offset,
            shape,
            default: None,
            range: None,
        }
    }

    /// Like [`Field::new`], for a field of the type `T`.
    pub(crate) const fn of<T: Live>(name: &'static str, offset: usize) -> Self {
        Self::new(name, offset, T::LIVE_SHAPE)
    }

    /// Sets each field's offset to what it would be in a C struct, beginning at the offset `start`. An
    /// enum's variants need this, since `offset_of!` does not reach into enums.
    pub const fn laid_out_as_in_c<const N: usize>(
        start: usize,
        mut fields: [Self; N],
    ) -> [Self; N] {
        let mut end = start;
        let mut index = 0;
        while index < N {
            fields[index] = fields[index].placed_after(end);
            end = fields[index].end();
            index += 1;
        }
        fields
    }

    /// The same field, with its offset set to `start` and then rounded up to the field's alignment.
    pub(crate) const fn placed_after(mut self, start: usize) -> Self {
        self.offset = start.next_multiple_of(self.shape.align);
        self
    }

    /// The offset at which it ends in memory.
    pub(crate) const fn end(&self) -> usize {
        self.offset + self.shape.size
    }
}

/// Whether every field is *flat*, so that its bytes in memory serve as its image.
pub(crate) const fn are_flat(fields: &[Field]) -> bool {
    // A `const fn` cannot use iterators.
    let mut index = 0;
    while index < fields.len() {
        if !fields[index].shape.is_flat {
            return false;
        }
        index += 1;
    }
    true
}

/// How many bytes the fields' images take, with no gaps between them.
pub(crate) const fn total_image_size(fields: &[Field]) -> usize {
    let mut size = 0;
    let mut index = 0;
    while index < fields.len() {
        size += fields[index].shape.image_size;
        index += 1;
    }
    size
}
