//! What the game has asked of its window. The platform makes the real one follow.

use std::sync::Arc;

use kit::{UVec2, uvec2};

use crate::assets::Sheet;

/// A game makes these settings again at each reload, so a platform acts only on a change.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct WindowSettings {
    pub title: String,
    pub icon: Option<Arc<Sheet>>,
    /// In the system's units.
    pub size: UVec2,
    pub is_fullscreen: bool,
    pub has_cursor: bool,
    /// For how many more updates keys should also give text. Text is off at other times, since an
    /// input method for Japanese or Chinese swallows the keys that it composes with.
    pub text_updates: u32,
}

impl WindowSettings {
    /// The settings as they are before a game has made any.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            icon: None,
            size: uvec2(1280, 720),
            is_fullscreen: false,
            has_cursor: true,
            text_updates: 0,
        }
    }
}

/// The game's name, from the text of `game/name.txt`.
pub fn game_name(file: &str) -> &str {
    let mut lines = file.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.find(|line| !line.is_empty()).unwrap_or("Game")
}
