//! What a newcomer may be missing.

use std::fs;

use checks::*;

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_names_headless_rather_than_run_unseen() {
    let output = Project::fixture()
        .host_command(&["--no-build"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&output.stderr), "--headless");
}

#[test]
fn with_no_library_the_host_builds_one() {
    let project = Project::fixture();
    let _ = fs::remove_file(project.library());
    assert_eq!(project.start(&[]).running_version(), 1);
}

#[test]
fn a_stale_library_is_rebuilt_before_start_runs() {
    let project = Project::fixture();
    project.build();
    project.add(LIB, "start", "state.x = 5.0;");
    assert_eq!(project.start(&[]).get("x"), 5.0);
}

#[test]
fn with_no_build_it_waits_and_says_for_what() {
    let project = Project::fixture();
    let _ = fs::remove_file(project.library());
    let mut host = project.spawn(&["--no-build"]);
    host.wait_until_it_says(&format!("waiting for {}", project.library().display()));
    assert_says(host.error("step"), "no library has loaded");
    project.build();
    assert_eq!(host.events_until("loaded").len(), 1);
    assert_eq!(host.running_version(), 1);
}

#[test]
fn a_release_host_for_a_named_target_builds_and_finds_the_same_kind_of_game() {
    let project = Project::fixture();
    let version = succeed(&mut project.cargo(&["-vV"]));
    let triple = version
        .lines()
        .find_map(|it| it.strip_prefix("host: "))
        .unwrap();
    let output = project
        .path("target/else where")
        .join(triple)
        .join("release");
    fs::create_dir_all(&output).unwrap();
    fs::write(output.join("host.d"), "").unwrap();
    let executable = output.join(project.executable().file_name().unwrap());
    fs::rename(project.executable(), &executable).unwrap();
    project.set_version(12);

    let mut command = project.prepare(std::process::Command::new(executable.clone()));
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    let mut host = Host::spawn(command.args(["--headless", "--control", "--paused"]));
    host.wait_for("loaded");
    assert_eq!(host.running_version(), 12);
    assert_says(host.said(), "`release` profile");
    assert!(output.join(project.library().file_name().unwrap()).exists());
    fs::remove_file(executable).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn without_sdl_the_script_installs_it_or_prints_the_command() {
    use std::os::unix::fs::PermissionsExt;

    let tools = tempfile::tempdir().unwrap();
    let fake = |name: &str, body: &str| {
        fs::write(tools.path().join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(tools.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    fake("pkg-config", "exit 1");
    fake("sudo", "exit 1");
    fake("apt-get", r#"echo "ran apt-get $*""#);
    fake("cargo", r#"echo "ran cargo" >&2"#);
    let run = |user: &str| {
        fake("id", &format!("echo {user}"));
        let mut script = std::process::Command::new(template().join("scripts/run"));
        let output = script
            .env("PATH", format!("{}:/usr/bin:/bin", tools.path().display()))
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };

    let (succeeded, said) = run("1000");
    assert!(!succeeded && !said.contains("ran "), "{said}");
    assert_says(&said, "sudo sh -c \"apt-get update");
    assert_says(&said, " libsdl2-dev");

    let (succeeded, said) = run("0");
    assert!(succeeded, "{said}");
    assert_says(said, "libsdl2-dev\nran cargo");
}
