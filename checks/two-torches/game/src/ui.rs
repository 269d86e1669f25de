//! The widgets: a scrolling list with sliders, and a text box.

use shared::prelude::*;
use shared::state::*;

use crate::controls::{MenuInput, repeats};
use crate::lang::Lang;
use crate::tween;

pub const GOLD: Color = Color::hex(0xf0d040);
pub const CREAM: Color = Color::hex(0xe8e0d0);
pub const AREA: Rect = Rect::new(140.0, 110.0, 360.0, 182.0);
const ROW: f32 = 26.0;

pub enum Value {
    None,
    Text(String),
    Slider(f32),
}

pub struct Row(pub String, pub Value);

pub fn style(size: f32, color: Color, align: Align) -> TextStyle<'static> {
    TextStyle {
        font: Some("fonts/text.ttf"),
        size,
        color,
        align,
    }
}

pub fn panel(area: Rect, canvas: &mut Canvas) {
    canvas.nine_slice(Sprite::new("panel.png", area.center()), area.size(), 4.0);
}

fn row_area(list: &ListBox, row: usize) -> Rect {
    Rect::new(
        AREA.x,
        AREA.y + ROW * row as f32 - list.scroll.round(),
        AREA.width - 8.0,
        ROW,
    )
}

fn track(area: Rect, is_rtl: bool) -> Rect {
    let x = if is_rtl {
        area.x + 10.0
    } else {
        area.right() - 130.0
    };
    Rect::new(x, area.center().y - 2.0, 120.0, 4.0)
}

/// Moves the choice and scrolls. Returns the row that was chosen.
pub fn list(
    list: &mut ListBox,
    rows: usize,
    menu: MenuInput,
    input: &Input,
    cx: &Context,
) -> Option<usize> {
    if rows == 0 {
        return None;
    }
    let before = list.row;
    list.row = (list.row.min(rows - 1) as i32 + menu.step.y).rem_euclid(rows as i32) as usize;
    if menu.step.y != 0 {
        let top = ROW * list.row as f32;
        list.target = list.target.clamp(top + ROW - AREA.height, top);
    }
    let most = (ROW * rows as f32 - AREA.height).max(0.0);
    list.target = (list.target - input.mouse.wheel.y * ROW).clamp(0.0, most);
    list.scroll += (list.target - list.scroll) * tween::chase(18.0);
    let mouse = input.mouse.position;
    let hovered =
        (0..rows).find(|&row| AREA.contains(mouse) && row_area(list, row).contains(mouse));
    let clicked = hovered.is_some() && input.mouse.pressed(MouseButton::Left);
    if menu.mouse_moved || clicked {
        list.row = hovered.unwrap_or(list.row);
    }
    if list.row != before {
        cx.play("twig.wav");
    }
    (menu.accept || clicked).then_some(list.row)
}

pub fn slide(value: &mut f32, list: &ListBox, menu: MenuInput, is_rtl: bool, input: &Input) {
    let track = track(row_area(list, list.row), is_rtl);
    *value += 0.1 * menu.step.x as f32;
    if input.mouse.held(MouseButton::Left) && track.grown(10.0).contains(input.mouse.position) {
        *value = (input.mouse.position.x - track.x) / track.width;
    }
    *value = value.clamp(0.0, 1.0);
}

pub fn draw_list(list: &ListBox, rows: &[Row], lang: &Lang, canvas: &mut Canvas) {
    panel(AREA.grown(6.0), canvas);
    canvas.with_clip(AREA, |canvas| {
        for (index, Row(label, value)) in rows.iter().enumerate() {
            let area = row_area(list, index);
            let color = if index == list.row { GOLD } else { CREAM };
            if index == list.row {
                canvas.rect(area, GOLD.faded(0.12));
            }
            let left = (vec2(area.x + 10.0, area.y + 4.0), Align::Left);
            let right = (vec2(area.right() - 10.0, area.y + 4.0), Align::Right);
            let (first, last) = if lang.is_rtl {
                (right, left)
            } else {
                (left, right)
            };
            canvas.text(label, first.0, style(15.0, color, first.1));
            match value {
                Value::None => {}
                Value::Text(text) => canvas.text(text, last.0, style(15.0, color, last.1)),
                Value::Slider(part) => {
                    let track = track(area, lang.is_rtl);
                    canvas.rect(track, CREAM.faded(0.25));
                    canvas.rect(
                        Rect {
                            width: track.width * part,
                            ..track
                        },
                        color,
                    );
                }
            }
        }
    });
    let shown = AREA.height / (ROW * rows.len() as f32);
    if shown < 1.0 {
        let top = AREA.y + list.scroll * shown;
        canvas.rect(
            Rect::new(AREA.right() - 4.0, top, 4.0, AREA.height * shown),
            CREAM,
        );
    }
}

/// One line of text, with a caret that is a byte offset.
pub fn text_box(
    text: &mut String,
    caret: &mut usize,
    nav: &mut Nav,
    menu: MenuInput,
    input: &Input,
) {
    let before = |text: &str, at: usize| text[..at].chars().next_back().map_or(0, char::len_utf8);
    let after = |text: &str, at: usize| text[at..].chars().next().map_or(0, char::len_utf8);
    for letter in input.typed().chars() {
        if text.chars().count() < 14 && !letter.is_control() {
            text.insert(*caret, letter);
            *caret += letter.len_utf8();
        }
    }
    let is_down = input.held(Key::Backspace) || input.pressed(Key::Backspace);
    nav.backspace_frames = if is_down { nav.backspace_frames + 1 } else { 0 };
    if repeats(nav.backspace_frames) && *caret > 0 {
        *caret -= before(text, *caret);
        text.remove(*caret);
    }
    if input.pressed(Key::Delete) && *caret < text.len() {
        text.remove(*caret);
    }
    match menu.step.x {
        -1 => *caret -= before(text, *caret),
        1 => *caret += after(text, *caret),
        _ => {}
    }
}

pub fn draw_text_box(text: &str, caret: usize, clock: f32, canvas: &mut Canvas) {
    let (area, style) = (
        Rect::new(190.0, 160.0, 260.0, 36.0),
        style(20.0, CREAM, Align::Left),
    );
    panel(area, canvas);
    let at = area.top_left() + vec2(10.0, 6.0);
    canvas.text(text, at, style);
    if clock.fract() < 0.6 {
        let x = at.x + canvas.assets().text_size(&text[..caret], style).x;
        canvas.rect(Rect::new(x, at.y, 1.0, 24.0), GOLD);
    }
}
