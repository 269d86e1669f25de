//! Editors for single values. Each returns the new value when the user changes it.
//!
//! Lengths are in *points*, egui's unit, which covers more pixels on a dense screen or when zoomed in.

use std::ops::RangeInclusive;

use egui::{Align, DragValue, Key, Layout, Response, Slider, SliderClamping, TextEdit, Ui};
use kit::Color;

/// The least width of the number beside a slider.
const NUMBER_WIDTH: f32 = 54.0;
/// The room in a slider's row for the gaps on both sides of its number.
const NUMBER_GAPS: f32 = 18.0;
const MIN_SLIDER_WIDTH: f32 = 40.0;
const MAX_SLIDER_WIDTH: f32 = 200.0;

/// The gap to the right of a text field.
const FIELD_MARGIN: f32 = 16.0;

/// How much a whole number changes when it is dragged by one point.
const WHOLE_DRAG_SPEED: f64 = 0.2;

/// Dragging a float by this many points roughly doubles it.
const POINTS_TO_DOUBLE: f64 = 200.0;

/// An `f64` holds every whole number exactly up to 2^53, which is a little more than this.
const EXACT_LIMIT: f64 = 9e15;

/// Whether a whole number is small enough for [`whole_number`], which edits it as an `f64`.
pub fn is_exact(number: f64) -> bool {
    number.abs() < EXACT_LIMIT
}

/// Edits a float: with a slider if there is a range, and otherwise by dragging the number.
pub fn float(ui: &mut Ui, before: f64, range: Option<[f64; 2]>) -> Option<f64> {
    let mut value = before;
    let response = if let Some(range) = range {
        make_room_for_slider(ui);
        ui.add(slider(&mut value, range).custom_formatter(format_short))
    } else {
        let speed = (before.abs() / POINTS_TO_DOUBLE).clamp(0.01, 1e6);
        let drag = DragValue::new(&mut value).speed(speed);
        ui.add(drag.custom_formatter(format_short))
    };
    (response.changed() && value != before).then_some(value)
}

/// As [`float`], in steps of one.
pub fn whole_number(ui: &mut Ui, before: f64, range: Option<[f64; 2]>) -> Option<f64> {
    let mut value = before;
    let response = if let Some(range) = range {
        make_room_for_slider(ui);
        ui.add(slider(&mut value, range).step_by(1.0).max_decimals(0))
    } else {
        let drag = DragValue::new(&mut value).speed(WHOLE_DRAG_SPEED);
        ui.add(drag.max_decimals(0))
    };
    let value = value.round();
    (response.changed() && value != before).then_some(value)
}

/// The slider clamps only what its user enters. A value that is already out of range is left alone.
fn slider(value: &mut f64, [low, high]: [f64; 2]) -> Slider<'_> {
    Slider::new(value, low..=high).clamping(SliderClamping::Edits)
}

/// Shares the rest of the row between a slider and its number.
fn make_room_for_slider(ui: &mut Ui) {
    let room = ui.available_width() - NUMBER_WIDTH - NUMBER_GAPS;
    let spacing = ui.spacing_mut();
    spacing.slider_width = room.clamp(MIN_SLIDER_WIDTH, MAX_SLIDER_WIDTH);
    spacing.interact_size.x = NUMBER_WIDTH;
}

/// Writes a number with enough digits to tell values apart, but few enough that a changing value does
/// not flicker.
fn format_short(value: f64, _suggested_decimals: RangeInclusive<usize>) -> String {
    let size = value.abs();
    let is_ordinary = size == 0.0 || (0.001..1e7).contains(&size);
    if !is_ordinary {
        return format!("{value:.2e}");
    }
    let decimals = if size < 10.0 { 3 } else { 2 };
    let text = format!("{value:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn flag(ui: &mut Ui, mut value: bool) -> Option<bool> {
    let response = ui.checkbox(&mut value, "");
    response.changed().then_some(value)
}

pub fn color(ui: &mut Ui, Color { r, g, b, a }: Color) -> Option<Color> {
    let mut channels = [r, g, b, a];
    let response = ui.color_edit_button_srgba_unmultiplied(&mut channels);
    response.changed().then(|| bytemuck::cast(channels))
}

pub fn text(ui: &mut Ui, value: &str) -> Option<String> {
    let mut value = value.to_owned();
    let response = add_field(ui, TextEdit::singleline(&mut value));
    response.changed().then_some(value)
}

/// A text field for a value that has no better editor, such as NaN or a huge integer. The edit
/// applies when its user leaves the field.
pub fn text_when_left(ui: &mut Ui, value: &str) -> Option<String> {
    let (response, typed) = draft_field(ui, value, "");
    (response.lost_focus() && typed != value).then_some(typed)
}

/// A text field that starts empty. When Enter is pressed, returns what has been typed.
pub fn entry(ui: &mut Ui, hint: &str) -> Option<String> {
    let (response, typed) = draft_field(ui, "", hint);
    let is_entered = response.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
    is_entered.then_some(typed)
}

/// A text field that usually shows `value`. While it has the focus, it shows what the user has typed
/// instead. Returns the field's response and its text.
fn draft_field(ui: &mut Ui, value: &str, hint: &str) -> (Response, String) {
    // From one frame to the next, the typed text waits in egui's own storage, under this id.
    let id = ui.next_auto_id().with("typed");
    let draft = ui.data_mut(|data| data.remove_temp(id));
    let mut typed = draft.unwrap_or_else(|| value.to_owned());
    let mut field = TextEdit::singleline(&mut typed);
    if !hint.is_empty() {
        field = field.hint_text(hint);
    }
    let response = add_field(ui, field);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response, typed)
}

fn add_field(ui: &mut Ui, field: TextEdit) -> Response {
    ui.add(field.desired_width(ui.available_width() - FIELD_MARGIN))
}

/// Lets `add` place its widgets from the right end of the row, going leftwards.
pub fn at_the_right(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), add);
}

/// Adds space up to `x`, so that editors line up in a column. After a name that reaches past `x`, no
/// space is added.
pub fn pad_to(ui: &mut Ui, x: f32) {
    let gap = x - ui.cursor().left();
    ui.add_space(gap.max(0.0));
}
