//! Tries a new host out, before the run is handed over to it.

use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::dev::project::Project;
use crate::dev::reload::processes::{Exit, OnSave, Processes};

/// How long a new host may take to start and quit.
const TIME_TO_START: Duration = Duration::from_secs(20);

/// Runs the new host with no game. Its standard input is empty, so it quits as soon as it has started.
/// If it fails, the error holds what it printed.
pub fn start_and_quit(project: &Project) -> Result<(), String> {
    let mut host = Command::new(project.host());
    host.args(["--headless", "--control"]);
    host.args(["--no-autosave", "--temporary-saves"]);
    // There is no file at this path, so the new host neither builds nor loads a game.
    host.arg("--library");
    host.arg(project.direct().join("no-library"));

    // The thread below stops the new host if it has not quit in time. The channel carries no messages.
    // It closes when this function returns and drops `_sender`, which ends the thread's wait early.
    let (_sender, receiver) = mpsc::channel::<()>();
    let trial = Processes::default();
    let trial_to_stop = trial.clone();
    thread::spawn(move || {
        let _ = receiver.recv_timeout(TIME_TO_START);
        trial_to_stop.stop();
    });

    let mut printed = String::new();
    let exit = trial.run(host, OnSave::Finish, |line| printed += &format!("{line}\n"));
    match exit {
        Ok(Exit::Succeeded) => Ok(()),
        Ok(Exit::Failed) => Err(printed),
        // The thread above has stopped the new host.
        Ok(Exit::Cancelled) => Err(format!("{printed}it is stuck after {TIME_TO_START:?}")),
        Err(error) => Err(error.to_string()),
    }
}
