//! Paints draw lists with SDL's renderer.

use std::collections::hash_map::{Entry, HashMap};
use std::mem::offset_of;
use std::sync::Arc;

use anyhow::Result;
use host_core::Engine;
use host_core::draw::{ATLAS_SIDE, Batch, DrawList, Paint, TextureId};
use host_core::say::Warnings;
use image::RgbaImage;
use kit::{Blend, Rect, UVec2, Vertex};
use sdl2::pixels;
use sdl2::render::{BlendMode, RenderGeometryTextureParams, WindowCanvas};

use super::texture::Texture;

/// The textures that last from one picture to the next.
#[derive(Default)]
pub struct Painter {
    /// By the address of the picture, which the `Arc` keeps from being used again.
    images: HashMap<usize, (Arc<RgbaImage>, Texture)>,
    /// By [`Batch::target`].
    targets: HashMap<Option<usize>, Texture>,
    glyphs: Option<Texture>,
    warnings: Warnings,
}

impl Painter {
    /// Paints the engine's picture.
    pub fn paint(&mut self, canvas: &mut WindowCanvas, engine: &mut Engine) {
        // A picture that only this cache still holds has been replaced by a newer version.
        self.images
            .retain(|_, (image, _)| Arc::strong_count(image) > 1);
        let size = engine.picture.size();
        let is_smooth = engine.picture.is_smooth();
        let mut offscreens = 0;
        engine.picture.tessellate(&mut engine.assets, &mut |list| {
            offscreens = list.offscreens.len();
            let uploaded = self.upload_glyphs(canvas, list);
            let painted = list
                .batches
                .iter()
                .map(|it| self.batch(canvas, list, it, size, is_smooth));
            let errors: Vec<_> = painted.chain([uploaded]).filter_map(Result::err).collect();
            errors
                .iter()
                .for_each(|it| self.warnings.warn(format!("cannot draw: {it}")));
        });
        set_target(canvas, None);
        self.targets.retain(|target, _| *target < Some(offscreens));
    }

    /// What was last painted.
    pub fn picture(&mut self) -> Option<&mut Texture> {
        self.targets.get_mut(&None)
    }

    fn upload_glyphs(&mut self, canvas: &WindowCanvas, list: &DrawList) -> Result<()> {
        for (corner, glyph) in &list.new_glyphs {
            let atlas = self
                .glyphs
                .take()
                .map_or_else(|| Texture::blank(canvas, UVec2::splat(ATLAS_SIDE)), Ok)?;
            self.glyphs.insert(atlas).copy(glyph, *corner)?;
        }
        Ok(())
    }

    fn batch(
        &mut self,
        canvas: &mut WindowCanvas,
        list: &DrawList,
        batch: &Batch,
        size: UVec2,
        is_smooth: bool,
    ) -> Result<()> {
        let size = batch.target.map_or(size, |it| list.offscreens[it]);
        if self
            .targets
            .get(&batch.target)
            .is_none_or(|it| it.size != size)
        {
            self.targets
                .insert(batch.target, Texture::target(canvas, size)?);
        }
        set_target(canvas, self.targets.get_mut(&batch.target));
        canvas.set_clip_rect(sdl_rect(batch.clip));
        let (texture, blend, vertices, mut triangles) = match &batch.paint {
            Paint::Clear(it) => {
                canvas.set_blend_mode(BlendMode::None);
                canvas.set_draw_color(pixels::Color::RGBA(it.r, it.g, it.b, it.a));
                return canvas.fill_rect(None).map_err(anyhow::Error::msg);
            }
            Paint::Triangles {
                texture,
                blend,
                vertices,
                triangles,
            } => (
                texture,
                *blend,
                &list.vertices[vertices.clone()],
                &list.triangles[triangles.clone()],
            ),
        };
        let spaced: Vec<_>;
        if texture.is_none() && blend == Blend::Add {
            // SDL's software renderer spots two triangles that make a rectangle, and then forgets
            // the blend mode. An empty triangle between them hides the pair.
            spaced = triangles.iter().flat_map(|it| [*it, [0; 3]]).collect();
            triangles = &spaced;
        }
        let blend = if blend == Blend::Add {
            BlendMode::Add
        } else {
            BlendMode::Blend
        };
        canvas.set_blend_mode(blend);
        let texture = texture
            .map(|it| self.texture(canvas, list, it))
            .transpose()?;
        let texture = texture.flatten().map(|texture| {
            texture.set_smooth(is_smooth);
            texture.sdl().set_blend_mode(blend);
            RenderGeometryTextureParams {
                texture: texture.sdl(),
                tex_coords: vertices,
                tex_coord_offset: offset_of!(Vertex, uv),
            }
        });
        let (position, color) = (offset_of!(Vertex, position), offset_of!(Vertex, color));
        // SAFETY: a `Vertex` has two `f32`s at `position` and at `uv`, and four bytes at `color`.
        unsafe {
            canvas.render_geometry_raw(
                vertices,
                position,
                vertices,
                color,
                texture,
                triangles.as_flattened(),
            )
        }
        .map_err(anyhow::Error::msg)
    }

    fn texture(
        &mut self,
        canvas: &WindowCanvas,
        list: &DrawList,
        id: TextureId,
    ) -> Result<Option<&mut Texture>> {
        let image = match id {
            TextureId::Glyphs => return Ok(self.glyphs.as_mut()),
            TextureId::Offscreen(index) => return Ok(self.targets.get_mut(&Some(index))),
            TextureId::Image(index) => &list.images[index],
        };
        let (_, texture) = match self.images.entry(Arc::as_ptr(image).addr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut texture = Texture::blank(canvas, image.dimensions().into())?;
                texture.copy(image, UVec2::ZERO)?;
                new.insert((image.clone(), texture))
            }
        };
        Ok(Some(texture))
    }
}

/// With `None`, the window.
pub fn set_target(canvas: &mut WindowCanvas, texture: Option<&mut Texture>) {
    let texture = texture.map_or(std::ptr::null_mut(), |it| it.sdl().raw());
    // SAFETY: it is null or one of this canvas's own. The crate's safe way takes a closure, which
    // does not suit a flat list of batches.
    unsafe { sdl2::sys::SDL_SetRenderTarget(canvas.raw(), texture) };
}

/// For a rectangle that is inside a picture or the window.
pub fn sdl_rect(rect: Rect) -> sdl2::rect::Rect {
    let [min, max] = [rect.top_left(), rect.bottom_right()].map(|it| it.round().as_ivec2());
    let size = (max - min).as_uvec2();
    sdl2::rect::Rect::new(min.x, min.y, size.x, size.y)
}
