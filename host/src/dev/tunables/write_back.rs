//! "Save to source": writes tunables' values over their literals, and touches no other byte.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::literal::in_style_of;
use super::source::{self, TuneLiteral};
use super::tunable::Tunable;
use crate::files::write_atomically;

/// One file with new literals, not yet written.
pub struct Rewrite {
    /// The file's path from the project's root.
    file: String,
    path: PathBuf,
    text: String,
}

/// A new literal, and the range of bytes that the old one takes up in the file.
struct Replacement {
    span: Range<usize>,
    literal: String,
}

impl Rewrite {
    /// Prepares the new text of `file`, which has the literals of these tunables.
    pub fn new(root: &Path, file: String, tunables: &[Tunable]) -> Result<Self> {
        // Links are followed, since `write_atomically` would replace the link and not its target.
        let path = root.join(&file).canonicalize();
        let path = path.with_context(|| format!("cannot find {file}"))?;
        let mut text = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        // `write_atomically` renames a new file over the old one, so it could replace a read-only file.
        let is_read_only = fs::metadata(&path)?.permissions().readonly();
        ensure!(!is_read_only, "{file} is read-only");

        let in_file = source::find(&text);
        let mut replacements = Vec::new();
        for tunable in tunables {
            let Some(found) = in_file.iter().find(|it| is_unchanged(it, tunable)) else {
                bail!(
                    "the line of `{}` in {file} has changed since it was tuned; nothing was saved",
                    tunable.name
                );
            };
            let old = &text[found.span.clone()];
            replacements.push(Replacement {
                span: found.span.clone(),
                literal: in_style_of(old, tunable.value()) + &found.literal.suffix,
            });
        }
        // Replacing from the end of the file backwards keeps the remaining spans valid.
        replacements.sort_by_key(|it| std::cmp::Reverse(it.span.start));
        for Replacement { span, literal } in replacements {
            text.replace_range(span, &literal);
        }
        Ok(Self { file, path, text })
    }

    /// Writes the file. Returns its path from the project's root, and each `tune!` in its new text.
    pub fn write(self) -> Result<(String, Vec<TuneLiteral>)> {
        // `write_atomically` makes a new file, so the old file's permissions have to be copied to it.
        let permissions = fs::metadata(&self.path)?.permissions();
        write_atomically(&self.path, self.text.as_bytes())
            .with_context(|| format!("cannot write {}", self.file))?;
        fs::set_permissions(&self.path, permissions)?;
        Ok((self.file, source::find(&self.text)))
    }
}

/// Whether `found` is this tunable's `tune!`, on a line that has not changed since it was tuned.
fn is_unchanged(found: &TuneLiteral, tunable: &Tunable) -> bool {
    let Some(unsaved) = &tunable.unsaved else {
        return false;
    };
    found.name == tunable.name
        && found.literal == tunable.literal
        && unsaved.line.as_ref() == Some(&found.line)
}
