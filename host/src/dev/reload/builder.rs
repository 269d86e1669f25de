//! Builds after each save: with rustc alone where that is sure to give what cargo would, and
//! otherwise with cargo.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::thread;

use super::compiler::{Compiler, OnSave, pass_on};
use super::direct::{Direct, Outcome};
use super::library::{LibraryWatch, Switch};
use super::recipe::Lesson;
use super::sources::{Adder, Save};
use crate::dev::postbox::{Message, Postbox};
use crate::dev::project::Project;
use crate::dev::runner::Launcher;

/// The thread that builds.
pub struct Builder {
    project: Project,
    compiler: Compiler,
    launcher: Launcher,
    postbox: Postbox,
    sources: Adder,
    cargos_library: Switch,
    /// `None` until cargo has succeeded, and again once it has failed.
    direct: Option<Direct>,
    /// The files that have changed since the last build that succeeded.
    changed: BTreeSet<PathBuf>,
    has_built: bool,
}

impl Builder {
    pub fn new(
        project: Project,
        compiler: Compiler,
        launcher: Launcher,
        postbox: Postbox,
        sources: Adder,
        cargos_library: Switch,
    ) -> Self {
        Self {
            project,
            compiler,
            launcher,
            postbox,
            sources,
            cargos_library,
            direct: None,
            changed: BTreeSet::new(),
            has_built: false,
        }
    }

    /// Builds once, and then for every save.
    pub fn run(mut self, library: LibraryWatch, saves: &Receiver<Save>) {
        // Whatever library is there may be stale, and `start` should not run in old code.
        self.postbox.send(Message::BuildStarted);
        self.launcher.prepare();
        // Learning slows cargo a little, which only matters when it has nothing to do.
        self.run_cargo(!self.project.library().exists());
        thread::spawn(|| library.run());
        self.warm_up();
        while let Ok(first) = saves.recv() {
            // After a failed build, a literal may be the fix.
            let mut needs_build = !self.has_built;
            for save in [first].into_iter().chain(saves.try_iter()) {
                needs_build |= !save.is_only_literals;
                self.changed.extend(save.files);
            }
            self.compiler.catch_up();
            if needs_build {
                self.postbox.send(Message::BuildStarted);
                if !self.run_direct() {
                    self.run_cargo(true);
                    self.warm_up();
                }
            }
        }
    }

    /// Returns false if it is for cargo to do.
    fn run_direct(&mut self) -> bool {
        let Some(direct) = self
            .direct
            .as_mut()
            .filter(|it| it.can_build(&self.changed))
        else {
            return false;
        };
        // Cargo-watch may build this save too. Its library would be a second reload, or come after a newer one.
        self.cargos_library.set_heeded(false);
        let outcome = direct.build(&self.compiler, &self.changed, |library| {
            self.postbox.send(Message::BuildFinished(Ok(())));
            let game = self
                .launcher
                .take(library)
                .and_then(|it| self.launcher.prove(&it));
            self.postbox.send(Message::Library(game.map(Box::new)));
        });
        self.has_built = matches!(outcome, Outcome::Built);
        match outcome {
            Outcome::Built => self.changed.clear(),
            Outcome::Failed(errors) => self.postbox.send(Message::BuildFinished(Err(errors))),
            Outcome::Outdated => {}
            Outcome::Doubtful => return false,
        }
        self.sources.add(direct.sources());
        true
    }

    fn run_cargo(&mut self, learns: bool) {
        let mut command = self.project.build_command();
        if io::stderr().is_terminal() {
            command.arg("--color=always");
        }
        let lesson = learns
            .then(|| Lesson::attend(&mut command, &self.project, self.launcher.executable()))
            .flatten();
        let mut printed = String::new();
        let result = self.compiler.run(command, OnSave::Finish, |line| {
            pass_on(&(line + "\n"), &mut printed)
        });
        if let Err(error) = &result {
            pass_on(&format!("error: cannot run cargo: {error}\n"), &mut printed);
        }
        self.has_built = matches!(result, Ok(Some(true)));
        self.sources.add(self.project.sources());
        lesson.inspect(|it| it.keep(&self.project));
        self.direct = self.has_built.then(|| Direct::new(&self.project)).flatten();
        if self.has_built {
            self.changed.clear();
            self.cargos_library.set_heeded(true);
        }
        self.postbox.send(Message::BuildFinished(
            self.has_built.then_some(()).ok_or(printed),
        ));
    }

    fn warm_up(&mut self) {
        if let Some(direct) = &mut self.direct {
            direct.warm_up(&self.compiler);
        }
    }
}
