//! A real window, under Xvfb.

use checks::*;

#[test]
fn the_window_its_focus_and_a_held_key_outlast_a_reload() {
    let (project, display) = (Project::fixture(), Display::start());
    let mut host = project.start_in(&display, &[]);
    let window = display.focus_window();
    let title = || display.xdotool(&format!("getwindowname {window}"));
    eventually("the title is the game's name", || title() == "Fixture");

    display.xdotool("key space");
    eventually("the press arrives", || host.get("presses") == 1);
    display.xdotool("keydown Right");
    eventually("the player moves", || host.get("x") != 0.0);

    let lock = project.hold_builds();
    project.set_version(2);
    eventually("the title shows the build", || {
        title() == "Fixture (building…)"
    });
    drop(lock);
    host.wait_for("loaded");

    assert_eq!(display.xdotool("getwindowfocus"), window);
    host.ok("pause");
    let x = host.get("x").as_f64().unwrap();
    assert_eq!(host.running_version(), 2);
    assert_eq!(host.get("x"), x + 1.0);
    assert_eq!(host.get("presses"), 1);
}
