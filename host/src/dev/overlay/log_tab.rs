//! The log, with a filter.

use egui::{Label, RichText, ScrollArea, TextEdit, TextStyle, Ui};

use super::theme::ACCENT;
use crate::dev::log::{self, Log};

/// What it remembers between frames.
#[derive(Default)]
pub struct LogTab {
    filter: String,
}

impl LogTab {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Clear").clicked() {
                *log::lock() = Log::default();
            }
            let filter = TextEdit::singleline(&mut self.filter).hint_text("Filter");
            ui.add(filter.desired_width(f32::INFINITY));
        });
        let filter = self.filter.trim().to_lowercase();
        let lines: Vec<_> = log::lock()
            .lines()
            .filter(|(line, _)| filter.is_empty() || line.to_lowercase().contains(&filter))
            .map(|(line, times)| (line.to_owned(), times))
            .collect();

        let height = ui.text_style_height(&TextStyle::Monospace);
        (
            ui.spacing_mut().item_spacing.y,
            ui.spacing_mut().interact_size.y,
        ) = (2.0, height);
        // With an id of its own, it does not take over where another tab was scrolled to.
        let area = ScrollArea::both().id_salt("log").auto_shrink(false);
        area.stick_to_bottom(true)
            .show_rows(ui, height, lines.len(), |ui, rows| {
                for (line, times) in &lines[rows] {
                    ui.horizontal(|ui| {
                        if *times > 1 {
                            ui.label(RichText::new(format!("{times}×")).monospace().color(ACCENT));
                        }
                        let label = Label::new(RichText::new(line).monospace());
                        ui.add(label.extend().selectable(true));
                    });
                }
            });
        // The log grows with no word to the overlay.
        ui.ctx().request_repaint_after_secs(0.25);
    }
}
