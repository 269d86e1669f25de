//! "Save to source": writes values over their literals, and touches no other byte.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Tunable;
use super::source::{self, Found};
use crate::files::write_atomically;

/// One file with new literals, not yet written.
pub struct Rewrite {
    file: String,
    path: PathBuf,
    text: String,
}

impl Rewrite {
    /// For tunables that are all in one file.
    pub fn new(root: &Path, tunables: &[Tunable]) -> Result<Self> {
        let file = tunables[0].file.clone();
        let path = root.join(&file).canonicalize();
        let path = path.with_context(|| format!("cannot find {file}"))?;
        let mut text = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        ensure!(
            !fs::metadata(&path)?.permissions().readonly(),
            "{file} is read-only"
        );
        let (found, mut replacements) = (source::find(&text), Vec::new());
        for tunable in tunables {
            let line = tunable.unsaved.as_ref().and_then(|it| it.line.as_ref());
            let is_unchanged = |it: &&Found| {
                it.name == tunable.name && it.literal == tunable.literal && line == Some(&it.line)
            };
            let Some(found) = found.iter().find(is_unchanged) else {
                bail!(
                    "the line of `{}` in {file} has changed since it was tuned; nothing was saved",
                    tunable.name
                );
            };
            let literal = format!("{}{}", tunable.value(), found.literal.suffix);
            replacements.push((found.span.clone(), literal));
        }
        replacements.sort_by_key(|it| std::cmp::Reverse(it.0.start));
        for (span, literal) in replacements {
            text.replace_range(span, &literal);
        }
        Ok(Self { file, path, text })
    }

    /// Writes it, and returns its name and the tunables that it now has.
    pub fn write(self) -> Result<(String, Vec<Found>)> {
        let permissions = fs::metadata(&self.path)?.permissions();
        write_atomically(&self.path, self.text.as_bytes())
            .with_context(|| format!("cannot write {}", self.file))?;
        fs::set_permissions(&self.path, permissions)?;
        Ok((self.file, source::find(&self.text)))
    }
}
