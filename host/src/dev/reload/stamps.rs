//! Tells when a set of files has been saved, and not merely begun to be.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::watch::Watch;

/// How long the files must stand still to count as saved.
const SETTLE: Duration = Duration::from_millis(2);

/// The same when a file is missing or empty, which is how many editors begin a save.
const SETTLE_WHEN_GONE: Duration = Duration::from_millis(400);

/// Files as they were at one moment.
pub type Stamps = BTreeMap<PathBuf, Stamp>;

/// One version of a file.
#[derive(Clone, PartialEq)]
pub struct Stamp {
    pub modified: SystemTime,
    len: u64,
    /// For file systems whose times are too coarse to tell two saves apart.
    pub content: Option<Arc<[u8]>>,
}

impl Stamp {
    /// A file of more than `max_read` bytes is known by its time and size alone.
    pub fn of(path: &Path, max_read: u64) -> Option<Self> {
        let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let content = (about.len() <= max_read).then(|| fs::read(path).ok());
        Some(Self {
            modified: about.modified().ok()?,
            len: about.len(),
            content: content.flatten().map(Arc::from),
        })
    }
}

/// Stamps those of the files that exist.
pub fn stamp_all(files: impl IntoIterator<Item = PathBuf>, max_read: u64) -> Stamps {
    files
        .into_iter()
        .filter_map(|path| Stamp::of(&path, max_read).map(|stamp| (path, stamp)))
        .collect()
}

/// Returns what `scan` finds, once that differs from `known` and has settled.
pub fn wait_for_save(
    watch: &mut Watch,
    known: &mut Stamps,
    mut scan: impl FnMut(&mut Watch, &mut Stamps) -> Stamps,
) -> Stamps {
    let (mut seen, mut seen_since) = (scan(watch, known), Instant::now());
    loop {
        let is_gone = |(path, was): (&PathBuf, &Stamp)| {
            was.len > 0 && seen.get(path).is_none_or(|now| now.len == 0)
        };
        let is_begun = |(path, now): (&PathBuf, &Stamp)| now.len == 0 && !known.contains_key(path);
        let settle = if known.iter().any(is_gone) || seen.iter().any(is_begun) {
            SETTLE_WHEN_GONE
        } else {
            SETTLE
        };
        match settle.checked_sub(seen_since.elapsed()) {
            _ if seen == *known => watch.wait(),
            Some(left) => watch.wait_at_most(left),
            None => return seen,
        }
        let now = scan(watch, known);
        if now != seen {
            (seen, seen_since) = (now, Instant::now());
        }
    }
}

/// The files that were added, removed or changed.
pub fn changed<'a>(before: &'a Stamps, after: &'a Stamps) -> impl Iterator<Item = &'a PathBuf> {
    let removed = before.keys().filter(|path| !after.contains_key(*path));
    removed.chain(
        after
            .keys()
            .filter(|path| before.get(*path) != after.get(*path)),
    )
}
