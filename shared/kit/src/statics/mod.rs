//! Statics that are part of the state.

#[cfg(feature = "serde")]
mod codec;
#[cfg_attr(target_arch = "wasm32", path = "list_web.rs")]
mod list;
mod store;

use std::cell::{Ref, RefMut};
use std::marker::PhantomData;

#[cfg(feature = "serde")]
pub use codec::Serde;
#[doc(hidden)]
pub use list::*;
pub(crate) use store::Statics;

use crate::Context;
use crate::live::Field;

/// A module's own piece of the state, made by `#[live_static]`. It is migrated, saved and rolled
/// back like `GameState`, under its own name.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// #[live_static]
/// static SPARKS: Vec<Vec2>;
///
/// #[live_static(was = "COINS")]
/// static GOLD: u32 = 10;
///
/// fn update(cx: &Context) {
///     *GOLD.write(cx) += 1;
///     SPARKS.write(cx).retain(|spark| spark.y < 360.0);
/// }
///
/// fn draw(canvas: &mut Canvas) {
///     for &spark in SPARKS.read(canvas).iter() {
///         canvas.circle(spark, 2.0, Color::YELLOW);
///     }
/// }
///
/// let cx = Context::for_test();
/// update(&cx);
/// assert_eq!(*GOLD.read(&cx), 11);
/// ```
///
/// With `#[live_static(serde)]`, a static may hold any serde value, such as another crate's.
pub struct Static<T> {
    declared: &'static Declared,
    /// Marks the type `T`; the value itself is kept elsewhere. A `static` must be `Sync`, but `T` need
    /// not be. So the marker holds `fn(T) -> T`, which is always `Sync`.
    value: PhantomData<fn(T) -> T>,
}

impl<T: 'static> Static<T> {
    /// For `#[live_static]`.
    ///
    /// # Safety
    ///
    /// `declared` must describe a `T`, and be listed by `list_static!`.
    #[doc(hidden)]
    pub const unsafe fn new(declared: &'static Declared) -> Self {
        Self {
            declared,
            value: PhantomData,
        }
    }

    /// Borrows the value, given a `Context` or a `Canvas`. Panics if it is still borrowed by `write`.
    #[track_caller]
    pub fn read<'a>(&self, from: &impl Scope<'a>) -> Ref<'a, T> {
        let Sealed { statics } = from.statics();
        // SAFETY: `new`'s caller promised the type.
        unsafe { statics.read(self.declared) }
    }

    /// Borrows the value to change it. This needs a `Context`, so `draw` cannot call it. Panics if the
    /// value is still borrowed.
    #[track_caller]
    pub fn write<'a>(&self, cx: &Context<'a>) -> RefMut<'a, T> {
        // SAFETY: `new`'s caller promised the type.
        unsafe { cx.statics.write(self.declared) }
    }
}

/// A `Context` or a `Canvas`. Having one proves that a call into the game is under way, and the host
/// cannot replace the state during a call.
pub trait Scope<'a> {
    #[doc(hidden)]
    fn statics(&self) -> Sealed<'a>;
}

/// The statics, in a form that only the kit can open. So a `Canvas` gives no way to write to them.
#[doc(hidden)]
pub struct Sealed<'a> {
    pub(crate) statics: &'a Statics,
}

/// What `#[live_static]` knows about one static.
#[doc(hidden)]
pub struct Declared {
    /// The static's name and type, described as if it were a field of the state.
    pub field: Field,
    /// The source file that declares the static, for error messages.
    pub file: &'static str,
    /// Writes the starting value to an address.
    pub fresh: unsafe fn(*mut u8),
}

/// Turns the serde value at an address into bytes for the host, and back.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Codec {
    pub(crate) encode: unsafe fn(*const u8, &mut Vec<u8>) -> Result<(), String>,
    pub(crate) decode: unsafe fn(&[u8], *mut u8) -> Result<(), String>,
}

/// Gives the derive's code the `Codec` of a type. Without the feature `serde`, the version below gives
/// a compile error that says what to do.
#[doc(hidden)]
#[cfg(feature = "serde")]
#[macro_export]
macro_rules! serde_codec {
    ($ty:ty) => {
        $crate::statics::Codec::of::<$ty>()
    };
}

#[doc(hidden)]
#[cfg(not(feature = "serde"))]
#[macro_export]
macro_rules! serde_codec {
    ($ty:ty) => {
        ::core::compile_error!(
            "a serde value needs the feature `serde` of `shared`: in game/Cargo.toml, write \
             `features = [\"serde\"]`"
        )
    };
}
