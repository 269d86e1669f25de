//! Builds the game with rustc directly or with cargo, and tells the author what came of it.
//!
//! Each build gives a `Verdict` on its sources: `Built`, `Failed` or `Unsure`. A build is unsure if it
//! was cut short, or may have read other versions of the files. Such a build is soon tried again.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use super::{Builder, Order};
use crate::dev::reload::build::cargo::{Capturing, CargoBuild};
use crate::dev::reload::build::delivery::NeedsOptimising;
use crate::dev::reload::build::diagnostics::Diagnostics;
use crate::dev::reload::build::direct::{DirectBuild, Level};
use crate::dev::reload::build::hints;
use crate::dev::reload::build::outcome::{Damage, Ending};
use crate::dev::reload::build::plan::Verdict;
use crate::dev::reload::build::reason::Reason;
use crate::dev::reload::build::repair::run_and_mend;
use crate::dev::reload::watch::backdated::Receipt;
use crate::dev::reload::watch::sources::Sources;
use crate::dev::runner::Twin;

impl Builder {
    /// Runs rustc without cargo, on the crates that are out of date. If that cannot be done, or breaks
    /// down, the build is left to cargo.
    pub(super) fn build_directly(&mut self, level: Level) -> Verdict {
        let began = Instant::now();
        let Ok(graph) = &mut self.last.crates else {
            return self.build_with_cargo(Reason::NoGoodBuild);
        };
        // A library with unoptimised code gets a twin: an optimised build that is made on request.
        self.twin = None;
        if level == Level::Quick && graph.has_edited_quick_crate() {
            let orders = self.own_orders.clone();
            let wake_builder = move || {
                let _ = orders.send(Order::Wake);
            };
            self.twin = Some(Twin::new(wake_builder));
        }

        // The closure delivers the library as soon as it is linked, which is before rustc has ended.
        let sources = &self.last.sources;
        let mut verdict = Verdict::Unsure;
        let mut delivered = Ok(());
        let mut build = DirectBuild::new(graph, level, sources, &self.processes, &self.launcher);
        let mut outcome = run_and_mend(&mut build, &mut |library| {
            verdict = verdict_on(sources, Verdict::Built);
            delivered = self.delivery.finish_directly(library, self.twin.clone());
        });
        self.extra_files.add(outcome.files_read);
        if let Err(NeedsOptimising) = delivered {
            // The quick library ran out of time or stack as it loaded, so try an optimised one.
            return self.build_directly(Level::Optimised);
        }

        match outcome.ending {
            Ending::Built => {
                outcome.diagnostics.show();
                self.slow_saves.note(began.elapsed(), &outcome.times);
                verdict
            }
            // The verdict is unsure, unless the library was delivered before the cancellation.
            Ending::Cancelled => verdict,
            Ending::Failed => self.report_errors(outcome.diagnostics),
            Ending::Broken(Damage::Rustc(said)) => self.build_with_cargo(Reason::Failure(said)),
            // The damage is missing files, since `run_and_mend` has dealt with any `OwnAllocator`.
            Ending::Broken(_) => self.build_with_cargo(Reason::FilesGone),
        }
    }

    pub(super) fn build_with_cargo(&mut self, reason: Reason) -> Verdict {
        if reason != Reason::NoGoodBuild && !self.reasons_given.contains(&reason) {
            say!("this build goes through cargo, which is slower, since {reason}");
            self.reasons_given.insert(reason);
        }
        let (verdict, _) = self.let_cargo_build(Capturing::Always);
        verdict
    }

    /// Does the first build. A library from an earlier run may be stale, so it is loaded only as a
    /// fallback, if this build fails.
    pub(super) fn build_first(&mut self) -> Verdict {
        self.launcher.start_spare();
        let (verdict, ending) = self.let_cargo_build(Capturing::IfUnknown);
        if ending != Ending::Built {
            self.delivery.fall_back_on(self.project.library());
        }
        verdict
    }

    fn let_cargo_build(&mut self, capturing: Capturing) -> (Verdict, Ending) {
        self.give_up_twin();
        // End each rustc that was started ahead, since its environment is from an earlier run of cargo.
        self.processes.dismiss_waiting();
        // The receipt is a file that says what cargo's library was built from. Remove it before cargo
        // runs, since even a run that fails may compile some crates anew and so make the receipt wrong.
        Receipt::remove(&self.project);

        let sources = self.last.sources.clone();
        // The host's own executable stands in as cargo's `RUSTC_WRAPPER`, to capture the rustc commands.
        let wrapper = self.launcher.executable().ok();
        let mut verdict = Verdict::Unsure;
        let mut library = None;
        let inputs = &sources.inputs;
        let mut build = CargoBuild::new(&self.project, &self.processes, inputs, wrapper, capturing);
        let outcome = run_and_mend(&mut build, &mut |file| {
            verdict = verdict_on(&sources, Verdict::Built);
            library = Some(file.to_owned());
        });
        self.extra_files.add(outcome.files_read);
        self.last.lock_hash = build.lock_hash;
        // Rule out direct builds. The `match` allows them again if this build has succeeded.
        self.last.crates = Err(Reason::NoGoodBuild);

        match outcome.ending {
            Ending::Built => self.last.crates = build.into_graph(),
            Ending::Failed | Ending::Broken(Damage::Rustc(_)) => {
                verdict = self.report_errors(outcome.diagnostics);
            }
            // The verdict stays unsure, so the build is soon tried again.
            Ending::Cancelled | Ending::Broken(_) => {}
        }
        if verdict == Verdict::Built {
            // An error does little harm: without a receipt, the next host goes by the files' times.
            let _ = Receipt::write(&self.project, &sources.files);
        }
        // The library is delivered last, since whoever waits for it may end the host at once. By then the
        // receipt and cargo's rustc commands must be on disk, for the next host.
        if let Some(library) = library {
            self.delivery.finish_by_cargo(&library);
        }
        (verdict, outcome.ending)
    }

    /// Shows a build's errors, and watches the files that they name.
    fn report_errors(&mut self, mut diagnostics: Diagnostics) -> Verdict {
        let in_project = |file: &PathBuf| self.project.root.join(file);
        // If a file that the build could not find is there now, the verdict is unsure, so that the
        // build is tried again. The file may have been moved away and straight back, which the
        // watcher cannot always see.
        let mut failed_to_open = diagnostics.failed_to_open.iter().map(in_project);
        let verdict = if failed_to_open.any(|it| fs::read(it).is_ok()) {
            Verdict::Unsure
        } else {
            verdict_on(&self.last.sources, Verdict::Failed)
        };

        // The fix may be made in any file that an error names, so those are watched too.
        let pointed_at = diagnostics.pointed_at.iter().map(in_project);
        let mut named: Vec<_> = pointed_at.filter(|it| it.is_file()).collect();
        named.extend(diagnostics.unreadable.iter().map(in_project));
        named.retain(|it| !it.is_dir() && !self.project.is_generated(it));
        self.extra_files.add(named);

        if let Some(hint) = hints::for_errors(&diagnostics) {
            diagnostics.add_line(hint);
        }
        diagnostics.show();
        self.delivery.fail(diagnostics.plain_text());
        verdict
    }
}

/// Returns `verdict` if the build is sure to have read these very sources, and otherwise `Unsure`.
fn verdict_on(sources: &Sources, verdict: Verdict) -> Verdict {
    if sources.match_disk() {
        verdict
    } else {
        Verdict::Unsure
    }
}
