//! How much of a value needs checking, so that a small change is quick to check.

use std::ops::Range;

use super::Checked;
use crate::delta::{Run, runs_in};
use crate::layout::read_unsigned;

/// The greatest `end` for which `1 << end` fits in a `u128`. [`Row::is_harmless`] needs that shift to
/// make a bit mask of an item's changed bytes.
const MAX_MASKED_END: usize = 127;

/// The part of a value that needs checking.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    /// The whole value, since nothing is known about it.
    Everything,
    /// Only what these runs affect, since the value was valid before they were applied. A run is a
    /// stretch of changed bytes.
    Changed(&'a [Run<'a>]),
}

impl Scope<'_> {
    /// The scope for a part of the value.
    pub fn within(self, span: Range<usize>) -> Self {
        match self {
            Self::Everything => self,
            Self::Changed(runs) => Self::Changed(runs_in(runs, span)),
        }
    }

    /// Whether a tag, a length or a slot is known to be as it was before the change.
    pub fn is_unchanged(self, image: &[u8], at: usize, size: usize) -> bool {
        self.old_number(image, at, size) == Some(read_unsigned(&image[at..], size))
    }

    /// What a tag, a length or a slot was before the change, if that is known.
    pub fn old_number(self, image: &[u8], at: usize, size: usize) -> Option<u64> {
        let end = at + size;
        let Self::Changed(runs) = self.within(at..end) else {
            return None;
        };
        // A run holds old XOR new, so XORing it into the new number gives the old one.
        let mut number = read_unsigned(&image[at..], size);
        for run in runs {
            let overlap = run.start.max(at)..run.end().min(end);
            for offset in overlap {
                let flipped_bits = u64::from(run.xor[offset - run.start]);
                // The number is little-endian, so each later byte is 8 bits further up.
                let byte_index = offset - at;
                number ^= flipped_bits << (8 * byte_index);
            }
        }
        Some(number)
    }
}

/// Items that lie side by side in an image.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The offset of the first item.
    pub start: usize,
    /// The distance from one item to the next.
    pub stride: usize,
    /// A bit mask for an item's first 128 bytes. Bit `n` is set if a change to byte `n` could make the
    /// item invalid.
    pub checked_bytes: u128,
}

impl Row {
    /// Calls `check` for each item at `indices` that needs checking. `check` gets the item's index, and
    /// the part of `scope` that concerns the item.
    pub fn check_each<'a>(
        self,
        mut indices: Range<usize>,
        scope: Scope<'a>,
        mut check: impl FnMut(usize, Scope<'a>) -> Checked,
    ) -> Checked {
        let mut check_item = |index, scope| check(index, scope).map_err(|it| it.in_item(index));
        let Scope::Changed(mut runs) = scope else {
            return indices.try_for_each(|index| check_item(index, scope));
        };
        // Each turn either drops the first remaining run or checks the first remaining item.
        while let Some(run) = runs.first() {
            let mut item_start = self.start + indices.start * self.stride;
            // Items that end before the run starts are unchanged, so they are skipped.
            if run.start >= item_start + self.stride {
                let skipped = self.items_in(run.start - item_start);
                indices.start += skipped;
                item_start += skipped * self.stride;
            }
            if indices.is_empty() {
                break;
            }
            if self.is_harmless(run, item_start) {
                runs = &runs[1..];
                continue;
            }
            let item_end = item_start + self.stride;
            let run_count = runs.iter().take_while(|run| run.start < item_end).count();
            let item_runs = &runs[..run_count];
            check_item(indices.start, Scope::Changed(item_runs))?;
            indices.start += 1;
        }
        Ok(())
    }

    /// How many whole items fit in `distance` bytes, which must be enough for at least one.
    #[inline(always)]
    fn items_in(self, distance: usize) -> usize {
        // The answer is usually 1, since neighbouring items tend to change together. Testing for
        // that case saves a slow division.
        if distance < 2 * self.stride {
            1
        } else {
            distance / self.stride
        }
    }

    /// Whether a run is sure to leave the item at `item_start` valid, and all later items too. A run
    /// that ends before the item is harmless. So is a run that ends inside the item and touches only
    /// bytes that may have any value, such as a number's.
    #[inline(always)]
    fn is_harmless(self, run: &Run, item_start: usize) -> bool {
        let start = run.start.saturating_sub(item_start);
        let end = run.end().saturating_sub(item_start);
        if end > self.stride.min(MAX_MASKED_END) {
            return false;
        }
        // A mask with the bits `start..end` set, one for each byte of the item that the run touches.
        let touched_bytes = (1 << end) - (1 << start);
        self.checked_bytes & touched_bytes == 0
    }
}
