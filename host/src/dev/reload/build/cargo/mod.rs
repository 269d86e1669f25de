//! The back end that builds with cargo, and learns from that how to build without it.

mod run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use run::run_cargo;

use super::capture::Capture;
use super::diagnostics::Diagnostics;
use super::direct::CrateGraph;
use super::known_commands::{KnownCommands, settings_hash};
use super::outcome::{BackEnd, Damage, Ending, Outcome};
use super::reason::Reason;
use super::rustc_command::RustcCommand;
use super::settings::Settings;
use crate::dev::project::Project;
use crate::dev::reload::dep_info;
use crate::dev::reload::processes::{Exit, Processes};
use crate::dev::reload::watch::files;
use crate::dev::reload::watch::inputs::Inputs;
use run::CargoRun;

const RUSTC_CRASH: &str = "the compiler unexpectedly panicked";

/// In which builds the host captures cargo's rustc commands, as `capture.rs` describes.
#[derive(Clone, Copy, PartialEq)]
pub enum Capturing {
    Always,
    /// Only if the game's command is not known yet. Capturing slows cargo a little, which matters
    /// when cargo may well have nothing to do.
    IfUnknown,
}

/// One build of the game.
pub struct CargoBuild<'a> {
    project: &'a Project,
    processes: &'a Processes,
    inputs: &'a Inputs,
    settings: Settings,
    /// The hash of the settings as they were before cargo began.
    settings_hash: u64,
    /// The copy of the host that cargo runs as rustc's wrapper. `None` if that copy was deleted and
    /// could not be put back.
    wrapper: Option<PathBuf>,
    capture: Option<Capture>,
    /// For each crate, the files that rustc has read.
    reads: Vec<Vec<PathBuf>>,
    /// Every file that cargo says the game is built from, including those that build scripts read.
    all_read: Vec<PathBuf>,
    /// The hash of `Cargo.lock`, as cargo has left it.
    pub lock_hash: Option<u64>,
}

impl<'a> CargoBuild<'a> {
    pub fn new(
        project: &'a Project,
        processes: &'a Processes,
        inputs: &'a Inputs,
        wrapper: Option<PathBuf>,
        capturing: Capturing,
    ) -> Self {
        let settings = Settings::read(project);
        let mut capture = None;
        let is_known =
            || project.library().exists() && KnownCommands::read(project, inputs).has_game();
        let is_wanted = capturing == Capturing::Always || !is_known();
        if is_wanted && !settings.has_wrapper() {
            capture = Capture::new().ok();
        }
        Self {
            project,
            processes,
            inputs,
            settings,
            settings_hash: settings_hash(project, inputs),
            wrapper,
            capture,
            reads: Vec::new(),
            all_read: Vec::new(),
            lock_hash: None,
        }
    }

    /// After a success: stores what was learnt, and gives the crates that can be built directly.
    ///
    /// A crate is known if its rustc command has been noted. Whatever depends on a known crate is
    /// known too, since cargo compiled it in the same run.
    pub fn into_graph(self) -> Result<CrateGraph, Reason> {
        if self.settings.has_wrapper() {
            return Err(Reason::Wrapper);
        }
        let mut known = KnownCommands::read(self.project, self.inputs);
        // If the settings were edited during the build, the captured commands may be out of date.
        let are_settings_unchanged = self.settings_hash == settings_hash(self.project, self.inputs);
        if are_settings_unchanged && let Some(capture) = &self.capture {
            for rustc in capture.commands() {
                known.commands.insert(rustc.stem(), rustc);
            }
            // If this fails, the next host only has to learn the commands again.
            let _ = known.write(self.project);
        }
        let commands = known.commands.into_values().collect();
        let mut graph = CrateGraph::new(commands, self.project, self.inputs, &self.settings)?;
        graph.note_cargos_reads(&self.reads, &self.all_read, self.inputs);
        Ok(graph)
    }

