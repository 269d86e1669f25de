//! Turns JSON into MessagePack, to replace an old value. Where the JSON is ambiguous, the old value
//! serves as an example of what is meant.

use rmpv::Value as Packed;
use serde_json::{Map, Number, Value as Json};

use super::{ByKey, by_key, key_text};

/// JSON cannot say whether the key `"1"` or the text `"NaN"` is meant as a number. The old value
/// usually settles the question. When it does not, this guess is used.
#[derive(Clone, Copy, Default)]
pub(crate) struct NumberGuess {
    /// Whether a key such as `"1"` is taken as a number.
    keys: bool,
    /// Whether a value such as `"NaN"` is taken as a number.
    values: bool,
}

impl NumberGuess {
    /// Every possible guess.
    pub fn all() -> [Self; 4] {
        let guess = |keys, values| Self { keys, values };
        [
            guess(false, false),
            guess(true, false),
            guess(false, true),
            guess(true, true),
        ]
    }
}

/// Turns a JSON value into MessagePack. `example` is an old value of the same kind, if there is one.
pub(super) fn pack(json: &Json, example: Option<&Packed>, guess: NumberGuess) -> Packed {
    // A null is no use as an example, since it says nothing about what else could be there.
    let example = example.filter(|it| !it.is_nil());
    match json {
        Json::Null => Packed::Nil,
        Json::Bool(flag) => Packed::Boolean(*flag),
        Json::Number(number) => pack_number(number),
        Json::String(text) => pack_string(text, example, guess),
        Json::Array(items) => pack_array(items, example, guess),
        Json::Object(entries) => pack_object(entries, example, guess),
    }
}

/// Packs a map's key, given as JSON text. `None` if the text is not JSON.
pub(super) fn pack_key(json: &str) -> Option<Packed> {
    let key = serde_json::from_str(json).ok()?;
    Some(pack(&key, None, NumberGuess::default()))
}

fn pack_number(number: &Number) -> Packed {
    if let Some(natural) = number.as_u64() {
        natural.into()
    } else if let Some(negative) = number.as_i64() {
        negative.into()
    } else {
        number.as_f64().unwrap_or_default().into()
    }
}

fn pack_string(text: &str, example: Option<&Packed>, guess: NumberGuess) -> Packed {
    let wants_number = match example {
        Some(example) => !example.is_str(),
        None => guess.values,
    };
    match text {
        "NaN" if wants_number => f64::NAN.into(),
        "inf" if wants_number => f64::INFINITY.into(),
        "-inf" if wants_number => f64::NEG_INFINITY.into(),
        _ => text.into(),
    }
}

fn pack_array(items: &[Json], example: Option<&Packed>, guess: NumberGuess) -> Packed {
    let old_items: &[Packed] = match example {
        Some(Packed::Array(old_items)) => old_items,
        _ => &[],
    };
    let mut packed = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        // An item past the end of the old array takes the first old item as its example.
        let example = old_items.get(index).or(old_items.first());
        packed.push(pack(item, example, guess));
    }
    Packed::Array(packed)
}

fn pack_object(
    entries: &Map<String, Json>,
    example: Option<&Packed>,
    guess: NumberGuess,
) -> Packed {
    let old_entries: &[(Packed, Packed)] = match example {
        Some(Packed::Map(old_entries)) => old_entries,
        _ => &[],
    };
    // A JSON key is always a string. If the old keys are not strings, the text inside a new key's quotes
    // is parsed as JSON, so `"7"` becomes the number 7.
    let keys_are_json = match old_entries.first() {
        Some((old_key, _)) => !old_key.is_str(),
        None => guess.keys,
    };
    let old_values = by_key(old_entries);
    let old_keys: ByKey = old_entries
        .iter()
        .map(|(key, _)| (key_text(key), key))
        .collect();

    let mut packed = Vec::with_capacity(entries.len());
    for (name, value) in entries {
        // If the old map has this key, reuse the old key, whatever kind the other keys are.
        let key = if let Some(&old_key) = old_keys.get(name) {
            old_key.clone()
        } else if keys_are_json && let Some(key) = pack_key(name) {
            key
        } else {
            name.as_str().into()
        };
        let example = old_values.get(name).copied();
        packed.push((key, pack(value, example, guess)));
    }
    Packed::Map(packed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::Tree;

    #[test]
    fn a_map_with_keys_of_two_kinds_can_be_set_to_its_own_json() {
        let potion = Packed::Map(vec![("Potion".into(), 3.into())]);
        let map = Packed::Map(vec![("Sword".into(), 1.into()), (potion, 2.into())]);
        let json = serde_json::to_value(Tree(map.clone())).unwrap();
        assert_eq!(pack(&json, Some(&map), NumberGuess::default()), map);
    }
}
