//! Paints one picture, in call order, in as few calls to SDL as that order allows.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use sdl2::pixels;
use sdl2::render::{BlendMode, WindowCanvas};
use shared::abi::{Drawing, Lettering, Pen};
use shared::{Color, Rect, UVec2, Vec2, vec2};

use super::shapes::{self, Ends, MAX_CORNERS};
use super::text::{self, Atlas};
use super::textures::{Texture, Textures};
use super::{Effort, Ghost, sdl_rect};
use crate::assets::{Assets, MAX_DECODED};
use crate::game::CallList;

/// A longer batch would save nothing, and only hold more memory.
const MAX_VERTICES: usize = 1 << 16;

/// What a batch is drawn with.
#[derive(Clone, Copy, PartialEq)]
enum Ink<'a> {
    Plain,
    Letters,
    Image(usize),
    Offscreen(&'a str),
}

/// One pass over a picture's calls.
pub struct Painter<'a> {
    canvas: &'a mut WindowCanvas,
    screen: &'a mut Texture,
    kept: &'a mut Textures,
    assets: &'a mut Assets,
    ink: Ink<'a>,
    /// The picture that `ink` stands for, and its size, so a run of sprites looks it up once.
    image: Option<(&'a str, Vec2)>,
    finished: HashMap<&'a str, Texture>,
    /// Offscreen pictures being drawn, innermost last. `None` is one that could not be made.
    targets: Vec<(&'a str, Option<Texture>)>,
    offscreen_bytes: usize,
    ghosts: &'a [Ghost],
    effort: Effort,
}

impl<'a> Painter<'a> {
    pub fn new(
        canvas: &'a mut WindowCanvas,
        screen: &'a mut Texture,
        kept: &'a mut Textures,
        assets: &'a mut Assets,
    ) -> Self {
        Self {
            canvas,
            screen,
            kept,
            assets,
            ink: Ink::Plain,
            image: None,
            finished: HashMap::new(),
            targets: Vec::new(),
            offscreen_bytes: 0,
            ghosts: &[],
            effort: Effort::default(),
        }
    }

    /// Paints the layers over black, one after the other.
    pub fn paint(mut self, layers: &[&'a CallList], ghosts: &'a [Ghost]) -> Effort {
        self.ghosts = ghosts;
        // A picture that only this cache still holds has been replaced by a newer version.
        self.kept
            .images
            .retain(|_, (image, _)| Arc::strong_count(image) > 1);
        for (index, layer) in layers.iter().enumerate() {
            self.kept.mesh.pen = Pen::PLAIN;
            self.aim();
            if index == 0 {
                self.clear(Color::BLACK);
            }
            for drawing in layer.drawings() {
                self.draw(drawing);
            }
            while !self.targets.is_empty() {
                self.target("", UVec2::ZERO);
            }
            self.haunt("");
            self.ghosts = &[];
            self.flush();
        }
        self.set_target(std::ptr::null_mut());
        self.kept.spare = self.finished.into_values().collect();
        self.effort
    }

    fn draw(&mut self, drawing: Drawing<'a>) {
        match drawing {
            Drawing::Clear { color } => self.clear(*color),
            Drawing::Pen { pen } => self.set_pen(*pen),
            Drawing::Polygon { corners, .. } if corners.len() > MAX_CORNERS => {
                self.kept.warn_once(format!(
                    "a polygon is over the limit of {MAX_CORNERS} corners"
                ));
            }
            Drawing::Polygon { corners, stroke } => {
                shapes::polygon(self.mesh(Ink::Plain), corners, *stroke)
            }
            Drawing::Line { points, stroke } => {
                shapes::outline(self.mesh(Ink::Plain), points, *stroke, Ends::Open)
            }
            Drawing::Circle {
                center,
                radius,
                stroke,
            } => shapes::circle(self.mesh(Ink::Plain), *center, *radius, *stroke),
            Drawing::Sprite { image, quad } => {
                let size = self.use_image(image);
                shapes::sprite(self.mesh(self.ink), quad, size);
            }
            Drawing::Triangles { image, vertices } => {
                let ink = if image.is_empty() {
                    Ink::Plain
                } else {
                    self.use_image(image);
                    self.ink
                };
                vertices
                    .as_chunks::<3>()
                    .0
                    .iter()
                    .for_each(|it| self.mesh(ink).add(*it));
            }
            Drawing::Text {
                text,
                font,
                lettering,
            } => self.text(text, font, lettering),
            Drawing::Target { name, size } => self.target(name, *size),
        }
    }

    /// The batch to add to, which is a new one if the ink differs.
    fn mesh(&mut self, ink: Ink<'a>) -> &mut super::mesh::Mesh {
        if ink != self.ink {
            self.flush();
            (self.ink, self.image) = (ink, None);
        } else if self.kept.mesh.vertices.len() >= MAX_VERTICES {
            self.flush();
        }
        &mut self.kept.mesh
    }

    /// Makes a picture the ink, and returns its size.
    fn use_image(&mut self, name: &'a str) -> Vec2 {
        if let Some((_, size)) = self.image.filter(|it| it.0 == name) {
            return size;
        }
        let (ink, size) = match self.finished.get(name) {
            Some(texture) => (Ink::Offscreen(name), texture.size.as_vec2()),
            None => {
                let image = self.assets.image(name);
                let (key, size) = (Arc::as_ptr(&image).addr(), super::size_of(&image));
                if !self.kept.images.contains_key(&key) {
                    match Texture::of(self.canvas, &image) {
                        Ok(texture) => drop(self.kept.images.insert(key, (image, texture))),
                        Err(error) => self
                            .kept
                            .warn_once(format!("cannot draw `{name}`: {error}")),
                    }
                }
                (Ink::Image(key), size)
            }
        };
        self.mesh(ink);
        self.image = Some((name, size));
        size
    }

    fn text(
        &mut self,
        text: &str,
        font: &str,
        &Lettering {
            position,
            anchor,
            size,
            color,
        }: &Lettering,
    ) {
        let font = self.assets.font(font);
        let pixels = size * self.mesh(Ink::Letters).zoom();
        for (row, line) in text.lines().enumerate() {
            let width = text::lay_out(line, &font, size, |_, _| {});
            let start =
                position + vec2(-anchor * width, row as f32 * text::line_height(&font, size));
            text::lay_out(line, &font, size, |letter, x| {
                let glyph = self
                    .kept
                    .atlas
                    .glyph(self.canvas, &font, pixels, letter)
                    .or_else(|| {
                        self.flush();
                        self.kept.atlas = Atlas::default();
                        self.kept.atlas.glyph(self.canvas, &font, pixels, letter)
                    });
                if let Some(glyph) = glyph.filter(|it| it.bounds.width > 0.0) {
                    let corner = (start + vec2(x, 0.0)).round() + glyph.bounds.top_left() * size;
                    let corners = Rect::at(corner, glyph.bounds.size() * size).corners();
                    self.mesh(Ink::Letters).textured(corners, glyph.part, color);
                }
            });
        }
    }

    fn clear(&mut self, color: Color) {
        self.flush();
        self.canvas.set_blend_mode(BlendMode::None);
        self.canvas
            .set_draw_color(pixels::Color::RGBA(color.r, color.g, color.b, color.a));
        if self.kept.mesh.visible.width > 0.0 {
            let _ = self.canvas.fill_rect(None);
        }
    }

    fn set_pen(&mut self, pen: Pen) {
        let old = self.kept.mesh.pen;
        let ends_batch = (old.clip, old.is_additive) != (pen.clip, pen.is_additive);
        if ends_batch {
            self.flush();
        }
        self.kept.mesh.pen = pen;
        if ends_batch {
            self.aim();
        }
    }

    /// Draws the ghosts that belong on a picture, now that all else is on it.
    fn haunt(&mut self, target: &str) {
        let pen = self.kept.mesh.pen;
        for ghost in self.ghosts.iter().filter(|it| it.target == target) {
            self.set_pen(ghost.pen);
            self.kept.mesh.ghostliness = Some(ghost.opacity);
            ghost
                .calls
                .drawings()
                .for_each(|drawing| self.draw(drawing));
        }
        self.kept.mesh.ghostliness = None;
        self.set_pen(pen);
    }

    fn target(&mut self, name: &'a str, size: UVec2) {
        if let ("", Some(&(ending, _))) = (name, self.targets.last()) {
            self.haunt(ending);
        }
        self.mesh(Ink::Plain);
        self.flush();
        if name.is_empty() {
            self.finished.extend(
                self.targets
                    .pop()
                    .and_then(|(name, texture)| Some((name, texture?))),
            );
            return self.aim();
        }
        let texture = self.offscreen(size);
        let texture = texture.inspect_err(|error| {
            self.kept
                .warn_once(format!("cannot draw to `{name}`: {error}"))
        });
        self.targets.push((name, texture.ok()));
        self.kept.mesh.pen = Pen::PLAIN;
        self.aim();
        self.clear(Color::TRANSPARENT);
    }

    fn offscreen(&mut self, size: UVec2) -> anyhow::Result<Texture> {
        let texture = match self.kept.spare.iter().position(|it| it.size == size) {
            _ if self.offscreen_bytes >= MAX_DECODED => {
                anyhow::bail!(
                    "a frame's offscreen pictures are over the limit of {} MiB",
                    MAX_DECODED >> 20
                )
            }
            Some(index) => self.kept.spare.swap_remove(index),
            None => Texture::target(self.canvas, size, self.kept.is_smooth)?,
        };
        // Even a tiny one costs SDL a frame buffer.
        self.offscreen_bytes += (4 * size.element_product() as usize).max(256 << 10);
        Ok(texture)
    }

    /// Points SDL at the innermost picture, and at the pen's clip within it.
    fn aim(&mut self) {
        let target = match self.targets.last_mut() {
            Some((_, texture)) => texture.as_mut(),
            None => Some(&mut *self.screen),
        };
        let target = target.map(|it| (it.sdl().raw(), Rect::at(Vec2::ZERO, it.size.as_vec2())));
        let visible = target.and_then(|(_, all)| all.intersection(self.kept.mesh.pen.clip));
        self.kept.mesh.visible = visible.unwrap_or(Rect::at(Vec2::INFINITY, Vec2::ZERO));
        target.inspect(|&(texture, _)| self.set_target(texture));
        self.canvas.set_clip_rect(visible.map(sdl_rect));
    }

    fn set_target(&mut self, texture: *mut sdl2::sys::SDL_Texture) {
        // This is where SDL draws what it has queued.
        let began = Instant::now();
        // SAFETY: it is null or one of this canvas's own. The crate's safe way takes a closure,
        // which does not suit a flat list of calls.
        unsafe { sdl2::sys::SDL_SetRenderTarget(self.canvas.raw(), texture) };
        self.effort.in_sdl += began.elapsed();
    }

    fn flush(&mut self) {
        let Textures {
            mesh,
            atlas,
            images,
            is_smooth,
            ..
        } = &mut *self.kept;
        if mesh.indices.is_empty() {
            return;
        }
        let blend = if mesh.pen.is_additive == 0 {
            BlendMode::Blend
        } else {
            BlendMode::Add
        };
        let texture = match self.ink {
            Ink::Plain => None,
            Ink::Letters => atlas.texture.as_mut(),
            Ink::Image(key) => images.get_mut(&key).map(|it| &mut it.1),
            Ink::Offscreen(name) => self.finished.get_mut(name),
        };
        let texture = texture.map(|texture| {
            texture.set_smooth(*is_smooth);
            texture.sdl().set_blend_mode(blend);
            &*texture.sdl()
        });
        self.canvas.set_blend_mode(blend);
        if texture.is_none() && blend == BlendMode::Add {
            // SDL's software renderer spots two triangles that make a rectangle, and then forgets
            // the blend mode. An empty triangle between them hides the pair.
            mesh.indices = mesh.indices.iter().flat_map(|it| [*it, [0; 3]]).collect();
        }
        let began = Instant::now();
        let _ = self
            .canvas
            .render_geometry(&mesh.vertices, texture, mesh.indices.as_flattened());
        self.effort.in_sdl += began.elapsed();
        self.effort.batches += 1;
        mesh.vertices.clear();
        mesh.indices.clear();
    }
}

/// Loads the assets that painting a picture would, without painting it.
pub fn touch_assets(picture: &CallList, assets: &mut Assets) {
    let (mut seen, mut last) = (std::collections::HashSet::new(), "");
    for drawing in picture.drawings() {
        match drawing {
            Drawing::Target { name, .. } => drop(seen.insert(name)),
            Drawing::Triangles { image: "", .. } => {}
            Drawing::Sprite { image, .. } | Drawing::Triangles { image, .. }
                if std::mem::replace(&mut last, image) != image && seen.insert(image) =>
            {
                drop(assets.image(image))
            }
            Drawing::Text { font, .. } => drop(assets.font(font)),
            _ => {}
        }
    }
}
