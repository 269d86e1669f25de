//! How a picture is scaled and sliced.

use crate::Live;

/// How a picture's pixels are scaled. See `Canvas::set_filter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
#[non_exhaustive]
pub enum Filter {
    /// Each pixel is a hard square. At a scale such as 1.5, some squares are wider than others.
    Nearest,
    /// Each pixel fades into the next.
    Smooth,
    /// Each pixel is a square with blended edges, so the squares look even at any scale or angle.
    Sharp,
}

impl Filter {
    /// The reverse of `filter as u32`. A filter is sent to the host as that number.
    #[doc(hidden)]
    pub fn from_number(number: u32) -> Self {
        match number {
            0 => Self::Nearest,
            1 => Self::Smooth,
            _ => Self::Sharp,
        }
    }
}

/// The edges of a picture that `Canvas::nine_slice` does not stretch, in the picture's pixels. An
/// `f32` converts to a border of that width on all four sides.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
pub struct Border {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Border {
    /// A border with a width for each side.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self {
            left,
            top,
            right,
            bottom,
        }
    }

    /// The four widths, in the order in which the host expects them.
    pub(crate) fn widths(self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }
}

impl From<f32> for Border {
    fn from(width: f32) -> Self {
        Self::new(width, width, width, width)
    }
}
