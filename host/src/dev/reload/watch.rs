//! Wakes a thread when something may have changed in some folders.
//!
//! Events are only hints. Editors, cargo and the systems all report the same change differently, so
//! whoever wakes looks at the files and decides.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::os;

/// How often to look while some folder sends no events.
const POLL: Duration = Duration::from_millis(50);

/// One save makes several events within this long, and one look will do for them all.
const BURST: Duration = Duration::from_micros(400);

/// A set of watched folders.
pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    sender: Sender<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
    is_complete: bool,
    /// How often to look anyway, in case an event was lost.
    pub safety_net: Duration,
}

/// Ends a [`Watch`]'s wait from another thread.
#[derive(Clone)]
pub struct Waker(Sender<notify::Result<Event>>);

impl Waker {
    pub fn wake(&self) {
        let _ = self.0.send(Ok(Event::new(EventKind::Other)));
    }
}

impl Watch {
    /// If `poll`, it wakes by the clock alone.
    pub fn new(poll: bool) -> Self {
        let (sender, events) = mpsc::channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = (!poll).then(|| RecommendedWatcher::new(sender.clone(), config));
        let complain = |error: &notify::Error| say!("cannot watch files, so polling: {error}");
        Self {
            watcher: watcher.and_then(|it| it.inspect_err(complain).ok()),
            events,
            sender,
            watched: BTreeSet::new(),
            is_complete: false,
            safety_net: Duration::from_secs(2),
        }
    }

    pub fn waker(&self) -> Waker {
        Waker(self.sender.clone())
    }

    /// Watches these folders, or for one that is missing the place where it would appear. Those in
    /// `trees` are there with all that is below them. Returns whether any is newly watched.
    pub fn cover(&mut self, folders: impl IntoIterator<Item = PathBuf>, trees: &[PathBuf]) -> bool {
        let Some(watcher) = &mut self.watcher else {
            return false;
        };
        self.watched.retain(|folder| folder.is_dir());
        self.is_complete = true;
        let before = self.watched.len();
        for folder in folders {
            let exists = |it: &&Path| self.watched.contains(*it) || it.is_dir();
            let folder = folder.ancestors().find(exists).unwrap_or(&folder);
            let (folder, mode) = match top_of_tree(folder, trees).filter(|_| os::WATCHES_TREES) {
                Some(top) => (top, RecursiveMode::Recursive),
                None => (folder, RecursiveMode::NonRecursive),
            };
            if self.watched.contains(folder) || watcher.watch(folder, mode).is_ok() {
                self.watched.insert(folder.to_owned());
            } else {
                self.is_complete = false;
            }
        }
        self.watched.len() > before
    }

    /// Waits until it is worth looking.
    pub fn wait(&mut self) {
        self.wait_at_most(if self.is_complete {
            self.safety_net
        } else {
            POLL
        });
    }

    /// Waits for an event, but no longer than `limit`. Returns whether anything may have changed.
    pub fn wait_at_most(&mut self, limit: Duration) -> bool {
        let first = self.events.recv_timeout(limit);
        let has_event = first.is_ok();
        if has_event {
            std::thread::sleep(BURST);
        }
        for event in first.into_iter().chain(self.events.try_iter()).flatten() {
            // A watch goes with its folder, even if another of that name is there by now.
            if let EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) = event.kind {
                let is_gone =
                    |folder: &PathBuf| event.paths.iter().any(|it| folder.starts_with(it));
                self.watched.retain(|folder| !is_gone(folder));
            }
        }
        has_event || !self.is_complete
    }
}

/// A watch does not follow links, so each counts as a tree of its own.
fn top_of_tree<'a>(folder: &'a Path, trees: &[PathBuf]) -> Option<&'a Path> {
    let tree = trees.iter().find(|it| folder.starts_with(it))?;
    folder.ancestors().find(|it| it == tree || it.is_symlink())
}
