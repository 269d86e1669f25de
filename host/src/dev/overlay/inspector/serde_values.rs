//! Rows for serde values, from their MessagePack.

use std::collections::HashMap;
use std::rc::Rc;

use egui::Ui;
use rmpv::Value as Packed;
use store::tree::{Tree, key_text};
use store::{Path, Value};

use super::rows::{self, Row, Rows, quoted, summary};
use crate::dev::overlay::widgets;

/// A search looks at this many items of each collection. The rest are much alike.
const SAMPLE: usize = 32;

/// What each unfolded row last showed. Decoding is slow, so it is done only after a change.
#[derive(Default)]
pub struct Trees(HashMap<Path, Decoded>);

#[derive(Default)]
struct Decoded {
    encoded: Vec<u8>,
    part: Option<Rc<Packed>>,
    is_in_use: bool,
}

impl Trees {
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, it| std::mem::take(&mut it.is_in_use));
    }

    /// The part of a serde value that a row shows.
    fn decoded(&mut self, row: &Row, value: Value, inside: &Path) -> Option<Rc<Packed>> {
        let (encoded, known) = (
            value.encoded()?,
            self.0.entry(row.path.clone()).or_default(),
        );
        if known.encoded != encoded {
            let part = Tree::decode(encoded).and_then(|it| it.into_part(inside));
            (known.encoded, known.part) = (encoded.to_vec(), part.ok().map(|it| Rc::new(it.0)));
        }
        known.is_in_use = true;
        known.part.clone()
    }
}

pub fn show_whole(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value) {
    let size = value.encoded().map_or(0, <[u8]>::len);
    rows.branch(
        ui,
        &row,
        summary(format!("serde, {size} bytes")),
        |ui, rows| match rows.trees.decoded(&row, value, &Path::default()).as_deref() {
            Some(whole @ (Packed::Array(_) | Packed::Map(_))) => inside(ui, rows, &row, whole),
            Some(whole) => show(ui, rows, Row::new("value", row.path.clone(), ""), whole),
            None => {}
        },
    );
}

pub fn show_part(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value, inside: &Path) {
    if let Some(part) = rows.trees.decoded(&row, value, inside) {
        show(ui, rows, row, &part);
    }
}

/// Whether it is a serde value with a name in it that the row's search is for.
pub fn has_match(rows: &mut Rows, row: &Row, value: Value) -> bool {
    let whole = rows.trees.decoded(row, value, &Path::default());
    whole.is_some_and(|it| has_name(&it, row.search))
}

/// Serde writes a variant that has data as a map whose only key is the variant's name.
fn variant_name(value: &Packed) -> Option<&str> {
    match value.as_map()?.as_slice() {
        [(key, _)] => key.as_str().filter(|it| it.starts_with(char::is_uppercase)),
        _ => None,
    }
}

fn show(ui: &mut Ui, rows: &mut Rows, row: Row, value: &Packed) {
    let items = value.as_array().map(Vec::len);
    if let Some(count) = items.or(value.as_map().map(Vec::len)) {
        let shown = variant_name(value).map_or_else(|| format!("{count} items"), str::to_owned);
        return rows.branch(ui, &row, summary(shown), |ui, rows| {
            inside(ui, rows, &row, value)
        });
    }
    let json = serde_json::to_string(&Tree(value.clone())).unwrap_or_default();
    rows.leaf(ui, &row, |ui| match (value, json.parse::<f64>()) {
        (Packed::Boolean(flag), _) => widgets::flag(ui, *flag).map(|it| it.to_string()),
        (Packed::F32(_) | Packed::F64(_), Ok(number)) => {
            widgets::number(ui, number, false, None).map(|it| format!("{it:?}"))
        }
        (_, Ok(number)) if number.abs() < widgets::EXACT => {
            widgets::number(ui, number, true, None).map(|it| (it as i64).to_string())
        }
        // It may be the name of a variant, which is only valid once it is typed in full.
        (Packed::String(text), _) => widgets::json(ui, text.as_str()?).map(quoted),
        _ => widgets::json(ui, &json),
    });
}

fn inside(ui: &mut Ui, rows: &mut Rows, parent: &Row, value: &Packed) {
    match value {
        Packed::Array(items) => rows.pages(ui, parent, 0..items.len(), &mut |ui, rows, index| {
            show(ui, rows, parent.item(index), &items[index]);
        }),
        Packed::Map(pairs) => rows.pages(ui, parent, 0..pairs.len(), &mut |ui, rows, index| {
            let (key, value) = &pairs[index];
            let name = key_text(key);
            let is_plain = |it: char| it.is_alphanumeric() || it == '_';
            let row = match key.as_str() {
                Some(text) if !text.is_empty() && text.chars().all(is_plain) => parent.field(text),
                Some(_) => parent.item(quoted(name)),
                None => parent.item(name),
            };
            if row.search.is_empty() || has_name(value, row.search) {
                show(ui, rows, row, value);
            }
        }),
        _ => {}
    }
}

fn has_name(value: &Packed, search: &str) -> bool {
    match value {
        Packed::Array(items) => items.iter().take(SAMPLE).any(|it| has_name(it, search)),
        Packed::Map(pairs) => pairs
            .iter()
            .take(SAMPLE)
            .any(|(key, it)| rows::matches(&key_text(key), search) || has_name(it, search)),
        _ => false,
    }
}
