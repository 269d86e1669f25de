//! Paints a menu.
//!
//! Most sizes here are in the look's *units*. Multiplying by `layout.unit` turns them into pixels.

use std::borrow::Cow;

use kit::motion::Curve;
use kit::prelude::*;

use super::field::{FieldLayout, before_caret};
use super::layout::Layout;
use super::{Menu, Mode, Row, Value};
use crate::Look;
use crate::look::TEXT_SIZE;

/// How long a title takes to drop into place, in seconds.
const TITLE_DROP_TIME: f32 = 0.25;

/// A row never has room for more letters than this, so a longer text is cut before it is measured.
const MAX_LETTERS: usize = 256;

/// Paints one row.
struct RowPainter<'a, 'b> {
    menu: &'a Menu,
    look: &'a Look<'a>,
    layout: &'a Layout,
    canvas: &'a mut Canvas<'b>,
    is_chosen: bool,
    color: Color,
}

impl Menu {
    /// Draws the menu as its last update has left it.
    pub fn draw(&self, look: &Look, canvas: &mut Canvas) {
        if self.updates == 0 {
            return;
        }
        let layout = self.layout(look, canvas.viewport().resolution());
        canvas.rect(Rect::at(Vec2::ZERO, layout.screen), look.backdrop);
        self.draw_title(look, &layout, canvas);
        // A menu with no rows has no panel, unless the look gives the panel an area of its own.
        if self.count == 0 && look.area.is_none() {
            return;
        }
        look.draw_panel(layout.panel, canvas);
        canvas.with_clip(layout.list, |canvas| self.draw_rows(look, &layout, canvas));
        if let Some(scroll_bar) = layout.bar() {
            canvas.rect(scroll_bar, look.text.faded(0.15));
            canvas.rect(layout.thumb(scroll_bar, self.scroll), look.text);
        }
    }

    fn draw_title(&self, look: &Look, layout: &Layout, canvas: &mut Canvas) {
        let seconds = self.updates as f32 * STEP;
        // This goes from 0.0, with the title above its place, to 1.0 once the title has arrived.
        let arrival = Curve::Back.ease_out(seconds / TITLE_DROP_TIME);
        let lift = (1.0 - arrival) * 8.0 * layout.unit;
        let area = layout.title().moved(Vec2::NEG_Y * lift);
        let style = look.style(16.0 * layout.unit, look.accent, Align::Center);
        fitted_text(&self.title, area, style, canvas);
    }

    fn draw_rows(&self, look: &Look, layout: &Layout, canvas: &mut Canvas) {
        for (index, row) in (self.first_shown..).zip(&self.shown) {
            let area = layout.row(index, self.scroll);
            if !area.overlaps(layout.list) {
                continue;
            }
            let is_chosen = index == self.chosen;
            let mut painter = RowPainter {
                menu: self,
                look,
                layout,
                canvas,
                is_chosen,
                color: if is_chosen { look.accent } else { look.text },
            };
            painter.row(row, area);
        }
    }
}

