//! Rows for the plain state, from its layout.

use egui::{ComboBox, Ui};
use kit::Color;
use store::layout::{Enum, Kind, Scalar, TypeId};
use store::{Layout, Value};

use super::rows::{self, Row, Rows, quoted, summary};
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
                ..row
            };
            rows.branch(ui, &row, edit, |ui, rows| show(ui, rows, inside, inner));
        }
        Kind::Array(_) | Kind::List(_) | Kind::Map(_) | Kind::Pool(_) => {
            let is_map = matches!(value.described().kind, Kind::Map(_));
            let mut item = |ui: &mut Ui, rows: &mut Rows, index| {
                let Some(item) = value.item(index) else {
                    return;
                };
                match item.entry().filter(|_| is_map) {
                    Some((key, inner)) => show(ui, rows, row.item(key.json()), inner),
                    None => show(ui, rows, row.item(index), item),
                }
            };
            let type_name = value.layout.type_name(value.ty);
            let size = format!("{} in {type_name}", value.population());
            rows.branch(ui, &row, summary(size), |ui, rows| {
                rows.pages(ui, &row, 0..value.slots(), &mut item)
            });
        }
    }
}

/// The fields of a struct or a variant, as far as the search leads into them.
pub fn fields(ui: &mut Ui, rows: &mut Rows, parent: &Row, value: Value) {
    for (field, inner) in value.fields() {
        let mut row = parent.field(&field.names.name);
        (row.doc, row.range) = (&field.names.doc, field.range.or(row.range));
        if row.search.is_empty() || has_match(value.layout, field.ty, row.search) {
            show(ui, rows, row, inner);
        }
    }
}

fn has_match(layout: &Layout, ty: TypeId, search: &str) -> bool {
    let (mut fields, items) = (layout[ty].fields(), layout[ty].items());
    fields.any(|it| rows::matches(&it.names.name, search) || has_match(layout, it.ty, search))
        || items.is_some_and(|it| has_match(layout, it.item, search))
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
