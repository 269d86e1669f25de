//! Reads JSON of an expected shape, and makes the error for JSON of any other shape.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::PathError;

/// How many bytes of the JSON a message quotes.
const QUOTED_BYTES: usize = 48;

/// Checks that a text is JSON, of any shape.
pub fn read_json(json: &str) -> Result<&RawValue, PathError> {
    serde_json::from_str(json).map_err(not_json)
}

pub fn not_json(error: serde_json::Error) -> PathError {
    PathError::new(format!(
        "the value is not JSON ({error}); text needs double quotes"
    ))
}

/// Reads a `T`. `wanted` describes a `T` for the error message, as in "a string".
pub(super) fn expect<'a, T: Deserialize<'a>>(
    json: &'a RawValue,
    wanted: &str,
) -> Result<T, PathError> {
    serde_json::from_str(json.get()).map_err(|_| unexpected(json, wanted))
}

/// Reads an array of exactly `len` items.
pub(super) fn expect_array_of(len: usize, json: &RawValue) -> Result<Vec<&RawValue>, PathError> {
    let wanted = format!("an array of {len}");
    let given: Vec<_> = expect(json, &wanted)?;
    if given.len() != len {
        return Err(unexpected(json, &wanted));
    }
    Ok(given)
}

pub(super) fn unexpected(json: &RawValue, wanted: &str) -> PathError {
    PathError::new(format!("expected {wanted}, not {}", shortened(json.get())))
}

/// The start of some JSON, to quote in a message.
pub(super) fn shortened(json: &str) -> String {
    if json.len() <= QUOTED_BYTES {
        return json.to_owned();
    }
    let end = json.floor_char_boundary(QUOTED_BYTES);
    format!("{}…", &json[..end])
}
