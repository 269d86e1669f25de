//! Notices when the content of the host's own source has changed.

use std::path::Path;
use std::time::{Duration, SystemTime};

use store::MIB;

use crate::dev::project::Project;
use crate::dev::reload::watch::files::{self, Files, Version};
use crate::dev::reload::watch::listing::Listing;
use crate::dev::reload::watch::{Subject, Watcher};

/// What a host is built from, apart from published crates.
const FOLDERS: [&str; 2] = ["host", "shared/kit"];

/// Changes to these files are usually ignored, or adding a dependency to the game would rebuild the host.
/// They count only after a host has failed to build, since such a change may be the fix.
const SETTINGS: [&str; 3] = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];

struct HostSource {
    project: Project,
}

impl Subject for HostSource {
    const MAX_READ: u64 = 16 * MIB as u64;

    /// How often to look in case a file event was lost. Other watchers look far more often, but the
    /// host's files are many and seldom change, and a paused host should be idle.
    const LOOK_INTERVAL: Duration = Duration::from_secs(30);

    fn list(&mut self) -> Listing {
        let root = &self.project.root;
        let mut listing = Listing::default();
        for folder in FOLDERS {
            listing.add_tree(&root.join(folder), &self.project, |it| self.is_source(it));
        }
        listing.files.extend(SETTINGS.map(|it| root.join(it)));
        listing
    }
}

impl HostSource {
    fn is_source(&self, file: &Path) -> bool {
        let from_root = file.strip_prefix(&self.project.root).unwrap_or(file);
        let is_test = from_root.iter().any(|name| name == "tests");
        !is_test && FOLDERS.iter().any(|it| from_root.starts_with(it))
    }
}

pub struct HostWatcher {
    watcher: Watcher<HostSource>,
    /// Whether the last build has failed. If so, a change to the `SETTINGS` counts too.
    pub has_failed: bool,
}

impl HostWatcher {
    pub fn new(project: Project, poll: bool) -> Self {
        Self {
            watcher: Watcher::new(HostSource { project }, poll),
            has_failed: false,
        }
    }

    /// Whether some source file has been written or moved into place between `then` and now.
    pub fn is_newer_than(&self, then: SystemTime) -> bool {
        let since = then..SystemTime::now();
        self.watcher.files().iter().any(|(path, version)| {
            self.watcher.subject.is_source(path) && since.contains(&version.stamp.status_changed)
        })
    }

    /// Waits until a file's content changes. After a failed build any save will do, so that the
    /// author can try again by saving a file unchanged.
    pub fn wait_for_edit(&mut self) {
        let is_unchanged = if self.has_failed {
            Version::is_same_save_as
        } else {
            Version::has_content_of
        };
        loop {
            let before = self.watcher.wait_for_change();
            if self.differs_from(&before, is_unchanged) {
                return;
            }
        }
    }

    /// Whether there has been a save since the files were last looked at. Even an edit that has been
    /// undone counts, since a build may have read the edited file.
    pub fn has_been_saved(&mut self) -> bool {
        let before = self.watcher.files().clone();
        self.watcher.look_again();
        self.differs_from(&before, Version::is_same_save_as)
    }

    /// Whether a source file has been added, removed or edited since `before`. After a failed build,
    /// the `SETTINGS` count too. `is_unchanged` decides whether two versions of a file are the same.
    fn differs_from(&self, before: &Files, is_unchanged: fn(&Version, &Version) -> bool) -> bool {
        let now = self.watcher.files();
        files::changed(before, now).any(|path| {
            let versions = files::in_both(path, before, now);
            let is_edited = versions.is_none_or(|[was, now]| !is_unchanged(now, was));
            let counts = self.has_failed || self.watcher.subject.is_source(path);
            is_edited && counts
        })
    }
}