impl<'a> RowPainter<'a, '_> {
    fn row(&mut self, Row { label, value }: &Row, area: Rect) {
        if self.is_chosen {
            self.canvas.rect(area, self.color.faded(0.15));
        }
        let layout = self.layout;
        let content = layout.content(area);
        let value_area = layout.value(area, label);
        let (label_align, detail_align) = if self.menu.is_right_to_left {
            (Align::Right, Align::Left)
        } else {
            (Align::Left, Align::Right)
        };
        let gap = 4.0 * layout.unit;

        // A detail or a toggle has a width of its own. The label gets whatever room the value leaves.
        let mut value_width = value_area.width;
        match value {
            Value::Nothing => {
                self.text(label, content, Align::Center);
                return;
            }
            Value::Detail(detail) => {
                // The label and the detail may each take the room that the other does not need.
                let beside_label = content.width - self.width_of(label) - gap;
                let room = beside_label.max(value_area.width);
                value_width = self.width_of(detail).min(room);
                self.text(detail, layout.end_of(content, room), detail_align);
            }
            Value::Toggle(is_on) => {
                value_width = 16.0 * layout.unit;
                self.toggle(*is_on, layout.end_of(content, value_width));
            }
            Value::Slider(fraction) => self.slider(*fraction, value_area),
            Value::Choice(name) => self.choice(name, value_area),
            Value::Field(text) => self.field(text, value_area),
        }
        let label_area = layout.start_of(content, content.width - value_width - gap);
        self.text(label, label_area, label_align);
    }

    fn toggle(&mut self, is_on: bool, area: Rect) {
        let unit = self.layout.unit;
        let track = self.band(area, 8.0);
        let inside = track.grown(-unit);
        if is_on {
            self.canvas.rect(track, self.color);
            let knob = self.layout.end_of(inside, inside.height);
            self.canvas.rect(knob, self.look.background);
        } else {
            self.canvas.rect(track, self.look.text.faded(0.2));
            let knob = self.layout.start_of(inside, inside.height);
            self.canvas.rect(knob, self.color.faded(0.7));
        }
    }

    fn slider(&mut self, fraction: f32, area: Rect) {
        let track = self.band(area, 2.0);
        let knob_width = 4.0 * self.layout.unit;
        // The filled part ends with the knob, so it is never narrower than the knob.
        let filled_width = (knob_width + (area.width - knob_width) * fraction).round();
        let filled = self.layout.start_of(track, filled_width);
        let knob = self.band(self.layout.end_of(filled, knob_width), 8.0);
        self.canvas.rect(track, self.look.text.faded(0.2));
        self.canvas.rect(filled, self.color);
        self.canvas.rect(knob, self.color);
    }

    fn choice(&mut self, name: &str, area: Rect) {
        let y = area.center().y;
        self.arrow(vec2(area.x, y), Vec2::NEG_X);
        self.arrow(vec2(area.right(), y), Vec2::X);
        let between_arrows = area.size() - vec2(12.0 * self.layout.unit, 0.0);
        let name_area = Rect::centered(area.center(), between_arrows);
        self.text(name, name_area, Align::Center);
    }

    /// Paints a text field, with a caret if its row is chosen.
    fn field(&mut self, text: &str, area: Rect) {
        let menu = self.menu;
        let unit = self.layout.unit;
        let background = self.band(area, 12.0);
        self.canvas.rect(background, self.look.text.faded(0.12));

        // In a row that is not chosen, the caret counts as being at the start, so the start is in view.
        let text_before_caret = if self.is_chosen {
            before_caret(text, menu.letters_after_caret)
        } else {
            ""
        };
        let caret_distance = self.width_of(text_before_caret);
        let field = FieldLayout::new(area, unit, text, caret_distance, menu.is_right_to_left);
        let align = if field.x_direction < 0.0 {
            Align::Right
        } else {
            Align::Left
        };
        let style = self.style(align);
        let top = text_top(area, style, self.canvas);
        self.canvas.with_clip(field.inside, |canvas| {
            canvas.text(text, vec2(field.start, top), style);
        });

        let x_at = |distance: f32| (field.start + field.x_direction * distance).round();
        if self.is_chosen && menu.mode == Mode::Spelling {
            // The player is picking letters with a gamepad. Two arrows mark the letter that is being
            // changed, which is the one before the caret.
            let letter_start = self.width_of(before_caret(text_before_caret, 1));
            let x = x_at(letter_start.midpoint(caret_distance));
            self.arrow(vec2(x, area.y), Vec2::NEG_Y);
            self.arrow(vec2(x, area.bottom()), Vec2::Y);
        } else if self.is_chosen {
            let caret = Rect::new(x_at(caret_distance), area.y, unit, area.height);
            self.canvas.rect(self.band(caret, 10.0), self.look.text);
        }
    }

    fn arrow(&mut self, tip: Vec2, direction: Vec2) {
        let back = -3.0 * self.layout.unit * direction;
        // The 1.1 makes the arrow a little wider. Without it, the edges would run at exactly 45 degrees,
        // through pixels' centres, and the arrow would come out lopsided.
        let across = 1.1 * back.perp();
        let corners = [tip, tip + back + across, tip + back - across];
        self.canvas.polygon(&corners, self.color);
    }

    /// A horizontal strip across the middle of an area, this many units high.
    fn band(&self, area: Rect, units: f32) -> Rect {
        let height = (units * self.layout.unit).round();
        let y = (area.center().y - height / 2.0).round();
        Rect::new(area.x, y, area.width, height)
    }

    fn text(&mut self, text: &str, area: Rect, align: Align) {
        fitted_text(text, area, self.style(align), self.canvas);
    }

    fn width_of(&self, text: &str) -> f32 {
        let style = self.style(Align::Left);
        self.canvas.assets().text_size(first_line(text), style).x
    }

    fn style(&self, align: Align) -> TextStyle<'a> {
        let size = TEXT_SIZE * self.layout.unit;
        self.look.style(size, self.color, align)
    }
}

/// Draws one line of text in an area. A line that is too wide is cut short, and ends with an ellipsis.
fn fitted_text(text: &str, area: Rect, style: TextStyle, canvas: &mut Canvas) {
    if text.is_empty() {
        return;
    }
    let x = match style.align {
        Align::Left => area.x,
        Align::Center => area.center().x,
        Align::Right => area.right(),
    };
    let position = vec2(x, text_top(area, style, canvas));
    let line = shortened(text, area.width, style, canvas.assets());
    canvas.text(&line, position, style);
}

/// Returns the whole text if it is one line that fits `width`. Otherwise, returns the start of its first
/// line and an ellipsis, keeping as many letters as will fit.
fn shortened<'a>(text: &'a str, width: f32, style: TextStyle, assets: Assets) -> Cow<'a, str> {
    let fits = |line: &str| assets.text_size(line, style).x <= width;
    let line = first_line(text);
    if line == text && fits(line) {
        return text.into();
    }
    let with_ellipsis = |end: usize| format!("{}…", line[..end].trim_end());
    // Search all the places where the line could be cut, for the last one at which it still fits.
    let mut ends: Vec<usize> = line.char_indices().map(|(start, _)| start).collect();
    ends.push(line.len());
    let fitting_count = ends.partition_point(|&end| fits(&with_ellipsis(end)));
    let last_fitting_end = ends[fitting_count.saturating_sub(1)];
    with_ellipsis(last_fitting_end).into()
}

/// A text's first line, cut off after [`MAX_LETTERS`].
fn first_line(text: &str) -> &str {
    let end = match text.char_indices().nth(MAX_LETTERS) {
        Some((offset, _)) => offset,
        None => text.len(),
    };
    text[..end].lines().next().unwrap_or_default()
}

/// Where a line's top goes, for the line to be in the middle of an area.
fn text_top(area: Rect, style: TextStyle, canvas: &Canvas) -> f32 {
    let height = canvas.assets().text_size(" ", style).y;
    (area.center().y - height / 2.0).round()
}
