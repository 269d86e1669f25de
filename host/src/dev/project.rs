//! Finds the project, and where cargo puts its game library.

use std::env::{self, consts};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};

/// Cargo leaves a file of this name in its target folder, and in any separate build folder.
pub const CARGOS_TAG: &str = "CACHEDIR.TAG";

/// The folders of the game that this host was built for.
#[derive(Clone)]
pub struct Project {
    /// The workspace.
    pub root: PathBuf,
    /// Where cargo put the host, such as `target/debug`. It puts the game there too.
    output: PathBuf,
}

impl Project {
    /// Finds the project. This works from any current folder, and after the project is moved or copied.
    pub fn find() -> Result<Self> {
        let executable = env::current_exe().context("cannot find the host's own executable")?;
        let here = executable.parent().unwrap_or(&executable);
        let original = original_output();
        let root = find_root(here, original)
            .context("cannot find the project; start the host with `cargo run -p host`")?;

        // Cargo leaves these two files in its output folder. If neither is here, this executable has
        // been copied out of that folder, so use the folder that it was built in.
        let is_in_output = here.join(".cargo-lock").exists() || here.join("host.d").exists();
        let output = match original {
            Some(original) if !is_in_output => original,
            _ => here,
        };
        Ok(Self {
            root,
            output: output.to_owned(),
        })
    }

    /// The game's name.
    pub fn name(&self) -> String {
        let text = fs::read_to_string(self.name_file()).unwrap_or_default();
        host_core::window::game_name(&text).to_owned()
    }

    pub fn name_file(&self) -> PathBuf {
        self.root.join("game/name.txt")
    }

