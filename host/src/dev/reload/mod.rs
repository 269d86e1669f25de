//! From a saved file to a library that has loaded, on threads of their own.
//!
//! One watches the sources, and hands each new view of them to a second, which builds. With
//! `--no-build`, the second watches the library instead. Others watch the assets, the game's name
//! and the source of the host itself.

mod assets;
mod builder;
mod compiler;
mod direct;
mod inputs;
mod library;
mod name;
mod sources;
mod stamps;
mod successor;
mod watch;

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

pub use compiler::Compiler;
pub use direct::capture;
pub use successor::{Successor, SuccessorBuilder};

use super::messages::{Message, Sender};
use super::project::Project;
use super::runner::Launcher;
use builder::Builder;
use host_core::assets::AssetFiles;
use library::LibraryWatch;
use sources::{SourceChange, SourceWatch};

/// What to watch, and how.
pub struct Reloader {
    pub project: Project,
    pub libraries: LibrarySource,
    pub poll: bool,
    pub launcher: Launcher,
    pub sender: Sender,
}

/// Where new libraries come from.
pub enum LibrarySource {
    Build(Compiler),
    /// Something else puts them at this path.
    Watch(PathBuf),
}

impl Reloader {
    /// Starts the threads, which end with the process, and the first build. Returns the assets.
    pub fn start(self) -> AssetFiles {
        let Self {
            project,
            libraries,
            poll,
            launcher,
            sender,
        } = self;
        let mut watch = SourceWatch::new(project.clone(), poll);
        let (mut known, (to_builder, saves)) = (watch.latest(), mpsc::channel());
        sender.send(Message::Literals(known.literals()));
        let compiler = match libraries {
            LibrarySource::Build(compiler) => {
                let builder = Builder::new(
                    project.clone(),
                    compiler.clone(),
                    launcher.clone(),
                    sender.clone(),
                    watch.more(),
                );
                let first = known.clone();
                thread::spawn(move || builder.run(first, &saves));
                compiler.wait_until_begun();
                Some(compiler)
            }
            LibrarySource::Watch(path) => {
                let library = LibraryWatch::new(path, poll, launcher.clone(), sender.clone());
                thread::spawn(|| library.run());
                drop(saves);
                None
            }
        };
        let assets = assets::watch_assets(project.assets(), poll, sender.clone());
        name::watch_name(project.name_file(), poll, sender.clone());
        thread::spawn(move || {
            loop {
                let now = watch.wait_for_change();
                let difference = now.difference_from(&known);
                sender.send(Message::Literals(now.literals()));
                match difference {
                    SourceChange::Nothing => {}
                    SourceChange::Literals => sender.send(Message::LiteralsSaved),
                    SourceChange::Code => {
                        sender.send(Message::CodeSaved);
                        compiler.iter().for_each(Compiler::outdate);
                    }
                }
                if compiler.as_ref().is_some_and(Compiler::is_stopped) {
                    return;
                }
                let _ = to_builder.send(now.clone());
                if difference == SourceChange::Code {
                    launcher.prepare();
                }
                known = now;
            }
        });
        assets
    }
}
