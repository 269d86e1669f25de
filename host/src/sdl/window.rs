//! Makes the window follow the game's settings.
//!
//! A setting is passed to SDL only when it changes. So the window never jumps, and it keeps the size
//! that its user has dragged it to.
//!
//! The system measures windows in *units*. On a high-DPI screen, a unit is more than one pixel.

use std::sync::Arc;

use host_core::Engine;
use host_core::window::WindowSettings;
use image::RgbaImage;
use kit::picture::Filter;
use kit::{IVec2, UVec2, ivec2};
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::{self, FullscreenType, WindowPos};
use serde::{Deserialize, Serialize};

use super::fit::Fit;

/// The real window.
pub struct Window {
    window: video::Window,
    /// The game's settings as they were at the last [`Window::apply`].
    applied: WindowSettings,
    /// A note that the host puts after the game's title, such as " (cannot save)".
    note: &'static str,
    /// Whether the overlay needs the cursor. If so, the cursor shows even if the game has hidden it.
    needs_cursor: bool,
    /// Whether the overlay needs text input. If so, text input is on even if the game reads no text.
    needs_text: bool,
    /// Whether there is no screen to fit the window to.
    headless: bool,
    /// When headless, there is no screen to fill, so the window only pretends to be fullscreen.
    is_headless_fullscreen: bool,
    /// Each of the game's requests to enter or leave fullscreen has a number. This is the number of the
    /// last request that was carried out.
    fullscreen_request: u32,
    /// The size of the game's picture, if the picture is *crisp*: scaled only by whole numbers.
    crisp_resolution: Option<UVec2>,
    /// The size that `fit_to_screen` last chose. If the window has another size, its user has resized it.
    fitted_size: Option<UVec2>,
}

/// Where a window is on the screen, and how large, in the system's units.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WindowPlace {
    /// The top left corner of the window's contents.
    corner: (i32, i32),
    size: (u32, u32),
    is_maximized: bool,
}

/// A part of the screen, in the system's units.
struct Bounds {
    top_left: IVec2,
    bottom_right: IVec2,
}

impl Window {
    /// Takes over a window that is still hidden, and shows it unless `headless`.
    pub(super) fn new(
        window: video::Window,
        settings: &WindowSettings,
        headless: bool,
        place: Option<WindowPlace>,
    ) -> Self {
        let mut window = Self {
            window,
            // The window was made with only its size and title. `apply` sets the other settings.
            applied: WindowSettings {
                size: settings.size,
                ..WindowSettings::new(&settings.title)
            },
            note: "",
            needs_cursor: false,
            needs_text: false,
            headless,
            is_headless_fullscreen: false,
            fullscreen_request: 0,
            crisp_resolution: None,
            fitted_size: None,
        };
        if !headless {
            window.show(place);
        }
        window
    }

    /// Where the window is now, or `None` if headless.
    pub fn place(&self) -> Option<WindowPlace> {
        (!self.headless).then(|| WindowPlace {
            corner: self.window.position(),
            size: self.window.size(),
            is_maximized: self.window.is_maximized(),
        })
    }

    fn show(&mut self, place: Option<WindowPlace>) {
        if let Some(place) = place {
            self.show_at(place);
        } else {
            self.window.show();
            self.fit_to_screen();
        }
    }

    fn show_at(&mut self, place: WindowPlace) {
        // This window replaces that of an earlier host, while the author is probably typing in an
        // editor. So it must not take the focus.
        sdl2::hint::set("SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN", "1");
        let (width, height) = place.size;
        let _ = self.window.set_size(width, height);
        self.move_to(place.corner.into());
        self.window.show();
        // The window is placed again, since a window manager may move a window as it appears. Some
        // managers put the title bar at `corner`, where the contents should be.
        self.move_to(place.corner.into());
        if place.is_maximized {
            self.window.maximize();
        }
    }

    fn move_to(&mut self, corner: IVec2) {
        let x = WindowPos::Positioned(corner.x);
        let y = WindowPos::Positioned(corner.y);
        self.window.set_position(x, y);
    }

    /// The window as SDL has it.
    pub fn sdl(&self) -> &video::Window {
        &self.window
    }

    /// The number of pixels in one of the window's units. On a high-DPI screen, it is more than one.
    pub fn pixels_per_unit(&self) -> f32 {
        pixels_per_unit(&self.window)
    }

    /// The size of what can be drawn on.
    pub fn size_in_pixels(&self) -> UVec2 {
        self.window.drawable_size().into()
    }

    /// How many times a second the window's screen refreshes. `None` if the rate is unknown, or if the
    /// window is headless or minimised.
    pub fn refresh_rate(&self) -> Option<u32> {
        if self.headless || self.window.is_minimized() {
            return None;
        }
        let display = self.window.display_index().ok()?;
        let mode = self.window.subsystem().current_display_mode(display).ok()?;
        (mode.refresh_rate > 0).then_some(mode.refresh_rate as u32)
    }

    /// Whether the window fills the screen. This may differ from what the game has asked for.
    pub fn is_fullscreen(&self) -> bool {
        self.is_headless_fullscreen || self.window.fullscreen_state() != FullscreenType::Off
    }

    /// Fills the screen, or goes back to a window.
    pub fn set_fullscreen(&mut self, is_on: bool) {
        if self.headless {
            self.is_headless_fullscreen = is_on;
        } else if is_on {
            let _ = self.window.set_fullscreen(FullscreenType::Desktop);
        } else {
            let _ = self.window.set_fullscreen(FullscreenType::Off);
        }
    }

