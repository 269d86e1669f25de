//! What game code can do besides drawing.

use crate::abi::{Host, Panic, Receiver};
use crate::live::{Description, Live, raw};
use crate::statics::{Scope, Sealed, Statics};

/// Given to `start`, `load`, `update` and `unload`. Pass it on to whatever needs it.
pub struct Context<'a> {
    pub(crate) host: &'a Host<'a>,
    pub(crate) statics: &'a Statics,
}

impl Context<'_> {
    /// A part of the state as it was before the migration that has just happened, converted to a
    /// `T`. It is `None` outside `load`, when nothing was migrated, and when there was no such part.
    ///
    /// ```
    /// # use shared::prelude::*;
    /// # struct GameState { position: Vec2 }
    /// fn load(state: &mut GameState, cx: &Context) {
    ///     if let (Some(x), Some(y)) = (cx.old("x"), cx.old("y")) {
    ///         state.position = vec2(x, y);
    ///     }
    /// }
    /// ```
    pub fn old<T: Live>(&self, path: &str) -> Option<T> {
        let wanted = Description::of::<T>();
        let bytes = self.host.old_value(path, &wanted.json, &wanted.defaults)?;
        // SAFETY: the host answers with a valid value of the layout that was asked for.
        unsafe { raw::read(bytes) }
    }

    /// A context for a unit test. It has live statics of its own, and no host.
    pub fn for_test() -> Context<'static> {
        // SAFETY: `Nobody` gives no answers.
        let host = unsafe { Host::new(Box::leak(Box::new(Nobody))) };
        Context {
            host: Box::leak(Box::new(host)),
            statics: Box::leak(Box::new(Statics::detached())),
        }
    }
}

impl<'a> Scope<'a> for Context<'a> {
    fn context(&self) -> Sealed<'a> {
        Sealed {
            statics: self.statics,
        }
    }
}

/// Stands in for the host in unit tests.
struct Nobody;

impl Receiver for Nobody {
    fn command(&mut self, _: u32, _: &[&[u8]]) {}

    fn question(&mut self, _: u32, _: &[&[u8]]) -> Option<&[u8]> {
        None
    }

    fn panicked(_: &Panic) {}
}
