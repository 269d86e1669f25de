//! The window's settings. `load` is a good place to set them: it runs again after each reload, but
//! setting the same value twice does no harm.

use glam::UVec2;

use crate::picture::Filter;
use crate::{Context, Live};

/// How the picture is fitted to the window. Black bars fill what is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
pub enum Scaling {
    /// Scales by whole numbers, with hard edges: for pixel art.
    Crisp,
    /// Scales to fit, with filtering. Sprites are filtered too.
    Smooth,
    /// Scales to fit as `Smooth` does, but keeps the pixels sharp and even: for pixel art that should
    /// fill any window.
    Sharp,
}

/// Whether the game fills the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum WindowMode {
    Windowed,
    Fullscreen,
}

/// Whether the mouse cursor shows over the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Cursor {
    Shown,
    Hidden,
}

impl Context<'_> {
    /// Sets the size of the game's picture in pixels, whatever the size of the window. A game
    /// starts with 640 by 360 and `Scaling::Crisp`.
    pub fn set_resolution(&self, size: UVec2, scaling: Scaling) {
        let filter = match scaling {
            Scaling::Crisp => Filter::Nearest,
            Scaling::Smooth => Filter::Smooth,
            Scaling::Sharp => Filter::Sharp,
        };
        self.host.resolution(&size, &(filter as u32));
    }

    /// The window's size. It starts as 1280 by 720, and the player can change it.
    pub fn set_window_size(&self, size: UVec2) {
        self.host.window_size(&size);
    }

    /// Fills the screen, or goes back to a window. The player can also leave fullscreen by other means,
    /// and calling this in every update does not force fullscreen back on.
    /// [`crate::Input::is_fullscreen`] says which mode the window is really in.
    pub fn set_window_mode(&self, mode: WindowMode) {
        let is_on = u32::from(mode == WindowMode::Fullscreen);
        self.host.fullscreen(&is_on);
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
        let is_shown = u32::from(cursor == Cursor::Shown);
        self.host.cursor(&is_shown);
    }

    /// Gives the player of a shipped game a replay to send to you, as a panic would. The replay
    /// covers the last half minute or more. Call this when a key of your choice is pressed.
    pub fn report_bug(&self) {
        self.host.report(&());
    }

    /// Quits the game cleanly, once the host's current call into the game, such as `update`, has
    /// returned.
    pub fn quit(&self) {
        self.host.quit(&());
    }
}
