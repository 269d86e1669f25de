//! Wakes a thread when something may have changed in some folders.
//!
//! Events are only hints. The same change makes different events with each editor, tool and operating
//! system. So the thread that wakes must look at the files to see what has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::listing::Listing;
use crate::os;

/// How often to look at the files when polling, or when some folder could not be watched.
const POLL: Duration = Duration::from_millis(50);

/// One save makes several events within this time. They are taken together, and wake the thread once.
const BURST: Duration = Duration::from_micros(400);

/// A set of watched folders.
pub struct Wakeups {
    /// The operating system's watcher. `None` while polling.
    system: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    sender: Sender<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
    /// Whether every folder is being watched, so that any change will send an event.
    has_all_events: bool,
}

/// Lets another thread wake the one that is waiting.
#[derive(Clone)]
pub struct Waker(Sender<notify::Result<Event>>);

impl Waker {
    pub fn wake(&self) {
        let Self(events) = self;
        // The thread is waiting for a file event, so send a made-up one.
        let _ = events.send(Ok(Event::new(EventKind::Other)));
    }
}

impl Wakeups {
    /// With `poll`, no folder is watched, and only a timeout or a `Waker` ends a wait.
    pub fn new(poll: bool) -> Self {
        let (sender, events) = mpsc::channel();
        let mut system = None;
        if !poll {
            // `CORE` asks for events about changes, and for none about a file being opened or closed.
            let config = Config::default().with_event_kinds(EventKindMask::CORE);
            match RecommendedWatcher::new(sender.clone(), config) {
                Ok(watcher) => system = Some(watcher),
                Err(error) => say!("cannot watch files, so polling: {error}"),
            }
        }
        Self {
            system,
            events,
            sender,
            watched: BTreeSet::new(),
            has_all_events: false,
        }
    }

    pub fn waker(&self) -> Waker {
        Waker(self.sender.clone())
    }

    /// Watches a listing's folders. If one is missing, watches the nearest folder above it.
    /// Returns whether any folder is newly watched.
    pub fn cover(&mut self, listing: &Listing) -> bool {
        let Some(system) = &mut self.system else {
            return false;
        };
        self.watched.retain(|folder| folder.is_dir());
        self.has_all_events = true;
        let count_before = self.watched.len();
        for wanted in &listing.folders {
            let exists = |it: &&Path| self.watched.contains(*it) || it.is_dir();
            let mut folder = wanted.ancestors().find(exists).unwrap_or(wanted);
            // Some systems need one recursive watch for a whole tree, instead of one for each folder.
            let mut mode = RecursiveMode::NonRecursive;
            if os::WATCHES_TREES
                && let Some(top) = top_of_tree(folder, &listing.trees)
            {
                folder = top;
                mode = RecursiveMode::Recursive;
            }
            if self.watched.contains(folder) {
                continue;
            }
            match system.watch(folder, mode) {
                Ok(()) => {
                    self.watched.insert(folder.to_owned());
                }
                Err(_) => self.has_all_events = false,
            }
        }
        self.watched.len() > count_before
    }

    /// Waits for an event, the deadline or the time to poll, whichever comes first. Returns whether the
    /// files may have changed. If the deadline has already passed, this returns false at once.
    pub fn wait_until(&mut self, deadline: Instant) -> bool {
        let Some(mut limit) = deadline.checked_duration_since(Instant::now()) else {
            return false;
        };
        if !self.has_all_events {
            limit = limit.min(POLL);
        }
        self.wait_for_event(limit)
    }

    /// Waits for an event, but no longer than `limit`. Returns whether anything may have changed.
    pub fn wait_for_event(&mut self, limit: Duration) -> bool {
        let Ok(first) = self.events.recv_timeout(limit) else {
            // No event has come. But a folder that is not watched may have changed all the same.
            return !self.has_all_events;
        };
        // Let the save's other events arrive, and take them all at once.
        thread::sleep(BURST);
        let burst = [first].into_iter().chain(self.events.try_iter());
        for event in burst.flatten() {
            // Forget a folder that was removed or renamed. Its watch went with it, even if another
            // folder has that name by now.
            if let EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) = event.kind {
                let is_gone = |folder: &Path| event.paths.iter().any(|it| folder.starts_with(it));
                self.watched.retain(|folder| !is_gone(folder));
            }
        }
        true
    }
}

/// The folder to watch recursively, so that `folder` is covered. That is normally the one among `trees`
/// that contains `folder`. But a watch does not follow symbolic links, so a link on the way up counts as
/// the top instead. Returns `None` if `folder` is in none of the trees.
fn top_of_tree<'a>(folder: &'a Path, trees: &[PathBuf]) -> Option<&'a Path> {
    let tree = trees.iter().find(|it| folder.starts_with(it))?;
    folder.ancestors().find(|it| it == tree || it.is_symlink())
}
