//! The shipped game's `main` in a browser. It only hands the game to the crate in `host/web`.

use std::process::ExitCode;

use kit::abi::Entries;

use crate::embedded;

/// Gets the game ready, and returns at once. The page's scripts then start the game and run its frames.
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
