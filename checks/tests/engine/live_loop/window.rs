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

    let lock = project.hold_cargo();
    project.edit("game/Cargo.toml", "ship = []", "ship = []\nextra = []");
    eventually("the title shows the build", || {
        title() == "Fixture (building…)"
    });
    project.set_version(2);
    drop(lock);
    host.wait_for("loaded");

    assert_eq!(display.xdotool("getwindowfocus"), window);
    host.ok("pause");
    let x = host.get("x").as_f64().unwrap();
    assert_eq!(host.running_version(), 2);
    assert_eq!(host.get("x"), x + 1.0);
    assert_eq!(host.get("presses"), 1);
}

#[test]
fn a_window_is_fitted_to_the_part_of_the_screen_that_it_may_use() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(LIB, "update", "cx.set_window_size(uvec2(900, 900));");
    let mut command = project.host_command(&["--control", "--paused"]);
    // As with a task bar of 90 at the top.
    command.env("SDL_DISPLAY_USABLE_BOUNDS", "0,90,1280,630");
    let mut host = Host::spawn(command.env("DISPLAY", &display.name));
    host.wait_for("loaded");
    let window = display.focus_window();
    let has_geometry = |expected: &str| {
        let geometry = display.xdotool(&format!("getwindowgeometry --shell {window}"));
        geometry.replace('\n', " ").contains(expected)
    };
    // A crisp picture of 640 by 360 does not fit twice, so it gets a window of its own size.
    eventually("it fits", || has_geometry("WIDTH=640 HEIGHT=360"));
    host.ok("step");
    eventually("it fits again", || {
        has_geometry("Y=90 WIDTH=630 HEIGHT=630")
    });
}

#[test]
fn a_capture_has_the_size_that_the_game_has_just_asked_for() {
    let project = Project::fixture();
    project.add(LIB, "load", "cx.set_window_size(uvec2(300, 200));");
    let mut host = project.spawn(&[]);
    host.ok("capture a.png");
    let size = image::image_dimensions(project.temporary("a.png"));
    assert_eq!(size.unwrap(), (300, 200));
}
