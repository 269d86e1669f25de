//! What game code can do besides drawing.

mod sound;
mod test_host;
mod window;

pub use sound::{Music, Sound};
pub use window::{Cursor, Scaling, WindowMode};

use crate::abi::Host;
use crate::assets::ParsedCache;
use crate::live::{Description, LiveValue, raw};
use crate::statics::{Scope, Sealed, Statics};
use crate::{Assets, Canvas};

/// Given to `start`, `load`, `update` and `unload`. Pass it on to whatever needs it.
pub struct Context<'a> {
    pub(crate) host: &'a Host<'a>,
    pub(crate) statics: &'a Statics,
    pub(crate) parsed: &'a ParsedCache,
}

impl<'a> Context<'a> {
    /// The files in `game/assets/`.
    pub fn assets(&self) -> Assets<'a> {
        Assets::new(self.host, self.parsed)
    }

    /// Draws over the picture until the next update, to show hitboxes and the like. In the shipped
    /// game this does nothing.
    pub fn debug(&self, draw: impl FnOnce(&mut Canvas)) {
        if !cfg!(feature = "ship") {
            draw(&mut Canvas::new(self));
        }
    }

    /// The fonts to try, in order, for a letter that a text's own font lacks. The built-in font
    /// comes after them.
    pub fn set_fallback_fonts(&self, fonts: &[&str]) {
        self.host.fallback_fonts(&fonts.join("\n"));
    }

    /// Stores a value for the player, such as a score or settings, once this call has ended.
    pub fn save<T: LiveValue>(&self, name: &str, value: &T) {
        let Description { json, defaults } = Description::of::<T>();
        match raw::image_of(value, name) {
            Ok(image) => self.host.save(name, &json, &defaults, image.bytes()),
            Err(problem) => self.host.warn(&format!("nothing was saved: {problem}")),
        };
    }

    /// What [`Context::save`] stored, in this run or an earlier one, migrated to today's `T`.
    pub fn saved<T: LiveValue>(&self, name: &str) -> Option<T> {
        self.ask(name, Host::saved)
    }

    /// A part of the state as it was before the migration that has just happened, converted to a
    /// `T`. It is `None` outside `load`, when nothing was migrated, and when there was no such part.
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
    pub fn old<T: LiveValue>(&self, path: &str) -> Option<T> {
        self.ask(path, Host::old_value)
    }

    /// A context for a unit test. It has live statics of its own, and reads the real files in
    /// `game/assets/`. It has no saves and no sound, and texts and animations measure zero.
    pub fn for_test() -> Context<'static> {
        // SAFETY: a `TestHost` keeps each answer for good, and gives none that is a value's image.
        let host = unsafe { Host::new(Box::leak(Box::new(test_host::TestHost::new()))) };
        Context {
            host: Box::leak(Box::new(host)),
            statics: Box::leak(Box::new(Statics::detached())),
            parsed: Box::leak(Box::default()),
        }
    }

    fn ask<T: LiveValue>(&self, name: &str, question: TypedQuestion<'a>) -> Option<T> {
        let wanted = Description::of::<T>();
        let bytes = question(self.host, name, &wanted.json, &wanted.defaults)?;
        // SAFETY: both questions are answered with a valid image of the layout that was asked for.
        let (value, refused) = unsafe { raw::read_with_refusals(bytes) }?;
        for (_, reason) in refused {
            self.host.warn(&format!(
                "a `#[live(serde)]` field in `{name}` no longer decodes ({reason}), so it has its default"
            ));
        }
        Some(value)
    }
}

type TypedQuestion<'a> = fn(&'a Host<'a>, &str, &str, &[u8]) -> Option<&'a [u8]>;

impl<'a> Scope<'a> for Context<'a> {
    fn context(&self) -> Sealed<'a> {
        Sealed {
            statics: self.statics,
        }
    }
}
