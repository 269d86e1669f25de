//! The C interface between the host and a game library.
//!
//! The host calls the library's [`Entries`]. The library reaches the host only through the
//! [`Callbacks`] that it is handed: it imports no symbol, which Windows would not allow.

mod argument;
mod callbacks;
mod data;
mod entries;
mod fingerprint;
mod host;
mod table;

pub use argument::{Argument, Bytes};
pub use callbacks::*;
pub use data::*;
pub use entries::{Call, Entries, Link, Outcome, Values};
pub use fingerprint::fingerprint;
pub use host::{Callbacks, Host, Panic, Receiver};
pub use image_format::PAGE;

pub use crate::assets::litter::is_litter;
pub use crate::assets::names::*;
pub use crate::context::test_host::{Measure, ReadAsset};

/// The state's memory is aligned to this many bytes.
pub const STATE_ALIGN: usize = 4096;

/// The longest text that one call may draw or measure, in bytes.
pub const MAX_TEXT_BYTES: usize = 128 << 10;

/// The width and height of what is drawn in place of a missing picture.
pub const PLACEHOLDER_SIDE: u32 = 16;

/// Ends each name in a list of player saves. A name may be any text, but UTF-8 never has this byte.
pub const NAME_END: u8 = 0xff;
