//! What each of a game's actions does to the engine.

use kit::UVec2;
use kit::abi::Action;
use kit::picture::Filter;

use super::Engine;
use crate::assets::MAX_SIDE;
use crate::described::DescribedType;
use crate::game::Function;

/// Reading the typed text turns text input on for this many updates. So text input stays on even for a
/// game that does not read the text in every update.
const TEXT_UPDATES: u32 = 30;

/// A longer title is cut to this many characters.
const MAX_TITLE: usize = 1000;

impl Engine {
    /// Carries out an action that the game has sent from `function`.
    pub(super) fn act(&mut self, action: Action, function: Function) {
        // A lasting setting, such as the title, is kept so that a new engine can be given it.
        self.settings.note(action);
        let window = &mut self.window;
        match action {
            // The engine has no use for these. They tell the code that has called the library about the
            // state, about the tunables, and about which keys the game has read.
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
                // The game's request to quit is ignored during a loop or a replay.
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
