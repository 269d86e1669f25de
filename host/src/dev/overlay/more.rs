//! The More menu, for commands that have no keyboard shortcut.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use egui::Ui;

use super::view::View;
use crate::dev::autosave::{EARLIER_RUNS, Run};
use crate::dev::control::{Command, FRAMES_TO_CHECK};

pub fn show(ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
    ui.menu_button("More", |ui| {
        offer_recordings(ui, view, commands);
        let check = Command::Determinism(FRAMES_TO_CHECK);
        offer(ui, "Check determinism", check, commands);
        offer(
            ui,
            "Go back to the previous build",
            Command::Revert,
            commands,
        );

        let previous = Command::Load(earlier_snapshot(1, view));
        offer(ui, "Load the previous run", previous, commands);
        ui.menu_button("Load an earlier run", |ui| {
            offer_earlier_runs(ui, view, commands);
        });
        // Clearing cannot be undone, so it is in a submenu, where it takes a second click.
        ui.menu_button("Clear development saves", |ui| {
            offer(ui, "Delete them all", Command::ClearSaves, commands);
        });
    });
}

/// Shows a button. A click on it adds `command` to `commands`.
fn offer(ui: &mut Ui, label: &str, command: Command, commands: &mut Vec<Command>) {
    if ui.button(label).clicked() {
        commands.push(command);
    }
}

/// Shows a button that records the whole history. More buttons record a part of it: the loop if one is
/// playing, or else, after a rewind, the frames on either side of the one that is shown.
fn offer_recordings(ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
    // The file is named after the present time, so that it does not replace an earlier recording.
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let file = view.data_folder.join(format!("{seconds}.recording"));
    let mut offer_frames = |label, frames| {
        offer(ui, label, Command::Record(frames, file.clone()), commands);
    };
    offer_frames("Record the history", None);
    let shown_frame = view.status.frame;
    if let Some([from, to]) = view.status.looping {
        offer_frames("Record the loop", Some(from..=to));
    } else if let Some(history) = view.history.frames()
        && shown_frame < *history.end()
    {
        offer_frames("Record up to here", Some(*history.start()..=shown_frame));
        offer_frames("Record from here on", Some(shown_frame..=*history.end()));
    }
}

fn offer_earlier_runs(ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
    let mut has_any = false;
    // The previous run, of age 1, has a button of its own.
    for age in 2..=EARLIER_RUNS {
        let file = earlier_snapshot(age, view);
        if file.exists() {
            let label = format!("{age} runs ago");
            offer(ui, &label, Command::Load(file), commands);
            has_any = true;
        }
    }
    if !has_any {
        ui.weak("There is none yet");
    }
}

fn earlier_snapshot(age: usize, view: &View) -> PathBuf {
    let run = Run::before_this(age, view.data_folder, view.started_at);
    run.snapshot(view.data_folder)
}
