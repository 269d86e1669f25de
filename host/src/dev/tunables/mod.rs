//! The values of `tune!`. A tunable's value is the literal that is in its source file now, whatever
//! the running library was built with. A slider or a command can override the literal with an "unsaved"
//! value, which lasts until the literal changes.

mod finder;
mod integers;
mod literal;
pub mod source;
mod tunable;
mod write_back;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result};

pub use integers::IntegerTypes;
pub use literal::{Literal, TunedValue, Vector};
pub use tunable::Tunable;

use super::project::normalize;
use finder::Finder;
use host_core::game::TunableSite;
use source::Literals;
use tunable::Unsaved;
use write_back::Rewrite;

/// In the text of [`Tunables::unsaved`], this begins the line of a tunable that the game no longer has.
const UNUSED: &str = "// ";

/// Every tunable that this run has seen.
#[derive(Clone)]
pub struct Tunables {
    /// The project's folder.
    root: PathBuf,
    /// The literal of each `tune!` in the source, by file.
    on_disk: Literals,
    /// The running library's tunables, sorted by file and line.
    running: Vec<Tunable>,
    /// Each tunable's position in `running`, by its name.
    positions: HashMap<String, usize>,
    /// The known tunables that the running library lacks. They are remembered so that a `tune!` keeps
    /// its unsaved value while it is commented out.
    absent: BTreeMap<String, Tunable>,
    /// How many *sites* the library lists. A site is one `tune!` in the code, even one that cannot be
    /// tuned. `None` until the first library has loaded.
    site_count: Option<usize>,
}

impl Tunables {
    /// `unsaved` is what [`Tunables::unsaved`] gave in an earlier run.
    pub fn new(root: PathBuf, unsaved: &str) -> Self {
        // Reads a line such as `gravity = 700.0, not 680.0`.
        let read = |line: &str| {
            let (name, rest) = line.trim_start_matches(UNUSED).split_once(" = ")?;
            let (value, literal) = rest.split_once(", not ")?;
            let value = Literal::parse(value)?.value;
            let literal = Literal::parse(literal)?;
            let mut tunable = Tunable::new(name, literal);
            tunable.unsaved = Some(Unsaved { value, line: None });
            Some((name.to_owned(), tunable))
        };
        Self {
            root,
            on_disk: Literals::new(),
            running: Vec::new(),
            positions: HashMap::new(),
            absent: unsaved.lines().filter_map(read).collect(),
            site_count: None,
        }
    }

    /// A line for each unsaved value, such as `gravity = 700.0, not 680.0`, where 680.0 is the literal.
    pub fn unsaved(&self) -> String {
        let mut lines = String::new();
        let mut add = |mark: &str, tunable: &Tunable| {
            if tunable.is_unsaved() {
                lines += &format!("{mark}{}\n", tunable.difference());
            }
        };
        for tunable in self.iter() {
            add("", tunable);
        }
        // Until the first library has loaded, every tunable is in `absent`, even one that the game
        // still has. So do not mark any as unused yet.
        let mark = if self.has_library() { UNUSED } else { "" };
        for tunable in self.absent.values() {
            add(mark, tunable);
        }
        lines
    }

    /// The running library's tunables, sorted by file and line.
    pub fn iter(&self) -> impl Iterator<Item = &Tunable> {
        self.running.iter()
    }

