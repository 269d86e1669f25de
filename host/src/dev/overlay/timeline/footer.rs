//! The row below the timeline: its buttons, and a legend.

use egui::{Label, RichText, Ui};

use super::bar::MARKS;
use crate::dev::control::Command;
use crate::dev::overlay::view::View;
use crate::dev::overlay::widgets;

/// The default length of a trail, in seconds. A *trail* shows what comes next, as ghosts, while the game
/// is paused in the past. A command can change the length, and a headless host starts with no trail.
pub const USUAL_TRAIL: f64 = 2.0;

/// Shows the row. `last_frame` is the last frame of the history.
pub fn show(ui: &mut Ui, view: &View, last_frame: u64, commands: &mut Vec<Command>) {
    let status = view.status;
    let mut has_trail = status.trail > 0.0;
    let checkbox = ui.checkbox(&mut has_trail, "Trail");
    let about = "While paused in the past, show what comes next";
    if checkbox.on_hover_text(about).changed() {
        // The checkbox has already flipped `has_trail`.
        let seconds = if has_trail { USUAL_TRAIL } else { 0.0 };
        commands.push(Command::Trail(seconds));
    }

    let future = status.frame..last_frame;
    let is_looping = status.looping.is_some();
    let can_loop = !future.is_empty() && !is_looping;
    if can_loop && ui.button("Loop from here").clicked() {
        commands.push(Command::Loop(Some(future)));
    }
    if is_looping && ui.button("End loop").clicked() {
        commands.push(Command::Loop(None));
    }
    if view.plot.is_some() && ui.button("Hide plot").clicked() {
        commands.push(Command::Plot(None));
    }
    ui.label(format!("frame {} of {last_frame}", status.frame));
    widgets::at_the_right(ui, show_legend);
}

/// The legend is laid out from right to left, so its parts are added in reverse.
fn show_legend(ui: &mut Ui) {
    for (_, name, color) in MARKS.into_iter().rev() {
        ui.label(RichText::new(name).small().color(color));
    }
    let hint = RichText::new("drag to rewind, right-drag to loop, scroll to zoom");
    ui.add(Label::new(hint.small().weak()).truncate());
}
