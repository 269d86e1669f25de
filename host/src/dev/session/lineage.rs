//! To migrate a past frame to today's layout, the host needs more than that frame's state. It also needs
//! the layouts that came in between, and the values that had been kept aside. This module records both.

use std::sync::Arc;

use store::Layout;
use store::migrate::Kept;

/// Every layout that the state has had, and the values that were kept aside at each frame. A
/// migration keeps a value aside when the new layout has no place for it.
#[derive(Default)]
pub struct Lineage {
    /// The layouts in the order that they were loaded. After a seek, the history's frames may have them
    /// in another order.
    layouts: Vec<Arc<Layout>>,
    /// The eras in the order of their frames.
    eras: Vec<Era>,
}

/// A run of frames in the history with no migration between them.
struct Era {
    first_frame: u64,
    /// The length of `layouts` when the era began. The era's frames have the last of those layouts.
    layout_count: usize,
    /// The values that were kept aside when the era began, less those that do not survive an update.
    kept: Kept,
}

impl Lineage {
    /// Adds the state's present layout, unless it is the same as the last one.
    pub fn note_layout(&mut self, layout: &Arc<Layout>) {
        let last = self.layouts.last();
        if last.is_none_or(|last| !last.matches(layout)) {
            self.layouts.push(layout.clone());
        }
    }

    /// Notes that from `first_frame` on, the history has the newest layout, with these values kept
    /// aside. Any era that began at that frame or later is forgotten.
    pub fn begin_era(&mut self, first_frame: u64, kept: &Kept) {
        self.eras.retain(|it| it.first_frame < first_frame);
        self.eras.push(Era {
            first_frame,
            layout_count: self.layouts.len(),
            kept: kept.lasting(),
        });
    }

    /// Drops the eras and layouts that are not needed from `frame` on.
    pub fn forget_before(&mut self, frame: u64) {
        let oldest_needed = self.era_of(frame).unwrap_or(0);
        self.eras.drain(..oldest_needed);
        // The oldest era's layout is at index `layout_count - 1`. No frame needs the layouts before it.
        let needless_count = self.eras.first().map_or(0, |it| it.layout_count - 1);
        self.layouts.drain(..needless_count);
        for era in &mut self.eras {
            era.layout_count -= needless_count;
        }
    }

    /// What was kept aside at a frame.
    pub fn kept_at(&self, frame: u64) -> Kept {
        match self.era_of(frame) {
            Some(index) => self.eras[index].kept.clone(),
            None => Kept::default(),
        }
    }

    /// The layouts that were loaded after this frame's own layout, oldest first.
    pub fn layouts_after(&self, frame: u64) -> &[Arc<Layout>] {
        match self.era_of(frame) {
            Some(index) => &self.layouts[self.eras[index].layout_count..],
            None => &[],
        }
    }

    /// The index of the last era that began at this frame or before it.
    fn era_of(&self, frame: u64) -> Option<usize> {
        let eras_begun = self.eras.partition_point(|it| it.first_frame <= frame);
        eras_begun.checked_sub(1)
    }
}
