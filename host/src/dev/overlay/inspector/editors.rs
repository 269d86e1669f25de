//! The editors beside the names of the state's values. When the user changes a value, its editor
//! returns the new value as JSON. A *fresh* value is the starting value of its type.

use egui::{ComboBox, Label, RichText, Ui};
use kit::Color;
use store::layout::{Enum, Kind, Scalar, TypeId};
use store::{Layout, Value};

use crate::dev::overlay::widgets;
use crate::dev::tunables::TunedValue;

/// A struct with more fields than this shows the name of its type, rather than its values.
const MAX_FIELDS_IN_PREVIEW: usize = 4;

/// An editor that only shows some text, and so never returns an edit.
pub fn summary(text: String) -> impl FnOnce(&mut Ui) -> Option<String> {
    move |ui| {
        ui.add(Label::new(RichText::new(text).weak()).truncate());
        None
    }
}

/// Turns text into a JSON string, with quotes and escapes.
pub fn quoted(text: String) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn scalar(
    ui: &mut Ui,
    scalar: Scalar,
    value: Value,
    range: Option<[f64; 2]>,
) -> Option<String> {
    let json = value.json();
    if scalar == Scalar::Bool {
        let edited = widgets::flag(ui, json == "true")?;
        return Some(edited.to_string());
    }
    // The number is read from its text, so that an `f32` shows as 0.1 and not as 0.10000000149.
    match json.parse::<f64>() {
        Ok(number) if scalar.is_float() => {
            let edited = widgets::float(ui, number, range)?;
            Some(edited.to_string())
        }
        Ok(number) if widgets::is_exact(number) => {
            let edited = widgets::whole_number(ui, number, range)?;
            let (least, most) = scalar.limits();
            // `most` is a `u128`, and `clamp` needs both limits as `i128`s.
            let most = i128::try_from(most).unwrap_or(i128::MAX);
            let clamped = (edited as i128).clamp(least, most);
            Some(clamped.to_string())
        }
        // Anything else, such as a `char` or a huge integer, is edited as text.
        _ => widgets::text_when_left(ui, &json),
    }
}

pub fn text(ui: &mut Ui, value: Value) -> Option<String> {
    widgets::text(ui, value.text()?).map(quoted)
}

/// A colour gets a picker. Any other struct gets only a summary, since its fields have rows of
/// their own.
pub fn whole_struct(ui: &mut Ui, value: Value) -> Option<String> {
    if let Some(color) = as_color(value) {
        let edited = widgets::color(ui, color)?;
        return Some(TunedValue::Color(edited).json());
    }
    let text = preview(value).unwrap_or_else(|| value.type_info().name.clone());
    let show_summary = summary(text);
    show_summary(ui)
}

/// A drop-down list of an enum's variants. Choosing another variant gives it fresh fields.
pub fn variant(ui: &mut Ui, kind: &Enum, value: Value) -> Option<String> {
    let current = value.variant()?;
    let mut chosen = None;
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
    // There is an edit only if another variant has just been clicked.
    let chosen = chosen?;
    let fresh = value.layout.fresh_variant(value.ty, chosen);
    json_of(value.layout, value.ty, &fresh)
}

/// A checkbox for whether an optional value is there. Ticking it makes a fresh value of the type `item`.
pub fn presence(ui: &mut Ui, value: Value, item: TypeId) -> Option<String> {
    // An optional value is a container, whose `index_limit` is 1 if it has its item and otherwise 0.
    let is_present = value.index_limit() == 1;
    let is_ticked_now = widgets::flag(ui, is_present)?;
    if is_ticked_now {
        let innermost = inside_options(value.layout, item);
        json_of(value.layout, innermost, &value.layout.fresh(innermost))
    } else {
        Some("null".to_owned())
    }
}

/// For the type `Option<Option<T>>`, returns `T`. JSON writes both `None` and `Some(None)` as `null`, so
/// only a value of `T` can fill the outer `Option`.
fn inside_options(layout: &Layout, mut ty: TypeId) -> TypeId {
    while let Kind::Maybe(items) = &layout[ty].kind {
        ty = items.item;
    }
    ty
}

/// Asks for an item to add to a container. Returns its JSON, or an empty string for a fresh item.
pub fn new_item(ui: &mut Ui, container: Value, item: TypeId) -> Option<String> {
    let layout = container.layout;
    match container.type_info().kind {
        Kind::Set(_) => new_key(ui, layout, item),
        Kind::Map(_) => {
            // A map's item is a pair, whose first part is the key.
            let key_type = layout[item].children().next()?;
            let key = new_key(ui, layout, key_type)?;
            Some(format!(r#"{{"key":{key}}}"#))
        }
        _ => {
            let is_clicked = ui.small_button("Add an item").clicked();
            is_clicked.then(String::new)
        }
    }
}

/// Asks for a key, and returns it as JSON. The user need not type quotes round text or a variant's name.
fn new_key(ui: &mut Ui, layout: &Layout, key: TypeId) -> Option<String> {
    let typed = widgets::entry(ui, "Type a key to add, and press Enter")?;
    let is_json = serde_json::from_str::<serde_json::Value>(&typed).is_ok();
    let is_text = matches!(
        layout[key].kind,
        Kind::Text { .. } | Kind::Scalar(Scalar::Char)
    );
    if is_text || !is_json {
        Some(quoted(typed))
    } else {
        Some(typed)
    }
}

/// The JSON for an image of the type `ty`, or `None` if the image is not valid.
fn json_of(layout: &Layout, ty: TypeId, bytes: &[u8]) -> Option<String> {
    let value = Value::checked(layout, ty, bytes).ok()?;
    Some(value.json())
}

/// Any struct of four bytes with the fields `r`, `g`, `b` and `a` counts as a colour.
fn as_color(value: Value) -> Option<Color> {
    let color = bytemuck::try_pod_read_unaligned(value.bytes()).ok()?;
    let names = value.fields().map(|(field, _)| &field.names.name);
    names.eq(["r", "g", "b", "a"]).then_some(color)
}

/// Lists the values of a small struct that has only scalars, such as a vector. `None` for any other
/// struct.
fn preview(value: Value) -> Option<String> {
    if value.fields().len() > MAX_FIELDS_IN_PREVIEW {
        return None;
    }
    let mut texts = Vec::new();
    for (_, field) in value.fields() {
        let Kind::Scalar(scalar) = field.type_info().kind else {
            return None;
        };
        if scalar.is_float() {
            let number = scalar.read(field.bytes()).to_f64();
            texts.push(format!("{number:.2}"));
        } else {
            texts.push(field.json());
        }
    }
    Some(texts.join(", "))
}
