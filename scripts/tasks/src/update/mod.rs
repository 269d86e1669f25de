//! `cargo kit-update`: merges a newer kit into a game.
//!
//! A game shares no git history with the kit, so git cannot merge the two directly. Instead, a fresh game
//! is generated twice: from the commit of the kit that the author's game is based on, and from the
//! kit's newest commit. Git then merges the difference between those two into the author's game.

mod changelog;
mod git;
mod kit;
mod merge;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::identity::{self, RECORD};
use crate::project::{game_name, root};
use git::{git, output};
use kit::{Generation, Kit};
use merge::{commit_generated, merge};

/// The oldest commit of the kit whose `cargo kit-update` records the game's *starter*: whether it
/// began as the demo or as a blank game.
const OLDEST_UPDATER: &str = "b4c63af";

#[derive(clap::Args)]
pub struct Flags {
    /// Kindling's git URL, or the folder of a clone. The game remembers it.
    #[arg(long, value_name = "URL")]
    from: Option<String>,

    /// Update the game in this folder, and not the one that the command is in.
    #[arg(long, value_name = "FOLDER")]
    game: Option<PathBuf>,
}

pub fn update(flags: &Flags) -> Result<()> {
    let game = match &flags.game {
        Some(folder) => path::absolute(folder)?,
        None => root()?,
    };
    check_game(&game)?;
    // The record is the JSON in the game's `kit.json`. An update changes the keys `from` and `commit`.
    // The other keys, such as the game's id, are left alone.
    let mut record = identity::read_record(&game)?;
    let recorded = |key: &str| record.get(key).and_then(Value::as_str);
    let Some(starter) = recorded("starter") else {
        bail!(
            "`{RECORD}` does not name this game's starter. If the game is older than \
             `cargo kit-update`, first update it with commit {OLDEST_UPDATER} of the kit, as \
             CHANGELOG.md says"
        );
    };
    let from = match (flags.from.as_deref(), recorded("from")) {
        // A folder is recorded as an absolute path, so that the next update can find it from anywhere.
        (Some(folder), _) if Path::new(folder).is_dir() => {
            path::absolute(folder)?.display().to_string()
        }
        (Some(url), _) | (None, Some(url)) => url.to_owned(),
        (None, None) => bail!("say where the kit is, this first time: cargo kit-update --from URL"),
    };

    let kit = Kit::fetch(&from)?;
    // `base` is the commit of the kit that the game is based on. If none is recorded, it is guessed.
    let base = match recorded("commit") {
        Some(commit) if kit.has_commit(commit) => commit.to_owned(),
        Some(commit) => bail!(
            "`{from}` does not have commit {commit:.7}, which this game has already. If it is a \
             clone, pull first. If its history was rewritten, take `commit` out of `{RECORD}`"
        ),
        None => kit.origin_of(&game)?,
    };
    let generation = Generation {
        name: &game_name(&game),
        starter,
    };
    // Both generated games become commits in the game's repository. `old` is made the parent of `new`,
    // so that what `new` changes is exactly what the kit has changed.
    let old = commit_generated(&game, &kit, &base, generation, None)?;
    let new = commit_generated(&game, &kit, &kit.newest, generation, Some(&old))?;
    record.insert("from".to_owned(), from.into());
    record.insert("commit".to_owned(), kit.newest.clone().into());
    let merged = merge(&game, &new, record);
    if merged.is_err() {
        // Undo the half-done merge. If that fails too, the merge's error is still the one to report.
        let _ = output(&mut git(&game, &["reset", "--merge"]));
    }
    let conflicts = merged?;

    let steps = changelog::new_steps(&kit.changelog(&base), &kit.changelog(&kit.newest));
    if !steps.is_empty() {
        println!("These upgrade steps are new to this game:\n\n{steps}");
    }
    ensure!(
        conflicts.is_empty(),
        "the kit is merged, but you and the kit have both changed these files:\n\n{conflicts}\n\n\
         Settle each as in any merge, `git add` it, and commit. `git reset --merge` undoes the update."
    );
    if base == kit.newest {
        println!("This game has the newest kit.");
    } else {
        let newest = &kit.newest;
        println!("Merged the kit from {base:.7} to {newest:.7}. Try the game, and then commit.");
    }
    Ok(())
}

/// Checks that the folder has a game, and that all of the game is committed to git.
fn check_game(game: &Path) -> Result<()> {
    ensure!(
        !game.join("cargo-generate.toml").exists(),
        "this is the kit itself. Run this in a game that was generated from it, or add `--game FOLDER`"
    );
    let has_game = game.join("game/name.txt").is_file();
    ensure!(has_game, "there is no game in {}", game.display());
    let mut status = git(game, &["status", "--porcelain", "--untracked-files=normal"]);
    let changes = output(&mut status);
    let changes = changes.context("an update is a merge, so the game must be in git")?;
    ensure!(
        changes.is_empty(),
        "commit your changes first, so that the update can be undone:\n\n{changes}"
    );
    Ok(())
}
