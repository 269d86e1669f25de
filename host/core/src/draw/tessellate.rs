//! Goes through a picture's draw calls, and makes as few batches as their order allows.

use std::collections::HashMap;
use std::rc::Rc;

use kit::abi::{Drawing, Lettering, Pen};
use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2, vec2};

use super::ghosts::{self, Ghost};
use super::mesh::{Mesh, NO_CELL};
use super::shaders::Shaders;
use super::shapes::{self, MAX_CORNERS};
use super::textures::{Sizes, Textures};
use super::{outline, sprites};
use crate::assets::Assets;
use crate::paint::{
    Batch, Blending, Paint, Painter, Sampler, ShaderUse, Style, TextureId, pixels_in,
};
use crate::say::Warnings;
use crate::text::atlas::Atlas;
use crate::text::{GlyphShape, Typesetter};

/// A list of this many stays in the processor's cache. A longer one would save nothing.
const MAX_LIST: usize = 1 << 13;

/// What lasts from one picture to the next.
#[derive(Default)]
pub struct Reused {
    pub shaders: Shaders,
    pub textures: Textures,
    pub warnings: Warnings,
    mesh: Mesh,
    atlas: Atlas,
}

/// One pass over a picture's calls.
pub struct Tessellator<'a> {
    reused: &'a mut Reused,
    painter: &'a mut dyn Painter,
    assets: &'a mut Assets,
    typesetter: &'a mut Typesetter,
    /// That of a picture which has not been given its own.
    filter: Filter,
    /// What is being drawn on, innermost last.
    targets: Vec<Target<'a>>,
    /// The batch that is under way, and its first triangle.
    style: Style,
    first: usize,
    /// The first triangle of the last call.
    first_of_call: usize,
    /// The picture that is the style's texture, if that is known.
    image_in_use: Option<(&'a str, Sizes)>,
    /// By their ids in the game's calls. One that has never compiled is not there.
    shaders: HashMap<u32, Rc<ShaderUse>>,
    ghosts: &'a [Ghost],
}

#[derive(Clone, Copy)]
struct Target<'a> {
    /// That of an offscreen picture.
    name: Option<&'a str>,
    id: TextureId,
    /// Zero for one that could not be made.
    size: UVec2,
}

impl<'a> Tessellator<'a> {
    pub fn new(
        reused: &'a mut Reused,
        painter: &'a mut dyn Painter,
        assets: &'a mut Assets,
        typesetter: &'a mut Typesetter,
        filter: Filter,
    ) -> Self {
        reused.mesh.begin_picture();
        Self {
            reused,
            painter,
            assets,
            typesetter,
            filter,
            targets: Vec::new(),
            style: Style::default(),
            first: 0,
            first_of_call: 0,
            image_in_use: None,
            shaders: HashMap::new(),
            ghosts: &[],
        }
    }

