//! Builds a new host when the host's own source, or the kit's, is saved.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use super::compiler::{Compiler, OnSave, pass_on};
use super::inputs::Listing;
use super::stamps::{self, Files, Stamp, Version};
use super::watch::Watch;
use crate::dev::messages::{Message, Sender};
use crate::dev::project::Project;

/// What a host is built from, less published crates.
const FOLDERS: [&str; 2] = ["host", "shared/kit"];

/// How long a new host may take to start and quit.
const TIME_TO_START: Duration = Duration::from_secs(20);

/// The thread that builds hosts. The game has its own, so its edits need not wait.
pub struct SuccessorBuilder {
    pub project: Project,
    pub compiler: Compiler,
    pub sender: Sender,
    pub poll: bool,
    /// When this host's own build began, if an earlier host knew that.
    pub built_from: Option<SystemTime>,
}

/// How far the next host has got.
#[derive(Clone, Copy, PartialEq)]
pub enum Successor {
    /// This host is what the source gives.
    NotNeeded,
    Building,
    Failed,
    /// With the time at which its build began.
    Ready(SystemTime),
}

impl SuccessorBuilder {
    /// Takes a first look, and returns what watches for ever.
    pub fn start(self) -> impl FnOnce() {
        let (mut watch, ours) = (Watch::new(self.poll), self.time_of_executable());
        // These files are many and seldom change, and a paused host should be idle.
        watch.safety_net = Duration::from_secs(30);
        let mut known = self.scan(&mut watch, &Files::new());
        move || {
            let since_build = self.built_from.map(|it| it..SystemTime::now());
            let is_newer = |it: &Version| {
                since_build
                    .iter()
                    .any(|time| time.contains(&it.stamp.arrived))
            };
            let mut is_outdated = known
                .iter()
                .any(|it| self.is_source(it.0) && is_newer(it.1));
            let mut has_failed = false;
            loop {
                while !is_outdated {
                    let now = stamps::wait_for_save(&mut watch, &known, |watch, last| {
                        self.scan(watch, last)
                    });
                    // A new dependency of the game's is no reason for a new host, but a manifest may be the fix.
                    is_outdated =
                        stamps::changed(&known, &now).any(|it| has_failed || self.is_source(it));
                    known = now;
                }
                if self.compiler.is_stopped() {
                    return;
                }
                self.sender.send(Message::Successor(Successor::Building));
                let (began, result) = (SystemTime::now(), self.build());
                has_failed = result.is_err();
                let now = self.scan(&mut watch, &known);
                is_outdated =
                    stamps::changed(&known, &now).any(|it| has_failed || self.is_source(it));
                known = now;
                self.sender.send(match result {
                    _ if is_outdated => continue,
                    Err(errors) => Message::SuccessorFailed(errors),
                    Ok(()) if self.time_of_executable() == ours => {
                        Message::Successor(Successor::NotNeeded)
                    }
                    Ok(()) => Message::Successor(Successor::Ready(began)),
                });
            }
        }
    }

    fn is_source(&self, file: &Path) -> bool {
        FOLDERS
            .iter()
            .any(|it| file.starts_with(self.project.root.join(it)))
    }

    /// An error is what the author has been shown.
    fn build(&self) -> Result<(), String> {
        let (mut cargo, mut printed) = (self.project.build_command("host"), String::new());
        cargo.args(cfg!(feature = "bundled-sdl").then_some("--features=bundled-sdl"));
        if !self.compiler.run_cargo(cargo, &mut printed) {
            return Err(printed);
        }
        if let Err(why) = self.try_out() {
            let text = format!("error: the new host fails as it starts\n{}\n", why.trim());
            pass_on(&text, &mut printed);
            return Err(printed);
        }
        // The new host begins with this build, and its window would be empty meanwhile. The game's
        // own builder reports any errors.
        let game = self.project.build_command("game");
        let _ = self.compiler.run(game, OnSave::Finish, drop);
        Ok(())
    }

    /// Runs the new host with no game and no input, so that it starts and quits.
    fn try_out(&self) -> Result<(), String> {
        let (mut host, mut printed) = (Command::new(self.project.host()), String::new());
        host.args("--headless --control --no-autosave --temporary-saves --library".split(' '));
        host.arg(self.project.direct().join("no-library"));
        let (trial, (_running, ended)) = (Compiler::default(), mpsc::channel::<()>());
        let overdue = trial.clone();
        thread::spawn(move || {
            let _ = ended.recv_timeout(TIME_TO_START);
            overdue.stop();
        });
        match trial.run(host, OnSave::Finish, |it| printed += &(it + "\n")) {
            Ok(Some(true)) => Ok(()),
            Ok(Some(false)) => Err(printed),
            Ok(None) => Err(format!("{printed}it is stuck after {TIME_TO_START:?}")),
            Err(error) => Err(error.to_string()),
        }
    }

    fn time_of_executable(&self) -> Option<SystemTime> {
        Stamp::of(&self.project.host()).map(|it| it.modified)
    }

    /// Tests are no part of the host's executable.
    fn is_test(&self, file: &Path) -> bool {
        let inside = file.strip_prefix(&self.project.root).unwrap_or(file);
        inside.iter().any(|name| name == "tests")
    }

    fn scan(&self, watch: &mut Watch, last: &Files) -> Files {
        let mut listing = Listing::default();
        for folder in FOLDERS {
            let folder = self.project.root.join(folder);
            listing.add_tree(&folder, &self.project, |file| !self.is_test(file));
        }
        let settings = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
        listing
            .files
            .extend(settings.map(|it| self.project.root.join(it)));
        // A file may have appeared in a new folder before that was watched.
        match watch.cover(listing.folders, &listing.trees) {
            true => self.scan(watch, last),
            false => stamps::scan(listing.files, 0, last),
        }
    }
}
