//! Keeps track of how the game that is being played differs from the one that `cargo ship` would
//! make. A difference is an unsaved tunable, or an asset whose file is broken or gone. The list of
//! differences is kept in [`list::FILE`], where `cargo ship` reads it.

mod list;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use host_core::assets::{AssetReport, Assets};

use super::tunables::Tunables;
use crate::source_hash;
use list::Difference;

pub struct Unshipped {
    root: PathBuf,
    /// The assets that are broken or gone, by name.
    failed_assets: BTreeMap<String, Difference>,
    /// The assets that are *set aside*: they were deleted, and the source does not name them, so the
    /// game may have stopped using them. Each counts as a difference only if the game asks for it again.
    maybe_unused: BTreeSet<String>,
    /// What [`list::FILE`] holds, if that is known.
    written: Option<Vec<Difference>>,
}

impl Unshipped {
    /// `is_in_charge` is true if this host autosaves and no other host is running. Such a host replaces
    /// the last run's list. Any other host leaves that list alone until it has a difference of its own.
    pub fn new(root: PathBuf, is_in_charge: bool) -> Self {
        let mut failed_assets = BTreeMap::new();
        for difference in list::read(&root) {
            // Carry over the last run's failed assets, but skip those whose errors depend on the code.
            // New code may have mended such an asset. If it has not, the asset is reported again.
            if let Difference::Asset {
                name,
                depends_on_code: false,
                ..
            } = &difference
            {
                failed_assets.insert(name.clone(), difference);
            }
        }
        let written = if is_in_charge {
            // The first call to `write` will replace the file, whatever it holds.
            None
        } else {
            // Pretend that this list is written, so that `write` leaves the file alone until the list
            // changes.
            Some(failed_assets.values().cloned().collect())
        };
        Self {
            root,
            failed_assets,
            maybe_unused: BTreeSet::new(),
            written,
        }
    }

    /// Adds an asset to the list or takes it off, according to the report. If the asset is set aside,
    /// this also clears the report's `has_errors`, so that its notice does not stay on screen.
    pub fn note_asset(&mut self, report: &mut AssetReport, assets: &mut Assets) {
        let name = &report.name;
        // A file that was set aside is reported again when the game asks for it.
        let was_asked_for = self.maybe_unused.remove(name);
        let Some(reason) = &report.failure else {
            self.failed_assets.remove(name);
            return;
        };
        let is_listed = self.failed_assets.contains_key(name);
        let may_differ = report.has_errors || report.has_earlier_version || is_listed;
        if !may_differ {
            // The game is doing without this file already, so a shipped game would be no different.
            return;
        }
        let hash = list::asset_hash(&self.root, name);
        let is_deleted = hash.is_none();
        if is_deleted && !was_asked_for && !self.is_named_in_source(name) {
            self.set_aside(name, assets);
            report.has_errors = false;
            return;
        }
        let difference = Difference::Asset {
            name: name.clone(),
            reason: reason.lines().next().unwrap_or_default().to_owned(),
            hash,
            // A file that exists has errors only if a parser or a shader's compiler has found them.
            depends_on_code: report.has_errors && !is_deleted,
        };
        self.failed_assets.insert(name.clone(), difference);
    }

    /// After a reload, sets aside the deleted files that the source no longer names. Returns their names.
    pub fn note_reload(&mut self, assets: &mut Assets) -> Vec<String> {
        let mut names = Vec::new();
        for (name, difference) in &self.failed_assets {
            let is_deleted = matches!(difference, Difference::Asset { hash: None, .. });
            if is_deleted && !self.is_named_in_source(name) {
                names.push(name.clone());
            }
        }
        for name in &names {
            self.set_aside(name, assets);
        }
        names
    }

    /// Brings [`list::FILE`] up to date.
    pub fn write(&mut self, tunables: &Tunables) {
        let mut differences: Vec<_> = self.failed_assets.values().cloned().collect();
        // This runs in every frame, so the finder is made only if some tunable is unsaved.
        let finder = LazyCell::new(|| tunables.finder());
        for tunable in tunables.iter().filter(|it| it.is_unsaved()) {
            differences.push(Difference::Tunable {
                values: tunable.difference(),
                file: finder.file_of(tunable),
                line: finder.find(tunable).map(|it| it.whole_line.clone()),
            });
        }
        if self.written.as_ref() == Some(&differences) {
            return;
        }
        if let Err(error) = self.write_file(&differences) {
            say!("cannot write {}: {error}", list::FILE);
        }
        self.written = Some(differences);
    }

    fn write_file(&self, differences: &[Difference]) -> io::Result<()> {
        let file = self.root.join(list::FILE);
        if !differences.is_empty() {
            fs::create_dir_all(self.root.join(".kindling"))?;
            // Write another file and rename it, so that no reader sees half a list. `write_atomically`
            // would be too slow: it waits for the disk, and a dragged slider changes the list each frame.
            let unfinished = file.with_extension("new");
            let json = serde_json::to_vec_pretty(differences)?;
            fs::write(&unfinished, json)?;
            return fs::rename(unfinished, file);
        }
        // With no differences, there should be no file.
        match fs::remove_file(file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Takes a deleted file off the list, until the game asks for it again.
    fn set_aside(&mut self, name: &str, assets: &mut Assets) {
        self.failed_assets.remove(name);
        self.maybe_unused.insert(name.to_owned());
        assets.report_if_used(name);
    }

    /// Whether the source has this name in quotes, which suggests that the game still uses the asset.
    /// Waiting for the game to ask for the asset is not enough, since a sound may play only now and then.
    fn is_named_in_source(&self, name: &str) -> bool {
        // `:?` puts the name in quotes, as a string literal has it.
        let literal = format!("{name:?}");
        let has_name = |file| fs::read_to_string(file).is_ok_and(|text| text.contains(&literal));
        let mut files = source_hash::files(&self.root);
        // Skip the kit's own crates, whose examples and tests name pictures that the game may not use.
        for inherited in ["shared/kit", "shared/maps"] {
            files.retain(|it| !it.starts_with(self.root.join(inherited)));
        }
        files.into_iter().any(has_name)
    }
}
