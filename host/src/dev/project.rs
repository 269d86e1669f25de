//! Finds the project, and where cargo puts its game library.

use std::env::{self, consts};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result};

/// The folders of the game that this host was built for.
#[derive(Clone)]
pub struct Project {
    /// The workspace.
    pub root: PathBuf,
    /// Where cargo put the host, such as `target/debug`. It puts the game there too.
    output: PathBuf,
}

impl Project {
    /// Works from any current folder, and after the project has been moved or copied.
    pub fn find() -> Result<Self> {
        let executable = env::current_exe().context("cannot find the host's own executable")?;
        let here = executable.parent().unwrap_or(&executable);
        let workspace_of = |host: &Path| host.parent().map(Path::to_owned);

        // `cargo run` says where the package is now.
        let run_by_cargo = env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "host");
        let named_by_cargo = match env::var_os("CARGO_MANIFEST_DIR") {
            Some(host) if run_by_cargo => workspace_of(host.as_ref()),
            _ => None,
        };
        // A target folder can be anywhere, even in another project, so the folders round the
        // executable only count if it is no longer in the one where it was built.
        let build = Path::new(env!("OUT_DIR"))
            .ancestors()
            .find(|it| it.ends_with("build"));
        let built_in = build.and_then(Path::parent);
        let built_in = built_in.filter(|it| it.exists());
        let has_moved = built_in.and_then(|it| it.canonicalize().ok()) != here.canonicalize().ok();
        let mut around = Vec::new();
        if has_moved {
            around.extend(here.ancestors().map(Path::to_owned));
        }
        let built_from = workspace_of(env!("CARGO_MANIFEST_DIR").as_ref());

        let mut candidates = named_by_cargo.into_iter().chain(around).chain(built_from);
        let root = candidates.find(|root| root.join("game/Cargo.toml").is_file());
        let root = root.context("cannot find the project; start the host with `cargo run -p host`");
        let is_cargos = here.join(".cargo-lock").exists() || here.join("deps").exists();
        let output = match built_in {
            Some(built_in) if !is_cargos => built_in,
            _ => here,
        };
        Ok(Self {
            root: root?,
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

    /// The host's own files. They are not under `target`, so that they outlive `cargo clean`.
    pub fn data(&self) -> PathBuf {
        self.root.join(".kindling")
    }

    /// The folder that `cargo clean` deletes.
    pub fn target(&self) -> &Path {
        let levels = if self.has_explicit_target() { 2 } else { 1 };
        self.output.ancestors().nth(levels).unwrap_or(&self.output)
    }

    /// The profile that the host was built with, unless that is `dev`.
    pub fn profile(&self) -> Option<&OsStr> {
        self.output.file_name().filter(|it| *it != "debug")
    }

    /// `cargo build -p PACKAGE`, with the profile, target and folder that the host was built with.
    pub fn build_command(&self, package: &str) -> Command {
        let cargo = env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo"));
        let mut command = Command::new(cargo);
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
        // A build script that watches what `cargo run` sets would run again whenever the host and
        // a terminal took turns to build.
        for (name, _) in env::vars_os() {
            if Self::is_of_package(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        command
    }

    /// Whether a variable is one that `cargo run` sets to describe the host's package.
    pub fn is_of_package(variable: &str) -> bool {
        ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
            .iter()
            .any(|it| variable.starts_with(it))
    }

    /// The folder for builds that do without cargo.
    pub fn direct(&self) -> PathBuf {
        self.output.join("kindling")
    }

    /// Makes that folder, which `cargo clean` may have deleted.
    pub fn make_direct(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(self.direct()).map(|()| self.direct())
    }

    /// Where rustc keeps its work between cargo's builds.
    pub fn incremental_cache(&self) -> PathBuf {
        self.output.join("incremental")
    }

    pub fn lock_file(&self) -> PathBuf {
        self.root.join("Cargo.lock")
    }

    /// The files that would configure cargo or choose the toolchain, if they existed.
    pub fn config_files(&self) -> impl Iterator<Item = PathBuf> {
        let home = |variable, default| {
            let home = env::var_os(variable).map(PathBuf::from);
            home.or_else(|| Some(env::home_dir()?.join(default)))
        };
        let cargos = self.root.ancestors().map(|it| it.join(".cargo"));
        let cargos = cargos.chain(home("CARGO_HOME", ".cargo"));
        let rustups = ["rust-toolchain", "rust-toolchain.toml"];
        let rustups = self
            .root
            .ancestors()
            .flat_map(move |it| rustups.map(|name| it.join(name)));
        cargos
            .flat_map(|it| [it.join("config"), it.join("config.toml")])
            .chain(rustups)
            .chain(home("RUSTUP_HOME", ".rustup").map(|it| it.join("settings.toml")))
    }

    /// For each crate that cargo has compiled since then, even in vain, the files that it read.
    pub fn sources_compiled_since(&self, then: SystemTime) -> Vec<Vec<PathBuf>> {
        let is_recent = |entry: &fs::DirEntry| {
            let is_makefile = entry.path().extension().is_some_and(|it| it == "d");
            let modified = || entry.metadata().and_then(|it| it.modified());
            is_makefile && modified().is_ok_and(|it| it >= then)
        };
        let entries = fs::read_dir(self.output.join("deps")).into_iter().flatten();
        let makefiles = entries.flatten().filter(is_recent);
        makefiles
            .map(|it| self.sources_listed_in(&it.path()))
            .collect()
    }

    /// The files that cargo last built the game from, less those of published crates.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.sources_listed_in(&self.library().with_extension("d"))
    }

    /// The files in the first rule of a makefile: `target: first second`.
    pub fn sources_listed_in(&self, makefile: &Path) -> Vec<PathBuf> {
        // A space in a path has a backslash before it.
        let rules = fs::read_to_string(makefile)
            .unwrap_or_default()
            .replace("\\ ", "\0");
        let (_, files) = rules
            .lines()
            .next()
            .and_then(|it| it.split_once(": "))
            .unwrap_or_default();
        let files = files
            .split_whitespace()
            .map(|it| self.root.join(it.replace('\0', " ")));
        files.filter(|it| !it.starts_with(self.target())).collect()
    }

    fn has_explicit_target(&self) -> bool {
        self.output
            .parent()
            .is_some_and(|it| it.ends_with(env!("HOST_TARGET")))
    }
}

/// A path with its `..` worked out by name alone, as cargo does it.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !normal.pop() {
            normal.push(part);
        }
    }
    normal
}
