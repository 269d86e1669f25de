//! The values of `tune!`. Each has three sources, and the latest change wins: the literal that the
//! library was built with, an edit to that literal, and a slider or command.

mod literal;
pub mod source;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Serialize, Serializer};
use store::file::write_atomically;

pub use literal::{Literal, Value};

use crate::game::Site;

/// One `tune!`.
#[derive(Clone)]
pub struct Tunable {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub range: Option<[f64; 2]>,
    /// Its position in the running library, or `None` while that has no such tunable.
    index: Option<usize>,
    built: Literal,
    /// Literals that were saved since that build, oldest first. A build under way may have any.
    edits: Vec<Literal>,
    unsaved: Option<Unsaved>,
}

#[derive(Clone)]
struct Unsaved {
    value: Value,
    /// Its line of source when the value was set.
    line: Option<String>,
}

impl Tunable {
    /// What the game reads.
    pub fn value(&self) -> Value {
        self.unsaved
            .as_ref()
            .map_or(self.literal().value, |it| it.value)
    }

    /// What the source says.
    pub fn literal(&self) -> &Literal {
        self.edits.last().unwrap_or(&self.built)
    }

    /// Whether those two differ.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved.is_some()
    }

    /// Fails if the value is outside its range.
    pub fn check_range(&self, value: Value) -> Result<()> {
        if let (Some([low, high]), Some(number)) = (self.range, value.number()) {
            ensure!(
                (low..=high).contains(&number),
                "{value} is outside the range of `{}`, {low} to {high}",
                self.name
            );
        }
        Ok(())
    }

    fn warn_if_out_of_range(&self) {
        if let Err(error) = self.check_range(self.literal().value) {
            say!(
                "warning: {error} ({}:{}); it applies all the same",
                self.file,
                self.line
            );
        }
    }

    fn read_line(&self, root: &Path) -> Option<String> {
        let text = fs::read_to_string(root.join(&self.file)).ok()?;
        let found = source::find(&text)
            .into_iter()
            .find(|it| it.name == self.name)?;
        Some(source::line_of(&text, &found.span).to_owned())
    }
}

impl Serialize for Tunable {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self {
            name,
            file,
            line,
            range,
            ..
        } = self;
        let (value, literal, unsaved) = (self.value(), self.literal().value, self.is_unsaved());
        serde_json::json!({
            "name": name, "value": value, "literal": literal, "unsaved": unsaved, "range": range, "file": file, "line": line,
        })
        .serialize(out)
    }
}

/// Every tunable that this run has seen, so that one which is commented out keeps its value.
#[derive(Clone)]
pub struct Tunables {
    root: PathBuf,
    all: Vec<Tunable>,
    sites: usize,
}

impl Tunables {
    /// `unsaved` is what [`Tunables::unsaved`] gave in an earlier run.
    pub fn new(root: PathBuf, unsaved: &str) -> Self {
        let read = |line: &str| {
            let (name, rest) = line.split_once(" = ")?;
            let (value, literal) = rest.split_once(", not ")?;
            let value = Literal::parse(value)?.value;
            let mut tunable = Tunable::new(name, Literal::parse(literal)?);
            tunable.unsaved = Some(Unsaved { value, line: None });
            Some(tunable)
        };
        Self {
            root,
            all: unsaved.lines().filter_map(read).collect(),
            sites: 0,
        }
    }

    /// A line for each value that is not in the source: `gravity = 700.0, not 680.0`.
    pub fn unsaved(&self) -> String {
        let line = |it: &Tunable| {
            format!(
                "{} = {}, not {}{}\n",
                it.name,
                it.value(),
                it.literal().value,
                it.literal().suffix
            )
        };
        self.iter().filter(|it| it.is_unsaved()).map(line).collect()
    }

    /// Those of the running library, by file and line.
    pub fn iter(&self) -> impl Iterator<Item = &Tunable> {
        self.all.iter().filter(|it| it.index.is_some())
    }

    pub fn get(&self, name: &str) -> Result<&Tunable> {
        self.position(name).map(|at| &self.all[at])
    }

    /// Each value as JSON, by name.
    pub fn values(&self) -> BTreeMap<String, String> {
        self.iter()
            .map(|it| (it.name.clone(), it.value().json()))
            .collect()
    }

    /// Whether this JSON is what the source says for a tunable.
    pub fn is_literal(&self, name: &str, json: &str) -> bool {
        self.get(name)
            .is_ok_and(|it| it.literal().value.json() == json)
    }

    /// Gives these their values from a recording, and the others their literals.
    pub fn impose(&mut self, values: &BTreeMap<String, String>) {
        for tunable in &mut self.all {
            let value = values
                .get(&tunable.name)
                .and_then(|json| tunable.literal().read_json(json).ok());
            let value = value.filter(|it| *it != tunable.literal().value);
            tunable.unsaved = value.map(|value| Unsaved { value, line: None });
        }
    }

    /// What to send the library: for each of its sites, a setting unless its literal is right.
    pub fn settings(&self) -> Vec<Option<i128>> {
        let mut settings = vec![None; self.sites];
        for tunable in self.all.iter().filter(|it| it.value() != it.built.value) {
            tunable
                .index
                .inspect(|&index| settings[index] = Some(tunable.value().to_setting()));
        }
        settings
    }

