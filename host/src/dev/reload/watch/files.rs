//! Scans files into a [`Files`] map, which holds each file's [`Version`] at one moment. Comparing two
//! such maps shows which files have changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use crate::dev::tunables::source::{self, TuneLiteral};
use crate::os;

/// An editor may end a save by renaming the file or setting its permissions. That happens within this
/// time of writing the file.
const END_OF_SAVE: Duration = Duration::from_millis(500);

/// The longest tick of any file system's clock. Two saves this close may get the same timestamp.
const TIME_GRAIN: Duration = Duration::from_secs(2);

pub type Files = BTreeMap<PathBuf, Arc<Version>>;

/// One version of a file. Each scan that finds the file unchanged reuses the same `Arc<Version>`, so
/// a change shows as a different pointer. A file that was seen to go and come back counts as changed.
pub struct Version {
    pub stamp: Stamp,
    /// The hash of the content. `None` if the file is too large or cannot be read.
    pub hash: Option<u64>,
    /// The file's text, if it is a Rust file.
    pub code: Option<String>,
    tunables: OnceLock<Arc<[TuneLiteral]>>,
    first_seen: Instant,
    /// Whether an unchanged stamp proves that the file is unchanged, so that it need not be read. This is
    /// set once the file has been read again, with the same content, more than [`TIME_GRAIN`] after
    /// `first_seen`. Any later save must get another stamp.
    is_known_by_stamp: AtomicBool,
}

/// What the file system says about a file.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub modified: SystemTime,
    /// When the file was last written, renamed or given other permissions. On a system that does
    /// not keep that time, this is `modified`.
    pub status_changed: SystemTime,
    pub len: u64,
    pub identity: os::FileIdentity,
}

impl Version {
    /// The `tune!`s in the file, which are looked for only once.
    pub fn tunables(&self) -> &Arc<[TuneLiteral]> {
        let code = self.code.as_deref().unwrap_or_default();
        self.tunables.get_or_init(|| source::find(code).into())
    }

    pub fn has_content_of(&self, other: &Self) -> bool {
        self.hash.is_some() && self.hash == other.hash
    }

    /// Whether the two versions come from the same save, though the file may have been moved or given
    /// other permissions.
    pub fn is_same_save_as(&self, other: &Self) -> bool {
        self.has_content_of(other) && self.stamp.modified == other.stamp.modified
    }
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        Some(Self {
            modified,
            status_changed: os::status_changed_at(&metadata).unwrap_or(modified),
            len: metadata.len(),
            identity: os::file_identity(&metadata),
        })
    }

    /// When the file was moved or given other permissions. `None` if that has not happened since the file
    /// was written, or was just the last step of the save.
    fn moved_at(&self) -> Option<SystemTime> {
        let is_later = self.status_changed > self.modified + END_OF_SAVE;
        is_later.then_some(self.status_changed)
    }
}

/// This compares `moved_at` rather than `status_changed`, so that the last step of a save is not taken for a
/// second change.
impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        self.modified == other.modified
            && self.moved_at() == other.moved_at()
            && self.len == other.len
            && self.identity == other.identity
    }
}

/// When a file was last written, or `None` if there is no such file.
pub fn modified(path: &Path) -> Option<SystemTime> {
    Stamp::of(path).map(|it| it.modified)
}

/// Reads a file and hashes its content, in the same way as for [`Version::hash`].
pub fn hash(path: &Path) -> Option<u64> {
    let content = fs::read(path).ok()?;
    Some(xxh3_64(&content))
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}

/// Finds the version of each file that exists. Only files of up to `max_read` bytes are read. A file
/// that has not changed keeps the version that it has in `last`.
pub fn scan(paths: impl IntoIterator<Item = PathBuf>, max_read: u64, last: &Files) -> Files {
    let mut files = Files::new();
    for path in paths {
        if let Some(version) = look_at(&path, max_read, last.get(&path)) {
            files.insert(path, version);
        }
    }
    files
}

/// The file's version now, which is `last` itself if the file has not changed. The content is
/// compared as well as the stamp, since a file system's times may be too coarse to tell two saves
/// apart.
fn look_at(path: &Path, max_read: u64, last: Option<&Arc<Version>>) -> Option<Arc<Version>> {
    let stamp = Stamp::of(path)?;
    let with_same_stamp = last.filter(|it| it.stamp == stamp);
    if let Some(last) = with_same_stamp
        && last.is_known_by_stamp.load(Ordering::Relaxed)
    {
        return Some(last.clone());
    }

    let now = Instant::now();
    let mut content = None;
    if stamp.len <= max_read {
        content = fs::read(path).ok();
    }
    let hash = content.as_deref().map(xxh3_64);
    if let Some(last) = with_same_stamp
        && last.hash == hash
    {
        // With no hash, the stamp is never enough: a file that could not be read may be readable
        // next time.
        let is_known = hash.is_some() && now - last.first_seen > TIME_GRAIN;
        last.is_known_by_stamp.store(is_known, Ordering::Relaxed);
        return Some(last.clone());
    }

    let mut code = None;
    if is_rust(path) {
        code = content.and_then(|it| String::from_utf8(it).ok());
    }
    Some(Arc::new(Version {
        stamp,
        hash,
        code,
        tunables: OnceLock::new(),
        first_seen: now,
        is_known_by_stamp: AtomicBool::new(false),
    }))
}

/// The files that were added or removed, or have another version.
pub fn changed<'a>(before: &'a Files, after: &'a Files) -> impl Iterator<Item = &'a PathBuf> {
    let removed = before.keys().filter(|path| !after.contains_key(*path));
    let has_new_version = |path: &&PathBuf| match before.get(*path) {
        Some(old_version) => !Arc::ptr_eq(old_version, &after[*path]),
        None => true,
    };
    removed.chain(after.keys().filter(has_new_version))
}

pub fn differ(before: &Files, after: &Files) -> bool {
    changed(before, after).next().is_some()
}

/// A file's version in `before` and in `after`, if both have the file.
pub fn in_both<'a>(path: &Path, before: &'a Files, after: &'a Files) -> Option<[&'a Version; 2]> {
    Some([before.get(path)?, after.get(path)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_until_its_stamp_is_proof_enough() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lib.rs");
        fs::write(&path, "new").unwrap();
        let max_read = 9;
        let look = |last: &Files| scan([path.clone()], max_read, last);
        // A scan from a while ago, in which the file had its present stamp but held `text`.
        let seen_earlier = |text: &str| {
            let mut files = look(&Files::new());
            let version = Arc::get_mut(files.get_mut(&path).unwrap()).unwrap();
            version.hash = Some(xxh3_64(text.as_bytes()));
            version.code = Some(text.into());
            version.first_seen -= 2 * TIME_GRAIN;
            files
        };
        let is_known = |files: Files| files[&path].is_known_by_stamp.load(Ordering::Relaxed);

        // This imitates two saves within one tick of the file system's clock.
        let files = look(&seen_earlier("old"));
        assert_eq!(files[&path].code.as_deref(), Some("new"));

        // The stamp is not enough for a file that was first seen just now, but it is after a while.
        let seen_just_now = look(&Files::new());
        assert!(!is_known(look(&seen_just_now)));
        assert!(is_known(look(&seen_earlier("new"))));
    }
}
