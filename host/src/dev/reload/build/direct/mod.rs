//! The back end that runs cargo's own rustc commands without cargo. That is quicker, since cargo
//! spends much of a small build on finding that nothing else has changed.

mod arguments;
mod graph;
mod job;
mod level;
mod linking;
mod schedule;

use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub use graph::{CrateGraph, CrateId};
pub use level::Level;

use super::outcome::{BackEnd, CrateTime, Damage, Ending, Outcome};
use crate::dev::reload::dep_info;
use crate::dev::reload::processes::Processes;
use crate::dev::reload::watch::sources::Sources;
use crate::dev::runner::Launcher;
use job::{Job, Report};
use linking::Linking;

/// One build of the game, at one level of optimisation.
pub struct DirectBuild<'a> {
    graph: &'a mut CrateGraph,
    level: Level,
    sources: &'a Sources,
    processes: &'a Processes,
    /// True with `--in-process`, or if a debugger has ever attached to a runner.
    may_be_debugged: bool,
    /// The one crate to compile, if the build is only to fill rustc's cache.
    warming_up: Option<CrateId>,
}

impl<'a> DirectBuild<'a> {
    pub fn new(
        graph: &'a mut CrateGraph,
        level: Level,
        sources: &'a Sources,
        processes: &'a Processes,
        launcher: &Launcher,
    ) -> Self {
        Self {
            graph,
            level,
            sources,
            processes,
            may_be_debugged: launcher.may_be_debugged(),
            warming_up: None,
        }
    }

    /// Makes this build compile only one crate, to fill rustc's cache. If that crate has been edited,
    /// nothing is compiled, since the build for the edit has filled the cache already.
    pub fn only_warm_up(&mut self, id: CrateId) {
        self.warming_up = Some(id);
    }

    fn crates_to_compile(&self) -> Vec<CrateId> {
        match self.warming_up {
            Some(id) if self.graph[id].is_edited => Vec::new(),
            Some(id) => vec![id],
            // The game is always compiled, since its library is moved away after each build.
            None => self.graph.ids_where(|it| {
                it.rustc.is_game() || (it.is_edited && !it.built_at.contains(&self.level))
            }),
        }
    }

    /// Two hosts may share the level's folder, so each locks it while it builds.
    fn lock_folder(&self) -> io::Result<File> {
        let folder = self.level.folder(&self.graph.project);
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn decide_linking(&mut self) {
        if self.may_be_debugged {
            // With `--in-process`, old libraries stay loaded in the host. Quick linking makes `std` a
            // shared library, so they would all share one `std`, and with it one panic hook.
            self.graph.linking = Linking::Ordinary;
        } else if let Linking::Undecided = self.graph.linking {
            let game = &self.graph[self.graph.game].rustc;
            self.graph.linking = Linking::decide(game, self.processes);
        }
    }

    /// The job that compiles one crate. `all` has every crate that this build compiles.
    fn job(&self, id: CrateId, all: &[CrateId]) -> Job<'_> {
        let used = self.graph.all_used_by(id);
        Job {
            id,
            rustc: &self.graph[id].rustc,
            arguments: arguments::for_crate(self.graph, id, self.level, self.may_be_debugged),
            waits_for: all.iter().copied().filter(|it| used.contains(it)).collect(),
        }
    }

    /// Compiles the crates, and returns a report for each job that ran, whether it failed or not.
    /// `deliver` gets the game's library as soon as that is linked. `Err` means that the library cannot
    /// be used: it has a `#[global_allocator]`, which does not work with quick linking.
    fn compile(&self, deliver: &mut dyn FnMut(&Path)) -> Result<Vec<Report>, Damage> {
        let crates = self.crates_to_compile();
        let jobs: Vec<_> = crates.iter().map(|&id| self.job(id, &crates)).collect();
        // Remove the old outputs. They may be hard links to files in rustc's cache, so overwriting
        // one would damage the cache.
        let is_output = |file: &Path| jobs.iter().any(|it| it.rustc.makes(file));
        self.level.remove_files(&self.graph.project, is_output);

        let is_linked_quickly = matches!(self.graph.linking, Linking::Quick(_));
        let mut has_own_allocator = false;
        let reports = schedule::run_all(&jobs, self.processes, |id, file| {
            let is_dynamic_library = file.extension() == Some(DLL_EXTENSION.as_ref());
            if id == self.graph.game && is_dynamic_library {
                has_own_allocator = is_linked_quickly && linking::has_own_allocator(file);
                if !has_own_allocator {
                    deliver(file);
                }
            }
        });
        if has_own_allocator {
            return Err(Damage::OwnAllocator);
        }

        // The next build is likely to have the same first and last crates as this one. To save time, a
        // rustc is started now for each of those two, and waits for its arguments.
        for report in reports.first().into_iter().chain(reports.last()) {
            if let Some(job) = jobs.iter().find(|it| it.id == report.id) {
                job.start_next_ahead(self.processes);
            }
        }
        Ok(reports)
    }

    /// Combines the jobs' reports into one outcome, and notes in the graph what the jobs have read
    /// and built.
    fn combine_reports(&mut self, reports: Vec<Report>) -> Outcome {
        let are_sources_unchanged = self.sources.match_disk();
        let mut outcome = Outcome::of(Ending::Built);
        for report in reports {
            if let Some(list) = &report.dep_info {
                let files = dep_info::read_by_rustc(&self.graph.project, list);
                self.graph.note_read(&files, &self.sources.inputs);
                outcome.files_read.extend(files);
            }
            let compiled = &mut self.graph[report.id];
            // If a file was saved during the build, there is no telling which version was compiled.
            if report.ending == Ending::Built && are_sources_unchanged {
                compiled.built_at.insert(self.level);
            }
            outcome.times.push(CrateTime {
                package: compiled.rustc.package().to_owned(),
                time: report.time,
            });
            outcome.diagnostics.append(report.diagnostics);
            // The worst ending counts.
            outcome.ending = outcome.ending.max(report.ending);
        }
        outcome
    }
}

impl BackEnd for DirectBuild<'_> {
    fn run(&mut self, deliver: &mut dyn FnMut(&Path)) -> Outcome {
        let _lock = match self.lock_folder() {
            Ok(lock) => lock,
            Err(error) => return Outcome::of(Ending::Broken(Damage::Rustc(error.to_string()))),
        };
        self.decide_linking();
        match self.compile(deliver) {
            Ok(reports) => self.combine_reports(reports),
            Err(damage) => Outcome::of(Ending::Broken(damage)),
        }
    }

    fn caches(&self) -> Vec<PathBuf> {
        vec![self.level.cache(&self.graph.project)]
    }

    fn link_ordinarily(&mut self) -> bool {
        let before = std::mem::replace(&mut self.graph.linking, Linking::Ordinary);
        matches!(before, Linking::Quick(_))
    }
}
