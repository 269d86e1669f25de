//! Which texture a picture's name stands for.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use anyhow::{Result, ensure};
use image::RgbaImage;
use kit::abi::tidy_name;
use kit::picture::Filter;
use kit::{UVec2, Vec2};

use crate::assets::{self, Assets, MAX_DECODED, MAX_SIDE, Sheet};
use crate::paint::{Painter, Sampler, TextureId};

/// The textures that a painter has.
#[derive(Default)]
pub struct Textures {
    /// By the picture's address, which the `Weak` keeps from being used again.
    images: HashMap<usize, Weak<Sheet>>,
    /// How many this frame has made, and how many the last one did.
    offscreens: usize,
    offscreens_before: usize,
    offscreen_bytes: usize,
    /// The pictures that this frame has used or drawn, each with its sizes.
    named: HashMap<String, (TextureId, Sizes)>,
    filters: HashMap<String, Filter>,
}

/// A picture's size in texels, and that of its first frame. They differ only if it is animated.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub sheet: Vec2,
    pub frame: Vec2,
}

impl Textures {
    /// Frees what is no longer needed, now that a frame has been painted.
    pub fn end_frame(&mut self, painter: &mut dyn Painter) {
        // A picture that nothing else holds has been replaced by a newer version.
        for (address, _) in self.images.extract_if(|_, it| it.strong_count() == 0) {
            painter.free_texture(TextureId::Image(address));
        }
        for unused in self.offscreens..self.offscreens_before {
            painter.free_texture(TextureId::Offscreen(unused));
        }
        self.offscreens_before = std::mem::take(&mut self.offscreens);
        self.offscreen_bytes = 0;
        self.named.clear();
        self.filters.clear();
    }

    /// A picture and its size. `usual` is the filter of one that has not been given its own.
    pub fn find(
        &mut self,
        name: &str,
        usual: Filter,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> (Sampler, Sizes) {
        let (texture, size) = self.named.get(name).copied().unwrap_or_else(|| {
            let image = assets.image(name);
            let (address, pixels) = (Arc::as_ptr(&image).addr(), &image.pixels);
            let size = Sizes {
                sheet: assets::size_of(pixels),
                frame: image.frame_size.as_vec2(),
            };
            let id = TextureId::Image(address);
            if self
                .images
                .insert(address, Arc::downgrade(&image))
                .is_none()
            {
                match painter.create_texture(id, pixels.dimensions().into()) {
                    Ok(()) => painter.upload(id, UVec2::ZERO, &premultiplied(pixels)),
                    Err(error) => assets.report_errors(name, Some(error.to_string())),
                }
            }
            self.named.insert(name.to_owned(), (id, size));
            (id, size)
        });
        let filter = self
            .filters
            .get(&*tidy_name(name))
            .copied()
            .unwrap_or(usual);
        (Sampler { texture, filter }, size)
    }

    pub fn set_filter(&mut self, name: &str, filter: Filter) {
        self.filters.insert(tidy_name(name).into_owned(), filter);
    }

    /// Makes a texture for `draw_to`.
    pub fn add_offscreen(&mut self, size: UVec2, painter: &mut dyn Painter) -> Result<TextureId> {
        let limit = MAX_DECODED >> 20;
        ensure!(
            self.offscreen_bytes < MAX_DECODED,
            "a frame's offscreen pictures are over the limit of {limit} MiB"
        );
        check_size(size)?;
        let id = TextureId::Offscreen(self.offscreens);
        painter.create_texture(id, size)?;
        // Even a tiny one costs the back end a frame buffer.
        self.offscreen_bytes += (4 * size.element_product() as usize).max(256 << 10);
        self.offscreens += 1;
        Ok(id)
    }

    /// Gives that its name, once it is complete.
    pub fn name(&mut self, name: &str, id: TextureId, size: UVec2) {
        let [sheet, frame] = [size.as_vec2(); 2];
        self.named
            .insert(name.to_owned(), (id, Sizes { sheet, frame }));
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

/// The colour of a clear pixel must not show when it is blended with its neighbours.
fn premultiplied(image: &RgbaImage) -> RgbaImage {
    let mut image = image.clone();
    for [color @ .., alpha] in image.as_chunks_mut::<4>().0 {
        *color = color.map(|it| ((u32::from(it) * u32::from(*alpha) + 127) / 255) as u8);
    }
    image
}
