//! With `--no-build`: notices each new game library, and loads it before the main loop hears of it.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use object::{Object, ObjectSection, ObjectSegment, ReadCache};
use xxhash_rust::xxh3::xxh3_64;

use super::stamps::TIME_GRAIN;
use super::watch::Watch;
use crate::dev::messages::{Message, Sender};
use crate::dev::runner::{Launcher, Library};
use crate::os;

/// How long a broken file must stand still before it counts as finished, and is rejected.
const PATIENCE: Duration = Duration::from_millis(300);

/// Watches one library file.
pub struct LibraryWatch {
    path: PathBuf,
    watch: Watch,
    launcher: Launcher,
    sender: Sender,
    /// The file that the main loop last heard about.
    reported: Option<Reported>,
    /// That file could not be copied, as on a full disk, and is still to be loaded.
    is_unsent: bool,
}

#[derive(Clone, Copy)]
struct Reported {
    stamp: LibraryStamp,
    /// `None` if it could not be read.
    hash: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
struct LibraryStamp {
    len: u64,
    modified: Option<SystemTime>,
    identity: os::FileIdentity,
}

impl LibraryStamp {
    fn of(file: &Metadata) -> Self {
        Self {
            len: file.len(),
            modified: file.modified().ok(),
            identity: os::file_identity(file),
        }
    }

    /// A file that was only touched, or only copied into place again, is the same build.
    fn may_be_same_build(self, other: Self) -> bool {
        self.modified == other.modified || self.identity == other.identity
    }
}

impl LibraryWatch {
    pub fn new(path: PathBuf, poll: bool, launcher: Launcher, sender: Sender) -> Self {
        Self {
            path,
            watch: Watch::new(poll),
            launcher,
            sender,
            reported: None,
            is_unsent: false,
        }
    }

    /// Watches for ever.
    pub fn run(mut self) {
        if !self.path.is_file() {
            self.sender.send(Message::NoLibrary(self.path.clone()));
        }
        let mut seen: Option<(LibraryStamp, Instant)> = None;
        loop {
            // The folder, not the file: cargo replaces the file, and `cargo clean` the folder.
            while self.watch.cover(self.path.parent().map(PathBuf::from), &[]) {}
            let stamp = self.stamp();
            if stamp != seen.map(|it| it.0) {
                seen = stamp.map(|stamp| (stamp, Instant::now()));
            }
            let is_new = |(stamp, since): &(LibraryStamp, Instant)| {
                since.elapsed() < TIME_GRAIN
                    || self.is_unsent
                    || self.reported.is_none_or(|it| it.stamp != *stamp)
            };
            match seen.filter(is_new) {
                Some((stamp, since)) if !self.inspect(stamp, since.elapsed() >= PATIENCE) => {
                    self.watch.wait_at_most(PATIENCE / 6);
                }
                _ => self.watch.wait(),
            }
        }
    }

    /// Reports the file if it is new. Returns false if it may still be being written.
    fn inspect(&mut self, stamp: LibraryStamp, is_finished: bool) -> bool {
        let suspect = self
            .reported
            .filter(|it| !self.is_unsent && it.stamp.may_be_same_build(stamp));
        if let Some(known) = suspect.filter(|it| it.hash == hash(&self.path)) {
            self.reported = Some(Reported { stamp, ..known });
            return self.stamp() == Some(stamp);
        }
        let copy = self.launcher.copy(&self.path);
        if self.stamp() != Some(stamp) {
            return false;
        }
        let game = match copy.clone().and_then(check_whole) {
            Ok(library) => self.launcher.launch_new(&library),
            Err(_) if copy.is_err() && self.is_unsent => return true,
            Err(reason) if is_finished => Err(reason),
            Err(_) => return false,
        };
        self.is_unsent = copy.is_err();
        self.sender.send(Message::Library(game.map(Box::new)));
        // Last, since the game need not wait for it.
        let hash = hash(copy.as_ref().map_or(&*self.path, |it| it.path()));
        self.reported = Some(Reported { stamp, hash });
        true
    }

    fn stamp(&self) -> Option<LibraryStamp> {
        let file = fs::metadata(&self.path).ok().filter(Metadata::is_file);
        file.as_ref().map(LibraryStamp::of)
    }
}

fn hash(file: &Path) -> Option<u64> {
    fs::read(file).ok().as_deref().map(xxh3_64)
}

/// Loading is no proof: a library that is cut in half can load, and crash later.
fn check_whole(library: Arc<Library>) -> Result<Arc<Library>, String> {
    let opened = File::open(library.path()).and_then(|it| Ok((it.metadata()?.len(), it)));
    let (len, file) = opened.map_err(|error| format!("it cannot be read: {error}"))?;
    let is_inside = |(start, size): (u64, u64)| start.saturating_add(size) <= len;
    let is_whole = object::File::parse(&ReadCache::new(file)).is_ok_and(|file| {
        let sections = file.sections().filter_map(|it| it.file_range());
        sections
            .chain(file.segments().map(|it| it.file_range()))
            .all(is_inside)
    });
    match (is_whole, len) {
        (true, _) => Ok(library),
        (_, 0) => Err("the file is empty".to_owned()),
        _ => Err("the file is cut short, or is not a library".to_owned()),
    }
}
