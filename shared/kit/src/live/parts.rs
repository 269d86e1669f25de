//! Some types, such as `Option` and `Vec`, have a `build` function that puts a value together from its
//! fields or items. The [`Reader`] of an image gives that function a [`Parts`] to take them from.

use std::mem::MaybeUninit;

use super::Shape;
use super::read::Reader;

/// The fields or items that a value is built from, in order. Their images lie side by side.
pub struct Parts<'a, 'image> {
    pub(super) reader: &'a mut Reader<'image>,
    /// The shapes of the parts that have not been read yet. A list gives one shape for all its items.
    pub(super) shapes: &'a mut dyn Iterator<Item = &'static Shape>,
    /// The offset of the next part in the reader's image.
    pub(super) at: usize,
}

impl Parts<'_, '_> {
    /// Reads the next part.
    ///
    /// # Safety
    ///
    /// There must be another part, and it must be of the type `T`.
    #[inline]
    pub unsafe fn take<T>(&mut self) -> T {
        let mut part = MaybeUninit::<T>::uninit();
        // SAFETY: the caller promised a `T`, and this is room for one.
        unsafe { self.read_into(part.as_mut_ptr().cast(), 1) };
        // SAFETY: `read_into` has just written the part.
        unsafe { part.assume_init() }
    }

    /// Reads all the items of a list.
    ///
    /// # Safety
    ///
    /// The parts must be `len` items of the type `T`.
    pub(super) unsafe fn take_items<T>(&mut self, len: usize) -> Vec<T> {
        let mut items = Vec::<T>::with_capacity(len);
        // SAFETY: the caller promised this many `T`s, and there is room for them.
        unsafe { self.read_into(items.as_mut_ptr().cast(), len) };
        // SAFETY: `read_into` has just written `len` items.
        unsafe { items.set_len(len) };
        items
    }

    /// Reads `count` parts, which all have the next shape, and puts them side by side at `out`.
    ///
    /// # Safety
    ///
    /// There must be `count` such parts left, and `out` must have room for them.
    unsafe fn read_into(&mut self, out: *mut u8, count: usize) {
        let shape = self.shapes.next().expect("there is another part");
        // SAFETY: the reader made these parts from a valid image. The caller promised that the values
        // are there, and that `out` has room.
        unsafe { self.reader.read_row(shape, self.at, out, count) };
        self.at += count * shape.image_size;
    }
}
