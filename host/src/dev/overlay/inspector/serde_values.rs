//! The inspector's rows for serde values: the parts of the state that are marked `#[live(serde)]`. The
//! host knows no layout for such a value, and has only its bytes, which are in the format MessagePack.

use egui::Ui;
use rmpv::Value as Packed;
use store::tree::{Tree, key_text};
use store::{Path, Value};

use super::editors::{quoted, summary};
use super::rows::{self, Row, Rows};
use crate::dev::overlay::widgets;

/// A search looks at only this many items of each collection, since later items most likely have the
/// same names in them.
const SAMPLE: usize = 32;

/// Shows a whole serde value. The value is decoded only while its row is unfolded.
pub fn show_whole(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value) {
    let size = value.encoded().unwrap_or_default().len();
    let about = format!("serde, {size} bytes");
    rows.branch(ui, &row, summary(about), |ui, rows| {
        let Some(whole) = rows.decoded.part(&row.path, value, &Path::default()) else {
            return;
        };
        if item_count(&whole).is_some() {
            show_items(ui, rows, &row, &whole);
        } else {
            let inner_row = Row::new("value", row.path.clone(), "");
            show(ui, rows, inner_row, &whole);
        }
    });
}

/// Shows the part of a serde value that the path `inside` leads to.
pub fn show_part(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value, inside: &Path) {
    if let Some(part) = rows.decoded.part(&row.path, value, inside) {
        show(ui, rows, row, &part);
    }
}

/// Whether the row's search matches a name inside a serde value. `value` may itself be a serde value,
/// or may have some among its fields and items.
pub fn has_match(rows: &mut Rows, row: &Row, value: Value) -> bool {
    if !value.layout.has_serde(value.ty) {
        return false;
    }
    if let Some(whole) = rows.decoded.part(&row.path, value, &Path::default()) {
        return has_name(&whole, row.search);
    }
    // No serde value was decoded at this level, so look further in.
    for (field, inner) in value.fields() {
        if has_match(rows, &row.field(&field.names.name), inner) {
            return true;
        }
    }
    let mut items = value.items().take(SAMPLE);
    items.any(|(index, item)| has_match(rows, &row.item(index), item))
}

fn show(ui: &mut Ui, rows: &mut Rows, row: Row, value: &Packed) {
    let Some(count) = item_count(value) else {
        rows.leaf(ui, &row, |ui| edit(ui, value));
        return;
    };
    let about = match variant_name(value) {
        Some(name) => name.to_owned(),
        None => format!("{count} items"),
    };
    rows.branch(ui, &row, summary(about), |ui, rows| {
        show_items(ui, rows, &row, value);
    });
}

/// Shows the editor for a value that has no items. If the user changes the value, returns it as JSON.
fn edit(ui: &mut Ui, value: &Packed) -> Option<String> {
    let json = serde_json::to_string(&Tree(value.clone())).unwrap_or_default();
    match (value, json.parse::<f64>()) {
        (Packed::Boolean(flag), _) => widgets::flag(ui, *flag).map(|it| it.to_string()),
        (Packed::F32(_) | Packed::F64(_), Ok(number)) => {
            let edited = widgets::float(ui, number, None)?;
            // `{:?}` writes 1.0 where `{}` would write 1, so the number stays a float.
            Some(format!("{edited:?}"))
        }
        (_, Ok(number)) if widgets::is_exact(number) => {
            let edited = widgets::whole_number(ui, number, None)?;
            Some((edited as i64).to_string())
        }
        // The text may be a variant's name, which is valid only once it is typed in full. So the edit
        // is applied when the user leaves the field, and not after each letter.
        (Packed::String(text), _) => {
            let text = text.as_str()?;
            widgets::text_when_left(ui, text).map(quoted)
        }
        _ => widgets::text_when_left(ui, &json),
    }
}

fn show_items(ui: &mut Ui, rows: &mut Rows, parent: &Row, value: &Packed) {
    match value {
        Packed::Array(items) => rows.pages(ui, parent, 0..items.len(), &mut |ui, rows, index| {
            show(ui, rows, parent.item(index), &items[index]);
        }),
        Packed::Map(pairs) => rows.pages(ui, parent, 0..pairs.len(), &mut |ui, rows, index| {
            let (key, item) = &pairs[index];
            let row = row_for_key(parent, key);
            // The row's search is empty if nothing is being searched for, or if it has matched already.
            if row.search.is_empty() || has_name(item, row.search) {
                show(ui, rows, row, item);
            }
        }),
        _ => {}
    }
}

/// Makes the row for one entry of a map. Serde writes a struct as a map too, so a key that looks like a
/// name is treated as a field.
fn row_for_key<'a>(parent: &Row<'a>, key: &Packed) -> Row<'a> {
    match key.as_str() {
        Some(text) if looks_like_name(text) => parent.field(text),
        Some(_) => parent.item(quoted(key_text(key))),
        None => parent.item(key_text(key)),
    }
}

fn looks_like_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// `None` unless the value is an array or a map.
fn item_count(value: &Packed) -> Option<usize> {
    match value {
        Packed::Array(items) => Some(items.len()),
        Packed::Map(pairs) => Some(pairs.len()),
        _ => None,
    }
}

/// The variant's name, if the value looks like an enum's variant with data. Serde writes such a variant
/// as a map with one key, which is the name.
fn variant_name(value: &Packed) -> Option<&str> {
    match value.as_map()?.as_slice() {
        [(key, _)] => key.as_str().filter(|it| it.starts_with(char::is_uppercase)),
        _ => None,
    }
}

/// Whether a key anywhere in the value matches the search.
fn has_name(value: &Packed, search: &str) -> bool {
    match value {
        Packed::Array(items) => items.iter().take(SAMPLE).any(|it| has_name(it, search)),
        Packed::Map(pairs) => pairs
            .iter()
            .take(SAMPLE)
            .any(|(key, item)| rows::matches(&key_text(key), search) || has_name(item, search)),
        _ => false,
    }
}
