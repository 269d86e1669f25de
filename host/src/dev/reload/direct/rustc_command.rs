//! How cargo ran rustc for one crate.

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
    /// The name that the author knows the crate by.
    pub fn package(&self) -> &str {
        self.variables.get("CARGO_PKG_NAME").map_or("", |it| it)
    }

    /// What the crate's files are named after, such as `shared-1f77388395f59734`.
    pub fn stem(&self) -> String {
        let name = self.values_of("--crate-name").next().unwrap_or_default();
        name.to_owned() + self.option("extra-filename").unwrap_or_default()
    }

    /// Whether a file is one that the command writes.
    pub fn makes(&self, file: &Path) -> bool {
        let (stem, name) = (self.stem(), file.file_stem().unwrap_or_default());
        name == &*stem || name == &*format!("lib{stem}")
    }

    /// The files of the crates that it uses.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        let externs = self.values_of("--extern");
        externs.filter_map(|it| Some(Path::new(it.split_once('=')?.1)))
    }

    /// Whether the metadata of those is all that it reads.
    pub fn needs_only_metadata(&self) -> bool {
        let mut files = self.dependencies();
        files.all(|it| it.extension() == Some("rmeta".as_ref()))
    }

    /// The value of `-C name=value`.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.values_of("-C").filter_map(|it| it.split_once('='));
        options.find(|it| it.0 == name).map(|it| it.1)
    }

    /// Whether it is a build script, or reads what one has written.
    pub fn has_build_script(&self) -> bool {
        self.variables.contains_key("OUT_DIR") || self.stem().starts_with("build_script_")
    }

    pub fn is_macro(&self) -> bool {
        self.values_of("--crate-type").any(|it| it == "proc-macro")
    }

    /// Whether the program is a wrapper of the author's, such as sccache.
    pub fn is_wrapped(&self) -> bool {
        let is_rustc = Path::new(&self.program).ends_with("rustc");
        !is_rustc || self.arguments.first().is_none_or(|it| it != "--crate-name")
    }

    /// The command, with no arguments yet.
    pub fn bare(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .current_dir(&self.current_folder)
            .envs(&self.variables);
        command
    }

    fn values_of(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        let pairs = self.arguments.array_windows();
        pairs.filter_map(move |[before, value]| (before == flag).then_some(&**value))
    }
}
