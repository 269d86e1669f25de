//! The thread that builds.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::cargo::CargoBuild;
use super::delivery::Delivery;
use super::diagnostics::Diagnostics;
use super::direct::{CrateId, DirectBuild, Level};
use super::hints::{self, SlowSaves};
use super::outcome::{Damage, Ending};
use super::plan::{LastBuild, Plan, Verdict, plan};
use super::reason::Reason;
use super::repair::run_and_mend;
use crate::dev::messages::Sender;
use crate::dev::project::Project;
use crate::dev::reload::processes::{Processes, SaveNumber};
use crate::dev::reload::watch::backdated::Receipt;
use crate::dev::reload::watch::sources::{SourceChange, SourceWatcher, Sources, WatchMore};
use crate::dev::runner::{Launcher, Twin};

mod chores;

/// How long to wait for a save before trying again what was left undone.
const RETRY: Duration = Duration::from_secs(1);

pub struct Builder {
    project: Project,
    processes: Processes,
    launcher: Launcher,
    delivery: Delivery,
    watch_more: WatchMore,
    /// A way to its own thread, for each twin.
    own_orders: mpsc::Sender<Order>,
    last: LastBuild,
    /// That of the last library, while it can still be built.
    twin: Option<Arc<Twin>>,
    /// The reasons for a build by cargo that the author has been given.
    reasons_given: BTreeSet<Reason>,
    slow_saves: SlowSaves,
}

enum Order {
    /// A newer picture, with the number of its save if that has changed the code.
    Follow(Arc<Sources>, Option<SaveNumber>),
    /// A twin is wanted.
    Wake,
}

/// The watcher's way to the builder.
pub struct BuilderHandle {
    orders: mpsc::Sender<Order>,
    processes: Processes,
}

impl BuilderHandle {
    /// Hands a newer picture over. A change to the code cancels any direct build at once.
    pub fn give(&self, sources: Arc<Sources>, change: SourceChange) {
        let mut save = None;
        if change == SourceChange::Code {
            save = Some(self.processes.note_save());
        }
        let _ = self.orders.send(Order::Follow(sources, save));
    }
}

impl Builder {
    /// Starts the thread, and in it the first build.
    pub fn start(
        project: Project,
        processes: Processes,
        launcher: Launcher,
        sender: Sender,
        watcher: &SourceWatcher,
    ) -> BuilderHandle {
        let (orders, inbox) = mpsc::channel();
        let builder = Self {
            project,
            processes: processes.clone(),
            delivery: Delivery::new(launcher.clone(), sender),
            launcher,
            watch_more: watcher.more(),
            own_orders: orders.clone(),
            last: LastBuild {
                sources: watcher.latest(),
                verdict: Verdict::Unsure,
                lock_hash: None,
                crates: Err(Reason::NoGoodBuild),
            },
            twin: None,
            reasons_given: BTreeSet::new(),
            slow_saves: SlowSaves::default(),
        };
        thread::spawn(move || builder.run(&inbox));
        BuilderHandle { orders, processes }
    }

    fn run(mut self, orders: &Receiver<Order>) {
        self.build_first();
        loop {
            let disk = self.newest_picture(orders);
            if self.processes.is_stopped() {
                return;
            }
            let plan = plan(&self.last, &disk);
            self.last.sources = disk;
            match plan {
                Plan::Nothing => self.do_chore(),
                Plan::Direct(outdated) => {
                    self.begin_build();
                    if let Err(reason) = self.build_directly(&outdated) {
                        self.build_with_cargo(reason);
                    }
                }
                Plan::Cargo(reason) => {
                    self.begin_build();
                    self.build_with_cargo(reason);
                }
            }
        }
    }

    /// Waits a while for a save, unless there is something else to do.
    fn newest_picture(&self, orders: &Receiver<Order>) -> Arc<Sources> {
        let is_busy = self.has_chore() && !self.processes.is_behind();
        let first = orders.recv_timeout(if is_busy { Duration::ZERO } else { RETRY });
        let mut newest = self.last.sources.clone();
        for order in first.into_iter().chain(orders.try_iter()) {
            if let Order::Follow(sources, save) = order {
                newest = sources;
                if let Some(save) = save {
                    self.processes.catch_up(save);
                }
            }
        }
        newest
    }

    /// Whatever library is there may be stale, so it only runs if this build fails.
    fn build_first(&mut self) {
        self.begin_build();
        self.launcher.prepare();
        if self.run_cargo(true) != Ending::Built {
            self.delivery.fall_back_on(self.project.library());
        }
    }

