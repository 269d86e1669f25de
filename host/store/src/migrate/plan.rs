//! The steps of a migration, as data.

use super::kept::KeptField;
use super::notes::{NoteId, Notes};
use crate::layout::{Items, Scalar, Type, TypeId};
use crate::{Layout, Path};

/// How to migrate between two layouts.
#[derive(Default)]
pub(super) struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// The steps for each value that the source has on the heap.
    pub routines: Vec<Vec<Step<'a>>>,
    pub notes: Notes,
    pub keeps: Vec<Keep>,
    /// The index of each kept field that has a place again.
    pub returned: Vec<usize>,
    pub renames: Vec<Rename>,
}

/// A field or a variant that has a new name.
pub(super) struct Rename {
    pub old: Path,
    pub new: Path,
}

/// A field to set aside.
pub(super) struct Keep {
    pub path: Path,
    pub ty: TypeId,
    pub is_movable: bool,
    /// If this field comes from inside a kept field and not from the state, that field's index.
    pub kept_from: Option<usize>,
    /// The note that counts its values.
    pub note: Option<NoteId>,
}

/// A type, with the layout that describes it.
pub(super) type Typed<'a> = (&'a Layout, TypeId);

/// `from` and `to` are offsets in the source and the destination of the enclosing item.
#[rustfmt::skip]
pub(super) enum Step<'a> {
    Copy { from: usize, to: usize, len: usize },
    /// Copies a value that has slots, along with the blocks that they lead to.
    Clone { from: usize, to: usize, ty: Typed<'a> },
    Write { to: usize, bytes: Vec<u8> },
    /// Overwrites a value as `Write` does, but with an image that has a heap.
    Place { to: usize, ty: Typed<'a>, image: Vec<u8> },
    Count(NoteId),
    /// Counts a value that has its default, since nothing of it could be carried.
    Lose(NoteId),
    Convert { from: usize, to: usize, old: Scalar, new: Scalar, inexact: NoteId },
    Text { from: usize, to: usize, old: &'a Type, new: &'a Type, cut: NoteId },
    /// Reads a serde value into an ordinary type.
    FromSerde { from: usize, to: usize, ty: Typed<'a>, failed: NoteId },
    /// Picks steps by a tag. The arms are sorted.
    Switch { from: usize, tag_size: usize, arms: Vec<(u64, Vec<Step<'a>>)> },
    IfEqual { from: usize, ty: Typed<'a>, value: Vec<u8>, then: Vec<Step<'a>>, otherwise: Vec<Step<'a>> },
    Each(Each<'a>),
    /// Runs the steps for a map's key or a set's item, and notes how much of it has survived.
    Key(Vec<Step<'a>>),
    /// Runs `steps` with the content of a `Box` as their source.
    Unbox { from: usize, steps: Vec<Step<'a>> },
    /// Runs `steps` with the content of a new `Box` as their destination.
    IntoBox { to: usize, size: usize, steps: Vec<Step<'a>> },
    /// Runs a routine. A type that contains itself reuses a routine that was planned for another
    /// path, and `repeat` then stands for the path of this call.
    Call { from: usize, to: usize, routine: usize, repeat: Option<Route> },
    Keep { from: usize, ty: Typed<'a>, column: usize },
    /// Runs `steps` with a value that was kept aside as their source.
    Return { kept: &'a KeptField, steps: Vec<Step<'a>>, found: NoteId },
}

/// A hash of the way to a value inside a type that contains itself.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub in_old_names: u64,
    pub in_new_names: u64,
}

/// Carries the items of one container into another.
pub(super) struct Each<'a> {
    pub from: usize,
    pub to: usize,
    pub old: Typed<'a>,
    pub new: Typed<'a>,
    pub old_items: Items,
    pub new_items: Items,
    /// The bytes that each new item starts with. This is empty if the items have their starting
    /// values already, or get them from the first step.
    pub fresh: Vec<u8>,
    pub steps: Vec<Step<'a>>,
    pub dropped: NoteId,
    /// `None` unless the new container is a map or a set.
    pub keys: Option<Keys>,
}

/// What may become of the keys of a map or a set.
pub(super) struct Keys {
    /// Where the map or the set is.
    pub path: Path,
    /// The note that counts entries whose key has become the same as another entry's.
    pub collided: NoteId,
    /// The note that counts entries whose key could not be carried.
    pub lost: NoteId,
    /// The game will put the entries in another order.
    pub reorders: bool,
}

impl<'a> Step<'a> {
    /// The step that overwrites a value with an image.
    pub fn write(to: usize, ty: Typed<'a>, image: Vec<u8>) -> Self {
        let (layout, id) = ty;
        if image.len() > layout[id].size {
            Self::Place { to, ty, image }
        } else {
            Self::Write { to, bytes: image }
        }
    }
}
