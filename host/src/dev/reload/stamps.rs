//! Tells when a set of files has been saved, and not merely begun to be.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use super::watch::Watch;
use crate::dev::tunables::source::{self, Found};
use crate::os;

/// How long the files must stand still to count as saved.
const SETTLE: Duration = Duration::from_millis(2);

/// The same when a file is missing or empty, which is how many editors begin a save.
const SETTLE_WHEN_GONE: Duration = Duration::from_millis(400);

/// Editors rename a file, or set its permissions, within this long of writing it.
const END_OF_SAVE: Duration = Duration::from_millis(500);

/// Files as they were at one moment.
pub type Files = BTreeMap<PathBuf, Arc<Version>>;

/// One version of a file. Scans share it for as long as they find the file unchanged, so a file
/// that was seen to go and come back has a new one.
pub struct Version {
    pub stamp: Stamp,
    /// `None` for a file that is too large, and is known by its stamp alone.
    pub content: Option<Vec<u8>>,
    tunables: OnceLock<Arc<[Found]>>,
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
    pub fn tunables(&self) -> &Arc<[Found]> {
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

/// Looks at those of the files that exist. Up to `max_read` bytes, it compares their content with
/// the `last` scan's too, since a file system's times may be too coarse to tell two saves apart.
pub fn scan(paths: impl IntoIterator<Item = PathBuf>, max_read: u64, last: &Files) -> Files {
    let look = |path: PathBuf| {
        let stamp = Stamp::of(&path)?;
        let content = (stamp.len <= max_read).then(|| fs::read(&path).ok());
        let now = Version {
            stamp,
            content: content.flatten(),
            tunables: OnceLock::new(),
        };
        let same = last.get(&path).cloned();
        let same = same.filter(|it| it.stamp == now.stamp && it.content == now.content);
        Some((path, same.unwrap_or_else(|| Arc::new(now))))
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
