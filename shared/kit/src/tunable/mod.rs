//! Numbers that can be changed while the game runs.

mod sites;

use glam::Vec2;

use crate::Color;
#[doc(hidden)]
pub use sites::*;

/// Names a literal, so that a slider, a command or an edit to the literal can change its value at
/// once, with no build. In the shipped game it is just the literal.
///
/// The value is a float, an integer, a `bool`, a `vec2(x, y)` or a colour. Write a colour with
/// `Color::hex`, `rgb` or `rgba`, or as a constant such as `Color::YELLOW`. No two tunables in the game
/// may have the same name.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let jump: f32 = tune!(jump_speed = 420.0, 0.0..=900.0);
/// let lives: u8 = tune!(lives = 3);
/// let sky = tune!(sky = Color::hex(0x87ceeb));
/// assert_eq!((jump, lives, sky.r), (420.0, 3, 0x87));
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __tune {
    ($name:ident = $value:expr $(, $range:expr)? $(,)?) => {
        $crate::tuned!($name, $value, $($range)?)
    };
}

// `macro_export` can only put a macro at the crate's root. So the macro is hidden there, and gets its
// public name in this module.
#[doc(inline)]
pub use __tune as tune;

/// Declares constants that can be tuned, so that you can keep your numbers in one place. Each constant
/// takes a value and an optional range, as [`tune!`] does, and is read with `.get()`.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// shared::tunable::tunables! {
///     /// In pixels a second.
///     pub const RUN_SPEED: f32 = 120.0, 0.0..=400.0;
///     const WIND: Vec2 = vec2(-3.0, 0.5);
/// }
///
/// assert_eq!(RUN_SPEED.get() + WIND.get().x, 117.0);
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __tunables {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis const $name:ident: $ty:ty = $value:expr $(, $range:expr)?;
    )*) => {$(
        $(#[$attribute])*
        $visibility const $name: $crate::tunable::Tuned<$ty> =
            $crate::tunable::Tuned::new(|| $crate::tuned!($name, $value, $($range)?));
    )*};
}

#[doc(inline)]
pub use __tunables as tunables;

/// A constant from [`tunables!`].
#[derive(Clone, Copy)]
pub struct Tuned<T> {
    read: fn() -> T,
}

impl<T> Tuned<T> {
    #[doc(hidden)]
    pub const fn new(read: fn() -> T) -> Self {
        Self { read }
    }

    /// Its value now.
    #[inline(always)]
    pub fn get(self) -> T {
        (self.read)()
    }
}

/// What `tune!` becomes in a shipped game: just the literal.
#[doc(hidden)]
#[cfg(feature = "ship")]
#[macro_export]
macro_rules! tuned {
    ($name:ident, $value:expr, $($range:expr)?) => {
        $value
    };
}

/// What `tune!` becomes in development. It declares a `Site`, a static that describes this `tune!`,
/// and the linker gathers all the sites into the list `TUNABLES`. The result is the value that the host
/// has set in the site, or else the literal.
#[doc(hidden)]
#[cfg(not(feature = "ship"))]
#[macro_export]
macro_rules! tuned {
    ($name:ident, $value:expr, $($range:expr)?) => {{
        #[$crate::linkme::distributed_slice($crate::tunable::TUNABLES)]
        #[linkme(crate = $crate::linkme)]
        static __TUNABLE: $crate::tunable::Site = $crate::tunable::Site {
            name: stringify!($name),
            file: file!(),
            line: line!(),
            literal: stringify!($value),
            range: stringify!($($range)?),
            setting: $crate::tunable::Setting::unset(),
        };
        __TUNABLE.setting.or($value)
    }};
}

/// A type that [`tune!`] works with.
pub trait Tunable {
    /// The type's name, if it is an integer type. The host needs the name so that it writes only
    /// literals that fit the type.
    #[doc(hidden)]
    const INTEGER: Option<&'static str> = None;

    /// Unpacks a value that the host has set. The host sends every type as an `i128`, which holds an
    /// integer, an `f64`'s bits, or the bytes of a colour or a vector.
    #[doc(hidden)]
    fn from_setting(setting: i128) -> Self;
}

impl Tunable for f64 {
    #[inline]
    fn from_setting(setting: i128) -> Self {
        Self::from_bits(setting as u64)
    }
}

impl Tunable for f32 {
    #[inline]
    fn from_setting(setting: i128) -> Self {
        f64::from_setting(setting) as Self
    }
}

impl Tunable for bool {
    #[inline]
    fn from_setting(setting: i128) -> Self {
        setting != 0
    }
}

impl Tunable for Color {
    #[inline]
    fn from_setting(setting: i128) -> Self {
        bytemuck::cast(setting as u32)
    }
}

impl Tunable for Vec2 {
    #[inline]
    fn from_setting(setting: i128) -> Self {
        bytemuck::cast(setting as u64)
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Tunable for $ty {
            const INTEGER: Option<&'static str> = Some(stringify!($ty));

            #[inline]
            fn from_setting(setting: i128) -> Self {
                saturated(setting, Self::MIN, Self::MAX)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// The number as a `T`. If it does not fit, this gives the nearer of `T`'s limits, `least` and `most`.
fn saturated<T: TryFrom<i128>>(number: i128, least: T, most: T) -> T {
    let nearest = if number < 0 { least } else { most };
    T::try_from(number).unwrap_or(nearest)
}
