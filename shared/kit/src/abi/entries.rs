//! How the host calls the library: its exports, and what they are given.

use std::ffi::c_void;
use std::marker::PhantomData;

use super::{Bytes, Host};
use crate::Input;

/// Turns the list of exports below into the struct `Entries`, and the code that fills in its fields.
macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident: $signature:ty,)*) => {
        /// The library's exports. Each is named `game_` and then the name of its field here. See
        /// `game/src/exports.rs`.
        #[derive(Clone, Copy)]
        pub struct Entries {
            $($(#[$doc])* pub $name: $signature,)*
        }

        impl Entries {
            /// The exports' names and signatures, for the fingerprint.
            pub(super) const TEXT: &str = stringify!($($name: $signature)*);

            /// Finds each export by its name, or stops at the first error.
            ///
            /// # Safety
            ///
            /// `address_of` must give the addresses of functions that stay loaded. Call `describe` first,
            /// and call the other exports only if it returns the right fingerprint.
            pub unsafe fn find<E>(
                address_of: impl Fn(&str) -> Result<*const (), E>,
            ) -> Result<Self, E> {
                Ok(Self {$($name: {
                    let address = address_of(concat!("game_", stringify!($name)))?;
                    // SAFETY: the caller promises a loaded function, and will check the fingerprint,
                    // which covers the signatures.
                    unsafe { std::mem::transmute::<*const (), $signature>(address) }
                },)*})
            }
        }
    };
}

entries! {
    /// Takes the host's [`super::fingerprint()`], and returns the library's. If the two are the same,
    /// this also describes the state.
    describe: extern "C" fn(u64, &Host) -> u64,
    /// Replaces the state. The first of the [`Values`] is the new state's image. If only one of the
    /// state's fields has changed, a second value may give that field's index as a `u32`. With no
    /// values, the state is dropped.
    ///
    /// If [`Host::wants_checkpoint`] is set, the call instead leaves the state alone, and puts the
    /// state's image in the [`Link`].
    adopt: extern "C" fn(Call<u8>, Values) -> Outcome,
    /// Sets every tunable, in the order in which `describe` listed them.
    tune: extern "C" fn(Values),
    /// Sets up a fresh state.
    start: extern "C" fn(Call<u8>) -> Outcome,
    /// Called when the library takes over, and after the state has been migrated.
    load: extern "C" fn(Call<u8>) -> Outcome,
    /// Moves the game on by one step.
    update: extern "C" fn(Call<u8>, &Input) -> Outcome,
    /// Draws the game's picture.
    draw: extern "C" fn(Call<u8>) -> Outcome,
    /// Called before the library is replaced, and before the host quits.
    unload: extern "C" fn(Call<u8>) -> Outcome,
}

/// How a call into the library ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Outcome {
    /// All is well.
    Returned,
    /// The library panicked, and has said where through [`super::Callbacks::panicked`].
    Panicked,
}

/// Gives an entry point its access to the state and to the host. `S` is the state's type. In the game
/// that is `GameState`. The host does not know the type, and uses `u8` in its place.
#[repr(C)]
pub struct Call<'a, S> {
    pub(crate) link: *mut Link,
    pub(crate) host: &'a Host<'a>,
    state: PhantomData<S>,
}

impl<'a> Call<'a, u8> {
    /// Prepares a call, which will find the state through `link`.
    ///
    /// # Safety
    ///
    /// `link` must point to a [`Link`] that is all zeros, or is as this library's last call left
    /// it. Nothing else may use the link during the call. Each image that the host gives to the call
    /// must be valid.
    pub unsafe fn new(link: *mut u8, host: &'a Host<'a>) -> Self {
        Self {
            link: link.cast(),
            host,
            state: PhantomData,
        }
    }
}

/// What the host keeps between calls, to find the state again. The library owns the state, since
/// only the library can allocate and drop the values in the state.
#[repr(C)]
pub struct Link {
    /// Points to the struct in which the library keeps the state. It is null before the first call.
    pub(crate) root: *mut c_void,
    pub(crate) image: Bytes<'static>,
    pub(crate) touched: Bytes<'static>,
}

impl Link {
    /// The state's image after the last call, or `None` if that call panicked. A shipped game has an
    /// image only after a checkpoint.
    pub fn image(&self) -> Option<&[u8]> {
        self.image.get()
    }

    /// A byte for each [`super::PAGE`] of the image, which is 0 if the last call left that page
    /// alone. This is `None` if the library does not know which pages changed.
    pub fn touched(&self) -> Option<&[u8]> {
        self.touched.get()
    }
}

impl Default for Link {
    fn default() -> Self {
        Self {
            root: std::ptr::null_mut(),
            image: Bytes::new(None),
            touched: Bytes::new(None),
        }
    }
}

/// A slice of [`Bytes`], as a pointer and a length that can be passed to an `extern "C"` function.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Values<'a> {
    first: *const Bytes<'a>,
    len: usize,
}

impl<'a> Values<'a> {
    /// Borrows the slice, and copies nothing.
    pub fn new(values: &'a [Bytes<'a>]) -> Self {
        Self {
            first: values.as_ptr(),
            len: values.len(),
        }
    }

    pub(crate) fn get(self) -> &'a [Bytes<'a>] {
        // SAFETY: `new` took the pointer and the length from a slice that lives for `'a`.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }
}
