//! SDL: the window, and the events that become the game's input.

mod events;
mod gamepads;
mod text_input;
mod window;

use anyhow::{Context, Error, Result, bail};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseWheelDirection;
use sdl2::render::WindowCanvas;
use sdl2::{EventPump, Sdl, hint};
use shared::{Input, Vec2, vec2};

pub use text_input::TextInput;
pub use window::Window;

use crate::render::Renderer;
use gamepads::Gamepads;

/// SDL falls back on these when it finds no display, and then runs unseen.
const BLIND_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// The player's side of things.
pub struct Platform {
    /// What the player has done since the last update.
    pub input: Input,
    /// The player has closed the window, or the game has asked to end.
    pub wants_to_quit: bool,
    /// The title, icon and size.
    pub window: Window,
    /// Whether keys also give text.
    pub text_input: TextInput,
    /// SDL itself.
    pub sdl: Sdl,
    gamepads: Gamepads,
    /// In the window's own units, since the picture may move under a mouse that is still.
    mouse: Option<Vec2>,
    events: EventPump,
}

impl Platform {
    /// Opens the window, or if `headless` a stand-in that needs no display.
    pub fn open(title: &str, headless: bool) -> Result<(Self, WindowCanvas)> {
        let in_development = if cfg!(feature = "dev") { "1" } else { "0" };
        hint::set("SDL_NO_SIGNAL_HANDLERS", in_development);
        hint::set("SDL_WINDOWS_DPI_SCALING", "1");
        hint::set("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0");
        // Otherwise the click that brings the window to the front is dropped.
        hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
        // The editor has the focus while the author plays with a pad.
        hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", in_development);
        if headless {
            hint::set_with_priority("SDL_VIDEODRIVER", "dummy", &hint::Hint::Override);
        }
        let no_display =
            "there is no display to open a window on; to run without one, pass --headless";
        let sdl = sdl2::init().map_err(Error::msg)?;
        let video = sdl.video().map_err(Error::msg).context(no_display)?;
        if !headless && BLIND_DRIVERS.contains(&video.current_video_driver()) {
            bail!(no_display);
        }
        let (window, canvas) = Window::open(&video, title, headless)?;
        let platform = Self {
            input: Input::default(),
            wants_to_quit: false,
            window,
            text_input: TextInput::new(&video),
            gamepads: Gamepads::new(&sdl),
            mouse: None,
            events: sdl.event_pump().map_err(Error::msg)?,
            sdl,
        };
        Ok((platform, canvas))
    }

    /// The next thing that has happened, if any.
    pub fn next_event(&mut self) -> Option<Event> {
        events::next(&mut self.events)
    }

    /// Adds an event to the input.
    pub fn handle(&mut self, event: &Event, renderer: &mut Renderer) {
        let input = &mut self.input;
        match *event {
            Event::Quit { .. } => self.wants_to_quit = true,
            Event::KeyDown {
                scancode: Some(key),
                ..
            } => input.press(key as usize),
            Event::KeyUp {
                scancode: Some(key),
                ..
            } => input.release(key as usize),
            Event::TextInput { ref text, .. } => input.type_text(text),
            Event::MouseMotion { x, y, .. } => self.mouse = Some(vec2(x as f32, y as f32)),
            Event::MouseButtonDown { mouse_btn, .. } => {
                input.mouse.buttons.press(mouse_btn as usize)
            }
            Event::MouseButtonUp { mouse_btn, .. } => {
                input.mouse.buttons.release(mouse_btn as usize)
            }
            Event::MouseWheel {
                precise_x,
                precise_y,
                direction,
                ..
            } => {
                let sign = if direction == MouseWheelDirection::Flipped {
                    -1.0
                } else {
                    1.0
                };
                input.mouse.wheel += sign * vec2(precise_x, precise_y);
            }
            Event::Window {
                win_event: WindowEvent::Exposed | WindowEvent::SizeChanged(..),
                ..
            } => renderer.show_again(),
            // SDL lets go of the keys by itself. A button's release may go to another window.
            Event::Window {
                win_event: WindowEvent::FocusLost,
                ..
            } => (0..32).for_each(|button| input.mouse.buttons.release(button)),
            Event::RenderTargetsReset { .. } | Event::RenderDeviceReset { .. } => {
                renderer.repaint()
            }
            _ => self.gamepads.handle(event, &mut input.gamepads),
        }
    }

    /// The input for one update.
    pub fn take_input(&mut self, renderer: &Renderer) -> Input {
        if let Some(mouse) = self.mouse {
            self.input.mouse.position = renderer.to_picture(mouse);
        }
        let input = self.input;
        self.input.end_step();
        input
    }
}

/// The scancode of the key with this SDL name.
pub fn key_named(name: &str) -> Result<usize> {
    let key = Scancode::from_name(name)
        .map(|key| key as usize)
        .filter(|&key| key < 256);
    key.with_context(|| {
        format!("`{name:.40}` is not a key; use SDL's names, such as Space, Left or A")
    })
}

/// The game's name, from the text of `game/name.txt`.
pub fn title(file: &str) -> &str {
    let mut lines = file.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.find(|line| !line.is_empty()).unwrap_or("Game")
}
