//! Goes through a picture's draw calls, and makes as few batches as their order allows.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use kit::abi::{Drawing, Lettering, Pen};
use kit::{Blend, Color, Rect, UVec2, Vec2, vec2};

use super::ghosts::Ghost;
use super::list::{Batch, DrawList, Paint, TextureId};
use super::mesh::Mesh;
use super::shapes::{self, Ends, MAX_CORNERS};
use super::text::{self, Atlas};
use crate::assets::{self, Assets, MAX_DECODED, MAX_SIDE};
use crate::game::CallbackList;
use crate::say::Warnings;

/// A longer list would save nothing, and only hold more memory.
const MAX_VERTICES: usize = 1 << 16;

/// What lasts from one picture to the next.
#[derive(Default)]
pub struct Reused {
    pub warnings: Warnings,
    mesh: Mesh,
    atlas: Atlas,
}

/// One pass over a picture's calls.
pub struct Tessellator<'a> {
    size: UVec2,
    reused: &'a mut Reused,
    assets: &'a mut Assets,
    paint: &'a mut dyn FnMut(&DrawList),
    /// That of the batch which is under way.
    texture: Option<TextureId>,
    /// The pictures that have been used or drawn so far, each with its size.
    images: HashMap<&'a str, (TextureId, Vec2)>,
    /// The last of those, so that a run of sprites looks it up once.
    last_image: Option<(&'a str, (TextureId, Vec2))>,
    /// Offscreen pictures being drawn, innermost last. `None` is one that could not be made.
    targets: Vec<(&'a str, Option<usize>)>,
    offscreen_bytes: usize,
    ghosts: &'a [Ghost],
}

impl<'a> Tessellator<'a> {
    /// Begins with a black picture of this size.
    pub fn new(
        size: UVec2,
        reused: &'a mut Reused,
        assets: &'a mut Assets,
        paint: &'a mut dyn FnMut(&DrawList),
    ) -> Self {
        let mut new = Self {
            size,
            reused,
            assets,
            paint,
            texture: None,
            images: HashMap::new(),
            last_image: None,
            targets: Vec::new(),
            offscreen_bytes: 0,
            ghosts: &[],
        };
        new.aim(Pen::PLAIN);
        new.clear(Color::BLACK);
        new
    }

    /// Adds some calls over all that is there, and then their ghosts.
    pub fn add(&mut self, drawings: &'a CallbackList, ghosts: &'a [Ghost]) {
        self.ghosts = ghosts;
        self.set_pen(Pen::PLAIN);
        for drawing in drawings.drawings() {
            self.draw(drawing);
        }
        while !self.targets.is_empty() {
            self.end_target();
        }
        self.draw_ghosts("");
    }

    pub fn finish(mut self) {
        self.flush();
        let list = &mut self.reused.mesh.list;
        list.images.clear();
        list.offscreens.clear();
    }

    fn draw(&mut self, drawing: Drawing<'a>) {
        match drawing {
            Drawing::Clear { color } => self.clear(*color),
            Drawing::Pen { pen } => self.set_pen(*pen),
            Drawing::Polygon { corners, .. } if corners.len() > MAX_CORNERS => {
                self.reused.warnings.warn(format!(
                    "a polygon is over the limit of {MAX_CORNERS} corners"
                ));
            }
            Drawing::Polygon { corners, stroke } => {
                shapes::polygon(self.mesh(None), corners, *stroke)
            }
            Drawing::Line { points, stroke } => {
                shapes::outline(self.mesh(None), points, *stroke, Ends::Open)
            }
            Drawing::Circle {
                center,
                radius,
                stroke,
            } => shapes::circle(self.mesh(None), *center, *radius, *stroke),
            Drawing::Sprite { image, quad } => {
                let (texture, size) = self.image(image);
                shapes::sprite(self.mesh(Some(texture)), quad, size);
            }
            Drawing::Triangles { image, vertices } => {
                let texture = (!image.is_empty()).then(|| self.image(image).0);
                for triangle in vertices.as_chunks::<3>().0 {
                    self.mesh(texture).add(*triangle);
                }
            }
            Drawing::Text {
                text,
                font,
                lettering,
            } => self.text(text, font, lettering),
            Drawing::Target { name: "", .. } => self.end_target(),
            Drawing::Target { name, size } => self.begin_target(name, *size),
        }
    }

    /// The batch to add to, which is a new one if the texture differs.
    fn mesh(&mut self, texture: Option<TextureId>) -> &mut Mesh {
        if texture != self.texture {
            self.end_batch();
            self.texture = texture;
        }
        if self.reused.mesh.list.vertices.len() >= MAX_VERTICES {
            self.flush();
        }
        &mut self.reused.mesh
    }

    /// A picture's texture and size.
    fn image(&mut self, name: &'a str) -> (TextureId, Vec2) {
        if let Some((_, found)) = self.last_image.filter(|it| it.0 == name) {
            return found;
        }
        let found = *self.images.entry(name).or_insert_with(|| {
            let (image, images) = (self.assets.image(name), &mut self.reused.mesh.list.images);
            let found = (TextureId::Image(images.len()), assets::size_of(&image));
            images.push(image);
            found
        });
        self.last_image.insert((name, found)).1
    }

    fn text(&mut self, text: &str, font: &str, lettering: &Lettering) {
        let (font, size) = (self.assets.font(font), lettering.size);
        let pixels = size * self.reused.mesh.zoom();
        for (row, line) in text.lines().enumerate() {
            let width = text::lay_out(line, &font, size, |_, _| {});
            let down = row as f32 * text::line_height(&font, size);
            let start = lettering.position + vec2(-lettering.anchor * width, down);
            text::lay_out(line, &font, size, |letter, x| {
                let find = |it: &mut Reused| {
                    it.atlas
                        .glyph(&font, pixels, letter, &mut it.mesh.list.new_glyphs)
                };
                let glyph = find(self.reused).or_else(|| {
                    // The letters so far must be painted before others take their places.
                    self.flush();
                    self.reused.atlas = Atlas::default();
                    find(self.reused)
                });
                if let Some(glyph) = glyph.filter(|it| it.bounds.width > 0.0) {
                    let corner = (start + vec2(x, 0.0)).round() + glyph.bounds.top_left() * size;
                    let corners = Rect::at(corner, glyph.bounds.size() * size).corners();
                    let mesh = self.mesh(Some(TextureId::Glyphs));
                    mesh.textured(corners, glyph.part, lettering.color);
                }
            });
        }
    }

    fn clear(&mut self, color: Color) {
        self.end_batch();
        if self.reused.mesh.visible.width > 0.0 {
            self.push(Paint::Clear(color));
        }
    }

    fn set_pen(&mut self, pen: Pen) {
        let old = self.reused.mesh.pen;
        if (old.clip, old.is_additive) != (pen.clip, pen.is_additive) {
            self.end_batch();
        }
        self.aim(pen);
    }

    /// Draws the ghosts that belong on a picture, now that all else is on it.
    fn draw_ghosts(&mut self, target: &str) {
        let pen = self.reused.mesh.pen;
        for ghost in self.ghosts.iter().filter(|it| it.target == target) {
            self.set_pen(ghost.pen);
            self.reused.mesh.ghost_opacity = Some(ghost.opacity);
            ghost.calls.drawings().for_each(|it| self.draw(it));
        }
        self.reused.mesh.ghost_opacity = None;
        self.set_pen(pen);
    }

    fn begin_target(&mut self, name: &'a str, size: UVec2) {
        self.end_batch();
        let index = self.add_offscreen(size);
        if let Err(error) = &index {
            let warning = format!("cannot draw to `{name}`: {error}");
            self.reused.warnings.warn(warning);
        }
        self.targets.push((name, index.ok()));
        self.aim(Pen::PLAIN);
        self.clear(Color::TRANSPARENT);
    }

    fn end_target(&mut self) {
        let Some(&(name, index)) = self.targets.last() else {
            return;
        };
        self.draw_ghosts(name);
        self.end_batch();
        self.targets.pop();
        if let Some(index) = index {
            let size = self.reused.mesh.list.offscreens[index].as_vec2();
            self.images
                .insert(name, (TextureId::Offscreen(index), size));
            self.last_image = None;
        }
        self.aim(self.reused.mesh.pen);
    }

    fn add_offscreen(&mut self, size: UVec2) -> Result<usize> {
        let limit = MAX_DECODED >> 20;
        ensure!(
            self.offscreen_bytes < MAX_DECODED,
            "a frame's offscreen pictures are over the limit of {limit} MiB"
        );
        check_size(size)?;
        // Even a tiny one costs the back end a frame buffer.
        self.offscreen_bytes += (4 * size.element_product() as usize).max(256 << 10);
        let offscreens = &mut self.reused.mesh.list.offscreens;
        offscreens.push(size);
        Ok(offscreens.len() - 1)
    }

    /// Takes up a pen, and works out what it can reach of the innermost picture.
    fn aim(&mut self, pen: Pen) {
        let mesh = &mut self.reused.mesh;
        let size = match self.targets.last() {
            Some((_, index)) => index.map(|it| mesh.list.offscreens[it]),
            None => Some(self.size),
        };
        let visible = size.and_then(|it| Rect::at(Vec2::ZERO, it.as_vec2()).intersection(pen.clip));
        (mesh.pen, mesh.visible) = (pen, visible.unwrap_or(Rect::at(Vec2::INFINITY, Vec2::ZERO)));
    }

    fn end_batch(&mut self) {
        let (vertices, triangles) = self.reused.mesh.end_batch();
        if !triangles.is_empty() {
            let blend = match self.reused.mesh.pen.is_additive {
                0 => Blend::Alpha,
                _ => Blend::Add,
            };
            self.push(Paint::Triangles {
                texture: self.texture,
                blend,
                vertices,
                triangles,
            });
        }
    }

    fn push(&mut self, paint: Paint) {
        let mesh = &mut self.reused.mesh;
        let target = self.targets.last().and_then(|it| it.1);
        let clip = mesh.visible;
        mesh.list.batches.push(Batch {
            target,
            clip,
            paint,
        });
    }

    /// Has all that is in the list painted, and empties it.
    fn flush(&mut self) {
        self.end_batch();
        (self.paint)(&self.reused.mesh.list);
        self.reused.mesh.clear();
    }
}

/// Fails if no picture can have this size.
pub fn check_size(UVec2 { x, y }: UVec2) -> Result<()> {
    let fits = x.min(y) >= 1 && x.max(y) <= MAX_SIDE;
    ensure!(
        fits,
        "it is {x} by {y}, and the limit is 1 to {MAX_SIDE} pixels a side"
    );
    Ok(())
}
