//! Paints with no graphics card, and so with no shaders. It follows `gl/fragment.glsl` step by step.

use std::collections::HashMap;
use std::ops::{Add, Mul, Range, Sub};

use anyhow::Result;
use image::{Rgba, RgbaImage};
use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2, Vec4, uvec2};

use super::{
    Blending, Corner, DrawList, NUDGE, Paint, Painter, ShaderId, Style, TextureId, UniformSlot,
    spans,
};

/// The back end for a machine with no OpenGL.
#[derive(Default)]
pub struct SoftwarePainter {
    textures: HashMap<TextureId, RgbaImage>,
}

impl Painter for SoftwarePainter {
    fn create_texture(&mut self, id: TextureId, size: UVec2) -> Result<()> {
        let texture = self.textures.entry(id).or_default();
        if texture.dimensions() != size.into() {
            *texture = RgbaImage::new(size.x, size.y);
        }
        Ok(())
    }

    fn upload(&mut self, id: TextureId, at: UVec2, pixels: &RgbaImage) {
        if let Some(texture) = self.textures.get_mut(&id) {
            image::imageops::replace(texture, pixels, at.x.into(), at.y.into());
        }
    }

    fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    fn compile(&mut self, _: ShaderId, _: &str) -> Result<Vec<UniformSlot>, String> {
        Ok(Vec::new())
    }

    fn paint(&mut self, list: &DrawList) {
        for batch in &list.batches {
            let Some(mut target) = self.textures.remove(&batch.target) else {
                continue;
            };
            let size = UVec2::from(target.dimensions());
            let clip = &(batch.clip.start.min(size)..batch.clip.end.min(size));
            match &batch.paint {
                Paint::Clear(color) => {
                    let pixel = pack(premultiplied(unpack(*color)));
                    for y in clip.start.y..clip.end.y {
                        row(&mut target, y, clip.start.x..clip.end.x).fill(pixel);
                    }
                }
                Paint::Copy(id) => {
                    let source = self.textures.get(id);
                    source.inspect(|it| copy(it, &mut target, clip, &batch.clip));
                }
                Paint::Triangles(triangles, style) => {
                    let texture = style.texture.and_then(|it| self.textures.get(&it.texture));
                    for triangle in &list.triangles[triangles.clone()] {
                        let corners = triangle.map(|index| list.corners[index as usize]);
                        paint_triangle(&mut target, clip, corners, style, texture);
                    }
                }
            }
            self.textures.insert(batch.target, target);
        }
    }

    fn read(&mut self, id: TextureId) -> RgbaImage {
        self.textures.get(&id).cloned().unwrap_or_default()
    }
}

/// Makes the source fill a `place`, of which only the `clip` is on the target.
fn copy(source: &RgbaImage, target: &mut RgbaImage, clip: &Range<UVec2>, place: &Range<UVec2>) {
    let scale = (place.end - place.start) / UVec2::from(source.dimensions());
    for y in clip.start.y..clip.end.y {
        let source_y = (y - place.start.y) / scale.y;
        let pixels = row(target, y, clip.start.x..clip.end.x);
        for (source_x, run) in (0..).zip(pixels.chunks_mut(scale.x.max(1) as usize)) {
            run.fill(bytemuck::cast(source[(source_x, source_y)].0));
        }
    }
}

