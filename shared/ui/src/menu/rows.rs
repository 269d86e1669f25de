//! Declaring a menu's rows, which a game does anew in each update.
//!
//! The *chosen* row is the highlighted one. Usually the player is *browsing*, which is moving from row to
//! row. The chosen row can instead be *busy* and take all the input, while it waits for a control to bind
//! or while the player spells a text with a gamepad.

use std::ops::RangeInclusive;

use kit::motion::lerp;
use kit::prelude::*;

use super::layout::Layout;
use super::{Menu, Mode, Request, Row, Value, play};
use crate::Look;

/// How many presses take a slider from one end to the other.
const NOTCHES: f32 = 10.0;

/// In a row made by [`Rows::choice`], the first part of the value's width counts as its back arrow. This
/// is that part's share. A click there steps back, and any other click on the row steps forwards.
const BACK_ARROW_SHARE: f32 = 0.3;

/// The rows of one update. Each method adds a row below the last, and does what the player asks of it.
pub struct Rows<'a> {
    /// Until `end`, the menu still has the last update's rows, which the player has seen.
    pub(super) menu: &'a mut Menu,
    pub(super) layout: Layout,
    pub(super) look: &'a Look<'a>,
    pub(super) input: &'a Input,
    pub(super) cx: &'a Context<'a>,
    pub(super) request: Request,
    /// Whether the menu was in `Mode::Browsing` before any row was declared. If not, Accept, Back and
    /// Erase belong to the busy row.
    was_browsing: bool,
    // These four are filled in as rows are declared. `end` moves them to the menu's fields of the same
    // names.
    title: String,
    count: usize,
    first_shown: usize,
    shown: Vec<Row>,
    /// The label of the row that has the chosen index, once that has been declared.
    label_at_chosen: Option<String>,
    /// The index of the row in this update whose label is `menu.chosen_label`. If several rows have that
    /// label, this is the one that is nearest to the chosen index.
    index_of_chosen_label: Option<usize>,
    /// How many rows in this update have the label `menu.chosen_label`.
    rows_with_chosen_label: usize,
    /// A busy row must set this in each update, or the menu goes back to browsing. So the menu cannot be
    /// left waiting on a row that has gone.
    pub(super) stays_busy: bool,
}

impl<'a> Rows<'a> {
    /// Puts a title above the menu.
    pub fn title(&mut self, title: &str) {
        title.clone_into(&mut self.title);
    }

    /// Returns whether the button has been pressed.
    pub fn button(&mut self, label: &str) -> bool {
        let is_pressed = self.read_press(label);
        self.add(label, || Value::Nothing);
        is_pressed
    }

    /// A button with its label at one side and a detail at the other, such as an item and its price.
    /// Returns whether it has been pressed.
    pub fn item(&mut self, label: &str, detail: &str) -> bool {
        let is_pressed = self.read_press(label);
        self.add(label, || Value::Detail(detail.to_owned()));
        is_pressed
    }

    /// A switch that is on or off. Returns whether the value has changed.
    pub fn toggle(&mut self, label: &str, value: &mut bool) -> bool {
        let request = self.request_for(label);
        let before = *value;
        if request.accept || request.click.is_some() {
            *value = !*value;
        } else if request.step.x != 0 {
            *value = self.forward_step(request) > 0;
        }
        self.add(label, || Value::Toggle(*value));
        let has_changed = *value != before;
        self.play_move_sound_if(has_changed);
        has_changed
    }

