//! Builds a new host when the host's own source, or the kit's, is saved.
//!
//! The main loop then hands the run over to the new host, in `app/renewal.rs`.

mod source;
mod trial;

use std::thread;
use std::time::SystemTime;

use super::build::{Diagnostics, run_cargo};
use super::processes::{Exit, OnSave, Processes};
use super::watch::files;
use crate::dev::messages::{Message, Sender, Successor};
use crate::dev::project::Project;
use source::HostWatcher;

/// The thread that builds hosts. Another thread builds the game, so edits to the game need not
/// wait.
pub struct Renewer {
    pub project: Project,
    pub processes: Processes,
    pub sender: Sender,
    /// Whether to look at the source at regular intervals, instead of waiting for file events.
    pub poll: bool,
    /// When the running host's build began, if an earlier host built it. Source that has been saved
    /// since then calls for another build at once.
    pub build_began: Option<SystemTime>,
}

impl Renewer {
    /// Scans the host's source, and then starts a thread that watches for edits until the process ends.
    pub fn start(self) {
        let source = HostWatcher::new(self.project.clone(), self.poll);
        let host_written_at = files::modified(&self.project.host());
        thread::spawn(move || self.run(source, host_written_at));
    }

    /// `host_written_at` is when the running host's executable was written.
    fn run(self, mut source: HostWatcher, host_written_at: Option<SystemTime>) {
        let mut is_outdated = self.build_began.is_some_and(|it| source.is_newer_than(it));
        loop {
            if !is_outdated {
                source.wait_for_edit();
            }
            if self.processes.is_stopped() {
                return;
            }
            self.sender.send(Message::Successor(Successor::Building));
            let began = SystemTime::now();
            let result = self.build();
            // After a failure the watcher counts more saves as edits, since any of them may be the fix.
            source.has_failed = result.is_err();
            is_outdated = source.has_been_saved();
            if is_outdated {
                // The source was saved during the build, so drop this result and build again.
                continue;
            }
            // If cargo had nothing to do, the executable's time is unchanged, and no new host is needed.
            let is_same_host = files::modified(&self.project.host()) == host_written_at;
            let message = match result {
                Err(errors) => Message::SuccessorFailed(errors),
                Ok(()) if is_same_host => Message::Successor(Successor::NotNeeded),
                Ok(()) => Message::Successor(Successor::Ready(began)),
            };
            self.sender.send(message);
        }
    }

    /// Builds the new host and tries it out. An error holds the text that the author was shown.
    fn build(&self) -> Result<(), String> {
        let mut cargo = self.project.build_command("host");
        if cfg!(feature = "bundled-sdl") {
            cargo.arg("--features=bundled-sdl");
        }
        let mut diagnostics = Diagnostics::default();
        let run = run_cargo(cargo, &self.processes, &mut diagnostics);
        if run.exit != Exit::Succeeded {
            return Err(diagnostics.plain_text());
        }
        if let Err(why) = trial::start_and_quit(&self.project) {
            diagnostics.add_line("error: the new host fails as it starts");
            diagnostics.add_line(why.trim());
            diagnostics.show();
            return Err(diagnostics.plain_text());
        }
        // Build the game now, or the new host would have to build it while showing an empty window.
        // The result is ignored, since the thread that builds the game reports the game's errors.
        let game = self.project.build_command("game");
        let _ = self.processes.run(game, OnSave::Finish, |_| {});
        Ok(())
    }
}
