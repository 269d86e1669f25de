//! How menus and words look.

use shared::prelude::*;
use shared::ui::{Direction, Look, Panel};

use crate::lang::Lang;

pub const GOLD: Color = Color::hex(0xf0d040);
pub const CREAM: Color = Color::hex(0xe8e0d0);

pub const LOOK: Look = Look {
    font: Some("fonts/text.ttf"),
    text_size: Some(14.0),
    text: CREAM,
    accent: GOLD,
    backdrop: Color::rgba(12, 10, 20, 204),
    panel: Some(Panel::new("panel.png", 4.0)),
    area: Some(Rect::new(134.0, 104.0, 372.0, 194.0)),
    move_sound: Some("twig.wav"),
    ..Look::DEFAULT
};

pub fn look<'a>(lang: &Lang, prompt: &'a str) -> Look<'a> {
    let direction = if lang.is_rtl {
        Direction::RightToLeft
    } else {
        Direction::LeftToRight
    };
    Look {
        direction,
        prompt,
        ..LOOK
    }
}
