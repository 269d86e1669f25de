//! The two *chores* that the builder does in silence between saves. Saving the code cancels either.
//!
//! One is to build the *twin*, which is the optimised build of the last library. The other is to
//! *warm up* a crate by compiling it, which fills rustc's incremental cache. A crate that has yet to be
//! warmed up is *cold*.

use super::Builder;
use crate::dev::reload::build::delivery::MustRebuild;
use crate::dev::reload::build::direct::{DirectBuild, Level};
use crate::dev::reload::build::outcome::Ending;
use crate::dev::reload::build::plan::Verdict;
use crate::dev::reload::build::repair::run_and_mend;

impl Builder {
    /// Whether there is a twin to build, or a cold crate to warm up. Chores wait for a successful build.
    pub(super) fn has_chore(&self) -> bool {
        let graph = self.last.crates.as_ref();
        let has_cold_crate = graph.is_ok_and(|it| !it.cold.is_empty());
        self.last.verdict == Verdict::Built && (self.is_twin_wanted() || has_cold_crate)
    }

    pub(super) fn do_chore(&mut self) {
        // If a built library could not be copied earlier, first try again to send it to the main loop.
        // If its file has gone, mark the last build as unsure, so that the library is built again.
        if let Err(MustRebuild) = self.delivery.retry() {
            self.last.verdict = Verdict::Unsure;
        }
        if !self.has_chore() {
            return;
        }
        if self.is_twin_wanted() {
            self.build_twin();
        } else {
            self.warm_up();
        }
    }

    fn is_twin_wanted(&self) -> bool {
        self.twin.as_ref().is_some_and(|it| it.is_wanted())
    }

    /// Builds the source of the last library again, optimised.
    fn build_twin(&mut self) {
        let Ok(graph) = &mut self.last.crates else {
            return;
        };
        let Some(twin) = self.twin.clone() else {
            return;
        };
        let sources = &self.last.sources;
        let launcher = &self.launcher;
        let level = Level::Optimised;
        let mut build = DirectBuild::new(graph, level, sources, &self.processes, launcher);
        let mut library = None;
        let outcome = run_and_mend(&mut build, &mut |file| {
            library = launcher.take(file, None).ok()
        });
        // If a file was saved during the build, leave the twin unfinished. If that save has changed only
        // a `tune!`'s literal, the twin is still wanted, so a later chore builds it again.
        if outcome.ending == Ending::Cancelled || !sources.match_disk() {
            return;
        }
        // Load the twin once here. A file's first load can be slow, as on macOS, and must not hold
        // up a frame.
        if let Some(built) = &library {
            let has_loaded = launcher.launch_sandbox(built).is_ok();
            if !has_loaded {
                library = None;
            }
        }
        // Loading the twin may have used up the spare runner, which waits for the next library.
        launcher.start_spare();
        // Finishing with `None` says that no twin can be made.
        twin.finish(library);
    }

    /// Compiles one crate, so that its first save finds rustc's incremental cache filled.
    fn warm_up(&mut self) {
        let level = self.level();
        let Ok(graph) = &mut self.last.crates else {
            return;
        };
        let Some(id) = graph.cold.pop() else {
            return;
        };
        let sources = &self.last.sources;
        let mut build = DirectBuild::new(graph, level, sources, &self.processes, &self.launcher);
        build.only_warm_up(id);
        let outcome = run_and_mend(&mut build, &mut |_| {});
        if outcome.ending == Ending::Cancelled {
            graph.cold.push(id);
        }
    }
}
