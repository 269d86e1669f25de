//! The open overlay: tabs at the side, and buttons and the timeline below.

use egui::{Frame, Panel, Ui};

use super::inspector::Inspector;
use super::log_tab::LogTab;
use super::shortcuts::Shortcut;
use super::timeline::TimelineBar;
use super::{View, frame_times, more, theme, tunables, widgets};
use crate::dev::control::Command;

/// What they remember between frames.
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
    pub fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let side = Panel::right("side").default_size(370.0).min_size(280.0);
        side.frame(theme::panel())
            .show(ui, |ui| self.show_tab(ui, view, commands));
        let bottom = Panel::bottom("timeline").resizable(false);
        bottom.frame(theme::panel()).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for shortcut in Shortcut::BUTTONS {
                    shortcut.button(ui, view, commands);
                }
                more::show(ui, view, commands);
            });
            self.timeline.show(ui, view, commands);
        });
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
        times.show(ui, |ui| frame_times::show(ui, view.timings));
        match (self.tab, view.state) {
            (Tab::Tunables, _) => tunables::show(ui, view.tunables, commands),
            (Tab::State, Some(state)) => self.inspector.show(ui, state, commands),
            (Tab::State, None) => drop(ui.weak("No library has started yet.")),
            (Tab::Log, _) => self.log.show(ui),
        }
    }
}
