//! From a saved file to a proved library, on two threads of their own.
//!
//! One watches the sources and runs cargo. The other watches only the library, so it does not
//! matter who built it, and one save is one reload however many builders there are.

mod builder;
mod library;
mod sources;
mod watch;

use std::path::PathBuf;
use std::thread;

pub use builder::Builder;

use super::project::Project;
use super::runner::Launcher;
use super::shell::{Message, Postbox};
use library::LibraryWatch;
use sources::Sources;

/// What to watch, and how.
pub struct Reloader {
    pub project: Project,
    pub library: PathBuf,
    /// `None` if something else builds.
    pub builder: Option<Builder>,
    pub poll: bool,
    pub launcher: Launcher,
    pub postbox: Postbox,
}

impl Reloader {
    /// Starts the threads. They end with the process.
    pub fn start(self) {
        let library =
            LibraryWatch::new(self.library, self.poll, self.launcher, self.postbox.clone());
        let Some(builder) = self.builder else {
            thread::spawn(|| library.run());
            return;
        };
        thread::spawn(move || {
            let build = |sources: &mut Sources| {
                self.postbox.send(Message::BuildStarted);
                let result = builder.build(&self.project);
                sources.add_what_cargo_read();
                self.postbox.send(Message::BuildFinished(result));
            };
            let mut sources = Sources::new(self.project.clone(), self.poll);
            // Whatever library is there may be stale, and `start` should not run in old code.
            build(&mut sources);
            thread::spawn(|| library.run());
            loop {
                sources.wait_for_save();
                build(&mut sources);
            }
        });
    }
}
