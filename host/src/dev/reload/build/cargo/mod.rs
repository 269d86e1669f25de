//! The back end that builds with cargo. It captures the rustc commands that cargo runs, so that later
//! builds can run them without cargo.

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

/// What rustc prints when it crashes.
const RUSTC_CRASH: &str = "the compiler unexpectedly panicked";

/// When to capture cargo's rustc commands. `capture.rs` describes how that is done.
#[derive(Clone, Copy, PartialEq)]
pub enum Capturing {
    Always,
    /// Only if the rustc command for the game's crate is not known yet. This is for builds in which cargo
    /// probably has nothing to do, since capturing slows cargo a little.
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
    /// Collects the rustc commands. `None` if this build does not capture them.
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
        let is_game_known =
            || project.library().exists() && KnownCommands::read(project, inputs).has_game();
        let wants_capture = capturing == Capturing::Always || !is_game_known();
        if wants_capture && !settings.has_wrapper() {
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

    /// Stores the captured commands, and returns the crates that can be built directly. Call this only
    /// after a build that has succeeded.
    ///
    /// A crate is *known* if its rustc command has been captured. The crates that depend on a known
    /// crate are known too, since cargo had to compile them in the same run.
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

    /// Runs cargo, and runs it again whenever `Cargo.lock` has changed during a successful run.
    /// The change may be cargo's own. But it may also come from a git checkout, and then the build is
    /// out of date.
    fn run_until_lock_file_settles(&mut self, diagnostics: &mut Diagnostics) -> CargoRun {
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
        let captured = self.capture.iter().flat_map(Capture::commands);
        known.commands.into_values().chain(captured).collect()
    }

    /// Finds out which files the build has read, from the list that rustc writes for each crate.
    /// Rustc writes that list even for a crate that fails to compile.
    fn find_reads(&mut self, run: &CargoRun) {
        let mut lists: BTreeSet<PathBuf> = run.dep_infos().collect();
        lists.extend(self.commands().iter().filter_map(RustcCommand::dep_info));
        let read = |list: &PathBuf| dep_info::read_by_rustc(self.project, list);
        self.reads = lists.iter().map(read).collect();
        // Keep only the lists of the author's crates. If `Cargo.toml` has a `[patch]`, there may also be
        // lists for published crates. The first file in each list is its crate's root.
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
        // These paths exist as the build begins. If one has gone by the time that the build fails,
        // then something such as `git clean` has deleted the build's folders.
        let markers = [
            self.wrapper.clone(),
            self.project.make_direct_build_folder().ok(),
        ];
        let mut diagnostics = Diagnostics::default();
        let run = self.run_until_lock_file_settles(&mut diagnostics);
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
        // If the author has configured a wrapper for rustc, no command is captured, so `caches` is
        // still empty. In that case, take the first cache that is found in one of the usual places.
        for folder in self.project.build_folders() {
            if caches.is_empty() && folder.join("incremental").exists() {
                caches.push(folder.join("incremental"));
            }
        }
        caches
    }

    fn link_ordinarily(&mut self) -> bool {
        // `false` means that nothing has changed: cargo always links in the ordinary way.
        false
    }
}
