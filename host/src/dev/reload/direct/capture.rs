//! Learns how cargo runs rustc for each of the author's crates, by standing between the two.
//!
//! Only a run that succeeds is stored. So whatever depends on a known crate is known too, since
//! cargo compiled it in the same run.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

use super::rustc_command::RustcCommand;
use crate::dev::project::Project;
use crate::dev::reload::inputs::Inputs;
use crate::files::write_atomically;

/// Set, to the folder to write in, when this executable is cargo's `RUSTC_WRAPPER`.
pub const NOTES: &str = "KINDLING_NOTES";
/// The user's own wrapper, which still gets its turn.
const NEXT_WRAPPER: &str = "KINDLING_NEXT_WRAPPER";
const WRAPPER: &str = "RUSTC_WRAPPER";

/// All that has been learnt under one configuration.
#[derive(Serialize, Deserialize)]
pub struct KnownCommands {
    /// See [`config_hash`].
    pub config_hash: u64,
    /// By [`RustcCommand::stem`].
    pub commands: BTreeMap<String, RustcCommand>,
}

impl KnownCommands {
    /// What is stored, if it holds for the configuration as it is now.
    pub fn read(project: &Project, inputs: &Inputs) -> Self {
        let config_hash = config_hash(project, inputs);
        let stored = read_json::<Self>(&Self::file(project));
        let stored = stored.filter(|it| it.config_hash == config_hash);
        Self {
            config_hash,
            commands: stored.map(|it| it.commands).unwrap_or_default(),
        }
    }

    fn file(project: &Project) -> PathBuf {
        project.direct().join("commands.json")
    }
}

/// One run of cargo that is being watched.
pub struct RustcCapture {
    notes: TempDir,
    settings_hash: u64,
}

impl RustcCapture {
    /// `None` if that would silently replace a wrapper that is not set by its own variable.
    pub fn new(project: &Project, inputs: &Inputs) -> Option<Self> {
        let notes = tempfile::tempdir().ok();
        Some(Self {
            notes: notes.filter(|_| !has_configured_wrapper(project))?,
            settings_hash: settings_hash(project, inputs),
        })
    }

    /// Makes a cargo command run rustc through `host`, which is this executable.
    pub fn attach(&self, cargo: &mut Command, host: &Path) {
        cargo.envs(env::var_os(WRAPPER).map(|it| (NEXT_WRAPPER, it)));
        cargo.env(WRAPPER, host).env(NOTES, self.notes.path());
        // Cargo's notes on the compiler depend on the wrapper, and other cargos should keep theirs.
        cargo.env("CARGO_CACHE_RUSTC_INFO", "0");
    }

    /// Stores what was learnt, unless a setting changed while cargo ran.
    pub fn store(&self, project: &Project, inputs: &Inputs) -> Result<()> {
        if self.settings_hash != settings_hash(project, inputs) {
            return Ok(());
        }
        let mut known = KnownCommands::read(project, inputs);
        let notes = fs::read_dir(&self.notes)?.flatten();
        for mut rustc in notes.filter_map(|it| read_json::<RustcCommand>(&it.path())) {
            rustc.variables.retain(|name, value| {
                ![NOTES, NEXT_WRAPPER, WRAPPER, "CARGO_MAKEFLAGS"].contains(&&**name)
                    && (Project::is_of_package(name) || env::var(name).as_ref() != Ok(value))
            });
            known.commands.insert(rustc.stem(), rustc);
        }
        write_json(&KnownCommands::file(project), &known)
    }
}

/// The wrapper: notes its command if that is for one of the author's crates, and runs it.
pub fn wrap(notes: &Path) -> Result<ExitCode> {
    let next = env::var_os(NEXT_WRAPPER).filter(|it| !it.is_empty());
    let words: Vec<_> = next.into_iter().chain(env::args_os().skip(1)).collect();
    let (program, arguments) = words.split_first().context("cargo named no compiler")?;
    // Cargo silences the warnings of every crate that it has downloaded. With `[patch]`, such a
    // crate may yet use one of the author's.
    let is_wanted = |rustc: &RustcCommand| {
        let is_noted = |file: &Path| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            notes
                .join(name.strip_prefix("lib").unwrap_or(&name))
                .exists()
        };
        !rustc.arguments.iter().any(|it| it == "--cap-lints") || rustc.dependencies().any(is_noted)
    };
    if let Some(rustc) = describe(program, arguments).filter(is_wanted) {
        let _ = write_json(&notes.join(rustc.stem()), &rustc);
    }
    let status = Command::new(program).args(arguments).status();
    let status = status.with_context(|| {
        let program = program.display();
        format!(
            "cannot start `{program}`; check that it is installed, and `{WRAPPER}` if that is set"
        )
    })?;
    let code = status.code().map_or(1, |it| it.clamp(0, 255) as u8);
    Ok(ExitCode::from(code.max(u8::from(!status.success()))))
}

fn describe(program: &OsString, arguments: &[OsString]) -> Option<RustcCommand> {
    // Cargo also asks rustc questions.
    arguments.iter().find(|it| *it == "--out-dir")?;
    let text = |it: &OsString| it.to_str().map(str::to_owned);
    let variables = env::vars_os().filter_map(|(name, value)| text(&name).zip(text(&value)));
    Some(RustcCommand {
        program: text(program)?,
        arguments: arguments.iter().map(text).collect::<Option<_>>()?,
        variables: variables.collect(),
        current_folder: env::current_dir().ok()?,
        package_folder: fs::canonicalize(env::var_os("CARGO_MANIFEST_DIR")?).ok()?,
    })
}

/// A hash of all that decides how cargo runs rustc.
pub fn config_hash(project: &Project, inputs: &Inputs) -> u64 {
    let mut hasher = Xxh3::with_seed(settings_hash(project, inputs));
    fs::read(project.lock_file()).ok().hash(&mut hasher);
    hasher.finish()
}

/// The part of that which cargo itself does not change.
fn settings_hash(project: &Project, inputs: &Inputs) -> u64 {
    let mut hasher = Xxh3::new();
    for file in inputs.manifests().into_iter().chain(project.config_files()) {
        fs::read(&file).ok().hash(&mut hasher);
        file.with_file_name("build.rs").exists().hash(&mut hasher);
    }
    let matters = |name: &str| {
        (name.starts_with("CARGO") || name.starts_with("RUST")) && !Project::is_of_package(name)
    };
    let variables: BTreeSet<_> = env::vars_os()
        .filter(|it| matters(&it.0.to_string_lossy()))
        .collect();
    let installed = env::var_os("CARGO").and_then(|it| fs::metadata(it).ok()?.modified().ok());
    (&project.root, variables, installed).hash(&mut hasher);
    hasher.finish()
}

pub fn has_configured_wrapper(project: &Project) -> bool {
    env::var_os("CARGO_BUILD_RUSTC_WRAPPER").is_some()
        || project
            .config_files()
            .any(|it| fs::read_to_string(it).is_ok_and(|it| it.contains("rustc-wrapper")))
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write_json(file: &Path, value: &impl Serialize) -> Result<()> {
    Ok(write_atomically(file, &serde_json::to_vec(value)?)?)
}