fn paint_triangle(
    target: &mut RgbaImage,
    clip: &Range<UVec2>,
    corners: [Corner; 3],
    style: &Style,
    texture: Option<&RgbaImage>,
) {
    let (positions, cell) = (corners.map(|it| it.position), corners[0].cell);
    let uvs = Gradient::new(positions, corners.map(|it| it.uv));
    let colors = Gradient::new(positions, corners.map(|it| unpack(it.color)));
    let filter = style.texture.map_or(Filter::Smooth, |it| it.filter);
    let nudge = (uvs.across + uvs.down) * NUDGE * f32::from(filter == Filter::Nearest);
    let footprint = ((uvs.across.abs() + uvs.down.abs()) * cell.size()).min(Vec2::ONE);
    let reader = texture.map(|it| CellReader::new(it, cell, filter, footprint));
    spans::of_triangle(positions, clip, |y, columns| {
        for (x, pixel) in columns.clone().zip(row(target, y, columns)) {
            let point = uvec2(x, y).as_vec2() + 0.5 - positions[0];
            let (uv, tint) = (uvs.at(point) + nudge, colors.at(point));
            let uv = if style.repeats { uv.fract_gl() } else { uv };
            let tint = match style.has_premultiplied_colors {
                true => tint,
                false => premultiplied(tint),
            };
            let new = reader.as_ref().map_or(Vec4::ONE, |it| it.read(uv)) * tint * style.opacity;
            let old = unpack(*pixel);
            *pixel = pack(match style.blending {
                Blending::Replace => new,
                Blending::Alpha => new + old * (1.0 - new.w),
                Blending::Add => (new + old).with_w(old.w),
                Blending::Multiply => (old * (new + 1.0 - new.w)).with_w(old.w),
            });
        }
    });
}

/// A value that changes evenly over a triangle.
struct Gradient<T> {
    /// At the first corner.
    first: T,
    /// The change from one pixel to the next.
    across: T,
    down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Gradient<T> {
    fn new([a, b, c]: [Vec2; 3], [first, second, third]: [T; 3]) -> Self {
        let (b, c, second, third) = (b - a, c - a, second - first, third - first);
        let scale = b.perp_dot(c).recip();
        Self {
            first,
            across: (second * c.y - third * b.y) * scale,
            down: (third * b.x - second * c.x) * scale,
        }
    }

    fn at(&self, from_first: Vec2) -> T {
        self.first + self.across * from_first.x + self.down * from_first.y
    }
}

/// Reads one cell of a texture.
struct CellReader<'a> {
    texture: &'a RgbaImage,
    cell: Rect,
    filter: Filter,
    /// How many texels one pixel spans, up to 1.
    footprint: Vec2,
    /// The centres of the cell's first and last texel.
    bounds: [Vec2; 2],
}

impl<'a> CellReader<'a> {
    fn new(texture: &'a RgbaImage, cell: Rect, filter: Filter, footprint: Vec2) -> Self {
        let (first, last) = (cell.top_left().floor(), cell.bottom_right().ceil());
        Self {
            texture,
            cell,
            filter,
            footprint,
            bounds: [first + 0.5, last - 0.5],
        }
    }

    fn read(&self, uv: Vec2) -> Vec4 {
        let mut at = self.cell.top_left() + uv * self.cell.size();
        if self.filter == Filter::Sharp {
            let seam = (at + 0.5).floor();
            let past = (at - seam) / self.footprint;
            at = seam + past.max(Vec2::splat(-0.5)).min(Vec2::splat(0.5));
        }
        let at = at.max(self.bounds[0]).min(self.bounds[1]);
        if self.filter == Filter::Nearest {
            return self.texel(at);
        }
        let (first, last) = (at - 0.5, at + 0.5);
        let part = first - first.as_uvec2().as_vec2();
        let row = |y| {
            self.texel(first.with_y(y))
                .lerp(self.texel(last.with_y(y)), part.x)
        };
        row(first.y).lerp(row(last.y), part.y)
    }

    fn texel(&self, at: Vec2) -> Vec4 {
        let last = UVec2::from(self.texture.dimensions()) - 1;
        let Rgba([r, g, b, a]) = self.texture[at.as_uvec2().min(last).into()];
        unpack(Color::rgba(r, g, b, a))
    }
}

fn row(image: &mut RgbaImage, y: u32, columns: Range<u32>) -> &mut [Color] {
    let start = (y * image.width() + columns.start) as usize;
    &mut bytemuck::cast_slice_mut(image)[start..][..columns.len()]
}

fn unpack(Color { r, g, b, a }: Color) -> Vec4 {
    Vec4::from([r, g, b, a].map(f32::from)) * (1.0 / 255.0)
}

fn pack(color: Vec4) -> Color {
    let [r, g, b, a] = (color * 255.0 + 0.5).to_array().map(|it| it as u8);
    Color::rgba(r, g, b, a)
}

fn premultiplied(color: Vec4) -> Vec4 {
    (color * color.w).with_w(color.w)
}
