//! One `tune!`, and its value.

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};

use super::{Literal, TunedValue};

/// One `tune!`.
#[derive(Clone)]
pub struct Tunable {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub range: Option<[f64; 2]>,
    /// What the source says, as far as it could last be read.
    pub literal: Literal,
    /// What the last library that had it was built with.
    pub(super) built: Option<Literal>,
    pub(super) unsaved: Option<Unsaved>,
}

/// A value from a slider or a command.
#[derive(Clone)]
pub(super) struct Unsaved {
    pub value: TunedValue,
    /// Its line of source when the value was set.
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

    /// Whether that differs from the literal.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved.is_some()
    }

    /// Fails if the value is outside its range.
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

    /// Takes the source's word. A new literal is the latest change, so it ends any unsaved value.
    /// Returns whether it was new.
    pub(super) fn set_literal(&mut self, literal: &Literal) -> bool {
        let is_new = self.literal != *literal;
        if is_new {
            (self.literal, self.unsaved) = (literal.clone(), None);
        }
        is_new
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
        let (value, literal, unsaved) = (self.value(), self.literal.value, self.is_unsaved());
        serde_json::json!({
            "name": name, "value": value, "literal": literal, "unsaved": unsaved, "range": range, "file": file, "line": line,
        })
        .serialize(out)
    }
}
