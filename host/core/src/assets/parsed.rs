//! The host's side of `Assets::parsed`: which files have changed when, and the last ones that parsed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use kit::abi::{is_within, tidy_name};

use super::Assets;

/// It outlasts each library, whose parsed values go with it.
#[derive(Default)]
pub struct ParsedFiles {
    /// For each file, the version of the answers that its last change began.
    changed_at: HashMap<String, u32>,
    /// By the asset's name and the type that it is parsed to.
    parsers: BTreeMap<(String, String), Parser>,
}

#[derive(Default)]
struct Parser {
    /// The files and folders that it last read.
    reads: Vec<String>,
    /// The files as they were when it last succeeded.
    last_good: Option<HashMap<String, Arc<Vec<u8>>>>,
    /// The file whose error the author is being shown.
    blamed: Option<String>,
}

/// `files` is always a list of names, each on a line.
impl ParsedFiles {
    /// Returns the names of the parsed assets that depend on these files.
    pub fn note_changes(&mut self, names: &[String], version: u32) -> Vec<String> {
        self.changed_at
            .extend(names.iter().map(|it| (it.clone(), version)));
        let mut dependent = Vec::new();
        for ((name, _), parser) in &mut self.parsers {
            // The file's own `asset` event takes its error away.
            parser.blamed.take_if(|it| names.contains(it));
            let has_read = |file: &String| parser.reads.iter().any(|it| is_within(file, it));
            dependent.extend(names.iter().any(has_read).then(|| name.clone()));
        }
        dependent
    }

    pub fn have_changed(&self, files: &str, since: u32) -> bool {
        let (files, changes) = (tidy_names(files), self.changed_at.iter());
        changes
            .filter(|it| *it.1 > since)
            .any(|(file, _)| files.iter().any(|it| is_within(file, it)))
    }

    pub fn succeeded(
        &mut self,
        name: &str,
        type_name: &str,
        files: &str,
        version: u32,
        assets: &mut Assets,
    ) {
        // If a file was saved while the parser ran, the host no longer has what it read.
        let is_current = !self.have_changed(files, version);
        let parser = self.parser(name, type_name, files);
        if is_current {
            parser.last_good = Some(contents(&parser.reads, assets));
        }
        if let Some(file) = parser.blamed.take() {
            assets.report_errors(&file, None);
        }
    }

    pub fn failed(
        &mut self,
        name: &str,
        type_name: &str,
        files: &str,
        message: &str,
        assets: &mut Assets,
    ) {
        let (name, parser) = (tidy_name(name), self.parser(name, type_name, files));
        // A missing file has been reported already.
        if assets.list(&name).is_empty() {
            return;
        }
        let now = contents(&parser.reads, assets);
        let has_changed = |file: &&String| {
            parser
                .last_good
                .as_ref()
                .is_some_and(|it| it.get(*file) != now.get(*file))
        };
        // The culprit is most likely the one file that is not as it was.
        let file = match parser.reads.iter().filter(has_changed).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            _ => name.into_owned(),
        };
        if let Some(before) = parser.blamed.replace(file.clone()).filter(|it| *it != file) {
            assets.report_errors(&before, None);
        }
        assets.report_errors(&file, Some(message.to_owned()));
    }

    /// A new library may no longer have the parsers that failed. Those that still do will say so.
    pub fn forget_errors(&mut self, assets: &mut Assets) {
        for file in self.parsers.values_mut().filter_map(|it| it.blamed.take()) {
            assets.report_errors(&file, None);
        }
    }

    pub fn has_parsed(&self, name: &str, type_name: &str) -> bool {
        self.last_good_files(name, type_name).is_some()
    }

    pub fn last_good(&self, name: &str, type_name: &str, file: &str) -> Option<Arc<Vec<u8>>> {
        self.last_good_files(name, type_name)?
            .get(&*tidy_name(file))
            .cloned()
    }

    /// The author may have renamed the type, so those of another are better than none.
    fn last_good_files(
        &self,
        name: &str,
        type_name: &str,
    ) -> Option<&HashMap<String, Arc<Vec<u8>>>> {
        let name = tidy_name(name);
        let of_name = self
            .parsers
            .iter()
            .filter(|(key, it)| key.0 == name && it.last_good.is_some());
        of_name
            .max_by_key(|(key, _)| key.1 == type_name)?
            .1
            .last_good
            .as_ref()
    }

    fn parser(&mut self, name: &str, type_name: &str, files: &str) -> &mut Parser {
        let key = (tidy_name(name).into_owned(), type_name.to_owned());
        let parser = self.parsers.entry(key).or_default();
        parser.reads = tidy_names(files);
        parser
    }
}

fn tidy_names(files: &str) -> Vec<String> {
    files
        .split('\n')
        .map(|it| tidy_name(it).into_owned())
        .collect()
}

fn contents(names: &[String], assets: &mut Assets) -> HashMap<String, Arc<Vec<u8>>> {
    let content = |name: &String| {
        let file = assets.loader.files.has(name).then(|| assets.file(name))??;
        Some((name.clone(), file))
    };
    names.iter().filter_map(content).collect()
}
