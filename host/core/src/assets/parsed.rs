//! The host's side of the kit's `Assets::parsed`, which runs a game's own parser on its files. The host
//! remembers when each file last changed, and the bytes that each parser last succeeded with.

use std::collections::{BTreeMap, HashMap};
use std::iter;
use std::sync::Arc;

use kit::abi::{is_within, tidy_name};

use super::Assets;

/// What the host knows of parsed assets. This outlasts a reload, whereas the parsed values are lost
/// with their library.
#[derive(Default)]
pub struct ParsedFiles {
    /// For each file, `Engine::answers_version` as it was just after the file last changed.
    changed_at: HashMap<String, u32>,
    parsers: BTreeMap<ParserKey, Parser>,
}

/// Each file's bytes, by its name.
type Contents = HashMap<String, Arc<Vec<u8>>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ParserKey {
    /// The asset's name.
    name: String,
    /// Such as `Level #0`: the parsed type, and a number that tells apart the parsers of that type.
    label: String,
}

#[derive(Default)]
struct Parser {
    /// The files and folders that the parser last read.
    reads: Vec<String>,
    /// The files as they were when the parser last succeeded.
    last_good: Option<Contents>,
    /// If the author is being shown this parser's error, the file that the error is reported under.
    blamed: Option<String>,
}

/// In these methods, `name` and `label` together identify a parser, and `files` is a list of names, one
/// on each line.
impl ParsedFiles {
    /// Notes that these files have changed. Returns the names of the parsed assets that depend on them.
    pub fn note_changes(&mut self, names: &[String], version: u32) -> Vec<String> {
        for name in names {
            self.changed_at.insert(name.clone(), version);
        }
        let mut dependent = Vec::new();
        for (key, parser) in &mut self.parsers {
            // If the blamed file has changed, forget the blame. There is no need to report the error as
            // fixed, since reloading the file makes a report that clears the error.
            let has_blamed_file_changed =
                parser.blamed.as_ref().is_some_and(|it| names.contains(it));
            if has_blamed_file_changed {
                parser.blamed = None;
            }
            if names.iter().any(|it| is_within_any(it, &parser.reads)) {
                dependent.push(key.name.clone());
            }
        }
        dependent
    }

    /// Whether any of these files, or a file in one of these folders, has changed after version `since`.
    pub fn have_changed(&self, files: &str, since: u32) -> bool {
        let files = tidy_names(files);
        let mut changes = self.changed_at.iter();
        changes.any(|(file, &version)| version > since && is_within_any(file, &files))
    }

    /// Keeps the bytes that a parser has just parsed, and clears its error. `version` is
    /// `Engine::answers_version` as it was when the parser ran.
    pub fn succeeded(
        &mut self,
        name: &str,
        label: &str,
        files: &str,
        version: u32,
        assets: &mut Assets,
    ) {
        // If a file was saved while the parser ran, the host no longer has the bytes that were parsed.
        let is_current = !self.have_changed(files, version);
        let parser = self.note_reads(name, label, files);
        if is_current {
            parser.last_good = Some(contents(&parser.reads, assets));
        }
        if let Some(file) = parser.blamed.take() {
            assets.report_errors(&file, None);
        }
    }

    /// Reports a parser's error, under the name of the file that most likely caused it.
    pub fn failed(
        &mut self,
        name: &str,
        label: &str,
        files: &str,
        message: &str,
        assets: &mut Assets,
    ) {
        let parser = self.note_reads(name, label, files);
        let name = tidy_name(name);
        // If the asset's own file is missing, that has been reported already.
        let Some(own_file) = existing_file(&name, assets) else {
            return;
        };
        let now = contents(&parser.reads, assets);
        // If exactly one file has changed since the parser last succeeded, blame that one.
        let culprit = match parser.changed_files(&now)[..] {
            [only] => only.clone(),
            _ => own_file.to_owned(),
        };
        let blamed_before = parser.blamed.replace(culprit.clone());
        if let Some(before) = blamed_before
            && before != culprit
        {
            assets.report_errors(&before, None);
        }
        assets.report_errors(&culprit, Some(message.to_owned()));
    }

    /// Clears every parser's error, since a new library may not have the parsers that failed. A
    /// parser that still fails will report its error again.
    pub fn forget_errors(&mut self, assets: &mut Assets) {
        for parser in self.parsers.values_mut() {
            if let Some(file) = parser.blamed.take() {
                assets.report_errors(&file, None);
            }
        }
    }

    /// Whether there are files from an earlier success for this parser to fall back on.
    pub fn has_parsed(&self, name: &str, label: &str) -> bool {
        self.last_good_files(name, label).is_some()
    }

    /// A file's bytes as they were when this parser last succeeded, or `None` if they were not kept.
    pub fn last_good(&self, name: &str, label: &str, file: &str) -> Option<Arc<Vec<u8>>> {
        let files = self.last_good_files(name, label)?;
        files.get(&*tidy_name(file)).cloned()
    }

    /// The files as they were when this parser last succeeded. If it never has, this gives the files of
    /// another parser of the same asset, since renaming the parsed type changes the label.
    fn last_good_files(&self, name: &str, label: &str) -> Option<&Contents> {
        let name = tidy_name(name);
        let mut of_another_label = None;
        for (key, parser) in &self.parsers {
            if key.name == name
                && let Some(files) = &parser.last_good
            {
                if key.label == label {
                    return Some(files);
                }
                of_another_label = Some(files);
            }
        }
        of_another_label
    }

    /// Notes that a parser has read these files. Returns the parser's entry, making one if there is none.
    fn note_reads(&mut self, name: &str, label: &str, files: &str) -> &mut Parser {
        let key = ParserKey {
            name: tidy_name(name).into_owned(),
            label: label.to_owned(),
        };
        let parser = self.parsers.entry(key).or_default();
        parser.reads = tidy_names(files);
        parser
    }
}

impl Parser {
    /// The files that this parser reads and that have changed since it last succeeded.
    fn changed_files(&self, now: &Contents) -> Vec<&String> {
        let Some(last_good) = &self.last_good else {
            return Vec::new();
        };
        let has_changed = |file: &&String| last_good.get(*file) != now.get(*file);
        self.reads.iter().filter(has_changed).collect()
    }
}

/// The file or folder that a name stands for. A name such as `world.ldtk#Cave` means a part of a file,
/// so the name is also tried up to each `#`, longest first.
fn existing_file<'a>(name: &'a str, assets: &Assets) -> Option<&'a str> {
    let before_parts = name.rmatch_indices('#').map(|(at, _)| &name[..at]);
    let mut candidates = iter::once(name).chain(before_parts);
    // `list` works for a file as well as a folder: given a file's name, it lists just that file.
    candidates.find(|it| !assets.list(it).is_empty())
}

fn is_within_any(file: &str, names: &[String]) -> bool {
    names.iter().any(|it| is_within(file, it))
}

fn tidy_names(files: &str) -> Vec<String> {
    files
        .split('\n')
        .map(|it| tidy_name(it).into_owned())
        .collect()
}

fn contents(names: &[String], assets: &mut Assets) -> Contents {
    let mut contents = Contents::new();
    for name in names {
        // Folders and missing files are skipped, since `assets.file` would report them as missing.
        if assets.loader.files.has(name)
            && let Some(file) = assets.file(name)
        {
            contents.insert(name.clone(), file);
        }
    }
    contents
}
