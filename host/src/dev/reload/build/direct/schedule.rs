//! Runs rustc for several crates, each as soon as the crates that it uses are far enough along.
//! A *job* is the run of rustc for one crate.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use super::graph::CrateId;
use super::job::{Artifact, Emit, Job, Report};
use crate::dev::reload::build::outcome::Ending;
use crate::dev::reload::processes::Processes;

/// What a job's thread tells the thread that starts the jobs.
enum News {
    Written(CrateId, Artifact),
    Ended(Box<Report>),
}

/// How far the jobs have got.
#[derive(Default)]
struct Progress {
    started: BTreeSet<CrateId>,
    /// The crates whose metadata is written. Rustc writes that before the compiled code, and most
    /// jobs need nothing more from the crates that they use.
    with_metadata: BTreeSet<CrateId>,
    /// The crates whose compiled code is written too.
    linked: BTreeSet<CrateId>,
    /// One report for each job that has ended.
    reports: Vec<Report>,
}

/// Runs the jobs, and calls `on_linked` with each crate's compiled file as soon as rustc has written it.
/// Once a job has failed, no more are started. Returns the reports in the order in which the jobs ended.
pub fn run_all(
    jobs: &[Job],
    processes: &Processes,
    mut on_linked: impl FnMut(CrateId, &Path),
) -> Vec<Report> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (sender, news) = mpsc::channel();
    let mut progress = Progress::default();
    thread::scope(|scope| {
        loop {
            while progress.running() < cores
                && let Some(job) = progress.next_job(jobs)
            {
                progress.started.insert(job.id);
                let sender = sender.clone();
                scope.spawn(move || {
                    let tell = |news| {
                        let _ = sender.send(news);
                    };
                    let report = job.run(processes, |it| tell(News::Written(job.id, it)));
                    tell(News::Ended(Box::new(report)));
                });
            }
            if progress.running() == 0 {
                return progress.reports;
            }
            match news.recv().expect("a sender is kept") {
                News::Written(id, Artifact { artifact, emit }) => {
                    progress.note_written(id, emit);
                    if emit == Emit::Link {
                        on_linked(id, &artifact);
                    }
                }
                News::Ended(report) => progress.reports.push(*report),
            }
        }
    })
}

impl Progress {
    fn running(&self) -> usize {
        self.started.len() - self.reports.len()
    }

    fn note_written(&mut self, id: CrateId, emit: Emit) {
        if matches!(emit, Emit::Metadata | Emit::Link) {
            self.with_metadata.insert(id);
        }
        if emit == Emit::Link {
            self.linked.insert(id);
        }
    }

    /// Returns a job that can start now. Returns `None` if there is none, or if any job has failed.
    fn next_job<'a>(&self, jobs: &'a [Job]) -> Option<&'a Job<'a>> {
        if self.reports.iter().any(|it| it.ending != Ending::Built) {
            return None;
        }
        jobs.iter().find(|job| self.can_start(job))
    }

    fn can_start(&self, job: &Job) -> bool {
        // These are the crates that have got far enough for this job to use them.
        let far_enough = if job.rustc.needs_only_metadata() {
            &self.with_metadata
        } else {
            &self.linked
        };
        !self.started.contains(&job.id) && job.waits_for.iter().all(|it| far_enough.contains(it))
    }
}
