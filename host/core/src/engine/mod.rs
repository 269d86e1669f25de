//! [`Engine`] is the host's side of the callback table. It carries out the game's actions, answers its
//! questions and keeps its drawings.

mod actions;
mod answers;

use kit::abi::{DrawInput, tidy_name};
use kit::input::WaitingChanges;
use kit::viewport::Viewport;
use kit::{Live, Mouse, Rect, Vec2};
use store::migrate::OldValues;

use crate::assets::parsed::ParsedFiles;
use crate::assets::{self, AssetFiles, Assets};
use crate::audio::Audio;
use crate::draw::{Frame, GameArea};
use crate::game::{CallOutput, Circumstances, Function, MAX_DRAW_CALLS};
use crate::saves::{SaveStorage, Saves};
use crate::say::Warnings;
use crate::settings::Settings;
use crate::text::Typesetter;
use crate::window::WindowSettings;

/// All that a game's callbacks act on.
#[allow(missing_docs)]
pub struct Engine {
    pub assets: Assets,
    pub audio: Audio,
    pub frame: Frame,
    pub saves: Saves,
    pub typesetter: Typesetter,
    pub window: WindowSettings,
    /// The part of the window that the game has. This is `None` if there is no real window, and then
    /// [`Engine::game_area`] uses the window size that the game asked for.
    pub real_game_area: Option<GameArea>,
    /// The mouse as it is now, for `draw`.
    pub(crate) mouse: Mouse,
    /// What `cx.seed()` gives.
    pub seed: u64,
    /// Whether the last `draw` read its [`DrawInput`]. If so, the picture depends on that input.
    pub has_read_input: bool,
    /// Where the coming picture lies between two updates. At 0.0 it shows things as they were before the
    /// last update, and at 1.0 as they are now.
    pub between: f32,
    /// Whether the last `draw` read `between`. If so, the host draws at every refresh of the screen.
    pub has_read_between: bool,
    /// Whether the game or its player has asked to quit.
    pub wants_to_quit: bool,
    /// This is set during a loop or a replay, where the game's request to quit is ignored.
    pub ignores_quit: bool,
    /// Whether the game has asked for a *report*, which is a replay file of the recent play. This stays
    /// set until the platform has written the file.
    pub wants_report: bool,
    /// Goes up whenever earlier answers to the game's questions may be out of date.
    answers_version: u64,
    /// The values for `cx.old`. They are there only during the `load` after a migration.
    old_values: Option<OldValues>,
    /// What the host knows of the assets that the game parses itself.
    parsed: ParsedFiles,
    /// The changed assets that no update has been told of yet.
    pub changed_assets: WaitingChanges,
    settings: Settings,
    /// Whether a call has ever gone past the limit on callbacks. Only the first such call gets a warning.
    was_cut: bool,
    warnings: Warnings,
}

impl Engine {
    /// Makes an engine for the game with this name.
    pub fn new(name: &str, assets: Assets, saves: Box<dyn SaveStorage>) -> Self {
        Self {
            assets,
            audio: Audio::default(),
            frame: Frame::default(),
            saves: Saves::new(saves),
            typesetter: Typesetter::default(),
            window: WindowSettings::new(name),
            real_game_area: None,
            mouse: Mouse::fresh(),
            seed: 0,
            has_read_input: false,
            between: 1.0,
            has_read_between: false,
            wants_to_quit: false,
            ignores_quit: false,
            wants_report: false,
            answers_version: 0,
            old_values: None,
            parsed: ParsedFiles::default(),
            changed_assets: WaitingChanges::default(),
            settings: Settings::default(),
            was_cut: false,
            warnings: Warnings::default(),
        }
    }

    /// The lasting settings that the game has made so far, such as its title and its resolution.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Applies the settings that the game made in another engine, as if its `load` had just made them.
    pub fn restore_settings(&mut self, settings: &Settings) {
        settings.repeat(|action| self.act(action, Function::Load));
    }

    /// Like [`Engine::restore_settings`], for an engine that has already run a game. The settings that
    /// can change what an update sees, such as the resolution, go back to their defaults first.
    pub fn replace_settings(&mut self, settings: &Settings) {
        self.settings = Settings::default();
        self.window = WindowSettings::new(&self.window.title);
        self.frame = Frame::default();
        self.set_fallback_fonts(Vec::new());
        self.restore_settings(settings);
    }

