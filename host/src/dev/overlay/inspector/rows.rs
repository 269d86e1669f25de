//! The inspector shows the state as a tree, with a row for each field or item. This file has what all
//! rows share, whatever their values: the name, the right-click menu and the unfolding.

use std::ops::Range;

use egui::collapsing_header::CollapsingState;
use egui::{CollapsingHeader, Id, Label, Response, Sense, Ui};
use store::Path;

use super::decode_cache::DecodeCache;
use crate::dev::control::Command;
use crate::dev::overlay::widgets;

/// The most rows that appear when a list is unfolded. A longer list is split into pages.
const PAGE: usize = 100;

/// One part of the state.
pub struct Row<'a> {
    pub name: String,
    pub path: Path,
    pub doc: &'a str,
    /// The lowest and highest value of a slider. It applies to each number in this row or below it.
    pub range: Option<[f64; 2]>,
    /// The lower-case text to look for in the names below this row. It is empty if the name of this
    /// row or of an enclosing row has matched, so that everything inside a match is shown.
    pub search: &'a str,
    /// Whether the row starts unfolded. Egui remembers what the user does after that.
    pub starts_unfolded: bool,
    /// Whether the row is an item of a container that can shrink.
    pub is_removable: bool,
    /// The row for an `Option`'s content has the same path as the row for the `Option`. To tell such rows
    /// apart, this counts the enclosing rows that have this row's path.
    option_depth: usize,
}

impl<'a> Row<'a> {
    pub fn new(name: &str, path: Path, search: &'a str) -> Self {
        let search = if matches(name, search) { "" } else { search };
        Self {
            name: name.to_owned(),
            path,
            doc: "",
            range: None,
            search,
            // While the match is still further down, the row unfolds to show it.
            starts_unfolded: !search.is_empty(),
            is_removable: false,
            option_depth: 0,
        }
    }

    pub fn field(&self, name: &str) -> Self {
        Self {
            range: self.range,
            ..Self::new(name, self.path.field(name), self.search)
        }
    }

    /// The row for an item of this row's container. Unlike a field's name, `key` is not searched.
    pub fn item(&self, key: impl ToString) -> Self {
        let name = key.to_string();
        Self {
            path: self.path.item(&name),
            name,
            doc: "",
            is_removable: false,
            option_depth: 0,
            ..*self
        }
    }

    /// The row for the content of this row's `Option`.
    pub fn content(&self) -> Self {
        Self {
            name: "value".to_owned(),
            path: self.path.clone(),
            starts_unfolded: true,
            is_removable: false,
            option_depth: self.option_depth + 1,
            ..*self
        }
    }

    /// The id under which egui remembers whether the row is unfolded. When a search unfolds a row, the
    /// row gets a different id, so the search does not disturb what the user has unfolded.
    fn id(&self) -> Id {
        Id::new((&self.path, self.option_depth, self.starts_unfolded))
    }
}

/// Whether a name has the lower-case `search` in it.
pub fn matches(name: &str, search: &str) -> bool {
    name.to_lowercase().contains(search)
}

/// Adds rows, and gathers the commands that the user gives through them.
pub struct Rows<'a> {
    pub commands: &'a mut Vec<Command>,
    pub decoded: &'a mut DecodeCache,
    /// The x position where each row's editor starts.
    pub editor_x: f32,
}

impl Rows<'_> {
    /// Adds a row with nothing below it. `edit` returns JSON when the row's value is changed.
    pub fn leaf(&mut self, ui: &mut Ui, row: &Row, edit: impl FnOnce(&mut Ui) -> Option<String>) {
        ui.push_id(row.id(), |ui| {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                self.show_name(ui, row);
                if let Some(json) = edit(ui) {
                    self.commands.push(Command::Set(row.path.clone(), json));
                }
            })
        });
    }

    /// Adds a row that unfolds. `edit` returns JSON when the row's value is changed, and `below`
    /// adds the rows within it.
    pub fn branch(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        edit: impl FnOnce(&mut Ui) -> Option<String>,
        below: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let state =
            CollapsingState::load_with_default_open(ui.ctx(), row.id(), row.starts_unfolded);
        let mut is_clicked = false;
        let mut header = state.show_header(ui, |ui| {
            is_clicked = self.show_name(ui, row).clicked();
            let edited = ui.push_id(row.id(), edit).inner;
            if let Some(json) = edited {
                self.commands.push(Command::Set(row.path.clone(), json));
            }
        });
        if is_clicked {
            header.toggle();
        }
        header.body(|ui| below(ui, self));
    }

    /// Adds a container's last row, where the user can add an item. `ask` shows the row's control. When
    /// the user adds an item, `ask` returns that item's JSON.
    pub fn add(
        &mut self,
        ui: &mut Ui,
        container: &Row,
        ask: impl FnOnce(&mut Ui) -> Option<String>,
    ) {
        ui.push_id((container.id(), "add"), |ui| {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                if let Some(json) = ask(ui) {
                    let path = container.path.clone();
                    self.commands.push(Command::Add(path, json));
                }
            })
        });
    }

    /// Adds a row for each index. If there are too many, groups them into pages that unfold.
    pub fn pages(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        indices: Range<usize>,
        show_item: &mut dyn FnMut(&mut Ui, &mut Self, usize),
    ) {
        if indices.len() <= PAGE {
            for index in indices {
                show_item(ui, self, index);
            }
            return;
        }
        let size = items_per_page(indices.len());
        for start in indices.clone().step_by(size) {
            let end = indices.end.min(start + size);
            let title = format!("{start} to {}", end - 1);
            let page = CollapsingHeader::new(title).id_salt((row.id(), start, size));
            page.show(ui, |ui| self.pages(ui, row, start..end, show_item));
        }
    }

    fn show_name(&mut self, ui: &mut Ui, row: &Row) -> Response {
        let mut response = ui.add(Label::new(&row.name).sense(Sense::click()));
        if !row.doc.is_empty() {
            response = response.on_hover_text(row.doc.trim());
        }
        response.context_menu(|ui| self.show_menu(ui, row));
        widgets::pad_to(ui, self.editor_x);
        response
    }

    fn show_menu(&mut self, ui: &mut Ui, row: &Row) {
        if ui.button("Plot").clicked() {
            self.commands.push(Command::Plot(Some(row.path.clone())));
        }
        if ui.button("Go to its last change").clicked() {
            self.commands.push(Command::LastChange(row.path.clone()));
        }
        if ui.button("Copy its path").clicked() {
            ui.ctx().copy_text(row.path.to_string());
        }
        if row.is_removable && ui.button("Remove").clicked() {
            self.commands.push(Command::Remove(row.path.clone()));
        }
    }
}

/// How many items each page gets: the least power of [`PAGE`] that gives at most [`PAGE`] pages.
/// So 5,000 items get pages of 100, and 50,000 get pages of 10,000, which unfold into smaller pages.
fn items_per_page(items: usize) -> usize {
    let mut size = PAGE;
    while size * PAGE < items {
        size *= PAGE;
    }
    size
}
