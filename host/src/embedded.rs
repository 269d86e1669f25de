//! The name, id and assets that are compiled into a shipped game, on the desktop and on the web.

use host_core::assets::{AssetFiles, ReadFile};

// `build.rs` writes the file that is included here. That file defines two constants: `ASSETS` has each
// asset's name and bytes, and `SOURCE_HASH` is a hash of the game's source.
include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn name() -> &'static str {
    host_core::window::game_name(include_str!("../../game/name.txt"))
}

/// The name that the player's saves are kept under. `cargo ship` sets it.
pub fn id() -> &'static str {
    option_env!("KINDLING_GAME_ID").unwrap_or(name())
}

pub fn assets() -> AssetFiles {
    let embed = |&(name, bytes): &(&str, &'static [u8])| {
        let read: ReadFile = Box::new(move || Ok(bytes.into()));
        (name.to_owned(), read)
    };
    ASSETS.iter().map(embed).collect()
}
