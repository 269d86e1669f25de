//! A menu of the commands that have no key.

use std::time::UNIX_EPOCH;

use egui::Ui;

use super::View;
use crate::dev::autosave;
use crate::dev::control::{Command, FRAMES_TO_CHECK};

pub fn show(ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
    ui.menu_button("More", |ui| {
        let mut offer = |name: &str, command| {
            if ui.button(name).clicked() {
                commands.push(command);
            }
        };
        let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let record =
            |frames| Command::Record(frames, view.data.join(format!("{seconds}.recording")));
        offer("Record the history", record(None));
        match (
            view.status.looping,
            view.status.frame,
            view.history.frames(),
        ) {
            (Some([from, to]), ..) => offer("Record the loop", record(Some(from..=to))),
            (None, now, Some(all)) if now < *all.end() => {
                offer("Record up to here", record(Some(*all.start()..=now)));
                offer("Record from here on", record(Some(now..=*all.end())));
            }
            _ => {}
        }
        offer("Check determinism", Command::Determinism(FRAMES_TO_CHECK));
        offer("Go back to the previous build", Command::Revert);
        let previous_run = autosave::PREVIOUS.snapshot(view.data);
        offer("Load the previous run", Command::Load(previous_run));
    });
}
