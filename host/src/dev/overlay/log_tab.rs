//! The overlay's tab that shows the log, with a box for filtering its lines.

use egui::{Label, RichText, ScrollArea, TextEdit, TextStyle, Ui};

use super::theme::ACCENT;
use crate::dev::log::{self, Line, Log};

const ROW_GAP: f32 = 2.0;

/// The overlay is not told when the log grows, so it looks again this often.
const REFRESH_SECONDS: f32 = 0.25;

/// What the tab remembers between frames.
#[derive(Default)]
pub struct LogTab {
    /// Only lines that contain this text are shown. Letter case is ignored.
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
        let is_wanted = |text: &str| filter.is_empty() || text.to_lowercase().contains(&filter);
        let lines = log::lock().lines_where(is_wanted);

        let row_height = ui.text_style_height(&TextStyle::Monospace);
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        // `show_rows` must know each row's exact height, but egui would make a row as tall as a button.
        ui.spacing_mut().interact_size.y = row_height;
        // The area has an id of its own, or it would share its scroll position with another tab.
        ScrollArea::both()
            .id_salt("log")
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show_rows(ui, row_height, lines.len(), |ui, visible| {
                for line in &lines[visible] {
                    ui.horizontal(|ui| show_line(ui, line));
                }
            });
        ui.ctx().request_repaint_after_secs(REFRESH_SECONDS);
    }
}

fn show_line(ui: &mut Ui, line: &Line) {
    // A line that was printed several times in a row is shown once, after its count.
    if line.times > 1 {
        let times = RichText::new(format!("{}×", line.times));
        ui.label(times.monospace().color(ACCENT));
    }
    let label = Label::new(RichText::new(&line.text).monospace());
    ui.add(label.extend().selectable(true));
}
