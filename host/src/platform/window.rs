//! The window's title, icon and size.
//!
//! A game sets these again at each reload. Only a change reaches SDL, so the window never jumps,
//! and keeps the size that its user has dragged it to.

use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;
use sdl2::VideoSubsystem;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::WindowCanvas;
use sdl2::surface::Surface;
use sdl2::video::{self, FullscreenType, WindowPos};
use shared::{IVec2, UVec2, ivec2, uvec2};

use crate::assets::MAX_SIDE;

const FIRST_SIZE: UVec2 = uvec2(1280, 720);

/// The window, as the game has asked for it.
pub struct Window {
    window: video::Window,
    title: String,
    note: &'static str,
    icon: Option<Arc<RgbaImage>>,
    size: UVec2,
    /// There is no screen to fit it to.
    headless: bool,
    is_fullscreen: bool,
    has_cursor: bool,
    must_have_cursor: bool,
}

impl Window {
    pub(super) fn open(
        video: &VideoSubsystem,
        title: &str,
        headless: bool,
    ) -> Result<(Self, WindowCanvas)> {
        let mut builder = video.window(title, FIRST_SIZE.x, FIRST_SIZE.y);
        let window = builder
            .position_centered()
            .resizable()
            .allow_highdpi()
            .build()?;
        let canvas = window
            .into_canvas()
            .target_texture()
            .present_vsync()
            .build()?;
        let mut window = Self {
            window: canvas.window().clone(),
            title: title.to_owned(),
            note: "",
            icon: None,
            size: FIRST_SIZE,
            headless,
            is_fullscreen: false,
            has_cursor: true,
            must_have_cursor: false,
        };
        window.fit_to_screen();
        Ok((window, canvas))
    }

    /// The game's title.
    pub fn set_title(&mut self, title: &str) {
        let title = format!("{title:.200}").replace('\0', " ");
        if std::mem::replace(&mut self.title, title) != self.title {
            self.set_note(self.note);
        }
    }

    /// Words of the host's own, after the title.
    pub fn set_note(&mut self, note: &'static str) {
        self.note = note;
        let _ = self.window.set_title(&format!("{}{note}", self.title));
    }

    /// The icon.
    pub fn set_icon(&mut self, icon: Arc<RgbaImage>) {
        if self
            .icon
            .replace(icon.clone())
            .is_some_and(|old| Arc::ptr_eq(&old, &icon))
        {
            return;
        }
        let (mut pixels, (width, height)) = (icon.to_vec(), icon.dimensions());
        if let Ok(surface) = Surface::from_data(
            &mut pixels,
            width,
            height,
            4 * width,
            PixelFormatEnum::RGBA32,
        ) {
            self.window.set_icon(surface);
        }
    }

    /// The size, in the system's units.
    pub fn set_size(&mut self, size: UVec2) {
        let size = size.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        if std::mem::replace(&mut self.size, size) != size {
            let _ = self.window.set_size(size.x, size.y);
            self.fit_to_screen();
        }
    }

    /// Shrinks and moves the window until all of it, title bar included, is clear of the task bar.
    fn fit_to_screen(&mut self) {
        let display = self.window.display_index();
        let usable = display.and_then(|it| self.window.subsystem().display_usable_bounds(it));
        let (Ok(usable), false) = (usable, self.headless || self.is_fullscreen) else {
            return;
        };
        let (top, left, bottom, right) = self.window.border_size().unwrap_or_default();
        let least = ivec2(usable.left(), usable.top()) + ivec2(left.into(), top.into());
        let most = ivec2(usable.right(), usable.bottom()) - ivec2(right.into(), bottom.into());
        let (wanted, corner) = (self.size.as_vec2(), IVec2::from(self.window.position()));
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
            self.window.set_position(
                WindowPos::Positioned(moved.x),
                WindowPos::Positioned(moved.y),
            );
        }
    }

    /// Whether the game wants the mouse cursor shown.
    pub fn set_cursor(&mut self, is_shown: bool) {
        self.has_cursor = is_shown;
        self.insist_on_cursor(self.must_have_cursor);
    }

    /// Whether the host needs the cursor, whatever the game wants.
    pub fn insist_on_cursor(&mut self, insists: bool) {
        self.must_have_cursor = insists;
        self.window
            .subsystem()
            .sdl()
            .mouse()
            .show_cursor(self.has_cursor || insists);
    }

    /// Fills the screen at its own resolution, or stops.
    pub fn set_fullscreen(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_fullscreen, is_on) != is_on {
            let _ = self.window.set_fullscreen(if is_on {
                FullscreenType::Desktop
            } else {
                FullscreenType::Off
            });
        }
    }
}
