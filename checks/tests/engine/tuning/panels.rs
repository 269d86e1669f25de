//! The overlay's panels, with no window or process. Controls are found by their labels.

use std::path::Path;

use checks::layouts::{edit, get, set};
use egui::accesskit::Role;
use egui::{Event, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use host::dev::for_tests::*;
use host_core::game::TunableSite;
use serde_json::json;
use shared::{Color, Live};
use store::history::{Entry, History, UpdateInput};
use store::{Change, State, Verb};

#[derive(Live)]
struct Game {
    flag: bool,
    #[live(range = 0.0..=10.0)]
    level: u8,
    free: f32,
    pick: Mode,
    name: String,
    target: Option<u8>,
    tint: Color,
    cells: [bool; 100_000],
}

#[derive(Clone, Copy, Live)]
#[repr(u8)]
#[allow(dead_code)]
enum Mode {
    Title,
    Playing { seconds: f32 },
}

/// Stands in for the session: it makes the edits that the panels ask for, and keeps the other commands.
pub struct Model {
    state: State,
    tunables: Tunables,
    history: History,
    status: Status,
    commands: Vec<Command>,
}

/// The panels in a window of 1280 by 720, paused at the last of 100 frames.
pub struct Desk(Harness<'static, Model>);

impl Desk {
    pub fn new() -> Self {
        Self::showing(State::fresh(checks::layouts::layout_of::<Game>()))
    }

    pub fn showing(state: State) -> Self {
        let mut history = History::new(1 << 30);
        history.branch(0, &state);
        for _ in 0..100 {
            history.push(
                Entry::Update(UpdateInput::default(), Change::default()),
                &state,
            );
        }
        let [name, file, literal, range] =
            ["jump", "lib.rs", "100.0", "0.0..=400.0"].map(String::from);
        let site = TunableSite {
            name,
            file,
            line: 1,
            literal,
            range,
        };
        let model = Model {
            state,
            tunables: Tunables::new("nowhere".into(), "").with_library(&[site]),
            history,
            status: Status {
                frame: 100,
                paused: true,
                speed: 1.0,
                ..Status::default()
            },
            commands: Vec::new(),
        };
        let mut panels = Panels::default();
        let show = move |ui: &mut egui::Ui, model: &mut Model| {
            let view = View {
                state: Some(&model.state),
                tunables: &model.tunables,
                history: &model.history,
                plot: None,
                status: &model.status,
                timings: &Timings::default(),
                data: Path::new("data"),
            };
            // The harness leaves a margin, which a window does not.
            let mut commands = Vec::new();
            let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
            panels.show(&mut ui.new_child(whole), &view, &mut commands);
            for command in commands {
                match command {
                    Command::Set(path, json)
                        if model
                            .state
                            .root()
                            .find(&path)
                            .is_ok_and(|it| it.0.encoded().is_none()) =>
                    {
                        set(&mut model.state, &path.to_string(), &json).unwrap()
                    }
                    Command::Add(path, json) => {
                        edit(&mut model.state, Verb::Add, &path.to_string(), &json).unwrap()
                    }
                    Command::Remove(path) => {
                        edit(&mut model.state, Verb::Remove, &path.to_string(), "").unwrap()
                    }
                    Command::Tune(name, Some(json)) => {
                        model.tunables.set(&name, &json).unwrap();
                    }
                    Command::Seek(frame) => model.status.frame = frame,
                    other => model.commands.push(other),
                }
            }
        };
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0));
        let mut desk = Self(builder.build_ui_state(show, model));
        apply_theme(&desk.0.ctx);
        desk.settle();
        desk
    }

    /// Where the control with this label is.
    #[track_caller]
    pub fn place(&self, label: &str) -> Rect {
        let is_it = |text: String| text == label || text.starts_with(&format!("{label} F"));
        let node = self.0.get_by(|it| {
            it.role() != Role::TextRun && it.label().or(it.value()).is_some_and(is_it)
        });
        node.rect()
    }

    /// Where the first editor to the right of a name is.
    #[track_caller]
    fn editor(&self, name: &str) -> Rect {
        let name = self.place(name);
        let is_editor = |role| {
            matches!(
                role,
                Role::CheckBox
                    | Role::Slider
                    | Role::SpinButton
                    | Role::TextInput
                    | Role::ComboBox
                    | Role::ColorWell
            )
        };
        let editors = self
            .0
            .query_all_by(|it| is_editor(it.role()))
            .map(|it| it.rect());
        let beside =
            editors.filter(|it| it.y_range().contains(name.center().y) && it.left() > name.left());
        beside.min_by_key(|it| it.left() as u32).unwrap()
    }

    /// Where the text box with this hint is.
    pub fn text_box(&self, hint: &str) -> Rect {
        let has_hint = |it: &str| it.starts_with(hint);
        self.0
            .get_by(|it| it.data().placeholder().is_some_and(has_hint))
            .rect()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.place(label));
    }

    fn click_at(&mut self, place: Rect) {
        self.drag(PointerButton::Primary, place.center(), place.center());
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let modifiers = Modifiers::NONE;
        for (pos, pressed) in [(from, true), (to, false)] {
            self.0.hover_at(pos);
            self.0.event(Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            });
        }
        self.settle();
    }

    fn drag_right(&mut self, place: Rect) {
        self.drag(
            PointerButton::Primary,
            place.center(),
            place.center() + vec2(150.0, 0.0),
        );
    }

    /// Replaces what a text box holds.
    fn type_in(&mut self, place: Rect, text: &str) {
        self.click_at(place);
        self.0.key_press_modifiers(Modifiers::COMMAND, egui::Key::A);
        self.0.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    fn get(&self, path: &str) -> serde_json::Value {
        get(&self.0.state().state, path)
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_by_label(text).is_some()
    }

    fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.0.state_mut().commands)
    }
}

