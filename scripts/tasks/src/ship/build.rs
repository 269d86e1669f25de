//! Builds the game as an executable, with cargo.

use std::fs;
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_config2::Config;
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::project::{cargo, root};
use crate::{asset_folder, web};

/// What to build.
pub struct Build<'a> {
    /// The target triple, or `None` to build for this system.
    pub target: Option<&'a str>,
    /// Whether to build SDL from source and link it into the executable.
    pub bundles_sdl: bool,
    /// The id under which the player's saves are kept.
    pub game_id: &'a str,
}

impl Build<'_> {
    /// Builds the game, and returns where the executable is.
    pub fn run(&self) -> Result<PathBuf> {
        let mut command = self.command()?;
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start cargo")?;
        let messages = child.stderr.take().expect("it is piped");
        // Both pipes must be read at the same time, since cargo would stall if either filled up.
        let printer = std::thread::spawn(|| print_messages(messages));
        let output = child.wait_with_output()?;
        let failed_crate = printer.join().unwrap_or_default();
        if let Some(name) = failed_crate
            && self.is_for_web()
        {
            bail!(
                "the crate `{name}` does not build for the web; its errors are above. If it is a dependency, \
                 `cargo tree -i {name} --target {}` shows what needs it, and it may have a feature for the web",
                web::TARGET
            );
        }
        ensure!(output.status.success(), "cargo failed ({})", output.status);
        executable_in(&output.stdout).context("cargo did not say where the game is")
    }

    pub fn is_for_web(&self) -> bool {
        self.target == Some(web::TARGET)
    }

    /// The command that builds the game's library as an executable. The manifest does not list an
    /// executable, since that would slow down every build in development.
    fn command(&self) -> Result<Command> {
        let mut command = cargo()?;
        command.args(["rustc", "-p", "game", "--lib", "--crate-type=bin"]);
        command.arg("--message-format=json-render-diagnostics");
        let profile = if self.is_for_web() { "web" } else { "ship" };
        command.args(["--profile", profile]);
        command.arg("--features=ship");
        if self.bundles_sdl {
            command.arg("--features=bundled-sdl");
        }
        command.env("KINDLING_GAME_ID", self.game_id);
        let assets_hash = hash_of_folder(&root()?.join("game/assets"));
        command.env("KINDLING_ASSETS_HASH", assets_hash.to_string());
        if std::io::stderr().is_terminal() {
            // Cargo writes to a pipe here, so it would leave out the colours unless asked.
            command.arg("--color=always");
        }
        let mut is_for_msvc = cfg!(target_env = "msvc");
        let mut is_for_mac = cfg!(target_os = "macos");
        if let Some(target) = self.target {
            command.arg(format!("--target={target}"));
            is_for_msvc = target.ends_with("-msvc");
            is_for_mac = target.ends_with("-darwin");
        }
        if is_for_msvc {
            // Link the C runtime statically, or a player would need Visual C++'s runtime DLL.
            let flag = "-Ctarget-feature=+crt-static";
            let flags = rustflags_with(flag, &Config::load_with_cwd(root()?)?, self.target)?;
            command.env("CARGO_ENCODED_RUSTFLAGS", flags);
        }
        if is_for_mac {
            // The stack gets 512 MiB, the most that macOS allows. See `host/src/stack.rs`.
            command.args(["--", "-Clink-arg=-Wl,-stack_size,0x20000000"]);
        }
        if self.is_for_web() {
            command.args(["--", web::STACK_FLAG]);
        }
        Ok(command)
    }
}

/// Prints cargo's messages. If they say that any crates failed to build, returns the last one's name.
fn print_messages(messages: ChildStderr) -> Option<String> {
    let mut failed_crate = None;
    for line in BufReader::new(messages).lines().map_while(Result::ok) {
        eprintln!("{line}");
        if let Some(name) = web::failed_crate(&line) {
            failed_crate = Some(name.to_owned());
        }
    }
    failed_crate
}

/// Finds the path of the game's executable in the JSON messages that cargo has printed.
fn executable_in(json_lines: &[u8]) -> Option<PathBuf> {
    let is_game =
        |it: &Value| it["reason"] == "compiler-artifact" && it["target"]["name"] == "game";
    let messages = serde_json::Deserializer::from_slice(json_lines).into_iter();
    let game = messages.flatten().find(is_game)?;
    let file = game["filenames"][0].as_str()?;
    Some(file.into())
}

/// A hash of the content of all the assets in a folder. A file that cannot be read counts as empty.
fn hash_of_folder(folder: &Path) -> u64 {
    let mut hasher = Xxh3::new();
    for path in asset_folder::list(folder).files.values() {
        let content = fs::read(path).unwrap_or_default();
        hasher.update(&xxh3_64(&content).to_le_bytes());
    }
    hasher.digest()
}

/// The author's own flags for rustc with one more after them, encoded for `CARGO_ENCODED_RUSTFLAGS`. That
/// variable overrides every other source of flags, so it must repeat the author's.
fn rustflags_with(flag: &str, config: &Config, target: Option<&str>) -> Result<String> {
    let target = match target {
        Some(target) => target,
        None => config.host_triple()?,
    };
    let mut flags = config.rustflags(target)?.unwrap_or_default();
    flags.push(flag);
    Ok(flags.encode()?)
}

#[cfg(test)]
mod tests {
    use cargo_config2::ResolveOptions;

    use super::*;

    const TARGET: &str = "x86_64-pc-windows-msvc";

    fn flags_for(config_text: &str, variables: &[(&str, &str)]) -> String {
        let project = tempfile::tempdir().unwrap();
        let folder = project.path().join(".cargo");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("config.toml"), config_text).unwrap();
        let options = ResolveOptions::default().env(variables.iter().copied());
        let config = Config::load_with_options(project.path(), options.cargo_home(None)).unwrap();
        let encoded = rustflags_with("-Cours", &config, Some(TARGET)).unwrap();
        encoded.replace('\x1f', " ")
    }

    #[test]
    fn the_authors_flags_stay_wherever_they_are_set() {
        let for_all = "build.rustflags = ['-Cbuild']";
        let for_target = format!("{for_all}\ntarget.{TARGET}.rustflags = ['-Ctarget']");
        assert_eq!(flags_for("", &[]), "-Cours");
        assert_eq!(flags_for(for_all, &[]), "-Cbuild -Cours");
        assert_eq!(flags_for(&for_target, &[]), "-Ctarget -Cours");
        let variables = [("RUSTFLAGS", "-Cvariable")];
        assert_eq!(flags_for(for_all, &variables), "-Cvariable -Cours");
    }

    #[test]
    fn the_hash_of_the_assets_goes_by_their_content() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("art")).unwrap();
        let hash_with = |content| {
            fs::write(folder.path().join("art/hero.png"), content).unwrap();
            hash_of_folder(folder.path())
        };
        assert_eq!(hash_with("old"), hash_with("old"));
        assert_ne!(hash_with("old"), hash_with("new"));
    }
}
