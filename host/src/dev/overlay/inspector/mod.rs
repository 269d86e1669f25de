//! The whole state as a tree of editors.
//!
//! Only what is unfolded is looked at, and long lists unfold a page at a time, so the cost of a
//! frame does not depend on the size of the state.

mod rows;
mod serde_values;
mod values;

use egui::{ScrollArea, TextEdit, Ui};
use store::State;

use crate::dev::control::Command;
use rows::{Row, Rows};

const NAME_WIDTH: f32 = 140.0;

/// What it remembers between frames. Egui remembers what is unfolded.
#[derive(Default)]
pub struct Inspector {
    search: String,
    trees: serde_values::Trees,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, state: &State, commands: &mut Vec<Command>) {
        let search =
            TextEdit::singleline(&mut self.search).hint_text("Search for a name, or type a path");
        ui.add(search.desired_width(f32::INFINITY));
        let hint = "Right-click a name to plot it, to find its last change, or to remove an item.";
        ui.label(egui::RichText::new(hint).small().weak());
        let search = self.search.trim();
        let mut rows = Rows {
            commands,
            trees: &mut self.trees,
            column: ui.cursor().left() + NAME_WIDTH,
        };
        let area = ScrollArea::vertical().id_salt("state").auto_shrink(false);
        area.show(ui, |ui| {
            let path = search.parse().ok().filter(|_| search.contains(['.', '[']));
            if let Some(path) = path
                && let Ok((value, inside)) = state.root().find(&path)
            {
                let mut row = Row::new(search, path, "");
                row.is_unfolded = true;
                return match inside.is_root() {
                    true => values::show(ui, &mut rows, row, value),
                    false => serde_values::show_part(ui, &mut rows, row, value, &inside),
                };
            }
            let search = search.to_lowercase();
            let root = Row::new("", store::Path::default(), &search);
            values::fields(ui, &mut rows, &root, state.root());
        });
        self.trees.forget_unused();
    }
}
