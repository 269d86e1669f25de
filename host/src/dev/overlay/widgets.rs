//! Editors for single values. Each returns the new value when its user changes it.

use egui::{Align, DragValue, Layout, Response, Slider, SliderClamping, TextEdit, Ui};
use kit::Color;

/// An `f64` holds every whole number below this.
pub const EXACT: f64 = 9e15;
/// The width of the number beside a slider.
const NUMBER_WIDTH: f32 = 62.0;

/// A slider if there is a range, and otherwise a number to drag.
pub fn number(ui: &mut Ui, mut value: f64, is_whole: bool, range: Option<[f64; 2]>) -> Option<f64> {
    let before = value;
    let response = match range {
        Some([low, high]) => {
            ui.spacing_mut().slider_width =
                (ui.available_width() - NUMBER_WIDTH - 10.0).clamp(40.0, 200.0);
            ui.spacing_mut().interact_size.x = NUMBER_WIDTH - 8.0;
            let slider = Slider::new(&mut value, low..=high).clamping(SliderClamping::Edits);
            ui.add(if is_whole {
                slider.step_by(1.0).max_decimals(0)
            } else {
                slider.custom_formatter(short)
            })
        }
        None if is_whole => ui.add(DragValue::new(&mut value).speed(0.2).max_decimals(0)),
        None => {
            let speed = (before.abs() / 200.0).clamp(0.01, 1e6);
            let drag = DragValue::new(&mut value).speed(speed);
            ui.add(drag.custom_formatter(short))
        }
    };
    let value = if is_whole { value.round() } else { value };
    (response.changed() && value != before).then_some(value)
}

/// Enough digits to tell values apart, and few enough to stand still.
fn short(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    match value.abs() {
        0.0 | 0.001..1e7 => {
            let text = format!("{value:.*}", if value.abs() < 10.0 { 3 } else { 2 });
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => format!("{value:.2e}"),
    }
}

pub fn flag(ui: &mut Ui, mut value: bool) -> Option<bool> {
    ui.checkbox(&mut value, "").changed().then_some(value)
}

pub fn color(ui: &mut Ui, Color { r, g, b, a }: Color) -> Option<Color> {
    let mut channels = [r, g, b, a];
    let response = ui.color_edit_button_srgba_unmultiplied(&mut channels);
    response.changed().then(|| bytemuck::cast(channels))
}

pub fn text(ui: &mut Ui, value: &str) -> Option<String> {
    let mut value = value.to_owned();
    field(ui, &mut value).changed().then_some(value)
}

/// For what has no better editor, such as NaN or a huge integer. It applies on leaving the field.
pub fn json(ui: &mut Ui, value: &str) -> Option<String> {
    let id = ui.next_auto_id().with("typed");
    let typed = ui.data_mut(|it| it.remove_temp(id));
    let mut typed = typed.unwrap_or_else(|| value.to_owned());
    let response = field(ui, &mut typed);
    if response.has_focus() {
        ui.data_mut(|it| it.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != value).then_some(typed)
}

/// An empty field, which gives what was typed into it on Enter.
pub fn entry(ui: &mut Ui, hint: &str) -> Option<String> {
    let id = ui.next_auto_id().with("typed");
    let mut typed: String = ui.data_mut(|it| it.remove_temp(id)).unwrap_or_default();
    let field = TextEdit::singleline(&mut typed).hint_text(hint);
    let response = ui.add(field.desired_width(ui.available_width() - 16.0));
    if response.has_focus() {
        ui.data_mut(|it| it.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter))).then_some(typed)
}

pub fn at_the_right(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), add);
}

/// Keeps editors in a column, as far as their names allow.
pub fn pad_to(ui: &mut Ui, x: f32) {
    ui.add_space((x - ui.cursor().left()).max(0.0));
}

fn field(ui: &mut Ui, text: &mut String) -> Response {
    ui.add(TextEdit::singleline(text).desired_width(ui.available_width() - 16.0))
}
