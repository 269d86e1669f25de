//! The host's side of the callback table, the same in development and in the shipped game.

use anyhow::Result;
use sdl2::event::Event;
use shared::Input;
use shared::abi::{Command, Question};
use store::{Layout, State, migrate};

use crate::assets::Assets;
use crate::audio::Audio;
use crate::game::{MAX_DRAW_CALLS, Recorded};
use crate::platform::Platform;
use crate::render::{self, Renderer};
use crate::saves::{Contents, SaveFolder, Saves};

/// All that a game can see, hear and touch.
#[allow(missing_docs)]
pub struct Stage {
    pub platform: Platform,
    pub renderer: Renderer,
    pub audio: Audio,
    pub assets: Assets,
    pub saves: Saves,
    /// Goes up whenever earlier answers may be out of date.
    answers_version: u64,
    was_cut: bool,
}

/// What the drawing of one call is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// `draw` made it.
    Picture,
    /// `update` made it.
    Debug,
    /// Any other call.
    Neither,
}

impl Stage {
    /// Opens the window and the sound device, or if `headless` neither.
    pub fn open(name: &str, assets: Assets, headless: bool) -> Result<Self> {
        let (platform, canvas) = Platform::open(name, headless)?;
        Ok(Self {
            renderer: Renderer::new(canvas, headless)?,
            audio: Audio::open((!headless).then_some(&platform.sdl)),
            platform,
            assets,
            saves: Saves::new(SaveFolder::of(name)),
            answers_version: 0,
            was_cut: false,
        })
    }

    /// Takes in whatever has finished loading, and the player's input but for what `intercept` takes.
    pub fn poll(&mut self, mut intercept: impl FnMut(&Event) -> bool) {
        while let Some(event) = self.platform.next_event() {
            if !intercept(&event) {
                self.platform.handle(&event, &mut self.renderer);
            }
        }
        self.audio.tend(&mut self.assets);
    }

    /// The input for one update.
    pub fn take_input(&mut self) -> Input {
        self.platform.take_input(&self.renderer)
    }

    /// While the past is played again, the game reads these saves first, and neither writes the
    /// player's own nor quits. `None` ends that. Returns what it was given before.
    pub fn rehearse(&mut self, saves: Option<Contents>) -> Option<Contents> {
        self.outdate_answers();
        self.saves.pretend(saves)
    }

    /// Changes whenever the game should ask its questions again.
    pub fn answers_version(&self) -> u64 {
        self.answers_version
    }

    /// Makes the game ask its questions again.
    pub fn outdate_answers(&mut self) {
        self.answers_version += 1;
    }

    /// Answers a question. `old` is the state from before a migration, during the `load` after it.
    pub fn answer(&mut self, question: Question, old: Option<&State>) -> Option<Vec<u8>> {
        let bytes_of = |size| Some(bytemuck::bytes_of(&size).to_vec());
        match question {
            Question::OldValue {
                path,
                json,
                defaults,
            } => {
                let parsed = path
                    .parse()
                    .inspect_err(|error| say!("`cx.old({path:?})`: {error}"));
                migrate::convert(old?, &parsed.ok()?, &Layout::read(json, defaults).ok()?)
            }
            Question::Saved {
                name,
                json,
                defaults,
            } => self.saves.read(name, &Layout::read(json, defaults).ok()?),
            Question::ImageSize { name } => bytes_of(render::size_of(&self.assets.image(name))),
            Question::TextSize { text, font, size } => {
                bytes_of(render::measure(text, self.assets.font(font), *size))
            }
            Question::TextFile { name } => Some(self.assets.text(name)?.as_bytes().to_vec()),
            Question::File { name } => Some(self.assets.file(name)?.to_vec()),
        }
    }

    /// Carries out what a call recorded, now that it has ended well.
    pub fn carry_out(&mut self, recorded: Recorded, layer: Layer) {
        if layer == Layer::Debug {
            self.platform.text_input.note_update();
        }
        recorded.commands().for_each(|command| self.obey(command));
        if recorded.is_cut && !self.was_cut {
            say!(
                "one call went past the limit of {MAX_DRAW_CALLS} draw calls or 256 MiB; the rest are dropped"
            );
        }
        self.was_cut |= recorded.is_cut;
        match layer {
            Layer::Picture => self.renderer.set_picture(recorded.drawings),
            Layer::Debug => self.renderer.set_debug(recorded.drawings),
            Layer::Neither => {}
        }
    }

    fn obey(&mut self, command: Command) {
        let window = &mut self.platform.window;
        match command {
            // These are about the library and its state, so its caller has dealt with them.
            Command::Described { .. }
            | Command::Tunable { .. }
            | Command::HeapChanged { .. }
            | Command::HeapRefused { .. } => {}
            Command::Play { name, sound } => self.audio.play(name, *sound, &mut self.assets),
            Command::Music {
                name,
                volume,
                fade_seconds,
            } => {
                self.audio
                    .set_music(name, *volume, *fade_seconds, &mut self.assets);
            }
            Command::MasterVolume { volume } => self.audio.set_master_volume(*volume),
            Command::Title { title } => window.set_title(title),
            Command::Icon { image } => window.set_icon(self.assets.image(image)),
            Command::Resolution { size, is_smooth } => {
                self.renderer.set_resolution(*size, *is_smooth != 0)
            }
            Command::WindowSize { size } => window.set_size(*size),
            Command::Fullscreen { is_on } => window.set_fullscreen(*is_on != 0),
            Command::Cursor { is_shown } => window.set_cursor(*is_shown != 0),
            Command::TextInput { .. } => self.platform.text_input.note_reading(),
            Command::Quit { .. } => self.platform.wants_to_quit |= !self.saves.is_pretending(),
            Command::Save {
                name,
                json,
                defaults,
                value,
            } => {
                self.saves.write(name, json, defaults, value);
                self.outdate_answers();
            }
        }
    }
}
