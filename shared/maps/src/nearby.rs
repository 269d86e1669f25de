//! Finds the items in an area of a map. A search takes no longer when there are many items elsewhere.

use rustc_hash::FxHashMap;
use shared::{IVec2, Rect, Vec2};

use crate::grid::{CellRange, Grid};

/// The map is divided into square buckets that are this many pixels wide.
const BUCKET_SIDE: f32 = 128.0;

/// An item that would lie in more buckets than this is put in none, and every search checks it.
const MAX_BUCKETS: u64 = 64;

/// Items that each cover a rectangle.
pub struct Nearby<T> {
    items: Vec<(Rect, T)>,
    /// For each bucket, the indices in `items` of the items that reach into it.
    buckets: FxHashMap<IVec2, Vec<u32>>,
    /// The indices of the items that are too large for the buckets.
    large: Vec<u32>,
}

impl<T> Nearby<T> {
    pub fn add(&mut self, area: Rect, item: T) {
        let index = self.items.len() as u32;
        self.items.push((area, item));
        let range = buckets_of(area);
        if range.count() > MAX_BUCKETS {
            self.large.push(index);
            return;
        }
        for bucket in range.cells() {
            self.buckets.entry(bucket).or_default().push(index);
        }
    }

    /// The items that overlap or touch an area, in the order in which they were added.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = &T> {
        let mut indices = self.large.clone();
        for (_, bucket) in entries_within(&self.buckets, buckets_of(area)) {
            indices.extend(bucket);
        }
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().filter_map(move |index| {
            let (covered, item) = &self.items[index as usize];
            touches(*covered, area).then_some(item)
        })
    }
}

impl<T> Default for Nearby<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            buckets: FxHashMap::default(),
            large: Vec::new(),
        }
    }
}

/// The entries whose keys are in a range, in no set order. However large the range is, this takes
/// no longer than looking at every entry.
pub fn entries_within<T>(table: &FxHashMap<IVec2, T>, range: CellRange) -> Vec<(&IVec2, &T)> {
    if range.count() < table.len() as u64 {
        let entries = range.cells().filter_map(|it| table.get_key_value(&it));
        entries.collect()
    } else {
        let entries = table.iter().filter(|(key, _)| range.contains(**key));
        entries.collect()
    }
}

/// Whether two rectangles overlap, or share an edge or a corner.
pub fn touches(a: Rect, b: Rect) -> bool {
    let meet_in_x = a.x <= b.right() && b.x <= a.right();
    let meet_in_y = a.y <= b.bottom() && b.y <= a.bottom();
    meet_in_x && meet_in_y
}

fn buckets_of(area: Rect) -> CellRange {
    let grid = Grid::orthogonal(Vec2::splat(BUCKET_SIDE));
    CellRange {
        min: grid.cell_at(area.top_left()),
        max: grid.cell_at(area.bottom_right()),
    }
}
