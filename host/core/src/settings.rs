//! The lasting settings that a game has made, such as its window's title. The game may make them only
//! once, in `start`. So they are kept for any new engine that takes the game over, as in a new host.

use std::mem::discriminant;

use kit::UVec2;
use kit::abi::Action;
use serde::{Deserialize, Serialize};

/// The most recent setting of each kind.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Settings(Vec<Setting>);

/// An [`Action`] whose effect lasts. The action itself cannot be stored, since it is recorded by its
/// number in the callback table, and an edit to the kit may change that number.
#[derive(Clone, Serialize, Deserialize)]
enum Setting {
    Title(String),
    Icon(String),
    FallbackFonts(String),
    /// The size, and the number of a `Filter`.
    Resolution([u32; 2], u32),
    WindowSize([u32; 2]),
    /// 1 to fill the screen.
    Fullscreen(u32),
    /// 1 to show the mouse cursor.
    Cursor(u32),
    /// The file's name, and the volume.
    Music(String, f32),
    MasterVolume(f32),
    EffectsVolume(f32),
    MusicVolume(f32),
}

impl Settings {
    /// Keeps an action, if it is a setting.
    pub(crate) fn note(&mut self, action: Action) {
        let setting = match action {
            Action::Title { title } => Setting::Title(title.to_owned()),
            Action::Icon { image } => Setting::Icon(image.to_owned()),
            Action::FallbackFonts { names } => Setting::FallbackFonts(names.to_owned()),
            Action::Resolution { size, filter } => Setting::Resolution(size.to_array(), *filter),
            Action::WindowSize { size } => Setting::WindowSize(size.to_array()),
            Action::Fullscreen { is_on } => Setting::Fullscreen(*is_on),
            Action::Cursor { is_shown } => Setting::Cursor(*is_shown),
            Action::Music { name, volume, .. } => Setting::Music(name.to_owned(), *volume),
            Action::MasterVolume { volume } => Setting::MasterVolume(*volume),
            Action::EffectsVolume { volume } => Setting::EffectsVolume(*volume),
            Action::MusicVolume { volume } => Setting::MusicVolume(*volume),
            _ => return,
        };
        // The new setting replaces any earlier one of the same variant.
        let kind = discriminant(&setting);
        self.0.retain(|it| discriminant(it) != kind);
        self.0.push(setting);
    }

    /// Whether the game has given its window a title.
    pub(crate) fn has_title(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Setting::Title(_)))
    }

    /// Gives each setting to `act`, as the action that the game once sent. Music gets no fade.
    pub(crate) fn repeat(&self, mut act: impl FnMut(Action)) {
        for setting in &self.0 {
            match setting {
                Setting::Title(title) => act(Action::Title { title }),
                Setting::Icon(image) => act(Action::Icon { image }),
                Setting::FallbackFonts(names) => act(Action::FallbackFonts { names }),
                Setting::Resolution(size, filter) => act(Action::Resolution {
                    size: &UVec2::from(*size),
                    filter,
                }),
                Setting::WindowSize(size) => act(Action::WindowSize {
                    size: &UVec2::from(*size),
                }),
                Setting::Fullscreen(is_on) => act(Action::Fullscreen { is_on }),
                Setting::Cursor(is_shown) => act(Action::Cursor { is_shown }),
                Setting::Music(name, volume) => act(Action::Music {
                    name,
                    volume,
                    fade_seconds: &0.0,
                }),
                Setting::MasterVolume(volume) => act(Action::MasterVolume { volume }),
                Setting::EffectsVolume(volume) => act(Action::EffectsVolume { volume }),
                Setting::MusicVolume(volume) => act(Action::MusicVolume { volume }),
            }
        }
    }
}
