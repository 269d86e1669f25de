//! Clones the kit's repository, and generates games from its commits.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::git::{git, output};
use crate::project::cargo;

/// The file with the kit's release number. A generated game gets an unchanged copy.
const RELEASE: &str = "scripts/tasks/release.txt";

/// A temporary clone of the kit's repository.
pub struct Kit {
    /// The clone is inside this folder, under the name `kit`.
    folder: TempDir,
    /// The commit to update to.
    pub newest: String,
}

impl Kit {
    /// `from` is a git URL or a folder.
    pub fn fetch(from: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut clone = git(folder.path(), &["clone", "--", from, "kit"]);
        output(&mut clone).with_context(|| format!("cannot get the kit from `{from}`"))?;
        let mut find_head = git(&folder.path().join("kit"), &["rev-parse", "HEAD"]);
        let newest = output(&mut find_head).with_context(|| format!("`{from}` has no commits"))?;
        Ok(Self { folder, newest })
    }

    /// Whether a commit is in the history that leads to `newest`.
    pub fn has_commit(&self, commit: &str) -> bool {
        let mut check = self.git(&["merge-base", "--is-ancestor", "--", commit, &self.newest]);
        output(&mut check).is_ok()
    }

    /// Guesses which commit a game was generated from, since cargo-generate does not record that. Of the
    /// commits with the game's release number, it picks the one that has the most files in common with
    /// the game.
    pub fn origin_of(&self, game: &Path) -> Result<String> {
        let game_files = Files::of(git(game, &[]), "HEAD")?;
        let mut best = None;
        let mut most_in_common = 0;
        // In a tie the oldest commit wins. A guess that is too old only makes the update merge changes
        // that the game already has, which does no harm.
        let oldest_first = output(&mut self.git(&["rev-list", "--reverse", &self.newest]))?;
        for commit in oldest_first.lines() {
            let kit_files = Files::of(self.git(&[]), commit)?;
            let in_common = kit_files.lines.intersection(&game_files.lines).count();
            if kit_files.release() == game_files.release() && in_common > most_in_common {
                best = Some(commit.to_owned());
                most_in_common = in_common;
            }
        }
        best.context(
            "that repository's history does not have the release that this game was generated from",
        )
    }

    /// `CHANGELOG.md` as of a commit, or an empty string if the commit has no such file.
    pub fn changelog(&self, commit: &str) -> String {
        let file = format!("{commit}:CHANGELOG.md");
        output(&mut self.git(&["show", &file])).unwrap_or_default()
    }

    /// Generates a game from a commit, in `subfolder` of a new folder, and returns that new folder.
    /// `subfolder` is where the author's game is within its repository, so that the paths match.
    pub fn generate(&self, commit: &str, answers: Generation, subfolder: &str) -> Result<PathBuf> {
        // `keep` lets the new folder outlive this call. The folder is still deleted in the end, since it
        // is inside `self.folder`.
        let top = tempfile::tempdir_in(&self.folder)?.keep();
        fs::create_dir_all(top.join(subfolder))?;
        output(&mut self.git(&["checkout", "--force", "--detach", commit]))?;
        let mut generate = cargo()?;
        generate.current_dir(top.join(subfolder));
        generate.args("generate --init --silent --no-workspace --vcs none --path".split(' '));
        generate.arg(self.folder.path().join("kit"));
        generate.arg(format!("--name={}", answers.name));
        generate.arg(format!("--define=starter={}", answers.starter));
        // Cargo-generate insists on an author's name, though the template does not use it.
        generate.env("CARGO_NAME", "nobody");
        output(&mut generate).context(
            "cannot generate a game from the kit. This needs cargo-generate, as the README says",
        )?;
        Ok(top)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        git(&self.folder.path().join("kit"), arguments)
    }
}

/// The files of a commit.
struct Files {
    /// One line for each file, with its kind, its hash and its path.
    lines: BTreeSet<String>,
}

impl Files {
    /// `command` runs git in the commit's repository, and has no arguments yet.
    fn of(mut command: Command, commit: &str) -> Result<Self> {
        let list = output(command.args(["ls-tree", "-r", commit]))?;
        // Each line begins with the file's permissions. They are left out, since cargo-generate may
        // have changed them.
        let parts = list.lines().filter_map(|it| it.split_once(' '));
        let lines = parts.map(|(_mode, rest)| rest.to_owned()).collect();
        Ok(Self { lines })
    }

    /// The line for the file [`RELEASE`]. The line has the file's hash, so commits of the same release
    /// have the same line.
    fn release(&self) -> Option<&String> {
        self.lines.iter().find(|it| it.ends_with(RELEASE))
    }
}

/// The answers that `cargo generate` was given when the game was made.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    pub name: &'a str,
    /// What the game began as: `demo` or `blank`.
    pub starter: &'a str,
}
