//! Notices when an asset is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::ensure;
use host_core::assets::{AssetFiles, MAX_ASSET_BYTES, ReadFile};
use store::MIB;

use super::files;
use super::listing::Listing;
use super::watcher::{Subject, Watcher};
use crate::asset_folder;
use crate::dev::messages::{Message, Sender};

struct AssetFolder {
    root: PathBuf,
    /// What the folder held when it was last listed.
    content: asset_folder::Listing,
}

impl Subject for AssetFolder {
    /// Small files such as levels are compared by their content. Larger ones such as pictures are
    /// compared only by metadata such as time and size, since reading them every time would be slow.
    const MAX_READ: u64 = 8 * 1024;

    fn list(&mut self) -> Listing {
        self.content = asset_folder::list(&self.root);
        let mut folders: BTreeSet<_> = self.content.folders.iter().cloned().collect();
        // Watch the parent too, to notice when the assets folder itself is created.
        folders.extend(self.root.parent().map(Path::to_owned));
        Listing {
            files: self.content.files.values().cloned().collect(),
            folders,
            trees: vec![self.root.clone()],
        }
    }
}

/// Returns the assets that a folder holds now. The folder is not watched.
pub fn read_assets(root: &Path) -> AssetFiles {
    readers(&asset_folder::list(root))
}

/// Watches a folder, which need not exist yet, for as long as the process lives. Returns the assets
/// that the folder holds now. With `poll`, the watcher looks at regular intervals instead of waiting
/// for file events.
pub fn start(root: PathBuf, poll: bool, sender: Sender) -> AssetFiles {
    let content = asset_folder::Listing::default();
    let mut watcher = Watcher::new(AssetFolder { root, content }, poll);
    let assets_now = readers(&watcher.subject.content);
    thread::spawn(move || {
        loop {
            let names = wait_for_saved_names(&mut watcher);
            sender.send(Message::Assets(readers(&watcher.subject.content), names));
        }
    });
    assets_now
}

/// Waits for a change, and returns the names of the assets that were saved, added or removed.
fn wait_for_saved_names(watcher: &mut Watcher<AssetFolder>) -> Vec<String> {
    // Collect the names from before the change as well as after it, to include removed assets.
    let mut paths_by_name = watcher.subject.content.files.clone();
    let files_before = watcher.wait_for_change();
    paths_by_name.extend(watcher.subject.content.files.clone());
    let changed: BTreeSet<_> = files::changed(&files_before, watcher.files()).collect();
    paths_by_name.retain(|_, path| changed.contains(path));
    paths_by_name.into_keys().collect()
}

/// Gives each asset a function that reads its file. Nothing is read yet.
fn readers(content: &asset_folder::Listing) -> AssetFiles {
    let named = content.files.clone().into_iter();
    let mut files: AssetFiles = named.map(|(name, path)| (name, reader(path))).collect();
    files.outside_links = content.outside_links.clone();
    files
}

fn reader(path: PathBuf) -> ReadFile {
    Box::new(move || {
        let fits = fs::metadata(&path)?.len() <= MAX_ASSET_BYTES as u64;
        ensure!(
            fits,
            "it is over the limit of {} MiB",
            MAX_ASSET_BYTES / MIB
        );
        Ok(fs::read(&path)?.into())
    })
}
