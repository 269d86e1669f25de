//! How large a window should be.

use kit::{UVec2, Vec2};

/// Floats are inexact, so a size that is at most this far above a whole number is not rounded up.
const ROUNDING_ERROR: f32 = 0.01;

/// What decides a window's size. Sizes here are in the *units* that the system measures windows in. On a
/// high-DPI screen, a unit is more than one pixel.
pub struct Fit {
    /// The size that the game has asked for.
    pub wanted: UVec2,
    /// The most that the screen has room for.
    pub room: UVec2,
    pub pixels_per_unit: f32,
    /// The picture's size in pixels, if the picture is *crisp*: scaled only by whole numbers.
    pub crisp_resolution: Option<UVec2>,
}

impl Fit {
    /// The wanted size, or less if there is no room.
    ///
    /// If the wanted size is a whole multiple of a crisp picture's, the game expects the picture to
    /// fill the window. So the window's size in real pixels is made a whole multiple too, even on a
    /// screen that is small or is scaled to 125%.
    pub fn size(&self) -> UVec2 {
        let wanted = self.wanted.as_vec2();
        let room = self.room.as_vec2();
        let fraction_that_fits = (room.x / wanted.x).min(room.y / wanted.y);
        let shrunk_to_fit = wanted * fraction_that_fits.min(1.0);
        let size = self.whole_multiple().unwrap_or(shrunk_to_fit);
        size.round().as_uvec2().max(UVec2::ONE)
    }

    /// A window size that is a whole multiple of the crisp picture's, in real pixels. It is the one
    /// nearest to the wanted size, or a smaller one if there is no room.
    ///
    /// Returns `None` if the picture is not crisp, if the wanted size is not a whole multiple of the
    /// picture's, or if nothing fits.
    fn whole_multiple(&self) -> Option<Vec2> {
        let resolution = self.crisp_resolution?;
        let multiple = self.wanted.x / resolution.x;
        let is_whole_multiple = resolution * multiple == self.wanted;
        if !is_whole_multiple {
            return None;
        }
        // `scale` is how many real pixels wide each of the picture's pixels is. A window's size is in
        // whole units, so the result is rounded up, and the window may have a pixel to spare.
        let size_in_units = |scale: u32| {
            let exact = (resolution * scale).as_vec2() / self.pixels_per_unit;
            (exact - ROUNDING_ERROR).ceil()
        };
        let nearest_scale = (multiple as f32 * self.pixels_per_unit).round() as u32;
        let largest_first = (1..=nearest_scale).rev();
        let mut sizes = largest_first.map(size_in_units);
        let room = self.room.as_vec2();
        sizes.find(|size| size.x <= room.x && size.y <= room.y)
    }
}

#[cfg(test)]
mod tests {
    use kit::uvec2;

    use super::*;

    /// A blank game's window on a screen of this many pixels, with a task bar.
    fn blank_game(screen: UVec2, pixels_per_unit: f32) -> Fit {
        Fit {
            wanted: uvec2(1280, 720),
            room: (screen.as_vec2() / pixels_per_unit).as_uvec2() - uvec2(0, 70),
            pixels_per_unit,
            crisp_resolution: Some(uvec2(640, 360)),
        }
    }

    #[test]
    fn a_crisp_picture_fills_its_window_at_any_scale() {
        let full_hd = uvec2(1920, 1080);
        for (screen, scale, expected) in [
            (full_hd, 1.0, uvec2(1280, 720)),
            (full_hd, 1.25, uvec2(1024, 576)),
            (full_hd, 1.5, uvec2(854, 480)),
            (uvec2(2560, 1440), 1.25, uvec2(1536, 864)),
            (uvec2(3840, 2160), 2.0, uvec2(1280, 720)),
        ] {
            assert_eq!(blank_game(screen, scale).size(), expected, "{scale}");
        }
    }

    #[test]
    fn any_other_window_has_its_size_as_far_as_there_is_room() {
        let smooth = |scale| Fit {
            crisp_resolution: None,
            ..blank_game(uvec2(1920, 1080), scale)
        };
        assert_eq!(smooth(1.25).size(), uvec2(1280, 720));
        assert_eq!(smooth(1.5).size(), uvec2(1156, 650));
    }
}
