//! The row with a line of text and a caret.

use shared::input::Device;
use shared::prelude::*;

use super::{MenuAction, Mode, Request, Rows, Value, play};
use crate::look::is_right_to_left;

/// A text that is being edited.
struct Editor {
    letters: Vec<char>,
    /// How many letters come before the caret.
    caret: usize,
    max_letters: usize,
}

/// Where a text is drawn in its field.
pub struct FieldLayout {
    /// The part of the field that the text is clipped to.
    pub inside: Rect,
    /// The x of the text's first letter.
    pub start: f32,
    /// 1.0 if the text runs to the right from there, and -1.0 if to the left.
    pub way: f32,
}

impl Rows<'_> {
    /// A line of text, which takes what is typed while it is chosen. A phone shows its keyboard. With
    /// a gamepad, South begins and ends spelling: up and down change a letter, and West deletes one.
    ///
    /// Returns whether the player has confirmed the text, with Return or South.
    pub fn text(&mut self, label: &str, text: &mut String, max_letters: usize) -> bool {
        let mut is_confirmed = false;
        if self.is_next_chosen(label) {
            let request = self.request_for(label);
            let letters: Vec<char> = text.chars().collect();
            let mut editor = Editor {
                caret: letters.len().saturating_sub(self.menu.letters_after_caret),
                letters,
                max_letters,
            };
            if let Some(point) = request.click {
                editor.caret = self.caret_nearest(point.x, label, text);
            }
            is_confirmed = self.edit(&mut editor, request, is_right_to_left(text));
            self.menu.letters_after_caret = editor.letters.len() - editor.caret;
            *text = editor.letters.into_iter().collect();
        }
        if is_confirmed {
            play(self.look.accept_sound, self.cx);
        }
        self.add(label, || Value::Field(text.clone()));
        is_confirmed
    }

    /// Returns whether the text has been confirmed.
    fn edit(&mut self, editor: &mut Editor, request: Request, is_right_to_left: bool) -> bool {
        let forwards = if is_right_to_left {
            -request.step.x
        } else {
            request.step.x
        };
        let uses_gamepad = self.input.last_device() == Device::Gamepad;
        // Keys give text only while the game calls `typed`, so it is called before any early return.
        let typed = self.input.typed();
        // A fresh menu ignores its first update's input.
        if self.menu.is_new() {
            return false;
        }
        if !uses_gamepad {
            editor.type_in(typed, self.input);
            editor.move_caret(forwards);
            return self.input.pressed(Key::Return) || self.input.pressed(Key::KeypadEnter);
        }

        let alphabet: Vec<char> = self.look.alphabet.chars().collect();
        if self.menu.mode == Mode::Spelling {
            let is_erased = self.menu.navigation.repeated(MenuAction::Erase);
            editor.spell(ivec2(forwards, request.step.y), is_erased, &alphabet);
            self.is_mode_wanted = !request.accept && !request.back;
            return request.accept;
        }
        if request.accept {
            self.menu.mode = Mode::Spelling;
            self.is_mode_wanted = true;
            if editor.letters.is_empty() {
                // A step forwards adds the first letter, so that there is one to change.
                editor.spell(IVec2::X, false, &alphabet);
            }
        }
        false
    }

    /// Where a click at `x` puts the caret, as the number of letters that come before it.
    fn caret_nearest(&self, x: f32, label: &str, text: &str) -> usize {
        let unit = self.layout.unit;
        let style = self.look.style(8.0 * unit, Color::WHITE, Align::Left);
        let width_of = |part: &str| self.cx.assets().text_size(part, style).x;
        let caret_distance = width_of(before_caret(text, self.menu.letters_after_caret));
        let area = self.value_area(label);
        let is_mirrored = self.menu.is_right_to_left;
        let field = FieldLayout::new(area, unit, text, caret_distance, is_mirrored);
        let distance = (x - field.start) * field.way;

        // Count the letters whose middles come before the click.
        let letters: Vec<_> = text.char_indices().collect();
        letters.partition_point(|&(start, letter)| {
            let end = start + letter.len_utf8();
            let middle = width_of(&text[..start]).midpoint(width_of(&text[..end]));
            middle < distance
        })
    }
}

impl Editor {
    fn type_in(&mut self, typed: &str, input: &Input) {
        for letter in typed.chars().filter(|it| !it.is_control()) {
            self.insert(letter);
        }
        if input.repeated(Key::Backspace) {
            self.delete_before_caret();
        }
        if input.repeated(Key::Delete) && self.caret < self.letters.len() {
            self.letters.remove(self.caret);
        }
        if input.pressed(Key::Home) {
            self.caret = 0;
        }
        if input.pressed(Key::End) {
            self.caret = self.letters.len();
        }
    }

    /// Edits with a gamepad. `step.x` moves the caret, and adds a letter if it goes past the end.
    /// `step.y` moves the letter before the caret through the alphabet.
    fn spell(&mut self, step: IVec2, is_erased: bool, alphabet: &[char]) {
        let Some(&first) = alphabet.first() else {
            return;
        };
        if is_erased {
            self.delete_before_caret();
        } else if step.x > 0 && self.caret == self.letters.len() {
            self.insert(first);
        } else if step.y == 0 {
            self.move_caret(step.x);
        } else if self.caret == 0 {
            // There is no letter before the caret to change, so add one.
            self.insert(first);
        } else {
            let letter = &mut self.letters[self.caret - 1];
            let place = alphabet.iter().position(|it| it == letter);
            let wanted = place.map_or(0, |it| it as i32 + step.y);
            *letter = alphabet[wanted.rem_euclid(alphabet.len() as i32) as usize];
        }
    }

    fn insert(&mut self, letter: char) {
        if self.letters.len() < self.max_letters {
            self.letters.insert(self.caret, letter);
            self.caret += 1;
        }
    }

    fn delete_before_caret(&mut self) {
        if self.caret > 0 {
            self.caret -= 1;
            self.letters.remove(self.caret);
        }
    }

    fn move_caret(&mut self, step: i32) {
        let wanted = self.caret.saturating_add_signed(step as isize);
        self.caret = wanted.min(self.letters.len());
    }
}

impl FieldLayout {
    /// A text that is wider than its field slides along, so that the caret stays in view.
    /// `caret_distance` is the width of the text before the caret. A text with no letters, such as a
    /// number, runs from right to left if the menu `is_mirrored`.
    pub fn new(area: Rect, unit: f32, text: &str, caret_distance: f32, is_mirrored: bool) -> Self {
        let inset = 3.0 * unit;
        let inside = Rect::new(area.x + unit, area.y, area.width - 2.0 * unit, area.height);
        // How far the caret would be past the field's far inset, if the text did not slide.
        let slide = (caret_distance + 2.0 * inset - area.width).max(0.0);
        let has_letters = text.contains(char::is_alphabetic);
        if is_right_to_left(text) || (is_mirrored && !has_letters) {
            let start = area.right() - inset + slide;
            Self {
                inside,
                start,
                way: -1.0,
            }
        } else {
            let start = area.x + inset - slide;
            Self {
                inside,
                start,
                way: 1.0,
            }
        }
    }
}

/// The part of a text that comes before its caret.
pub fn before_caret(text: &str, letters_after_caret: usize) -> &str {
    let mut letters = text.chars();
    for _ in 0..letters_after_caret.min(text.len()) {
        letters.next_back();
    }
    letters.as_str()
}
