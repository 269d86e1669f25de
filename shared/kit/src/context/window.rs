//! The window. Setting what is set already does nothing, so `load` is a good place for these.

use glam::UVec2;

use crate::picture::Filter;
use crate::{Context, Live};

/// How the picture is fitted to the window. Either way, black bars fill what is left.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(u8)]
pub enum Scaling {
    /// By whole numbers, with hard edges: for pixel art.
    Crisp,
    /// To fit, with filtering. Sprites are filtered too.
    Smooth,
}

/// Whether the game fills the screen.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum WindowMode {
    Windowed,
    Fullscreen,
}

/// Whether the mouse cursor shows over the window.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Cursor {
    Shown,
    Hidden,
}

impl Context<'_> {
    /// The size of the game's picture in pixels, whatever the window's. It starts as 640 by 360, crisp.
    pub fn set_resolution(&self, size: UVec2, scaling: Scaling) {
        let filter = match scaling {
            Scaling::Crisp => Filter::Nearest,
            Scaling::Smooth => Filter::Smooth,
        };
        self.host.resolution(&size, &(filter as u32));
    }

    /// The same for pixel art that should fill any window: the picture is scaled to fit, not only by
    /// whole numbers, and its pixels stay sharp and even.
    pub fn set_sharp_resolution(&self, size: UVec2) {
        self.host.resolution(&size, &(Filter::Sharp as u32));
    }

    /// The window's size. It starts as 1280 by 720, and the player can change it.
    pub fn set_window_size(&self, size: UVec2) {
        self.host.window_size(&size);
    }

    /// Fills the screen, or goes back to a window.
    pub fn set_window_mode(&self, mode: WindowMode) {
        self.host
            .fullscreen(&u32::from(mode == WindowMode::Fullscreen));
    }

    /// The window's title. It starts as the name in `game/name.txt`.
    pub fn set_title(&self, title: &str) {
        self.host.title(title);
    }

    /// The window's icon: a picture in `game/assets/`.
    pub fn set_icon(&self, image: &str) {
        self.host.icon(image);
    }

    /// Shows or hides the mouse cursor.
    pub fn set_cursor(&self, cursor: Cursor) {
        self.host.cursor(&u32::from(cursor == Cursor::Shown));
    }

    /// Gives the player of a shipped game a replay of its last half minute or more, to send to you,
    /// as a panic would. Call it when a key of your choice is pressed.
    pub fn report_bug(&self) {
        self.host.report(&());
    }

    /// Ends the run in good order, once this call has returned.
    pub fn quit(&self) {
        self.host.quit(&());
    }
}
