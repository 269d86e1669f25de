//! Has the system's text input on only while something takes text, since an input method for
//! Japanese or Chinese swallows the keys that it composes with, WASD among them.

use sdl2::VideoSubsystem;
use sdl2::keyboard::TextInputUtil;

/// It stays on for this many updates after the game last read `typed()`, in case it does not read
/// in every one.
const LINGER: u32 = 30;

/// Who wants text.
pub struct TextInput {
    system: TextInputUtil,
    updates_left: u32,
    has_text_box: bool,
}

impl TextInput {
    pub(super) fn new(video: &VideoSubsystem) -> Self {
        let input = Self {
            system: video.text_input(),
            updates_left: 0,
            has_text_box: false,
        };
        // SDL starts with it on.
        input.apply();
        input
    }

    /// An update has run.
    pub fn note_update(&mut self) {
        self.updates_left = self.updates_left.saturating_sub(1);
        self.apply();
    }

    /// The game has read what is typed.
    pub fn note_reading(&mut self) {
        self.updates_left = LINGER;
        self.apply();
    }

    /// Whether the host has a text box of its own that is being typed in.
    pub fn set_text_box(&mut self, has_text_box: bool) {
        self.has_text_box = has_text_box;
        self.apply();
    }

    fn apply(&self) {
        match (
            self.updates_left > 0 || self.has_text_box,
            self.system.is_active(),
        ) {
            (true, false) => self.system.start(),
            (false, true) => self.system.stop(),
            _ => {}
        }
    }
}
