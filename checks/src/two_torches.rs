//! Two Torches: a co-op roguelike of 1,300 lines, which a model wrote from the manual alone. The demo
//! avoids the kit's faults by habit, and this does not.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::{files_in, template};

/// Where its own files are.
pub fn folder() -> PathBuf {
    template().join("checks/two-torches")
}

/// Puts it in place of the demo, among the files of a kit.
pub fn lay_over(kit: &mut Files) {
    lay_over_from(&template(), kit);
}

/// The same with the Two Torches of another checkout.
pub fn lay_over_from(checkout: &Path, kit: &mut Files) {
    let folder = checkout.join("checks/two-torches");
    kit.retain(|file, _| !file.starts_with("game") || file.ends_with("exports.rs"));
    for part in ["game", "shared"] {
        for file in files_in(&folder.join(part)) {
            let file = Path::new(part).join(file);
            let content = fs::read(folder.join(&file)).unwrap();
            kit.insert(file, content);
        }
    }
    let font = epaint_default_fonts::UBUNTU_LIGHT;
    kit.insert("game/assets/fonts/text.ttf".into(), font.to_vec());
    let lock = fs::read(checkout.join("checks/Cargo.lock")).unwrap();
    kit.insert("Cargo.lock".into(), lock);
}