    /// Runs cargo until a run fails or leaves the lock file as it was. If that file changes during a
    /// run, either cargo has rewritten it, or a git checkout has. After a checkout the build is out
    /// of date, so cargo runs again to be sure.
    fn run_until_lock_holds(&mut self, diagnostics: &mut Diagnostics) -> CargoRun {
        self.lock_hash = files::hash(&self.inputs.lock_file);
        loop {
            let mut command = self.project.build_command("game");
            if let Some(capture) = &self.capture
                && let Some(wrapper) = &self.wrapper
            {
                capture.attach(&mut command, wrapper);
            }
            let run = run_cargo(command, self.processes, diagnostics);
            let hash_before = self.lock_hash;
            self.lock_hash = files::hash(&self.inputs.lock_file);
            if self.lock_hash == hash_before || run.exit != Exit::Succeeded {
                return run;
            }
        }
    }

    /// The commands that are known from earlier runs, and those of this run.
    fn commands(&self) -> Vec<RustcCommand> {
        let known = KnownCommands::read(self.project, self.inputs);
        let noted = self.capture.iter().flat_map(Capture::commands);
        known.commands.into_values().chain(noted).collect()
    }

    /// Finds out which files the build has read, from the list that rustc writes for each crate. It
    /// writes one even for a crate that fails to compile.
    fn find_reads(&mut self, run: &CargoRun) {
        let mut lists: BTreeSet<PathBuf> = run.dep_infos().collect();
        lists.extend(self.commands().iter().filter_map(RustcCommand::dep_info));
        let read = |list: &PathBuf| dep_info::read_by_rustc(self.project, list);
        self.reads = lists.iter().map(read).collect();
        // Keep only the author's crates. With `[patch]`, some published crates are known too.
        self.reads.retain(|files| {
            let root = files.first();
            root.is_some_and(|it| self.inputs.crate_of(it).is_some())
        });
        if let Some(library) = run.library() {
            self.all_read = dep_info::read_by_cargo(self.project, library);
        }
    }
}

impl BackEnd for CargoBuild<'_> {
    fn run(&mut self, deliver: &mut dyn FnMut(&Path)) -> Outcome {
        // If the build fails and one of these paths has gone, the folders that the build works in
        // were deleted meanwhile, as by `git clean`.
        let markers = [self.wrapper.clone(), self.project.make_direct().ok()];
        let mut diagnostics = Diagnostics::default();
        let run = self.run_until_lock_holds(&mut diagnostics);
        let has_gone = |path: &PathBuf| !path.exists();
        let ending = if run.exit == Exit::Cancelled {
            Ending::Cancelled
        } else if run.exit == Exit::Succeeded {
            deliver(run.library().unwrap_or(&self.project.library()));
            Ending::Built
        } else if markers.iter().flatten().any(has_gone) {
            Ending::Broken(Damage::FilesGone)
        } else if diagnostics.plain_text().contains(RUSTC_CRASH) {
            Ending::Broken(Damage::Rustc(RUSTC_CRASH.to_owned()))
        } else {
            Ending::Failed
        };
        self.find_reads(&run);
        Outcome {
            ending,
            diagnostics,
            files_read: [self.reads.concat(), self.all_read.clone()].concat(),
            times: Vec::new(),
        }
    }

    fn caches(&self) -> Vec<PathBuf> {
        let commands = self.commands();
        let paths = commands.iter().filter_map(|it| it.option("incremental"));
        let mut caches: Vec<_> = paths.map(PathBuf::from).collect();
        // If cargo's configuration has a wrapper, no command is known, and so no cache is known
        // either. Then the first cache that exists in one of the usual places is taken.
        for folder in self.project.build_folders() {
            if caches.is_empty() && folder.join("incremental").exists() {
                caches.push(folder.join("incremental"));
            }
        }
        caches
    }

    fn link_ordinarily(&mut self) -> bool {
        // Cargo always links that way, so nothing changes.
        false
    }
}
