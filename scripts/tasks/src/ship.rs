//! `cargo ship`: one optimised executable, with the game and its assets inside.

use std::io::{BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::{cargo, root, web};

/// Builds it as the flags say, and prints where it is.
pub fn ship(mut flags: &[&str]) -> Result<()> {
    let (mut features, mut target, mut serve) = ("ship", None, false);
    loop {
        flags = match flags {
            [] => break,
            ["--bundle-sdl", rest @ ..] => {
                features = "ship,bundled-sdl";
                rest
            }
            ["--target", triple, rest @ ..] => {
                target = Some(*triple);
                rest
            }
            [flag @ ("--web" | "--serve"), rest @ ..] => {
                (target, serve) = (Some(web::TARGET), serve || *flag == "--serve");
                rest
            }
            [other, ..] => {
                bail!(
                    "`cargo ship` takes `--web`, `--serve`, `--bundle-sdl` and `--target TRIPLE`, not `{other}`"
                )
            }
        };
    }
    let is_for_web = target == Some(web::TARGET);
    if is_for_web {
        web::require_target()?;
    }
    let built = build(features, target)?;
    let name = fs::read_to_string(root()?.join("game/name.txt")).unwrap_or_default();
    // Its own folder keeps a game called `deps` or `build` out of cargo's way.
    let folder = built
        .parent()
        .context("cargo gave a strange path")?
        .join("out");
    fs::create_dir_all(&folder)?;
    warn_of_unsaved_tunables()?;
    if is_for_web {
        return web::pack(&built, &folder.join(file_name(&name) + "-web.zip"), serve);
    }
    let shipped = folder
        .join(file_name(&name))
        .with_extension(built.extension().unwrap_or_default());
    let _ = fs::remove_file(&shipped);
    fs::copy(&built, &shipped).with_context(|| format!("cannot write {}", shipped.display()))?;
    println!("{}", shipped.display());
    Ok(())
}

fn warn_of_unsaved_tunables() -> Result<()> {
    let unsaved =
        fs::read_to_string(root()?.join(".kindling/autosave.tunables")).unwrap_or_default();
    // The game no longer has those that are commented out.
    let unsaved: Vec<_> = unsaved.lines().filter(|it| !it.starts_with("//")).collect();
    if !unsaved.is_empty() {
        eprintln!(
            "warning: these tunables are unsaved, so the shipped game has the source's values:"
        );
        unsaved.iter().for_each(|line| eprintln!("  {line}"));
    }
    Ok(())
}

/// The manifest lists only the library, so that no everyday build pays for a second kind.
fn build(features: &str, target: Option<&str>) -> Result<PathBuf> {
    let mut command = cargo()?;
    let profile = if target == Some(web::TARGET) {
        "web"
    } else {
        "ship"
    };
    command.args("rustc -p game --lib --crate-type bin --profile".split(' '));
    command.args([
        profile,
        "--features",
        features,
        "--message-format",
        "json-render-diagnostics",
    ]);
    // Its output is passed on through a pipe.
    command.args(std::io::stderr().is_terminal().then_some("--color=always"));
    command.args(target.map(|it| format!("--target={it}")));
    if target.map_or(cfg!(target_env = "msvc"), |it| it.ends_with("-msvc")) {
        // Otherwise a player would need Visual C++'s runtime DLL.
        add_rustflag(&mut command, "-Ctarget-feature=+crt-static", |it| {
            env::var(it).ok()
        });
    }
    if target.map_or(cfg!(target_os = "macos"), |it| it.ends_with("-darwin")) {
        // See `host/src/stack.rs`. 512 MiB is the most that macOS allows.
        command.args(["--", "-Clink-arg=-Wl,-stack_size,0x20000000"]);
    }
    if target == Some(web::TARGET) {
        command.args(["--", web::STACK_FLAG]);
    }
    let mut cargo = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start cargo")?;
    let said = BufReader::new(cargo.stderr.take().expect("it is piped"))
        .lines()
        .map_while(Result::ok);
    let culprit = std::thread::spawn(|| {
        let culprits = said
            .inspect(|it| eprintln!("{it}"))
            .filter_map(|it| Some(web::culprit(&it)?.to_owned()));
        culprits.last()
    });
    let output = cargo.wait_with_output()?;
    if let (Ok(Some(name)), Some(web::TARGET)) = (culprit.join(), target) {
        bail!(
            "the crate `{name}` does not build for the web; its errors are above. If it is a dependency, \
             `cargo tree -i {name} --target {}` shows what needs it, and it may have a feature for the web",
            web::TARGET
        );
    }
    ensure!(output.status.success(), "cargo failed ({})", output.status);
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let game = messages
        .flatten()
        .find(|it| it["reason"] == "compiler-artifact" && it["target"]["name"] == "game");
    let path = game.as_ref().and_then(|it| it["filenames"][0].as_str());
    Ok(path.context("cargo did not say where the game is")?.into())
}

/// Gives every crate one more flag. Cargo takes its flags from the first of these places that has
/// any, so that is where it has to go.
fn add_rustflag(cargo: &mut Command, flag: &str, variable: impl Fn(&str) -> Option<String>) {
    for (name, separator) in [("CARGO_ENCODED_RUSTFLAGS", "\x1f"), ("RUSTFLAGS", " ")] {
        if let Some(flags) = variable(name) {
            let separator = if flags.is_empty() { "" } else { separator };
            cargo.env(name, format!("{flags}{separator}{flag}"));
            return;
        }
    }
    // It holds for any target. Under a key that the author's own settings use, the two could clash.
    cargo.args([
        "--config",
        &format!("target.'cfg(not(any()))'.rustflags=['{flag}']"),
    ]);
}

/// The game's name, less what some system would not allow in a file's.
fn file_name(name: &str) -> String {
    let words = name
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    if name.is_empty() {
        "game".to_owned()
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_static_runtime_joins_whatever_flags_the_author_has_set() {
        let command_with = |set: &[(&str, &str)]| {
            let mut cargo = Command::new("cargo");
            let variable = |name: &str| Some(set.iter().find(|it| it.0 == name)?.1.to_owned());
            add_rustflag(&mut cargo, "-Cours", variable);
            cargo
        };
        let both = [("CARGO_ENCODED_RUSTFLAGS", "-Ca"), ("RUSTFLAGS", "-Cb")];
        for (set, name, flags) in [
            (&both[..], both[0].0, "-Ca\x1f-Cours"),
            (&both[1..], "RUSTFLAGS", "-Cb -Cours"),
            (&[("RUSTFLAGS", "")], "RUSTFLAGS", "-Cours"),
        ] {
            assert!(
                command_with(set)
                    .get_envs()
                    .eq([(name.as_ref(), Some(flags.as_ref()))])
            );
        }
        let cargo = command_with(&[]);
        assert!(
            cargo
                .get_args()
                .any(|it| it.to_string_lossy().ends_with("rustflags=['-Cours']"))
        );
    }
}
