//! What the aliases in `.cargo/config.toml` run.

mod ship;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["verify"] => verify(),
        ["accept"] => replay_all(&["--accept"]),
        ["ship", ref flags @ ..] => ship::ship(flags),
        _ => bail!(
            "expected `verify`, `accept` or `ship`, not `{}`",
            words.join(" ")
        ),
    }
}

/// Every check, quickest first.
fn verify() -> Result<()> {
    let checks = [
        "fmt --all --check",
        "check --workspace --all-targets",
        "clippy --workspace --all-targets -- -D warnings",
        // Windows could not replace this very executable.
        "test --workspace --exclude tasks",
        "run -p host -- --headless --frames 600 --no-autosave --temporary-saves",
    ];
    for check in checks {
        eprintln!("cargo {check}");
        run(cargo()?.args(check.split(' ')))?;
    }
    replay_all(&[])
        .context("a recording no longer plays the same; if you meant that, run `cargo accept`")
}

/// Replays each recording in `game/recordings`.
fn replay_all(flags: &[&str]) -> Result<()> {
    let entries = fs::read_dir(root()?.join("game/recordings"))
        .into_iter()
        .flatten()
        .flatten();
    let mut files: Vec<_> = entries
        .map(|it| it.path())
        .filter(|it| it.extension().is_some_and(|it| it == "recording"))
        .collect();
    files.sort();
    files.iter().try_for_each(|file| {
        eprintln!("replaying {}", file.display());
        run(cargo()?
            .args("run -p host -- --headless --replay".split(' '))
            .arg(file)
            .args(flags))
    })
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
