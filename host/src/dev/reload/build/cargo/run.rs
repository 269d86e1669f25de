//! One run of cargo, and what it reports as JSON.

use std::env::consts::DLL_EXTENSION;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use crate::dev::reload::build::diagnostics::{Diagnostics, RustcMessage};
use crate::dev::reload::processes::{Exit, OnSave, Processes};

pub struct CargoRun {
    pub exit: Exit,
    /// What cargo has built, or found up to date.
    artifacts: Vec<Artifact>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum CargoMessage {
    CompilerMessage {
        message: RustcMessage,
    },
    CompilerArtifact(Artifact),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

/// Runs `cargo build` to its end, even if the code is saved again meanwhile. Cargo's messages are added
/// to `diagnostics`, and shown as they arrive.
pub fn run_cargo(
    mut cargo: Command,
    processes: &Processes,
    diagnostics: &mut Diagnostics,
) -> CargoRun {
    cargo.arg("--message-format=json-diagnostic-rendered-ansi");
    if io::stderr().is_terminal() {
        cargo.arg("--color=always");
    }
    let mut artifacts = Vec::new();
    let result = processes.run(cargo, OnSave::Finish, |line| {
        match serde_json::from_str(line) {
            Ok(CargoMessage::CompilerMessage { message }) => diagnostics.add_message(message),
            Ok(CargoMessage::CompilerArtifact(artifact)) => {
                artifacts.push(artifact);
                return;
            }
            Ok(CargoMessage::Other) => return,
            // A line that is not JSON is cargo's own text.
            Err(_) => diagnostics.add_line(line),
        }
        diagnostics.show();
    });
    let exit = result.unwrap_or_else(|error| {
        diagnostics.add_line(&format!("error: cannot run cargo: {error}"));
        diagnostics.show();
        Exit::Failed
    });
    CargoRun { exit, artifacts }
}

impl CargoRun {
    /// Where cargo has put the game's library.
    pub fn library(&self) -> Option<&PathBuf> {
        let game = self.artifacts.iter().find(|it| it.is_game())?;
        let mut files = game.filenames.iter();
        files.find(|it| it.extension() == Some(DLL_EXTENSION.as_ref()))
    }

    /// The `.d` files, which list a crate's sources, for all the author's crates except the game.
    pub fn dep_infos(&self) -> impl Iterator<Item = PathBuf> {
        let artifacts = self.artifacts.iter();
        // A package's id begins with `path+` if it comes from a local folder, not from a download.
        let local = artifacts.filter(|it| it.package_id.starts_with("path+") && !it.is_game());
        local.filter_map(Artifact::dep_info)
    }
}

impl Artifact {
    fn is_game(&self) -> bool {
        self.target.name == "game"
    }

    /// The file that lists this artifact's sources: `shared-1f77.d` for `libshared-1f77.rlib`.
    fn dep_info(&self) -> Option<PathBuf> {
        // On Windows, a procedural macro's library has no `lib` prefix, so only the extension differs.
        let same_name = self.filenames.first()?.with_extension("d");
        if same_name.exists() {
            return Some(same_name);
        }
        let name = same_name.file_name()?.to_str()?;
        let without_lib = name.strip_prefix("lib")?;
        Some(same_name.with_file_name(without_lib))
    }
}
