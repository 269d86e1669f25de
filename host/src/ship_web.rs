//! The shipped game in a browser. `host/web` is the platform.

use std::process::ExitCode;

use kit::abi::Entries;

use crate::embedded;

/// Starts the game, which the page then drives.
pub fn main(entries: Entries) -> ExitCode {
    host_web::prepare(
        entries,
        embedded::name(),
        embedded::assets(),
        embedded::SOURCE_HASH,
    );
    ExitCode::SUCCESS
}
