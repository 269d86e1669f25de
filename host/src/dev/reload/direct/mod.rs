//! Runs cargo's own rustc commands without cargo, which spends much of a small build on finding
//! that nothing else has changed. The results go in a folder that cargo does not use.

pub mod capture;
mod compile;
mod graph;
mod rustc_command;
mod shortcuts;
mod slow_saves;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use rustc_command::RustcCommand;
pub use slow_saves::SlowSaves;

use super::compiler::Compiler;
use super::sources::Sources;
use crate::dev::project::{Project, normalize};
use crate::dev::runner::Launcher;
use capture::KnownCommands;
use compile::{Ending, Job, Report};
use graph::{CrateGraph, Output};

/// The commands that hold just now, and what has been built with them.
pub struct Direct {
    project: Project,
    compiler: Compiler,
    launcher: Launcher,
    config_hash: u64,
    graph: CrateGraph,
    /// The sources that the graph has been told of.
    sources: Arc<Sources>,
    /// The crates that have yet to fill rustc's incremental cache, the most edited last.
    cold: Vec<usize>,
    /// The crates for which the author has chosen how much debug information there is.
    with_chosen_debug_info: Vec<usize>,
    /// See [`shortcuts::quick_linking`]. `None` until it is first needed.
    quick_linking: Option<Vec<String>>,
}

/// How a build ended.
pub enum DirectResult {
    Built {
        warnings: String,
        times: Vec<(String, Duration)>,
    },
    /// With the errors, which are in the author's code.
    Failed(String),
    /// There has been a newer save.
    Cancelled,
}

impl Direct {
    /// For a project that cargo has just built from these sources. An error is why there is none.
    pub fn new(
        project: &Project,
        sources: &Arc<Sources>,
        compiler: &Compiler,
        launcher: &Launcher,
    ) -> Result<Self> {
        let is_wrapped = capture::has_configured_wrapper(project);
        ensure!(!is_wrapped, "its configuration has a `rustc-wrapper`");
        let mut known = KnownCommands::read(project, sources.inputs());
        known
            .commands
            .values_mut()
            .for_each(shortcuts::use_huge_pages);
        let graph = CrateGraph::new(known.commands.into_values().collect(), project);
        let graph = graph.context("the host has yet to see how it compiles `game`")?;
        let mut cold = graph.indices_where(|it| {
            let rustc = &it.rustc;
            rustc.option("incremental").is_some() && !rustc.has_build_script() && !rustc.is_macro()
        });
        // On Windows, compiling a crate that has not changed can damage its cache.
        cold.retain(|_| !(cfg!(windows) && project.direct().join("incremental").exists()));
        cold.sort_by_key(|&it| {
            (
                it == graph.game,
                graph.crates[it].rustc.package() == "shared",
            )
        });
        let mut direct = Self {
            project: project.clone(),
            compiler: compiler.clone(),
            launcher: launcher.clone(),
            config_hash: known.config_hash,
            with_chosen_debug_info: graph
                .indices_where(|it| shortcuts::has_chosen_debug_info(project, &it.rustc)),
            graph,
            sources: sources.clone(),
            cold,
            quick_linking: None,
        };
        // On macOS every build leaves its object files behind, for their debug information.
        remove_files(&project.direct(), |it| it.extension() == Some("o".as_ref()));
        // What cargo knows of and no rustc has read is a build script's.
        let mut unread: BTreeSet<_> = project.sources().iter().map(|it| normalize(it)).collect();
        for files in project.sources_compiled_since(SystemTime::UNIX_EPOCH) {
            direct.graph.note_read(&files, sources.inputs());
            for file in files {
                unread.remove(&normalize(&file));
            }
        }
        direct.graph.borrowed.extend(unread);
        Ok(direct)
    }

    /// Builds what the sources have outdated, and gives the library to `take` as soon as it is
    /// linked. An error is why cargo has to.
    pub fn build(
        &mut self,
        sources: &Arc<Sources>,
        mut take: impl FnMut(&Path),
    ) -> Result<DirectResult> {
        let older = std::mem::replace(&mut self.sources, sources.clone());
        for file in sources.changed_since(&older) {
            self.graph.outdate_file(file, sources.inputs())?;
        }
        let config_hash = capture::config_hash(&self.project, sources.inputs());
        ensure!(config_hash == self.config_hash, "its settings have changed");
        self.graph.outdate(self.graph.game);
        let outdated = self.graph.outdated();
        for rustc in outdated.iter().map(|&it| &self.graph.crates[it].rustc) {
            // Only cargo knows when one must run again.
            let package = rustc.package();
            ensure!(!rustc.has_build_script(), "`{package}` has a build script");
        }

        let reports = self.compile_or_mend(&outdated, &mut take)?;
        let is_sure = sources.are_still_on_disk();
        let mut times = Vec::new();
        for report in reports.iter().filter(|it| it.ending == Ending::Built) {
            let built = &mut self.graph.crates[outdated[report.job]];
            built.output = if is_sure { Output::Ours } else { built.output };
            times.push((built.rustc.package().to_owned(), report.time));
        }
        let text = reports.iter().map(|it| &*it.text).collect();
        let has = |ending| reports.iter().any(|it| it.ending == ending);
        Ok(match (has(Ending::Cancelled), has(Ending::CodeErrors)) {
            (true, _) => DirectResult::Cancelled,
            (_, true) => DirectResult::Failed(text),
            _ => DirectResult::Built {
                warnings: text,
                times,
            },
        })
    }

