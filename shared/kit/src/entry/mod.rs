//! The library's side of each entry point: from the host's raw call to the game's safe functions.
//!
//! Whatever is generic over the state is compiled again with every edit to the game. So the
//! functions here do little, and leave the work to code that is not generic. They give that code the
//! state's `Shape`, which is its layout as data.

mod describe;
mod panic;
mod root;
mod root_image;
mod untyped;

use crate::abi::Host;
pub use crate::abi::{Call, Outcome, Values};
use crate::live::Live;
use crate::{Canvas, Context, tunable};
use untyped::{Access, UntypedCall};

/// Returns this library's *fingerprint*: a hash of its interface with the host. If the host's fingerprint
/// is the same, this also describes the state `S` and the tunables to the host.
pub fn describe<S: Live>(host_fingerprint: u64, host: &Host) -> u64 {
    describe::describe_to(host, host_fingerprint, S::live_shape())
}

/// Takes in the host's settings for the tunables.
pub fn tune(settings: Values) {
    tunable::apply_settings(settings.get());
}

impl<'a, S: Live> Call<'a, S> {
    /// Runs game code that may change the state.
    pub fn change(self, mut code: impl FnMut(&mut S, &Context)) -> Outcome {
        self.untyped().run(Access::Write, &mut |state, cx| {
            // SAFETY: the state's memory starts with an `S`, and is lent for this call alone.
            let state = unsafe { &mut *state.cast::<S>() };
            code(state, cx);
        })
    }

    /// Runs game code that draws.
    pub fn draw(self, mut code: impl FnMut(&S, &mut Canvas)) -> Outcome {
        self.untyped().run(Access::Read, &mut |state, cx| {
            // SAFETY: the state's memory starts with an `S`, and is lent for this call alone.
            let state = unsafe { &*state.cast::<S>() };
            code(state, &mut Canvas::new(cx));
        })
    }

    /// Replaces the state with the image in `values`, or drops the state if `values` is empty. A shipped
    /// game's host also uses this call to ask for a *checkpoint*: an image of the state as it is. See
    /// [`crate::abi::Entries::adopt`].
    pub fn adopt(self, values: Values) -> Outcome {
        let call = self.untyped();
        if call.host().wants_checkpoint {
            return call.take_checkpoint();
        }
        // SAFETY: whoever made this `Call` promised to give it only valid images.
        unsafe { call.replace_or_drop_state(values) }
    }

    /// The same call without the type `S`, for the code that is not generic.
    fn untyped(self) -> UntypedCall<'a> {
        // The link is where the host keeps the library's pointer to the state between calls.
        // SAFETY: whoever made this `Call` promised that nothing else uses the link during the call.
        let link = unsafe { &mut *self.link };
        // SAFETY: whoever made this `Call` also promised that the link is new, or as this library
        // left it. A library has only one type of state, so any earlier call had the same shape.
        unsafe { UntypedCall::new(S::live_shape(), link, self.host) }
    }
}