    fn set_fallback_fonts(&mut self, names: Vec<String>) {
        let are_new = self.typesetter.set_fallbacks(names);
        if are_new {
            self.outdate_answers_and_picture();
        }
    }

    /// Sets the window's title to the game's new name, unless the game has set a title itself.
    pub fn set_game_name(&mut self, name: &str) {
        if !self.settings.has_title() {
            name.clone_into(&mut self.window.title);
        }
    }

    /// Takes in the assets that have finished loading, and reports those that reloaded or failed.
    pub fn poll_assets(&mut self) -> Vec<assets::AssetReport> {
        self.assets.take_reports()
    }

    /// Reloads the assets in `names`, which have been saved, added or deleted. `files` is the new list
    /// of all the assets.
    pub fn reload_assets(&mut self, files: AssetFiles, names: Vec<String>) {
        let names: Vec<String> = names.iter().map(|it| tidy_name(it).into()).collect();
        self.assets.reload(files, &names);
        self.typesetter.forget_layouts();
        self.outdate_answers_and_picture();
        // The game sees the version as a `u32`, so changes are noted under that form of it.
        let version = self.answers_version as u32;
        let dependent_assets = self.parsed.note_changes(&names, version);
        for name in names.iter().chain(&dependent_assets) {
            self.changed_assets.add(name);
        }
    }

    /// Clears the errors of the game's asset parsers. Call this when a new library takes over, since its
    /// parsers may be different.
    pub fn forget_parse_errors(&mut self) {
        self.parsed.forget_errors(&mut self.assets);
    }

    /// The part of the window that the game has.
    pub fn game_area(&self) -> GameArea {
        self.real_game_area.unwrap_or(GameArea {
            rect: Rect::at(Vec2::ZERO, self.window.size.as_vec2()),
            shares_window: false,
        })
    }

    /// Where the game's picture lies within [`Engine::game_area`].
    pub fn viewport(&self) -> Viewport {
        self.frame.viewport(self.game_area())
    }

    /// The mouse and the viewport, as `draw` should see them.
    pub fn draw_input(&self) -> DrawInput {
        let mut mouse = self.mouse;
        // `draw` sees where the mouse is and what is held. Clicks and the wheel are for `update`.
        mouse.end_step();
        let viewport = self.viewport();
        DrawInput { mouse, viewport }
    }

    /// Changes whenever the game should ask its questions again.
    pub fn answers_version(&self) -> u64 {
        self.answers_version
    }

    /// What a call into the game must know of the engine before it begins.
    pub fn circumstances(&self) -> Circumstances {
        Circumstances {
            answers_version: self.answers_version,
            seed: self.seed,
            between: self.between,
        }
    }

    /// Gives `cx.old` its values, or takes them away again. Returns the previous values.
    pub fn set_old_values(&mut self, values: Option<OldValues>) -> Option<OldValues> {
        self.answers_version += 1;
        std::mem::replace(&mut self.old_values, values)
    }

    /// Carries out the callbacks of a call, now that it has returned without a fault.
    pub fn carry_out(&mut self, function: Function, output: CallOutput) {
        if function == Function::Update {
            // Text input soon turns off, unless the game asks for it again.
            self.window.text_input_updates_left =
                self.window.text_input_updates_left.saturating_sub(1);
        }
        if function == Function::Draw {
            // If this `draw` has read its input or `between`, an action below sets that flag again.
            self.has_read_input = false;
            self.has_read_between = false;
        }
        for action in output.actions() {
            self.act(action, function);
        }
        if output.is_cut && !self.was_cut {
            say!(
                "one call went past the limit of {MAX_DRAW_CALLS} draw calls or 256 MiB; the rest are dropped"
            );
            self.was_cut = true;
        }
        match function {
            Function::Draw => self.frame.set_drawings(output.drawings),
            Function::Update => {
                // An update can draw only through `cx.debug`.
                self.frame.set_debug(output.drawings);
                self.audio.end_update();
                self.window.fullscreen.end_update();
            }
            _ => {}
        }
    }

    /// Notes that earlier answers, and the picture, may no longer be right.
    fn outdate_answers_and_picture(&mut self) {
        self.answers_version += 1;
        self.frame.mark_for_repaint();
    }
}
