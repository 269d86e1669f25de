//! One `tune!`, and its value. The game reads the literal in the source, unless the tunable has an
//! *unsaved* value: one that has been set while the game runs, and not yet written to the source.

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};

use super::source::TuneLiteral;
use super::{Literal, TunedValue};

/// One `tune!`.
#[derive(Clone)]
pub struct Tunable {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub range: Option<[f64; 2]>,
    /// The literal in the source, as it was when the source could last be read.
    pub literal: Literal,
    /// The tunable's position in the library's own list of tunables.
    pub(super) site: usize,
    /// The literal that was compiled into the last library to have this tunable.
    pub(super) built: Option<Literal>,
    pub(super) unsaved: Option<Unsaved>,
}

/// A value from a slider, a command or a recording.
#[derive(Clone)]
pub(super) struct Unsaved {
    pub value: TunedValue,
    /// The text of the tunable's line of source, so that "Save to source" can tell if that line has been
    /// edited since. It is noted when the value is first set, and again at each reload. `None` if the
    /// line is not known.
    pub line: Option<String>,
}

impl Tunable {
    pub(super) fn new(name: &str, literal: Literal) -> Self {
        Self {
            name: name.to_owned(),
            file: String::new(),
            line: 0,
            range: None,
            literal,
            site: 0,
            built: None,
            unsaved: None,
        }
    }

    /// What the game reads.
    pub fn value(&self) -> TunedValue {
        self.unsaved
            .as_ref()
            .map_or(self.literal.value, |it| it.value)
    }

    /// Whether the value that the game reads differs from the literal.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved.is_some()
    }

    /// The value and the literal as text, such as `gravity = 700.0, not 680.0`.
    pub fn difference(&self) -> String {
        let Literal { value, suffix } = &self.literal;
        format!("{} = {}, not {value}{suffix}", self.name, self.value())
    }

    /// The text of the line of source that was noted with the unsaved value. `None` if there is no
    /// unsaved value, or if the line is not known.
    pub fn tuned_line(&self) -> Option<&str> {
        self.unsaved.as_ref()?.line.as_deref()
    }

    /// Fails if `value` is outside the tunable's range.
    pub fn check_range(&self, value: TunedValue) -> Result<()> {
        if let Some([low, high]) = self.range {
            ensure!(
                value.numbers().iter().all(|it| (low..=high).contains(it)),
                "{value} is outside the range of `{}`, {low} to {high}",
                self.name
            );
        }
        Ok(())
    }

    pub(super) fn warn_if_out_of_range(&self) {
        if let Err(error) = self.check_range(self.literal.value) {
            say!(
                "warning: {error} ({}:{}); it applies all the same",
                self.file,
                self.line
            );
        }
    }

    /// Takes a literal from the source. If it differs from the old literal, any unsaved value is dropped.
    pub(super) fn set_literal(&mut self, literal: &Literal) {
        if self.literal != *literal {
            self.literal = literal.clone();
            self.unsaved = None;
        }
    }

    /// Brings the tunable up to date with a new library. `built` is the literal in that library,
    /// and `found` is the `tune!` in the source, if it could be found.
    pub(super) fn follow_library(&mut self, built: Literal, found: Option<&TuneLiteral>) {
        if let Some(found) = found {
            self.set_literal(&found.literal);
            // `self.line` came from the library, which gives all the constants of a `tunables!` the line
            // that the macro begins on. So the source's number is better. A `tune!` in a `macro_rules!`
            // is the exception, since it may have been found in a file other than `self.file`.
            if !found.is_in_macro {
                self.line = found.line_number;
            }
        } else if self.built.as_ref().is_some_and(|before| *before != built) {
            // The `tune!` cannot be found in the source just now, but the library shows that its literal
            // has changed. An unchanged literal is ignored, since `self.literal` may be newer.
            self.set_literal(&built);
        }
        self.built = Some(built);
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.line = found.map(|it| it.line.clone());
        }
        self.warn_if_out_of_range();
    }
}

impl Serialize for Tunable {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({
            "name": self.name,
            "value": self.value(),
            "literal": self.literal.value,
            "unsaved": self.is_unsaved(),
            "range": self.range,
            "file": self.file,
            "line": self.line,
        })
        .serialize(out)
    }
}
