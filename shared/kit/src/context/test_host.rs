//! [`TestHost`] stands in for the host in a game's unit tests. It answers the game's questions about the
//! files in `game/assets/`. If it is given a [`Measure`], it also measures texts and animations.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::abi::{
    Action, Group, Panic, Question, Receiver, is_litter, is_within, tidy_name, tidy_text,
};
use crate::assets::size_in_header;

/// Measures texts and animations in a unit test. Measuring needs the engine's decoders, which would slow
/// every build if they were in the kit. So the kit has only this trait, and `host_core::Measurer`
/// implements it.
pub trait Measure {
    /// Makes a measurer, given each asset's name and a way to read it.
    fn new(files: Vec<(String, ReadAsset)>) -> Self
    where
        Self: Sized;

    /// Sets the fallback fonts. `names` has one on each line.
    fn set_fallback_fonts(&mut self, names: &str);

    /// Answers a [`Question`], which is given undecoded: as its id and the bytes of its arguments.
    /// Returns `None` if there is no answer.
    fn answer(&mut self, id: u32, arguments: &[&[u8]]) -> Option<Vec<u8>>;
}

/// Gives one file's bytes.
pub type ReadAsset = Box<dyn Fn() -> io::Result<Vec<u8>> + Send>;

pub struct TestHost {
    assets_folder: Option<PathBuf>,
    measurer: Option<Box<dyn Measure>>,
    /// Every answer given so far. The game borrows the bytes, so no answer is ever changed or removed.
    answers: HashMap<Asked, Option<Vec<u8>>>,
    fallback_fonts: String,
}

/// An undecoded question, as the key under which its answer is kept.
#[derive(PartialEq, Eq, Hash)]
struct Asked {
    id: u32,
    arguments: Vec<Vec<u8>>,
    /// The fallback fonts are part of the key, since a text's size depends on them too.
    fallback_fonts: String,
}

impl TestHost {
    pub fn new() -> Self {
        // Cargo runs a test in the folder of its crate. A game may have several crates, so this looks
        // for `game/assets` in that folder and in each one above it.
        let here = env::current_dir().unwrap_or_default();
        let mut candidates = here.ancestors().map(|it| it.join("game/assets"));
        Self {
            assets_folder: candidates.find(|it| it.is_dir()),
            measurer: None,
            answers: HashMap::new(),
            fallback_fonts: String::new(),
        }
    }

    pub fn with_measurer<M: Measure + 'static>() -> Self {
        let mut test_host = Self::new();
        let mut files = Vec::new();
        for (name, path) in test_host.files() {
            let read: ReadAsset = Box::new(move || fs::read(&path));
            files.push((name, read));
        }
        test_host.measurer = Some(Box::new(M::new(files)));
        test_host
    }

    pub fn can_measure(&self) -> bool {
        self.measurer.is_some()
    }

    fn answer(&mut self, id: u32, arguments: &[&[u8]]) -> Option<Vec<u8>> {
        let mut unread = arguments.iter().copied();
        let question = Question::decode(id, || unread.next())?;
        match question {
            Question::File { name } => self.read(name),
            Question::TextFile { name } => {
                let bytes = self.read(name)?;
                let text = str::from_utf8(&bytes).ok()?;
                Some(tidy_text(text).into_bytes())
            }
            Question::ImageSize { name } => {
                let bytes = self.read(name)?;
                let size = size_in_header(&bytes)?;
                Some(bytemuck::bytes_of(&size).to_vec())
            }
            Question::List { folder } => {
                let folder = tidy_name(folder);
                let mut names: Vec<_> = self.files().into_keys().collect();
                names.retain(|name| is_within(name, &folder));
                Some(names.join("\n").into_bytes())
            }
            Question::TextSize { .. } | Question::Wrapped { .. } | Question::Animation { .. } => {
                let measurer = self.measurer.as_mut()?;
                measurer.answer(id, arguments)
            }
            // The other questions are about player saves and reloads, and a test has neither.
            _ => None,
        }
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let name = tidy_name(name);
        // As in the real host, the name is looked up in the list of files. Opening it directly would,
        // on some disks, accept a name whose upper and lower case are wrong.
        if let Some(path) = self.files().get(&*name)
            && let Ok(bytes) = fs::read(path)
        {
            return Some(bytes);
        }
        eprintln!("cannot use `{name}`: there is no such file in game/assets");
        None
    }

    /// Every asset, by its name.
    fn files(&self) -> BTreeMap<String, PathBuf> {
        let mut files = BTreeMap::new();
        if let Some(folder) = &self.assets_folder {
            add_files(folder, "", &mut files);
        }
        files
    }
}

impl Receiver for TestHost {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        if group != Group::Action {
            return;
        }
        let mut arguments = arguments.iter().copied();
        match Action::decode(id, || arguments.next()) {
            Some(Action::ParseFailed { name, message, .. }) => {
                eprintln!("cannot use `{name}`: {message}");
            }
            Some(Action::Warn { message }) => eprintln!("{message}"),
            Some(Action::FallbackFonts { names }) => {
                names.clone_into(&mut self.fallback_fonts);
                if let Some(measurer) = &mut self.measurer {
                    measurer.set_fallback_fonts(names);
                }
            }
            _ => {}
        }
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let asked = Asked {
            id,
            arguments: arguments.iter().map(|it| it.to_vec()).collect(),
            fallback_fonts: self.fallback_fonts.clone(),
        };
        if self.answers.contains_key(&asked) {
            return self.answers[&asked].as_deref();
        }
        let answer = self.answer(id, arguments);
        let kept = self.answers.entry(asked).or_insert(answer);
        kept.as_deref()
    }

    // A test keeps Rust's own panic hook, so no panic is reported here.
    fn panicked(_: &Panic) {}
}

/// Adds the files in a folder and its subfolders, each with `prefix` before its name. Skips *litter*,
/// such as hidden files and editors' backups.
fn add_files(folder: &Path, prefix: &str, files: &mut BTreeMap<String, PathBuf>) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let file_name = entry.file_name().to_string_lossy().into_owned();
        if is_litter(&file_name) {
            continue;
        }
        let name = format!("{prefix}{}", tidy_name(&file_name));
        let path = entry.path();
        if path.is_dir() {
            add_files(&path, &format!("{name}/"), files);
        } else {
            files.insert(name, path);
        }
    }
}
