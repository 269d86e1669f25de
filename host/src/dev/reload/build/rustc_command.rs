//! The command with which cargo ran rustc for one crate. A direct build runs it again, without cargo.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

/// One run of rustc.
#[derive(Serialize, Deserialize)]
pub struct RustcCommand {
    pub program: String,
    pub arguments: Vec<String>,
    /// What cargo added to the environment.
    pub variables: BTreeMap<String, String>,
    pub current_folder: PathBuf,
    /// The folder of the crate's manifest, with no links in its path.
    pub package_folder: PathBuf,
}

impl RustcCommand {
    /// The package's name, as in its `Cargo.toml`. The author knows the crate by this name.
    pub fn package(&self) -> &str {
        self.variables
            .get("CARGO_PKG_NAME")
            .map_or("", String::as_str)
    }

    /// What the crate's files are named after, such as `shared-1f77388395f59734`.
    pub fn stem(&self) -> String {
        let name = self.values_of("--crate-name").next().unwrap_or_default();
        let suffix = self.option("extra-filename").unwrap_or_default();
        format!("{name}{suffix}")
    }

    /// Whether a file is one that the command writes.
    pub fn makes(&self, file: &Path) -> bool {
        let stem = self.stem();
        let name = file.file_stem().unwrap_or_default();
        name == stem.as_str() || name == format!("lib{stem}").as_str()
    }

    /// The `.d` file, in which rustc lists the files that it has read. This is the one that cargo's build
    /// writes, not the one from a direct build.
    pub fn dep_info(&self) -> Option<PathBuf> {
        let folder = Path::new(self.values_of("--out-dir").next()?);
        Some(folder.join(self.stem() + ".d"))
    }

    /// The compiled files of the crates that this crate uses.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        // Each is given as `--extern name=file`.
        self.values_of("--extern").filter_map(|it| {
            let (_, file) = it.split_once('=')?;
            Some(Path::new(file))
        })
    }

    /// Whether this crate needs only its dependencies' metadata, which rustc writes before their code.
    /// If so, it can start to compile before they have finished.
    pub fn needs_only_metadata(&self) -> bool {
        let mut files = self.dependencies();
        files.all(|it| it.extension() == Some("rmeta".as_ref()))
    }

    /// The value of the first `-C name=value`.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.values_of("-C");
        options.find_map(|option| {
            let after_name = option.strip_prefix(name)?;
            after_name.strip_prefix('=')
        })
    }

    /// Whether the crate's package has a build script. The command may be for that script itself.
    pub fn has_build_script(&self) -> bool {
        self.variables.contains_key("OUT_DIR") || self.stem().starts_with("build_script_")
    }

    pub fn is_game(&self) -> bool {
        self.package() == "game" && self.has_crate_type("cdylib")
    }

    pub fn is_macro(&self) -> bool {
        self.has_crate_type("proc-macro")
    }

    /// Whether the crate is from outside the workspace. Cargo compiles such a crate in the crate's
    /// own folder, and any other in the workspace's root.
    pub fn is_outside_workspace(&self) -> bool {
        let folder = self.current_folder.canonicalize();
        folder.is_ok_and(|it| it == self.package_folder)
    }

    /// Whether the program is a wrapper of the author's, such as sccache.
    pub fn is_wrapped(&self) -> bool {
        let is_named_rustc = Path::new(&self.program).ends_with("rustc");
        // Cargo's arguments for rustc begin with `--crate-name`. A wrapper's begin with rustc's path.
        let first_argument = self.arguments.first();
        let has_rustc_arguments = first_argument.is_some_and(|it| it == "--crate-name");
        !is_named_rustc || !has_rustc_arguments
    }

    /// A `Command` with this one's program, folder and variables, but with no arguments yet.
    pub fn bare(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.current_folder);
        command.envs(&self.variables);
        command
    }

    fn has_crate_type(&self, kind: &str) -> bool {
        self.values_of("--crate-type").any(|it| it == kind)
    }

    /// The argument that follows each use of `flag`.
    fn values_of(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        let pairs = self.arguments.array_windows();
        let with_flag = pairs.filter(move |[before, _]| before == flag);
        with_flag.map(|[_, value]| value.as_str())
    }
}
