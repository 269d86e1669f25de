//! The overlay's two panels. The right one has the tabs, and the bottom one has buttons and the timeline.

use egui::{Frame, Panel, Ui};

use super::inspector::Inspector;
use super::log_tab::LogTab;
use super::shortcuts::Shortcut;
use super::timeline::TimelineBar;
use super::view::View;
use super::{frame_times, more, theme, tunables, widgets};
use crate::dev::control::Command;

const SIDE_WIDTH: f32 = 370.0;
const MIN_SIDE_WIDTH: f32 = 280.0;

/// What the panels remember between frames.
#[derive(Default)]
pub struct Panels {
    tab: Tab,
    inspector: Inspector,
    log: LogTab,
    timeline: TimelineBar,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Tunables,
    State,
    Log,
}

impl Panels {
    /// Shows both panels, and adds whatever the author asks for in them to `commands`.
    pub fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        Panel::right("side")
            .default_size(SIDE_WIDTH)
            .min_size(MIN_SIDE_WIDTH)
            .frame(theme::panel())
            .show(ui, |ui| self.show_side(ui, view, commands));
        Panel::bottom("timeline")
            .resizable(false)
            .frame(theme::panel())
            .show(ui, |ui| self.show_bottom(ui, view, commands));
    }

    fn show_bottom(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        ui.horizontal_wrapped(|ui| {
            for shortcut in Shortcut::BUTTONS {
                shortcut.button(ui, view, commands);
            }
            more::show(ui, view, commands);
        });
        self.timeline.show(ui, view, commands);
    }

    fn show_side(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Tunables, "Tunables");
            ui.selectable_value(&mut self.tab, Tab::State, "State");
            ui.selectable_value(&mut self.tab, Tab::Log, "Log");
            widgets::at_the_right(ui, |ui| Shortcut::Overlay.button(ui, view, commands));
        });
        ui.separator();
        // The frame times take their room at the bottom first, and the tab's content gets the rest.
        let times = Panel::bottom("times").resizable(false).frame(Frame::NONE);
        times.show(ui, |ui| frame_times::show(ui, view.timings));
        match (self.tab, view.state) {
            (Tab::Tunables, _) => tunables::show(ui, view.tunables, commands),
            (Tab::State, Some(state)) => self.inspector.show(ui, state, commands),
            (Tab::State, None) => {
                ui.weak("No library has started yet.");
            }
            (Tab::Log, _) => self.log.show(ui),
        }
    }
}
