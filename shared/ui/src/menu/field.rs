//! The menu's text field: a row with a line of text that the player edits. A "letter" here is any `char`.

use kit::input::Device;
use kit::prelude::*;

use super::{MenuAction, Mode, Request, Rows, Value, play};
use crate::look::{TEXT_SIZE, is_right_to_left};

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
    pub x_direction: f32,
}

impl Rows<'_> {
    /// A line of text, which the player can type in while its row is chosen. A phone shows its keyboard.
    ///
    /// With a gamepad, the player spells the text letter by letter. The South button begins and ends the
    /// spelling, up and down change a letter, and the West button deletes one.
    ///
    /// Returns whether the player has confirmed the text, with Return or South.
    pub fn text(&mut self, label: &str, text: &mut String, max_letters: usize) -> bool {
        let mut is_confirmed = false;
        if self.is_new_row_chosen(label) {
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

    /// Applies this update's input to the text. Returns whether the text has been confirmed.
    fn edit(&mut self, editor: &mut Editor, request: Request, is_right_to_left: bool) -> bool {
        // 1 is a step towards the end of the text, and -1 is a step towards its start.
        let forwards = if is_right_to_left {
            -request.step.x
        } else {
            request.step.x
        };
        let uses_gamepad = self.input.last_device() == Device::Gamepad;
        // Text arrives only while the game keeps calling `typed`, so call it before any early return.
        let typed = self.input.typed();
        // A fresh menu ignores its first update's input.
        if self.menu.is_new() {
            return false;
        }
        if !uses_gamepad {
            // While there is text, Delete is for its letters and must not erase the whole row.
            if !editor.letters.is_empty() {
                self.request.erase = false;
            }
            editor.type_in(typed, self.input);
            editor.move_caret(forwards);
            return self.input.pressed(Key::Return) || self.input.pressed(Key::KeypadEnter);
        }

        let alphabet: Vec<char> = self.look.alphabet.chars().collect();
        if self.menu.mode == Mode::Spelling {
            let wants_erase = self.menu.navigation.repeated(MenuAction::Erase);
            editor.spell(ivec2(forwards, request.step.y), wants_erase, &alphabet);
            // Spelling goes on until the player accepts or goes back.
            self.stays_busy = !request.accept && !request.back;
            return request.accept;
        }
        if request.accept {
            self.menu.mode = Mode::Spelling;
            self.stays_busy = true;
            if editor.letters.is_empty() {
                // A step forwards adds the first letter, so that there is one to change.
                let wants_erase = false;
                editor.spell(IVec2::X, wants_erase, &alphabet);
            }
        }
        false
    }

    /// Where a click at `x` puts the caret, as the number of letters that come before it.
    fn caret_nearest(&self, x: f32, label: &str, text: &str) -> usize {
        let unit = self.layout.unit;
        let style = self.look.style(TEXT_SIZE * unit, Color::WHITE, Align::Left);
        let width_of = |part: &str| self.cx.assets().text_size(part, style).x;
        let caret_distance = width_of(before_caret(text, self.menu.letters_after_caret));
        let area = self.value_area(label);
        let is_mirrored = self.menu.is_right_to_left;
        let field = FieldLayout::new(area, unit, text, caret_distance, is_mirrored);
        let distance = (x - field.start) * field.x_direction;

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

    /// Edits with a gamepad. `step.x` moves the caret, and adds a letter if the caret would pass the end.
    /// `step.y` changes the letter before the caret to the next or the previous one in the alphabet.
    fn spell(&mut self, step: IVec2, wants_erase: bool, alphabet: &[char]) {
        let Some(&first) = alphabet.first() else {
            return;
        };
        if wants_erase {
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
            let wrapped = wanted.rem_euclid(alphabet.len() as i32);
            *letter = alphabet[wrapped as usize];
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
    /// Places a text in the field `area`. A text that is too wide slides along, so that the caret stays
    /// in view.
    ///
    /// `unit` is the size of one of the look's units, in pixels. `caret_distance` is the width of the
    /// text before the caret. `is_mirrored` says that the menu reads from right to left. That matters
    /// only for a text with no direction of its own, such as a number.
    pub fn new(area: Rect, unit: f32, text: &str, caret_distance: f32, is_mirrored: bool) -> Self {
        // The gap between each end of the field and the text.
        let inset = 3.0 * unit;
        let inside = Rect::new(area.x + unit, area.y, area.width - 2.0 * unit, area.height);
        // How far the text must slide to keep the caret out of the gap at the far end.
        let slide = (caret_distance + 2.0 * inset - area.width).max(0.0);
        let has_own_direction = text.contains(char::is_alphabetic);
        if is_right_to_left(text) || (is_mirrored && !has_own_direction) {
            let start = area.right() - inset + slide;
            Self {
                inside,
                start,
                x_direction: -1.0,
            }
        } else {
            let start = area.x + inset - slide;
            Self {
                inside,
                start,
                x_direction: 1.0,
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