    /// Finds the tunables' literals in the source as it is now.
    pub fn finder(&self) -> Finder<'_> {
        Finder::new(&self.root, &self.on_disk)
    }

    /// Whether a library has listed its tunables yet.
    pub fn has_library(&self) -> bool {
        self.site_count.is_some()
    }

    pub fn get(&self, name: &str) -> Result<&Tunable> {
        self.position(name).map(|at| &self.running[at])
    }

    /// Each value as JSON, by name.
    pub fn values(&self) -> BTreeMap<String, String> {
        self.iter()
            .map(|it| (it.name.clone(), it.value().json()))
            .collect()
    }

    /// Whether `json` is the value of the named tunable's literal in the source.
    pub fn is_literal(&self, name: &str, json: &str) -> bool {
        self.get(name)
            .is_ok_and(|it| it.literal.value.json() == json)
    }

    /// Gives the tunables the `values` of a recording. A tunable that is not among them goes back
    /// to its literal.
    pub fn impose(&mut self, values: &BTreeMap<String, String>) {
        let finder = Finder::new(&self.root, &self.on_disk);
        for tunable in &mut self.running {
            tunable.unsaved = None;
            if let Some(json) = values.get(&tunable.name)
                && let Ok(value) = tunable.literal.read_json(json)
                && value != tunable.literal.value
            {
                let line = finder.find(tunable).map(|it| it.line.clone());
                tunable.unsaved = Some(Unsaved { value, line });
            }
        }
    }

    /// The value to send the library for each `tune!`, in the order of the library's own list. `None`
    /// means that the library was built with the right value already.
    pub fn settings(&self) -> Vec<Option<i128>> {
        let mut settings = vec![None; self.site_count.unwrap_or(0)];
        for tunable in self.iter() {
            let built_value = tunable.built.as_ref().map(|it| it.value);
            if built_value != Some(tunable.value()) {
                settings[tunable.site] = Some(tunable.value().to_setting());
            }
        }
        settings
    }

    /// Returns a copy that is updated for a new library. `sites` is that library's list of its `tune!`s.
    pub fn with_library(&self, sites: &[TunableSite]) -> Self {
        // Every known tunable counts as absent, until the loop below finds it in the new library.
        let mut absent = self.absent.clone();
        absent.extend(self.iter().map(|it| (it.name.clone(), it.clone())));
        let finder = Finder::new(&self.root, &self.on_disk);
        let mut running = Vec::new();
        for (index, site) in sites.iter().enumerate() {
            let TunableSite { name, line, .. } = site;
            let file = site.file.replace('\\', "/");
            let Some(built) = Literal::parse(&site.literal) else {
                let text = &site.literal;
                say!(
                    "warning: `{name}` ({file}:{line}) cannot be tuned, since `{text}` is not a literal"
                );
                continue;
            };
            let mut tunable = match absent.remove(name) {
                Some(known) if known.literal.has_type_of(&built) => known,
                // Only the suffix has changed, as from `3` to `3u32`, so an unsaved value stays.
                Some(known) if known.literal.value == built.value => Tunable {
                    literal: built.clone(),
                    ..known
                },
                _ => Tunable::new(name, built.clone()),
            };
            tunable.site = index;
            tunable.file = file;
            tunable.line = *line;
            tunable.range = literal::parse_range(&site.range);
            if tunable.range.is_none() && !site.range.is_empty() {
                let Tunable { file, .. } = &tunable;
                say!(
                    "warning: the range of `{name}` ({file}:{line}) is ignored, since it must have a \
                     plain number at each end, as `0.0..=6.3` does"
                );
            }
            let found = finder.find(&tunable);
            tunable.follow_library(built, found);
            running.push(tunable);
        }
        // This frees the text of the literals that were parsed above. `proc_macro2` would otherwise keep
        // it until the thread ends.
        proc_macro2::extra::invalidate_current_thread_spans();
        running.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let names = running.iter().map(|it| it.name.clone());
        Self {
            root: self.root.clone(),
            on_disk: self.on_disk.clone(),
            positions: names.zip(0..).collect(),
            running,
            absent,
            site_count: Some(sites.len()),
        }
    }

    /// Takes in the literals that are on disk now. Returns the name and the new value of each tunable
    /// whose literal has changed.
    pub fn follow(&mut self, on_disk: Literals) -> Vec<(String, TunedValue)> {
        self.on_disk = on_disk;
        let finder = Finder::new(&self.root, &self.on_disk);
        let mut changed = Vec::new();
        for tunable in &mut self.running {
            if let Some(found) = finder.find(tunable)
                && found.literal != tunable.literal
            {
                tunable.set_literal(&found.literal);
                tunable.warn_if_out_of_range();
                changed.push((tunable.name.clone(), tunable.value()));
            }
        }
        changed
    }

    /// Sets a tunable from a slider or a command, and returns its new value.
    pub fn set(&mut self, name: &str, json: &str) -> Result<TunedValue> {
        let at = self.position(name)?;
        let tunable = &mut self.running[at];
        let value = tunable.literal.read_json(json);
        let value = value.with_context(|| format!("cannot set `{name}`"))?;
        if value == tunable.literal.value {
            tunable.unsaved = None;
            return Ok(value);
        }
        tunable.check_range(value)?;
        // Note the text of the tunable's line of source, unless an earlier `set` has done so. `save`
        // refuses to write to the line if its text has changed since.
        let mut line = tunable.tuned_line().map(str::to_owned);
        if line.is_none() {
            let found = Finder::new(&self.root, &self.on_disk).find(tunable);
            line = found.map(|it| it.line.clone());
        }
        tunable.unsaved = Some(Unsaved { value, line });
        Ok(value)
    }

    /// Whether some unsaved integer cannot be written yet, because `types` lacks its type.
    pub fn lacks_a_type(&self, types: &IntegerTypes) -> bool {
        let mut unsaved = self.iter().filter(|it| it.is_unsaved());
        unsaved.any(|it| integers::value_to_write(it, types).is_err())
    }

    /// Writes unsaved values over their literals, and returns the tunables' names. If `only` names a
    /// tunable, no other is saved. If any value cannot go into the source, none is written.
    pub fn save(&mut self, only: Option<&str>, types: &IntegerTypes) -> Result<Vec<String>> {
        if let Some(name) = only {
            // This fails if there is no such tunable.
            self.position(name)?;
        }
        let mut chosen = Vec::new();
        for tunable in &mut self.running {
            if tunable.is_unsaved() && only.is_none_or(|name| name == tunable.name) {
                // This is the unsaved value, but an integer is clamped to fit its type.
                let value = integers::value_to_write(tunable, types)?;
                if let Some(unsaved) = &mut tunable.unsaved {
                    unsaved.value = value;
                }
                chosen.push(tunable.clone());
                // Clamping may have made the value equal to the literal. The literal then stays the
                // same, so `follow` below would not clear the unsaved value.
                if value == tunable.literal.value {
                    tunable.unsaved = None;
                }
            }
        }
        let finder = self.finder();
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for tunable in &chosen {
            let file = finder.file_of(tunable);
            by_file.entry(file).or_default().push(tunable.clone());
        }
        // Every file's new text is prepared before any is written.
        let mut rewrites = Vec::new();
        for (file, tunables) in by_file {
            rewrites.push(Rewrite::new(&self.root, file, &tunables)?);
        }
        // `follow` takes in the literals that are written here, and so clears the unsaved values.
        let mut on_disk = self.on_disk.clone();
        for rewrite in rewrites {
            let (file, found) = rewrite.write()?;
            on_disk.insert(normalize(&self.root.join(file)), found.into());
        }
        self.follow(on_disk);
        Ok(chosen.into_iter().map(|it| it.name).collect())
    }

    fn position(&self, name: &str) -> Result<usize> {
        let found = self.positions.get(name).copied();
        found.with_context(|| format!("there is no tunable `{name:.80}`; `tune` lists them"))
    }
}
