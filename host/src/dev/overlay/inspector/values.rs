//! Rows for the state's values, from its layout.

use std::collections::HashSet;

use egui::{ComboBox, Ui};
use kit::Color;
use store::layout::{Enum, Kind, Scalar, TypeId};
use store::{Layout, Value};

use super::rows::{self, Row, Rows, quoted, summary};
use super::serde_values;
use crate::dev::overlay::widgets;
use crate::dev::tunables;

/// One value, and all that is unfolded below it.
pub fn show(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value) {
    match &value.described().kind {
        Kind::Scalar(scalar) => {
            rows.leaf(ui, &row, |ui| edit_scalar(ui, *scalar, value, row.range))
        }
        Kind::Text { .. } => rows.leaf(ui, &row, |ui| widgets::text(ui, value.text()?).map(quoted)),
        Kind::Struct(_) => {
            let edit = |ui: &mut Ui| match as_color(value) {
                Some(color) => {
                    widgets::color(ui, color).map(|it| tunables::TunedValue::Color(it).json())
                }
                None => summary(preview(value))(ui),
            };
            rows.branch(ui, &row, edit, |ui, rows| fields(ui, rows, &row, value));
        }
        Kind::Enum(kind) if value.fields().len() == 0 => {
            rows.leaf(ui, &row, |ui| edit_variant(ui, kind, value))
        }
        Kind::Enum(kind) => {
            let edit = |ui: &mut Ui| edit_variant(ui, kind, value);
            rows.branch(ui, &row, edit, |ui, rows| fields(ui, rows, &row, value));
        }
        Kind::Maybe(items) => {
            let edit = |ui: &mut Ui| match widgets::flag(ui, value.slots() == 1)? {
                true => json_of(value.layout, items.item, &value.layout.fresh(items.item)),
                false => Some("null".to_owned()),
            };
            let Some(inner) = value.item(0) else {
                return rows.leaf(ui, &row, edit);
            };
            // It has the same path as its `Maybe`, so it unfolds when that does not by default.
            let inside = Row {
                name: "value".to_owned(),
                path: row.path.clone(),
                is_unfolded: !row.is_unfolded,
                is_removable: false,
                ..row
            };
            rows.branch(ui, &row, edit, |ui, rows| show(ui, rows, inside, inner));
        }
        Kind::Serde {} => serde_values::show_whole(ui, rows, row, value),
        _ => {
            let type_name = value.layout.type_name(value.ty);
            let size = format!("{} in {type_name}", value.population());
            rows.branch(ui, &row, summary(size), |ui, rows| {
                items(ui, rows, &row, value)
            });
        }
    }
}

