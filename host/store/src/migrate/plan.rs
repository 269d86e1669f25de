//! The steps of a migration, as data.

use super::kept::Column;
use super::notes::{NoteId, Notes};
use crate::layout::{Items, Scalar, TypeId};
use crate::{Layout, Path};

/// How to migrate between two layouts.
#[derive(Default)]
pub(super) struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    pub notes: Notes,
    pub keeps: Vec<Keep>,
    /// The kept fields that have a place again.
    pub returned: Vec<usize>,
    /// Old and new paths.
    pub renames: Vec<(Path, Path)>,
}

/// A field to set aside.
pub(super) struct Keep {
    pub path: Path,
    pub ty: TypeId,
    pub is_movable: bool,
    /// The kept field that it is part of, if it does not come from the state.
    pub kept_from: Option<usize>,
}

/// A type, with the layout that describes it.
pub(super) type Typed<'a> = (&'a Layout, TypeId);

/// `from` and `to` are offsets in the source and the destination of the enclosing item.
#[rustfmt::skip]
pub(super) enum Step<'a> {
    Copy { from: usize, to: usize, len: usize },
    Write { to: usize, bytes: Vec<u8> },
    Count(NoteId),
    Convert { from: usize, to: usize, old: Scalar, new: Scalar, inexact: NoteId },
    Text { from: usize, to: usize, capacity: usize, cut: NoteId },
    /// Picks steps by a tag. The arms are sorted.
    Switch { from: usize, tag_size: usize, arms: Vec<(u64, Vec<Step<'a>>)> },
    IfEqual { from: usize, ty: Typed<'a>, value: Vec<u8>, then: Vec<Step<'a>>, otherwise: Vec<Step<'a>> },
    Each(Each<'a>),
    Keep { from: usize, len: usize, column: usize },
    /// Runs `steps` with a value that was kept aside as their source.
    Return { column: &'a Column, size: usize, steps: Vec<Step<'a>>, found: NoteId },
}

/// Carries the items of one container into another.
pub(super) struct Each<'a> {
    pub from: usize,
    pub to: usize,
    pub old: Typed<'a>,
    pub new: Typed<'a>,
    pub old_items: Items,
    pub new_items: Items,
    /// What each item starts as. Empty for arrays, whose items have their defaults already.
    pub fresh: Vec<u8>,
    pub steps: Vec<Step<'a>>,
    pub dropped: NoteId,
    /// For a map whose keys change type, and so may collide.
    pub collided: Option<NoteId>,
}
