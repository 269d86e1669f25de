//! What the host draws over the game. It only reads the session, through a [`View`], and asks for
//! things with the same commands as `--control`.

mod inspector;
mod monitor;
mod more;
mod notices;
mod problem;
mod shortcuts;
mod surface;
mod theme;
mod timeline;
mod tunables;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{Panel, Ui};
use sdl2::event::Event;
use sdl2::render::WindowCanvas;
use store::State;
use store::history::{History, Plot};

pub use notices::Notices;
pub use surface::PASSES;

use super::control::{Command, Status};
use super::project::Project;
use super::timings::Timings;
use super::tunables::Tunables;
use crate::stage::Stage;
use inspector::Inspector;
use shortcuts::Shortcut;
use surface::Surface;
use timeline::Timeline;
pub use timeline::USUAL_TRAIL;

/// All that the overlay can see.
pub struct View<'a> {
    pub state: Option<&'a State>,
    pub tunables: &'a Tunables,
    pub history: &'a History,
    pub plot: Option<&'a Plot>,
    pub status: &'a Status,
    pub timings: &'a Timings,
}

/// The notices, and when open the panels.
pub struct Overlay {
    pub is_open: bool,
    surface: Surface,
    notices: Notices,
    panels: Panels,
    pressed: Vec<Shortcut>,
    /// The game's frame when it was last laid out.
    frame: u64,
    /// The host's own folder.
    data: PathBuf,
}

#[derive(Default)]
struct Panels {
    tab: Tab,
    inspector: Inspector,
    timeline: Timeline,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Tunables,
    State,
    Log,
}

/// What the user has asked for during one frame.
#[derive(Default)]
struct Wishes {
    commands: Vec<Command>,
    shortcuts: Vec<Shortcut>,
}

impl Overlay {
    pub fn new(canvas: &WindowCanvas, project: &Project) -> Self {
        Self {
            is_open: false,
            surface: Surface::new(canvas),
            notices: Notices::new(project.root.clone()),
            panels: Panels::default(),
            pressed: Vec::new(),
            frame: 0,
            data: project.data(),
        }
    }

    /// The notices, to add to.
    pub fn notices(&mut self) -> &mut Notices {
        self.surface.wake();
        &mut self.notices
    }

    /// Hears of an event. Returns whether the game should not.
    pub fn intercept(&mut self, event: &Event) -> bool {
        if let Some(shortcut) = Shortcut::of(event) {
            self.pressed.extend(shortcut);
            self.surface.wake();
            return true;
        }
        self.surface
            .intercept(event, self.is_open || self.notices.has_problem())
    }

    /// Lays itself out, if anything has changed, and returns what its user wants done.
    pub fn run(&mut self, view: &View) -> Vec<Command> {
        let mut wishes = Wishes {
            shortcuts: std::mem::take(&mut self.pressed),
            ..Wishes::default()
        };
        let has_moved_on = std::mem::replace(&mut self.frame, view.status.frame) != self.frame;
        if self.surface.is_due() || has_moved_on && self.is_open {
            self.surface.run(|ui| {
                if self.is_open {
                    self.panels.show(ui, view, &self.data, &mut wishes);
                }
                let game = ui.available_rect_before_wrap();
                self.notices.show(ui.ctx(), game, view.status, self.is_open);
                self.is_open.then_some(game)
            });
        }
        let shortcuts = wishes
            .shortcuts
            .iter()
            .map(|it| it.command(view, self.is_open, &self.data));
        shortcuts.chain(wishes.commands).collect()
    }

    /// After [`Overlay::run`], moves the game's picture out from under the panels.
    pub fn make_room(&mut self, stage: &mut Stage) {
        stage
            .platform
            .text_input
            .set_text_box(self.surface.has_text_box());
        if self.surface.take_is_new() {
            stage.renderer.set_area(self.surface.game_area());
            stage.platform.window.insist_on_cursor(self.is_open);
        }
    }

    /// Paints what was last laid out.
    pub fn paint(&mut self, canvas: &mut WindowCanvas) {
        self.surface.paint(canvas);
    }
}

impl Panels {
    fn show(&mut self, ui: &mut Ui, view: &View, data: &Path, wishes: &mut Wishes) {
        Panel::right("side")
            .default_size(370.0)
            .min_size(280.0)
            .frame(theme::panel())
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    for (tab, name) in [
                        (Tab::Tunables, "Tunables"),
                        (Tab::State, "State"),
                        (Tab::Log, "Log"),
                    ] {
                        ui.selectable_value(&mut self.tab, tab, name);
                    }
                    widgets::at_the_right(ui, |ui| Shortcut::Overlay.button(ui, view, wishes));
                });
                ui.separator();
                let frame = egui::Frame::NONE.inner_margin(egui::Margin {
                    top: 6,
                    ..Default::default()
                });
                Panel::bottom("times")
                    .resizable(false)
                    .frame(frame)
                    .show(ui, |ui| monitor::frame_times(ui, view.timings));
                match (self.tab, view.state) {
                    (Tab::Tunables, _) => tunables::show(ui, view.tunables, &mut wishes.commands),
                    (Tab::State, Some(state)) => {
                        self.inspector.show(ui, state, &mut wishes.commands)
                    }
                    (Tab::State, None) => drop(ui.weak("No library has started yet.")),
                    (Tab::Log, _) => monitor::log(ui),
                }
            });
        Panel::bottom("timeline")
            .resizable(false)
            .frame(theme::panel())
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    Shortcut::BUTTONS
                        .iter()
                        .for_each(|it| it.button(ui, view, wishes));
                    more::show(ui, data, &mut wishes.commands);
                });
                self.timeline.show(ui, view, &mut wishes.commands);
            });
        // The log grows with no word to the overlay.
        if self.tab == Tab::Log {
            ui.ctx().request_repaint_after_secs(0.25);
        }
    }
}
