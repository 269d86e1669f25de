//! Which texture a picture's name stands for. A picture is either an asset, or an *offscreen picture*,
//! which the game paints with `draw_to` and which lasts for one frame.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use anyhow::{Result, ensure};
use image::RgbaImage;
use kit::abi::tidy_name;
use kit::picture::Filter;
use kit::{UVec2, Vec2, Vec4};
use store::MIB;

use crate::assets::{self, Assets, MAX_ASSET_BYTES, MAX_SIDE, Sheet};
use crate::paint::{FilteredTexture, Painter, TextureId, mipmaps};

const BYTES_PER_TEXEL: usize = 4;

/// Even a tiny offscreen picture needs a frame buffer, so each counts as at least this many bytes.
const MIN_OFFSCREEN_BYTES: usize = 256 * 1024;

/// The textures that a painter has.
#[derive(Default)]
pub struct Textures {
    /// The decoded pictures that have a texture, keyed by the address of their `Arc`. The `Weak` stops
    /// that memory from being reused, so no new picture can get the same key.
    uploaded: HashMap<usize, Weak<Sheet>>,
    /// The textures whose mipmaps are up to date.
    with_mipmaps: HashSet<TextureId>,
    /// The assets' textures that [`Textures::prepare_for_shaders`] has seen.
    prepared_for_shaders: HashSet<TextureId>,
    /// How many offscreen pictures this frame has made.
    offscreen_count: usize,
    /// How many offscreen pictures the last frame made.
    last_offscreen_count: usize,
    /// The memory that this frame's offscreen pictures take.
    offscreen_bytes: usize,
    /// The texture of each asset and offscreen picture that this frame has used or made, by name.
    named: HashMap<String, NamedTexture>,
    /// The filters that the game has chosen for pictures in this frame, by name.
    filters: HashMap<String, Filter>,
}

#[derive(Clone, Copy)]
struct NamedTexture {
    id: TextureId,
    sizes: Sizes,
}

/// A picture's sizes in texels. The two differ only if the picture is animated.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// The whole picture.
    pub sheet: Vec2,
    /// The animation's first frame.
    pub frame: Vec2,
}

/// The state of a texture's mipmaps.
pub enum Mipmaps {
    Ready,
    /// The caller must have them made.
    Unmade,
}

impl Textures {
    /// Frees what is no longer needed, now that a frame has been painted.
    pub fn end_frame(&mut self, painter: &mut dyn Painter) {
        // A picture that nothing else holds has been replaced by a newer version.
        let replaced = self
            .uploaded
            .extract_if(|_, sheet| sheet.strong_count() == 0);
        for (address, _) in replaced {
            let id = TextureId::Asset(address);
            painter.free_texture(id);
            self.with_mipmaps.remove(&id);
            self.prepared_for_shaders.remove(&id);
        }
        // Only assets keep their pixels from frame to frame, so all other mipmaps go out of date.
        self.with_mipmaps
            .retain(|id| matches!(id, TextureId::Asset(_)));
        // If this frame made fewer offscreen pictures than the last, the extra textures are freed.
        for unused in self.offscreen_count..self.last_offscreen_count {
            painter.free_texture(TextureId::Offscreen(unused));
        }
        self.last_offscreen_count = self.offscreen_count;
        self.offscreen_count = 0;
        self.offscreen_bytes = 0;
        self.named.clear();
        self.forget_filters();
    }

