//! The C interface between the host and a game library.
//!
//! The host calls the library's [`Entries`]. The library reaches the host only through the
//! [`Callbacks`] that it is handed, since Windows does not let a library import from its executable.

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

// These are not part of the C interface. They are exported here because the host needs them too.
pub use crate::assets::litter::is_litter;
pub use crate::assets::names::*;
pub use crate::context::test_host::{Measure, ReadAsset};

/// The state's memory is aligned to this many bytes.
pub const STATE_ALIGN: usize = 4096;

/// The longest text that one call may draw or measure, in bytes.
pub const MAX_TEXT_BYTES: usize = 128 * 1024;

/// The width and height of what is drawn in place of a missing picture, in pixels.
pub const PLACEHOLDER_SIDE: u32 = 16;

/// The byte that ends each name in a list of player saves. A name may be any text, so this is a byte
/// that never occurs in UTF-8.
pub const NAME_END: u8 = 0xff;
