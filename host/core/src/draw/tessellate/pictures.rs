//! The draw calls that show a picture. Each first makes sure that the painter has the picture's
//! texture, and afterwards asks for mipmaps if the picture has been shrunk.
//!
//! In this file, an `image` is the name of a picture.

use kit::abi::SpritePlacement;
use kit::{Rect, Vec2, Vertex};

use super::Tessellator;
use crate::draw::batcher::{MAX_LIST_CORNERS, Repeat};
use crate::draw::textures::{Mipmaps, Sizes};
use crate::draw::uv::NO_CELL;
use crate::draw::{shrinking, sprites};
use crate::paint::FilteredTexture;

impl<'a> Tessellator<'a> {
    #[inline(always)]
    pub(super) fn draw_sprite(&mut self, image: &'a str, placement: &SpritePlacement) {
        let sizes = self.use_image(image, Repeat::No);
        sprites::plain(self.batcher.begin_call(), placement, sizes);
        if self.batcher.lacks_mipmaps() && shrinking::is_sprite_shrunk(self.batcher.mesh, placement)
        {
            self.use_mipmaps(image, sizes);
        }
    }

    pub(super) fn draw_repeated(
        &mut self,
        image: &'a str,
        placement: &SpritePlacement,
        size: Vec2,
    ) {
        let sizes = self.use_image(image, Repeat::Yes);
        sprites::repeated(self.batcher.begin_call(), placement, sizes, size);
        self.use_mipmaps_if_shrunk(image, sizes);
    }

    pub(super) fn draw_nine_slice(
        &mut self,
        image: &'a str,
        placement: &SpritePlacement,
        size: Vec2,
        border: [f32; 4],
    ) {
        let sizes = self.use_image(image, Repeat::No);
        sprites::nine_slice(self.batcher.begin_call(), placement, sizes, size, border);
        self.use_mipmaps_if_shrunk(image, sizes);
    }

    /// Draws a triangle for each three vertices. If `image` is empty, the triangles have no picture.
    #[inline(always)]
    pub(super) fn draw_triangles(&mut self, image: &'a str, vertices: &[Vertex]) {
        let sizes = if image.is_empty() {
            self.batcher.set_texture(None);
            None
        } else {
            Some(self.use_image(image, Repeat::No))
        };
        // The cell is the part of the texture that the triangles may show: the picture's first frame.
        let cell = sizes.map_or(NO_CELL, |it| Rect::at(Vec2::ZERO, it.frame));
        let (triangles, _) = vertices.as_chunks::<3>();
        // A large call is added in parts, so that `begin_call` can paint a full draw list between them.
        for part in triangles.chunks(MAX_LIST_CORNERS / 3) {
            let mesh = self.batcher.begin_call();
            for triangle in part {
                mesh.add(*triangle, cell);
            }
            if let Some(sizes) = sizes {
                self.use_mipmaps_if_shrunk(image, sizes);
            }
        }
    }

    /// Returns the sampler for a picture that the game gives to a shader as a uniform.
    pub(super) fn find_image_for_shader(&mut self, name: &str) -> FilteredTexture {
        let (sampler, _) = self.find_image(name);
        self.prepare_for_shader(name, sampler);
        sampler
    }

    /// Sets a picture as the texture for the triangles that follow, and returns its sizes.
    #[inline(always)]
    fn use_image(&mut self, name: &'a str, repeat: Repeat) -> Sizes {
        if let Some(sizes) = self.batcher.sizes_if_in_use(name, repeat) {
            return sizes;
        }
        let (sampler, sizes) = self.find_image(name);
        self.batcher.set_picture(name, sampler, sizes, repeat);
        if self.batcher.has_shader() {
            self.prepare_for_shader(name, sampler);
        }
        sizes
    }

    fn find_image(&mut self, name: &str) -> (FilteredTexture, Sizes) {
        let painter = &mut *self.batcher.painter;
        self.textures
            .find(name, self.default_filter, self.assets, painter)
    }

    /// Makes sure that the game's shaders can read the colours of a picture's clear pixels. The usual
    /// texture has lost those colours, since its alpha is premultiplied.
    fn prepare_for_shader(&mut self, name: &str, sampler: FilteredTexture) {
        let painter = &mut *self.batcher.painter;
        if let Err(error) = self.textures.prepare_for_shaders(sampler.texture, painter) {
            let warning = format!(
                "a shader cannot read the colours of the clear pixels in `{name}`: {error}"
            );
            self.warnings.warn(warning);
        }
    }

    /// Uses mipmaps if any triangle of the latest draw call shows its picture at less than full size.
    #[inline(always)]
    fn use_mipmaps_if_shrunk(&mut self, name: &str, sizes: Sizes) {
        let batcher = &self.batcher;
        if batcher.lacks_mipmaps()
            && shrinking::is_any_triangle_shrunk(batcher.mesh, batcher.call_start)
        {
            self.use_mipmaps(name, sizes);
        }
    }

    /// Lets the current batch read its picture's mipmaps, and has them made first if necessary.
    #[cold]
    fn use_mipmaps(&mut self, name: &str, sizes: Sizes) {
        let Some(FilteredTexture { texture, .. }) = self.batcher.texture() else {
            return;
        };
        let size = sizes.sheet.as_uvec2();
        match self.textures.reserve_mipmaps(texture, size) {
            Ok(Mipmaps::Ready) => self.batcher.use_mipmaps(),
            Ok(Mipmaps::Unmade) => {
                self.batcher.make_mipmaps(texture);
                self.batcher.use_mipmaps();
            }
            Err(error) => self
                .warnings
                .warn(format!("`{name}` may sparkle where it is shrunk: {error}")),
        }
    }
}
