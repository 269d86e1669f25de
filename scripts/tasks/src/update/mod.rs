//! `cargo kit-update`: merges a newer kit into a game.
//!
//! A game shares no history with the kit. So the same game is generated twice, from the commit that
//! it came from and from the newest, and git merges the difference between the two.

mod git;
mod kit;

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::{cargo, root};
use git::{git, output};
use kit::{Generation, Kit};

/// Has the game's `starter`, and after an update where the kit came `from` and its `commit`.
const RECORD: &str = "kit.json";

/// The starter's files that are the author's alone, as git's patterns. They are never merged.
const AUTHORS: [&str; 7] = [
    "game/assets",
    "game/name.txt",
    "game/recordings",
    "game/src",
    ":!game/src/exports.rs",
    "shared/src/state.rs",
    RECORD,
];

/// Any kit works with the author's version of these, so that settles a conflict.
const KEPT_ON_CONFLICT: [&str; 3] = ["Cargo.lock", "README.md", "game/Cargo.toml"];

pub fn update(flags: &[&str]) -> Result<()> {
    let (mut game, mut from) = (root()?, None);
    for flag in flags.chunks(2) {
        match flag {
            ["--from", place] => from = Some(*place),
            ["--game", folder] => game = path::absolute(folder)?,
            _ => bail!(
                "expected `--from URL` or `--game FOLDER`, not `{}`",
                flag.join(" ")
            ),
        }
    }
    let name = check_game(&game)?;
    let record: Value = match fs::read_to_string(game.join(RECORD)) {
        Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("cannot read `{RECORD}`"))?,
        Err(_) => json!({ "starter": starter_by_history(&game)? }),
    };
    let from = match (from, record["from"].as_str()) {
        (Some(folder), _) if Path::new(folder).is_dir() => {
            path::absolute(folder)?.display().to_string()
        }
        (Some(url), _) | (None, Some(url)) => url.to_owned(),
        (None, None) => bail!("say where the kit is, this first time: cargo kit-update --from URL"),
    };

    let kit = Kit::clone_from(&from)?;
    let base = match record["commit"].as_str() {
        Some(commit) if kit.has_commit(commit) => commit.to_owned(),
        Some(commit) => bail!(
            "`{from}` does not have commit {commit:.7}, which this game has already. If it is a \
             clone, pull first. If its history was rewritten, take `commit` out of `{RECORD}`"
        ),
        None => kit.origin_of(&game)?,
    };
    let starter = record["starter"].as_str().unwrap_or("demo");
    let generation = Generation {
        name: &name,
        starter,
    };
    let old = commit_generated(&game, &kit, &base, generation, None)?;
    let new = commit_generated(&game, &kit, &kit.newest, generation, Some(&old))?;
    let record = json!({ "starter": starter, "from": from, "commit": kit.newest });
    let conflicts = merge(&game, &new, &record).inspect_err(|_| {
        let _ = output(&mut git(&game, &["reset", "--merge"]));
    })?;
    ensure!(
        conflicts.is_empty(),
        "the kit is merged, but it has changed where you have too:\n\n{conflicts}\n\n\
         Settle each as in any merge, `git add` it, and commit. `git reset --merge` undoes the update."
    );
    match base == kit.newest {
        true => println!("This game has the newest kit."),
        false => println!(
            "Merged the kit from {base:.7} to {:.7}. Try the game, and then commit.",
            kit.newest
        ),
    }
    Ok(())
}

/// Returns its name, if it is a game that can take an update.
fn check_game(game: &Path) -> Result<String> {
    ensure!(
        !game.join("cargo-generate.toml").exists(),
        "this is the kit itself. Run this in a game that was generated from it, or add `--game FOLDER`"
    );
    let name = fs::read_to_string(game.join("game/name.txt"));
    let name = name.with_context(|| format!("there is no game in {}", game.display()))?;
    let changes = output(&mut git(
        game,
        &["status", "--porcelain", "--untracked-files=normal"],
    ))
    .context("an update is a merge, so the game must be in git")?;
    ensure!(
        changes.is_empty(),
        "commit your changes first, so that the update can be undone:\n\n{changes}"
    );
    let mut lines = name.trim_start_matches('\u{feff}').lines().map(str::trim);
    Ok(lines.find(|it| !it.is_empty()).unwrap_or("Game").to_owned())
}

