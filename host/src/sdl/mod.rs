//! The desktop platform: SDL's window, OpenGL context and sound device, and the events that become the
//! game's input.

mod audio;
mod events;
mod gamepads;
mod mixer;
mod opengl;
mod screen;
mod window;

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use host_core::Engine;
use host_core::paint::{Painter, TextureId};
use kit::input::MAX_TYPED;
use kit::{Input, Vec2, vec2};
use sdl2::audio::AudioDevice;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseWheelDirection;
use sdl2::{EventPump, Sdl, VideoSubsystem, hint};

pub use mixer::{Mixer, RATE};
pub use screen::Screen;
pub use window::{Window, WindowPlace};

use gamepads::Gamepads;

/// SDL falls back on these when it finds no display, and then runs unseen.
const BLIND_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// The player's side of things.
pub struct Platform {
    screen: Screen,
    window: Window,
    /// What the player has done since the last update.
    input: Input,
    /// Text that a script has typed, and that no update has had room for yet.
    typed: VecDeque<char>,
    gamepads: Gamepads,
    /// In the window's own units, since the picture may move under a mouse that is still.
    mouse: Option<Vec2>,
    events: EventPump,
    sound: Option<AudioDevice<Mixer>>,
}

impl Platform {
    /// Opens the window and the sound device, or if `headless` a stand-in that needs neither. With
    /// no `place`, the window goes in the middle of the screen.
    pub fn open(engine: &Engine, headless: bool, place: Option<WindowPlace>) -> Result<Self> {
        let in_development = if cfg!(feature = "dev") { "1" } else { "0" };
        hint::set("SDL_NO_SIGNAL_HANDLERS", in_development);
        hint::set("SDL_WINDOWS_DPI_SCALING", "1");
        hint::set("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0");
        // Otherwise the click that brings the window to the front is dropped.
        hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
        // The editor has the focus while the author plays with a pad.
        hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", in_development);
        let sdl = sdl2::init().map_err(Error::msg)?;
        let video = open_video(&sdl, headless)?;
        let (screen, window) = Screen::open(&video, &engine.window, headless)?;
        Ok(Self {
            screen,
            window: Window::new(window, &engine.window, headless, place),
            input: Input::default(),
            typed: VecDeque::new(),
            gamepads: Gamepads::new(&sdl),
            mouse: None,
            events: sdl.event_pump().map_err(Error::msg)?,
            sound: (!headless).then(|| audio::open(&sdl)).flatten(),
        })
    }

    /// The title, icon and size.
    pub fn window(&mut self) -> &mut Window {
        &mut self.window
    }

    /// What is in the window.
    pub fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    /// Plays what should sound. Shows the picture and then what `on_top` paints, if the window is
    /// out of date.
    pub fn present(
        &mut self,
        engine: &mut Engine,
        on_top: impl FnOnce(&mut dyn Painter, TextureId),
    ) {
        let sounds = engine.audio.take_changes(&mut engine.assets);
        if let Some(device) = &mut self.sound {
            device.lock().follow(sounds);
        }
        self.screen.present(engine, &self.events, on_top);
    }

    /// What the player has done since the last update, for a script to add to.
    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Puts the mouse at a point of the picture, until the real one moves.
    pub fn move_mouse(&mut self, position: Vec2) {
        (self.mouse, self.input.mouse.position) = (None, position);
    }

    /// Types text, over as many updates as that takes.
    pub fn type_text(&mut self, text: &str) {
        self.typed.extend(text.chars());
    }

    /// Makes the window follow the game's settings, and takes in each event but for those that
    /// `intercept` takes.
    pub fn poll(&mut self, engine: &mut Engine, mut intercept: impl FnMut(&Event) -> bool) {
        self.window.apply(&engine.window);
        while let Some(event) = events::next(&mut self.events) {
            if !intercept(&event) {
                self.handle(&event, engine);
            }
        }
        self.show_to_game(engine);
    }

    fn handle(&mut self, event: &Event, engine: &mut Engine) {
        let input = &mut self.input;
        match *event {
            Event::Quit { .. } => engine.wants_to_quit = true,
            // A key that the overlay has taken must not reach the game by being held.
            Event::KeyDown {
                scancode: Some(key),
                repeat: false,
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
            } => self.screen.show_again(),
            // SDL lets go of the keys by itself. A button's release may go to another window.
            Event::Window {
                win_event: WindowEvent::FocusLost,
                ..
            } => (0..32).for_each(|button| input.mouse.buttons.release(button)),
            _ => self.gamepads.handle(event, &mut input.gamepads),
        }
    }

    /// The input for one update.
    pub fn take_input(&mut self, engine: &mut Engine) -> Input {
        self.show_to_game(engine);
        let mut typed = String::new();
        while let Some(letter) = self
            .typed
            .pop_front_if(|it| typed.len() + it.len_utf8() <= MAX_TYPED)
        {
            typed.push(letter);
        }
        self.input.type_text(&typed);
        let input = self.input;
        self.input.end_step();
        input
    }

    /// Brings the window's size and the mouse's place in the picture up to date.
    pub fn show_to_game(&mut self, engine: &mut Engine) {
        engine.real_room = self.screen.room();
        let pixel = self.mouse.map(|it| it * self.window.pixels_per_unit());
        engine.place_mouse(pixel, &mut self.input);
    }
}

/// Headless, it takes a driver that has OpenGL if there is one.
fn open_video(sdl: &Sdl, headless: bool) -> Result<VideoSubsystem> {
    let with_driver = |name| {
        hint::set_with_priority("SDL_VIDEODRIVER", name, &hint::Hint::Override);
        sdl.video()
    };
    if headless {
        // The offscreen driver needs EGL. Where that is rare, a hidden window does instead.
        let has_egl = !cfg!(any(windows, target_os = "macos"));
        let best = if has_egl {
            with_driver("offscreen")
        } else {
            sdl.video()
        };
        return best.or_else(|_| with_driver("dummy")).map_err(Error::msg);
    }
    let no_display = "there is no display to open a window on; to run without one, pass --headless";
    let video = sdl.video().map_err(Error::msg).context(no_display)?;
    ensure!(
        !BLIND_DRIVERS.contains(&video.current_video_driver()),
        no_display
    );
    Ok(video)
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

/// The time for a [`host_core::clock::Clock`].
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// See [`host_core::assets::InBackground`].
pub fn in_background(work: Box<dyn FnOnce() + Send>) {
    std::thread::spawn(work);
}
