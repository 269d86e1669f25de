//! Waits until some files have changed, and have then *settled*: stood still for long enough to count
//! as saved. A *look* lists the files and notes how each is at that moment, settled or not.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use super::files::{self, Files, Version};
use super::listing::Listing;
use super::wakeups::{Waker, Wakeups};

/// How long the files must stand still to count as saved.
const SETTLE: Duration = Duration::from_millis(2);

/// How long the files must stand still if one is missing or empty. Many editors begin a save by
/// removing or emptying the file.
const SETTLE_WHEN_GONE: Duration = Duration::from_millis(400);

/// What a [`Watcher`] looks at.
pub trait Subject {
    /// The size in bytes of the largest file that is read. A larger file is known only by its
    /// `Stamp`, which has such things as its size and modification time.
    const MAX_READ: u64;

    /// How often to look even though no file event has come, in case one was lost.
    const LOOK_INTERVAL: Duration = Duration::from_secs(2);

    /// Lists the files to look at and the folders to watch. This is called for each look.
    fn list(&mut self) -> Listing;

    /// Lets the subject see what a look has found, such as a manifest that names a new crate. Returns
    /// whether `list` would now give more files.
    fn learn(&mut self, _before: &Files, _now: &Files) -> bool {
        false
    }
}

pub struct Watcher<S> {
    pub subject: S,
    wakeups: Wakeups,
    /// The files as they were when they last settled, or at a later [`Self::look_again`].
    files: Files,
    /// When the last look began.
    looked_at: SystemTime,
}

impl<S: Subject> Watcher<S> {
    /// Takes a first look. With `poll`, the watcher looks at regular intervals instead of waiting for
    /// file events.
    pub fn new(subject: S, poll: bool) -> Self {
        let mut watcher = Self {
            subject,
            wakeups: Wakeups::new(poll),
            files: Files::new(),
            looked_at: SystemTime::now(),
        };
        watcher.look_again();
        watcher
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn looked_at(&self) -> SystemTime {
        self.looked_at
    }

    pub fn waker(&self) -> Waker {
        self.wakeups.waker()
    }

    /// Takes a look at once, without waiting for the files to settle.
    pub fn look_again(&mut self) {
        let last = std::mem::take(&mut self.files);
        self.files = self.look(&last);
    }

    /// Waits until the files have changed and settled. Returns them as they were before.
    pub fn wait_for_change(&mut self) -> Files {
        loop {
            if let Some(before) = self.wait_at_most(S::LOOK_INTERVAL) {
                return before;
            }
        }
    }

    /// As [`Self::wait_for_change`], but returns `None` if no change has begun within the limit.
    pub fn wait_at_most(&mut self, limit: Duration) -> Option<Files> {
        let deadline = Instant::now() + limit;
        let known = self.files.clone();
        loop {
            let seen = self.look(&known);
            if files::differ(&known, &seen) {
                self.files = self.settle(&known, seen);
                // Compare again, since a temporary file may have come and gone.
                if files::differ(&known, &self.files) {
                    return Some(known);
                }
            }
            let should_look = self.wakeups.wait_until(deadline);
            if !should_look {
                return None;
            }
        }
    }

    /// Looks again and again, until the files have stood still for long enough. `known` has the files
    /// from before the change, and `seen` has those that the last look found. Returns the settled files.
    fn settle(&mut self, known: &Files, mut seen: Files) -> Files {
        let mut seen_since = Instant::now();
        loop {
            let time_needed = time_to_settle(known, &seen);
            let time_left = time_needed.saturating_sub(seen_since.elapsed());
            let may_have_changed = self.wakeups.wait_for_event(time_left);
            if !may_have_changed {
                return seen;
            }
            let look_began = Instant::now();
            let now = self.look(&seen);
            if files::differ(&seen, &now) {
                seen = now;
                seen_since = look_began;
            } else if look_began - seen_since >= time_needed {
                return seen;
            }
        }
    }

    /// Sets the modification time to now, for each file that `is_backdated` accepts. Cargo would ignore a
    /// changed file that has an old time. See [`super::backdated`].
    pub fn touch(&mut self, is_backdated: impl Fn(&Path, &Version) -> bool) {
        let mut has_touched = false;
        for (path, version) in &self.files {
            if !is_backdated(path, version) {
                continue;
            }
            let file = File::options().write(true).open(path);
            let touched = file.and_then(|it| it.set_modified(SystemTime::now()));
            if touched.is_ok() {
                has_touched = true;
            }
        }
        if has_touched {
            self.look_again();
        }
    }

    /// Returns the files as they are now. A file that is unchanged since `last` keeps its [`Version`].
    fn look(&mut self, last: &Files) -> Files {
        self.looked_at = SystemTime::now();
        let listing = self.subject.list();
        let has_new_watch = self.wakeups.cover(&listing);
        if has_new_watch {
            // List again, since a file may have appeared in the folder before its watch began.
            return self.look(last);
        }
        let now = files::scan(listing.files, S::MAX_READ, last);
        let has_more_files = self.subject.learn(last, &now);
        if has_more_files {
            return self.look(&now);
        }
        now
    }
}

/// How long the files must stand still. That is longer if a save seems to be half done: a file has
/// been emptied or removed, or is new and still empty.
fn time_to_settle(known: &Files, seen: &Files) -> Duration {
    let has_content =
        |files: &Files, path: &Path| files.get(path).is_some_and(|it| it.stamp.len > 0);
    let is_being_saved = |path: &Path| {
        let is_new = !known.contains_key(path);
        let is_empty_or_gone = !has_content(seen, path);
        is_empty_or_gone && (is_new || has_content(known, path))
    };
    if files::changed(known, seen).any(|it| is_being_saved(it)) {
        SETTLE_WHEN_GONE
    } else {
        SETTLE
    }
}
