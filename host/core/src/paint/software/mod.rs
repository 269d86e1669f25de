//! Paints with no graphics card. The code copies the built-in shader, `gl/fragment.glsl`, step by step.
//! An author's shaders are ignored.

mod cell_reader;
mod shrunk_reader;
mod triangle;

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use image::RgbaImage;
use kit::{Color, UVec2};

use super::list::{Batch, DrawList, Paint, ShaderId, TextureId};
use super::mipmaps;
use super::painter::{Painter, UniformSlot};
use super::pixels::{self, pack, premultiplied, row, unpack};

/// The back end for a machine with no OpenGL.
#[derive(Default)]
pub struct SoftwarePainter {
    textures: HashMap<TextureId, RgbaImage>,
    /// Each texture's mipmaps, with the largest first.
    mipmaps: HashMap<TextureId, Vec<RgbaImage>>,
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
        self.mipmaps.remove(&id);
    }

    /// Shaders are ignored, so each one compiles and has no uniforms.
    fn compile(&mut self, _: ShaderId, _: &str) -> Result<Vec<UniformSlot>, String> {
        Ok(Vec::new())
    }

    fn paint(&mut self, list: &DrawList) {
        for batch in &list.batches {
            // The target is taken out of the map while it is painted, so that the other textures can be
            // borrowed for reading.
            if let Some(mut target) = self.textures.remove(&batch.target) {
                self.paint_batch(&mut target, batch, list);
                self.textures.insert(batch.target, target);
            }
        }
    }

    fn read(&mut self, id: TextureId) -> RgbaImage {
        self.textures.get(&id).cloned().unwrap_or_default()
    }
}

impl SoftwarePainter {
    fn paint_batch(&mut self, target: &mut RgbaImage, batch: &Batch, list: &DrawList) {
        let size = UVec2::from(target.dimensions());
        let clip = batch.clip.start.min(size)..batch.clip.end.min(size);
        match &batch.paint {
            Paint::Clear(color) => clear(target, &clip, *color),
            Paint::Copy(id) => {
                if let Some(source) = self.textures.get(id) {
                    // The scale comes from `batch.clip`, since `clip` has been cut down to fit the
                    // target.
                    let place = &batch.clip;
                    copy(source, target, &clip, place);
                }
            }
            Paint::Mipmaps => {
                self.mipmaps.insert(batch.target, mipmaps_of(target));
            }
            Paint::Triangles(triangles, style) => {
                let mipmaps = match style.texture {
                    Some(sampler) if style.reads_mipmaps => self.mipmaps.get(&sampler.texture),
                    _ => None,
                };
                let mipmaps = mipmaps.map(Vec::as_slice);
                let texture = style.texture.and_then(|it| self.textures.get(&it.texture));
                for indices in &list.triangles[triangles.clone()] {
                    let corners = indices.map(|index| list.corners[index as usize]);
                    triangle::paint(target, &clip, corners, style, texture, mipmaps);
                }
            }
        }
    }
}

fn mipmaps_of(texture: &RgbaImage) -> Vec<RgbaImage> {
    let mut levels: Vec<RgbaImage> = Vec::new();
    for size in mipmaps::sizes(texture.dimensions().into()) {
        let larger = levels.last().unwrap_or(texture);
        let texels = mipmaps::halved(size, |x, y| unpack(pixels::color_at(larger, x, y)));
        let mut level = RgbaImage::new(size.x, size.y);
        let level_pixels: &mut [Color] = bytemuck::cast_slice_mut(&mut level);
        for (pixel, texel) in level_pixels.iter_mut().zip(texels) {
            *pixel = pack(texel);
        }
        levels.push(level);
    }
    levels
}

fn clear(target: &mut RgbaImage, clip: &Range<UVec2>, color: Color) {
    let pixel = pack(premultiplied(unpack(color)));
    for y in clip.start.y..clip.end.y {
        row(target, y, clip.start.x..clip.end.x).fill(pixel);
    }
}

/// Scales the source up to fill `place`. `clip` is the part of `place` that lies on the target.
fn copy(source: &RgbaImage, target: &mut RgbaImage, clip: &Range<UVec2>, place: &Range<UVec2>) {
    let scale = (place.end - place.start) / UVec2::from(source.dimensions());
    // A scale is 0 only if `place` is empty. With no height, the loop does not run. With no width it
    // does run, and `chunks_mut(0)` would panic.
    let pixels_per_texel = scale.x.max(1) as usize;
    for y in clip.start.y..clip.end.y {
        let source_y = (y - place.start.y) / scale.y;
        let pixels = row(target, y, clip.start.x..clip.end.x);
        for (source_x, run) in pixels.chunks_mut(pixels_per_texel).enumerate() {
            run.fill(pixels::color_at(source, source_x as u32, source_y));
        }
    }
}
