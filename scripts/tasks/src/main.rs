//! What the aliases in `.cargo/config.toml` run.

mod ship;
mod update;
mod verify;
mod web;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["verify"] => verify::authors_crates(),
        ["verify", "--all"] => verify::all_crates(),
        ["accept"] => verify::replay_all(&["--accept"]),
        ["ship", ref flags @ ..] => ship::ship(flags),
        ["kit-update", ref flags @ ..] => update::update(flags),
        _ => bail!(
            "expected `verify`, `verify --all`, `accept`, `ship` or `kit-update`, not `{}`",
            words.join(" ")
        ),
    }
}

fn root() -> Result<PathBuf> {
    let tasks = env::var_os("CARGO_MANIFEST_DIR").context("run this through cargo")?;
    let root = std::path::Path::new(&tasks).ancestors().nth(2);
    Ok(root.context("the tasks have moved")?.to_owned())
}

fn cargo() -> Result<Command> {
    let mut command = Command::new(env::var_os("CARGO").context("run this through cargo")?);
    command.current_dir(root()?);
    Ok(command)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().context("cannot start cargo")?;
    ensure!(status.success(), "cargo failed ({status})");
    Ok(())
}
