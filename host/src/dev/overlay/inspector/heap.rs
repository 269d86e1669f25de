//! Rows for serde statics, from their encoded values.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Ui;
use rmpv::Value as Packed;
use store::heap::{Tree, key_text};
use store::{Blob, State};

use super::rows::{self, Row, Rows, quoted, summary};
use crate::dev::overlay::widgets;

/// A search looks at this many items of each collection. The rest are much alike.
const SAMPLE: usize = 32;

/// Each static as it was last decoded, by name.
#[derive(Default)]
pub struct Trees(HashMap<String, (Blob, Packed)>);

impl Trees {
    pub fn show(&mut self, ui: &mut Ui, rows: &mut Rows, root: &Row, state: &State) {
        for (names, blob) in state.layout().heap().iter().zip(state.heap()) {
            let mut row = root.field(&names.name);
            row.doc = &names.doc;
            if !row.search.is_empty() && !has_match(self.decoded(&names.name, blob), row.search) {
                continue;
            }
            // Decoding is slow, so it waits until the static is unfolded.
            let size = summary(format!("serde, {} bytes", blob.len()));
            rows.branch(ui, &row, size, |ui, rows| {
                match self.decoded(&names.name, blob) {
                    value @ (Packed::Array(_) | Packed::Map(_)) => inside(ui, rows, &row, value),
                    value => show(ui, rows, Row::new("value", row.path.clone(), ""), value),
                }
            });
        }
    }

    fn decoded(&mut self, name: &str, blob: &Blob) -> &Packed {
        if !self.0.get(name).is_some_and(|it| Arc::ptr_eq(&it.0, blob)) {
            let value = Tree::decode(blob).map_or(Packed::Nil, |it| it.0);
            self.0.insert(name.to_owned(), (blob.clone(), value));
        }
        &self.0[name].1
    }
}

fn show(ui: &mut Ui, rows: &mut Rows, row: Row, value: &Packed) {
    let items = value.as_array().map(Vec::len);
    if let Some(count) = items.or(value.as_map().map(Vec::len)) {
        return rows.branch(ui, &row, summary(format!("{count} items")), |ui, rows| {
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
            if row.search.is_empty() || has_match(value, row.search) {
                show(ui, rows, row, value);
            }
        }),
        _ => {}
    }
}

fn has_match(value: &Packed, search: &str) -> bool {
    match value {
        Packed::Array(items) => items.iter().take(SAMPLE).any(|it| has_match(it, search)),
        Packed::Map(pairs) => pairs
            .iter()
            .take(SAMPLE)
            .any(|(key, it)| rows::matches(&key_text(key), search) || has_match(it, search)),
        _ => false,
    }
}
