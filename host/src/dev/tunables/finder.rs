//! Finds a library's tunables in the source. A name alone is not enough, since the source may have
//! another `tune!` of the same name in code that is not built.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::source::{Literals, TuneLiteral};
use super::tunable::Tunable;
use crate::dev::project::normalize;

pub struct Finder<'a> {
    root: &'a Path,
    /// For each name, all the `tune!`s on disk that have that name, each with its file.
    by_name: HashMap<&'a str, Vec<(&'a PathBuf, &'a TuneLiteral)>>,
}

impl<'a> Finder<'a> {
    pub fn new(root: &'a Path, on_disk: &'a Literals) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (file, all) in on_disk {
            for found in all.iter() {
                by_name
                    .entry(found.name.as_str())
                    .or_default()
                    .push((file, found));
            }
        }
        Self { root, by_name }
    }

    /// The tunable's `tune!`, if the source has it.
    pub fn find(&self, tunable: &Tunable) -> Option<&'a TuneLiteral> {
        let (_, found) = self.find_with_file(tunable)?;
        Some(found)
    }

    /// The file that has the tunable's literal, as a path from the project's root. This differs from
    /// `tunable.file` if the `tune!` is in a macro that another file defines.
    pub fn file_of(&self, tunable: &Tunable) -> String {
        let Some((file, _)) = self.find_with_file(tunable) else {
            return tunable.file.clone();
        };
        let from_root = file.strip_prefix(self.root).unwrap_or(file);
        from_root.to_string_lossy().replace('\\', "/")
    }

    /// Looks in the tunable's own file for a `tune!` of the same name, and takes the one nearest to the
    /// tunable's line. If that file has none, a `tune!` in another file's `macro_rules!` will do. Returns
    /// `None` if there is neither, or if the literal that is found differs in type from the tunable's.
    fn find_with_file(&self, tunable: &Tunable) -> Option<(&'a Path, &'a TuneLiteral)> {
        let own_file = normalize(&self.root.join(&tunable.file));
        let named = self.by_name.get(tunable.name.as_str())?;
        let possible = named
            .iter()
            .filter(|(file, found)| **file == own_file || found.is_in_macro);
        let &(file, nearest) = possible.min_by_key(|(file, found)| {
            // `false` sorts first, so any in the tunable's own file comes before those elsewhere.
            let is_elsewhere = **file != own_file;
            let lines_apart = found.line_number.abs_diff(tunable.line);
            (is_elsewhere, lines_apart)
        })?;
        let has_same_type = nearest.literal.has_type_of(&tunable.literal);
        has_same_type.then_some((file, nearest))
    }
}
