//! Notices when an asset is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::ensure;
use host_core::assets::{AssetFiles, MAX_DECODED, ReadFile};

use super::stamps::{self, Files};
use super::watch::Watch;
use crate::asset_folder::{self, Listing};
use crate::dev::messages::{Message, Sender};

/// Enough to compare a level by its content, without reading every picture at every look.
const MAX_READ: u64 = 8 << 10;

/// Watches a folder, which need not exist yet, for as long as the process lives. Returns what it
/// holds now.
pub fn watch_assets(root: PathBuf, poll: bool, sender: Sender) -> AssetFiles {
    let (mut watch, mut listing) = (Watch::new(poll), Listing::default());
    let mut known = scan(&root, &mut watch, &mut listing, &Files::new());
    let first = readers(&listing);
    thread::spawn(move || {
        loop {
            let mut all = listing.files.clone();
            let now = stamps::wait_for_save(&mut watch, &known, |watch, last| {
                scan(&root, watch, &mut listing, last)
            });
            let changed: BTreeSet<_> = stamps::changed(&known, &now).collect();
            all.extend(listing.files.clone());
            all.retain(|_, path| changed.contains(path));
            sender.send(Message::Assets(
                readers(&listing),
                all.into_keys().collect(),
            ));
            known = now;
        }
    });
    first
}

fn readers(listing: &Listing) -> AssetFiles {
    let reader = |(name, path): (String, PathBuf)| {
        let read: ReadFile = Box::new(move || {
            let fits = fs::metadata(&path)?.len() <= MAX_DECODED as u64;
            ensure!(fits, "it is over the limit of {} MiB", MAX_DECODED >> 20);
            Ok(fs::read(&path)?.into())
        });
        (name, read)
    };
    let mut files: AssetFiles = listing.files.clone().into_iter().map(reader).collect();
    files.outside_links = listing.outside_links.clone();
    files
}

fn scan(root: &Path, watch: &mut Watch, listing: &mut Listing, last: &Files) -> Files {
    *listing = asset_folder::list(root);
    // The parent is watched to see the folder itself appear.
    let folders = listing
        .folders
        .iter()
        .cloned()
        .chain(root.parent().map(Path::to_owned));
    if watch.cover(folders, &[root.to_owned()]) {
        return scan(root, watch, listing, last);
    }
    stamps::scan(listing.files.values().cloned(), MAX_READ, last)
}
