//! Colours.

use bytemuck::{Pod, Zeroable};

use crate::Live;

/// Red, green, blue and opacity, each from 0 to 255. The default colour is white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Color {
    /// Red.
    #[live(default = 255)]
    pub r: u8,
    /// Green.
    #[live(default = 255)]
    pub g: u8,
    /// Blue.
    #[live(default = 255)]
    pub b: u8,
    /// Opacity: 0 is invisible.
    #[live(default = 255)]
    pub a: u8,
}

#[allow(missing_docs)]
impl Color {
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    pub const BLACK: Self = Self::hex(0x000000);
    pub const GRAY: Self = Self::hex(0x808080);
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const RED: Self = Self::hex(0xff0000);
    pub const ORANGE: Self = Self::hex(0xff8000);
    pub const YELLOW: Self = Self::hex(0xffff00);
    pub const GREEN: Self = Self::hex(0x00ff00);
    pub const CYAN: Self = Self::hex(0x00ffff);
    pub const BLUE: Self = Self::hex(0x0000ff);
    pub const MAGENTA: Self = Self::hex(0xff00ff);
}

impl Color {
    /// An opaque colour.
    #[inline]
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// A colour with an opacity.
    #[inline]
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour as paint programs write it: `Color::hex(0xffa040)`.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// The same colour with its opacity scaled: 0.0 is invisible and 1.0 changes nothing.
    #[inline]
    pub fn faded(self, opacity: f32) -> Self {
        let invisible = Self { a: 0, ..self };
        invisible.lerp(self, opacity)
    }

    /// Mixes two colours. An `amount` of 0.0 gives this colour, and 1.0 gives `other`.
    #[inline]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let amount = amount.clamp(0.0, 1.0);
        let mix = |from: u8, to: u8| {
            let from = f32::from(from);
            let mixed = from + (f32::from(to) - from) * amount;
            // The cast rounds down, so adding 0.5 first rounds to the nearest.
            (mixed + 0.5) as u8
        };
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }
}

impl Default for Color {
    fn default() -> Self {
        // `Live::fresh` gives each field its `#[live(default)]`.
        Self::fresh()
    }
}
