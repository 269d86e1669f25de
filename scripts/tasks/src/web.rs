//! `cargo ship --web`: the game as a zip for itch.io or any static host.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::project::{cargo, root, run};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Gives the game a stack of 32 MiB. As on the desktop, 8 MiB of that is for ordinary use. The rest is
/// room for some copies of the state, each of which may take a few megabytes.
pub const STACK_FLAG: &str = "-Clink-arg=-zstack-size=33554432";

/// Installs Rust's target for the web with rustup, if the compiler cannot find it.
pub fn require_target() -> Result<()> {
    // Asking rustup is not enough, since Rust may have been installed in another way. So try a build.
    let mut check = cargo()?;
    check.args(["check", "-p", "kit", "--target", TARGET]);
    let output = check.output()?;
    // These words are from rustc's note about a target that it cannot find.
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

/// If a line of cargo's output says that a crate failed to build, returns that crate's name.
pub fn failed_crate(line: &str) -> Option<&str> {
    let lead_ins = [
        "could not compile `",
        "failed to run custom build command for `",
    ];
    let (_, from_name) = lead_ins.iter().find_map(|it| line.split_once(it))?;
    // The name ends at the closing backtick, or at the space before a version number.
    from_name.split(['`', ' ']).next()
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
