//! Shows the state's values as the inspector's tree of rows, by following the state's layout.
//!
//! A *leaf* is a row with nothing below it, and a *branch* is a row that unfolds. Each row is given an
//! `edit` closure, which shows the row's control and returns JSON when the user changes the value.

use std::collections::HashSet;

use egui::Ui;
use store::layout::{Kind, TypeId};
use store::{Layout, Value};

use super::editors::{self, summary};
use super::rows::{self, Row, Rows};
use super::serde_values;

/// Shows the row for one value, and all that is unfolded below it.
pub fn show(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value) {
    match &value.type_info().kind {
        Kind::Scalar(scalar) => {
            let edit = |ui: &mut Ui| editors::scalar(ui, *scalar, value, row.range);
            rows.leaf(ui, &row, edit);
        }
        Kind::Text { .. } => rows.leaf(ui, &row, |ui| editors::text(ui, value)),
        Kind::Struct(_) => {
            let edit = |ui: &mut Ui| editors::whole_struct(ui, value);
            rows.branch(ui, &row, edit, |ui, rows| {
                show_fields(ui, rows, &row, value)
            });
        }
        Kind::Enum(kind) => {
            let edit = |ui: &mut Ui| editors::variant(ui, kind, value);
            if value.fields().len() == 0 {
                rows.leaf(ui, &row, edit);
            } else {
                rows.branch(ui, &row, edit, |ui, rows| {
                    show_fields(ui, rows, &row, value)
                });
            }
        }
        Kind::Maybe(items) => show_optional(ui, rows, row, value, items.item),
        Kind::Serde {} => serde_values::show_whole(ui, rows, row, value),
        _ => show_container(ui, rows, row, value),
    }
}

/// Shows the fields of a struct or a variant. During a search, a field is shown only if its name matches,
/// or a name inside it or above it does.
pub fn show_fields(ui: &mut Ui, rows: &mut Rows, parent: &Row, value: Value) {
    for (field, inner) in value.fields() {
        let mut row = parent.field(&field.names.name);
        row.doc = &field.names.doc;
        // The range gives a slider its ends. A field with no range of its own inherits the parent's.
        row.range = field.range.or(row.range);
        // `row.search` is empty if there is no search, or if this row or an enclosing row has matched.
        let is_wanted = row.search.is_empty()
            || type_has_match(value.layout, field.ty, row.search, &mut HashSet::new())
            || serde_values::has_match(rows, &row, inner);
        if is_wanted {
            show(ui, rows, row, inner);
        }
    }
}

fn show_optional(ui: &mut Ui, rows: &mut Rows, row: Row, value: Value, item: TypeId) {
    let edit = |ui: &mut Ui| editors::presence(ui, value, item);
    let Some(inner) = value.item(0) else {
        rows.leaf(ui, &row, edit);
        return;
    };
    let inner_row = row.content();
    rows.branch(ui, &row, edit, |ui, rows| show(ui, rows, inner_row, inner));
}

fn show_container(ui: &mut Ui, rows: &mut Rows, row: Row, container: Value) {
    let described = container.type_info();
    let type_name = container.layout.type_name(container.ty);
    let size = format!("{} in {type_name}", container.item_count());
    rows.branch(ui, &row, summary(size), |ui, rows| {
        let indices = 0..container.index_limit();
        rows.pages(ui, &row, indices, &mut |ui, rows, index| {
            show_item(ui, rows, &row, container, index);
        });
        if described.can_grow()
            && let Some(items) = described.items()
        {
            rows.add(ui, &row, |ui| editors::new_item(ui, container, items.item));
        }
    });
}

/// Shows the item at an index. A pool may have none there, and then nothing is shown.
fn show_item(ui: &mut Ui, rows: &mut Rows, parent: &Row, container: Value, index: usize) {
    let (name, item) = if let Some((key, item)) = container.keyed_item(index) {
        (key.json(), item)
    } else if let Some(item) = container.item(index) {
        (index.to_string(), item)
    } else {
        return;
    };
    let mut row = parent.item(name);
    row.is_removable = container.type_info().can_grow();
    match container.type_info().kind {
        // A set's item has no editor. The row's name already shows the whole item, and an edit would
        // move the item within the set.
        Kind::Set(_) => rows.leaf(ui, &row, |_| None),
        _ => show(ui, rows, row, item),
    }
}

/// Whether a field anywhere in a type matches the search. A type may contain itself, so the types
/// that have been `seen` are skipped.
fn type_has_match(layout: &Layout, ty: TypeId, search: &str, seen: &mut HashSet<TypeId>) -> bool {
    let is_new = seen.insert(ty);
    if !is_new {
        return false;
    }
    let mut fields = layout[ty].fields();
    if fields.any(|field| rows::matches(&field.names.name, search)) {
        return true;
    }
    let mut children = layout[ty].children();
    children.any(|child| type_has_match(layout, child, search, seen))
}
