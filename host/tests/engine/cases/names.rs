//! Files' names, as systems leave them.

use std::fs;

use host_core::assets::ReadFile;
use shared::prelude::*;

use super::{Case, file_of, sprite_at};
use crate::support::in_process::InProcess;

const AS_TYPED: &str = "\u{e9}p\u{e9}e.png";
const DECOMPOSED: &str = "e\u{301}pe\u{301}e.png";

#[test]
fn a_name_finds_its_file_whichever_of_them_has_its_accents_apart() {
    for (stored, asked) in [
        (DECOMPOSED, AS_TYPED),
        (AS_TYPED, DECOMPOSED),
        (DECOMPOSED, DECOMPOSED),
    ] {
        let case = Case::with_files("name-nfd", &[(stored, file_of("name-nfd", "sword.png"))]);
        case.assert_right(|canvas| canvas.sprite(sprite_at(asked, Vec2::ZERO)));
    }
}

#[test]
fn a_decomposed_folder_is_listed_as_typed() {
    let mut sdl = InProcess::open(&[("e\u{301}te\u{301}/1.txt", Vec::new())]);
    let mut names = String::new();
    sdl.draw(|canvas| names = canvas.assets().list("\u{e9}t\u{e9}").concat());
    assert_eq!(names, "\u{e9}t\u{e9}/1.txt");
}

#[test]
fn saving_a_decomposed_file_changes_the_asset_with_the_typed_name() {
    let mut sdl = InProcess::open(&[(DECOMPOSED, b"old".to_vec())]);
    let engine = &mut sdl.engine;
    assert_eq!(*engine.assets.text(AS_TYPED).unwrap(), "old");
    let read: ReadFile = Box::new(|| Ok(b"new".into()));
    let files = [(DECOMPOSED.to_owned(), read)].into_iter().collect();
    engine.reload_assets(files, vec![DECOMPOSED.to_owned()]);
    assert_eq!(*engine.assets.text(AS_TYPED).unwrap(), "new");
    let mut input = shared::Input::default();
    input.take_changes(&mut engine.changed_assets);
    assert!(input.asset_changed(AS_TYPED));
}

/// A shipped game carries what this same listing gives.
#[test]
fn what_windows_and_office_leave_in_a_folder_is_not_listed() {
    let root = tempfile::tempdir().unwrap();
    let levels = root.path().join("levels");
    fs::create_dir(&levels).unwrap();
    for name in [
        "1.txt",
        "2.txt",
        "Thumbs.db",
        "desktop.ini",
        "~$plan.xlsx",
        "EHTHUMBS.DB",
    ] {
        fs::write(levels.join(name), "").unwrap();
    }
    let listing = host::asset_folder::list(root.path());
    let names = listing.files.keys();
    let files: Vec<_> = names.map(|it| (it.as_str(), Vec::new())).collect();
    Case::with_files("list-litter", &files).assert_right(|canvas| {
        for column in 0..canvas.assets().list("levels").len() {
            canvas.rect(Rect::new(8.0 * column as f32, 0.0, 4.0, 4.0), Color::WHITE);
        }
    });
}