    /// Whether some crate has yet to fill rustc's incremental cache.
    pub fn is_cold(&self) -> bool {
        !self.cold.is_empty()
    }

    /// Compiles one such crate in silence, so that its first save finds that cache filled.
    pub fn warm_up(&mut self) {
        let next = self.cold.pop();
        if let Some(index) = next.filter(|&it| self.graph.crates[it].output == Output::Cargos) {
            let reports = self.compile_or_mend(&[index], &mut |_| {});
            let was_cancelled = reports
                .iter()
                .flatten()
                .any(|it| it.ending == Ending::Cancelled);
            self.cold.extend(was_cancelled.then_some(index));
        }
    }

    /// The files that the builds so far have read.
    pub fn files_read(&mut self) -> Vec<PathBuf> {
        let mut all = Vec::new();
        for index in self.graph.indices_where(|it| it.output != Output::Cargos) {
            let makefile = self.graph.crates[index].rustc.stem() + ".d";
            let files = self
                .project
                .sources_listed_in(&self.project.direct().join(makefile));
            self.graph.note_read(&files, self.sources.inputs());
            all.extend(files);
        }
        all
    }

    /// Compiles. After a failure that is not the code's, it tries what may mend that.
    fn compile_or_mend(
        &mut self,
        crates: &[usize],
        take: &mut dyn FnMut(&Path),
    ) -> Result<Vec<Report>> {
        let folder = self.project.make_direct()?;
        // Two hosts may share the folder.
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        let (mut has_fresh_cache, mut has_dropped_shortcuts) = (false, false);
        loop {
            let reports = self.compile(crates, take);
            let failure = reports.iter().find_map(|it| match &it.ending {
                Ending::MissingCrate => {
                    Some(Err(anyhow!("files of its last build have gone or changed")))
                }
                Ending::Other(complaint) => Some(Ok(complaint)),
                _ => None,
            });
            let Some(complaint) = failure.transpose()? else {
                if has_fresh_cache && !has_dropped_shortcuts {
                    say!("rustc could not use its incremental cache, so that has been made anew");
                }
                return Ok(reports);
            };
            if !std::mem::replace(&mut has_fresh_cache, true) {
                // Rustc never repairs a damaged cache, and on Windows it can do the damage itself.
                let _ = fs::remove_dir_all(folder.join("incremental"));
            } else if self
                .quick_linking
                .replace(Vec::new())
                .is_some_and(|it| !it.is_empty())
            {
                has_dropped_shortcuts = true;
                say!("the game is linked the ordinary, slower way, since rustc said: {complaint}");
            } else {
                bail!("rustc failed on its own: {complaint}");
            }
        }
    }

    fn compile(&mut self, crates: &[usize], take: &mut dyn FnMut(&Path)) -> Vec<Report> {
        let (folder, game) = (self.project.direct(), self.graph.game);
        let is_for_debugger = self.launcher.may_be_debugged();
        let quick_linking = self.quick_linking.get_or_insert_with(|| {
            let flags = shortcuts::quick_linking(&self.graph.crates[game].rustc, &self.compiler);
            flags.filter(|_| !is_for_debugger).unwrap_or_default()
        });
        let job = |&index: &usize| {
            let rustc = &self.graph.crates[index].rustc;
            // These may be links into rustc's cache, which nothing must write through.
            remove_files(&folder, |it| rustc.makes(it));
            let mut arguments = self.graph.arguments(index, &folder);
            if !is_for_debugger && !self.with_chosen_debug_info.contains(&index) {
                shortcuts::keep_only_line_numbers(&mut arguments);
            }
            arguments.extend(quick_linking.iter().filter(|_| index == game).cloned());
            let below = self.graph.all_used_by(index);
            let waits_for = (0..crates.len()).filter(|&job| below.contains(&crates[job]));
            Job {
                rustc,
                arguments,
                waits_for: waits_for.collect(),
            }
        };
        let jobs: Vec<_> = crates.iter().map(job).collect();
        let library = folder.join(self.project.library().file_name().unwrap_or_default());
        let mut needs_own_std = false;
        let reports = compile::compile_all(&jobs, &self.compiler, |job| {
            if crates[job] == game {
                needs_own_std = !quick_linking.is_empty() && shortcuts::has_own_allocator(&library);
                (!needs_own_std).then(|| take(&library));
            }
        });
        if needs_own_std {
            quick_linking.clear();
            return self.compile(crates, take);
        }
        // The next save is likely to be in the same crates.
        for report in reports.first().into_iter().chain(reports.last()) {
            self.compiler.prestart(jobs[report.job].rustc);
        }
        reports
    }
}

fn remove_files(folder: &Path, is_unwanted: impl Fn(&Path) -> bool) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    for file in files.map(|it| it.path()).filter(|it| is_unwanted(it)) {
        let _ = fs::remove_file(file);
    }
}
