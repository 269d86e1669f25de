//! A texture's smaller copies, for where it is drawn at a fraction of its size.
//!
//! Each copy, or *level*, is half as wide and high as the one before. Each of its texels is the mean of
//! exactly four texels of the level before. If that level has an odd number of rows or columns, the last
//! is left out.
//!
//! So each texel covers a known square of the texture. That lets a painter read only the texels that lie
//! wholly inside a sprite's *cell*, which is the part of the texture that the sprite shows.

use kit::{UVec2, Vec4};

/// The size of each level, with the largest first. The full-size texture is not included.
pub fn sizes(full_size: UVec2) -> impl Iterator<Item = UVec2> {
    // Each shift by one bit halves the size, rounding down.
    let halves = (1..u32::BITS).map(move |level| full_size >> level);
    halves.take_while(|it| it.min_element() > 0)
}

/// Works out the texels of a level of this size, row by row. `larger(x, y)` must give a texel of the
/// next larger level.
pub fn halved(size: UVec2, larger: impl Fn(u32, u32) -> Vec4) -> impl Iterator<Item = Vec4> {
    (0..size.element_product()).map(move |index| {
        // This texel covers four texels of the larger level, and `x, y` is the top left one.
        let x = 2 * (index % size.x);
        let y = 2 * (index / size.x);
        (larger(x, y) + larger(x + 1, y) + larger(x, y + 1) + larger(x + 1, y + 1)) / 4.0
    })
}
