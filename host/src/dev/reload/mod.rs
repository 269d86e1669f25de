//! From a saved file to a proved library, on threads of their own.
//!
//! One watches the sources and runs cargo. The other watches only the library, so it does not
//! matter who built it, and one save is one reload however many builders there are. A third
//! watches the assets.

mod assets;
mod builder;
mod library;
mod sources;
mod stamps;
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
        assets::watch_assets(self.project.assets(), self.poll, self.postbox.clone());
        thread::spawn(move || {
            let build = |sources: &mut Sources| {
                let Some(builder) = &self.builder else {
                    return true;
                };
                self.postbox.send(Message::BuildStarted);
                let result = builder.build(&self.project);
                let has_built = result.is_ok();
                sources.add_what_cargo_read();
                self.postbox.send(Message::BuildFinished(result));
                has_built
            };
            let mut sources = Sources::new(self.project.clone(), self.poll);
            // Whatever library is there may be stale, and `start` should not run in old code.
            let mut has_built = build(&mut sources);
            thread::spawn(|| library.run());
            loop {
                let edit = sources.wait_for_save();
                self.postbox.send(Message::Literals(edit.changed));
                // After a failed build, a literal may be the fix.
                if !(edit.is_only_literals && has_built) {
                    has_built = build(&mut sources);
                }
            }
        });
    }
}
