//! The sizes past which a map is refused, before it can fill the memory.

use anyhow::{Result, ensure};
use shared::UVec2;

use crate::cells::CHUNK_SIDE;

/// The most cells that a map's layers may have in all.
const MAX_CELLS: u64 = 32_000_000;

/// How far a map may reach from the origin. Past this, an `f32` cannot tell one pixel from the next.
const MAX_PIXELS: u64 = 1 << 24;

/// Counts the cells of a map's layers.
#[derive(Default)]
pub struct CellCount(u64);

impl CellCount {
    /// Counts a rectangle of cells, and fails if the total is then over the limit.
    pub fn add(&mut self, size: UVec2) -> Result<()> {
        // Cells are kept in whole chunks, so a thin rectangle takes as much room as a wider one. A side
        // of 0 counts as 1. Otherwise the product would be 0, however long the other side was.
        let padded = |side: u32| u64::from(side.max(1)).next_multiple_of(CHUNK_SIDE as u64);
        let cells = padded(size.x).saturating_mul(padded(size.y));
        self.0 = self.0.saturating_add(cells);
        ensure!(
            self.0 <= MAX_CELLS,
            "with {} by {} cells, the map is over the limit of {} million in all its layers",
            size.x,
            size.y,
            MAX_CELLS / 1_000_000
        );
        Ok(())
    }
}

/// Like [`check_reach`], for a distance in cells. A cell is at least a pixel wide, so a map that reaches
/// over [`MAX_PIXELS`] cells is too large, whatever the size of its cells.
pub fn check_reach_in_cells(cells: u32) -> Result<()> {
    ensure!(
        u64::from(cells) <= MAX_PIXELS,
        "the map reaches {cells} cells from its origin, and the limit is {MAX_PIXELS} pixels"
    );
    Ok(())
}

/// Fails if a map reaches too far. `pixels` is how far it reaches from the origin.
pub fn check_reach(pixels: u64) -> Result<()> {
    ensure!(
        pixels <= MAX_PIXELS,
        "the map reaches {pixels} pixels from its origin, and the limit is {MAX_PIXELS}"
    );
    Ok(())
}
