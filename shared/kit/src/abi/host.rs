//! How the library calls the host: the callback table, and what each side sees of that table.

use std::ffi::c_void;
use std::marker::PhantomData;

use super::{Actions, Bytes, DrawInput, Drawings, Group, Questions};
use crate::Live;

/// The callback table.
#[repr(C)]
pub struct Callbacks {
    pub(super) drawings: Drawings,
    pub(super) actions: Actions,
    pub(super) questions: Questions,
    /// Called from the panic hook, on whichever thread panicked.
    pub panicked: extern "C" fn(&Panic),
}

impl Callbacks {
    /// A table that passes each callback to a [`Receiver`] of the type `R`.
    const fn leading_to<R: Receiver>() -> Self {
        Self {
            drawings: Drawings::leading_to::<R>(),
            actions: Actions::leading_to::<R>(),
            questions: Questions::leading_to::<R>(),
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
    /// The backtrace, as `std::backtrace` prints it. Making one is so slow that the host could mistake
    /// it for a hang. So each panic is reported twice: at once with no backtrace, and then with one.
    pub backtrace: Bytes<'a>,
    /// Whether the panic is on a thread that the game started, where no entry point will catch it.
    pub is_stray: bool,
}

/// The host's side of the callback table.
///
/// The table has three lists: drawings, actions and questions. A callback arrives as an `id`, which is
/// its position in its list, and the bytes of its arguments. Each list has a `decode`, such as
/// [`super::Action::decode`], that turns those back into a callback.
pub trait Receiver {
    /// Records a drawing or an action, to be carried out if the call into the game ends well.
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
    /// The [`Receiver`] that the table was made for.
    pub(super) receiver: *mut c_void,
    /// The mouse and the window, for `draw` to read.
    pub input: DrawInput,
    /// Goes up whenever the host's earlier answers may be out of date, as when an asset has changed.
    pub version: u32,
    /// See [`crate::Context::seed`].
    pub seed: u64,
    /// How much of the time from the last update to the next has passed, from 0 to 1. See
    /// [`crate::Canvas::between`].
    pub between: f32,
    /// Whether the host wants a *checkpoint*: an image of the state as it is. If so, `adopt` does not
    /// replace the state, but puts the state's image in the [`super::Link`].
    pub wants_checkpoint: bool,
    /// Whether the host can measure texts and animations. It always can, except in a unit test that has
    /// no [`super::Measure`].
    pub(crate) can_measure: bool,
    /// Keeps the receiver borrowed for as long as the `Host` lives, which a raw pointer alone would not.
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Host<'a> {
    /// Makes a `Host` whose callbacks arrive at `receiver`.
    ///
    /// # Safety
    ///
    /// Each answer that `receiver` gives must stay where it is, unchanged, for as long as the `Host`
    /// lives, and must be what its question promises.
    pub unsafe fn new<R: Receiver>(receiver: &'a mut R) -> Self {
        Self {
            // The table is built while compiling, so the reference to it is `'static`.
            callbacks: &const { Callbacks::leading_to::<R>() },
            receiver: (&raw mut *receiver).cast(),
            input: DrawInput::fresh(),
            version: 0,
            seed: 0,
            between: 1.0,
            wants_checkpoint: false,
            can_measure: true,
            borrow: PhantomData,
        }
    }
}
