//! The whole state as a tree of editors.
//!
//! The inspector reads only the rows that are unfolded, and a long list unfolds a page at a time. So
//! the cost of a frame does not depend on the size of the state.

mod decode_cache;
mod editors;
mod rows;
mod serde_values;
mod values;

use egui::{RichText, ScrollArea, TextEdit, Ui};
use store::{Path, State};

use crate::dev::control::Command;
use decode_cache::DecodeCache;
use rows::{Row, Rows};

const NAME_WIDTH: f32 = 140.0;

/// What the inspector remembers between frames. Egui itself remembers what is unfolded.
#[derive(Default)]
pub struct Inspector {
    search: String,
    decoded: DecodeCache,
}

impl Inspector {
    /// Shows the search box and the tree. Each edit that the user makes is added to `commands`.
    pub fn show(&mut self, ui: &mut Ui, state: &State, commands: &mut Vec<Command>) {
        let search_box = TextEdit::singleline(&mut self.search)
            .hint_text("Search for a name, or type a path")
            .desired_width(f32::INFINITY);
        ui.add(search_box);
        let hint = "Right-click a name to plot it, to find its last change, or to remove an item.";
        ui.label(RichText::new(hint).small().weak());

        let mut rows = Rows {
            commands,
            decoded: &mut self.decoded,
            editor_x: ui.cursor().left() + NAME_WIDTH,
        };
        let area = ScrollArea::vertical().id_salt("state").auto_shrink(false);
        area.show(ui, |ui| show_tree(ui, &mut rows, state, self.search.trim()));
        self.decoded.forget_unused();
    }
}

/// Shows the fields whose names match the search. If the search is a path in the state, shows the value
/// at that path instead.
fn show_tree(ui: &mut Ui, rows: &mut Rows, state: &State, search: &str) {
    let looks_like_path = search.contains(['.', '[']);
    if looks_like_path
        && let Ok(path) = search.parse()
        && let Ok((value, inside)) = state.root().find(&path)
    {
        // The row is named after the path that was typed, and nothing inside it is filtered out.
        let no_search = "";
        let mut row = Row::new(search, path, no_search);
        row.starts_unfolded = true;
        // If the path leads into a serde value, `inside` is the remaining path within that value.
        if inside.is_root() {
            values::show(ui, rows, row, value);
        } else {
            serde_values::show_part(ui, rows, row, value, &inside);
        }
    } else {
        let search = search.to_lowercase();
        let root = Row::new("", Path::default(), &search);
        values::show_fields(ui, rows, &root, state.root());
    }
}
