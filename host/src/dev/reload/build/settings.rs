//! What the author has set in the workspace's manifest and in cargo's configuration.

use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

use super::rustc_command::RustcCommand;
use crate::dev::project::Project;

pub struct Settings {
    manifest: Table,
    /// Cargo's configuration files, from the highest precedence to the lowest.
    configs: Vec<Table>,
    /// Whether the profile is `dev`. Any other profile counts as the author's own choice, so the host
    /// changes none of that profile's settings.
    is_dev_profile: bool,
}

impl Settings {
    pub fn read(project: &Project) -> Self {
        let configs = project.config_files();
        Self {
            manifest: read_table(&project.root.join("Cargo.toml")),
            configs: configs.iter().map(|it| read_table(it)).collect(),
            is_dev_profile: project.profile().is_none(),
        }
    }

    /// Whether cargo's configuration names a wrapper for rustc. The host's own wrapper would replace
    /// that one, since the variable `RUSTC_WRAPPER` takes precedence.
    pub fn has_wrapper(&self) -> bool {
        if let Some(wrapper) = env::var_os("CARGO_BUILD_RUSTC_WRAPPER") {
            return !wrapper.is_empty();
        }
        let mut configs = self.configs.iter();
        let wrapper = configs.find_map(|it| it.get("build")?.get("rustc-wrapper")?.as_str());
        wrapper.is_some_and(|it| !it.is_empty())
    }

    /// Whether the author has said how much debug information a crate gets.
    pub fn has_chosen_debug_info(&self, rustc: &RustcCommand) -> bool {
        !self.is_dev_profile
            || env::var_os("CARGO_PROFILE_DEV_DEBUG").is_some()
            || self.dev_profiles().any(|it| it.get("debug").is_some())
            || self.is_set_for_package("debug", rustc)
    }

    /// Whether the author has said how much a crate is optimised. An `opt-level` for the whole `dev`
    /// profile does not count.
    pub fn has_chosen_opt_level(&self, rustc: &RustcCommand) -> bool {
        // Cargo puts its own `opt-level` before `--out-dir`, and the flags from `RUSTFLAGS` after it.
        let mut later_flags = rustc.arguments.iter().skip_while(|it| *it != "--out-dir");
        let is_in_rustflags = later_flags.any(|it| it == "-O" || it.contains("opt-level="));
        !self.is_dev_profile || is_in_rustflags || self.is_set_for_package("opt-level", rustc)
    }

    /// Whether `key` is set in a table `[profile.dev.package.PATTERN]` that applies to this crate.
    fn is_set_for_package(&self, key: &str, rustc: &RustcCommand) -> bool {
        let profiles = self.dev_profiles();
        let packages = profiles.filter_map(|it| it.get("package")?.as_table());
        packages.flatten().any(|(pattern, settings)| {
            // A pattern may have a version after the package's name, as in `name@1.0` or `name:1.0`.
            let name = pattern.split(['@', ':']).next();
            let is_named = name == Some(rustc.package());
            // To cargo, `*` means every package that is not in the workspace.
            let applies = is_named || (pattern == "*" && rustc.is_outside_workspace());
            applies && settings.get(key).is_some()
        })
    }

    fn dev_profiles(&self) -> impl Iterator<Item = &Value> {
        let tables = self.configs.iter().chain([&self.manifest]);
        tables.filter_map(|it| it.get("profile")?.get("dev"))
    }
}

/// A file that is missing or broken counts as empty. Cargo will say what is wrong with it.
fn read_table(file: &Path) -> Table {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.parse().unwrap_or_default()
}