    /// The tunables as they would be with a new library.
    pub fn with_library(&self, sites: &[Site]) -> Self {
        let mut next = Self {
            sites: sites.len(),
            ..self.clone()
        };
        next.all.iter_mut().for_each(|it| it.index = None);
        for (index, site) in sites.iter().enumerate() {
            let Some(built) = Literal::parse(&site.literal) else {
                say!(
                    "warning: `{}` ({}:{}) cannot be tuned, since `{}` is not a literal",
                    site.name,
                    site.file,
                    site.line,
                    site.literal
                );
                continue;
            };
            let known = next
                .all
                .iter()
                .position(|it| it.name == site.name)
                .map(|at| next.all.remove(at));
            let mut tunable = known.unwrap_or_else(|| Tunable::new(&site.name, built.clone()));
            match tunable.edits.iter().position(|it| *it == built) {
                _ if tunable.built == built => {}
                Some(reached) => drop(tunable.edits.drain(..=reached)),
                None => (tunable.edits, tunable.unsaved) = (Vec::new(), None),
            }
            (tunable.file, tunable.line) = (site.file.replace('\\', "/"), site.line);
            (tunable.index, tunable.built, tunable.range) =
                (Some(index), built, literal::parse_range(&site.range));
            if let Some(Unsaved { value, .. }) = tunable.unsaved {
                tunable.unsaved = Some(Unsaved {
                    value,
                    line: tunable.read_line(&self.root),
                });
            }
            tunable.warn_if_out_of_range();
            next.all.push(tunable);
        }
        next.all
            .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        next
    }

    /// Sets one from a slider or a command.
    pub fn set(&mut self, name: &str, json: &str) -> Result<Value> {
        let at = self.position(name)?;
        let tunable = &mut self.all[at];
        let value = tunable
            .literal()
            .read_json(json)
            .with_context(|| format!("cannot set `{name}`"))?;
        if value == tunable.literal().value {
            tunable.unsaved = None;
            return Ok(value);
        }
        tunable.check_range(value)?;
        let line = tunable
            .unsaved
            .take()
            .and_then(|it| it.line)
            .or_else(|| tunable.read_line(&self.root));
        tunable.unsaved = Some(Unsaved { value, line });
        Ok(value)
    }

    /// A literal was edited. Returns whether that is news.
    pub fn edit(&mut self, name: &str, literal: Literal) -> bool {
        let is_news = |it: &&mut Tunable| {
            it.name == name && it.built.has_type_of(&literal) && *it.literal() != literal
        };
        let Some(tunable) = self.all.iter_mut().find(is_news) else {
            return false;
        };
        tunable.edits.push(literal);
        tunable.unsaved = None;
        tunable.warn_if_out_of_range();
        true
    }

    /// Writes unsaved values over their literals, or if any cannot be, none. Returns their names.
    pub fn save(&mut self, only: Option<&str>) -> Result<Vec<String>> {
        only.map(|name| self.position(name)).transpose()?;
        let chosen = self
            .iter()
            .filter(|it| it.is_unsaved() && only.is_none_or(|name| name == it.name));
        let chosen: Vec<_> = chosen.cloned().collect();
        let files = chosen
            .chunk_by(|a, b| a.file == b.file)
            .map(|group| Ok((group, self.rewritten(group)?)));
        for (group, (path, text)) in files.collect::<Result<Vec<_>>>()? {
            let permissions = fs::metadata(&path)?.permissions();
            ensure!(!permissions.readonly(), "{} is read-only", group[0].file);
            write_atomically(&path, text.as_bytes())
                .with_context(|| format!("cannot write {}", group[0].file))?;
            fs::set_permissions(&path, permissions)?;
            for tunable in group {
                self.edit(
                    &tunable.name,
                    Literal {
                        value: tunable.value(),
                        ..tunable.literal().clone()
                    },
                );
            }
        }
        Ok(chosen.into_iter().map(|it| it.name).collect())
    }

    /// One file's text with new literals, and every other byte as it was.
    fn rewritten(&self, group: &[Tunable]) -> Result<(PathBuf, String)> {
        let file = &group[0].file;
        let path = self
            .root
            .join(file)
            .canonicalize()
            .with_context(|| format!("cannot find {file}"))?;
        let old = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        let (found, mut replacements) = (source::find(&old), Vec::new());
        for tunable in group {
            let line = tunable.unsaved.as_ref().and_then(|it| it.line.as_deref());
            let is_unchanged = |it: &&source::Found| {
                it.name == tunable.name
                    && it.literal == *tunable.literal()
                    && line == Some(source::line_of(&old, &it.span))
            };
            let Some(found) = found.iter().find(is_unchanged) else {
                bail!(
                    "the line of `{}` in {file} has changed since it was tuned; nothing was saved",
                    tunable.name
                );
            };
            replacements.push((
                found.span.clone(),
                format!("{}{}", tunable.value(), found.literal.suffix),
            ));
        }
        replacements.sort_by_key(|it| std::cmp::Reverse(it.0.start));
        let mut text = old;
        replacements
            .into_iter()
            .for_each(|(span, literal)| text.replace_range(span, &literal));
        Ok((path, text))
    }

    fn position(&self, name: &str) -> Result<usize> {
        let found = self
            .all
            .iter()
            .position(|it| it.index.is_some() && it.name == name);
        found.with_context(|| format!("there is no tunable `{name:.80}`; `tune` lists them"))
    }
}

impl Tunable {
    fn new(name: &str, built: Literal) -> Self {
        Self {
            name: name.to_owned(),
            file: String::new(),
            line: 0,
            range: None,
            index: None,
            built,
            edits: Vec::new(),
            unsaved: None,
        }
    }
}
