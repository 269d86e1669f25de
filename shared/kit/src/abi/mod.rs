//! The C interface between the host and a game library.
//!
//! The host calls the library's [`Entries`]. The library reaches the host only through the
//! [`Callbacks`] that it is handed: it imports no symbol, which Windows would not allow.

mod argument;
mod callbacks;
mod data;
mod fingerprint;
mod table;

use std::ffi::c_void;
use std::marker::PhantomData;

pub use argument::{Argument, Bytes};
pub use callbacks::*;
pub use data::*;
pub use fingerprint::fingerprint;

pub use crate::assets::names::*;
use crate::{Input, Live};

/// The state's memory is aligned to this many bytes.
pub const STATE_ALIGN: usize = 4096;

/// The unit in which a [`Link`] says what may have changed.
pub const PAGE: usize = 4096;

/// Ends each name in a list of player saves. A name may be any text, and no UTF-8 has this byte.
pub const NAME_END: u8 = 0xff;

macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident: $signature:ty,)*) => {
        /// The library's exports, each named `game_` and then as here. See `game/src/exports.rs`.
        #[derive(Clone, Copy)]
        pub struct Entries {
            $($(#[$doc])* pub $name: $signature,)*
        }

        impl Entries {
            const TEXT: &str = stringify!($($name: $signature)*);

            /// Finds each export by its name, or stops at the first error.
            ///
            /// # Safety
            ///
            /// `find` must give the addresses of functions that stay loaded. Only `describe` may be
            /// called until it has returned the right fingerprint.
            pub unsafe fn find<E>(find: impl Fn(&str) -> Result<*const (), E>) -> Result<Self, E> {
                Ok(Self {$($name: {
                    let address = find(concat!("game_", stringify!($name)))?;
                    // SAFETY: the caller's promise; the fingerprint covers the signatures.
                    unsafe { std::mem::transmute::<*const (), $signature>(address) }
                },)*})
            }
        }
    };
}

entries! {
    /// Returns the library's [`fingerprint`], and if that is the one given, describes the state.
    describe: extern "C" fn(u64, &Host) -> u64,
    /// Replaces the state. The first value is its image. A second, a `u32`, says that only the
    /// root's field at that position differs. With no values, the state is dropped.
    adopt: extern "C" fn(Call<u8>, Values) -> Outcome,
    /// Sets every tunable, in the order described.
    tune: extern "C" fn(Values),
    /// Sets up a fresh state.
    start: extern "C" fn(Call<u8>) -> Outcome,
    /// The library takes over, or the state was migrated.
    load: extern "C" fn(Call<u8>) -> Outcome,
    /// One step.
    update: extern "C" fn(Call<u8>, &Input) -> Outcome,
    /// One picture.
    draw: extern "C" fn(Call<u8>) -> Outcome,
    /// The library is about to be replaced, or the host quits.
    unload: extern "C" fn(Call<u8>) -> Outcome,
}

/// How a call into the library ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Outcome {
    /// All is well.
    Returned,
    /// It panicked, and has said where through [`Callbacks::panicked`].
    Panicked,
}

/// What every entry point is given. `S` is `GameState` to the game and bytes to the host.
#[repr(C)]
pub struct Call<'a, S> {
    pub(crate) link: *mut Link,
    pub(crate) host: &'a Host<'a>,
    state: PhantomData<S>,
}

impl<'a> Call<'a, u8> {
    /// # Safety
    ///
    /// `link` must point to a [`Link`] that is all zeros, or is as this library's last call left
    /// it. Nothing else may use it during the call, and each image that is adopted must be valid.
    pub unsafe fn new(link: *mut u8, host: &'a Host<'a>) -> Self {
        Self {
            link: link.cast(),
            host,
            state: PhantomData,
        }
    }
}

/// The library owns the state, since only it can allocate and drop what is in there. The host holds
/// on to it through this, from one call to the next.
#[repr(C)]
pub struct Link {
    pub(crate) root: *mut c_void,
    pub(crate) image: Bytes<'static>,
    pub(crate) touched: Bytes<'static>,
}

impl Link {
    /// The state's image after the last call, if that returned. A shipped game has one only after a
    /// checkpoint.
    pub fn image(&self) -> Option<&[u8]> {
        self.image.get()
    }

    /// For each [`PAGE`] of the image, 0 if the last call left it alone, if that is known.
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

/// A slice of [`Bytes`] that C could read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Values<'a> {
    first: *const Bytes<'a>,
    len: usize,
}

impl<'a> Values<'a> {
    /// Lends the values.
    pub fn new(values: &'a [Bytes<'a>]) -> Self {
        Self {
            first: values.as_ptr(),
            len: values.len(),
        }
    }

    pub(crate) fn get(self) -> &'a [Bytes<'a>] {
        // SAFETY: `new` made these from a slice that lives for `'a`.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }
}

/// The callback table.
#[repr(C)]
pub struct Callbacks {
    drawings: Drawings,
    actions: Actions,
    questions: Questions,
    /// Called from the panic hook, on whichever thread panicked.
    pub panicked: extern "C" fn(&Panic),
}

impl Callbacks {
    /// A table whose calls arrive at an `R`.
    const fn to<R: Receiver>() -> Self {
        Self {
            drawings: Drawings::to::<R>(),
            actions: Actions::to::<R>(),
            questions: Questions::to::<R>(),
            panicked: panicked::<R>,
        }
    }
}

extern "C" fn panicked<R: Receiver>(panic: &Panic) {
    R::panicked(panic);
}

/// A panic in the game. The texts are UTF-8.
#[repr(C)]
pub struct Panic<'a> {
    /// What it said.
    pub message: Bytes<'a>,
    /// `file:line:column`.
    pub location: Bytes<'a>,
    /// As `std::backtrace` prints it. Making one is slow enough to pass for a hang, so each panic is
    /// reported twice: at once without it, and then with it.
    pub backtrace: Bytes<'a>,
    /// It is on a thread that the game started, where no entry point will catch it.
    pub is_stray: bool,
}

/// The host's side of the callback table. A callback arrives as its position in its list, and the
/// bytes of its arguments; [`Action::decode`] and its like make sense of those.
pub trait Receiver {
    /// Records a callback, to be carried out if the call into the game ends well.
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]);

    /// Answers a question.
    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]>;

    /// Hears of a panic.
    fn panicked(panic: &Panic);
}

/// The game's side of the callback table: each callback is a method.
#[repr(C)]
pub struct Host<'a> {
    pub(crate) callbacks: &'static Callbacks,
    receiver: *mut c_void,
    /// For `draw`.
    pub input: DrawInput,
    /// Goes up whenever earlier answers may be out of date.
    pub version: u32,
    /// Makes `adopt` leave the state alone, and put its image in the [`Link`].
    pub wants_checkpoint: bool,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Host<'a> {
    /// # Safety
    ///
    /// Each answer that `receiver` gives must stay where it is, unchanged, for as long as the `Host`
    /// lives, and must be what its question promises.
    pub unsafe fn new<R: Receiver>(receiver: &'a mut R) -> Self {
        Self {
            callbacks: &const { Callbacks::to::<R>() },
            receiver: (&raw mut *receiver).cast(),
            input: DrawInput::fresh(),
            version: 0,
            wants_checkpoint: false,
            borrow: PhantomData,
        }
    }
}
