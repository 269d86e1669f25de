//! An edit to the host or the kit builds a new host, which takes over.

use std::path::Path;

use checks::*;

/// The fixture with the host's own source.
fn project() -> Project {
    Project::whole_kit("renewal", |files| {
        files.retain(|file, _| !file.starts_with("game"));
        for (from, to) in [
            ("Cargo.toml", "game/Cargo.toml"),
            ("src/lib.rs", LIB),
            ("src/traps.rs", "game/src/traps.rs"),
            ("state.rs", STATE),
        ] {
            files.insert(to.into(), fixture_file(&format!("game/{from}")));
        }
        let exports = Path::new("game/src/exports.rs");
        files.insert(
            exports.into(),
            std::fs::read(template().join(exports)).unwrap(),
        );
        leave_engine_unoptimised(files);
    })
}

#[test]
fn a_new_callback_arrives_with_no_restart_and_a_broken_host_leaves_the_old_one() {
    let (project, display) = (project(), Display::start());
    succeed(&mut project.cargo(&["build", "-p", "host"]));
    project.add(LIB, "update", "state.x = tune!(speed = 1.0);");
    project.add(LIB, "start", "cx.set_title(\"Set in start\"); cx.set_window_size(uvec2(500, 400)); cx.set_resolution(uvec2(100, 50), Scaling::Crisp);");
    let mut host = project.start_in(&display, &["--paused"]);
    let window = display.wait_for_window("Set in start");
    display.xdotool(&format!(
        "windowsize --sync {window} 640 444 windowmove --sync {window} 70 30"
    ));
    for command in ["tune speed 7", "step 5", "speed 0.5", "press Space"] {
        host.ok(command);
    }

    let start = "host/src/dev/app/start.rs";
    let (good, first) = (project.read(start), "let project = Project::find()?;");
    project.edit(start, first, "nope;");
    assert_says(&host.wait_for("build-failed")["message"], start);
    project.write(
        start,
        good.replace(
            first,
            &format!("{first} assert!(project.name().is_empty(), \"oops\");"),
        ),
    );
    assert_says(&host.wait_for("build-failed")["message"], "oops");
    project.set_version(2);
    host.reloaded();
    assert_eq!(host.running_version(), 2);

    // The game is saved first, so its library comes before the host that can load it.
    project.add(LIB, "update", "cx.greet();");
    host.wait_for("build-failed");
    let callback = "greet => Greet { nothing: () }\n/// The title.\n";
    project.edit(
        "shared/kit/src/abi/callbacks.rs",
        "title => Title",
        &format!("{callback}title => Title"),
    );
    let method =
        "\nimpl super::Context<'_> {\n/// Greets.\npub fn greet(&self) { self.host.greet(&()); } }";
    project.write(
        "shared/kit/src/context/window.rs",
        project.read("shared/kit/src/context/window.rs") + method,
    );
    let arm = "Action::Greet { .. } => say!(\"greetings\"),\nAction::Warn {";
    project.edit("host/core/src/engine/actions.rs", "Action::Warn {", arm);
    project.write(start, good);
    // Half a line has been read when the new host takes over.
    host.send("get upd");
    while host.next_event()["event"] != "host-renewed" {}
    host.send("ates\n");
    assert_eq!(host.reply()["value"], 6);

    let status = host.ok("status");
    let status = ["frame", "paused", "speed", "build"].map(|it| status[it].to_string());
    assert_eq!(status, ["6", "true", "0.5", "3"]);
    host.ok("step");
    host.wait_until_it_says("greetings");
    assert_eq!([host.get("starts"), host.get("presses")], [1, 1]);
    assert_eq!(host.get("x"), 7.0);
    assert_eq!(host.screenshot().dimensions(), (100, 50));
    let window = display.wait_for_window("Set in start");
    let place = display.xdotool(&format!("getwindowgeometry --shell {window}"));
    assert_says(place, "X=70\nY=30\nWIDTH=640\nHEIGHT=444");

    // No command is lost or run twice, however many are on their way.
    project.edit(start, first, &format!("{first} say!(\"the third host\");"));
    let mut frame = 7;
    while !host.said().contains("the third host") {
        host.send("step\n".repeat(40));
        for _ in 0..40 {
            frame += 1;
            assert_eq!(host.reply()["frame"], frame);
        }
    }
    assert_eq!(host.get("updates"), frame);

    // The history does not go along, so a host that takes over in the past goes on from the present.
    host.ok("step 3");
    host.ok(&format!("seek {}", frame + 1));
    host.take_events();
    project.edit(start, "the third host", "the fourth host");
    while host.next_event()["event"] != "host-renewed" {}
    assert_eq!(host.get("updates"), frame + 3);
    assert!(host.finish().success());
}
