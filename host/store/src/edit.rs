//! The commands `set`, `add` and `remove`, as changes to a state.
//!
//! A *part* is what a path such as `bats[3].speed` leads to. A *serde value* is a part that is marked
//! `#[live(serde)]`. The host has only its encoded bytes, and does not know its type's layout.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::heap::Heap;
use crate::tree::NumberGuess;
use crate::value::parse::{Parser, read_json};
use crate::{Change, Delta, Path, PathError, State, Value};

/// What to do at a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// Sets the part to a value that is given as JSON.
    #[default]
    Set,
    /// Adds an item to the container. The item gets its starting value, and then any JSON is applied.
    Add,
    /// Takes the item out of its container.
    Remove,
}

/// The change that an edit would make.
#[derive(Debug)]
pub enum Edit {
    /// A change that writes no serde value, so the game is sure to accept it. If `field` is `Some`, the
    /// whole change is within the field of `GameState` that has this index.
    #[allow(missing_docs)]
    Plain { change: Change, field: Option<u32> },
    /// One change for each way to read the JSON as serde values: the key `"1"`, for example, may be a
    /// text or a number. Only the game can tell which change is valid, if any is.
    Serde(Vec<Change>),
}

/// The result of reading the edit's JSON with one [`NumberGuess`].
struct Reading {
    change: Change,
    /// Whether the change writes a serde value. If it does not, the guess has made no difference.
    has_met_serde: bool,
}

impl State {
    /// Works out an edit. Nothing changes yet.
    pub fn edit(&self, verb: Verb, path: &Path, json: &str) -> Result<Edit, PathError> {
        // JSON cannot say whether a key such as `"1"` is meant as a number, so each guess is tried.
        let mut changes = Vec::new();
        for guess in NumberGuess::all() {
            let Reading {
                change,
                has_met_serde,
            } = self.reading(verb, path, json, guess)?;
            if !has_met_serde {
                let field = self.root_field_of(path);
                return Ok(Edit::Plain { change, field });
            }
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
        Ok(Edit::Serde(changes))
    }

    /// Overwrites the part at `path` with a value from another state. Changes nothing and returns
    /// `None` if there is no such part, if the two types differ, or if the value does not fit.
    pub(crate) fn put(&mut self, path: &Path, value: Value) -> Option<()> {
        let (old, _) = self.root().find(path).ok()?;
        if old.layout.facts(old.ty).identity != value.layout.facts(value.ty).identity {
            return None;
        }
        let mut new = vec![0; old.bytes().len()];
        let mut heap = Heap::extending(old.reader().heap);
        value
            .reader()
            .copy(value.ty, value.bytes(), &mut new, &mut heap);
        if heap.is_overfull {
            return None;
        }
        let change = self.overwriting(old, &new, &heap.added);
        self.apply(&change).ok()
    }

    /// The position, among the root's fields, of the field that `path` begins with.
    fn root_field_of(&self, path: &Path) -> Option<u32> {
        let first_step = path.0.first()?;
        let name = first_step.text();
        let mut fields = self.root().fields();
        let position = fields.position(|(field, _)| field.names.name == name)?;
        Some(position as u32)
    }

    /// Works out the change that an edit makes, if its JSON is read with `guess`.
    fn reading(
        &self,
        verb: Verb,
        path: &Path,
        json: &str,
        guess: NumberGuess,
    ) -> Result<Reading, PathError> {
        // The path of the part to rewrite. `remove` names an item, but rewrites the item's container.
        let target = match (verb, path.0.split_last()) {
            (Verb::Remove, Some((_, container))) => container,
            _ => &path.0[..],
        };
        // If the path leads into a serde value, `found` is that whole value, and `path_in_serde` is the
        // rest of the path.
        let (found, path_in_serde) = self.root().locate(target)?;
        let old = match verb {
            Verb::Set => found,
            // The container may be inside an `Option` or a newtype.
            Verb::Add | Verb::Remove => found.unwrapped(),
        };
        let mut parser = Parser::new(self.layout(), old.reader().heap);
        parser.guess = guess;
        let mut new = old.bytes().to_vec();
        let is_serde = old.encoded().is_some();
        let written = match verb {
            Verb::Set if is_serde => {
                read_json(json).and_then(|it| parser.set_in_serde(path_in_serde, it, &mut new))
            }
            Verb::Set => read_json(json).and_then(|it| parser.set(old.ty, it, &mut new)),
            _ if is_serde => Err(PathError::new("a serde value can only be `set`")),
            Verb::Add if json.is_empty() => parser.add(old.ty, None, &mut new),
            Verb::Add => read_json(json).and_then(|it| parser.add(old.ty, Some(it), &mut new)),
            Verb::Remove => {
                index_to_remove(old, path).and_then(|index| parser.remove(old.ty, index, &mut new))
            }
        };
        let path_to_old = &target[..target.len() - path_in_serde.len()];
        written.map_err(|error| error.within(path_to_old))?;

        let added = &parser.heap.added;
        if let Some(error) = repeated_key(old, &new, added) {
            return Err(error.within(path_to_old));
        }
        Ok(Reading {
            change: self.overwriting(old, &new, added),
            has_met_serde: parser.has_met_serde,
        })
    }

    /// The change that overwrites the part `old` with `new`, and appends `blocks` to the heap.
    fn overwriting(&self, old: Value, new: &[u8], blocks: &[u8]) -> Change {
        Change {
            delta: Delta::of_edit(old.bytes(), new, old.offset, self.size(), blocks),
            new_size: (!blocks.is_empty()).then(|| self.size() + blocks.len()),
        }
    }
}

fn index_to_remove(container: Value, path: &Path) -> Result<usize, PathError> {
    match path.0.last() {
        Some(item) if container.type_info().can_grow() => container.index_of(item),
        _ => Err(PathError::new("`remove` needs an item, such as `bats[3]`")),
    }
}

/// Returns an error if the edit of `old` would leave a map or a set with the same key twice. `new` is
/// the part's edited bytes, and `added` is the blocks that the edit adds to the heap.
fn repeated_key(old: Value, new: &[u8], added: &[u8]) -> Option<PathError> {
    let facts = old.layout.facts(old.ty);
    if !facts.has_keys {
        return None;
    }
    let heap = if facts.has_heap {
        old.reader().heap
    } else {
        &[]
    };
    // An image of the edited part alone, so that the part can be walked as a `Value`.
    let image = [new, heap, added].concat();
    let mut error = None;
    let mut check = |value: Value, path: &Path| {
        if error.is_none()
            && let Some(index) = index_of_repeat(value)
        {
            let problem = PathError::new("this key is given twice");
            error = Some(problem.in_item(index).within(&path.0));
        }
    };
    let edited = Value::new(old.layout, old.ty, &image);
    edited.walk(&mut Path::default(), |it| it.has_keys, &mut check);
    error
}

/// The index of the first entry in a map or a set that repeats an earlier entry's key. Any other
/// kind of value gives `None`.
fn index_of_repeat(map: Value) -> Option<usize> {
    let mut seen = HashSet::new();
    for index in 0..map.index_limit() {
        let (key, _) = map.keyed_item(index)?;
        let is_new = seen.insert(key.canonical());
        if !is_new {
            return Some(index);
        }
    }
    None
}
