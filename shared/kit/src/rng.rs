//! Random numbers that live in the state, so that a replay rolls the same dice.

use std::ops::{Bound, Range, RangeBounds};

use glam::Vec2;

use crate::Live;

/// A seeded random generator (SplitMix64). The kit has its own because recordings depend on the
/// exact sequence, which a third-party crate may change between versions.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut rng = Rng::new(7);
/// assert!((1..=6).contains(&rng.int(1..=6)));
/// assert_eq!(Rng::new(7).float(0.0..1.0), Rng::new(7).float(0.0..1.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Live)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The same seed always gives the same numbers. The default `Rng` has the seed 0.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    pub const fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        // The shifts and multipliers are those of the published algorithm.
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A whole number in a range such as `0..10` or `1..=6`. Panics if the range is empty.
    #[track_caller]
    pub fn int(&mut self, range: impl RangeBounds<i32>) -> i32 {
        let low = match range.start_bound() {
            Bound::Included(&low) => i64::from(low),
            Bound::Excluded(&low) => i64::from(low) + 1,
            Bound::Unbounded => i64::from(i32::MIN),
        };
        let high = match range.end_bound() {
            Bound::Included(&high) => i64::from(high),
            Bound::Excluded(&high) => i64::from(high) - 1,
            Bound::Unbounded => i64::from(i32::MAX),
        };
        assert!(low <= high, "cannot pick a number from an empty range");
        let count = (high - low + 1) as u64;
        let offset = self.below(count) as i64;
        (low + offset) as i32
    }

    /// A number from `range.start` to `range.end`.
    pub fn float(&mut self, range: Range<f32>) -> f32 {
        // An `f32` holds 24 bits exactly, so only the top 24 of the 64 are used.
        let top_bits = self.bits() >> 40;
        let fraction = top_bits as f32 / (1 << 24) as f32;
        range.start + fraction * (range.end - range.start)
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.float(0.0..1.0) < probability
    }

    /// A vector of length 1, pointing anywhere.
    pub fn direction(&mut self) -> Vec2 {
        // This picks points in a square until one is in the circle of radius 1. A random angle would be
        // simpler, but a sine's last digit differs between systems, and a recording must play anywhere.
        loop {
            let x = self.float(-1.0..1.0);
            let y = self.float(-1.0..1.0);
            let point = Vec2::new(x, y);
            // Points outside the circle would favour the diagonals, and those very near the middle
            // are too short to normalise precisely.
            if (0.01..=1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        // With no items the index is 0, for which `get` gives `None`.
        let index = self.below(items.len() as u64);
        items.get(index as usize)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            let other = self.below(last as u64 + 1);
            items.swap(last, other as usize);
        }
    }

    /// A number from 0 to just below `count`.
    fn below(&mut self, count: u64) -> u64 {
        // `bits / 2^64` is a fraction below 1, and the result is `count` times that fraction. To stay in
        // whole numbers, this multiplies first, and then divides by 2^64 with a shift.
        let scaled = u128::from(self.bits()) * u128::from(count);
        (scaled >> 64) as u64
    }
}
