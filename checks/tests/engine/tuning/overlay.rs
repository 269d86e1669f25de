//! Clicks, drags and keys in a real window of 1280 by 720.

use checks::*;
use serde_json::{Value, json};

const STATE_TAB: [u32; 2] = [1022, 20];
const SEARCH_BOX: [u32; 2] = [1100, 56];

/// A paused game in a window.
struct Desk {
    host: Host,
    display: Display,
    project: Project,
}

impl Desk {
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
        let mut desk = Self::new(prepare);
        desk.act("key F1");
        desk
    }

    /// Runs xdotool, and waits until the overlay has dealt with it. Events arrive in order, so the
    /// effect of a last key shows that.
    fn act(&mut self, words: &str) {
        let speed = self.status("speed");
        self.display.xdotool(&format!("{words} key F8"));
        eventually("the events arrive", || self.status("speed") != speed);
        self.host.capture();
    }

    fn click(&mut self, [x, y]: [u32; 2]) {
        self.act(&format!("mousemove {x} {y}"));
        self.act("click 1");
    }

    fn drag(&mut self, button: u8, [x, y]: [u32; 2], to_x: u32) {
        self.act(&format!("mousemove {x} {y}"));
        self.act(&format!("mousedown {button}"));
        self.act(&format!("mousemove {to_x} {y}"));
        self.act(&format!("mouseup {button}"));
    }

    fn type_text(&mut self, text: &str) {
        self.display.xdotool(&format!("type {text}"));
        self.act("sleep 0");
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

/// A place in the inspector's nth row.
fn row(x: u32, index: u32) -> [u32; 2] {
    [x, 100 + 25 * index]
}

#[test]
fn a_slider_tunes_and_save_changes_one_number() {
    let mut desk =
        Desk::open(|it| it.add(LIB, "update", "state.x = tune!(jump = 100.0, 0.0..=400.0);"));
    let source = desk.project.read(LIB);
    desk.drag(1, [1115, 106], 1270);
    desk.host.ok("step");
    assert_eq!(desk.host.get("x"), 400.0);
    desk.click([970, 56]);
    assert_eq!(
        desk.project.read(LIB),
        source.replace("jump = 100.0", "jump = 400.0")
    );
    assert_eq!(desk.status("build"), 1);
}

#[test]
fn each_kind_of_editor_applies_at_once_while_paused() {
    let fields = "pub flag: bool, #[live(range = 0.0..=10.0)] pub level: u8, pub free: f32,
        pub pick: Mode, pub name: Text<8>, pub target: Maybe<u8>, pub tint: Color,";
    let mut desk = Desk::open(|it| it.add(STATE, "first", fields));
    desk.click(STATE_TAB);
    desk.click(row(1068, 0));
    desk.drag(1, row(1068, 1), 1270);
    desk.drag(1, row(1075, 2), 1175);
    desk.click(row(1100, 4));
    desk.type_text("Bo");
    desk.click(row(1068, 5));
    let values = ["flag", "level", "name", "target"].map(|it| desk.host.get(it));
    assert_eq!(values, [json!(true), json!(10), json!("Bo"), json!(0)]);
    assert!(desk.host.get("free").as_f64().unwrap() > 0.0);

    desk.click(row(1100, 3));
    desk.click([1100, 230]);
    assert_eq!(desk.host.get("pick"), json!({"Playing": {"seconds": 0.0}}));
    desk.click(row(1075, 6));
    desk.click([950, 420]);
    assert_ne!(
        desk.host.get("tint"),
        json!({"r": 255, "g": 255, "b": 255, "a": 255})
    );
}

#[test]
fn the_search_reaches_into_long_lists_and_serde_statics() {
    let mut desk = Desk::open(|project| {
        project.add(STATE, "fields", "pub cells: [bool; 100_000],");
        project.add(
            LIB,
            "items",
            "#[live_static(serde)] static DOORS: Vec<bool> = vec![false; 2];",
        );
    });
    desk.click(STATE_TAB);
    desk.click(SEARCH_BOX);
    desk.type_text("cells[76543]");
    desk.click(row(1068, 0));
    assert_eq!(desk.host.get("cells[76543]"), true);

    desk.click(SEARCH_BOX);
    desk.act("key ctrl+a");
    desk.type_text("door");
    desk.click(row(950, 0));
    desk.click(row(1068, 2));
    assert_eq!(desk.host.get("DOORS"), json!([false, true]));
}

#[test]
fn what_the_overlay_has_the_game_does_not_get() {
    let clicks = "state.x += f32::from(input.mouse.pressed(MouseButton::Left));";
    let mut desk = Desk::open(|it| it.add(LIB, "update", clicks));
    desk.click(STATE_TAB);
    desk.click(SEARCH_BOX);
    desk.act("key space");
    desk.host.ok("step");
    assert_eq!(
        (desk.host.get("presses"), desk.host.get("x")),
        (json!(0), json!(0.0))
    );

    desk.click([400, 200]);
    desk.act("key space");
    desk.host.ok("step");
    assert_eq!(
        (desk.host.get("presses"), desk.host.get("x")),
        (json!(1), json!(1.0))
    );
}

#[test]
fn the_keys_work_with_the_overlay_closed() {
    let mut desk = Desk::new(|_| {});
    for (keys, updates) in [("F7 F7 F2", 2), ("F7", 3), ("F5", 0), ("F3", 2), ("F4", 0)] {
        desk.act(&format!("key {keys}"));
        assert_eq!(desk.host.get("updates"), updates, "after {keys}");
    }
    assert_eq!(desk.status("speed"), 0.25);
    desk.act("key F6");
    eventually("it plays", || desk.host.get("updates") != 0);
}

#[test]
fn the_menu_records_the_history() {
    let mut desk = Desk::open(|_| {});
    desk.host.ok("step 5");
    desk.click([707, 638]);
    desk.click([760, 545]);
    let mut files = files_in(&desk.project.path(".kindling"));
    let file = files
        .find(|it| it.extension().is_some_and(|it| it == "recording"))
        .unwrap();
    succeed(
        desk.project
            .host_command(&["--headless", "--replay"])
            .arg(desk.project.path(".kindling").join(file)),
    );
}

#[test]
fn dragging_the_timeline_seeks_and_with_the_right_button_loops() {
    let mut desk = Desk::open(|_| {});
    desk.host.ok("step 100");
    desk.drag(1, [800, 668], 455);
    assert_eq!(desk.host.get("updates"), 50);
    desk.drag(3, [455, 668], 1000);
    assert_eq!(desk.status("loop"), json!([50, 100]));
}

#[test]
fn a_compile_error_and_a_fault_stay_on_screen_until_fixed() {
    let mut desk = Desk::new(|_| {});
    let picture = desk.host.screenshot();
    desk.project.add(LIB, "update", "mistake;");
    desk.host.wait_for("build-failed");
    assert!(desk.shows_a_problem() && desk.host.screenshot() == picture);
    desk.project.edit(LIB, "mistake;", "assert!(state.is_lit);");
    desk.host.reloaded();
    assert!(!desk.shows_a_problem());

    desk.host.error("step");
    desk.host.ok("set is_lit true");
    assert!(desk.shows_a_problem());
    desk.act("key F6");
    assert!(!desk.shows_a_problem());
}
