//! The tour of a Windows host under wine, which builds the game with a Windows cargo and rustc.
//!
//! Such a toolchain has no C compiler for SDL, so the host itself is built here, with MinGW.

use std::fs;
use std::process::Command;

use checks::*;

const WINDOWS: &str = "x86_64-pc-windows-gnu";

/// As `relay PROGRAM`, it stands in for a Windows script, since wine cannot interrupt the reading of a
/// Unix pipe. Otherwise it stands in for cargo: asked for the host, it replaces the executable as the
/// linker and cargo would.
const STAND_IN: &str = r#"
use std::{env, fs, io, process, thread};
fn main() {
    if let [_, relay, program, flags @ ..] = &env::args().collect::<Vec<_>>()[..] && relay == "relay" {
        let mut host = process::Command::new(program).args(flags).stdin(process::Stdio::piped()).spawn().unwrap();
        let mut input = host.stdin.take().unwrap();
        thread::spawn(move || io::copy(&mut io::stdin(), &mut input));
        process::exit(host.wait().unwrap().code().unwrap());
    }
    if !env::args().any(|it| it == "host") {
        let status = process::Command::new("cargo").args(env::args().skip(1)).env_remove("CARGO").status();
        process::exit(status.unwrap().code().unwrap());
    }
    fs::write("target/debug/deps/host.exe", fs::read("tmp/next.exe").unwrap()).unwrap();
    fs::remove_file("target/debug/host.exe").unwrap();
    fs::hard_link("target/debug/deps/host.exe", "target/debug/host.exe").unwrap();
}"#;

/// Gives a project a Windows host, and the crates that a cargo with no network needs.
pub fn install(project: &Project) {
    let build = ["build", "-p", "host", "--target", WINDOWS];
    succeed(cargo(&template(), &build).env("CARGO_TARGET_DIR", target()));
    let built = target().join(WINDOWS).join("debug/host.exe");
    let [linked, run] =
        ["deps/host.exe", "host.exe"].map(|it| project.path("target/debug").join(it));
    fs::create_dir_all(linked.parent().unwrap()).unwrap();
    let _ = [&linked, &run].map(fs::remove_file);
    fs::copy(&built, project.temporary("next.exe")).unwrap();
    fs::copy(&built, &linked).unwrap();
    fs::hard_link(linked, run).unwrap();
    project.write("host/Cargo.toml", "");
    // The toolchain may be a little older than the host needs.
    project.edit(
        "Cargo.toml",
        "rust-version = ",
        "rust-version = \"1.90\" # ",
    );

    let sources =
        succeed(&mut project.cargo(&["vendor", "--respect-source-config", "target/vendor"]));
    project.write(
        ".cargo/config.toml",
        project.read(".cargo/config.toml") + &sources,
    );
    project.write("tmp/stand_in.rs", STAND_IN);
    print!("{}", succeed(wine(project).args(["rustc", "--version"])));
    succeed(wine(project).args(["rustc", "--edition=2024", "stand_in.rs"]));
}

/// The command for that host.
pub fn host(project: &Project) -> Command {
    let mut command = wine(project);
    let cargo = format!("Z:{}", project.temporary("stand_in.exe").display());
    command.env("CARGO", cargo);
    command.args(["stand_in.exe", "relay", r"..\target\debug\host.exe"]);
    command
}

/// An edit to the host, while a command is half read.
pub fn hand_over(project: &Project, host: &mut Host) {
    for edit in 1..=2 {
        let updates = host.get("updates");
        host.send("get upd");
        project.write("host/edited.rs", edit.to_string());
        host.wait_for("host-renewed");
        host.send("ates\n");
        assert_eq!(host.reply()["value"], updates);
        host.wait_for("loaded");
        host.ok("step");
    }
    println!("two new hosts took over, each after cargo had replaced the running executable");
}

fn wine(project: &Project) -> Command {
    let mut command = project.prepare(Command::new("wine"));
    // These name this system's toolchain.
    for variable in ["CARGO", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"] {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C.UTF-8");
    command
}
