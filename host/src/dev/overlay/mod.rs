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

use egui::{Frame, Panel, Ui};
use sdl2::event::Event;
use sdl2::render::WindowCanvas;
use store::State;
use store::history::{History, Plot};

pub use notices::Notices;
pub use surface::PASSES;

use super::control::Command;

use super::session::Status;
use super::timings::Timings;
use super::tunables::Tunables;
use crate::sdl::Platform;
use inspector::Inspector;
use shortcuts::Shortcut;
use surface::Surface;
use timeline::TimelineBar;
pub use timeline::USUAL_TRAIL;

/// All that the overlay can see.
pub struct View<'a> {
    pub state: Option<&'a State>,
    pub tunables: &'a Tunables,
    pub history: &'a History,
    pub plot: Option<&'a Plot>,
    pub status: &'a Status,
    pub timings: &'a Timings,
    /// The host's own folder.
    pub data: &'a Path,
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
}

#[derive(Default)]
struct Panels {
    tab: Tab,
    inspector: Inspector,
    timeline: TimelineBar,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Tunables,
    State,
    Log,
}

impl Overlay {
    pub fn new(canvas: &WindowCanvas, root: PathBuf) -> Self {
        Self {
            is_open: false,
            surface: Surface::new(canvas),
            notices: Notices::new(root),
            panels: Panels::default(),
            pressed: Vec::new(),
            frame: 0,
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
    pub fn run(&mut self, view: &View, platform: &mut Platform) -> Vec<Command> {
        let pressed = self.pressed.drain(..);
        let mut commands: Vec<_> = pressed.map(|it| it.command(view, self.is_open)).collect();
        let has_moved_on = std::mem::replace(&mut self.frame, view.status.frame) != self.frame;
        if self.surface.is_due() || has_moved_on && self.is_open {
            self.surface.run(|ui| {
                if self.is_open {
                    self.panels.show(ui, view, &mut commands);
                }
                let game = ui.available_rect_before_wrap();
                self.notices.show(ui.ctx(), game, view.status, self.is_open);
                self.is_open.then_some(game)
            });
        }
        let is_typing = self.surface.has_text_box();
        platform.window().set_needs(self.is_open, is_typing);
        if self.surface.take_is_new() {
            // The game's picture moves out from under the panels.
            platform.renderer().set_area(self.surface.game_area());
        }
        commands
    }

    /// Paints what was last laid out.
    pub fn paint(&mut self, canvas: &mut WindowCanvas) {
        self.surface.paint(canvas);
    }
}

impl Panels {
    fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let side = Panel::right("side").default_size(370.0).min_size(280.0);
        side.frame(theme::panel())
            .show(ui, |ui| self.show_tab(ui, view, commands));
        let bottom = Panel::bottom("timeline").resizable(false);
        bottom.frame(theme::panel()).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for shortcut in Shortcut::BUTTONS {
                    shortcut.button(ui, view, commands);
                }
                more::show(ui, view.data, commands);
            });
            self.timeline.show(ui, view, commands);
        });
        // The log grows with no word to the overlay.
        if self.tab == Tab::Log {
            ui.ctx().request_repaint_after_secs(0.25);
        }
    }

    fn show_tab(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Tunables, "Tunables");
            ui.selectable_value(&mut self.tab, Tab::State, "State");
            ui.selectable_value(&mut self.tab, Tab::Log, "Log");
            widgets::at_the_right(ui, |ui| Shortcut::Overlay.button(ui, view, commands));
        });
        ui.separator();
        let times = Panel::bottom("times").resizable(false).frame(Frame::NONE);
        times.show(ui, |ui| monitor::frame_times(ui, view.timings));
        match (self.tab, view.state) {
            (Tab::Tunables, _) => tunables::show(ui, view.tunables, commands),
            (Tab::State, Some(state)) => self.inspector.show(ui, state, commands),
            (Tab::State, None) => drop(ui.weak("No library has started yet.")),
            (Tab::Log, _) => monitor::log(ui),
        }
    }
}
