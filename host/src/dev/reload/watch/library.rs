//! With `--no-build`: notices each new game library, and loads it before the main loop hears of it.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use object::{Object, ObjectSection, ObjectSegment, ReadCache};

use super::files::{Stamp, Version};
use super::listing::Listing;
use super::watcher::{Subject, Watcher};
use crate::dev::messages::{Message, Sender};
use crate::dev::runner::{Launcher, Library};

/// How long a broken file must stay unchanged before it is rejected. Until then, it may just be half
/// written.
const PATIENCE: Duration = Duration::from_millis(300);

/// How soon a library that could not be copied is tried again.
const RETRY: Duration = Duration::from_secs(1);

struct LibraryFile {
    path: PathBuf,
}

impl Subject for LibraryFile {
    /// The library is always read, so that its content can show whether it is a new build.
    const MAX_READ: u64 = u64::MAX;

    fn list(&mut self) -> Listing {
        Listing::of_file(&self.path)
    }
}

struct LibraryWatcher {
    watcher: Watcher<LibraryFile>,
    launcher: Launcher,
    sender: Sender,
    /// The version of the file that the main loop last heard about.
    reported: Option<Arc<Version>>,
}

/// Watches the file for as long as the process lives. With `poll`, the watcher looks at regular
/// intervals instead of waiting for file events.
pub fn start(path: PathBuf, poll: bool, launcher: Launcher, sender: Sender) {
    thread::spawn(move || {
        if !path.is_file() {
            sender.send(Message::NoLibrary(path.clone()));
        }
        let library_watcher = LibraryWatcher {
            watcher: Watcher::new(LibraryFile { path }, poll),
            launcher,
            sender,
            reported: None,
        };
        library_watcher.run()
    });
}

impl LibraryWatcher {
    fn run(mut self) {
        loop {
            // The watcher has only this one file, or none while it is missing.
            let on_disk = self.watcher.files().values().next().cloned();
            match on_disk {
                Some(version) if !self.is_reported(&version) => self.report(version),
                _ => {
                    self.watcher.wait_for_change();
                }
            }
        }
    }

    /// Whether the main loop has heard of this build already. A file that was only touched, or only
    /// copied into place again, is the same build.
    fn is_reported(&self, now: &Arc<Version>) -> bool {
        self.reported.as_ref().is_some_and(|reported| {
            let is_unchanged = Arc::ptr_eq(now, reported);
            let is_same_file = now.stamp.identity == reported.stamp.identity;
            let was_only_touched = is_same_file && now.has_content_of(reported);
            is_unchanged || was_only_touched || now.is_same_save_as(reported)
        })
    }

    /// Loads a version of the file, and sends the main loop the loaded game or the error. Gives up if the
    /// file changes while it is being copied, or if it is broken and changes within `PATIENCE`.
    fn report(&mut self, version: Arc<Version>) {
        let Some(copy) = self.copy(&version) else {
            return;
        };
        let game = match check_whole(&copy) {
            Ok(()) => self.launcher.launch_new(&copy).map_err(|it| it.to_string()),
            Err(reason) => {
                // If a broken file changes again soon, it was still being written.
                let has_changed = self.watcher.wait_at_most(PATIENCE).is_some();
                if has_changed {
                    return;
                }
                Err(reason)
            }
        };
        self.sender.send(Message::Library(game.map(Box::new)));
        self.reported = Some(version);
    }

    /// Copies the library, and keeps trying if that fails, as it does on a full disk. Returns
    /// `None` if the file changes meanwhile.
    fn copy(&mut self, version: &Version) -> Option<Arc<Library>> {
        let path = self.watcher.subject.path.clone();
        let mut has_complained = false;
        loop {
            let twin = None;
            let copy = self.launcher.copy(&path, twin);
            if Stamp::of(&path) != Some(version.stamp) {
                // The file has changed, so the copy may be of another version, or a mix of two.
                self.watcher.look_again();
                return None;
            }
            match copy {
                Ok(copy) => return Some(copy),
                Err(_) if has_complained => {}
                Err(reason) => self.sender.send(Message::Library(Err(reason))),
            }
            has_complained = true;
            let has_changed = self.watcher.wait_at_most(RETRY).is_some();
            if has_changed {
                return None;
            }
        }
    }
}

/// Checks that no part of the file is missing. A library that is cut in half can load, and crash
/// later.
fn check_whole(library: &Library) -> Result<(), String> {
    let unreadable = |error| format!("it cannot be read: {error}");
    let file = File::open(library.path()).map_err(unreadable)?;
    let len = file.metadata().map_err(unreadable)?.len();
    if len == 0 {
        return Err("the file is empty".to_owned());
    }
    // The file's headers say where each of its parts is. Every part must end within the file.
    let is_whole = object::File::parse(&ReadCache::new(file)).is_ok_and(|file| {
        let sections = file.sections().filter_map(|it| it.file_range());
        let segments = file.segments().map(|it| it.file_range());
        let mut parts = sections.chain(segments);
        parts.all(|(start, size)| start.saturating_add(size) <= len)
    });
    if !is_whole {
        return Err("the file is cut short, or is not a library".to_owned());
    }
    Ok(())
}
