//! Checks that bytes are a valid image. Unsafe code or a damaged file can make an invalid one.

mod checker;
mod content;
mod scope;

use checker::{Block, ValueChecker};
use scope::Scope;

use image_format::MAX_NESTING;

use crate::delta::Run;
use crate::layout::TypeId;
use crate::{Layout, PathError};

type Checked = Result<(), PathError>;

/// All the blocks of a valid image, sorted by offset. The list may also have blocks that have fallen out
/// of use. It lets a check find the blocks that a change touches, without a walk from the root.
pub struct Blocks(Vec<Block>);

/// Checks a whole image.
pub fn check_all(layout: &Layout, ty: TypeId, image: &[u8]) -> Checked {
    check_row(layout, ty, 1, image)?;
    Ok(())
}

/// Checks an image that has `count` values side by side, followed by a heap that they share. Returns the
/// blocks that those values use.
pub fn check_row(
    layout: &Layout,
    ty: TypeId,
    count: usize,
    image: &[u8],
) -> Result<Blocks, PathError> {
    let size = layout[ty].size;
    let heap_start = size.saturating_mul(count);
    let is_right_size = if layout.facts(ty).has_heap {
        image.len() >= heap_start
    } else {
        image.len() == heap_start
    };
    if !is_right_size {
        return invalid("the state is not the size that its layout says");
    }
    // No block is known yet, so the whole heap is unclaimed.
    let unclaimed_from = heap_start;
    let mut checker = ValueChecker::new(layout, image, heap_start, unclaimed_from);
    for index in 0..count {
        checker.check_value(ty, index * size, Scope::Everything)?;
    }
    checker.into_new_blocks().map(Blocks)
}

/// Checks a state after a change. Before the change it was valid, and had `old_size` bytes. `runs` are
/// the stretches of bytes that changed, and `blocks` is kept up to date for the next call.
///
/// The work is usually in proportion to the runs' size. The whole image may have to be checked if
/// blocks have moved, or if `blocks` is `None`.
pub fn check_changed(
    layout: &Layout,
    image: &[u8],
    old_size: usize,
    runs: &[Run],
    blocks: &mut Option<Blocks>,
) -> Checked {
    let heap_start = layout.size();
    // Any old byte may belong to a known block, so new blocks must be in the bytes that were added.
    let unclaimed_from = old_size;
    let mut checker = ValueChecker::new(layout, image, heap_start, unclaimed_from);
    // A state with no heap has no blocks, so only the changed parts of the root need checking.
    if !layout.has_heap() && image.len() == old_size {
        return checker.check_value(layout.root(), 0, Scope::Changed(runs));
    }
    if let Some(Blocks(known)) = blocks
        && layout.has_heap()
        && image.len() >= old_size
    {
        // This quick check never passes an invalid image. But it may refuse a valid one, and its
        // errors lack the path to the bad value. So after a failure, the whole image is checked.
        let quick_check = checker.check_touched(known, runs);
        if let Ok(new_blocks) = quick_check {
            known.extend(new_blocks);
            return Ok(());
        }
    }
    let all_blocks = check_row(layout, layout.root(), 1, image)?;
    *blocks = Some(all_blocks);
    Ok(())
}

pub(super) fn too_deep() -> PathError {
    PathError::new(format!(
        "it is nested more than {MAX_NESTING} deep, which is the limit"
    ))
}

fn invalid<T>(problem: impl Into<String>) -> Result<T, PathError> {
    Err(PathError::new(problem))
}
