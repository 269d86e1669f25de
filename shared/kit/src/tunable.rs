//! Numbers that can be changed while the game runs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use glam::Vec2;

use crate::Color;
use crate::abi::{Bytes, Host};

/// An expression with this value, which a slider, a command or an edit to the literal changes at
/// once, with no build. In the shipped game it is just the literal.
///
/// The value is a float, an integer, a `bool`, a `vec2(x, y)`, or a colour written with `Color::hex`,
/// `rgb` or `rgba` or by name. The name must be the only one of its kind in the game.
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

#[doc(inline)]
pub use __tune as tune;

/// Constants that can be tuned, for those who keep their numbers in one place. Each takes what a
/// [`tune!`] does, and is read with `.get()`.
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
    ($($(#[$attribute:meta])* $visibility:vis const $name:ident: $ty:ty = $value:expr $(, $range:expr)?;)*) => {$(
        $(#[$attribute])*
        $visibility const $name: $crate::tunable::Tuned<$ty> =
            $crate::tunable::Tuned::new(|| $crate::tuned!($name, $value, $($range)?));
    )*};
}

#[doc(inline)]
pub use __tunables as tunables;

/// A constant from [`tunables!`].
#[derive(Clone, Copy)]
pub struct Tuned<T>(fn() -> T);

impl<T> Tuned<T> {
    #[doc(hidden)]
    pub const fn new(read: fn() -> T) -> Self {
        Self(read)
    }

    /// Its value now.
    #[inline(always)]
    pub fn get(self) -> T {
        self.0()
    }
}

#[doc(hidden)]
#[cfg(feature = "ship")]
#[macro_export]
macro_rules! tuned {
    ($name:ident, $value:expr, $($range:expr)?) => {
        $value
    };
}

#[doc(hidden)]
#[cfg(not(feature = "ship"))]
#[macro_export]
macro_rules! tuned {
    ($name:ident, $value:expr, $($range:expr)?) => {{
        #[$crate::linkme::distributed_slice($crate::tunable::TUNABLES)]
        #[linkme(crate = $crate::linkme)]
        static __TUNABLE: $crate::tunable::Site = $crate::tunable::Site {
            texts: [stringify!($name), file!(), stringify!($value), stringify!($($range)?)],
            line: line!(),
            setting: $crate::tunable::Setting::unset(),
        };
        __TUNABLE.setting.or($value)
    }};
}

/// Every `tune!` in the library, whether or not it has run. The linker gathers them.
#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
#[linkme::distributed_slice]
pub static TUNABLES: [Site];

/// Only a shipped game runs on the web, and it has none.
#[cfg(target_arch = "wasm32")]
const TUNABLES: &[Site] = &[];

/// One `tune!`. Its type is not known until it runs, so the host is given its source text.
#[doc(hidden)]
pub struct Site {
    /// Its name, file, literal and range.
    pub texts: [&'static str; 4],
    pub line: u32,
    pub setting: Setting,
}

/// What the host has put in place of a literal.
#[doc(hidden)]
pub struct Setting {
    /// 0 for nothing, 1 if `bits` are the value, and 2 if they are a negative integer.
    form: AtomicU8,
    bits: AtomicU64,
    /// [`Tunable::INTEGER`], once the tunable has been read.
    integer: OnceLock<&'static str>,
}

/// Some tunable's integer type has become known since the host was last told.
static HAS_NEW_TYPE: AtomicBool = AtomicBool::new(false);

impl Setting {
    pub const fn unset() -> Self {
        Self {
            form: AtomicU8::new(0),
            bits: AtomicU64::new(0),
            integer: OnceLock::new(),
        }
    }

    #[inline]
    pub fn or<T: Tunable>(&self, literal: T) -> T {
        if let Some(integer) = T::INTEGER {
            self.note_type(integer);
        }
        match self.form.load(Relaxed) {
            0 => literal,
            1 => T::from_setting(self.bits.load(Relaxed).into()),
            _ => T::from_setting((self.bits.load(Relaxed) as i64).into()),
        }
    }

    fn note_type(&self, integer: &'static str) {
        if self.integer.get().is_none() {
            let _ = self.integer.set(integer);
            HAS_NEW_TYPE.store(true, Relaxed);
        }
    }
}

/// A type that [`tune!`] works with.
pub trait Tunable {
    /// Its name, if it is an integer type. The host must not write a literal that does not fit it.
    #[doc(hidden)]
    const INTEGER: Option<&'static str> = None;

    /// From an integer, an `f64`'s bits, or the bytes of a colour or a vector.
    #[doc(hidden)]
    fn from_setting(setting: i128) -> Self;
}

macro_rules! tunable {
    ($($($ty:ty)* => $convert:expr;)*) => {$($(
        impl Tunable for $ty {
            #[inline]
            fn from_setting(setting: i128) -> Self {
                $convert(setting)
            }
        }
    )*)*};
}

tunable! {
    f32 f64 => |bits| f64::from_bits(bits as u64) as Self;
    bool => |flag| flag != 0;
    Color => |bytes| bytemuck::cast(bytes as u32);
    Vec2 => |bytes| bytemuck::cast(bytes as u64);
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Tunable for $ty {
            const INTEGER: Option<&'static str> = Some(stringify!($ty));

            #[inline]
            fn from_setting(setting: i128) -> Self {
                saturated(setting, [Self::MIN, Self::MAX])
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

fn saturated<T: TryFrom<i128>>(number: i128, [least, most]: [T; 2]) -> T {
    T::try_from(number).unwrap_or(if number < 0 { least } else { most })
}

pub(crate) fn describe(host: &Host) {
    for Site {
        texts: [name, file, literal, range],
        line,
        ..
    } in TUNABLES
    {
        host.tunable(name, file, line, literal, range);
    }
}

/// Tells the host the integer types, if a call has come upon a new one.
pub(crate) fn report_types(host: &Host) {
    if !HAS_NEW_TYPE.swap(false, Relaxed) {
        return;
    }
    for site in TUNABLES {
        let [name, ..] = site.texts;
        if let Some(integer) = site.setting.integer.get() {
            host.tunable_type(name, integer);
        }
    }
}

/// Each value, in the order described, is a little-endian `i128`, or nothing for the literal.
pub(crate) fn adopt(values: &[Bytes]) {
    for (Site { setting, .. }, value) in TUNABLES.iter().zip(values) {
        let value = value
            .get()
            .and_then(|it| it.try_into().ok())
            .map(i128::from_le_bytes);
        setting.bits.store(value.unwrap_or(0) as u64, Relaxed);
        setting
            .form
            .store(value.map_or(0, |it| 1 + u8::from(it < 0)), Relaxed);
    }
}
