//! The commands `set`, `add` and `remove`, as changes to a state.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::layout::Kind;
use crate::tree::AsNumbers;
use crate::value::parse::{Parser, read_json};
use crate::{Change, Delta, Path, PathError, State, Value};

/// What to do at a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// Changes the part to some JSON.
    #[default]
    Set,
    /// Adds an item to the container: its starting value, changed by the JSON if there is any.
    Add,
    /// Takes the item out of its container.
    Remove,
}

/// What an edit comes to.
#[derive(Debug)]
pub enum Edit {
    /// A change that is sure to suit the game. It is all within one field of the root, if that is given.
    #[allow(missing_docs)]
    Plain { change: Change, field: Option<u32> },
    /// Each way to read the JSON as serde values. Only the game can tell which it takes, if any.
    Serde(Vec<Change>),
}

impl State {
    /// Works out an edit. Nothing changes yet.
    pub fn edit(&self, verb: Verb, path: &Path, json: &str) -> Result<Edit, PathError> {
        let mut readings = Vec::new();
        for guess in AsNumbers::all() {
            let (change, has_met_serde) = self.reading(verb, path, json, guess)?;
            if !has_met_serde {
                let first = path.0.first().map(|it| it.text());
                let mut fields = self.root().fields();
                let field = fields.position(|(it, _)| Some(&*it.names.name) == first);
                let field = field.map(|position| position as u32);
                return Ok(Edit::Plain { change, field });
            }
            if !readings.contains(&change) {
                readings.push(change);
            }
        }
        Ok(Edit::Serde(readings))
    }

    fn reading(
        &self,
        verb: Verb,
        path: &Path,
        json: &str,
        guess: AsNumbers,
    ) -> Result<(Change, bool), PathError> {
        let (last, target) = match (verb, path.0.split_last()) {
            (Verb::Remove, Some((last, container))) => (Some(last), container),
            _ => (None, &path.0[..]),
        };
        let (found, in_serde) = self.root().locate(target)?;
        let old = if verb == Verb::Set {
            found
        } else {
            found.unwrapped()
        };
        let mut parser = Parser::new(self.layout(), old.source().heap);
        parser.guess = guess;
        let mut new = old.bytes().to_vec();
        let (has_json, json) = (!json.is_empty(), || read_json(json));
        let written = match (verb, old.encoded(), last) {
            (Verb::Set, None, _) => json().and_then(|it| parser.value(old.ty, it, &mut new)),
            (Verb::Set, _, _) => json().and_then(|it| parser.serde(in_serde, it, &mut new)),
            (_, Some(_), _) => Err(PathError::new("a serde value can only be `set`")),
            (Verb::Add, ..) => has_json
                .then(json)
                .transpose()
                .and_then(|it| parser.add(old.ty, it, &mut new)),
            (Verb::Remove, _, Some(last)) if old.described().can_grow() => {
                (old.index_of(last)).and_then(|index| parser.remove(old.ty, index, &mut new))
            }
            (Verb::Remove, ..) => Err(PathError::new("`remove` needs an item, such as `bats[3]`")),
        };
        let outer = &target[..target.len() - in_serde.len()];
        written.map_err(|error| error.within(outer))?;

        let added = &parser.heap.added;
        if let Some(error) = repeated_key(old, &new, added) {
            return Err(error.within(outer));
        }
        let change = Change {
            delta: Delta::of_edit(old.bytes(), &new, old.offset, (self.size(), added)),
            new_size: (!added.is_empty()).then(|| self.size() + added.len()),
        };
        Ok((change, parser.has_met_serde))
    }
}

/// The first key that a map has twice, in what `old` would become.
fn repeated_key(old: Value, new: &[u8], added: &[u8]) -> Option<PathError> {
    let facts = old.layout.facts(old.ty);
    let heap = if facts.has_heap {
        old.source().heap
    } else {
        &[]
    };
    let image = facts.has_keys.then(|| [new, heap, added].concat())?;
    let mut error = None;
    let new = Value::new(old.layout, old.ty, &image);
    new.walk(
        &mut Path::default(),
        |it| it.has_keys,
        &mut |value, path| {
            if error.is_none() && matches!(value.described().kind, Kind::Map(_) | Kind::Set(_)) {
                let mut seen = HashSet::new();
                let mut keys = (0..value.slots()).filter_map(|index| value.keyed_item(index));
                let repeated = keys.position(|(key, _)| !seen.insert(key.canonical()));
                let problem = PathError::new("this key is given twice");
                error = repeated.map(|index| problem.in_item(index).within(&path.0));
            }
        },
    );
    error
}
