//! Reaches the pixels of an `RgbaImage`, and converts colours between bytes and floats from 0 to 1.

use std::ops::Range;

use image::{Rgba, RgbaImage};
use kit::{Color, Vec4};

/// Some pixels of one row.
#[inline]
pub fn row(image: &mut RgbaImage, y: u32, columns: Range<u32>) -> &mut [Color] {
    let start = (y * image.width() + columns.start) as usize;
    let pixels: &mut [Color] = bytemuck::cast_slice_mut(image);
    &mut pixels[start..start + columns.len()]
}

#[inline]
pub fn color_at(image: &RgbaImage, x: u32, y: u32) -> Color {
    let Rgba([r, g, b, a]) = *image.get_pixel(x, y);
    Color { r, g, b, a }
}

/// Converts each byte to a float from 0 to 1. The alpha is in `w`.
#[inline]
pub fn unpack(Color { r, g, b, a }: Color) -> Vec4 {
    Vec4::from([r, g, b, a].map(f32::from)) * (1.0 / 255.0)
}

/// The reverse of [`unpack`].
#[inline]
pub fn pack(color: Vec4) -> Color {
    // The cast rounds down, so adding 0.5 first gives the nearest byte.
    let [r, g, b, a] = (color * 255.0 + 0.5).to_array().map(|it| it as u8);
    Color::rgba(r, g, b, a)
}

/// Multiplies the red, green and blue by the alpha.
#[inline]
pub fn premultiplied(color: Vec4) -> Vec4 {
    (color * color.w).with_w(color.w)
}
