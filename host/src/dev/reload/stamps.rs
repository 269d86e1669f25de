//! Tells when a set of files has been saved, and not merely begun to be.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use super::watch::Watch;
use crate::dev::tunables::source::{self, TuneLiteral};
use crate::os;

/// How long the files must stand still to count as saved.
const SETTLE: Duration = Duration::from_millis(2);

/// The same when a file is missing or empty, which is how many editors begin a save.
const SETTLE_WHEN_GONE: Duration = Duration::from_millis(400);

/// Editors rename a file, or set its permissions, within this long of writing it.
const END_OF_SAVE: Duration = Duration::from_millis(500);

/// The coarsest that a file system's times are. Until then, an equal time proves nothing.
pub const TIME_GRAIN: Duration = Duration::from_secs(2);

/// Files as they were at one moment.
pub type Files = BTreeMap<PathBuf, Arc<Version>>;

/// One version of a file. Scans share it for as long as they find the file unchanged, so a file
/// that was seen to go and come back has a new one.
pub struct Version {
    pub stamp: Stamp,
    /// `None` for a file that is too large, and is known by its stamp alone.
    pub content: Option<Vec<u8>>,
    tunables: OnceLock<Arc<[TuneLiteral]>>,
    first_seen: Instant,
    /// It has been read again after [`TIME_GRAIN`], so any later save will have another stamp.
    is_known_by_stamp: AtomicBool,
}

/// What the file system says about a file.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub modified: SystemTime,
    /// When it was last written or renamed, on systems that keep the time of a rename.
    pub arrived: SystemTime,
    len: u64,
    identity: os::FileIdentity,
}

impl Version {
    /// The content, if that is text.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.content.as_deref()?).ok()
    }

    /// The `tune!`s in it, which are looked for only once.
    pub fn tunables(&self) -> &Arc<[TuneLiteral]> {
        self.tunables
            .get_or_init(|| source::find(self.text().unwrap_or_default()).into())
    }
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let modified = about.modified().ok()?;
        Some(Self {
            modified,
            arrived: os::renamed_at(&about).unwrap_or(modified),
            len: about.len(),
            identity: os::file_identity(&about),
        })
    }

    /// When it was moved, unless that was just the last step of saving it.
    fn moved_at(&self) -> Option<SystemTime> {
        Some(self.arrived).filter(|&it| it > self.modified + END_OF_SAVE)
    }
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        let parts = |it: &Self| (it.modified, it.moved_at(), it.len, it.identity);
        parts(self) == parts(other)
    }
}

/// Looks at those of the files that exist. Up to `max_read` bytes, it compares a new one's content
/// with the `last` scan's too, since a file system's times may be too coarse to tell two saves apart.
pub fn scan(paths: impl IntoIterator<Item = PathBuf>, max_read: u64, last: &Files) -> Files {
    let look = |path: PathBuf| {
        let stamp = Stamp::of(&path)?;
        let (same, now) = (
            last.get(&path).filter(|it| it.stamp == stamp),
            Instant::now(),
        );
        if let Some(same) = same.filter(|it| it.is_known_by_stamp.load(Ordering::Relaxed)) {
            return Some((path, same.clone()));
        }
        let content = (stamp.len <= max_read)
            .then(|| fs::read(&path).ok())
            .flatten();
        if let Some(same) = same.filter(|it| it.content == content) {
            // A file that could not be read may be readable next time.
            let is_known = content.is_some() && now - same.first_seen > TIME_GRAIN;
            same.is_known_by_stamp.store(is_known, Ordering::Relaxed);
            return Some((path, same.clone()));
        }
        let new = Version {
            stamp,
            content,
            tunables: OnceLock::new(),
            first_seen: now,
            is_known_by_stamp: AtomicBool::new(false),
        };
        Some((path, Arc::new(new)))
    };
    paths.into_iter().filter_map(look).collect()
}

/// Returns what `scan` finds, once that differs from `known` and has settled. `scan` is given its
/// last result.
pub fn wait_for_save(
    watch: &mut Watch,
    known: &Files,
    mut scan: impl FnMut(&mut Watch, &Files) -> Files,
) -> Files {
    let (mut seen, mut seen_since) = (scan(watch, known), Instant::now());
    loop {
        let is_gone = |(path, was): (&PathBuf, &Arc<Version>)| {
            was.stamp.len > 0 && seen.get(path).is_none_or(|now| now.stamp.len == 0)
        };
        let is_begun = |(path, now): (&PathBuf, &Arc<Version>)| {
            now.stamp.len == 0 && !known.contains_key(path)
        };
        let settle = if known.iter().any(is_gone) || seen.iter().any(is_begun) {
            SETTLE_WHEN_GONE
        } else {
            SETTLE
        };
        if changed(known, &seen).next().is_none() {
            watch.wait();
        } else if !watch.wait_at_most(settle.saturating_sub(seen_since.elapsed())) {
            return seen;
        }
        let (began, now) = (Instant::now(), scan(watch, &seen));
        if changed(&seen, &now).next().is_some() {
            (seen, seen_since) = (now, began);
        } else if changed(known, &seen).next().is_some() && began - seen_since >= settle {
            return seen;
        }
    }
}

/// The files that were added, removed or changed.
pub fn changed<'a>(before: &'a Files, after: &'a Files) -> impl Iterator<Item = &'a PathBuf> {
    let removed = before.keys().filter(|path| !after.contains_key(*path));
    let is_new = |(path, now): &(&PathBuf, &Arc<Version>)| {
        before.get(*path).is_none_or(|was| !Arc::ptr_eq(was, now))
    };
    removed.chain(after.iter().filter(is_new).map(|it| it.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_until_its_stamp_is_proof_enough() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lib.rs");
        fs::write(&path, "new").unwrap();
        let look = |last: &Files| scan([path.clone()], 9, last);
        let seen_earlier = |text: &str| {
            let mut files = look(&Files::new());
            let version = Arc::get_mut(files.get_mut(&path).unwrap()).unwrap();
            version.content = Some(text.into());
            version.first_seen -= 2 * TIME_GRAIN;
            files
        };
        let is_known = |files: Files| files[&path].is_known_by_stamp.load(Ordering::Relaxed);
        // As after two saves within one tick of the file system's clock.
        assert_eq!(look(&seen_earlier("old"))[&path].text(), Some("new"));
        assert!(!is_known(look(&look(&Files::new()))));
        assert!(is_known(look(&seen_earlier("new"))));
    }
}
