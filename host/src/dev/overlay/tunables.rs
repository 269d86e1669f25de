//! Shows each tunable in the overlay as a row, with its name and an editor for its value. The rows are
//! grouped by source file.

use egui::{Button, CollapsingHeader, Label, Response, RichText, ScrollArea, Sense, Ui};

use super::theme::{ACCENT, BAD, TEXT};
use super::widgets;
use crate::dev::control::Command;
use crate::dev::tunables::{Tunable, Tunables, TunedValue, Vector};

const NAME_WIDTH: f32 = 165.0;

pub fn show(ui: &mut Ui, tunables: &Tunables, commands: &mut Vec<Command>) {
    let all: Vec<_> = tunables.iter().collect();
    if all.is_empty() {
        ui.weak("Write tune!(speed = 200.0, 0.0..=600.0) in place of a number, and it gets a slider here.");
        return;
    }
    ui.horizontal(|ui| show_buttons(ui, &all, commands));
    // Each row's editor begins at this x, so that the editors line up.
    let editor_x = ui.cursor().left() + NAME_WIDTH;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for of_one_file in all.chunk_by(|a, b| a.file == b.file) {
            show_file(ui, of_one_file, editor_x, commands);
        }
    });
}

fn show_buttons(ui: &mut Ui, all: &[&Tunable], commands: &mut Vec<Command>) {
    let unsaved: Vec<_> = all.iter().filter(|it| it.is_unsaved()).collect();
    let has_unsaved = !unsaved.is_empty();
    let save = ui.add_enabled(has_unsaved, Button::new("Save to source"));
    if save.clicked() {
        commands.push(Command::SaveTunables(None));
    }
    let undo = ui.add_enabled(has_unsaved, Button::new("Undo all"));
    if undo.clicked() {
        commands.extend(unsaved.iter().map(|it| back_to_literal(it)));
    }
    if has_unsaved {
        ui.colored_label(ACCENT, format!("{} unsaved", unsaved.len()));
    }
}

fn show_file(ui: &mut Ui, tunables: &[&Tunable], editor_x: f32, commands: &mut Vec<Command>) {
    let header = CollapsingHeader::new(RichText::new(&tunables[0].file).weak());
    header.default_open(true).show(ui, |ui| {
        for tunable in tunables {
            ui.push_id(&tunable.name, |ui| {
                ui.horizontal(|ui| show_row(ui, tunable, editor_x, commands))
            });
        }
    });
}

fn show_row(ui: &mut Ui, tunable: &Tunable, editor_x: f32, commands: &mut Vec<Command>) {
    let name = show_name(ui, tunable);
    name.context_menu(|ui| show_menu(ui, tunable, commands));
    widgets::pad_to(ui, editor_x);
    if let Some(json) = edit(ui, tunable) {
        commands.push(Command::Tune(tunable.name.clone(), Some(json)));
    }
}

fn show_name(ui: &mut Ui, tunable: &Tunable) -> Response {
    let name = &tunable.name;
    let range_check = tunable.check_range(tunable.value());
    let text = if range_check.is_err() {
        RichText::new(name).color(BAD)
    } else if tunable.is_unsaved() {
        RichText::new(format!("{name} *")).color(ACCENT)
    } else {
        RichText::new(name).color(TEXT)
    };
    let about = match range_check {
        Ok(()) => format!(
            "{}:{} says {}",
            tunable.file, tunable.line, tunable.literal.value
        ),
        Err(error) => error.to_string(),
    };
    let label = Label::new(text).sense(Sense::click());
    ui.add(label).on_hover_text(about)
}

fn show_menu(ui: &mut Ui, tunable: &Tunable, commands: &mut Vec<Command>) {
    if ui.button("Save this one").clicked() {
        commands.push(Command::SaveTunables(Some(tunable.name.clone())));
    }
    let literal = tunable.literal.value;
    if ui.button(format!("Back to {literal}")).clicked() {
        commands.push(back_to_literal(tunable));
    }
}

/// Shows the editor for the tunable's type. If the user changes the value, returns it as JSON.
fn edit(ui: &mut Ui, tunable: &Tunable) -> Option<String> {
    let range = tunable.range;
    match tunable.value() {
        TunedValue::Bool(flag) => widgets::flag(ui, flag).map(|it| it.to_string()),
        TunedValue::Float(number) => widgets::float(ui, number, range).map(|it| it.to_string()),
        TunedValue::Color(color) => {
            let edited = widgets::color(ui, color)?;
            Some(TunedValue::Color(edited).json())
        }
        TunedValue::Vector(vector) => {
            let column = ui.vertical(|ui| edit_vector(ui, vector, range));
            let edited = column.inner?;
            Some(TunedValue::Vector(edited).json())
        }
        TunedValue::Integer(number) if widgets::is_exact(number as f64) => {
            let edited = widgets::whole_number(ui, number as f64, range)?;
            Some((edited as i64).to_string())
        }
        // The usual editor works with an `f64`, which would round this integer. So it gets a text field.
        huge_integer => widgets::text_when_left(ui, &huge_integer.json()),
    }
}

fn edit_vector(ui: &mut Ui, vector: Vector, range: Option<[f64; 2]>) -> Option<Vector> {
    let mut edit_in_row = |number| ui.horizontal(|ui| widgets::float(ui, number, range)).inner;
    let x = edit_in_row(vector.x);
    let y = edit_in_row(vector.y);
    if x.is_none() && y.is_none() {
        return None;
    }
    Some(Vector {
        x: x.unwrap_or(vector.x),
        y: y.unwrap_or(vector.y),
    })
}

/// The command that sets a tunable back to the value that is written in its `tune!`.
fn back_to_literal(tunable: &Tunable) -> Command {
    let json = tunable.literal.value.json();
    Command::Tune(tunable.name.clone(), Some(json))
}
