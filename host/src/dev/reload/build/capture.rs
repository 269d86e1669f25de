//! Learns how cargo runs rustc for each of the author's crates. Cargo is told to run this executable
//! as a wrapper for rustc. The wrapper writes each rustc command to a file, called a *note*, and then
//! runs the command.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::rustc_command::RustcCommand;
use crate::dev::project::Project;

/// The environment variable that names the folder for the notes. It is set when this executable runs
/// as cargo's `RUSTC_WRAPPER`.
pub const NOTES: &str = "KINDLING_NOTES";

/// This variable names the author's own wrapper, if there is one. Our wrapper runs rustc through it.
const NEXT_WRAPPER: &str = "KINDLING_NEXT_WRAPPER";

const WRAPPER: &str = "RUSTC_WRAPPER";

/// These variables mean something only during one run of cargo, so they are dropped as a note is read.
const ONE_RUN_VARIABLES: [&str; 4] = [NOTES, NEXT_WRAPPER, WRAPPER, "CARGO_MAKEFLAGS"];

/// The host's side: a folder, in which the wrapper leaves a note for each crate.
pub(super) struct Capture {
    notes: TempDir,
}

impl Capture {
    pub fn new() -> io::Result<Self> {
        let notes = tempfile::tempdir()?;
        Ok(Self { notes })
    }

    /// Makes a cargo command run rustc through `host`, which is this executable.
    pub fn attach(&self, cargo: &mut Command, host: &Path) {
        if let Some(authors_wrapper) = env::var_os(WRAPPER) {
            cargo.env(NEXT_WRAPPER, authors_wrapper);
        }
        cargo.env(WRAPPER, host);
        cargo.env(NOTES, self.notes.path());
        // Cargo caches facts about the compiler, and would overwrite that cache on seeing a new
        // wrapper. So this run does not use the cache, which then stays valid for cargo's other runs.
        cargo.env("CARGO_CACHE_RUSTC_INFO", "0");
    }

    /// What has been noted so far.
    pub fn commands(&self) -> Vec<RustcCommand> {
        let Ok(entries) = fs::read_dir(&self.notes) else {
            return Vec::new();
        };
        let notes = entries.flatten();
        notes.filter_map(|it| read_note(&it.path())).collect()
    }
}

fn read_note(file: &Path) -> Option<RustcCommand> {
    let json = fs::read(file).ok()?;
    let mut rustc: RustcCommand = serde_json::from_slice(&json).ok()?;
    // The note has the wrapper's whole environment. Only the variables that cargo has set are kept.
    rustc.variables.retain(|name, value| {
        let is_inherited_from_host = env::var(name).as_ref() == Ok(value);
        // A variable such as `CARGO_PKG_VERSION` is cargo's even if the host has the same value, since
        // `cargo run` sets those for the host too.
        let is_from_cargo = Project::is_package_variable(name) || !is_inherited_from_host;
        is_from_cargo && !ONE_RUN_VARIABLES.contains(&name.as_str())
    });
    Some(rustc)
}

/// The wrapper's side: runs the command that cargo has given it. If that command compiles one of the
/// author's crates, a note is written first.
pub fn wrap(notes: &Path) -> Result<ExitCode> {
    let authors_wrapper = env::var_os(NEXT_WRAPPER).filter(|it| !it.is_empty());
    // The command is the author's wrapper if there is one, then rustc, then rustc's arguments.
    let mut words = Vec::from_iter(authors_wrapper);
    words.extend(env::args_os().skip(1));
    let (program, arguments) = words.split_first().context("cargo named no compiler")?;
    if let Some(rustc) = describe(program, arguments)
        && is_wanted(&rustc, notes)
    {
        let json = serde_json::to_vec(&rustc)?;
        let _ = fs::write(notes.join(rustc.stem()), json);
    }

    let status = Command::new(program).args(arguments).status();
    let status = status.with_context(|| {
        let program = program.display();
        format!(
            "cannot start `{program}`; check that it is installed, and `{WRAPPER}` if that is set"
        )
    })?;
    let code = status.code().and_then(|it| u8::try_from(it).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Whether a crate needs a note. The author's crates do. So does a downloaded crate that depends on
/// one of the author's, which can happen through `[patch]`.
fn is_wanted(rustc: &RustcCommand, notes: &Path) -> bool {
    // Cargo passes `--cap-lints` for every crate that it has downloaded, to silence its warnings.
    let is_downloaded = rustc.arguments.iter().any(|it| it == "--cap-lints");
    // If a dependency's file is `libshared-1f77.rlib`, its note is the file `shared-1f77`.
    let is_noted = |file: &Path| {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let stem = name.strip_prefix("lib").unwrap_or(&name);
        notes.join(stem).exists()
    };
    !is_downloaded || rustc.dependencies().any(is_noted)
}

/// The note for this run of rustc. Returns `None` if the run compiles nothing, or if it cannot be
/// described, as when an argument is not valid UTF-8.
fn describe(program: &OsString, arguments: &[OsString]) -> Option<RustcCommand> {
    // A command with no `--out-dir` compiles nothing: cargo is only asking rustc a question.
    if arguments.iter().all(|it| it != "--out-dir") {
        return None;
    }
    let as_utf8 = |it: &OsString| it.to_str().map(str::to_owned);
    // A variable is left out unless both its name and its value are valid UTF-8.
    let variables = env::vars_os().filter_map(|(name, value)| as_utf8(&name).zip(as_utf8(&value)));
    let package_folder = env::var_os("CARGO_MANIFEST_DIR")?;
    Some(RustcCommand {
        program: as_utf8(program)?,
        arguments: arguments.iter().map(as_utf8).collect::<Option<_>>()?,
        variables: variables.collect(),
        current_folder: env::current_dir().ok()?,
        package_folder: fs::canonicalize(package_folder).ok()?,
    })
}
