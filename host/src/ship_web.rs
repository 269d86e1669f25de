//! The shipped game in a browser. `host/web` is the platform.

use std::process::ExitCode;

use kit::abi::Entries;

use crate::embedded;

/// Starts the game, which the page then drives.
pub fn main(entries: Entries) -> ExitCode {
    let game = host_web::Shipped {
        entries,
        name: embedded::name(),
        id: embedded::id(),
        assets: embedded::assets(),
    };
    host_web::prepare(game, embedded::SOURCE_HASH);
    ExitCode::SUCCESS
}
