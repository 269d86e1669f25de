//! What each of a game's actions does to the engine.

use kit::UVec2;
use kit::abi::Action;
use kit::picture::Filter;

use super::Engine;
use crate::assets::MAX_SIDE;
use crate::described::DescribedType;
use crate::game::Function;

/// Text input stays on for this many updates after the game has read the typed text, in case the game
/// does not read it in every update.
const TEXT_UPDATES: u32 = 30;

/// A longer title is cut to this many characters.
const MAX_TITLE: usize = 1000;

impl Engine {
    /// Carries out an action that the game has sent from `function`.
    pub(super) fn act(&mut self, action: Action, function: Function) {
        self.settings.note(action);
        let window = &mut self.window;
        match action {
            // These describe the state, the tunables and the keys that the game has read. They are meant
            // for the library's caller, and the engine has no use for them.
            Action::Described { .. }
            | Action::Tunable { .. }
            | Action::ReadKeys { .. }
            | Action::TunableType { .. }
            | Action::SerdeRefused { .. } => {}
            Action::Warn { message } => self.warnings.warn(message.to_owned()),
            Action::Parsed {
                name,
                parser,
                files,
                version,
            } => {
                self.parsed
                    .succeeded(name, parser, files, *version, &mut self.assets);
            }
            Action::ParseFailed {
                name,
                parser,
                files,
                message,
            } => {
                self.parsed
                    .failed(name, parser, files, message, &mut self.assets);
            }
            Action::Play { name, sound } => self.audio.play(name, *sound, &mut self.assets),
            Action::KeepPlaying {
                name,
                sound,
                options,
            } => self.audio.keep_playing(name, *sound, *options),
            Action::Music {
                name,
                volume,
                fade_seconds,
            } => self.audio.set_music(name, *volume, *fade_seconds),
            Action::MasterVolume { volume } => self.audio.master_volume = *volume,
            Action::EffectsVolume { volume } => self.audio.effects_volume = *volume,
            Action::MusicVolume { volume } => self.audio.music_volume = *volume,
            Action::Title { title } => window.title = title.chars().take(MAX_TITLE).collect(),
            Action::Icon { image } => window.icon = Some(self.assets.image(image)),
            Action::Resolution { size, filter } => {
                let filter = Filter::from_number(*filter);
                if let Err(error) = self.frame.set_resolution(*size, filter) {
                    let warning = format!("cannot set the resolution: {error}");
                    self.warnings.warn(warning);
                }
            }
            Action::FallbackFonts { names } => {
                let names = names.lines().map(str::to_owned).collect();
                self.set_fallback_fonts(names);
            }
            Action::ReadInput { .. } => self.has_read_input = true,
            Action::ReadBetween { .. } => self.has_read_between = true,
            Action::WindowSize { size } => {
                window.size = size.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE))
            }
            Action::Fullscreen { is_on } => {
                let is_update = function == Function::Update;
                window.fullscreen.ask_for(*is_on != 0, is_update);
            }
            Action::Cursor { is_shown } => window.has_cursor = *is_shown != 0,
            Action::TextInput { .. } => window.text_input_updates_left = TEXT_UPDATES,
            Action::Report { .. } => self.wants_report = true,
            Action::Quit { .. } => {
                if !self.ignores_quit {
                    self.wants_to_quit = true;
                }
            }
            Action::Save {
                name,
                json,
                defaults,
                value,
            } => self
                .saves
                .write(name, DescribedType { json, defaults }, value),
            Action::DeleteSave { name } => self.saves.delete(name),
            Action::SaveDecoded {
                name,
                json,
                defaults,
                given,
                decoded,
                refusals,
            } => {
                let of_type = DescribedType { json, defaults };
                self.saves
                    .note_decoded(name, of_type, given, decoded, refusals);
            }
        }
    }
}
