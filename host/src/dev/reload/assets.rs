//! Notices when an asset is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;

use super::stamps::{self, Stamps};
use super::watch::Watch;
use crate::assets::{Source, folder};
use crate::dev::postbox::{Message, Postbox};

/// Enough to compare a level by its content, without reading every picture at every look.
const MAX_READ: u64 = 8 << 10;

/// Watches a folder, which need not exist yet, for as long as the process lives.
pub fn watch_assets(root: PathBuf, poll: bool, postbox: Postbox) {
    let (mut watch, mut files) = (Watch::new(poll), BTreeMap::new());
    let mut known = scan(&root, &mut watch, &mut files);
    thread::spawn(move || {
        loop {
            let before = files.clone();
            let now = stamps::wait_for_save(&mut watch, &mut known, |watch, _| {
                scan(&root, watch, &mut files)
            });
            let changed: Vec<_> = stamps::changed(&known, &now).collect();
            let mut all = before;
            all.extend(files.clone());
            let names = all
                .into_iter()
                .filter(|(_, path)| changed.contains(&path))
                .map(|it| it.0);
            postbox.send(Message::Assets(
                Source::Folder(files.clone()),
                names.collect(),
            ));
            known = now;
        }
    });
}

fn scan(root: &Path, watch: &mut Watch, files: &mut BTreeMap<String, PathBuf>) -> Stamps {
    let folders;
    (*files, folders) = folder::list(root);
    // The parent is watched to see the folder itself appear.
    let folders = folders.into_iter().chain(root.parent().map(Path::to_owned));
    if watch.cover(folders, &[root.to_owned()]) {
        return scan(root, watch, files);
    }
    stamps::stamp_all(files.values().cloned(), MAX_READ)
}