    /// The library that cargo builds.
    pub fn library(&self) -> PathBuf {
        let name = format!("{}game{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
        self.output.join(name)
    }

    /// The host that cargo builds.
    pub fn host(&self) -> PathBuf {
        self.output.join(format!("host{}", consts::EXE_SUFFIX))
    }

    /// The pictures, sounds and data files.
    pub fn assets(&self) -> PathBuf {
        self.root.join("game/assets")
    }

    /// The recordings that are tests.
    pub fn recordings(&self) -> PathBuf {
        self.root.join("game/recordings")
    }

    /// The host's own files. They are not under `target`, so that they outlive `cargo clean`.
    pub fn data_folder(&self) -> PathBuf {
        self.root.join(".kindling")
    }

    /// The folder that `cargo clean` deletes.
    pub fn target(&self) -> &Path {
        // The output is in `target/debug`, or with `--target` in `target/TRIPLE/debug`.
        let levels = if self.has_explicit_target() { 2 } else { 1 };
        self.output.ancestors().nth(levels).unwrap_or(&self.output)
    }

    /// The cargo profile that the host was built with, or `None` for the default profile, `dev`.
    pub fn profile(&self) -> Option<&OsStr> {
        // The output folder is named after the profile, except that `dev` uses `debug`.
        self.output.file_name().filter(|it| *it != "debug")
    }

    /// The cargo that has started the host, or else the one on the path.
    pub fn cargo() -> PathBuf {
        env::var_os("CARGO").map_or_else(|| "cargo".into(), PathBuf::from)
    }

    /// `cargo build -p PACKAGE`, with the profile, target and folder that the host was built with.
    pub fn build_command(&self, package: &str) -> Command {
        let mut command = Command::new(Self::cargo());
        command
            .current_dir(&self.root)
            .args(["build", "-p", package]);
        command.arg("--target-dir").arg(self.target());
        if let Some(profile) = self.profile() {
            command.arg("--profile").arg(profile);
        }
        if self.has_explicit_target() {
            command.args(["--target", env!("HOST_TARGET")]);
        }
        // Remove the variables that `cargo run` has set, which a build from a terminal would not have.
        // Otherwise, a build script that watches them would run again whenever a build by the host
        // follows one from a terminal, or the other way round.
        for (name, _) in env::vars_os() {
            if Self::is_package_variable(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        command
    }

    /// Whether a variable is one that `cargo run` sets to describe the host's package.
    pub fn is_package_variable(variable: &str) -> bool {
        ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
            .iter()
            .any(|it| variable.starts_with(it))
    }

    /// The folder for direct builds, in which the host runs rustc itself, without cargo.
    pub fn direct(&self) -> PathBuf {
        self.output.join("kindling")
    }

    /// Makes the folder for direct builds, which `cargo clean` may have deleted.
    pub fn make_direct_build_folder(&self) -> io::Result<PathBuf> {
        let folder = self.direct();
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// The folders below which cargo keeps the host's executable. There is usually one, but with
    /// cargo's setting `build.build-dir`, the host is built in one folder and then put in another.
    pub fn build_folders(&self) -> Vec<&Path> {
        let mut folders = vec![self.output.as_path()];
        folders.extend(original_output());
        folders.dedup();
        folders
    }

    /// Whether this file was written by cargo or a build script, going by the folder that it is in.
    pub fn is_generated(&self, file: &Path) -> bool {
        // The project's root, and the folders above it, do not count even if they have cargo's tag.
        let mut folders = file.ancestors().take_while(|it| !self.root.starts_with(it));
        file.starts_with(self.target()) || folders.any(|it| it.join(CARGOS_TAG).exists())
    }

    pub fn lock_file(&self) -> PathBuf {
        self.root.join("Cargo.lock")
    }

    /// Every path where cargo looks for its configuration, whether or not a file is there. Those with
    /// higher precedence come first.
    pub fn config_files(&self) -> Vec<PathBuf> {
        let mut folders: Vec<_> = self.root.ancestors().map(|it| it.join(".cargo")).collect();
        folders.extend(tool_home("CARGO_HOME", ".cargo"));
        let mut files = Vec::new();
        for folder in folders {
            files.push(folder.join("config"));
            files.push(folder.join("config.toml"));
        }
        files
    }

    /// Every path where rustup looks for a choice of toolchain, whether or not a file is there.
    pub fn toolchain_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in self.root.ancestors() {
            files.push(folder.join("rust-toolchain"));
            files.push(folder.join("rust-toolchain.toml"));
        }
        if let Some(folder) = tool_home("RUSTUP_HOME", ".rustup") {
            files.push(folder.join("settings.toml"));
        }
        files
    }

    /// Whether the host was built with `--target TRIPLE`, which puts the output below `target/TRIPLE`.
    fn has_explicit_target(&self) -> bool {
        self.output
            .parent()
            .is_some_and(|it| it.ends_with(env!("HOST_TARGET")))
    }
}

/// The folder in which cargo built the host, if that folder still exists.
fn original_output() -> Option<&'static Path> {
    // `OUT_DIR` is a path such as `target/debug/build/host-1f77/out`, which gives `target/debug`.
    let out_dir = Path::new(env!("OUT_DIR"));
    let build = out_dir.ancestors().find(|it| it.ends_with("build"))?;
    build.parent().filter(|it| it.exists())
}

/// The workspace, for a host whose executable is now in the folder `here`, and was built in the
/// folder `original`.
fn find_root(here: &Path, original: Option<&Path>) -> Option<PathBuf> {
    // The package `host` has its folder directly inside the workspace.
    let workspace_of = |package: &Path| package.parent().map(Path::to_owned);
    let mut candidates = Vec::new();

    // `cargo run` says where the package is now.
    let run_by_cargo = env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "host");
    if run_by_cargo && let Some(package) = env::var_os("CARGO_MANIFEST_DIR") {
        candidates.extend(workspace_of(package.as_ref()));
    }

    // If the executable has moved since it was built, the project may have moved with it, so try the
    // folders above the executable. If it has not moved, those folders are not tried, since a target
    // folder can be anywhere, even in another project.
    let original = original.and_then(|it| it.canonicalize().ok());
    let has_moved = original != here.canonicalize().ok();
    if has_moved {
        candidates.extend(here.ancestors().map(Path::to_owned));
    }

    // The last resort is the place where the package was when the host was compiled.
    candidates.extend(workspace_of(env!("CARGO_MANIFEST_DIR").as_ref()));
    let has_game = |root: &PathBuf| root.join("game/Cargo.toml").is_file();
    candidates.into_iter().find(has_game)
}

/// The folder that `variable` names, or else the folder `default` in the user's home.
fn tool_home(variable: &str, default: &str) -> Option<PathBuf> {
    match env::var_os(variable) {
        Some(folder) => Some(folder.into()),
        None => Some(env::home_dir()?.join(default)),
    }
}

/// Resolves each `..` in a path as cargo does, without looking at the disk or following links.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && normal.file_name().is_some() {
            normal.pop();
        } else {
            // This also keeps a `..` that has no name before it to remove.
            normal.push(part);
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizing_keeps_each_step_out_of_the_current_folder() {
        assert_eq!(normalize("../../a/b/../c".as_ref()), Path::new("../../a/c"));
    }
}
