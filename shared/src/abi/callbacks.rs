//! Everything that a game can ask of the host.
//!
//! To add a callback, list it here. The compiler then points to the `match` in the host that must
//! handle it, and the game calls it from a method of `Canvas` or `Context`.

use glam::Vec2;

use super::table::{ask, callbacks, record};
use super::{Argument, Bytes, Host, Receiver};
use crate::live::Shape;
use crate::{Color, Rect};

callbacks! {
    /// A callback that is only recorded, so a call into the game that fails halfway has no effect.
    enum Command in Commands, as commands, by record {
        /// The state's layout, as in [`crate::live::Description`].
        described => Described { json: str, defaults: [u8] }
        /// The new value of a serde static, counted in the order described.
        heap_changed => HeapChanged { index: u32, value: [u8] }
        /// A serde static could not decode its value, and has its default instead.
        heap_refused => HeapRefused { index: u32, reason: str }

        /// Fills the whole picture.
        clear => Clear { color: Color }
        /// Fills a rectangle.
        rect => Rect { rect: Rect, color: Color }
        /// Fills a circle.
        circle => Circle { center: Vec2, radius: f32, color: Color }
    }
}

callbacks! {
    /// A callback that waits for an answer. The wait does not count towards a hang.
    enum Question in Questions, as questions, by ask {
        /// A part of the state from before the migration, as a valid value of the layout given.
        old_value => OldValue { path: str, json: str, defaults: [u8] }
    }
}
