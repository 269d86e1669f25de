//! How menus and touch buttons look and sound.

use kit::picture::Border;
use kit::prelude::*;

/// A look with no `text_size` is designed for this resolution. At a larger resolution, the look is
/// scaled up by a whole number.
const SMALL_SCREEN: Vec2 = vec2(320.0, 180.0);

/// The size of a row's text, in the look's units; see [`Look::unit`].
pub(crate) const TEXT_SIZE: f32 = 8.0;

/// How menus and touch buttons look and sound. Give the same look to `update` and to `draw`.
///
/// ```
/// # extern crate kit as shared; use kit_ui::Look; use shared::prelude::*;
/// const LOOK: Look = Look { accent: Color::CYAN, move_sound: Some("tick.wav"), ..Look::DEFAULT };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look<'a> {
    /// A TTF or OTF in `game/assets/`, or `None` for the built-in pixel font.
    pub font: Option<&'a str>,
    /// The size of the rows' text. All other sizes are in proportion to it. With `None`, the size depends
    /// on the resolution: it is 8 at 320 by 180, and 32 at 1280 by 720.
    pub text_size: Option<f32>,
    /// The colour of a row's text.
    pub text: Color,
    /// The colour of the chosen row and of the title.
    pub accent: Color,
    /// The colour of a touch button, and of the panel behind the rows when `panel` is `None`.
    pub background: Color,
    /// The colour that is drawn over the whole game, behind the menu.
    pub backdrop: Color,
    /// A picture for the panel.
    pub panel: Option<Panel<'a>>,
    /// Where the panel is. With `None` it is centred, and only as tall as its rows need.
    pub area: Option<Rect>,
    /// Which side the labels are on.
    pub direction: Direction,
    /// Plays when the player moves to another row, or changes a value.
    pub move_sound: Option<&'a str>,
    /// Plays when a button is pressed.
    pub accept_sound: Option<&'a str>,
    /// What a row says while it waits for a key to bind.
    pub prompt: &'a str,
    /// The letters to choose from when the player fills in a text field with a gamepad.
    pub alphabet: &'a str,
}

/// A picture that is stretched as by `canvas.nine_slice`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panel<'a> {
    /// A picture in `game/assets/`.
    pub image: &'a str,
    /// The edges that are not stretched.
    pub border: Border,
}

/// Which way a menu reads. A menu that reads from right to left is mirrored as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Live)]
pub enum Direction {
    /// The menu reads the same way as its title's language. With no title, its first row's label decides.
    Automatic,
    /// Labels are on the left.
    LeftToRight,
    /// Labels are on the right.
    RightToLeft,
}

impl<'a> Look<'a> {
    /// Cream and amber on a dark blue, with no sounds.
    pub const DEFAULT: Self = Self {
        font: None,
        text_size: None,
        text: Color::hex(0xfff1d6),
        accent: Color::hex(0xffb347),
        background: Color::hex(0x1a1230),
        backdrop: Color::rgba(8, 5, 18, 170),
        panel: None,
        area: None,
        direction: Direction::Automatic,
        move_sound: None,
        accept_sound: None,
        prompt: "Press a key",
        alphabet: "ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdefghijklmnopqrstuvwxyz0123456789",
    };

    /// Makes a text style that uses this look's font.
    pub fn style(&self, size: f32, color: Color, align: Align) -> TextStyle<'a> {
        TextStyle {
            font: self.font,
            size,
            color,
            align,
        }
    }

    /// Draws an empty panel, such as one to put behind a line of dialogue.
    pub fn draw_panel(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(Panel { image, border }) = self.panel {
            canvas.nine_slice(Sprite::new(image, area.center()), area.size(), border);
        } else {
            let unit = self.unit(canvas.viewport().resolution());
            canvas.rect(area, self.background);
            canvas.rect_outline(area, unit, self.background.lerp(self.text, 0.3));
        }
    }

    /// The look's unit of length, in pixels: an eighth of the text's size. Every gap and line is
    /// measured in these units.
    pub(crate) fn unit(&self, screen: Vec2) -> f32 {
        match self.text_size {
            Some(size) if size > 0.0 => size / TEXT_SIZE,
            _ => (screen / SMALL_SCREEN).min_element().floor().max(1.0),
        }
    }
}

impl Default for Look<'_> {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl<'a> Panel<'a> {
    /// A panel with the same border all round.
    pub const fn new(image: &'a str, border: f32) -> Self {
        let border = Border::new(border, border, border, border);
        Self { image, border }
    }
}

/// Whether a text's first letter is of a script that runs from right to left, such as Arabic.
pub(crate) fn is_right_to_left(text: &str) -> bool {
    let first = text.chars().find(|it| it.is_alphabetic());
    // The first range has Unicode's blocks from Hebrew to extended Arabic. The other two have the
    // presentation forms of Hebrew and Arabic, such as ligatures.
    matches!(
        first,
        Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}')
    )
}
