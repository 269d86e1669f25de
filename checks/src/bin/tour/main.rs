//! A tour of all that differs between systems: every kind of edit, and each fault.
//!
//! With `--window` it opens a real window, and edits a shader too. With `--wine` it does all that
//! on Linux with a Windows host, and has that renew itself.

mod wine;

use std::fs;

use checks::*;

const RELOADS: u32 = 20;
/// A trap, its kind of fault, and whether every system can say where it happened.
const FAULTS: [(&str, &str, bool); 12] = [
    ("panic", "panic", true),
    ("segfault", "crash", true),
    ("overflow", "crash", true),
    ("loop", "hang", true),
    ("deadlock", "hang", true),
    ("thread panic", "panic", true),
    ("thread segfault", "crash", true),
    ("thread overflow", "crash", false),
    ("abort", "crash", false),
    ("allocation", "crash", false),
    ("exit", "exit", false),
    // Windows cannot tell this from an exit.
    ("killed", "", false),
];

fn main() {
    let has_flag = |flag| std::env::args().any(|it| it == flag);
    let display = has_flag("--wine").then(Display::start);
    let has_window = has_flag("--window") || display.is_some();
    let project = &Project::fixture_in(if display.is_some() {
        "wine"
    } else {
        "fixtures"
    });
    write_game(project);
    display.iter().for_each(|_| wine::install(project));
    let start = || {
        let mut command = match &display {
            Some(_) => wine::host(project),
            None => project.host_command(&[]),
        };
        let own = display.as_ref().map(|it| it.name.clone());
        command.envs(
            own.or(std::env::var("DISPLAY").ok())
                .map(|it| ("DISPLAY", it)),
        );
        command.args(["--control", "--paused"]);
        let mut host = Host::spawn(command.args((!has_window).then_some("--headless")));
        host.wait_for("loaded");
        host
    };

    // The second run compiles unchanged crates once more, which has damaged rustc's cache on Windows.
    let mut host = start();
    project.add(STATE, "items", "// Saved.");
    host.reloaded();
    assert!(host.finish().success());
    let mut host = start();
    code_edits(project, &mut host);
    other_edits(project, &mut host);
    if has_window {
        shader(project, &mut host, display.as_ref());
    }
    // A host from MinGW cannot read the debug information of a game from MSVC. A panic needs none.
    faults(project, &mut host, |kind| {
        display.is_none() || kind == "panic"
    });
    display
        .iter()
        .for_each(|_| wine::hand_over(project, &mut host));
    assert!(host.finish().success());
    let entries = fs::read_dir(project.path(".kindling")).unwrap().flatten();
    // Wine keeps a deleted file for as long as it is open, and with it an empty folder.
    let entries = entries.filter(|it| display.is_none() || fs::remove_dir(it.path()).is_err());
    let mut left: Vec<_> = entries.map(|it| it.file_name()).collect();
    left.sort();
    assert_eq!(
        left,
        [
            "autosave.snapshot",
            "faults",
            "name.txt",
            "previous.snapshot"
        ]
    );
    println!("passed");
}

fn write_game(project: &Project) {
    // Cargo is to compile each crate under the host's eyes, as in a new game.
    let _ = ["game.dll", "libgame.so", "libgame.dylib"]
        .map(|it| fs::remove_file(project.path("target/debug").join(it)));
    project.add(STATE, "fields", "pub bag: Vec<u32>,");
    project.add_crate("rules", "", "pub fn prize() -> u32 { 1 }");
    project.write("game/assets/deep/note.txt", "1");
    project.write(
        "game/assets/tint.glsl",
        "vec4 shade(vec2 uv, vec4 tint) { return vec4(1, 0, 0, 1); }",
    );
    project.write(
        "game/src/deep/mod.rs",
        "pub fn speed() -> u32 { shared::tune!(speed = 1) }",
    );
    project.add(LIB, "items", "mod deep;");
    let update = r#"state.x = cx.assets().text("deep/note.txt").len() as f32;
        state.presses = deep::speed();
        state.bag = vec![rules::prize()];"#;
    project.add(LIB, "update", update);
    let draw = r#"let tint = shared::shader::Shader::new("tint.glsl");
        canvas.with_shader(tint, |it| it.circle(vec2(320.0, 180.0), 100.0, Color::WHITE));"#;
    project.add(LIB, "draw", draw);
}

fn code_edits(project: &Project, host: &mut Host) {
    for version in 2..2 + RELOADS {
        project.set_version(version);
        host.reloaded();
        assert_eq!(host.running_version(), version);
    }
    println!("{RELOADS} reloads");

    project.add(STATE, "first", "#[live(default = 7)] pub luck: u8,");
    print!("{}", host.reloaded());
    assert_eq!([host.get("luck"), host.get("updates")], [7, RELOADS]);

    project.edit("rules/src/lib.rs", "1", "nope");
    assert_says(&host.wait_for("build-failed")["message"], "nope");
    project.edit("rules/src/lib.rs", "nope", "2");
    host.reloaded();
    host.ok("step");
    assert_eq!(host.get("bag[0]"), 2);
    let said = host.said();
    assert!(!said.contains("through cargo"), "{said}");
    let mended = said.matches("incremental cache").count();
    println!(
        "an error and its fix in a second crate; all without cargo, and the cache was mended {mended} times"
    );
}

fn other_edits(project: &Project, host: &mut Host) {
    project.write("game/assets/deep/note.txt", "123");
    host.wait_for("asset");
    project.edit("game/src/deep/mod.rs", "speed = 1", "speed = 5");
    host.wait_for("tuned");
    host.ok("step");
    assert_eq!((host.get("x"), host.get("presses")), (3.0.into(), 5.into()));
    println!("an asset and a literal, in subfolders");

    project.edit("game/Cargo.toml", "ship = []", "ship = []\nextra = []");
    host.reloaded();
    println!("a manifest");
}

fn shader(project: &Project, host: &mut Host, display: Option<&Display>) {
    let shows = |host: &mut Host, color| {
        assert_eq!(host.screenshot()[(320, 180)].0, color);
        if let Some(display) = display {
            eventually("the screen shows it", || {
                display.screenshot()[(640, 360)].0 == color
            });
        }
    };
    shows(host, [255, 0, 0]);
    project.edit("game/assets/tint.glsl", "1, 0, 0", "0, 1, 0");
    host.wait_for("asset");
    shows(host, [0, 255, 0]);
    println!("a shader, in an OpenGL window");
}

fn faults(project: &Project, host: &mut Host, can_locate: impl Fn(&str) -> bool) {
    for (trap, kind, is_located) in FAULTS {
        let updates = host.get("updates");
        project.set_trap(&format!("update {trap}"));
        host.error("step");
        let fault = host.wait_for("fault");
        println!(
            "{trap}: {} {} at {}",
            fault["kind"], fault["message"], fault["location"]
        );
        assert_says(&fault["kind"], kind);
        if is_located && can_locate(kind) {
            assert_says(&fault["location"], "game/src/traps.rs:");
        }
        assert_eq!(host.get("updates"), updates);
        project.set_trap("");
        host.ok("resume");
        host.ok("step");
    }
}
