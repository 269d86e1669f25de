//! How a callback's arguments cross from the library to the host: always as plain bytes.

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

    /// Like [`Bytes::new`], but the compiler does not check how long the bytes last.
    ///
    /// # Safety
    ///
    /// The bytes must stay where they are, unchanged, for as long as the result is used.
    #[inline]
    pub(crate) unsafe fn unbounded(bytes: Option<&[u8]>) -> Self {
        let lent = Bytes::new(bytes);
        Self {
            first: lent.first,
            len: lent.len,
            borrow: PhantomData,
        }
    }

    /// What was lent.
    #[inline]
    pub fn get(self) -> Option<&'a [u8]> {
        if self.first.is_null() {
            return None;
        }
        // SAFETY: `first` and `len` were taken from a slice that lives for `'a`.
        Some(unsafe { std::slice::from_raw_parts(self.first, self.len) })
    }
}

/// Something that a callback can take: plain data, a slice of plain data, or text.
pub trait Argument {
    /// The layout of the value, or of one item of a slice. It goes into [`super::fingerprint()`], which
    /// shows whether the host and the library agree on the callbacks' types.
    const SHAPE: &'static Shape;

    /// The bytes that are sent to the host.
    fn to_bytes(&self) -> &[u8];

    /// Reads the value back from its bytes. Returns `None` if they have the wrong length or alignment,
    /// or if a `str`'s bytes are not UTF-8.
    fn from_bytes(bytes: &[u8]) -> Option<&Self>;
}

impl<T: Pod + Live> Argument for T {
    const SHAPE: &'static Shape = T::LIVE_SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        const { require_small_alignment::<T>() };
        bytemuck::bytes_of(self)
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        bytemuck::try_from_bytes(bytes).ok()
    }
}

impl<T: Pod + Live> Argument for [T] {
    const SHAPE: &'static Shape = T::LIVE_SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        const { require_small_alignment::<T>() };
        bytemuck::cast_slice(self)
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        bytemuck::try_cast_slice(bytes).ok()
    }
}

impl Argument for str {
    // Text is sent as UTF-8, not as `char`s. This shape only stands for text in the fingerprint.
    const SHAPE: &'static Shape = char::LIVE_SHAPE;

    #[inline]
    fn to_bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<&Self> {
        // This runs for the name of every sprite that is drawn, so try the much quicker check first.
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Some(unsafe { str::from_utf8_unchecked(bytes) });
        }
        str::from_utf8(bytes).ok()
    }
}

const fn require_small_alignment<T>() {
    assert!(
        align_of::<T>() <= 4,
        "the host records arguments at an alignment of only 4 bytes"
    );
}
