//! Parses a command's arguments, which follow its name on the line.
//!
//! An error quotes at most 40 characters of a bad argument, which is what `{text:.40}` does.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

/// Splits text into its first word and the rest. `None` if it has only one word.
pub(super) fn first_word(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(char::is_whitespace)?;
    Some((first, rest.trim()))
}

pub(super) fn whole_number(text: &str) -> Result<u64> {
    let number = text.parse().ok();
    number.with_context(|| format!("expected a whole number, 0 or more, not `{text:.40}`"))
}

/// Reads a whole number, or gives `default` if there is no text.
pub(super) fn whole_number_or(text: &str, default: u64) -> Result<u64> {
    if text.is_empty() {
        return Ok(default);
    }
    whole_number(text)
}

/// Reads a number that must lie within `range`.
pub(super) fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let number = text.parse().ok().filter(|it| range.contains(it));
    let (low, high) = range.into_inner();
    number.with_context(|| format!("expected a number from {low} to {high}, not `{text:.40}`"))
}

pub(super) fn on_or_off(command: &str, text: &str) -> Result<bool> {
    match text {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => bail!("`{command}` needs `on` or `off`"),
    }
}

/// Reads the name of a file, which may be in double quotes.
pub(super) fn file(text: &str) -> Result<PathBuf> {
    let unquoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let file = unquoted.unwrap_or(text);
    ensure!(!file.is_empty(), "this command needs the name of a file");
    Ok(PathBuf::from(file))
}
