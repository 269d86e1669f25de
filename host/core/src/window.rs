//! What the game has asked of its window. The platform changes the real window to match.

use std::sync::Arc;

use kit::{UVec2, uvec2};

use crate::assets::Sheet;

/// The window as the game wants it. A game sets the same values again at each reload, so a platform
/// acts on a setting only when its value changes.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct WindowSettings {
    pub title: String,
    pub icon: Option<Arc<Sheet>>,
    /// In the units that the operating system measures windows in. On a high-DPI screen, one unit is
    /// more than a pixel.
    pub size: UVec2,
    pub fullscreen: FullscreenWish,
    pub has_cursor: bool,
    /// The number of updates left until text input is turned off. Text input is on only while the
    /// game reads text, since an input method for Japanese or Chinese swallows key presses to compose
    /// characters.
    pub text_input_updates_left: u32,
}

/// Whether the game wants to fill the screen. The player can leave fullscreen at any time, as with
/// Escape in a browser. A game that repeats its wish in every update must not force the player back.
#[derive(Clone, Default)]
pub struct FullscreenWish {
    /// True if the game last asked for fullscreen, and false for a window.
    pub is_wanted: bool,
    /// Counts the game's requests. Whenever this goes up, the platform applies `is_wanted`.
    pub request: u32,
    was_asked_last_update: bool,
    is_asked_this_update: bool,
}

impl FullscreenWish {
    /// Notes a call of `set_window_mode`. `is_update` says whether the game made the call in an update.
    ///
    /// Asking for a different mode is always a new request. Asking for the same mode again is a new
    /// request only in an update, and only if the previous update did not ask.
    pub(crate) fn ask_for(&mut self, is_wanted: bool, is_update: bool) {
        let is_asked_anew = is_update && !self.was_asked_last_update;
        if is_wanted != self.is_wanted || is_asked_anew {
            self.request += 1;
        }
        self.is_wanted = is_wanted;
        if is_update {
            self.is_asked_this_update = true;
        }
    }

    pub(crate) fn end_update(&mut self) {
        self.was_asked_last_update = self.is_asked_this_update;
        self.is_asked_this_update = false;
    }
}

impl WindowSettings {
    /// The settings as they are before a game has made any.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            icon: None,
            size: uvec2(1280, 720),
            fullscreen: FullscreenWish::default(),
            has_cursor: true,
            text_input_updates_left: 0,
        }
    }
}

/// The game's name, from the text of `game/name.txt`.
pub fn game_name(file: &str) -> &str {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    let text = file.trim_start_matches(BYTE_ORDER_MARK);
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| !line.is_empty()).unwrap_or("Game")
}
