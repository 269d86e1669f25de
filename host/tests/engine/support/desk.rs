//! The overlay's panels, with no window or process. Controls are found by their labels.

use std::mem;
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui, UiBuilder, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use host::dev::for_tests::{Command, Panels, Status, Timings, Tunables, View, apply_theme};
use host_core::game::TunableSite;
use shared::live::Description;
use shared::{Color, Live};
use store::history::{Entry, History, UpdateInput};
use store::{Change, Edit, Layout, State, Verb};

const EDITORS: [Role; 6] = [
    Role::CheckBox,
    Role::Slider,
    Role::SpinButton,
    Role::TextInput,
    Role::ComboBox,
    Role::ColorWell,
];

/// The panels in a window of 1280 by 720, paused at the last of 100 frames.
pub struct Desk {
    harness: Harness<'static, Model>,
}

/// A state with a field for each kind of editor.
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

impl Desk {
    pub fn new() -> Self {
        Self::showing_fresh::<Game>()
    }

    pub fn showing_fresh<T: Live>() -> Self {
        let description = Description::of::<T>();
        let layout = Layout::read(&description.json, &description.defaults).unwrap();
        Self::showing(State::fresh(Arc::new(layout)))
    }

    pub fn showing(state: State) -> Self {
        let mut panels = Panels::default();
        let show = move |ui: &mut Ui, model: &mut Model| model.show(&mut panels, ui);
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0));
        let harness = builder.build_ui_state(show, Model::new(state));
        apply_theme(&harness.ctx);
        let mut desk = Self { harness };
        desk.settle();
        desk
    }

    /// Where the control with this label is. The label may end with a key, such as `F6`.
    #[track_caller]
    pub fn place(&self, label: &str) -> Rect {
        let is_label = |text: String| text == label || text.starts_with(&format!("{label} F"));
        let control = self.harness.get_by(|node| {
            let text = node.label().or(node.value());
            node.role() != Role::TextRun && text.is_some_and(is_label)
        });
        control.rect()
    }

    /// Where the first editor to the right of a name is.
    #[track_caller]
    pub fn editor(&self, name: &str) -> Rect {
        let name = self.place(name);
        let editors = self.harness.query_all_by(|it| EDITORS.contains(&it.role()));
        editors
            .map(|editor| editor.rect())
            .filter(|place| place.y_range().contains(name.center().y))
            .filter(|place| place.left() > name.left())
            .min_by_key(|place| place.left() as u32)
            .unwrap()
    }

    /// Where the text box with this hint is.
    #[track_caller]
    pub fn text_box(&self, hint: &str) -> Rect {
        let text_box = self.harness.get_by(|node| {
            let placeholder = node.data().placeholder();
            placeholder.is_some_and(|it| it.starts_with(hint))
        });
        text_box.rect()
    }

    /// Where the number is that begins with this, as a colour's green does with `G `.
    #[track_caller]
    pub fn number_box(&self, prefix: &str) -> Rect {
        let number_box = self.harness.get_by(|node| {
            let has_prefix = node.value().is_some_and(|it| it.starts_with(prefix));
            node.role() == Role::SpinButton && has_prefix
        });
        number_box.rect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_by_label(text).is_some()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.place(label));
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        self.harness.get_by_label(label).click_secondary();
        self.settle();
    }

    pub fn click_at(&mut self, place: Rect) {
        self.drag(PointerButton::Primary, place.center(), place.center());
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.harness.event(Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    pub fn drag_right(&mut self, place: Rect) {
        let end = place.center() + vec2(150.0, 0.0);
        self.drag(PointerButton::Primary, place.center(), end);
    }

    /// Replaces what a text box holds.
    pub fn type_in(&mut self, place: Rect, text: &str) {
        self.click_at(place);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    /// Egui takes a few frames to lay out what has changed.
    pub fn settle(&mut self) {
        self.harness.run_steps(4);
    }

    pub fn model(&mut self) -> &mut Model {
        self.harness.state_mut()
    }

    /// A part of the state.
    #[track_caller]
    pub fn get(&self, path: &str) -> serde_json::Value {
        let state = &self.harness.state().state;
        let json = state.get(&path.parse().unwrap()).unwrap();
        serde_json::from_str(&json).unwrap()
    }

    /// The commands that the model has not carried out itself.
    pub fn take_commands(&mut self) -> Vec<Command> {
        mem::take(&mut self.model().commands)
    }
}

/// Stands in for the session: it makes the edits that the panels ask for, and keeps the other commands.
pub struct Model {
    pub tunables: Tunables,
    pub status: Status,
    state: State,
    history: History,
    commands: Vec<Command>,
}

impl Model {
    fn new(state: State) -> Self {
        let mut history = History::new(1 << 30);
        history.branch(0, &state);
        for _ in 0..100 {
            let update = Entry::Update(UpdateInput::default(), Change::default());
            history.push(update, &state);
        }
        let jump = TunableSite {
            name: "jump".into(),
            file: "lib.rs".into(),
            line: 1,
            literal: "100.0".into(),
            range: "0.0..=400.0".into(),
        };
        Self {
            tunables: Tunables::new("nowhere".into(), "").with_library(&[jump]),
            status: Status {
                frame: 100,
                paused: true,
                speed: 1.0,
                ..Status::default()
            },
            state,
            history,
            commands: Vec::new(),
        }
    }

    fn show(&mut self, panels: &mut Panels, ui: &mut Ui) {
        let view = View {
            state: Some(&self.state),
            tunables: &self.tunables,
            history: &self.history,
            plot: None,
            status: &self.status,
            timings: &Timings::default(),
            data_folder: Path::new("data"),
            started_at: UNIX_EPOCH,
        };
        // The harness leaves a margin, which a window does not.
        let whole = UiBuilder::new().max_rect(ui.ctx().content_rect());
        let mut commands = Vec::new();
        panels.show(&mut ui.new_child(whole), &view, &mut commands);
        for command in commands {
            self.carry_out(command);
        }
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Set(path, json) if self.is_plain(&path) => self.edit(Verb::Set, &path, &json),
            Command::Add(path, json) => self.edit(Verb::Add, &path, &json),
            Command::Remove(path) => self.edit(Verb::Remove, &path, ""),
            Command::Tune(name, Some(json)) => {
                self.tunables.set(&name, &json).unwrap();
            }
            Command::Seek(frame) => self.status.frame = frame,
            other => self.commands.push(other),
        }
    }

    /// Only a game can change a serde value, and there is none here.
    fn is_plain(&self, path: &store::Path) -> bool {
        let found = self.state.root().find(path);
        found.is_ok_and(|(value, _)| value.encoded().is_none())
    }

    fn edit(&mut self, verb: Verb, path: &store::Path, json: &str) {
        let Edit::Plain { change, .. } = self.state.edit(verb, path, json).unwrap() else {
            panic!("`{path}` has a serde value");
        };
        self.state.apply(&change).unwrap();
    }
}
