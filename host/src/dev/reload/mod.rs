//! Turns a saved file into a library that has loaded, on threads beside the main loop.
//!
//! 1. After each save, `watch` gives a *scan* of the sources: the files as they were at one
//!    moment, once the editor had finished writing them.
//! 2. [`follow_sources`] tells the main loop what kind of save it was, and hands the scan to `build`.
//! 3. `build` decides what to compile, compiles it, and delivers the library to the main loop.
//! 4. The main loop gives the library the state, in `session/live_game/reloads.rs`.
//! 5. That library is *quick*: it is not optimised. If its frames are heavy, the main loop asks
//!    for its optimised *twin*, in `session/live_game/optimising.rs`. The twin is built in
//!    `build/builder/chores.rs`.
//!
//! With `--no-build`, another tool builds the library, and step 3 is only to watch that file.
//!
//! The module `renew` has no part in these steps: it watches and builds the host's own source.

mod build;
mod dep_info;
mod processes;
mod renew;
mod watch;

use std::path::PathBuf;
use std::thread;

use host_core::assets::AssetFiles;

pub use build::capture;
pub use processes::Processes;
pub use renew::Renewer;
pub use watch::assets::read_assets;

use super::messages::{Message, Sender};
use super::project::Project;
use super::runner::Launcher;
use build::{Builder, BuilderHandle};
use watch::sources::{SourceChange, SourceWatcher};

/// What to watch, and how.
pub struct Reloader {
    pub project: Project,
    /// The file in which another tool puts each new library. `None` if the host builds them.
    pub library: Option<PathBuf>,
    /// Whether to look at the files at regular intervals, instead of waiting for file events.
    pub poll: bool,
    pub processes: Processes,
    pub launcher: Launcher,
    pub sender: Sender,
}

impl Reloader {
    /// Starts the threads and the first build, and returns the assets as they are now. The threads
    /// end with the process.
    pub fn start(self) -> AssetFiles {
        let sources = SourceWatcher::new(self.project.clone(), self.poll);
        // Give the main loop the literal of each `tune!`, as it is on disk.
        let literals = sources.latest().literals();
        self.sender.send(Message::Literals(literals));

        let mut builder = None;
        if let Some(path) = self.library.clone() {
            let launcher = self.launcher.clone();
            watch::library::start(path, self.poll, launcher, self.sender.clone());
        } else {
            builder = Some(self.start_builder(&sources));
        }
        watch::name::start(self.project.name_file(), self.poll, self.sender.clone());
        let assets = watch::assets::start(self.project.assets(), self.poll, self.sender.clone());
        thread::spawn(move || follow_sources(&self, sources, builder));
        assets
    }

    fn start_builder(&self, sources: &SourceWatcher) -> BuilderHandle {
        let builder = Builder::start(
            self.project.clone(),
            self.processes.clone(),
            self.launcher.clone(),
            self.sender.clone(),
            sources,
        );
        // Wait for cargo to start, so that it is at work while the window opens.
        self.processes.wait_until_begun();
        builder
    }
}

/// Tells the main loop and the builder of each save, until the host stops building for good.
fn follow_sources(reloader: &Reloader, mut sources: SourceWatcher, builder: Option<BuilderHandle>) {
    let Reloader {
        processes,
        launcher,
        sender,
        ..
    } = reloader;
    loop {
        let before = sources.latest();
        let now = sources.wait_for_change(processes);
        if processes.is_stopped() {
            return;
        }
        let change = now.difference_from(&before);
        sender.send(Message::Literals(now.literals()));
        match change {
            SourceChange::Nothing => {}
            SourceChange::Literals => sender.send(Message::LiteralsSaved),
            SourceChange::Code => sender.send(Message::CodeSaved),
        }
        if let Some(builder) = &builder {
            builder.give(now, change);
        }
        // Start a spare runner during the build, so that the new library need not wait for one.
        if change == SourceChange::Code {
            launcher.start_spare();
        }
    }
}
