//! Subsecond and hot-lib-reloader, from crates.io, each with cargo's default profile.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use checks::*;

use crate::contender::{ARRIVED, Contender};
use crate::games::Folder;
use crate::program::Program;

const SUBSECOND: &str = "subsecond = \"=0.7.10\"\ndioxus-devtools = \"=0.7.10\"";

const TICK: &str = "next += std::time::Duration::from_micros(16_667);
    next = next.max(std::time::Instant::now());
    std::thread::sleep(next - std::time::Instant::now());";

/// The generated game of so many lines.
pub fn subsecond(lines: usize) -> Contender {
    let folder = Folder::named("subsecond");
    let _ = fs::remove_dir_all(folder.0.join("game/src"));
    let manifest = package("game", &format!("glam = \"0.34\"\n{SUBSECOND}"));
    folder.write("game/Cargo.toml", format!("[workspace]\n{manifest}"));
    let main = subsecond_main("State::default()", "update(&mut state);");
    folder.write("game/src/main.rs", game(&folder, lines, "") + &main);
    serve(folder)
}

/// Two Torches in one executable, with `shared` as a library. The loop only keeps the five functions
/// reachable, since there is no engine to call them with.
pub fn subsecond_with_two_torches() -> Contender {
    let folder = Folder::named("subsecond-two-torches");
    let mut files = kit_files();
    two_torches::lay_over(&mut files);
    let mut take =
        |file: &str| String::from_utf8(files.remove(&PathBuf::from(file)).unwrap()).unwrap();

    let workspace = take("Cargo.toml");
    let (_, packages) = workspace.split_once("resolver").unwrap();
    let (packages, _) = packages.split_once("[profile.").unwrap();
    let workspace = format!("[workspace]\nmembers = [\"game\"]\nresolver{packages}");
    folder.write("Cargo.toml", workspace);

    let manifest = take("game/Cargo.toml");
    let (_, dependencies) = manifest.split_once("optional = true }\n").unwrap();
    let manifest = package("game", &format!("{SUBSECOND}\n{dependencies}"));
    folder.write("game/Cargo.toml", manifest + "[features]\nship = []\n");

    take("game/src/exports.rs");
    let calls = "std::hint::black_box((&mut state, start as fn(_, _), load as fn(_, _), \
        update as fn(_, _, _), draw as fn(_, _), unload as fn(_, _)));";
    let main = take(LIB).replace("mod exports;", "") + &subsecond_main("0", calls);
    folder.write("game/src/main.rs", main);

    files.retain(|file, _| file.starts_with("game") || file.starts_with("shared"));
    folder.write_all(files);
    serve(folder)
}

/// A patch leaves statics as they are, so a handler says when there is one.
fn subsecond_main(state: &str, calls: &str) -> String {
    format!(
        r#"
static IS_NEW: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(true);
fn main() {{
    use std::sync::atomic::Ordering::SeqCst;
    dioxus_devtools::connect_subsecond();
    subsecond::register_handler(std::sync::Arc::new(|| IS_NEW.store(true, SeqCst)));
    let mut state = {state};
    // With a closure that captures a single reference, patches do not take effect.
    let mut frames = 0_u64;
    let mut next = std::time::Instant::now();
    loop {{
        let is_new = IS_NEW.swap(false, SeqCst);
        subsecond::call(|| {{ frames += 1; {calls} }});
        if is_new {{ println!("{ARRIVED}"); }}
        std::hint::black_box(frames);
        {TICK}
    }}
}}"#
    )
}

fn serve(folder: Folder) -> Contender {
    let game = folder.0.join("game");
    succeed(&mut cargo(&game, &["fetch"]));
    let mut command = Command::new(dx());
    as_a_user(&mut command).current_dir(game);
    let words =
        "serve --hot-patch --addr 127.0.0.1 --open false --interactive false --linux --offline";
    command.args(words.split(' '));
    Contender::new(folder, Program::start(command))
}

/// Subsecond's tool. It is optimised, but not at link time, which would take far longer to install.
fn dx() -> PathBuf {
    let tools = target().join("bench/tools");
    let dx = tools.join("bin/dx");
    if !dx.exists() {
        let words = "install dioxus-cli --version 0.7.10 --locked --features disable-telemetry,no-downloads";
        let mut command = cargo(&template(), &words.split(' ').collect::<Vec<_>>());
        command.env("CARGO_PROFILE_RELEASE_LTO", "off");
        command.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16");
        succeed(command.arg("--root").arg(&tools));
    }
    dx
}

/// The generated game, with both debounces at their lowest.
pub fn hot_lib_reloader(lines: usize) -> Contender {
    let folder = Folder::named("hot-lib-reloader");
    let _ = fs::remove_dir_all(folder.0.join("game/src"));
    let player = package(
        "player",
        "game = { path = \"game\" }\nhot-lib-reloader = \"=0.8.2\"",
    );
    folder.write("Cargo.toml", format!("[workspace]\n{player}"));
    let manifest =
        package("game", "glam = \"0.34\"") + "[lib]\ncrate-type = [\"rlib\", \"dylib\"]\n";
    folder.write("game/Cargo.toml", manifest);
    folder.write(LIB, game(&folder, lines, "#[unsafe(no_mangle)]"));
    let main = format!(
        r#"#[hot_lib_reloader::hot_module(dylib = "game", file_watch_debounce = 1)]
mod hot {{
    pub use game::State;
    #[hot_function]
    pub fn update(state: &mut State) {{}}
}}
fn main() {{
    let mut state = hot::State::default();
    let mut next = std::time::Instant::now();
    loop {{ hot::update(&mut state); {TICK} }}
}}"#
    );
    folder.write("src/main.rs", main);
    succeed(&mut cargo(&folder.0, &["build", "--workspace"]));

    let mut watch = cargo(&folder.0, &["watch", "--ignore-nothing", "-d", "0"]);
    watch.args(["-w", "game/src", "-x", "build -p game"]);
    let mut builder = Program::start(watch);
    builder.wait_for("[Finished running");
    let program = Program::start(cargo(&folder.0, &["run"]));
    let mut contender = Contender::new(folder, program);
    contender.builder = Some(builder);
    contender
}

pub fn package(name: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"
    )
}

/// Writes the modules, and returns the rest of the game.
fn game(folder: &Folder, lines: usize, attribute: &str) -> String {
    let (modules, calls) = folder.write_modules("game/src", lines, "use glam::*;", "PartialEq");
    let fields: String = (0..modules.lines().count())
        .map(|it| format!("    flock{it}: [glam::Vec4; 8],\n"))
        .collect();
    format!(
        "{modules}#[derive(Default)]\npub struct State {{\n{fields}}}\n{attribute}\npub fn update(state: &mut State) {{\n{calls}}}\n"
    )
}
