//! The rows of the tree, whatever kind of value they show.

use std::ops::Range;

use egui::collapsing_header::CollapsingState;
use egui::{Id, Label, Response, Sense, Ui};
use store::Path;

use super::serde_values::Trees;
use crate::dev::control::Command;
use crate::dev::overlay::widgets;

/// The most rows that unfolding one list gives.
const PAGE: usize = 100;

/// One part of the state.
pub struct Row<'a> {
    pub name: String,
    pub path: Path,
    pub doc: &'a str,
    pub range: Option<[f64; 2]>,
    /// What a name in or below it must contain, in lower case. Below a match it is empty.
    pub search: &'a str,
    pub is_unfolded: bool,
    /// It is an item of a container that can shrink.
    pub is_removable: bool,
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
            is_unfolded: !search.is_empty(),
            is_removable: false,
        }
    }

    pub fn field(&self, name: &str) -> Self {
        Self {
            range: self.range,
            ..Self::new(name, self.path.field(name), self.search)
        }
    }

    pub fn item(&self, key: impl ToString) -> Self {
        let name = key.to_string();
        Self {
            path: self.path.item(&name),
            name,
            doc: "",
            is_removable: false,
            ..*self
        }
    }

    /// A search unfolds rows of its own, and leaves the user's as they were.
    fn id(&self) -> Id {
        Id::new((&self.path, self.is_unfolded))
    }
}

/// Whether a name has the lower-case `search` in it.
pub fn matches(name: &str, search: &str) -> bool {
    name.to_lowercase().contains(search)
}

/// Adds rows, and gathers what is done with them.
pub struct Rows<'a> {
    pub commands: &'a mut Vec<Command>,
    pub trees: &'a mut Trees,
    /// Where editors start.
    pub column: f32,
}

impl Rows<'_> {
    /// A row with nothing below it. `edit` returns new JSON for it.
    pub fn leaf(&mut self, ui: &mut Ui, row: &Row, edit: impl FnOnce(&mut Ui) -> Option<String>) {
        ui.push_id(row.id(), |ui| {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                self.name(ui, row);
                self.set(&row.path, edit(ui));
            })
        });
    }

    /// A row that unfolds.
    pub fn branch(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        edit: impl FnOnce(&mut Ui) -> Option<String>,
        below: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let state = CollapsingState::load_with_default_open(ui.ctx(), row.id(), row.is_unfolded);
        let mut is_clicked = false;
        let mut header = state.show_header(ui, |ui| {
            is_clicked = self.name(ui, row).clicked();
            self.set(&row.path, ui.push_id(row.id(), edit).inner);
        });
        if is_clicked {
            header.toggle();
        }
        header.body(|ui| below(ui, self));
    }

    /// The last row of a container that can grow. `ask` returns JSON for a new item.
    pub fn add(
        &mut self,
        ui: &mut Ui,
        container: &Row,
        ask: impl FnOnce(&mut Ui) -> Option<String>,
    ) {
        ui.push_id((container.id(), "add"), |ui| {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                let added = ask(ui).map(|json| Command::Add(container.path.clone(), json));
                self.commands.extend(added);
            })
        });
    }

    /// Rows for some indices, or if there are many, for ranges of them that unfold.
    pub fn pages(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        indices: Range<usize>,
        item: &mut dyn FnMut(&mut Ui, &mut Self, usize),
    ) {
        let size = std::iter::successors(Some(1), |it| Some(it * PAGE))
            .find(|it| it * PAGE >= indices.len())
            .unwrap_or(1);
        for start in indices.clone().step_by(size) {
            if size == 1 {
                item(ui, self, start);
                continue;
            }
            let end = indices.end.min(start + size);
            let page = egui::CollapsingHeader::new(format!("{start} to {}", end - 1));
            let page = page.id_salt((row.id(), start, size));
            page.show(ui, |ui| self.pages(ui, row, start..end, item));
        }
    }

    fn name(&mut self, ui: &mut Ui, row: &Row) -> Response {
        let mut response = ui.add(Label::new(&row.name).sense(Sense::click()));
        if !row.doc.is_empty() {
            response = response.on_hover_text(row.doc.trim());
        }
        response.context_menu(|ui| {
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
        });
        widgets::pad_to(ui, self.column);
        response
    }

    fn set(&mut self, path: &Path, json: Option<String>) {
        self.commands
            .extend(json.map(|json| Command::Set(path.clone(), json)));
    }
}

/// An editor that only says something.
pub fn summary(text: String) -> impl FnOnce(&mut Ui) -> Option<String> {
    move |ui| {
        ui.add(Label::new(egui::RichText::new(text).weak()).truncate());
        None
    }
}

/// Text as JSON.
pub fn quoted(text: String) -> String {
    serde_json::Value::from(text).to_string()
}
