//! Stands in for the host in unit tests. It reads `game/assets/`, and does nothing else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use glam::vec2;

use crate::abi::{Action, Group, Panic, Question, Receiver, tidy_name, tidy_text};

pub struct TestHost {
    folder: Option<PathBuf>,
    /// None is ever removed.
    answers: HashMap<Asked, Option<Vec<u8>>>,
}

/// A question's id and arguments.
type Asked = (u32, Vec<Vec<u8>>);

impl TestHost {
    pub fn new() -> Self {
        // Cargo runs a test in the folder of its crate, which may be any of the game's.
        let here = env::current_dir().unwrap_or_default();
        let mut folders = here.ancestors().map(|it| it.join("game/assets"));
        Self {
            folder: folders.find(|it| it.is_dir()),
            answers: HashMap::new(),
        }
    }
}

impl Receiver for TestHost {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        let mut arguments = arguments.iter().copied();
        let action = Action::decode(id, || arguments.next()).filter(|_| group == Group::Action);
        if let Some(Action::ParseFailed { name, message, .. }) = action {
            eprintln!("cannot use `{name}`: {message}");
        }
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let key = (id, arguments.iter().map(|it| it.to_vec()).collect());
        let mut arguments = arguments.iter().copied();
        let (question, folder) = (
            Question::decode(id, || arguments.next())?,
            self.folder.as_ref()?,
        );
        self.answers
            .entry(key)
            .or_insert_with(|| answer(question, folder))
            .as_deref()
    }

    fn panicked(_: &Panic) {}
}

fn answer(question: Question, root: &Path) -> Option<Vec<u8>> {
    let read = |name: &str| {
        let name = tidy_name(name);
        let is_there = names_in(root, "").contains(&name.to_string());
        let bytes = is_there.then(|| fs::read(root.join(&*name)).ok()).flatten();
        bytes.or_else(|| {
            eprintln!("cannot use `{name}`: there is no such file in game/assets");
            None
        })
    };
    match question {
        Question::File { name } => read(name),
        Question::TextFile { name } => Some(tidy_text(str::from_utf8(&read(name)?).ok()?).into()),
        Question::ImageSize { name } => {
            let size = imagesize::blob_size(&read(name)?).ok()?;
            Some(bytemuck::bytes_of(&vec2(size.width as f32, size.height as f32)).into())
        }
        Question::List { folder } => {
            let mut names = names_in(root, "");
            names.retain(|it| crate::abi::is_within(it, &tidy_name(folder)));
            names.sort();
            Some(names.join("\n").into())
        }
        // Every text measures zero, so it fits any width.
        Question::Wrapped { text, .. } => Some(text.into()),
        _ => None,
    }
}

fn names_in(folder: &Path, prefix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.path() {
            _ if crate::abi::is_litter(&name) => {}
            path if path.is_dir() => names.extend(names_in(&path, &format!("{prefix}{name}/"))),
            _ => names.push(format!("{prefix}{name}")),
        }
    }
    names
}
