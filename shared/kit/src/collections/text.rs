//! A `String` with a fixed capacity.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::overflow::{Overflow, warn};
use super::{Full, List};
use crate::live::{Is, Kind, LiveValue, Shape};

/// Up to `N` bytes of UTF-8. It derefs to `str`. What does not fit is cut between two characters.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut label = Text::<8>::from("x");
/// write!(label, "{}", 12).unwrap();
/// assert_eq!(label, "x12");
/// assert_eq!(label.push_str("ééé"), Err(Full(())));
/// assert_eq!(label, "x12éé");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Text<const N: usize>(List<u8, N>);

impl<const N: usize> Text<N> {
    /// An empty text.
    pub const fn new() -> Self {
        Self(List::new())
    }

    /// The most bytes that it can hold: `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// The text as a `str`.
    pub fn as_str(&self) -> &str {
        // SAFETY: only whole characters are added and removed, and the host checks what it writes.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }

    /// Adds a character, if it fits.
    #[track_caller]
    pub fn push(&mut self, character: char) -> Result<(), Full> {
        self.push_str(character.encode_utf8(&mut [0; 4]))
    }

    /// Adds as much of `text` as fits, and fails if that is not all of it.
    #[track_caller]
    pub fn push_str(&mut self, text: &str) -> Result<(), Full> {
        self.write_fmt(format_args!("{text}"))
    }

    fn push_quietly(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(N - self.len());
        let _ = self.0.extend(text[..fits].bytes());
        if fits < text.len() {
            return Err(fmt::Error);
        }
        Ok(())
    }

    /// Takes the last character.
    pub fn pop(&mut self) -> Option<char> {
        let (start, last) = self.char_indices().next_back()?;
        self.0.truncate(start);
        Some(last)
    }

    /// Empties the text.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Makes `write!` work without importing `fmt::Write`.
    #[track_caller]
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) -> Result<(), Full> {
        if fmt::write(self, arguments).is_err() {
            warn(Overflow::Text);
            return Err(Full(()));
        }
        Ok(())
    }
}

// SAFETY: a `List<u8, N>` is laid out as `Kind::Text` says.
unsafe impl<const N: usize> LiveValue for Text<N> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>("Text", Kind::Text { capacity: N });
    type Plain = Is<true>;

    fn starting_value() -> Self {
        Self::new()
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> From<&str> for Text<N> {
    #[track_caller]
    fn from(source: &str) -> Self {
        let mut text = Self::new();
        let _ = text.push_str(source);
        text
    }
}

impl<const N: usize> fmt::Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_quietly(text)
    }
}

impl<const N: usize> AsRef<str> for Text<N> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<const N: usize> Borrow<str> for Text<N> {
    fn borrow(&self) -> &str {
        self
    }
}

impl<const N: usize> Hash for Text<N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
