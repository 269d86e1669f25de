//! A menu is a list of rows. The game declares the rows in each `update`, and the menu keeps what `draw`
//! needs to show them. One row is the *chosen* row: it is highlighted, and input acts on it.

mod draw;
mod field;
mod layout;
mod navigation;
mod pointer;
mod rebind;
mod rows;

use kit::motion::chase;
use kit::prelude::*;

pub use navigation::MenuAction;
pub use rows::Rows;

use crate::look::is_right_to_left;
use crate::{Bindings, Controls, Direction, Look};
use layout::Layout;
use pointer::Grip;

/// How quickly a menu's `scroll` glides to its `scroll_goal`; see [`chase`].
const SCROLL_RATE: f32 = 18.0;

/// A menu, to keep in the state. To go to another page of rows, replace it with `Menu::fresh()`.
///
/// ```
/// # extern crate kit as shared; use kit_ui::{Look, Menu}; use shared::prelude::*;
/// fn update(menu: &mut Menu, volume: &mut f32, input: &Input, cx: &Context) {
///     menu.update(&Look::DEFAULT, input, cx, |rows| {
///         rows.title("Options");
///         rows.slider("Volume", volume, 0.0..=1.0);
///         if rows.button("Quit") {
///             cx.quit();
///         }
///     });
/// }
///
/// fn draw(menu: &Menu, canvas: &mut Canvas) {
///     menu.draw(&Look::DEFAULT, canvas);
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Live)]
pub struct Menu {
    title: String,
    /// How many rows there are.
    count: usize,
    /// The index of the chosen row.
    chosen: usize,
    /// The chosen row's label, which is used to find that row again if rows are added or removed.
    chosen_label: String,
    /// False in a fresh menu, and just after a row has been chosen by its index.
    has_chosen_label: bool,
    /// Whether another row is known to have the same label as the chosen one.
    has_namesake: bool,
    /// The rows that are in view. No others are kept, so a long list costs little more than a short one.
    shown: Vec<Row>,
    /// The index of the first row in `shown`.
    first_shown: usize,
    /// How far the list is scrolled: the number of rows that are above the top of the panel.
    scroll: f32,
    /// The value that `scroll` is gliding to.
    scroll_goal: f32,
    /// Whether the list has to scroll to the chosen row. This is set when the keys, a gamepad or the game
    /// choose a row, but not when the mouse does.
    must_reveal_chosen: bool,
    is_right_to_left: bool,
    mode: Mode,
    /// If the chosen row is a text field, how many of its letters come after the caret.
    letters_after_caret: usize,
    /// Turns the keys and the gamepads into the menu's actions, such as Up and Accept.
    navigation: Controls<MenuAction>,
    /// What the mouse or a finger is holding.
    grip: Grip,
    last_mouse: Vec2,
    /// How many updates the menu has had.
    updates: u32,
}

#[derive(Clone, Debug, PartialEq, Live)]
struct Row {
    label: String,
    value: Value,
}

/// What a row shows beside its label.
#[derive(Clone, Debug, PartialEq, Live)]
enum Value {
    Nothing,
    /// A text that cannot be typed in, such as an item's price.
    Detail(String),
    Toggle(bool),
    /// From 0.0 to 1.0.
    Slider(f32),
    /// The name of the selected option.
    Choice(String),
    /// The content of a text field.
    Field(String),
}

/// Whether input moves between the rows, or the chosen row takes all of it.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
enum Mode {
    /// Input moves from row to row, as usual.
    Browsing,
    /// A row waits for the player to press the control that they want to bind. A stick or a trigger
    /// may be pushed already when the wait begins, so axes are ignored until all have been at rest.
    Rebinding { were_axes_at_rest: bool },
    /// The player is filling in a text field with a gamepad, letter by letter.
    Spelling,
}

/// What the player asks of the menu in one update.
#[derive(Clone, Copy, Default)]
struct Request {
    accept: bool,
    back: bool,
    erase: bool,
    /// The direction that was pressed. Each axis is -1, 0 or 1, and right and down are positive.
    step: IVec2,
    /// Where the chosen row has been clicked or tapped.
    click: Option<Vec2>,
    /// Where the chosen row's slider has been dragged to, from 0.0 to 1.0.
    drag: Option<f32>,
}