fn items(ui: &mut Ui, rows: &mut Rows, parent: &Row, container: Value) {
    let described = container.described();
    rows.pages(ui, parent, 0..container.slots(), &mut |ui, rows, index| {
        let (mut row, item) = match (container.keyed_item(index), container.item(index)) {
            (Some((key, value)), _) => (parent.item(key.json()), value),
            (None, Some(item)) => (parent.item(index), item),
            (None, None) => return,
        };
        row.is_removable = described.can_grow();
        match described.kind {
            // Its name says all, and an edit would move it.
            Kind::Set(_) => rows.leaf(ui, &row, |_| None),
            _ => show(ui, rows, row, item),
        }
    });
    let Some(item) = described
        .items()
        .filter(|_| described.can_grow())
        .map(|it| it.item)
    else {
        return;
    };
    let layout = container.layout;
    rows.add(ui, parent, |ui| match described.kind {
        Kind::Set(_) => new_key(ui, layout, item),
        Kind::Map(_) => {
            let key = new_key(ui, layout, layout[item].children().next()?)?;
            Some(format!(r#"{{"key":{key}}}"#))
        }
        _ => ui.small_button("Add an item").clicked().then(String::new),
    });
}

/// Asks for a key, and returns its JSON. A text or a variant needs no quotes.
fn new_key(ui: &mut Ui, layout: &Layout, key: TypeId) -> Option<String> {
    let typed = widgets::entry(ui, "Type a key to add, and press Enter")?;
    let is_json = serde_json::from_str::<serde_json::Value>(&typed).is_ok();
    let is_text = matches!(
        layout[key].kind,
        Kind::Text { .. } | Kind::Scalar(Scalar::Char)
    );
    Some(if is_text || !is_json {
        quoted(typed)
    } else {
        typed
    })
}

/// The fields of a struct or a variant, as far as the search leads into them.
pub fn fields(ui: &mut Ui, rows: &mut Rows, parent: &Row, value: Value) {
    for (field, inner) in value.fields() {
        let mut row = parent.field(&field.names.name);
        (row.doc, row.range) = (&field.names.doc, field.range.or(row.range));
        let is_wanted = row.search.is_empty()
            || has_match(value.layout, field.ty, row.search, &mut HashSet::new())
            || serde_values::has_match(rows, &row, inner);
        if is_wanted {
            show(ui, rows, row, inner);
        }
    }
}

/// A type may contain itself, so each is `seen` only once.
fn has_match(layout: &Layout, ty: TypeId, search: &str, seen: &mut HashSet<TypeId>) -> bool {
    seen.insert(ty)
        && (layout[ty]
            .fields()
            .any(|it| rows::matches(&it.names.name, search))
            || layout[ty]
                .children()
                .any(|it| has_match(layout, it, search, seen)))
}

fn edit_scalar(
    ui: &mut Ui,
    scalar: Scalar,
    value: Value,
    range: Option<[f64; 2]>,
) -> Option<String> {
    let json = value.json();
    // By way of its text, so that an `f32` shows as 0.1 and not as 0.10000000149.
    match json.parse::<f64>() {
        _ if scalar == Scalar::Bool => widgets::flag(ui, json == "true").map(|it| it.to_string()),
        Ok(number) if scalar.is_float() => {
            widgets::number(ui, number, false, range).map(|it| it.to_string())
        }
        Ok(number) if number.abs() < widgets::EXACT => {
            let (least, most) = scalar.limits();
            let edited = widgets::number(ui, number, true, range)?;
            let most = most.min(i128::MAX as u128) as i128;
            Some((edited as i128).clamp(least, most).to_string())
        }
        _ => widgets::json(ui, &json),
    }
}

fn edit_variant(ui: &mut Ui, kind: &Enum, value: Value) -> Option<String> {
    let (current, mut chosen) = (value.variant()?, None);
    ComboBox::from_id_salt("variant")
        .selected_text(&current.names.name)
        .show_ui(ui, |ui| {
            for variant in &kind.variants {
                let is_current = variant.tag == current.tag;
                let label = ui.selectable_label(is_current, &variant.names.name);
                if label.clicked() && !is_current {
                    chosen = Some(variant);
                }
            }
        });
    let fresh = value.layout.fresh_variant(value.ty, chosen?);
    json_of(value.layout, value.ty, &fresh)
}

fn json_of(layout: &Layout, ty: TypeId, bytes: &[u8]) -> Option<String> {
    Some(Value::checked(layout, ty, bytes).ok()?.json())
}

fn as_color(value: Value) -> Option<Color> {
    let names = value.fields().map(|it| &it.0.names.name);
    let color = bytemuck::try_pod_read_unaligned(value.bytes()).ok();
    color.filter(|_| names.eq(["r", "g", "b", "a"]))
}

/// The numbers of a small struct, such as a vector, or else its type.
fn preview(value: Value) -> String {
    let number = |(_, it): (_, Value)| match it.described().kind {
        Kind::Scalar(scalar) if scalar.is_float() => {
            Some(format!("{:.2}", scalar.read(it.bytes()).to_f64()))
        }
        Kind::Scalar(_) => Some(it.json()),
        _ => None,
    };
    let numbers: Option<Vec<_>> = value.fields().take(5).map(number).collect();
    numbers
        .filter(|it| it.len() < 5)
        .map_or_else(|| value.described().name.clone(), |it| it.join(", "))
}
