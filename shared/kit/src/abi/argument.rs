//! How a callback's arguments cross: always as plain bytes.

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::live::{Live, Shape};

/// An `Option<&[u8]>` that C could read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bytes<'a> {
    /// Null for `None`.
    first: *const u8,
    len: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Bytes<'a> {
    /// Lends some bytes, or nothing.
    #[inline]
    pub fn new(bytes: Option<&'a [u8]>) -> Self {
        Self {
            first: bytes.map_or(std::ptr::null(), <[u8]>::as_ptr),
            len: bytes.map_or(0, <[u8]>::len),
            borrow: PhantomData,
        }
    }

    /// What was lent.
    #[inline]
    pub fn get(self) -> Option<&'a [u8]> {
        // SAFETY: `new` made these from a slice that lives for `'a`.
        (!self.first.is_null()).then(|| unsafe { std::slice::from_raw_parts(self.first, self.len) })
    }
}

/// Something that a callback can take: plain data, a slice of it, or text.
pub trait Argument {
    /// The layout of the value or of one item, for the fingerprint.
    const SHAPE: &'static Shape;

    /// The bytes that cross.
    fn to_bytes(&self) -> &[u8];

    /// The value again, unless the bytes are of the wrong length or not text.
    fn from_bytes(bytes: &[u8]) -> Option<&Self>;
}

impl<T: Pod + Live> Argument for T {
    const SHAPE: &'static Shape = <T as Live>::SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        const {
            assert!(
                align_of::<T>() <= 4,
                "recordings align arguments to 4 bytes"
            )
        };
        bytemuck::bytes_of(self)
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        bytemuck::try_from_bytes(bytes).ok()
    }
}

impl<T: Pod + Live> Argument for [T] {
    const SHAPE: &'static Shape = <T as Live>::SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        const {
            assert!(
                align_of::<T>() <= 4,
                "recordings align arguments to 4 bytes"
            )
        };
        bytemuck::cast_slice(self)
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        bytemuck::try_cast_slice(bytes).ok()
    }
}

impl Argument for str {
    const SHAPE: &'static Shape = <char as Live>::SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        match bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8. For each sprite's name, it is much the quicker to check.
            true => Some(unsafe { str::from_utf8_unchecked(bytes) }),
            false => str::from_utf8(bytes).ok(),
        }
    }
}
