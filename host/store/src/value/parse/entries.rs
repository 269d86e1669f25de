//! A map that is given as a JSON object, as serde writes one.

use serde_json::value::{RawValue, to_raw_value};

use super::Object;
use super::expect::{expect, read_json};
use crate::layout::{Items, Kind, Scalar};
use crate::{Layout, PathError};

/// Turns `{"ann":1}` into `[["ann",1]]`. A key that is not a text is JSON inside the quotes.
pub(super) fn entries_of_object(
    layout: &Layout,
    entries: &Items,
    json: &RawValue,
) -> Result<Box<RawValue>, PathError> {
    let keys_are_text = has_text_keys(layout, entries);
    let given: Object = expect(json, "an object")?;
    let mut pairs = Vec::new();
    for (name, value) in given {
        let key = if !keys_are_text && let Ok(key) = read_json(&name) {
            key.to_owned()
        } else {
            to_raw_value(&name).expect("a text is JSON")
        };
        pairs.push((key, value));
    }
    Ok(to_raw_value(&pairs).expect("its parts are JSON"))
}

fn has_text_keys(layout: &Layout, entries: &Items) -> bool {
    let Some(key) = layout[entries.item].fields().next() else {
        return false;
    };
    let kind = &layout[key.ty].kind;
    matches!(kind, Kind::Text { .. } | Kind::Scalar(Scalar::Char))
}
