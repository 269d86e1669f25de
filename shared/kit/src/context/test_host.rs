//! Stands in for the host in unit tests. It reads `game/assets/`, and does nothing else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use glam::vec2;

use crate::abi::{
    Action, Group, Panic, Question, Receiver, is_litter, is_within, tidy_name, tidy_text,
};

pub struct TestHost {
    assets_folder: Option<PathBuf>,
    /// The game borrows these, so none is ever changed or removed.
    answers: HashMap<Asked, Option<Vec<u8>>>,
}

/// A question, as it arrived.
#[derive(PartialEq, Eq, Hash)]
struct Asked {
    id: u32,
    arguments: Vec<Vec<u8>>,
}

impl TestHost {
    pub fn new() -> Self {
        // Cargo runs a test in the folder of its crate, which may be any of the game's.
        let here = env::current_dir().unwrap_or_default();
        let mut candidates = here.ancestors().map(|it| it.join("game/assets"));
        Self {
            assets_folder: candidates.find(|it| it.is_dir()),
            answers: HashMap::new(),
        }
    }
}

impl Receiver for TestHost {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        if group != Group::Action {
            return;
        }
        let mut arguments = arguments.iter().copied();
        let action = Action::decode(id, || arguments.next());
        if let Some(Action::ParseFailed { name, message, .. }) = action {
            eprintln!("cannot use `{name}`: {message}");
        }
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let folder = self.assets_folder.as_ref()?;
        let asked = Asked {
            id,
            arguments: arguments.iter().map(|it| it.to_vec()).collect(),
        };
        let mut arguments = arguments.iter().copied();
        let question = Question::decode(id, || arguments.next())?;
        let entry = self.answers.entry(asked);
        entry.or_insert_with(|| answer(question, folder)).as_deref()
    }

    fn panicked(_: &Panic) {}
}

fn answer(question: Question, assets_folder: &Path) -> Option<Vec<u8>> {
    match question {
        Question::File { name } => read(assets_folder, name),
        Question::TextFile { name } => {
            let bytes = read(assets_folder, name)?;
            let text = str::from_utf8(&bytes).ok()?;
            Some(tidy_text(text).into_bytes())
        }
        Question::ImageSize { name } => {
            let bytes = read(assets_folder, name)?;
            let pixels = imagesize::blob_size(&bytes).ok()?;
            let size = vec2(pixels.width as f32, pixels.height as f32);
            Some(bytemuck::bytes_of(&size).to_vec())
        }
        Question::List { folder } => {
            let folder = tidy_name(folder);
            let mut names = names_in(assets_folder, "");
            names.retain(|name| is_within(name, &folder));
            names.sort();
            Some(names.join("\n").into_bytes())
        }
        // Tests have no fonts, so the text comes back unwrapped.
        Question::Wrapped { text, .. } => Some(text.into()),
        _ => None,
    }
}

fn read(assets_folder: &Path, name: &str) -> Option<Vec<u8>> {
    let name = tidy_name(name).into_owned();
    // As in the real host, a name must be in the list, since some disks accept the wrong case.
    let is_listed = names_in(assets_folder, "").contains(&name);
    if is_listed && let Ok(bytes) = fs::read(assets_folder.join(&name)) {
        return Some(bytes);
    }
    eprintln!("cannot use `{name}`: there is no such file in game/assets");
    None
}

/// The names of the files in a folder and its subfolders, each after `prefix`.
fn names_in(folder: &Path, prefix: &str) -> Vec<String> {
    let mut names = Vec::new();
    let Ok(entries) = fs::read_dir(folder) else {
        return names;
    };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_litter(&name) {
            continue;
        }
        let path = entry.path();
        if path.is_dir() {
            names.extend(names_in(&path, &format!("{prefix}{name}/")));
        } else {
            names.push(format!("{prefix}{name}"));
        }
    }
    names
}
