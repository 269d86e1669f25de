//! [`Context`] is how a game reaches its assets, sounds, player saves and window.

mod saves;
mod sound;
pub(crate) mod test_host;
mod window;

pub use sound::{Music, Sound};
pub use window::{Cursor, Scaling, WindowMode};

use crate::abi::{Host, Measure};
use crate::assets::ParsedCache;
use crate::live::read::RefusedSerde;
use crate::live::{Description, Live, raw};
use crate::statics::{Scope, Sealed, Statics};
use crate::{Assets, Canvas};
use test_host::TestHost;

/// Given to `start`, `load`, `update` and `unload`. Pass it on to whatever needs it.
pub struct Context<'a> {
    /// The game's handle to the host. Each callback is a method of it.
    pub(crate) host: &'a Host<'a>,
    pub(crate) statics: &'a Statics,
    pub(crate) parsed: &'a ParsedCache,
}

impl<'a> Context<'a> {
    /// The files in `game/assets/`.
    pub fn assets(&self) -> Assets<'a> {
        Assets::new(self.host, self.parsed)
    }

    /// A number that differs for each fresh start. Use it in `start`, as `Rng::new(cx.seed())`.
    /// Recordings and snapshots keep the seed, and the flag `--seed` sets it. In a unit test it is 0.
    pub fn seed(&self) -> u64 {
        self.host.seed
    }

    /// Draws over the picture until the next update, to show hitboxes and the like. In the shipped
    /// game this does nothing.
    pub fn debug(&self, draw: impl FnOnce(&mut Canvas)) {
        if !cfg!(feature = "ship") {
            draw(&mut Canvas::new(self));
        }
    }

    /// Sets the fonts to try, in order, when a letter is missing from a text's own font. The built-in
    /// font is tried last.
    pub fn set_fallback_fonts(&self, fonts: &[&str]) {
        self.host.fallback_fonts(&fonts.join("\n"));
    }

    /// The old value of a part of the state, converted to a `T`. This works in `load`, for a part
    /// that the migration has just removed or retyped. Otherwise it gives `None`.
    ///
    /// ```
    /// # extern crate kit as shared; use shared::prelude::*;
    /// # struct GameState { position: Vec2 }
    /// fn load(state: &mut GameState, cx: &Context) {
    ///     if let (Some(x), Some(y)) = (cx.old("x"), cx.old("y")) {
    ///         state.position = vec2(x, y);
    ///     }
    /// }
    /// ```
    pub fn old<T: Live>(&self, path: &str) -> Option<T> {
        let Description { json, defaults } = Description::of::<T>();
        let image = self.host.old_value(path, &json, &defaults)?;
        // SAFETY: the host answers with a valid image of the layout that was asked for.
        unsafe { self.read_answer(image, path) }
    }

    /// A context for a unit test. It has live statics of its own, and reads the real files in
    /// `game/assets/`. There are no player saves and no sound. Measuring a text or an animation
    /// panics, so a test that measures needs [`Context::for_test_with`].
    pub fn for_test() -> Context<'static> {
        Self::of_test_host(TestHost::new())
    }

    /// Like [`Context::for_test`], but texts and animations are measured as in the game. Add
    /// `host-core = { path = "../host/core" }` under `[dev-dependencies]` in `game/Cargo.toml`, and
    /// call `Context::for_test_with::<host_core::Measurer>()`.
    pub fn for_test_with<M: Measure + 'static>() -> Context<'static> {
        Self::of_test_host(TestHost::with_measurer::<M>())
    }

    fn of_test_host(test_host: TestHost) -> Context<'static> {
        let can_measure = test_host.can_measure();
        // A context only borrows its parts, so these are leaked to make it last for the whole test.
        let test_host = Box::leak(Box::new(test_host));
        // SAFETY: a `TestHost` never changes or frees an answer that it has given. Nor can it give an
        // invalid image of a value, since it answers no question about a save or an old state.
        let mut host = unsafe { Host::new(test_host) };
        host.can_measure = can_measure;
        Context {
            host: Box::leak(Box::new(host)),
            statics: Box::leak(Box::new(Statics::detached())),
            parsed: Box::leak(Box::default()),
        }
    }

    /// Builds a value from its *image*: the bytes that the host has answered with. Returns `None` if
    /// the image's size is plainly wrong. Each `#[live(serde)]` field that does not decode gets a
    /// warning, which uses `path` as the value's name.
    ///
    /// # Safety
    ///
    /// The image must be a valid one of a `T`.
    unsafe fn read_answer<T: Live>(&self, image: &[u8], path: &str) -> Option<T> {
        // SAFETY: the caller's promise.
        let decoded = unsafe { raw::decode(image) }?;
        for RefusedSerde { reason, .. } in decoded.refused {
            self.host.warn(&format!(
                "a `#[live(serde)]` field in `{path}` no longer decodes ({reason}), so it has its default"
            ));
        }
        Some(decoded.value)
    }
}

impl<'a> Scope<'a> for Context<'a> {
    fn statics(&self) -> Sealed<'a> {
        Sealed {
            statics: self.statics,
        }
    }
}
