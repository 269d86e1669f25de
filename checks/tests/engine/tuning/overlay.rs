//! Clicks and keys in a real window of 1280 by 720.

use checks::*;
use serde_json::{Value, json};

use super::desk::Desk;

/// A paused game in a window.
struct Window {
    host: Host,
    display: Display,
    project: Project,
}

impl Window {
    fn new(prepare: impl FnOnce(&Project)) -> Self {
        let (project, display) = (Project::fixture(), Display::start());
        prepare(&project);
        let host = project.start_in(&display, &["--paused"]);
        display.focus_window();
        Self {
            host,
            display,
            project,
        }
    }

    fn open(prepare: impl FnOnce(&Project)) -> Self {
        let mut window = Self::new(prepare);
        window.act("key F1");
        window
    }

    /// Runs xdotool, and waits until the overlay has dealt with it. Events arrive in order, so the
    /// effect of a last key shows that.
    fn act(&mut self, words: &str) {
        let speed = self.status("speed");
        self.display.xdotool(&format!("{words} key F8"));
        eventually("the events arrive", || self.status("speed") != speed);
        self.host.capture();
    }

    /// A place comes from the same panels, laid out with no window.
    fn click(&mut self, place: egui::Rect) {
        let (x, y) = (place.center().x as u32, place.center().y as u32);
        self.act(&format!("mousemove {x} {y}"));
        self.act("click 1");
    }

    fn status(&mut self, field: &str) -> Value {
        self.host.ok("status")[field].take()
    }

    /// Whether the window has the red that only bad news is written in.
    fn shows_a_problem(&mut self) -> bool {
        self.host
            .capture()
            .pixels()
            .any(|it| it.0 == [0xff, 0x6b, 0x6b])
    }
}

#[test]
fn what_the_overlay_has_the_game_does_not_get() {
    let counts = "state.x += f32::from(input.mouse.pressed(MouseButton::Left));
        state.presses += u32::from(input.pressed(Key::Escape));";
    let mut window = Window::open(|it| it.add(LIB, "update", counts));
    let mut panels = Desk::new();
    window.click(panels.place("State"));
    panels.click("State");
    window.click(panels.text_box("Search"));
    window.act("key space");
    window.click(panels.place("More"));
    window.act("key Escape");
    window.host.ok("step");
    assert_eq!(
        ["presses", "x"].map(|it| window.host.get(it)),
        [json!(0), json!(0.0)]
    );

    // The menu has closed, so the next Escape is the game's.
    window.act("key Escape");
    window.host.ok("step");
    assert_eq!(window.host.get("presses"), 1);
    window.act("mousemove 400 200 click 1 key space");
    window.host.ok("step");
    assert_eq!(
        ["presses", "x"].map(|it| window.host.get(it)),
        [json!(2), json!(1.0)]
    );
}

#[test]
fn the_keys_work_with_the_overlay_closed() {
    let mut window = Window::new(|_| {});
    for (keys, updates) in [("F7 F7 F2", 2), ("F7", 3), ("F5", 0), ("F3", 2), ("F4", 0)] {
        window.act(&format!("key {keys}"));
        assert_eq!(window.host.get("updates"), updates, "after {keys}");
    }
    assert_eq!(window.status("speed"), 0.25);
    window.act("key F6");
    eventually("it plays", || window.host.get("updates") != 0);
}

#[test]
fn the_menu_records_the_history() {
    let mut window = Window::open(|_| {});
    window.host.ok("step 5");
    let mut panels = Desk::new();
    window.click(panels.place("More"));
    panels.click("More");
    window.click(panels.place("Record the history"));
    let mut files = files_in(&window.project.path(".kindling"));
    let file = files
        .find(|it| it.extension().is_some_and(|it| it == "recording"))
        .unwrap();
    succeed(
        window
            .project
            .host_command(&["--headless", "--replay"])
            .arg(window.project.path(".kindling").join(file)),
    );
}

#[test]
fn a_compile_error_stays_on_screen_until_it_is_fixed() {
    let mut window = Window::new(|_| {});
    let picture = window.host.screenshot();
    window.project.add(LIB, "update", "mistake;");
    window.host.wait_for("build-failed");
    assert!(window.shows_a_problem());
    assert!(window.host.screenshot() == picture);
    window.project.edit(LIB, "mistake;", "state.x += 1.0;");
    window.host.reloaded();
    assert!(!window.shows_a_problem());
}

#[test]
fn a_fault_stays_on_screen_until_the_game_goes_on() {
    let mut window = Window::new(|it| it.add(LIB, "update", "assert!(state.is_lit);"));
    window.host.error("step");
    window.host.ok("set is_lit true");
    assert!(window.shows_a_problem());
    window.act("key F6");
    assert!(!window.shows_a_problem());
}
