//! The rustc commands that the host has seen cargo run. They are kept in a file, for later hosts too.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::rustc_command::RustcCommand;
use crate::dev::project::Project;
use crate::dev::reload::watch::files;
use crate::dev::reload::watch::inputs::Inputs;

/// The rustc commands that cargo runs under one configuration of the project.
#[derive(Serialize, Deserialize)]
pub struct KnownCommands {
    /// A hash of the *configuration*, which is everything that decides how cargo runs rustc.
    config_hash: u64,
    /// Each command, by its [`RustcCommand::stem`], such as `shared-1f77`.
    pub commands: BTreeMap<String, RustcCommand>,
}

impl KnownCommands {
    /// Reads the stored commands. The result is empty if their file is missing or damaged, or if they
    /// were learnt under another configuration.
    pub fn read(project: &Project, inputs: &Inputs) -> Self {
        // `settings_hash` covers all of the configuration except `Cargo.lock`, so add that.
        let mut hasher = Xxh3::with_seed(settings_hash(project, inputs));
        files::hash(&project.lock_file()).hash(&mut hasher);
        let config_hash = hasher.finish();

        let json = fs::read(Self::file(project)).unwrap_or_default();
        match serde_json::from_slice::<Self>(&json) {
            Ok(stored) if stored.config_hash == config_hash => stored,
            _ => Self {
                config_hash,
                commands: BTreeMap::new(),
            },
        }
    }

    pub fn write(&self, project: &Project) -> Result<()> {
        let json = serde_json::to_vec(self)?;
        Ok(fs::write(Self::file(project), json)?)
    }

    pub fn has_game(&self) -> bool {
        self.commands.values().any(RustcCommand::is_game)
    }

    fn file(project: &Project) -> PathBuf {
        project.direct().join("commands.json")
    }
}

/// A hash of all the configuration except `Cargo.lock`, which cargo itself may change during a build.
pub fn settings_hash(project: &Project, inputs: &Inputs) -> u64 {
    let mut hasher = Xxh3::new();
    project.root.hash(&mut hasher);
    for manifest in inputs.manifests() {
        files::hash(&manifest).hash(&mut hasher);
        let has_script = manifest.with_file_name("build.rs").exists();
        has_script.hash(&mut hasher);
    }
    for file in [project.config_files(), project.toolchain_files()].concat() {
        files::hash(&file).hash(&mut hasher);
    }
    // The modification time of cargo's executable stands in for cargo's version.
    files::modified(&Project::cargo()).hash(&mut hasher);

    let mut variables = BTreeSet::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().into_owned();
        let is_for_build = name.starts_with("CARGO") || name.starts_with("RUST");
        // `cargo run` sets some variables to describe the host's package. They do not affect the build.
        if is_for_build && !Project::is_package_variable(&name) {
            variables.insert((name, value));
        }
    }
    variables.hash(&mut hasher);
    hasher.finish()
}
