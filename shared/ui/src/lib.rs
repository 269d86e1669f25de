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

/// `shared` imports this with `*`, so that its author may have a module called `ui` instead.
#[doc(hidden)]
pub mod as_module {
    pub use crate as ui;
}
