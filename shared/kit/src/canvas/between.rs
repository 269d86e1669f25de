//! Smooth motion in the pictures that are drawn between two updates.

use std::cell::Cell;

use super::Canvas;
use crate::motion::{Mix, lerp};

/// What a canvas remembers about [`Canvas::between`] while it draws one picture.
#[derive(Default)]
pub(super) struct BetweenState {
    /// Whether the host has been told that this picture uses [`Canvas::between`].
    is_host_told: Cell<bool>,
    /// Whether [`Canvas::stand_still`] has been called for this picture.
    is_still: bool,
}

impl Canvas<'_> {
    /// Where to draw something that has moved from `last` to `now` in the latest update. The result is
    /// `last` right after that update, and nearly `now` just before the next update. The values may be
    /// `Vec2`s or `f32`s.
    ///
    /// A game that calls this is drawn for each refresh of the screen. While the host is paused or
    /// headless, and in a screenshot, this gives `now`.
    #[inline]
    pub fn between<T: Mix>(&self, last: T, now: T) -> T {
        let fraction = self.fraction_between();
        if fraction >= 1.0 {
            now
        } else {
            lerp(last, now, fraction)
        }
    }

    /// Makes [`Canvas::between`] give `now` for the rest of this picture. Call this while your own pause
    /// menu has stopped the world. Otherwise things would tremble between their last two positions.
    pub fn stand_still(&mut self) {
        self.smoothing.is_still = true;
    }

    /// When this picture is drawn, from 0.0 at the last update to 1.0 at the next.
    fn fraction_between(&self) -> f32 {
        if self.smoothing.is_still {
            return 1.0;
        }
        // `read_between` reads nothing. It tells the host that the game has read `host.between`, so that
        // the host draws the game for each refresh of the screen.
        if !self.smoothing.is_host_told.get() {
            self.smoothing.is_host_told.set(true);
            self.host.read_between(&());
        }
        self.host.between
    }
}
