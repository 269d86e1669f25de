//! Actions and menus, played with no window.

// The kit's macros write `::shared::…`.
extern crate kit as shared;

mod actions;
mod bindings;
mod keys_and_pad;
mod pointer;
mod rebinding;
mod support;
mod text;
mod touch;