    /// A slider, which a key press moves by a tenth of its range. Returns whether the value has changed.
    pub fn slider(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool {
        let request = self.request_for(label);
        let (start, end) = range.into_inner();
        let fraction = (*value - start) / (end - start);
        // `before` and `after` are fractions of the range. An empty range gives 0 / 0, which is NaN.
        let before = if fraction.is_nan() {
            0.0
        } else {
            fraction.clamp(0.0, 1.0)
        };
        let notch_of = |fraction: f32| (fraction * NOTCHES).round();
        let mut after = request.drag.unwrap_or(before);
        if request.step.x != 0 {
            let notch = notch_of(before) + self.forward_step(request) as f32;
            after = (notch / NOTCHES).clamp(0.0, 1.0);
        }
        let old_value = *value;
        if after != before {
            *value = lerp(start, end, after);
        }
        self.add(label, || Value::Slider(after));
        // A drag changes the value in every update, so play the sound only once for each notch.
        self.play_move_sound_if(notch_of(after) != notch_of(before));
        // Rounding can make the two fractions differ though they give the same value.
        after != before && *value != old_value
    }

    /// Steps through some values, each with its name. Returns whether the value has changed.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) -> bool {
        let names: Vec<&str> = options.iter().map(|&(_, name)| name).collect();
        let before = options.iter().position(|(option, _)| option == value);
        let after = self.choice_by_index(label, before, &names);
        if let Some(index) = after {
            value.clone_from(&options[index].0);
        }
        after != before
    }

    /// Whether the player has asked to go back: with Escape, a pad's East button, or a tap beside
    /// the menu.
    pub fn back(&self) -> bool {
        self.request.back && self.was_browsing
    }

    /// Whether the row that was declared last is the chosen one.
    pub fn is_chosen(&self) -> bool {
        // The row that was declared last has the index `count - 1`.
        self.count == self.menu.chosen + 1
    }

    /// Whether the player has asked to delete the row that was declared last: with Delete, or a pad's
    /// West button. In a row with a text field, Delete counts only once the text is empty.
    pub fn erase(&self) -> bool {
        self.request.erase && self.was_browsing && self.is_chosen()
    }

    pub(super) fn new(
        menu: &'a mut Menu,
        request: Request,
        layout: Layout,
        look: &'a Look,
        input: &'a Input,
        cx: &'a Context,
    ) -> Self {
        Self {
            was_browsing: menu.mode == Mode::Browsing,
            first_shown: menu.scroll as usize,
            menu,
            layout,
            look,
            input,
            cx,
            request,
            title: String::new(),
            count: 0,
            shown: Vec::new(),
            label_at_chosen: None,
            index_of_chosen_label: None,
            rows_with_chosen_label: 0,
            stays_busy: false,
        }
    }

    /// Stores the declared rows in the menu. If the number of rows has changed, the chosen row is found
    /// again by its label. Otherwise the chosen index stays, but is limited to that of the last row.
    pub(super) fn end(self) {
        let menu = self.menu;
        let chosen_before = menu.chosen;
        let is_chosen_row = |&index: &usize| menu.could_have_moved_to(index, self.count);
        if let Some(index) = self.index_of_chosen_label.filter(is_chosen_row) {
            menu.chosen = index;
            menu.has_namesake = self.rows_with_chosen_label > 1;
        } else {
            menu.chosen = menu.chosen.min(self.count.saturating_sub(1));
            menu.has_chosen_label = self.label_at_chosen.is_some();
            menu.chosen_label = self.label_at_chosen.unwrap_or_default();
            // The label is new, so in this update only the rows in view can be compared with it.
            let has_label = |row: &&Row| row.label == menu.chosen_label;
            menu.has_namesake = self.shown.iter().filter(has_label).count() > 1;
        }
        if !self.stays_busy {
            menu.mode = Mode::Browsing;
        }
        menu.title = self.title;
        menu.count = self.count;
        menu.first_shown = self.first_shown;
        menu.shown = self.shown;
        menu.settle(self.look, self.layout.screen);
        if menu.must_reveal_chosen || menu.chosen != chosen_before {
            menu.reveal_chosen(&menu.layout(self.look, self.layout.screen));
        }
    }

