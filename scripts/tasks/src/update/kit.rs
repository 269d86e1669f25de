//! A clone of the kit, and the games that its commits generate.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::git::{git, output};
use crate::cargo;

/// Its number goes up with each release, and a game has it as the kit did.
const RELEASE: &str = "scripts/tasks/release.txt";

/// A temporary clone.
pub struct Kit {
    folder: TempDir,
    /// The commit to update to.
    pub newest: String,
}

impl Kit {
    /// `from` is a git URL or a folder.
    pub fn clone_from(from: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        output(&mut git(folder.path(), &["clone", "--", from, "kit"]))
            .with_context(|| format!("cannot get the kit from `{from}`"))?;
        let newest = output(&mut git(&folder.path().join("kit"), &["rev-parse", "HEAD"]));
        Ok(Self {
            newest: newest.with_context(|| format!("`{from}` has no commits"))?,
            folder,
        })
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        output(&mut self.git(&["merge-base", "--is-ancestor", "--", commit, &self.newest])).is_ok()
    }

    /// The commit that a game was generated from. Cargo-generate does not say, so it is the one of
    /// the game's release that has the most files in common with it.
    pub fn origin_of(&self, game: &Path) -> Result<String> {
        let files = |mut git: std::process::Command, commit: &str| {
            let list = output(git.args(["-r", commit]))?;
            // Each line is a mode, and then a kind, a hash and a path.
            let lines = list.lines().filter_map(|it| it.split_once(' '));
            anyhow::Ok(lines.map(|it| it.1.to_owned()).collect::<BTreeSet<_>>())
        };
        let release =
            |files: &BTreeSet<String>| files.iter().find(|it| it.ends_with(RELEASE)).cloned();
        let (own, mut best) = (files(git(game, &["ls-tree"]), "HEAD")?, (0, None));
        // Of equals the oldest is safest: a change that the game has already merges into nothing.
        for commit in output(&mut self.git(&["rev-list", "--reverse", &self.newest]))?.lines() {
            let theirs = files(self.git(&["ls-tree"]), commit)?;
            let common = theirs.intersection(&own).count();
            if release(&theirs) == release(&own) && common > best.0 {
                best = (common, Some(commit.to_owned()));
            }
        }
        best.1.context(
            "that repository's history does not have the release that this game was generated from",
        )
    }

    /// Generates a game from a commit, at `subfolder` of a new folder. Returns that new folder.
    pub fn generate(&self, commit: &str, game: Generation, subfolder: &str) -> Result<PathBuf> {
        let top = tempfile::tempdir_in(&self.folder)?.keep();
        fs::create_dir_all(top.join(subfolder))?;
        output(&mut self.git(&["checkout", "--force", "--detach", commit]))?;
        let mut generate = cargo()?;
        generate.current_dir(top.join(subfolder));
        generate.args("generate --init --silent --no-workspace --vcs none --path".split(' '));
        generate.arg(self.folder.path().join("kit"));
        generate.arg(format!("--name={}", game.name));
        generate.arg(format!("--define=starter={}", game.starter));
        // It refuses to run with no author's name, which the template does not use.
        output(generate.env("CARGO_NAME", "nobody")).context(
            "cannot generate a game from the kit. This needs cargo-generate, as the README says",
        )?;
        Ok(top)
    }

    fn git(&self, arguments: &[&str]) -> std::process::Command {
        git(&self.folder.path().join("kit"), arguments)
    }
}

/// What `cargo generate` was told.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    pub name: &'a str,
    pub starter: &'a str,
}
