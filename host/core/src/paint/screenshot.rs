//! Turns what has been painted into a PNG.

use image::buffer::ConvertBuffer;
use image::codecs::png::PngEncoder;
use image::{ImageResult, RgbImage};

use super::{Painter, TextureId};

/// Takes a screenshot of a texture. The texture's alpha is dropped.
pub fn of(painter: &mut dyn Painter, texture: TextureId) -> RgbImage {
    painter.read(texture).convert()
}

/// Encodes a screenshot, and returns the bytes of its PNG file.
pub fn to_png(image: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new(&mut bytes))?;
    Ok(bytes)
}
