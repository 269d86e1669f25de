//! Makes the window follow the game's settings.
//!
//! Only a change reaches SDL, so the window never jumps, and keeps the size that its user has
//! dragged it to.

use std::sync::Arc;

use host_core::window::WindowSettings;
use image::RgbaImage;
use kit::{IVec2, ivec2};
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::{self, FullscreenType, WindowPos};
use serde::{Deserialize, Serialize};

/// The real window.
pub struct Window {
    window: video::Window,
    applied: WindowSettings,
    /// Words of the host's own, after the title.
    note: &'static str,
    /// What the overlay needs, whatever the game wants.
    needs_cursor: bool,
    needs_text: bool,
    /// There is no screen to fit it to.
    headless: bool,
}

/// Where a window is on the screen, and how large, in the system's units.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WindowPlace {
    corner: (i32, i32),
    size: (u32, u32),
    is_maximized: bool,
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
            // A window is made with only these.
            applied: WindowSettings {
                size: settings.size,
                ..WindowSettings::new(&settings.title)
            },
            note: "",
            needs_cursor: false,
            needs_text: false,
            headless,
        };
        match place {
            _ if headless => {}
            Some(place) => window.show_at(place),
            None => {
                window.window.show();
                window.fit_to_screen();
            }
        }
        window
    }

    /// `None` if headless.
    pub fn place(&self) -> Option<WindowPlace> {
        (!self.headless).then(|| WindowPlace {
            corner: self.window.position(),
            size: self.window.size(),
            is_maximized: self.window.is_maximized(),
        })
    }

    fn show_at(&mut self, place: WindowPlace) {
        // Its user is probably typing in an editor.
        sdl2::hint::set("SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN", "1");
        let [x, y] = <[i32; 2]>::from(place.corner).map(WindowPos::Positioned);
        let _ = self.window.set_size(place.size.0, place.size.1);
        self.window.set_position(x, y);
        self.window.show();
        // A window manager may have placed it elsewhere, or its frame here.
        self.window.set_position(x, y);
        if place.is_maximized {
            self.window.maximize();
        }
    }

    /// SDL's own.
    pub fn sdl(&self) -> &video::Window {
        &self.window
    }

    /// How many pixels one of its units is, which on a high-DPI screen is more than one.
    pub fn pixels_per_unit(&self) -> f32 {
        self.window.drawable_size().0 as f32 / self.window.size().0.max(1) as f32
    }

    /// Adds words to the title.
    pub fn set_note(&mut self, note: &'static str) {
        self.note = note;
        let title = format!("{}{note}", self.applied.title);
        let _ = self.window.set_title(&title.replace('\0', " "));
    }

    /// Whether the host itself needs the cursor, and keys to give text.
    pub fn set_needs(&mut self, cursor: bool, text: bool) {
        (self.needs_cursor, self.needs_text) = (cursor, text);
    }

    /// Carries out whatever has changed.
    pub fn apply(&mut self, new: &WindowSettings) {
        let old = std::mem::replace(&mut self.applied, new.clone());
        if old.title != new.title {
            self.set_note(self.note);
        }
        let is_new = |icon: &&Arc<_>| old.icon.as_ref().is_none_or(|it| !Arc::ptr_eq(it, icon));
        if let Some(icon) = new.icon.as_ref().filter(is_new) {
            self.set_icon(&icon.first_frame());
        }
        // A size can be fitted to the screen only outside fullscreen.
        if old.is_fullscreen && !new.is_fullscreen {
            let _ = self.window.set_fullscreen(FullscreenType::Off);
        }
        if old.size != new.size {
            let _ = self.window.set_size(new.size.x, new.size.y);
            self.fit_to_screen();
        }
        if new.is_fullscreen && !old.is_fullscreen {
            let _ = self.window.set_fullscreen(FullscreenType::Desktop);
        }
        let video = self.window.subsystem();
        let has_cursor = new.has_cursor || self.needs_cursor;
        video.sdl().mouse().show_cursor(has_cursor);
        match (new.text_updates > 0 || self.needs_text, video.text_input()) {
            (true, text) if !text.is_active() => text.start(),
            (false, text) if text.is_active() => text.stop(),
            _ => {}
        }
    }

    fn set_icon(&mut self, icon: &RgbaImage) {
        let (mut pixels, (width, height)) = (icon.to_vec(), icon.dimensions());
        let format = PixelFormatEnum::RGBA32;
        if let Ok(surface) = Surface::from_data(&mut pixels, width, height, 4 * width, format) {
            self.window.set_icon(surface);
        }
    }

    /// Shrinks and moves the window until all of it, title bar included, is clear of the task bar.
    fn fit_to_screen(&mut self) {
        let display = self.window.display_index();
        let usable = display.and_then(|it| self.window.subsystem().display_usable_bounds(it));
        let is_fullscreen = self.window.fullscreen_state() != FullscreenType::Off;
        let (Ok(usable), false) = (usable, self.headless || is_fullscreen) else {
            return;
        };
        let (top, left, bottom, right) = self.window.border_size().unwrap_or_default();
        let least = ivec2(usable.left(), usable.top()) + ivec2(left.into(), top.into());
        let most = ivec2(usable.right(), usable.bottom()) - ivec2(right.into(), bottom.into());
        let wanted = self.applied.size.as_vec2();
        let corner = IVec2::from(self.window.position());
        let scale = ((most - least).as_vec2() / wanted).min_element().min(1.0);
        let size = (wanted * scale).round().as_ivec2().max(IVec2::ONE);
        // One that has shrunk goes in the middle.
        let moved = if scale < 1.0 {
            (least + most - size) / 2
        } else {
            corner
        };
        let moved = moved.min(most - size).max(least);
        if scale < 1.0 {
            let _ = self.window.set_size(size.x as u32, size.y as u32);
        }
        if moved != corner {
            let [x, y] = moved.to_array().map(WindowPos::Positioned);
            self.window.set_position(x, y);
        }
    }
}