impl Menu {
    /// Runs the menu for one update. `declare` lists the rows from the top, and acts on what the player
    /// does with each. Returns what `declare` returns.
    ///
    /// A fresh menu ignores its first update's input, which often has the key press that opened the menu.
    pub fn update<T>(
        &mut self,
        look: &Look,
        input: &Input,
        cx: &Context,
        declare: impl FnOnce(&mut Rows) -> T,
    ) -> T {
        let mut rows = self.begin(look, input, cx);
        let result = declare(&mut rows);
        rows.end();
        result
    }

    /// The index of the chosen row.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// Whether the chosen row may be at `index`, now that there are `new_count` rows. The row at `index`
    /// has the chosen row's label.
    fn could_have_moved_to(&self, index: usize, new_count: usize) -> bool {
        let rows_gone = self.count.saturating_sub(new_count);
        let rows_come = new_count.saturating_sub(self.count);
        if new_count != self.count && !self.has_namesake {
            return true;
        }
        // The label alone proves nothing, so go by how far the rows that came or went can have pushed it.
        let within_reach = self.chosen.saturating_sub(rows_gone)..=self.chosen + rows_come;
        within_reach.contains(&index)
    }

    /// Makes a row the chosen one, and scrolls to it.
    pub fn choose(&mut self, index: usize) {
        self.chosen = index;
        // Otherwise the old row could be found by its label, and be chosen again.
        self.chosen_label.clear();
        self.has_chosen_label = false;
        self.mode = Mode::Browsing;
        self.letters_after_caret = 0;
        self.must_reveal_chosen = true;
    }

    /// Whether the chosen row is taking all the input: it is waiting for a key to bind, or a gamepad is
    /// spelling its text. Meanwhile, the game should not act on any key itself.
    pub fn is_busy(&self) -> bool {
        self.mode != Mode::Browsing
    }

    /// Reads the input and moves the scroll. Returns the [`Rows`] that the game declares its rows on.
    fn begin<'a>(&'a mut self, look: &'a Look, input: &'a Input, cx: &'a Context) -> Rows<'a> {
        let layout = self.layout(look, input.viewport().resolution());
        let chosen_before = self.chosen;
        // Menus always use `MenuAction`'s default controls, as player 0.
        self.navigation.update(0, &Bindings::fresh(), input);
        let mut request = Request::default();
        self.updates = self.updates.saturating_add(1);
        if !self.is_new() {
            request = self.read_navigation(&layout);
            self.follow_pointer(&mut request, &layout, input);
        }
        self.last_mouse = input.mouse.position;
        if self.chosen != chosen_before {
            play(look.move_sound, cx);
        }
        self.scroll_goal = self.scroll_goal.clamp(0.0, layout.max_scroll());
        self.scroll = chase(self.scroll, self.scroll_goal, SCROLL_RATE);
        Rows::new(self, request, layout, look, input, cx)
    }

    /// Works out the reading direction and limits the scroll, for the rows that have just been declared.
    fn settle(&mut self, look: &Look, screen: Vec2) {
        let first_label = self.shown.first().map_or("", |row| &row.label);
        self.is_right_to_left = match look.direction {
            Direction::LeftToRight => false,
            Direction::RightToLeft => true,
            Direction::Automatic if !self.title.is_empty() => is_right_to_left(&self.title),
            Direction::Automatic if self.first_shown == 0 => is_right_to_left(first_label),
            // The first row is scrolled out of view, so the direction stays as it was.
            Direction::Automatic => self.is_right_to_left,
        };
        let max_scroll = self.layout(look, screen).max_scroll();
        self.scroll = self.scroll.clamp(0.0, max_scroll);
    }

    /// Scrolls just far enough to show the chosen row.
    fn reveal_chosen(&mut self, layout: &Layout) {
        // The values of `scroll` that would put the chosen row at the top of the list, and at its bottom.
        let at_top = self.chosen as f32;
        let at_bottom = at_top + 1.0 - layout.rows_in_view();
        self.scroll_goal = self.scroll_goal.max(at_bottom).min(at_top);
        self.must_reveal_chosen = false;
    }

    /// Whether this is the menu's first update.
    fn is_new(&self) -> bool {
        self.updates <= 1
    }

    fn shown_row(&self, index: usize) -> Option<&Row> {
        let position = index.checked_sub(self.first_shown)?;
        self.shown.get(position)
    }
}

impl Default for Menu {
    fn default() -> Self {
        Self::fresh()
    }
}

fn play(sound: Option<&str>, cx: &Context) {
    if let Some(name) = sound {
        cx.play(name);
    }
}
