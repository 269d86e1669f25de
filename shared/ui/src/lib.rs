//! Menus, touch buttons and *actions*, such as "jump", which players can bind to keys or to a gamepad.
//! A game finds them all at `shared::ui`.
//!
//! This is ordinary game code, which you can edit while the game runs. All that it remembers is in
//! the state, so a menu rewinds, replays and survives a reload.

#![forbid(unsafe_code)]

// The kit's macros write `::shared::…`, which has to work in this crate too.
extern crate kit as shared;

mod actions;
mod look;
mod menu;

pub use actions::{Actions, Axis, Bindings, Control, Controls, Defaults, TouchControl};
pub use look::{Direction, Look, Panel};
pub use menu::{Menu, MenuAction, Rows};

/// The crate `shared` re-exports `as_module::*`, which makes this crate `shared::ui`. It uses a `*` so
/// that the author can still have a module called `ui`: a local name wins over one from a `*`.
#[doc(hidden)]
pub mod as_module {
    pub use crate as ui;
}
