//! A real gdb, in batch mode.

use std::process::Command;

use checks::*;

fn breakpoint(project: &Project) -> String {
    let line = project
        .read(LIB)
        .lines()
        .position(|it| it.contains("state.version = VERSION"));
    format!("break game/src/lib.rs:{}", line.unwrap() + 1)
}

fn gdb(project: &Project, commands: &[&str]) -> Command {
    let mut gdb = project.prepare(Command::new("gdb"));
    gdb.args([
        "--batch",
        "--nx",
        "-iex",
        "set debuginfod enabled off",
        "-ex",
        "set breakpoint pending on",
    ]);
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    gdb
}

#[test]
fn under_gdb_a_breakpoint_is_hit_before_and_after_a_reload() {
    let project = Project::fixture();
    let (print, edit) = ("print *state", "shell cp edited.rs ../game/src/lib.rs");
    project.write(
        "tmp/edited.rs",
        project.edited(LIB, "state.loads += 1;", "state.loads += 100;"),
    );
    let commands = [
        &breakpoint(&project),
        "run",
        print,
        edit,
        "condition 1 state.loads > 100",
        "continue",
        print,
        "kill",
    ];
    let mut gdb = gdb(&project, &commands);
    let printed = succeed(
        gdb.arg("--args")
            .arg(project.executable())
            .arg("--headless"),
    );
    assert_says(&printed, "starts: 1, loads: 1, unloads: 0");
    assert_says(&printed, "starts: 1, loads: 101, unloads: 1");
}

#[test]
fn a_breakpoint_in_an_attached_runner_is_not_a_hang() {
    let project = Project::fixture();
    let mut host = project.start(&["--hang-timeout", "0.5"]);
    host.ok("resume");
    // The stop has to outlast the timeout, so here a sleep is the very thing under test.
    let commands = [
        &breakpoint(&project),
        "continue",
        "shell sleep 1.5",
        "print state.starts",
        "detach",
    ];
    let printed = succeed(gdb(&project, &commands).args(["-p", &host.runner().to_string()]));
    assert_says(printed, "$1 = 1");
    host.ok("step");
}
