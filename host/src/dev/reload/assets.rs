//! Notices when an asset is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::ensure;
use host_core::assets::{AssetFiles, MAX_DECODED, ReadFile};

use super::stamps::{self, Files};
use super::watch::Watch;
use crate::asset_folder;
use crate::dev::messages::{Message, Sender};

/// Enough to compare a level by its content, without reading every picture at every look.
const MAX_READ: u64 = 8 << 10;

/// Watches a folder, which need not exist yet, for as long as the process lives. Returns what it
/// holds now.
pub fn watch_assets(root: PathBuf, poll: bool, sender: Sender) -> AssetFiles {
    let (mut watch, mut names) = (Watch::new(poll), BTreeMap::new());
    let mut known = scan(&root, &mut watch, &mut names, &Files::new());
    let first = readers(&names);
    thread::spawn(move || {
        loop {
            let mut all = names.clone();
            let now = stamps::wait_for_save(&mut watch, &known, |watch, last| {
                scan(&root, watch, &mut names, last)
            });
            let changed: BTreeSet<_> = stamps::changed(&known, &now).collect();
            all.extend(names.clone());
            all.retain(|_, path| changed.contains(path));
            sender.send(Message::Assets(readers(&names), all.into_keys().collect()));
            known = now;
        }
    });
    first
}

fn readers(names: &BTreeMap<String, PathBuf>) -> AssetFiles {
    let reader = |path: PathBuf| -> ReadFile {
        Box::new(move || {
            let fits = fs::metadata(&path)?.len() <= MAX_DECODED as u64;
            ensure!(fits, "it is over the limit of {} MiB", MAX_DECODED >> 20);
            Ok(fs::read(&path)?.into())
        })
    };
    let names = names.clone().into_iter();
    names.map(|(name, path)| (name, reader(path))).collect()
}

fn scan(
    root: &Path,
    watch: &mut Watch,
    names: &mut BTreeMap<String, PathBuf>,
    last: &Files,
) -> Files {
    let folders;
    (*names, folders) = asset_folder::list(root);
    // The parent is watched to see the folder itself appear.
    let folders = folders.into_iter().chain(root.parent().map(Path::to_owned));
    if watch.cover(folders, &[root.to_owned()]) {
        return scan(root, watch, names, last);
    }
    stamps::scan(names.values().cloned(), MAX_READ, last)
}
