//! A tour of all that differs between systems: reloads, a migration, each fault and an asset.
//!
//! With `--wine` it builds for Windows and runs that under wine, where cargo cannot follow, so the
//! game is built from outside.

use std::fs;
use std::process::Command;

use checks::*;

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const RELOADS: u32 = 50;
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

struct Tour {
    project: Project,
    is_in_wine: bool,
}

fn main() {
    let tour = Tour {
        project: Project::fixture(),
        is_in_wine: std::env::args().any(|it| it == "--wine"),
    };
    let project = &tour.project;
    project.write("game/assets/deep/note.txt", "1");
    project.add(
        LIB,
        "update",
        r#"state.x = cx.assets().text("deep/note.txt").len() as f32;"#,
    );
    project.write(
        "game/src/deep/mod.rs",
        "pub fn speed() -> u32 { shared::tune!(speed = 1) }",
    );
    project.add(LIB, "items", "mod deep;");
    project.add(LIB, "update", "state.presses = deep::speed();");
    let mut host = tour.start();

    for version in 2..2 + RELOADS {
        project.set_version(version);
        tour.reloaded(&mut host);
        assert_eq!(host.running_version(), version);
    }
    println!("{RELOADS} reloads");

    project.add(STATE, "first", "#[live(default = 7)] pub luck: u8,");
    print!("{}", tour.reloaded(&mut host));
    assert_eq!([host.get("luck"), host.get("updates")], [7, RELOADS]);

    project.write("game/assets/deep/note.txt", "123");
    host.wait_for("asset");
    project.edit("game/src/deep/mod.rs", "speed = 1", "speed = 5");
    host.wait_for("tuned");
    host.ok("step");
    assert_eq!((host.get("x"), host.get("presses")), (3.0.into(), 5.into()));
    println!("an asset and a literal, in subfolders");

    faults(project, &mut host);
    assert!(host.finish().success());
    let entries = fs::read_dir(project.path(".kindling")).unwrap().flatten();
    let mut left: Vec<_> = entries.map(|it| it.file_name()).collect();
    left.sort();
    assert_eq!(left, ["autosave.snapshot", "faults"]);
    println!("passed");
}

fn faults(project: &Project, host: &mut Host) {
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
        if is_located {
            assert_says(&fault["location"], "game/src/traps.rs:");
        }
        assert_eq!(host.get("updates"), updates);
        project.set_trap("");
        host.ok("resume");
        host.ok("step");
    }
}

impl Tour {
    fn start(&self) -> Host {
        if !self.is_in_wine {
            return self.project.start(&[]);
        }
        succeed(
            cargo(&template(), &["build", "-p", "host", "--target", WINDOWS])
                .env("CARGO_TARGET_DIR", target()),
        );
        self.build_for_wine();
        let file = format!("{WINDOWS}/debug/host.exe");
        let executable = self.project.path("target").join(&file);
        fs::copy(target().join(file), &executable).unwrap();
        let mut command = Command::new("wine");
        command
            .arg(executable)
            .args(["--headless", "--control", "--paused", "--no-build"]);
        let mut host = Host::spawn(&mut self.project.prepare(command));
        host.wait_for("loaded");
        host
    }

    fn reloaded(&self, host: &mut Host) -> String {
        if self.is_in_wine {
            self.build_for_wine();
        }
        host.reloaded()
    }

    fn build_for_wine(&self) {
        succeed(
            &mut self
                .project
                .cargo(&["build", "-p", "game", "--target", WINDOWS]),
        );
    }
}
