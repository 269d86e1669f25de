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
        for (name, command) in [
            (
                "Record the history",
                Command::Record(data.join(format!("{now}.recording"))),
            ),
            ("Check determinism", Command::Determinism(FRAMES_TO_CHECK)),
            ("Go back to the previous build", Command::Revert),
            (
                "Load the previous run",
                Command::Load(autosave::PREVIOUS.snapshot(data)),
            ),
        ] {
            if ui.button(name).clicked() {
                commands.push(command);
            }
        }
    });
}