    /// Whether the row that is about to be added is the one that the player last saw as chosen. The index
    /// is not enough: if the chosen row has gone, the row that moves into its place must not be pressed.
    pub(super) fn is_new_row_chosen(&self, label: &str) -> bool {
        if self.count != self.menu.chosen {
            return false;
        }
        let Some(seen) = self.menu.shown_row(self.count) else {
            // The chosen row was out of view, so there is no label to compare with.
            return true;
        };
        if seen.label == label {
            return true;
        }
        // The label differs. If another row had this label in the last update, that row has moved here.
        // Otherwise this is still the chosen row, and only its text has changed.
        let has_moved_here = self.menu.shown.iter().any(|row| row.label == label);
        !has_moved_here
    }

    /// What the player asks of the row that is about to be added.
    pub(super) fn request_for(&self, label: &str) -> Request {
        if self.is_new_row_chosen(label) {
            self.request
        } else {
            Request::default()
        }
    }

    /// Where the row that is about to be added shows its value.
    pub(super) fn value_area(&self, label: &str) -> Rect {
        let row = self.layout.row(self.count, self.menu.scroll);
        self.layout.value(row, label)
    }

    /// Adds a row. Its value is made only if the row is in view.
    pub(super) fn add(&mut self, label: &str, value: impl FnOnce() -> Value) {
        let index = self.count;
        let chosen = self.menu.chosen;
        self.count += 1;
        if index == chosen {
            self.label_at_chosen = Some(label.to_owned());
        }
        let is_nearer = |best: usize| index.abs_diff(chosen) < best.abs_diff(chosen);
        let has_chosen_label = self.menu.has_chosen_label && self.menu.chosen_label == label;
        self.rows_with_chosen_label += usize::from(has_chosen_label);
        if has_chosen_label && self.index_of_chosen_label.is_none_or(is_nearer) {
            self.index_of_chosen_label = Some(index);
        }
        if index >= self.first_shown && self.shown.len() < self.layout.max_rows_in_view() {
            self.shown.push(Row {
                label: label.to_owned(),
                value: value(),
            });
        }
    }

    /// Whether the row that is about to be added has been pressed. If so, this plays the sound for it.
    pub(super) fn read_press(&self, label: &str) -> bool {
        let request = self.request_for(label);
        let is_pressed = self.was_browsing && (request.accept || request.click.is_some());
        if is_pressed {
            play(self.look.accept_sound, self.cx);
        }
        is_pressed
    }

    pub(super) fn play_move_sound_if(&self, has_changed: bool) {
        if has_changed {
            play(self.look.move_sound, self.cx);
        }
    }

    /// Does the work of [`Rows::choice`], and returns the index of the option that is now selected.
    /// This is not generic, so it is not compiled again with each edit of the game.
    fn choice_by_index(
        &mut self,
        label: &str,
        before: Option<usize>,
        names: &[&str],
    ) -> Option<usize> {
        let request = self.request_for(label);
        // Accept is a step forwards too.
        let mut step = self.forward_step(request) + i32::from(request.accept);
        if let Some(point) = request.click {
            let area = self.value_area(label);
            let fraction = self.layout.fraction_along(area, point);
            let is_on_back_arrow = area.contains(point) && fraction < BACK_ARROW_SHARE;
            step = if is_on_back_arrow { -1 } else { 1 };
        }
        let mut after = before;
        if step != 0 && !names.is_empty() {
            let wanted = before.map_or(0, |index| index as i32 + step);
            after = Some(wanted.rem_euclid(names.len() as i32) as usize);
        }
        let name = after.map_or("", |index| names[index]);
        self.add(label, || Value::Choice(name.to_owned()));
        self.play_move_sound_if(after != before);
        after
    }

    /// The player's sideways step: 1 in the menu's reading direction, -1 against it, or 0.
    fn forward_step(&self, request: Request) -> i32 {
        if self.menu.is_right_to_left {
            -request.step.x
        } else {
            request.step.x
        }
    }
}
