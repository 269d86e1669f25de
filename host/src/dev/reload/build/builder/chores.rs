//! What the builder does in silence between saves. A save of the code cancels any of it.

use super::Builder;
use crate::dev::reload::build::direct::{DirectBuild, Level};
use crate::dev::reload::build::outcome::Ending;
use crate::dev::reload::build::plan::Verdict;
use crate::dev::reload::build::repair::run_and_mend;

impl Builder {
    pub(super) fn has_chore(&self) -> bool {
        let is_cold = self
            .last
            .crates
            .as_ref()
            .is_ok_and(|it| !it.cold.is_empty());
        self.last.verdict == Verdict::Built && (self.is_twin_wanted() || is_cold)
    }

    pub(super) fn do_chore(&mut self) {
        if self.delivery.retry().is_err() {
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
        // Leave the twin unfinished. If only a literal was saved, it is still wanted, and so is
        // built again.
        if outcome.ending == Ending::Cancelled || !sources.are_still_on_disk() {
            return;
        }
        // Load the twin once here. A file's first load can be slow, as on macOS, and must not hold
        // up a frame.
        let library = library.filter(|it| launcher.launch_sandbox(it).is_ok());
        launcher.start_spare();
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
        if run_and_mend(&mut build, &mut |_| {}).ending == Ending::Cancelled {
            graph.cold.push(id);
        }
    }
}