    /// Returns a picture's sampler and sizes. `default_filter` is for a picture with no filter.
    pub fn find(
        &mut self,
        name: &str,
        default_filter: Filter,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> (FilteredTexture, Sizes) {
        let texture = match self.named.get(name) {
            Some(texture) => *texture,
            None => self.add_asset(name, assets, painter),
        };
        // A filter belongs to the file, so a colour key is left out, such as that of `ship.png#ff00ff`.
        let file = assets::color_key::file_of(name);
        let own_filter = self.filters.get(&*tidy_name(file)).copied();
        let sampler = FilteredTexture {
            texture: texture.id,
            filter: own_filter.unwrap_or(default_filter),
        };
        (sampler, texture.sizes)
    }

    /// Adds an asset's texture to `named`. If the painter does not have the texture yet, it is uploaded.
    fn add_asset(
        &mut self,
        name: &str,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> NamedTexture {
        let sheet = assets.image(name);
        let address = Arc::as_ptr(&sheet).addr();
        let id = TextureId::Asset(address);
        if let Entry::Vacant(entry) = self.uploaded.entry(address) {
            entry.insert(Arc::downgrade(&sheet));
            match painter.create_texture(id, sheet.pixels.dimensions().into()) {
                Ok(()) => painter.upload(id, UVec2::ZERO, &premultiplied(&sheet.pixels)),
                Err(error) => assets.report_errors(name, Some(error.to_string())),
            }
        }
        let sizes = Sizes {
            sheet: assets::picture_size(&sheet.pixels),
            frame: sheet.frame_size.as_vec2(),
        };
        let texture = NamedTexture { id, sizes };
        self.named.insert(name.to_owned(), texture);
        texture
    }

    pub fn set_filter(&mut self, name: &str, filter: Filter) {
        let file = assets::color_key::file_of(name);
        self.filters.insert(tidy_name(file).into_owned(), filter);
    }

    pub fn forget_filters(&mut self) {
        self.filters.clear();
    }

    /// Notes that a texture is to have mipmaps, and returns whether they still have to be made. Fails
    /// if the limits on memory leave no room for the mipmaps.
    pub fn reserve_mipmaps(&mut self, id: TextureId, size: UVec2) -> Result<Mipmaps> {
        if self.with_mipmaps.contains(&id) {
            return Ok(Mipmaps::Ready);
        }
        let limit = MAX_ASSET_BYTES / MIB;
        ensure!(
            mipmaps_fit(size),
            "with its mipmaps, it is over the limit of {limit} MiB"
        );
        if matches!(id, TextureId::Offscreen(_)) {
            self.check_offscreen_bytes()?;
            self.offscreen_bytes += bytes_of_mipmaps(size);
        }
        self.with_mipmaps.insert(id);
        Ok(Mipmaps::Unmade)
    }

    /// Gives the painter a second copy of a picture, with straight alpha, if premultiplying changes any
    /// of its pixels. Premultiplying wipes out a clear pixel's colour, and most of a faint pixel's,
    /// but a shader may want to read that colour as data.
    pub fn prepare_for_shaders(&mut self, id: TextureId, painter: &mut dyn Painter) -> Result<()> {
        // Only an asset has pixels with straight alpha to give.
        let TextureId::Asset(address) = id else {
            return Ok(());
        };
        let is_new = self.prepared_for_shaders.insert(id);
        if is_new
            && let Some(sheet) = self.uploaded.get(&address).and_then(Weak::upgrade)
            && loses_colors(&sheet.pixels)
        {
            // The painter keeps this copy as floats, with one `Vec4` for each texel.
            let max_texels = MAX_ASSET_BYTES / size_of::<Vec4>();
            let side = max_texels.isqrt();
            let texels = sheet.pixels.len() / BYTES_PER_TEXEL;
            ensure!(
                texels <= max_texels,
                "it has more pixels than the limit of {side} by {side}"
            );
            painter.upload_for_shaders(id, &sheet.pixels)?;
        }
        Ok(())
    }

    /// Fails if this frame's offscreen pictures have reached their limit on memory.
    fn check_offscreen_bytes(&self) -> Result<()> {
        let limit = MAX_ASSET_BYTES / MIB;
        ensure!(
            self.offscreen_bytes < MAX_ASSET_BYTES,
            "a frame's offscreen pictures are over the limit of {limit} MiB"
        );
        Ok(())
    }

    /// Makes a texture for `draw_to`.
    pub fn add_offscreen(&mut self, size: UVec2, painter: &mut dyn Painter) -> Result<TextureId> {
        self.check_offscreen_bytes()?;
        check_size(size)?;
        let id = TextureId::Offscreen(self.offscreen_count);
        painter.create_texture(id, size)?;
        self.offscreen_bytes += bytes_of(size).max(MIN_OFFSCREEN_BYTES);
        self.offscreen_count += 1;
        Ok(id)
    }

    /// Gives an offscreen picture its name, once it is complete.
    pub fn name_offscreen(&mut self, name: &str, id: TextureId, size: UVec2) {
        let sizes = Sizes {
            sheet: size.as_vec2(),
            frame: size.as_vec2(),
        };
        self.named
            .insert(name.to_owned(), NamedTexture { id, sizes });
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

/// Whether a texture of this size and its mipmaps together take at most [`MAX_ASSET_BYTES`] bytes.
pub fn mipmaps_fit(size: UVec2) -> bool {
    bytes_of(size) + bytes_of_mipmaps(size) <= MAX_ASSET_BYTES
}

fn bytes_of(size: UVec2) -> usize {
    BYTES_PER_TEXEL * size.element_product() as usize
}

fn bytes_of_mipmaps(size: UVec2) -> usize {
    mipmaps::sizes(size).map(bytes_of).sum()
}

/// Whether premultiplying would change any pixel.
fn loses_colors(image: &RgbaImage) -> bool {
    const BLACK: [u8; 3] = [0; 3];
    let (pixels, _) = image.as_chunks::<4>();
    pixels
        .iter()
        .any(|&[r, g, b, alpha]| alpha < u8::MAX && [r, g, b] != BLACK)
}

/// Multiplies each pixel's colour by its alpha, so that a clear pixel has no colour to leak into
/// its neighbours.
fn premultiplied(image: &RgbaImage) -> RgbaImage {
    let mut image = image.clone();
    let (pixels, _) = image.as_chunks_mut::<4>();
    for [color @ .., alpha] in pixels {
        *color = color.map(|channel| times_alpha(channel, *alpha));
    }
    image
}

/// Returns `channel * alpha / 255`. Adding 127 makes the division round to the nearest whole number.
fn times_alpha(channel: u8, alpha: u8) -> u8 {
    ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8
}
