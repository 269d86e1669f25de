//! From a saved file to a proved library, on threads of their own.
//!
//! One watches the sources, and hands each save to a second, which builds. A third watches cargo's
//! library, whoever built it, and a fourth the assets.

mod assets;
mod builder;
mod compiler;
mod direct;
mod library;
pub mod recipe;
mod sources;
mod stamps;
mod watch;

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

pub use compiler::Compiler;

use super::postbox::{Message, Postbox};
use super::project::Project;
use super::runner::Launcher;
use builder::Builder;
use library::LibraryWatch;
use sources::Sources;

/// What to watch, and how.
pub struct Reloader {
    pub project: Project,
    pub library: PathBuf,
    /// `None` if something else builds.
    pub compiler: Option<Compiler>,
    pub poll: bool,
    pub launcher: Launcher,
    pub postbox: Postbox,
}

impl Reloader {
    /// Starts the threads and the first build. The threads end with the process.
    pub fn start(self) {
        let Self {
            project,
            library,
            compiler,
            poll,
            launcher,
            postbox,
        } = self;
        assets::watch_assets(project.assets(), poll, postbox.clone());
        let library = LibraryWatch::new(library, poll, launcher.clone(), postbox.clone());
        let mut sources = Sources::new(project.clone(), poll);
        let (to_builder, saves) = mpsc::channel();
        match compiler.clone() {
            Some(compiler) => {
                let builder = Builder::new(
                    project,
                    compiler.clone(),
                    launcher.clone(),
                    postbox.clone(),
                    sources.adder(),
                    library.switch(),
                );
                thread::spawn(move || builder.run(library, &saves));
                compiler.wait_until_begun();
            }
            None => drop(thread::spawn(|| library.run())),
        }
        thread::spawn(move || {
            loop {
                let mut save = sources.wait_for_save();
                postbox.send(Message::Saved(std::mem::take(&mut save.literals)));
                let needs_build = !save.is_only_literals;
                if let (true, Some(compiler)) = (needs_build, &compiler) {
                    compiler.outdate();
                }
                let _ = to_builder.send(save);
                if needs_build {
                    launcher.prepare();
                }
            }
        });
    }
}
