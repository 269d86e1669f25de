//! A menu of the commands that have no key.

use std::path::Path;
use std::time::UNIX_EPOCH;

use egui::Ui;

use crate::dev::autosave;
use crate::dev::control::{Command, FRAMES_TO_CHECK};

/// `data` is the host's own folder.
pub fn show(ui: &mut Ui, data: &Path, commands: &mut Vec<Command>) {
    ui.menu_button("More", |ui| {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let recording = data.join(format!("{now}.recording"));
        let previous_run = autosave::PREVIOUS.snapshot(data);
        for (name, command) in [
            ("Record the history", Command::Record(recording)),
            ("Check determinism", Command::Determinism(FRAMES_TO_CHECK)),
            ("Go back to the previous build", Command::Revert),
            ("Load the previous run", Command::Load(previous_run)),
        ] {
            if ui.button(name).clicked() {
                commands.push(command);
            }
        }
    });
}
