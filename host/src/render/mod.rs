//! Turns the game's draw commands into a picture, and shows it.

use anyhow::{Error, Result};
use image::RgbImage;
use sdl2::VideoSubsystem;
use sdl2::pixels::{self, PixelFormatEnum};
use sdl2::rect::FPoint;
use sdl2::render::{BlendMode, Texture, Vertex, WindowCanvas};
use shared::abi::Command;
use shared::{Color, Vec2};

use crate::game::Recording;

const SIZE: (u32, u32) = (640, 360);

/// Owns the window and the last good picture.
pub struct Renderer {
    canvas: WindowCanvas,
    screen: Texture,
    picture: Recording,
    is_painted: bool,
    is_shown: bool,
    headless: bool,
}

impl Renderer {
    /// Opens the window.
    pub fn open(video: &VideoSubsystem, title: &str, headless: bool) -> Result<Self> {
        let window = video
            .window(title, 2 * SIZE.0, 2 * SIZE.1)
            .resizable()
            .build()?;
        let mut canvas = window.into_canvas().target_texture().build()?;
        canvas.set_blend_mode(BlendMode::Blend);
        Ok(Self {
            screen: canvas.create_texture_target(PixelFormatEnum::ARGB8888, SIZE.0, SIZE.1)?,
            canvas,
            picture: Recording::default(),
            is_painted: false,
            is_shown: false,
            headless,
        })
    }

    /// Replaces the picture.
    pub fn set_picture(&mut self, picture: Recording) {
        (self.picture, self.is_painted, self.is_shown) = (picture, false, false);
    }

    /// Changes the window's title.
    pub fn set_title(&mut self, title: &str) {
        let _ = self.canvas.window_mut().set_title(title);
    }

    /// The window needs showing even though the picture is the same.
    pub fn show_again(&mut self) {
        self.is_shown = false;
    }

    /// Shows the picture, if the window is out of date.
    pub fn present(&mut self) {
        if self.headless || std::mem::replace(&mut self.is_shown, true) {
            return;
        }
        self.paint();
        let _ = self.canvas.copy(&self.screen, None, None);
        self.canvas.present();
    }

    /// The picture's pixels.
    pub fn screenshot(&mut self) -> Result<RgbImage> {
        self.paint();
        let mut pixels = Ok(Vec::new());
        self.canvas
            .with_texture_canvas(&mut self.screen, |canvas| {
                pixels = canvas.read_pixels(None, PixelFormatEnum::RGB24);
            })?;
        RgbImage::from_raw(SIZE.0, SIZE.1, pixels.map_err(Error::msg)?)
            .ok_or(Error::msg("short read"))
    }

    fn paint(&mut self) {
        if std::mem::replace(&mut self.is_painted, true) {
            return;
        }
        let _ = self.canvas.with_texture_canvas(&mut self.screen, |canvas| {
            for command in self.picture.commands() {
                match command {
                    Command::Clear { color } => {
                        canvas.set_draw_color(sdl_color(*color));
                        canvas.clear();
                    }
                    Command::Rect { rect, color } => fan(canvas, &rect.corners(), *color),
                    Command::Circle {
                        center,
                        radius,
                        color,
                    } => {
                        let angle = |at: u8| f32::from(at) * std::f32::consts::TAU / 32.0;
                        let rim = (0..32).map(|at| center + radius * Vec2::from_angle(angle(at)));
                        fan(canvas, &rim.collect::<Vec<_>>(), *color);
                    }
                    _ => {}
                }
            }
        });
    }
}

fn fan(canvas: &mut WindowCanvas, corners: &[Vec2], color: Color) {
    let vertex = |at: &Vec2| Vertex {
        position: FPoint::new(at.x, at.y),
        color: sdl_color(color),
        tex_coord: FPoint::new(0.0, 0.0),
    };
    let indices: Vec<u32> = (2..corners.len() as u32)
        .flat_map(|at| [0, at - 1, at])
        .collect();
    let _ = canvas.render_geometry(
        &corners.iter().map(vertex).collect::<Vec<_>>(),
        None,
        &indices[..],
    );
}

fn sdl_color(Color { r, g, b, a }: Color) -> pixels::Color {
    pixels::Color::RGBA(r, g, b, a)
}
