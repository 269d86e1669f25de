//! The tunables, by file.

use egui::{Button, CollapsingHeader, Label, RichText, ScrollArea, Sense, Ui};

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
    let unsaved: Vec<_> = all.iter().filter(|it| it.is_unsaved()).collect();
    ui.horizontal(|ui| {
        let mut button = |name| ui.add_enabled(!unsaved.is_empty(), Button::new(name));
        if button("Save to source").clicked() {
            commands.push(Command::SaveTunables(None));
        }
        if button("Undo all").clicked() {
            commands.extend(unsaved.iter().map(|it| set(it, it.literal.value)));
        }
        if !unsaved.is_empty() {
            ui.colored_label(ACCENT, format!("{} unsaved", unsaved.len()));
        }
    });
    let column = ui.cursor().left() + NAME_WIDTH;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for group in all.chunk_by(|a, b| a.file == b.file) {
            let header = CollapsingHeader::new(RichText::new(&group[0].file).weak());
            header.default_open(true).show(ui, |ui| {
                for tunable in group {
                    ui.push_id(&tunable.name, |ui| {
                        ui.horizontal(|ui| row(ui, tunable, column, commands))
                    });
                }
            });
        }
    });
}

fn row(ui: &mut Ui, tunable: &Tunable, column: f32, commands: &mut Vec<Command>) {
    let (name, file, line) = (&tunable.name, &tunable.file, tunable.line);
    let literal = tunable.literal.value;
    let objection = tunable.check_range(tunable.value()).err();
    let text = match (&objection, tunable.is_unsaved()) {
        (Some(_), _) => RichText::new(name).color(BAD),
        (None, true) => RichText::new(format!("{name} *")).color(ACCENT),
        (None, false) => RichText::new(name).color(TEXT),
    };
    let about = objection.map_or(format!("{file}:{line} says {literal}"), |it| it.to_string());
    ui.add(Label::new(text).sense(Sense::click()))
        .on_hover_text(about)
        .context_menu(|ui| {
            if ui.button("Save this one").clicked() {
                commands.push(Command::SaveTunables(Some(name.clone())));
            }
            if ui.button(format!("Back to {literal}")).clicked() {
                commands.push(set(tunable, literal));
            }
        });
    widgets::pad_to(ui, column);
    let json = match tunable.value() {
        TunedValue::Bool(flag) => widgets::flag(ui, flag).map(|it| it.to_string()),
        TunedValue::Float(number) => {
            widgets::number(ui, number, false, tunable.range).map(|it| it.to_string())
        }
        TunedValue::Color(color) => {
            widgets::color(ui, color).map(|it| TunedValue::Color(it).json())
        }
        TunedValue::Vector(vector) => ui.vertical(|ui| both_axes(ui, vector, tunable.range)).inner,
        TunedValue::Integer(number) if (number as f64).abs() < widgets::EXACT => {
            widgets::number(ui, number as f64, true, tunable.range)
                .map(|it| (it as i64).to_string())
        }
        huge => widgets::json(ui, &huge.json()),
    };
    commands.extend(json.map(|json| Command::Tune(name.clone(), Some(json))));
}

fn both_axes(ui: &mut Ui, Vector { x, y }: Vector, range: Option<[f64; 2]>) -> Option<String> {
    let [new_x, new_y] = [x, y].map(|it| {
        ui.horizontal(|ui| widgets::number(ui, it, false, range))
            .inner
    });
    let (x, y) = (new_x.unwrap_or(x), new_y.unwrap_or(y));
    new_x
        .or(new_y)
        .map(|_| TunedValue::Vector(Vector { x, y }).json())
}

fn set(tunable: &Tunable, value: TunedValue) -> Command {
    Command::Tune(tunable.name.clone(), Some(value.json()))
}
