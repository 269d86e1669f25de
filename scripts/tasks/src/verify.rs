//! `cargo verify` checks the code, runs the tests and replays the recordings.
//! `cargo accept` replays the recordings, and writes each one anew with what the code does today.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::project::{cargo, root, run};

/// The crates in these folders came with the template. All other crates are the author's.
const INHERITED: [&str; 5] = [
    "host",
    "shared/kit",
    "shared/maps",
    "shared/ui",
    "scripts/tasks",
];

/// Checks only the author's crates. A newer clippy may dislike the kit, and that should not fail a
/// game's checks.
pub fn authors_crates() -> Result<()> {
    verify_all_outside(&INHERITED)
}

/// Checks the kit and the host too, for someone who has edited them.
pub fn all_crates() -> Result<()> {
    // This crate is left out. Checking it could rebuild this executable, and Windows cannot replace
    // an executable that is running.
    verify_all_outside(&["scripts/tasks"])
}

/// Runs every check, quickest first, on the crates that are not in these folders.
fn verify_all_outside(folders: &[&str]) -> Result<()> {
    let names = crates_outside(folders)?;
    // For example, ` -p game -p shared`, with a space at the start.
    let crates: String = names.iter().map(|it| format!(" -p {it}")).collect();
    let checks = [
        &format!("fmt{crates} --check"),
        &format!("check{crates} --all-targets"),
        &format!("clippy{crates} --all-targets --no-deps -- -D warnings"),
        &format!("test{crates}"),
        "run -p host -- --headless --frames 600 --seed 0 --no-autosave --temporary-saves",
    ];
    for check in checks {
        eprintln!("cargo {check}");
        let mut command = cargo()?;
        command.args(check.split(' '));
        run(&mut command)?;
    }
    replay_all(&[])
        .context("a recording no longer plays the same; if you meant that, run `cargo accept`")
}

/// Replays each recording in `game/recordings`. `flags` are passed on to the host.
pub fn replay_all(flags: &[&str]) -> Result<()> {
    let folder = root()?.join("game/recordings");
    // A game need not have this folder.
    let Ok(entries) = fs::read_dir(folder) else {
        return Ok(());
    };
    let files = entries.flatten().map(|it| it.path());
    let is_recording = |file: &Path| file.extension().is_some_and(|it| it == "recording");
    let mut files: Vec<_> = files.filter(|it| is_recording(it)).collect();
    files.sort();
    for file in files {
        eprintln!("replaying {}", file.display());
        let mut replay = cargo()?;
        replay.args("run -p host -- --headless --replay".split(' '));
        replay.arg(file).args(flags);
        run(&mut replay)?;
    }
    Ok(())
}

/// The names of the workspace's crates that are not in any of these folders.
fn crates_outside(folders: &[&str]) -> Result<Vec<String>> {
    let mut command = cargo()?;
    command.args(["metadata", "--no-deps", "--format-version=1"]);
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo cannot list the crates");
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let root = root()?;
    let name_if_outside = |package: &Value| {
        let name = package["name"].as_str()?;
        let manifest = package["manifest_path"].as_str()?;
        let manifest = Path::new(manifest);
        let is_left_out = folders.iter().any(|it| manifest.starts_with(root.join(it)));
        if is_left_out {
            return None;
        }
        Some(name.to_owned())
    };
    let packages = metadata["packages"].as_array().into_iter().flatten();
    Ok(packages.filter_map(name_if_outside).collect())
}