/// For a game that is older than [`RECORD`].
fn starter_by_history(game: &Path) -> Result<&'static str> {
    let commits = output(&mut git(
        game,
        &["rev-list", "HEAD", "--", "game/src/slimes.rs"],
    ))?;
    Ok(if commits.is_empty() { "blank" } else { "demo" })
}

/// Stores the kit's files as one of its commits generates them, in a commit that no branch has.
fn commit_generated(
    game: &Path,
    kit: &Kit,
    commit: &str,
    generation: Generation,
    parent: Option<&str>,
) -> Result<String> {
    // The game may be one folder of a larger repository.
    let subfolder = output(&mut git(game, &["rev-parse", "--show-prefix"]))?;
    let repository = output(&mut git(game, &["rev-parse", "--absolute-git-dir"]))?;
    let top = kit.generate(commit, generation, &subfolder)?;
    let run = |arguments: &[&str]| {
        let mut command = git(&top.join(&subfolder), arguments);
        command
            .env("GIT_DIR", &repository)
            .env("GIT_WORK_TREE", &top);
        command.env("GIT_INDEX_FILE", top.with_extension("index"));
        for variable in [
            "AUTHOR_NAME",
            "AUTHOR_EMAIL",
            "COMMITTER_NAME",
            "COMMITTER_EMAIL",
        ] {
            command.env(format!("GIT_{variable}"), "kit-update");
        }
        output(&mut command)
    };
    run(&["add", "--all", "--force"])?;
    // Nor is one of these merged if the author has deleted it, or keeps it out of git.
    let tracked = output(git(game, &["ls-files", "--"]).args(KEPT_ON_CONFLICT))?;
    let untracked = KEPT_ON_CONFLICT
        .into_iter()
        .filter(|it| tracked.lines().all(|file| file != *it));
    let remove = "rm -rf --cached --ignore-unmatch --".split(' ');
    run(&remove.chain(AUTHORS).chain(untracked).collect::<Vec<_>>())?;
    let (tree, message) = (
        run(&["write-tree"])?,
        format!("Update the kit to {commit:.7}"),
    );
    let mut arguments = vec!["commit-tree", &tree, "-m", &message];
    arguments.extend(parent.into_iter().flat_map(|it| ["-p", it]));
    run(&arguments)
}

/// Merges what a commit changes, and stages the result. Returns the files with conflicts.
fn merge(game: &Path, commit: &str, record: &Value) -> Result<String> {
    let run = |arguments: &[&str]| output(&mut git(game, arguments));
    let conflicts = || run(&["diff", "--name-only", "--relative", "--diff-filter=U"]);
    // Whatever the author's settings, an edit follows a file that the kit has moved.
    let pick = "-c merge.renames=true -c merge.renameLimit=0 cherry-pick --no-commit".split(' ');
    let picked = run(&pick.chain([commit]).collect::<Vec<_>>());
    let found = conflicts()?;
    if found.is_empty() {
        picked?;
    }
    for file in found.lines().filter(|it| KEPT_ON_CONFLICT.contains(it)) {
        run(&["restore", "--source=HEAD", "--staged", "--worktree", file])?;
        println!("Kept your own {file}, where the kit's has changed too.");
    }
    fs::write(game.join(RECORD), format!("{record:#}\n"))?;
    run(&["add", "--force", RECORD])?;
    // This adds what the new kit needs. If it cannot be done yet, the next build does it.
    if output(cargo()?.current_dir(game).args(["update", "--workspace"])).is_ok() {
        let _ = run(&["add", "Cargo.lock"]);
    }
    conflicts()
}
