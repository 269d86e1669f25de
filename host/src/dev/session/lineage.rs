//! What a frame of the history needs besides its state, in order to be migrated to today's layout.

use std::sync::Arc;

use store::Layout;
use store::migrate::Kept;

/// Every layout that the state has had, and what was kept aside when.
#[derive(Default)]
pub struct Lineage {
    /// In the order that they were loaded, whichever frame was showing then.
    layouts: Vec<Arc<Layout>>,
    /// In the order of their frames.
    eras: Vec<Era>,
}

/// Some frames of the history that have had no migration between them.
struct Era {
    first_frame: u64,
    /// How many layouts there had been by then.
    layout_count: usize,
    kept: Kept,
}

impl Lineage {
    /// The state has this layout now.
    pub fn note_layout(&mut self, layout: &Arc<Layout>) {
        let last = self.layouts.last();
        if last.is_none_or(|last| !last.matches(layout)) {
            self.layouts.push(layout.clone());
        }
    }

    /// From this frame on, the history has the newest layout, with these values kept aside.
    pub fn begin_era(&mut self, first_frame: u64, kept: &Kept) {
        self.eras.retain(|it| it.first_frame < first_frame);
        self.eras.push(Era {
            first_frame,
            layout_count: self.layouts.len(),
            kept: kept.lasting(),
        });
    }

    /// Lets go of what only earlier frames needed.
    pub fn forget_before(&mut self, frame: u64) {
        self.eras.drain(..self.era_of(frame).unwrap_or(0));
        let needless = self.eras.first().map_or(0, |it| it.layout_count - 1);
        self.layouts.drain(..needless);
        for era in &mut self.eras {
            era.layout_count -= needless;
        }
    }

    /// What was kept aside at a frame.
    pub fn kept_at(&self, frame: u64) -> Kept {
        let era = self.era_of(frame).map(|index| &self.eras[index]);
        era.map(|it| it.kept.clone()).unwrap_or_default()
    }

    /// The layouts that have come after that of a frame.
    pub fn layouts_after(&self, frame: u64) -> &[Arc<Layout>] {
        match self.era_of(frame) {
            Some(index) => &self.layouts[self.eras[index].layout_count..],
            None => &[],
        }
    }

    fn era_of(&self, frame: u64) -> Option<usize> {
        let after = self.eras.partition_point(|it| it.first_frame <= frame);
        after.checked_sub(1)
    }
}