#[test]
fn a_slider_tunes_and_only_then_is_there_something_to_save() {
    let mut desk = Desk::new();
    desk.click("Save to source");
    assert!(desk.take_commands().is_empty());
    desk.drag_right(desk.editor("jump"));
    assert_eq!(desk.0.state().tunables.values()["jump"], "400.0");
    desk.click("Save to source");
    assert!(matches!(
        desk.take_commands()[..],
        [Command::SaveTunables(None)]
    ));
    desk.click("Undo all");
    assert_eq!(desk.0.state().tunables.values()["jump"], "100.0");
}

#[test]
fn each_kind_of_editor_applies_at_once() {
    let mut desk = Desk::new();
    desk.click("State");
    desk.click_at(desk.editor("flag"));
    desk.drag_right(desk.editor("level"));
    desk.drag_right(desk.editor("free"));
    desk.type_in(desk.editor("name"), "Bo");
    desk.click_at(desk.editor("target"));
    let values = ["flag", "level", "name", "target"].map(|it| desk.get(it));
    assert_eq!(values, [json!(true), json!(10), json!("Bo"), json!(0)]);
    assert!(desk.get("free").as_f64().unwrap() > 0.0);

    desk.click_at(desk.editor("pick"));
    desk.click("Playing");
    assert_eq!(desk.get("pick"), json!({"Playing": {"seconds": 0.0}}));
    desk.click_at(desk.editor("tint"));
    let green = desk
        .0
        .get_by(|it| {
            it.role() == Role::SpinButton && it.value().is_some_and(|it| it.starts_with("G "))
        })
        .rect();
    desk.drag(
        PointerButton::Primary,
        green.center(),
        green.center() - vec2(800.0, 0.0),
    );
    assert_eq!(
        desk.get("tint"),
        json!({"r": 255, "g": 0, "b": 255, "a": 255})
    );
}

#[test]
fn the_search_reaches_into_long_lists() {
    let mut desk = Desk::new();
    desk.click("State");
    desk.type_in(desk.text_box("Search"), " cells[76543]");
    desk.click_at(desk.editor("cells[76543]"));
    assert_eq!(desk.get("cells[76543]"), true);
    assert!(!desk.shows("flag"));
}

#[derive(Live)]
struct Dungeon {
    things: Vec<Thing>,
    gems: std::collections::BTreeMap<String, u8>,
}

