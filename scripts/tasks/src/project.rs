//! Finds the game's project folder, and runs cargo in it, for tasks such as `cargo verify`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

pub fn root() -> Result<PathBuf> {
    let tasks = env::var_os("CARGO_MANIFEST_DIR").context("run this through cargo")?;
    // This crate is in `scripts/tasks`, two folders below the root.
    let root = Path::new(&tasks).ancestors().nth(2);
    let root = root.context("the tasks have moved")?;
    Ok(root.to_owned())
}

/// The game's name, which is the first non-blank line of `game/name.txt`, or "Game" if there is none.
pub fn game_name(root: &Path) -> String {
    let text = fs::read_to_string(root.join("game/name.txt")).unwrap_or_default();
    // Some editors begin a file with a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    let name = text.lines().map(str::trim).find(|it| !it.is_empty());
    name.unwrap_or("Game").to_owned()
}

pub fn cargo() -> Result<Command> {
    let program = env::var_os("CARGO").context("run this through cargo")?;
    let mut command = Command::new(program);
    command.current_dir(root()?);
    Ok(command)
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().context("cannot start cargo")?;
    ensure!(status.success(), "cargo failed ({status})");
    Ok(())
}
