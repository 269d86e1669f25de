//! The author's crates, and which of them an edit leaves out of date.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::rustc_command::RustcCommand;
use crate::dev::project::{Project, normalize};
use crate::dev::reload::inputs::Inputs;

/// The crates whose commands are known.
pub struct CrateGraph {
    pub crates: Vec<Crate>,
    /// The index of the one that is loaded.
    pub game: usize,
    /// Files that a crate reads from another's folder, as with `include_str!` or a build script.
    pub borrowed: BTreeSet<PathBuf>,
}

pub struct Crate {
    pub rustc: RustcCommand,
    /// The indices of the known crates that it names.
    uses: Vec<usize>,
    pub output: Output,
}

/// Which build of a crate is up to date.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Cargos,
    Ours,
    Neither,
}

impl CrateGraph {
    /// `None` if the game is not among them.
    pub fn new(commands: Vec<RustcCommand>, project: &Project) -> Option<Self> {
        let game = commands
            .iter()
            .position(|it| it.makes(&project.library()))?;
        let maker = |file| commands.iter().position(|it| it.makes(file));
        let uses: Vec<Vec<_>> = commands
            .iter()
            .map(|it| it.dependencies().filter_map(maker).collect())
            .collect();
        let crates = commands.into_iter().zip(uses).map(|(rustc, uses)| Crate {
            rustc,
            uses,
            output: Output::Cargos,
        });
        Some(Self {
            crates: crates.collect(),
            game,
            borrowed: BTreeSet::new(),
        })
    }

    /// Takes in the files that one compile has read, of which the first is its crate's root.
    pub fn note_read(&mut self, files: &[PathBuf], inputs: &Inputs) {
        let mut files = files.iter().map(|it| normalize(it));
        if let Some(own) = files.next().and_then(|it| inputs.crate_of(&it)) {
            let others = files.filter(|it| inputs.crate_of(it) != Some(own));
            self.borrowed.extend(others);
        }
    }

    /// Outdates the crate that a file belongs to. Fails if only cargo can tell what it affects.
    pub fn outdate_file(&mut self, file: &Path, inputs: &Inputs) -> Result<()> {
        let name = file.file_name().unwrap_or_default().display();
        let is_setting = file.ends_with("Cargo.toml") || file.ends_with("build.rs");
        let Some(folder) = inputs.crate_of(file).filter(|_| !is_setting) else {
            bail!("`{name}` has changed");
        };
        let is_borrowed = normalize(file)
            .ancestors()
            .any(|it| self.borrowed.contains(it));
        ensure!(!is_borrowed, "another crate reads `{name}`");
        let real = fs::canonicalize(folder)?;
        let owners = self.indices_where(|it| it.rustc.package_folder == real);
        let folder = folder.file_name().unwrap_or_default().display();
        ensure!(
            !owners.is_empty(),
            "the host has yet to see how it compiles `{folder}`"
        );
        owners.into_iter().for_each(|it| self.outdate(it));
        Ok(())
    }

    /// Outdates a crate, and all that depend on it.
    pub fn outdate(&mut self, index: usize) {
        if std::mem::replace(&mut self.crates[index].output, Output::Neither) != Output::Neither {
            let users = self.indices_where(|it| it.uses.contains(&index));
            users.into_iter().for_each(|it| self.outdate(it));
        }
    }

    /// The crates that one uses, and those that they use.
    pub fn all_used_by(&self, index: usize) -> BTreeSet<usize> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![index]);
        while let Some(next) = waiting.pop() {
            waiting.extend(
                self.crates[next]
                    .uses
                    .iter()
                    .filter(|&&it| found.insert(it)),
            );
        }
        found
    }

    pub fn outdated(&self) -> Vec<usize> {
        self.indices_where(|it| it.output == Output::Neither)
    }

    pub fn indices_where(&self, holds: impl Fn(&Crate) -> bool) -> Vec<usize> {
        let indices = 0..self.crates.len();
        indices.filter(|&it| holds(&self.crates[it])).collect()
    }

    /// A crate's arguments, with `folder` in place of cargo's for it and for what is built there.
    pub fn arguments(&self, index: usize, folder: &Path) -> Vec<String> {
        let Crate { rustc, uses, .. } = &self.crates[index];
        let is_ours = |file: &str| {
            let mut used = uses.iter().map(|&it| &self.crates[it]);
            used.any(|it| it.output != Output::Cargos && it.rustc.makes(file.as_ref()))
        };
        let moved = |name: &str, path: &str| {
            let last = Path::new(path).file_name().unwrap_or_default();
            format!("{name}={}", folder.join(last).display())
        };
        let befores = [""]
            .into_iter()
            .chain(rustc.arguments.iter().map(|it| &**it));
        let change = |(before, word): (&str, &String)| match (before, word.split_once('=')) {
            ("--out-dir", _) => folder.display().to_string(),
            ("-C", Some(("incremental", _))) => moved("incremental", "incremental"),
            ("--extern", Some((name, file))) if is_ours(file) => moved(name, file),
            _ => word.clone(),
        };
        let search = format!("-Ldependency={}", folder.display());
        let arguments = befores.zip(&rustc.arguments).map(change);
        arguments.chain([search]).collect()
    }
}