    fn begin_build(&mut self) {
        self.last.verdict = Verdict::Unsure;
        if let Some(twin) = self.twin.take() {
            twin.finish(None);
        }
        self.delivery.begin_build();
    }

    /// An error is why it is for cargo to do after all.
    fn build_directly(&mut self, outdated: &BTreeSet<CrateId>) -> Result<(), Reason> {
        let began = Instant::now();
        let level = self.level();
        let graph = self.last.crates.as_mut().map_err(|it| it.clone())?;
        graph.outdate(outdated);
        if level == Level::Quick && graph.has_edited_quick_crate() {
            let orders = self.own_orders.clone();
            self.twin = Some(Twin::new(move || drop(orders.send(Order::Wake))));
        }

        let sources = &self.last.sources;
        let mut build = DirectBuild::new(graph, level, sources, &self.processes, &self.launcher);
        let mut outcome = run_and_mend(&mut build, &mut |library| {
            let verdict = verdict_on(sources, Verdict::Built);
            let delivered = self.delivery.finish_directly(library, self.twin.clone());
            if delivered.is_ok() {
                self.last.verdict = verdict;
            }
        });
        self.watch_more.add(outcome.files_read);
        match outcome.ending {
            Ending::Built => {
                outcome.diagnostics.show();
                self.slow_saves.note(began.elapsed(), &outcome.times);
            }
            Ending::Failed => self.report_errors(outcome.diagnostics),
            Ending::Cancelled => {}
            Ending::Broken(Damage::Rustc(complaint)) => return Err(Reason::Failure(complaint)),
            Ending::Broken(_) => return Err(Reason::FilesGone),
        }
        Ok(())
    }

    fn build_with_cargo(&mut self, reason: Reason) {
        if reason != Reason::NoGoodBuild && !self.reasons_given.contains(&reason) {
            say!("this build goes through cargo, which is slower, since {reason}");
            self.reasons_given.insert(reason);
        }
        self.run_cargo(false);
    }

    fn run_cargo(&mut self, is_first: bool) -> Ending {
        self.processes.dismiss_waiting();
        let sources = self.last.sources.clone();
        let wrapper = self.launcher.executable().ok();
        let mut build = CargoBuild::new(&self.project, &self.processes, &sources.inputs, wrapper);
        if is_first {
            build.watch_only_if_unknown();
        }
        let outcome = run_and_mend(&mut build, &mut |library| {
            self.last.verdict = verdict_on(&sources, Verdict::Built);
            self.delivery.finish_by_cargo(library);
        });
        self.watch_more.add(outcome.files_read);
        self.last.lock_hash = build.lock_hash;
        self.last.crates = Err(Reason::NoGoodBuild);
        match outcome.ending {
            Ending::Built => self.last.crates = build.into_graph(),
            Ending::Failed | Ending::Broken(Damage::Rustc(_)) => {
                self.report_errors(outcome.diagnostics);
            }
            // That is soon tried again.
            Ending::Cancelled | Ending::Broken(_) => {}
        }
        if self.last.verdict == Verdict::Built {
            // Without one, the next host goes by the files' times.
            let _ = Receipt::write(&self.project, &sources.files);
        }
        outcome.ending
    }

    /// Unless the errors are the sources' own, the build is soon tried again.
    fn report_errors(&mut self, mut diagnostics: Diagnostics) {
        let in_project = |file: &Path| self.project.root.join(file);
        // A file that was moved away and straight back may have left no other trace.
        let mut missed = diagnostics.missed.iter();
        if !missed.any(|it| fs::read(in_project(it)).is_ok()) {
            self.last.verdict = verdict_on(&self.last.sources, Verdict::Failed);
        }

        let pointed_at = diagnostics.pointed_at.iter().map(|it| in_project(it));
        let mut named: Vec<_> = pointed_at.filter(|it| it.is_file()).collect();
        named.extend(diagnostics.unread.iter().map(|it| in_project(it)));
        named.retain(|it| !it.is_dir() && !self.project.is_generated(it));
        self.watch_more.add(named);

        if let Some(hint) = hints::for_errors(&diagnostics) {
            diagnostics.add_line(hint);
        }
        diagnostics.show();
        self.delivery.fail(diagnostics.plain_text());
    }

    /// How a save is compiled just now.
    fn level(&self) -> Level {
        if self.launcher.wants_quick_builds() {
            Level::Quick
        } else {
            Level::Optimised
        }
    }
}

/// A verdict holds only if the build is sure to have read these very sources.
fn verdict_on(sources: &Sources, verdict: Verdict) -> Verdict {
    if sources.are_still_on_disk() {
        verdict
    } else {
        Verdict::Unsure
    }
}
