//! `cargo ship`: one optimised executable, with the game and its assets inside.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{cargo, root};

/// Builds it with these features of `game`, and prints where it is.
pub fn ship(features: &str) -> Result<()> {
    let built = build(features)?;
    let name = fs::read_to_string(root()?.join("game/name.txt")).unwrap_or_default();
    // Its own folder keeps a game called `deps` or `build` out of cargo's way.
    let folder = built
        .parent()
        .context("cargo gave a strange path")?
        .join("out");
    let shipped = folder
        .join(file_name(&name))
        .with_extension(built.extension().unwrap_or_default());
    fs::create_dir_all(&folder)?;
    let _ = fs::remove_file(&shipped);
    fs::copy(&built, &shipped).with_context(|| format!("cannot write {}", shipped.display()))?;

    if let Ok(unsaved) = fs::read_to_string(root()?.join(".kindling/autosave.tunables")) {
        eprintln!(
            "warning: these tunables are unsaved, so the shipped game has the source's values:"
        );
        unsaved.lines().for_each(|line| eprintln!("  {line}"));
    }
    println!("{}", shipped.display());
    Ok(())
}

/// The manifest lists only the library, so that no everyday build pays for a second kind.
fn build(features: &str) -> Result<PathBuf> {
    let mut command = cargo()?;
    command.args("rustc -p game --lib --crate-type bin --profile ship --features".split(' '));
    command.args([features, "--message-format", "json-render-diagnostics"]);
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cargo failed ({})", output.status);
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let game = messages
        .flatten()
        .find(|it| it["reason"] == "compiler-artifact" && it["target"]["name"] == "game");
    let path = game.as_ref().and_then(|it| it["filenames"][0].as_str());
    Ok(path.context("cargo did not say where the game is")?.into())
}

/// The game's name, less what some system would not allow in a file's.
fn file_name(name: &str) -> String {
    let words = name
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    if name.is_empty() {
        "game".to_owned()
    } else {
        name
    }
}
