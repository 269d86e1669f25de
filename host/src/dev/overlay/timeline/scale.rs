//! Where on the timeline a frame is.

use egui::Rangef;
use kit::STEPS_PER_SECOND;

/// How many frames a second has.
pub const SECOND: f64 = STEPS_PER_SECOND as f64;

/// Converts between a frame and its x position on the timeline.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The frame at the left end. Zooming may put either end between two frames.
    pub first: f64,
    /// The frame at the right end.
    pub last: f64,
    /// The x positions of the two ends, in egui's points.
    pub across: Rangef,
}

impl Scale {
    pub fn x_of(self, frame: u64) -> f32 {
        // Both ends may be at the same frame, so avoid dividing by zero.
        let span = (self.last - self.first).max(1.0);
        let fraction = (frame as f64 - self.first) / span;
        egui::lerp(self.across, fraction as f32)
    }

    pub fn frame_at(self, x: f32) -> u64 {
        let fraction = ((x - self.across.min) / self.across.span()).clamp(0.0, 1.0);
        egui::lerp(self.first..=self.last, f64::from(fraction)).round() as u64
    }

    /// The frame at the left end, rounded down.
    pub fn first_frame(self) -> u64 {
        self.first as u64
    }

    /// The frame at the right end, rounded down.
    pub fn last_frame(self) -> u64 {
        self.last as u64
    }
}
