//! Learns how cargo runs rustc for `shared` and `game`, by standing between the two.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

use crate::dev::project::Project;
use crate::files::write_atomically;

/// Set, to the folder to write in, when this executable is cargo's `RUSTC_WRAPPER`.
pub const NOTES: &str = "KINDLING_NOTES";
/// The user's own wrapper, which still gets its turn.
const NEXT_WRAPPER: &str = "KINDLING_NEXT_WRAPPER";
const WRAPPER: &str = "RUSTC_WRAPPER";
const CRATES: [&str; 2] = ["shared", "game"];

/// One run of rustc.
#[derive(Serialize, Deserialize)]
pub struct RustcCommand {
    /// The program, and then its arguments.
    pub words: Vec<String>,
    /// What cargo added to the environment.
    pub variables: BTreeMap<String, String>,
    /// See [`config_hash`].
    config_hash: Option<u64>,
}

impl RustcCommand {
    /// What was last learnt about a crate, if it holds for this configuration.
    pub fn read(project: &Project, name: &str, config_hash: u64) -> Option<Self> {
        Self::read_in(&project.direct(), name).filter(|it| it.config_hash == Some(config_hash))
    }

    fn read_in(folder: &Path, name: &str) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(name).with_extension("json")).ok()?).ok()
    }

    fn write_in(&self, folder: &Path, name: &str) -> Result<()> {
        fs::create_dir_all(folder)?;
        let file = folder.join(name).with_extension("json");
        Ok(write_atomically(&file, &serde_json::to_vec(self)?)?)
    }
}

/// One run of cargo that is being watched.
pub struct RustcCapture {
    notes: TempDir,
    settings: Option<u64>,
}

impl RustcCapture {
    /// Makes a cargo command run rustc through `host`, which is this executable.
    pub fn start(cargo: &mut Command, project: &Project, host: &Path) -> Option<Self> {
        if has_other_wrapper(project) {
            return None;
        }
        let notes = tempfile::tempdir().ok()?;
        cargo.envs(env::var_os(WRAPPER).map(|it| (NEXT_WRAPPER, it)));
        cargo.env(WRAPPER, host).env(NOTES, notes.path());
        // Cargo's notes on the compiler depend on the wrapper, and other cargos should keep theirs.
        cargo.env("CARGO_CACHE_RUSTC_INFO", "0");
        Some(Self {
            notes,
            settings: settings(project),
        })
    }

    /// Stores what was learnt, unless a setting changed while cargo ran.
    pub fn finish(&self, project: &Project) {
        let config_hash = config_hash(project).filter(|_| self.settings == settings(project));
        for name in CRATES {
            if let Some(mut rustc) = RustcCommand::read_in(self.notes.path(), name) {
                let is_ours =
                    |name: &str| [NOTES, NEXT_WRAPPER, WRAPPER, "CARGO_MAKEFLAGS"].contains(&name);
                rustc.variables.retain(|name, value| {
                    !is_ours(name)
                        && (Project::is_of_package(name) || env::var(name).as_ref() != Ok(value))
                });
                rustc.config_hash = config_hash;
                let _ = rustc.write_in(&project.direct(), name);
            }
        }
    }
}

/// The wrapper: notes its command if that is for one of the two crates, and runs it.
pub fn wrap(notes: &Path) -> Result<ExitCode> {
    let next = env::var_os(NEXT_WRAPPER).filter(|it| !it.is_empty());
    let words: Vec<_> = next.into_iter().chain(env::args_os().skip(1)).collect();
    let name = env::var("CARGO_CRATE_NAME").unwrap_or_default();
    let folder = env::var_os("CARGO_MANIFEST_DIR").and_then(|it| fs::canonicalize(it).ok());
    if CRATES.contains(&&*name) && folder == fs::canonicalize(&name).ok() {
        let text = |it: OsString| it.into_string().ok();
        let variables = env::vars_os()
            .filter_map(|(name, value)| text(name).zip(text(value)))
            .collect();
        if let Some(words) = words.iter().cloned().map(text).collect() {
            let _ = RustcCommand {
                words,
                variables,
                config_hash: None,
            }
            .write_in(notes, &name);
        }
    }
    let (program, arguments) = words.split_first().context("cargo named no compiler")?;
    let status = Command::new(program).args(arguments).status()?;
    let code = status.code().map_or(1, |it| it.clamp(0, 255) as u8);
    Ok(ExitCode::from(code.max(u8::from(!status.success()))))
}

/// A hash of all that decides how cargo runs rustc, or `None` if that cannot be known.
pub fn config_hash(project: &Project) -> Option<u64> {
    let mut hasher = Xxh3::new();
    settings(project)?.hash(&mut hasher);
    let sources = project.sources();
    let folders: BTreeSet<_> = sources
        .iter()
        .flat_map(|it| it.ancestors().skip(1))
        .collect();
    let manifests = folders.iter().map(|it| it.join("Cargo.toml"));
    manifests
        .chain([project.lock_file()])
        .filter_map(|it| fs::read(it).ok())
        .for_each(|it| it.hash(&mut hasher));
    Some(hasher.finish())
}

/// The part of that which cargo itself does not change.
fn settings(project: &Project) -> Option<u64> {
    let mut hasher = Xxh3::new();
    let manifests =
        ["Cargo.toml", "game/Cargo.toml", "shared/Cargo.toml"].map(|it| project.root.join(it));
    for file in manifests.into_iter().chain(project.config_files()) {
        fs::read(file).ok().hash(&mut hasher);
    }
    let matters = |name: &str| {
        (name.starts_with("CARGO") || name.starts_with("RUST")) && !Project::is_of_package(name)
    };
    let variables: BTreeSet<_> = env::vars_os()
        .filter(|it| matters(&it.0.to_string_lossy()))
        .collect();
    let installed = env::var_os("CARGO").and_then(|it| fs::metadata(it).ok()?.modified().ok());
    (&project.root, variables, installed).hash(&mut hasher);
    // Only cargo knows when a build script must run again.
    let has_script = CRATES
        .iter()
        .any(|it| project.root.join(it).join("build.rs").exists());
    (!has_script).then(|| hasher.finish())
}

/// Ours would silently replace a wrapper that is not set by its own variable.
fn has_other_wrapper(project: &Project) -> bool {
    env::var_os("CARGO_BUILD_RUSTC_WRAPPER").is_some()
        || project
            .config_files()
            .any(|it| fs::read_to_string(it).is_ok_and(|it| it.contains("rustc-wrapper")))
}
