//! An `Option` with a fixed layout.

use crate::live::{Is, Kind, LiveValue, Shape};

/// A value or nothing. Unlike an `Option` it has a fixed layout, so the host reads it as it is.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut target = Maybe::Some(vec2(3.0, 4.0));
/// assert_eq!(target.get().map(Vec2::length), Some(5.0));
/// target = None.into();
/// assert!(matches!(target, Maybe::None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Maybe<T> {
    /// Nothing.
    #[default]
    None,
    /// A value.
    Some(T),
}

impl<T> Maybe<T> {
    /// The same as an `Option`, for all of that type's methods.
    pub fn get(self) -> Option<T> {
        match self {
            Self::None => None,
            Self::Some(value) => Some(value),
        }
    }

    /// Borrows the value.
    pub const fn as_ref(&self) -> Option<&T> {
        match self {
            Self::None => None,
            Self::Some(value) => Some(value),
        }
    }

    /// Borrows the value to change it.
    pub const fn as_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::None => None,
            Self::Some(value) => Some(value),
        }
    }

    /// Whether there is a value.
    pub const fn is_some(&self) -> bool {
        self.as_ref().is_some()
    }

    /// Whether there is nothing.
    pub const fn is_none(&self) -> bool {
        !self.is_some()
    }

    /// The value, or `otherwise`.
    pub fn unwrap_or(self, otherwise: T) -> T {
        self.get().unwrap_or(otherwise)
    }

    /// Takes the value out, leaving nothing.
    pub fn take(&mut self) -> Option<T> {
        std::mem::take(self).get()
    }
}

// SAFETY: `repr(u8)` puts the tag first, and the value at the next offset aligned for it.
unsafe impl<T: LiveValue> LiveValue for Maybe<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Maybe",
        Kind::Maybe {
            item: T::LIVE_SHAPE,
            start: align_of::<T>(),
        },
    );
    type Plain = Is<true>;

    fn starting_value() -> Self {
        Self::None
    }
}

impl<T> From<Option<T>> for Maybe<T> {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::None, Self::Some)
    }
}

impl<T> From<Maybe<T>> for Option<T> {
    fn from(maybe: Maybe<T>) -> Self {
        maybe.get()
    }
}
