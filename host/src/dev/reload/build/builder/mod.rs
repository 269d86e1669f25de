//! The thread that builds the game's library. It waits for a save, plans a build and carries it out.
//! Between saves it does *chores*, such as building a twin: see `chores.rs`.

mod builds;
mod chores;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::delivery::Delivery;
use super::direct::Level;
use super::hints::SlowSaves;
use super::plan::{LastBuild, Plan, Verdict, plan};
use super::reason::Reason;
use crate::dev::messages::Sender;
use crate::dev::project::Project;
use crate::dev::reload::processes::{Processes, SaveNumber};
use crate::dev::reload::watch::sources::{ExtraFiles, SourceChange, SourceWatcher, Sources};
use crate::dev::runner::{Launcher, Twin};

/// If no save comes for this long, the builder retries any unfinished work. That may be a build that
/// ended with `Verdict::Unsure`, or a library that could not be copied.
const RETRY: Duration = Duration::from_secs(1);

pub struct Builder {
    project: Project,
    processes: Processes,
    launcher: Launcher,
    delivery: Delivery,
    /// Tells the watcher of more files to watch, such as those that a build has read.
    extra_files: ExtraFiles,
    /// Sends orders to this builder itself. Each twin gets a clone, so that it can wake the builder.
    own_orders: mpsc::Sender<Order>,
    last: LastBuild,
    /// The last library's twin, which is an optimised build of the same source. If the twin is not
    /// ready when the next build begins, it is given up.
    twin: Option<Arc<Twin>>,
    /// The reasons for using cargo that have been printed already. Each is printed only once.
    reasons_given: BTreeSet<Reason>,
    slow_saves: SlowSaves,
}

enum Order {
    /// The sources as they are after a save, with the save's number if it has changed the code.
    Follow(Arc<Sources>, Option<SaveNumber>),
    /// Ends the builder's wait for a save, since the main loop wants the twin to be built.
    Wake,
}

/// Lets the watcher's thread send orders to the builder.
pub struct BuilderHandle {
    orders: mpsc::Sender<Order>,
    processes: Processes,
}

impl BuilderHandle {
    /// Hands over a newer scan of the sources. A change to the code cancels any direct build at
    /// once.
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
            extra_files: watcher.extra_files(),
            own_orders: orders.clone(),
            last: LastBuild {
                sources: watcher.latest(),
                compiled: watcher.latest(),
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
        self.begin_build();
        self.last.verdict = self.build_first();
        loop {
            let disk = self.newest_scan(orders);
            if self.processes.is_stopped() {
                return;
            }
            let next_step = plan(&self.last, &disk);
            self.last.sources = disk;
            match next_step {
                Plan::Nothing => self.do_chore(),
                Plan::Direct(outdated) => {
                    self.begin_build();
                    if let Ok(graph) = &mut self.last.crates {
                        graph.outdate(&outdated);
                    }
                    self.last.verdict = self.build_directly(self.level());
                }
                Plan::Cargo(reason) => {
                    self.begin_build();
                    self.last.verdict = self.build_with_cargo(reason);
                }
            }
        }
    }

    /// Waits up to `RETRY` for a save, and returns the newest scan of the sources. There is no wait if a
    /// chore can be done instead.
    fn newest_scan(&self, orders: &Receiver<Order>) -> Arc<Sources> {
        // `is_behind` means that the order for a save is on its way. That save would only cancel a chore.
        let can_do_chore = self.has_chore() && !self.processes.is_behind();
        let limit = if can_do_chore { Duration::ZERO } else { RETRY };
        let first = orders.recv_timeout(limit);
        let mut newest = self.last.sources.clone();
        for order in first.into_iter().chain(orders.try_iter()) {
            if let Order::Follow(sources, save) = order {
                newest = sources;
                if let Some(save) = save {
                    // The next build includes this save, so the save must not cancel that build.
                    self.processes.catch_up(save);
                }
            }
        }
        newest
    }

    fn begin_build(&mut self) {
        self.give_up_twin();
        self.last.compiled = self.last.sources.clone();
        self.delivery.begin_build();
    }

    /// Marks an unfinished twin as one that will never come, since the main loop may be waiting for it.
    fn give_up_twin(&mut self) {
        if let Some(twin) = self.twin.take() {
            twin.finish(None);
        }
    }

    /// Whether a save should get a quick build or an optimised one, going by how the game has run so far.
    fn level(&self) -> Level {
        if self.launcher.wants_quick_builds() {
            Level::Quick
        } else {
            Level::Optimised
        }
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.give_up_twin();
    }
}
