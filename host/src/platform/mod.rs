//! SDL: the window and its events.

use anyhow::{Context, Error, Result, bail};
use sdl2::EventPump;
use sdl2::event::Event;
use shared::Input;

use crate::render::Renderer;

/// SDL falls back on these when it finds no display, and then runs unseen.
const BLIND_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// Everything through which a game meets its player.
pub struct Platform {
    /// Draws in the window.
    pub renderer: Renderer,
    /// What the player has done since the last update.
    pub input: Input,
    /// The player has closed the window.
    pub wants_to_quit: bool,
    events: EventPump,
}

impl Platform {
    /// Opens the window, or if `headless` a stand-in that needs no display.
    pub fn open(title: &str, headless: bool) -> Result<Self> {
        sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
        if headless {
            sdl2::hint::set_with_priority("SDL_VIDEODRIVER", "dummy", &sdl2::hint::Hint::Override);
        }
        let no_display =
            "there is no display to open a window on; to run without one, pass --headless";
        let sdl = sdl2::init().map_err(Error::msg)?;
        let video = sdl.video().map_err(Error::msg).context(no_display)?;
        if !headless && BLIND_DRIVERS.contains(&video.current_video_driver()) {
            bail!(no_display);
        }
        Ok(Self {
            renderer: Renderer::open(&video, title, headless)?,
            input: Input::default(),
            wants_to_quit: false,
            events: sdl.event_pump().map_err(Error::msg)?,
        })
    }

    /// Takes in what has happened since the last call.
    pub fn poll(&mut self) {
        while let Some(event) = self.events.poll_event() {
            match event {
                Event::Quit { .. } => self.wants_to_quit = true,
                Event::KeyDown {
                    scancode: Some(key),
                    ..
                } => self.input.press(key as usize),
                Event::KeyUp {
                    scancode: Some(key),
                    ..
                } => self.input.release(key as usize),
                Event::Window { .. } => self.renderer.show_again(),
                _ => {}
            }
        }
    }

    /// The input for one update.
    pub fn take_input(&mut self) -> Input {
        let input = self.input;
        self.input.end_step();
        input
    }
}

/// The game's name, from the text of `game/name.txt`.
pub fn title(file: &str) -> &str {
    let mut lines = file.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.find(|line| !line.is_empty()).unwrap_or("Game")
}
