//! Subsecond and hot-lib-reloader, from crates.io, on the generated games.

use std::process::Command;

use checks::*;

use crate::games::Folder;
use crate::program::Program;

/// A reloader that is running a game at 60 Hz.
pub struct Peer {
    pub folder: Folder,
    pub program: Program,
    _builder: Option<Program>,
}

impl Peer {
    pub fn new(folder: Folder, program: Program) -> Self {
        Self {
            folder,
            program,
            _builder: None,
        }
    }
}

/// As the kit's.
const PROFILE: &str = "
[profile.dev]
opt-level = 1
lto = \"off\"
[profile.dev.package.\"*\"]
debug = false
";
const TICK: &str = "next += std::time::Duration::from_micros(16_667);
    next = next.max(std::time::Instant::now());
    std::thread::sleep(next - std::time::Instant::now());";

pub fn subsecond(lines: usize) -> Peer {
    let (folder, tools) = (Folder::named("subsecond"), target().join("bench/tools"));
    if !tools.join("bin/dx").exists() {
        let words = "install dioxus-cli --version 0.7.10 --locked --features disable-telemetry,no-downloads --root";
        let mut command = cargo(&template(), &words.split(' ').collect::<Vec<_>>());
        succeed(command.arg(&tools));
    }
    let dependencies = "glam = \"0.34\"\nsubsecond = \"=0.7.10\"\ndioxus-devtools = \"=0.7.10\"";
    folder.write(
        "game/Cargo.toml",
        format!("[workspace]\n{}{PROFILE}", package("game", dependencies)),
    );
    // With a closure that captures a single reference, patches do not take effect.
    let main = format!(
        "fn main() {{
    dioxus_devtools::connect_subsecond();
    let (mut state, mut frames, mut next) = (State::default(), 0_u64, std::time::Instant::now());
    loop {{ subsecond::call(|| {{ frames += 1; update(&mut state) }}); std::hint::black_box(frames); {TICK} }}
}}"
    );
    folder.write("game/src/main.rs", game(&folder, lines, "") + &main);
    succeed(&mut cargo(&folder.0.join("game"), &["fetch"]));
    let mut command = Command::new(tools.join("bin/dx"));
    as_a_user(&mut command).current_dir(folder.0.join("game"));
    command.args(
        "serve --hot-patch --addr 127.0.0.1 --open false --interactive false --linux --offline"
            .split(' '),
    );
    Peer::new(folder, Program::start(command))
}

/// With both of its debounces at their lowest.
pub fn hot_lib_reloader(lines: usize) -> Peer {
    let folder = Folder::named("hot-lib-reloader");
    let dependencies = "game = { path = \"game\" }\nhot-lib-reloader = \"=0.8.2\"";
    folder.write(
        "Cargo.toml",
        format!("[workspace]\n{}{PROFILE}", package("player", dependencies)),
    );
    folder.write(
        "game/Cargo.toml",
        package("game", "glam = \"0.34\"") + "[lib]\ncrate-type = [\"rlib\", \"dylib\"]\n",
    );
    folder.write(
        "game/src/lib.rs",
        game(&folder, lines, "#[unsafe(no_mangle)]"),
    );
    let main = format!(
        r#"#[hot_lib_reloader::hot_module(dylib = "game", file_watch_debounce = 1)]
mod hot {{
    pub use game::State;
    #[hot_function]
    pub fn update(state: &mut State) {{}}
}}
fn main() {{
    let (mut state, mut next) = (hot::State::default(), std::time::Instant::now());
    loop {{ hot::update(&mut state); {TICK} }}
}}"#
    );
    folder.write("src/main.rs", main);
    succeed(&mut cargo(&folder.0, &["build", "--workspace"]));
    let mut builder = Program::start(cargo(
        &folder.0,
        &[
            "watch",
            "--ignore-nothing",
            "-d",
            "0",
            "-w",
            "game/src",
            "-x",
            "build -p game",
        ],
    ));
    builder.wait_for("[Finished running");
    Peer {
        program: Program::start(cargo(&folder.0, &["run"])),
        folder,
        _builder: Some(builder),
    }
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
