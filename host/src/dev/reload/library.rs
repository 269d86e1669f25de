//! Notices each new game library, and proves it before the main loop hears of it.

use std::fs::{self, Metadata};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant, SystemTime};

use object::{Object, ObjectSection, ObjectSegment};
use xxhash_rust::xxh3::xxh3_64;

use super::watch::{Waker, Watch};
use crate::dev::runner::Launcher;
use crate::dev::shell::{Message, Postbox};
use crate::os;

/// How long a broken file must stand still before it counts as finished, and is rejected.
const PATIENCE: Duration = Duration::from_millis(300);

/// The coarsest that a file system's times are. Until then, an equal time proves nothing.
const TIME_GRAIN: Duration = Duration::from_secs(2);

/// Watches one library file.
pub struct LibraryWatch {
    path: PathBuf,
    watch: Watch,
    launcher: Launcher,
    postbox: Postbox,
    /// The file that the main loop last heard about.
    reported: Option<Version>,
    is_heeded: Arc<AtomicBool>,
}

/// Lets the builder have the library ignored, while its own builds are the newer.
pub struct Switch(Arc<AtomicBool>, Waker);

impl Switch {
    pub fn set_heeded(&self, is_heeded: bool) {
        self.0.store(is_heeded, SeqCst);
        self.1.wake();
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Version {
    stamp: Stamp,
    hash: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    identity: (u64, Option<SystemTime>),
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self {
            len: file.len(),
            modified: file.modified().ok(),
            identity: (os::file_number(file), file.created().ok()),
        }
    }
}

impl Version {
    /// A file that was only touched, or only copied into place again, is the same build.
    fn is_same_build(self, other: Self) -> bool {
        let (ours, theirs) = (self.stamp, other.stamp);
        self.hash == other.hash
            && (ours.modified == theirs.modified || ours.identity == theirs.identity)
    }
}

impl LibraryWatch {
    pub fn new(path: PathBuf, poll: bool, launcher: Launcher, postbox: Postbox) -> Self {
        Self {
            path,
            watch: Watch::new(poll),
            launcher,
            postbox,
            reported: None,
            is_heeded: Arc::new(true.into()),
        }
    }

    pub fn switch(&self) -> Switch {
        Switch(self.is_heeded.clone(), self.watch.waker())
    }

    /// Watches for ever.
    pub fn run(mut self) {
        if !self.path.is_file() {
            self.postbox.send(Message::NoLibrary(self.path.clone()));
        }
        let mut seen: Option<(Stamp, Instant)> = None;
        loop {
            // The folder, not the file: cargo replaces the file, and `cargo clean` the folder.
            self.watch.cover(self.path.parent().map(PathBuf::from));
            if !self.is_heeded.load(SeqCst) {
                self.reported = None;
                self.watch.wait();
                continue;
            }
            let stamp = self.stamp();
            if stamp != seen.map(|it| it.0) {
                seen = stamp.map(|stamp| (stamp, Instant::now()));
            }
            let is_news = |(stamp, since): &(Stamp, Instant)| {
                since.elapsed() < TIME_GRAIN || self.reported.is_none_or(|it| it.stamp != *stamp)
            };
            match seen.filter(is_news) {
                Some((stamp, since)) if !self.inspect(stamp, since.elapsed() >= PATIENCE) => {
                    self.watch.wait_at_most(PATIENCE / 6);
                }
                _ => self.watch.wait(),
            }
        }
    }

    /// Reports the file if it is new. Returns false if it may still be being written.
    fn inspect(&mut self, stamp: Stamp, is_finished: bool) -> bool {
        let read = fs::read(&self.path).map_err(|error| format!("it cannot be read: {error}"));
        if self.stamp() != Some(stamp) {
            return false;
        }
        let hash = read.as_deref().map_or(0, xxh3_64);
        let version = Version { stamp, hash };
        if !self.reported.is_some_and(|it| it.is_same_build(version)) {
            let game = match read.and_then(|bytes| check_whole(&bytes).map(|()| bytes)) {
                Ok(bytes) => self.launcher.prove(&self.path, &bytes),
                Err(reason) if is_finished => Err(reason),
                Err(_) => return false,
            };
            self.postbox.send(Message::Library(game.map(Box::new)));
        }
        self.reported = Some(version);
        true
    }

    fn stamp(&self) -> Option<Stamp> {
        let file = fs::metadata(&self.path).ok().filter(Metadata::is_file);
        file.as_ref().map(Stamp::of)
    }
}

/// Loading is no proof: a library that is cut in half can load, and crash later.
fn check_whole(bytes: &[u8]) -> Result<(), String> {
    let is_whole = object::File::parse(bytes).is_ok_and(|file| {
        file.sections().all(|it| it.data().is_ok()) && file.segments().all(|it| it.data().is_ok())
    });
    match (is_whole, bytes.len()) {
        (true, _) => Ok(()),
        (_, 0) => Err("the file is empty".to_owned()),
        _ => Err("the file is cut short, or is not a library".to_owned()),
    }
}