    /// Paints some calls and then their ghosts over all that a texture has. Returns the calls that
    /// are for the window, unless this is the window.
    pub fn paint(
        &mut self,
        (id, size): (TextureId, UVec2),
        mut drawings: impl Iterator<Item = Drawing<'a>>,
        ghosts: &'a [Ghost],
    ) -> Vec<Drawing<'a>> {
        let (base, mut for_window) = (
            Target {
                name: None,
                id,
                size,
            },
            Vec::new(),
        );
        (self.targets, self.ghosts) = (vec![base], ghosts);
        self.set_pen(Pen::PLAIN);
        while let Some(drawing) = drawings.next() {
            match drawing {
                Drawing::Window { .. } if id != TextureId::Window => {
                    for_window.push(drawing);
                    take_until_end(&mut drawings, &mut for_window);
                }
                _ => self.draw(drawing),
            }
        }
        while self.targets.len() > 1 {
            self.end_target();
        }
        self.draw_ghosts("");
        self.flush();
        for_window
    }

    /// For what has to be painted between two calls of [`Tessellator::paint`].
    pub fn painter(&mut self) -> &mut dyn Painter {
        self.painter
    }

    fn draw(&mut self, drawing: Drawing<'a>) {
        match drawing {
            Drawing::Clear { color } => self.clear(*color),
            Drawing::Pen { pen } => self.set_pen(*pen),
            Drawing::Polygon { corners, .. } if corners.len() > MAX_CORNERS => {
                let warning = format!("a polygon is over the limit of {MAX_CORNERS} corners");
                self.reused.warnings.warn(warning);
            }
            Drawing::Polygon { corners, stroke } => match stroke.thickness {
                0.0 => shapes::polygon(self.mesh(None), corners, stroke.color),
                _ => outline::outline(self.mesh(None), corners, *stroke),
            },
            Drawing::Line { from, to, stroke } => {
                shapes::line(self.mesh(None), *from, *to, *stroke)
            }
            Drawing::Circle {
                center,
                radius,
                stroke,
            } => shapes::circle(self.mesh(None), *center, *radius, *stroke),
            Drawing::Sprite { image, quad } => {
                let (mesh, sizes) = self.mesh_for_image(image, false);
                sprites::plain(mesh, quad, sizes);
            }
            Drawing::NineSlice {
                image,
                quad,
                size,
                border,
            } => {
                let (mesh, sizes) = self.mesh_for_image(image, false);
                sprites::nine_slice(mesh, quad, sizes, *size, *border);
            }
            Drawing::Repeated { image, quad, size } => {
                let (mesh, sizes) = self.mesh_for_image(image, true);
                sprites::repeated(mesh, quad, sizes, *size);
            }
            Drawing::Triangles { image, vertices } => {
                let cell = if image.is_empty() {
                    self.set_texture(None, false);
                    NO_CELL
                } else {
                    let (_, sizes) = self.mesh_for_image(image, false);
                    Rect::at(Vec2::ZERO, sizes.frame)
                };
                for some in vertices.as_chunks::<3>().0.chunks(MAX_LIST) {
                    let mesh = self.begin_call();
                    some.iter().for_each(|it| mesh.add(*it, cell));
                }
            }
            Drawing::Text {
                text,
                font,
                lettering,
            } => self.text(text, font, lettering),
            Drawing::Target { name: "", .. } => self.end_target(),
            Drawing::Target { name, size } => self.begin_offscreen(name, *size),
            Drawing::Window { .. } => self.begin_target(self.targets[0]),
            Drawing::Filter { image, filter } => {
                self.reused
                    .textures
                    .set_filter(image, Filter::from_number(*filter));
                self.image_in_use = None;
            }
            Drawing::Shader { id, file } => {
                match self
                    .reused
                    .shaders
                    .begin_use(file, self.assets, self.painter)
                {
                    Some(shader) => self.shaders.insert(*id, shader.into()),
                    None => self.shaders.remove(id),
                };
            }
            Drawing::Uniform {
                id,
                name,
                glsl_type,
                numbers,
            } => {
                if let Some(shader) = self.shaders.get_mut(id).map(Rc::make_mut) {
                    self.reused
                        .shaders
                        .set_numbers(shader, name, glsl_type, numbers);
                }
            }
            Drawing::Sampler { id, name, image } => {
                let picture = self.image(image).0;
                if let Some(shader) = self.shaders.get_mut(id).map(Rc::make_mut) {
                    self.reused.shaders.set_picture(shader, name, Some(picture));
                }
            }
        }
    }

    /// The batch to add to, which is a new one if the texture differs.
    #[inline(always)]
    fn mesh(&mut self, texture: Option<Sampler>) -> &mut Mesh {
        self.set_texture(texture, false);
        self.begin_call()
    }

    /// The same for a picture, with its sizes. A run of sprites looks it up once.
    #[inline(always)]
    fn mesh_for_image(&mut self, name: &'a str, repeats: bool) -> (&mut Mesh, Sizes) {
        let sizes = match self.image_in_use {
            Some((last, sizes)) if last == name && repeats == self.style.repeats => sizes,
            _ => {
                let (sampler, sizes) = self.image(name);
                self.set_texture(Some(sampler), repeats);
                self.image_in_use = Some((name, sizes));
                sizes
            }
        };
        (self.begin_call(), sizes)
    }

    #[inline(always)]
    fn set_texture(&mut self, texture: Option<Sampler>, repeats: bool) {
        if (texture, repeats) != (self.style.texture, self.style.repeats) {
            self.end_batch();
            (self.style.texture, self.style.repeats) = (texture, repeats);
            self.image_in_use = None;
        }
    }

    #[inline(always)]
    fn begin_call(&mut self) -> &mut Mesh {
        if self.reused.mesh.list.corners.len() >= MAX_LIST {
            self.flush();
        }
        self.first_of_call = self.reused.mesh.list.triangles.len();
        &mut self.reused.mesh
    }

    /// A picture and its sizes.
    fn image(&mut self, name: &str) -> (Sampler, Sizes) {
        let textures = &mut self.reused.textures;
        textures.find(name, self.filter, self.assets, self.painter)
    }

    /// Each letter starts on a whole pixel, whatever the camera, so that it is as sharp as it can be.
    fn text(&mut self, text: &str, font: &str, lettering: &Lettering) {
        let Lettering {
            position,
            anchor,
            size,
            wrap,
            color,
        } = *lettering;
        let layout = self.typesetter.lay_out(text, font, size, wrap, self.assets);
        let mesh = &self.reused.mesh;
        let (pixels, turn) = (size * mesh.zoom(), mesh.pen().x_axis / mesh.zoom());
        for (row, line) in layout.lines.iter().enumerate() {
            let offset = vec2(-anchor * line.width, row as f32 * layout.line_height);
            let start = self.reused.mesh.to_pixels(position + offset * size).round();
            for (shape, place) in &line.glyphs {
                let glyph = self
                    .reused
                    .atlas
                    .glyph(shape, pixels, self.painter)
                    .or_else(|| {
                        // The letters so far must be painted before others take their places.
                        self.flush();
                        self.reused.atlas = Atlas::default();
                        self.reused.atlas.glyph(shape, pixels, self.painter)
                    });
                let Some(glyph) = glyph else { continue };
                let filter = match shape {
                    GlyphShape::Outline(..) => Filter::Smooth,
                    GlyphShape::Pixels(_) if self.filter == Filter::Nearest => Filter::Nearest,
                    GlyphShape::Pixels(_) => Filter::Sharp,
                };
                let corners = glyph.bounds.moved((place * pixels).round()).corners();
                let corners = corners.map(|it| start + turn.rotate(it));
                let texture = TextureId::Glyphs;
                let mesh = self.mesh(Some(Sampler { texture, filter }));
                mesh.quad_in_pixels(corners, NO_CELL.corners(), glyph.cell, color);
            }
        }
    }

    fn clear(&mut self, color: Color) {
        self.end_batch();
        // Only an offscreen picture can be seen through.
        let is_offscreen = self.target().name.is_some();
        let a = if is_offscreen { color.a } else { u8::MAX };
        self.push(Paint::Clear(Color { a, ..color }));
    }

    fn set_pen(&mut self, pen: Pen) {
        let clip = pixels_in(pen.clip, self.target().size);
        let shader = self.shaders.get(&pen.shader).cloned();
        let blending = match pen.blend {
            Pen::ADD => Blending::Add,
            Pen::MULTIPLY => Blending::Multiply,
            _ => Blending::Alpha,
        };
        let is_same = (&clip, blending) == (self.reused.mesh.clip(), self.style.blending)
            && shader.as_ref().map(Rc::as_ptr) == self.style.shader.as_ref().map(Rc::as_ptr);
        if !is_same {
            self.end_batch();
            (self.style.blending, self.style.shader) = (blending, shader);
        }
        self.reused.mesh.aim(pen, clip);
    }

    /// Draws the ghosts that belong on a picture, now that all else is on it.
    fn draw_ghosts(&mut self, target: &str) {
        let (pen, shaders) = (*self.reused.mesh.pen(), std::mem::take(&mut self.shaders));
        for ghost in self.ghosts.iter().filter(|it| it.target == target) {
            self.end_batch();
            self.style.opacity = ghost.opacity;
            ghost.shader.drawings().for_each(|it| self.draw(it));
            self.set_pen(ghost.pen);
            for drawing in ghost.calls.drawings() {
                // A call that adds nothing would leave it at the call before.
                self.first_of_call = self.reused.mesh.list.triangles.len();
                self.draw(drawing);
                ghosts::remove_if_large(&mut self.reused.mesh, self.first_of_call);
            }
        }
        self.end_batch();
        (self.style.opacity, self.shaders) = (1.0, shaders);
        self.set_pen(pen);
    }

    fn target(&self) -> Target<'a> {
        *self.targets.last().expect("the first is never removed")
    }

    fn begin_offscreen(&mut self, name: &'a str, size: UVec2) {
        let made = self.reused.textures.add_offscreen(size, self.painter);
        let (id, size) = made.map(|id| (id, size)).unwrap_or_else(|error| {
            self.reused
                .warnings
                .warn(format!("cannot draw to `{name}`: {error}"));
            (self.target().id, UVec2::ZERO)
        });
        let name = Some(name);
        self.begin_target(Target { name, id, size });
        self.clear(Color::TRANSPARENT);
    }

    fn begin_target(&mut self, target: Target<'a>) {
        self.end_batch();
        self.targets.push(target);
        self.set_pen(Pen::PLAIN);
    }

    fn end_target(&mut self) {
        let Target { name, id, size } = self.target();
        if let Some(name) = name.filter(|_| size != UVec2::ZERO) {
            self.draw_ghosts(name);
            self.reused.textures.name(name, id, size);
            self.image_in_use = None;
        }
        self.end_batch();
        self.targets.truncate((self.targets.len() - 1).max(1));
        self.set_pen(*self.reused.mesh.pen());
    }

    fn end_batch(&mut self) {
        let end = self.reused.mesh.list.triangles.len();
        let triangles = std::mem::replace(&mut self.first, end)..end;
        self.style.regularity = self.reused.mesh.take_regularity();
        if !triangles.is_empty() {
            self.push(Paint::Triangles(triangles, self.style.clone()));
        }
    }

    fn push(&mut self, paint: Paint) {
        let (target, clip) = (self.target().id, self.reused.mesh.clip().clone());
        self.reused.mesh.list.batches.push(Batch {
            target,
            clip,
            paint,
        });
    }

    /// Has all that is in the list painted, and empties it.
    fn flush(&mut self) {
        self.end_batch();
        let list = &mut self.reused.mesh.list;
        self.painter.paint(list);
        list.batches.clear();
        list.corners.clear();
        list.triangles.clear();
        self.first = 0;
    }
}

/// Moves calls to a list, up to and with the one that ends the target which has just begun.
fn take_until_end<'a>(
    drawings: &mut impl Iterator<Item = Drawing<'a>>,
    taken: &mut Vec<Drawing<'a>>,
) {
    let mut depth = 1;
    while depth > 0
        && let Some(drawing) = drawings.next()
    {
        depth += match drawing {
            Drawing::Target { name: "", .. } => -1,
            Drawing::Target { .. } | Drawing::Window { .. } => 1,
            _ => 0,
        };
        taken.push(drawing);
    }
}