#[derive(Live)]
enum Thing {
    Rock,
    Chest { holds: Vec<Thing>, is_open: bool },
}

#[test]
fn items_are_added_and_removed_and_the_search_ends_in_a_type_that_contains_itself() {
    let mut desk = Desk::showing(State::fresh(checks::layouts::layout_of::<Dungeon>()));
    desk.click("State");
    desk.click("gems");
    desk.type_in(desk.text_box("Type a key"), "ruby");
    desk.0.key_press(egui::Key::Enter);
    desk.settle();
    assert_eq!(desk.get("gems.ruby"), 0);

    desk.click("things");
    desk.click("Add an item");
    desk.click("Add an item");
    desk.click_at(desk.editor("1"));
    desk.click("Chest");
    desk.0.get_by_label("0").click_secondary();
    desk.settle();
    desk.click("Remove");
    assert_eq!(
        desk.get("things"),
        json!([{"Chest": {"holds": [], "is_open": false}}])
    );

    desk.type_in(desk.text_box("Search"), "open");
    assert!(desk.shows("is_open") && !desk.shows("gems"));
}

#[test]
fn the_search_reaches_into_serde_statics() {
    let snapshot =
        host::files::read_snapshot(&checks::template().join("checks/fixtures/version-1.snapshot"))
            .unwrap();
    let mut desk = Desk::showing(snapshot.state);
    desk.click("State");
    desk.type_in(desk.text_box("Search"), "FIRS");
    assert!(desk.shows("NOTES") && !desk.shows("LIVES"));
    desk.click("first");
    desk.drag_right(desk.editor("0"));
    let Some(Command::Set(path, json)) = desk.take_commands().pop() else {
        panic!("nothing was set");
    };
    assert!(path.to_string() == "NOTES.first[0]" && json.parse::<u32>().unwrap() > 1);
}

#[test]
fn dragging_the_timeline_seeks_and_with_the_right_button_loops() {
    let mut desk = Desk::new();
    let bar = desk.place("Timeline");
    let near_the_end = bar.right_center() - vec2(2.0, 0.0);
    desk.drag(PointerButton::Primary, near_the_end, bar.center());
    assert_eq!(desk.0.state().status.frame, 50);
    desk.drag(PointerButton::Secondary, bar.center(), near_the_end);
    assert!(matches!(&desk.take_commands()[..], [Command::Loop(Some(it))] if *it == (50..100)));
}

#[test]
fn the_menu_records_the_history_or_a_stretch_of_it() {
    let mut desk = Desk::new();
    desk.0.state_mut().status.frame = 30;
    for (item, looping, expected) in [
        ("Record the history", None, None),
        ("Record up to here", None, Some(0..=30)),
        ("Record from here on", None, Some(30..=100)),
        ("Record the loop", Some([20, 40]), Some(20..=40)),
    ] {
        desk.0.state_mut().status.looping = looping;
        desk.click("More");
        desk.click(item);
        let commands = desk.take_commands();
        assert!(
            matches!(&commands[..], [Command::Record(frames, file)] if *frames == expected && file.starts_with("data")),
            "{item}"
        );
    }
}

#[test]
fn the_log_opens_at_its_end_follows_folds_filters_and_clears() {
    let mut desk = Desk::new();
    (0..500).for_each(|it| log().write(&format!("line {it}\n")));
    // Another tab that has been scrolled must not matter.
    desk.click("State");
    desk.click("cells");
    desk.click("0 to 9999");
    desk.click("Log");
    assert!(desk.shows("line 499") && !desk.shows("line 0"));

    (500..3000).for_each(|it| log().write(&format!("line {it}\n")));
    log().write("again\nag");
    log().write("ain\nagain\nhalf a");
    desk.settle();
    assert!(
        ["line 2999", "3×", "again", "half a"]
            .iter()
            .all(|it| desk.shows(it))
    );

    desk.type_in(desk.text_box("Filter"), "LINE 123");
    assert!(desk.shows("line 1234") && !desk.shows("again"));
    desk.click("Clear");
    assert!(!desk.shows("line 1234"));
}