    /// Enters or leaves fullscreen, if the game has made a new request to do so.
    fn follow_fullscreen_request(&mut self, settings: &WindowSettings) {
        if self.fullscreen_request != settings.fullscreen.request {
            self.fullscreen_request = settings.fullscreen.request;
            self.set_fullscreen(settings.fullscreen.is_wanted);
        }
    }

    /// Shows `note` after the game's title, in place of any earlier note.
    pub fn set_title_note(&mut self, note: &'static str) {
        self.note = note;
        self.show_title();
    }

    fn show_title(&mut self) {
        let title = format!("{}{}", self.applied.title, self.note);
        // SDL takes a C string, which cannot hold a nul.
        let _ = self.window.set_title(&title.replace('\0', " "));
    }

    /// Says whether the host itself needs the cursor shown, and whether it needs text input.
    pub fn set_needs(&mut self, cursor: bool, text: bool) {
        self.needs_cursor = cursor;
        self.needs_text = text;
    }

    /// Applies each of the game's window settings that has changed since the last call.
    pub fn apply(&mut self, engine: &Engine) {
        let new = &engine.window;
        let old = std::mem::replace(&mut self.applied, new.clone());
        if old.title != new.title {
            self.show_title();
        }
        if let Some(icon) = &new.icon {
            let is_same = old.icon.as_ref().is_some_and(|it| Arc::ptr_eq(it, icon));
            if !is_same {
                self.set_icon(icon.first_frame());
            }
        }
        // `fit_to_screen` does nothing in fullscreen. So a request to leave fullscreen is carried out
        // before the resizing, and a request to enter it is carried out afterwards.
        if !new.fullscreen.is_wanted {
            self.follow_fullscreen_request(new);
        }
        if old.size != new.size {
            let _ = self.window.set_size(new.size.x, new.size.y);
            self.fit_to_screen();
        }
        self.follow_resolution(engine);
        self.follow_fullscreen_request(new);
        self.show_cursor(new.has_cursor || self.needs_cursor);
        self.set_text_input(new.text_input_updates_left > 0 || self.needs_text);
    }

    /// Fits the window again if the crisp resolution has changed, unless the user has resized the window.
    fn follow_resolution(&mut self, engine: &Engine) {
        let is_crisp = engine.frame.filter() == Filter::Nearest;
        let crisp_resolution = is_crisp.then(|| engine.frame.size());
        if self.crisp_resolution == crisp_resolution {
            return;
        }
        self.crisp_resolution = crisp_resolution;
        let is_as_fitted = self.fitted_size == Some(self.window.size().into());
        if is_as_fitted {
            self.fit_to_screen();
        }
    }

    fn show_cursor(&self, is_shown: bool) {
        let mouse = self.window.subsystem().sdl().mouse();
        mouse.show_cursor(is_shown);
    }

    fn set_text_input(&self, is_wanted: bool) {
        let text_input = self.window.subsystem().text_input();
        let is_active = text_input.is_active();
        if is_wanted && !is_active {
            text_input.start();
        } else if is_active && !is_wanted {
            text_input.stop();
        }
    }

    fn set_icon(&mut self, mut icon: RgbaImage) {
        if let Ok(surface) = surface_of(&mut icon) {
            self.window.set_icon(surface);
        }
    }

    /// Sizes and moves the window until all of it, title bar included, is clear of the task bar.
    fn fit_to_screen(&mut self) {
        if self.headless || self.is_fullscreen() {
            return;
        }
        let Some(bounds) = self.usable_bounds() else {
            return;
        };
        let room = bounds.bottom_right - bounds.top_left;
        let fit = Fit {
            wanted: self.applied.size,
            room: room.max(IVec2::ONE).as_uvec2(),
            pixels_per_unit: self.pixels_per_unit(),
            crisp_resolution: self.crisp_resolution,
        };
        let fitted_size = fit.size();
        self.fitted_size = Some(fitted_size);

        let size = fitted_size.as_ivec2();
        let old_corner = IVec2::from(self.window.position());
        let mut corner = old_corner;
        if fitted_size != self.window.size().into() {
            // A window that changes size is centred again.
            let _ = self.window.set_size(fitted_size.x, fitted_size.y);
            corner = (bounds.top_left + bounds.bottom_right - size) / 2;
        }
        // Keep the window within the bounds. `clamp` is not used, since it may panic if the window is
        // larger than the bounds.
        corner = corner.min(bounds.bottom_right - size).max(bounds.top_left);
        if corner != old_corner {
            self.move_to(corner);
        }
    }

    /// Where the window's contents can be: its display, less the task bar and the window's frame.
    fn usable_bounds(&self) -> Option<Bounds> {
        let display = self.window.display_index().ok()?;
        let video = self.window.subsystem();
        let usable = video.display_usable_bounds(display).ok()?;
        let (top, left, bottom, right) = self.window.border_size().unwrap_or_default();
        Some(Bounds {
            top_left: ivec2(usable.left(), usable.top()) + ivec2(left.into(), top.into()),
            bottom_right: ivec2(usable.right(), usable.bottom())
                - ivec2(right.into(), bottom.into()),
        })
    }
}

/// The number of pixels in one of a window's units. On a high-DPI screen, it is more than one.
pub fn pixels_per_unit(window: &video::Window) -> f32 {
    let (width_in_pixels, _) = window.drawable_size();
    let (width_in_units, _) = window.size();
    width_in_pixels as f32 / width_in_units.max(1) as f32
}

/// Lends SDL an image's pixels.
pub(super) fn surface_of(image: &mut RgbaImage) -> Result<Surface<'_>, String> {
    let (width, height) = image.dimensions();
    let bytes_per_row = 4 * width;
    Surface::from_data(image, width, height, bytes_per_row, PixelFormatEnum::RGBA32)
}
