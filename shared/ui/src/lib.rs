//! Actions, menus and touch buttons. A game finds them at `shared::ui`.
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

/// `shared` imports this with `*`, which gives it `shared::ui`. A name that comes from a `*` gives way
/// to a local one, so the author can still have a module of their own called `ui`.
#[doc(hidden)]
pub mod as_module {
    pub use crate as ui;
}
