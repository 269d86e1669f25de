//! Builds the game as an executable, with cargo.

use std::env;
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::{ChildStderr, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::project::cargo;
use crate::web;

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
            add_rustflag(&mut command, flag, |name| env::var(name).ok());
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

/// Gives rustc one more flag, for every crate. Cargo looks for flags in two environment variables and
/// then in its configuration. It uses only the first place that is set, so the new flag must go there.
///
/// `read_env` reads an environment variable. It is a parameter so that tests can replace it.
fn add_rustflag(cargo: &mut Command, flag: &str, read_env: impl Fn(&str) -> Option<String>) {
    for (name, separator) in [("CARGO_ENCODED_RUSTFLAGS", "\x1f"), ("RUSTFLAGS", " ")] {
        if let Some(flags) = read_env(name) {
            let separator = if flags.is_empty() { "" } else { separator };
            cargo.env(name, format!("{flags}{separator}{flag}"));
            return;
        }
    }
    // Neither variable is set, so the flag goes in the configuration. `cfg(not(any()))` is true of every
    // target. Its odd spelling keeps the key from clashing with one in the author's own configuration.
    cargo.args([
        "--config",
        &format!("target.'cfg(not(any()))'.rustflags=['{flag}']"),
    ]);
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn command_with(variables: &[(&str, &str)]) -> Command {
        let variables: HashMap<_, _> = variables.iter().copied().collect();
        let mut cargo = Command::new("cargo");
        add_rustflag(&mut cargo, "-Cours", |name| {
            Some(variables.get(name)?.to_string())
        });
        cargo
    }

    #[track_caller]
    fn assert_sets_only(cargo: &Command, name: &str, flags: &str) {
        let set: Vec<_> = cargo.get_envs().collect();
        assert_eq!(set, [(name.as_ref(), Some(flags.as_ref()))]);
    }

    #[test]
    fn a_flag_joins_the_variable_that_cargo_will_read() {
        let encoded = "CARGO_ENCODED_RUSTFLAGS";
        let with_both = command_with(&[(encoded, "-Ca"), ("RUSTFLAGS", "-Cb")]);
        assert_sets_only(&with_both, encoded, "-Ca\x1f-Cours");
        let with_one = command_with(&[("RUSTFLAGS", "-Cb")]);
        assert_sets_only(&with_one, "RUSTFLAGS", "-Cb -Cours");
        assert_sets_only(&command_with(&[("RUSTFLAGS", "")]), "RUSTFLAGS", "-Cours");
    }

    #[test]
    fn with_no_variable_a_flag_goes_in_the_configuration() {
        let cargo = command_with(&[]);
        let last = cargo.get_args().last().unwrap().to_string_lossy();
        assert!(last.ends_with("rustflags=['-Cours']"));
    }
}
