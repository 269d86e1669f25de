//! The desktop platform: SDL's window, OpenGL context and sound device, and the events that become
//! the game's input.

mod audio;
mod events;
mod fit;
mod gamepads;
mod input;
mod keys;
mod limiter;
mod mixer;
mod opengl;
mod screen;
mod window;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use host_core::Engine;
use host_core::clock::Clock;
use host_core::input::InputQueue;
use host_core::paint::{Painter, TextureId};
use kit::Input;
use sdl2::audio::AudioDevice;
use sdl2::event::{Event, WindowEvent};
use sdl2::{EventPump, Sdl, VideoSubsystem, hint};

pub use keys::key_named;
pub use mixer::{Mixer, RATE};
pub use screen::Screen;
pub use window::{Window, WindowPlace, pixels_per_unit};

use gamepads::Gamepads;

/// Video drivers that show nothing. SDL falls back on them when it finds no display.
const BLIND_DRIVERS: [&str; 3] = ["offscreen", "dummy", "evdev"];

/// The window, the sound device, and the devices that the player plays with.
pub struct Platform {
    screen: Screen,
    window: Window,
    input: InputQueue,
    gamepads: Gamepads,
    events: EventPump,
    sound: Option<AudioDevice<Mixer>>,
}

impl Platform {
    /// Opens the window and the sound device. If `headless`, the window is never shown and there is no
    /// sound. With no `place`, the window goes in the middle of the screen.
    pub fn open(engine: &Engine, headless: bool, place: Option<WindowPlace>) -> Result<Self> {
        set_hints();
        let sdl = sdl2::init().map_err(Error::msg)?;
        let video = if headless {
            open_headless_video(&sdl)?
        } else {
            open_video(&sdl)?
        };
        let (screen, window) = Screen::open(&video, &engine.window, headless)?;
        let mut input = InputQueue::default();
        // When headless, the keyboard's layout stays US, so that a script does the same on any machine.
        if !headless {
            keys::read_layout(input.next_mut());
            input.next_mut().set_focus(window.has_input_focus());
        }
        Ok(Self {
            screen,
            window: Window::new(window, &engine.window, headless, place),
            input,
            gamepads: Gamepads::new(&sdl),
            events: sdl.event_pump().map_err(Error::msg)?,
            sound: if headless { None } else { audio::open(&sdl) },
        })
    }

    /// The window itself, with its title, icon and size.
    pub fn window(&mut self) -> &mut Window {
        &mut self.window
    }

    /// What is in the window.
    pub fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    /// Passes the game's sounds to the mixer. Then shows the game's picture, with whatever `on_top`
    /// paints over it. Nothing is painted if the window already shows that picture.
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

    /// How long to sleep before the next frame. If `is_smooth`, there is a frame for each refresh of
    /// the screen, and otherwise only for each update.
    pub fn until_next_frame(&self, clock: &Clock, is_smooth: bool) -> Duration {
        let until_update = clock.until_next(now());
        match self.window.refresh_rate() {
            Some(hertz) if is_smooth => until_update.min(clock.until_refresh(now(), hertz)),
            _ => until_update,
        }
    }

    /// The player's input since the last update. A script adds its own input here.
    pub fn input(&mut self) -> &mut InputQueue {
        &mut self.input
    }

    /// Notes that the window has gained or lost the focus.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.input.next_mut().set_focus(has_focus);
        if !has_focus {
            self.input.release_all();
        }
    }

    /// Makes the window follow the game's settings, and handles the events that have come. Each event
    /// goes to `intercept` first. If that returns true, the game does not get the event.
    pub fn poll(&mut self, engine: &mut Engine, mut intercept: impl FnMut(&Event) -> bool) {
        self.window.apply(engine);
        while let Some(event) = events::next(&mut self.events) {
            let is_intercepted = intercept(&event);
            if !is_intercepted {
                self.handle(&event, engine);
            }
        }
        self.sync_window_and_mouse(engine);
    }

    fn handle(&mut self, event: &Event, engine: &mut Engine) {
        match event {
            Event::Quit { .. } => engine.wants_to_quit = true,
            Event::Window { win_event, .. } => match win_event {
                WindowEvent::Exposed | WindowEvent::SizeChanged(..) => self.screen.show_again(),
                WindowEvent::FocusGained => self.set_focus(true),
                WindowEvent::FocusLost => self.set_focus(false),
                _ => {}
            },
            // The keyboard's layout has changed. The `sdl2` crate has no variant for that event.
            Event::Unknown {
                type_: events::LAYOUT_CHANGED,
                ..
            } => keys::read_layout(self.input.next_mut()),
            _ => match input::translate(event, &self.window) {
                Some(event) => self.input.push(event),
                None => self.gamepads.handle(event, &mut self.input),
            },
        }
    }

    /// The input for one update.
    pub fn take_input(&mut self, engine: &mut Engine) -> Input {
        // The last update may have changed the window.
        self.window.apply(engine);
        self.sync_window_and_mouse(engine);
        self.input.take(engine)
    }

    /// Brings three things up to date: whether the window is fullscreen, which part of the window shows
    /// the game, and where the mouse is in the game's picture.
    pub fn sync_window_and_mouse(&mut self, engine: &mut Engine) {
        let is_fullscreen = self.window.is_fullscreen();
        self.input.next_mut().set_fullscreen(is_fullscreen);
        engine.real_game_area = self.screen.game_area();
        self.input.place(engine);
    }
}

fn set_hints() {
    let in_development = if cfg!(feature = "dev") { "1" } else { "0" };
    // The development host handles Ctrl-C itself.
    hint::set("SDL_NO_SIGNAL_HANDLERS", in_development);
    // On Windows, this makes a window's size follow the display's scaling, as it does on macOS.
    hint::set("SDL_WINDOWS_DPI_SCALING", "1");
    // A pad's buttons go by where they are, not by the letters on them.
    hint::set("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0");
    // The click that brings the window to the front counts as a click too.
    hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
    // In development, the author's editor often has the focus, and pads should still work then.
    hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", in_development);
}

fn open_video(sdl: &Sdl) -> Result<VideoSubsystem> {
    let no_display = "there is no display to open a window on; to run without one, pass --headless";
    let video = sdl.video().map_err(Error::msg).context(no_display)?;
    let is_blind = BLIND_DRIVERS.contains(&video.current_video_driver());
    ensure!(!is_blind, no_display);
    Ok(video)
}

/// Prefers a video driver that can have OpenGL, and falls back on SDL's `dummy` driver.
fn open_headless_video(sdl: &Sdl) -> Result<VideoSubsystem> {
    let with_driver = |name| {
        hint::set_with_priority("SDL_VIDEODRIVER", name, &hint::Hint::Override);
        sdl.video()
    };
    // The offscreen driver needs EGL, which Windows and macOS seldom have. On those systems the
    // ordinary driver is used, with a hidden window.
    let has_egl = !cfg!(any(windows, target_os = "macos"));
    let best = if has_egl {
        with_driver("offscreen")
    } else {
        sdl.video()
    };
    best.or_else(|_| with_driver("dummy")).map_err(Error::msg)
}

/// The time since this function was first called, to give to a [`host_core::clock::Clock`].
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A seed for a fresh start.
pub fn random_seed() -> u64 {
    fastrand::u64(..)
}

/// Runs some work on a new thread. This is the desktop's [`host_core::assets::InBackground`].
pub fn in_background(work: Box<dyn FnOnce() + Send>) {
    std::thread::spawn(work);
}
