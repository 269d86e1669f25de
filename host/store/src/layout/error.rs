//! Why a layout is refused, and the limits that it must keep to.

use image_format::{MAX_STATE_SIZE, MIB};

use crate::MAX_DEPTH;

/// The most fields that a type may have, counting those of the types inside it. Each field has a path,
/// and a migration lists its changes by path, so the number of paths needs a bound.
pub(super) const MAX_FIELDS: usize = 1_000_000;

/// The most items that a value may have. This limits the time that it takes to visit them all. A limit
/// on bytes would not be enough, since an item such as `()` takes no bytes.
pub(super) const MAX_ITEMS: usize = 4 * MAX_STATE_SIZE;

/// Why a layout was refused.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LayoutError {
    #[error("`{name}` takes {} MiB, and the limit for the state is {} MiB", size.div_ceil(MIB), MAX_STATE_SIZE / MIB)]
    TooLarge { name: String, size: usize },
    #[error("the state is nested more than {MAX_DEPTH} deep, which is the limit")]
    TooDeep,
    #[error("the state has more than {MAX_FIELDS} fields or {MAX_ITEMS} items, which is the limit")]
    TooManyFields,
    #[error("the state has too many different types that hold a `Vec`, a `String` or the like")]
    TooManyTypes,
    #[error("`{0}` is the name of two parts of the state; rename one")]
    SameName(String),
    #[error(
        "`{0}` has no starting value, since it would contain itself for ever; make its first variant one that does not contain it"
    )]
    Endless(String),
    #[error("the layout is damaged: {0}")]
    Damaged(String),
}

/// Refuses the layout as damaged if `holds` is false. `otherwise` says what is wrong in that case.
pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), LayoutError> {
    if holds {
        Ok(())
    } else {
        Err(damaged(otherwise))
    }
}

pub(super) fn damaged(problem: impl ToString) -> LayoutError {
    LayoutError::Damaged(problem.to_string())
}
