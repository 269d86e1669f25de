//! The variants in an enum's shape, and the tags that tell them apart.

use std::mem::ManuallyDrop;

use super::Field;

/// One variant of an enum.
pub struct Variant {
    /// Its name, by which migration finds it again after an edit.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// The number that stands for this variant in an image, where it is stored as the enum's *tag*.
    /// Usually it is the number that Rust keeps in memory. Where the kit cannot read that memory, as in
    /// an enum with data and no `repr`, it is the variant's position in the enum.
    pub discriminant: i128,
    /// Its data.
    pub fields: &'static [Field],
}

impl Variant {
    /// A variant with no earlier names.
    pub(super) const fn new(
        name: &'static str,
        discriminant: i128,
        fields: &'static [Field],
    ) -> Self {
        Self {
            name,
            was: &[],
            discriminant,
            fields,
        }
    }

    /// The discriminant that the compiler chose for a variant.
    ///
    /// # Safety
    ///
    /// `T` must be an enum that is nothing but a tag, with no fields and no padding.
    pub const unsafe fn number_of<T>(variant: T) -> i128 {
        // A `const fn` may not drop a value of an unknown type.
        let variant = ManuallyDrop::new(variant);
        let address = (&raw const variant).cast();
        // SAFETY: the whole value is a tag, and every byte of a tag is initialised.
        let tag = unsafe { std::slice::from_raw_parts(address, size_of::<T>()) };
        read_unsigned(tag) as i128
    }

    /// The low `size` bytes of the discriminant, as an unsigned number. That is what a tag holds.
    pub(super) fn tag(&self, size: usize) -> u64 {
        let bit_count = 8 * size;
        let mask = (1 << bit_count) - 1;
        (self.discriminant & mask) as u64
    }

    /// The variant that has this tag. Panics if there is none.
    pub(super) fn find<'a>(variants: &'a [Self], tag: &[u8]) -> &'a Self {
        let number = read_unsigned(tag);
        let found = variants.iter().find(|it| it.tag(tag.len()) == number);
        found.expect("the tag is valid")
    }
}

/// Reads a little-endian number of at most 8 bytes, such as a tag.
#[inline]
pub(super) const fn read_unsigned(bytes: &[u8]) -> u64 {
    match *bytes {
        // Most tags have one byte or four, so those sizes skip the slower copy below.
        [only] => only as u64,
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]) as u64,
        _ => {
            let mut widened = [0; 8];
            let (low_bytes, _) = widened.split_at_mut(bytes.len());
            low_bytes.copy_from_slice(bytes);
            u64::from_le_bytes(widened)
        }
    }
}
