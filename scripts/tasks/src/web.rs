//! `cargo ship --web`: the game as a zip for itch.io or any static host.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::project::{cargo, root, run};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Gives the game a stack of 32 MiB. As on the desktop, that is 8 MiB and room for some copies of
/// the state, which may take a few megabytes.
pub const STACK_FLAG: &str = "-Clink-arg=-zstack-size=33554432";

/// Adds the target with rustup, if the compiler cannot find it.
pub fn require_target() -> Result<()> {
    // The target need not come from rustup, so only a build can tell whether it is there.
    let mut check = cargo()?;
    check.args(["check", "-p", "kit", "--target", TARGET]);
    let output = check.output()?;
    let is_missing = String::from_utf8_lossy(&output.stderr).contains("may not be installed");
    if is_missing {
        let added = Command::new("rustup")
            .args(["target", "add", TARGET])
            .status();
        ensure!(
            added.is_ok_and(|it| it.success()),
            "Rust's target for the web is missing. Run this, then try again:\n\n    rustup target add {TARGET}"
        );
    }
    Ok(())
}

/// The crate that a line of cargo's output blames, if it does.
pub fn culprit(line: &str) -> Option<&str> {
    let starts = [
        "could not compile `",
        "failed to run custom build command for `",
    ];
    let (_, rest) = starts.iter().find_map(|it| line.split_once(it))?;
    rest.split(['`', ' ']).next()
}

/// Makes the web page for a WebAssembly module, zips both, and prints where the zip is. With `serve`,
/// it then serves the page.
pub fn pack(module: &Path, zip: &Path, serve: bool) -> Result<()> {
    // `pack-web` is a program of its own, since its dependencies take a while to build.
    let mut command = cargo()?;
    command.args("run -p tasks --features web --bin pack-web --".split(' '));
    command.arg(root()?);
    command.args([module, zip]);
    if serve {
        command.arg("--serve");
    }
    run(&mut command)
}
