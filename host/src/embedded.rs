//! What a shipped game carries inside it, on the desktop and on the web.

use host_core::assets::{AssetFiles, ReadFile};

/// Written by `build.rs`.
const BUILT: (u64, &[(&str, &[u8])]) = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// That of the source which it was built from.
pub const SOURCE_HASH: u64 = BUILT.0;

pub fn name() -> &'static str {
    host_core::window::game_name(include_str!("../../game/name.txt"))
}

pub fn assets() -> AssetFiles {
    let embed = |&(name, bytes): &(&str, &'static [u8])| {
        let read: ReadFile = Box::new(move || Ok(bytes.into()));
        (name.to_owned(), read)
    };
    BUILT.1.iter().map(embed).collect()
}
