//! The steps of a migration, as data.
//!
//! An old field that has no place in the new layout is *set aside*, or *kept*, so that a later migration
//! can bring it back. A *note* tells the author of one change, and the steps count the values that the
//! note applies to.

use super::kept::KeptField;
use super::notes::{NoteId, Notes};
use crate::layout::{Items, Scalar, Type, TypeId};
use crate::{Layout, Path};

/// How to migrate between two layouts.
#[derive(Default)]
pub(super) struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// The lists of steps that [`Step::Call`] runs. Each migrates a value that is on the old heap.
    pub routines: Vec<Vec<Step<'a>>>,
    pub notes: Notes,
    /// The fields that this migration sets aside.
    pub keeps: Vec<Keep>,
    /// The fields that were kept aside and now have a place again, as indices into `Kept::fields`.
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
    /// See [`KeptField::is_movable`].
    pub is_movable: bool,
    /// `None` if the field is in the old state. If it is inside a kept field that is being brought back,
    /// this is the kept field's index in `Kept::fields`.
    pub kept_from: Option<usize>,
    /// The note that counts its values.
    pub note: Option<NoteId>,
}

/// A type, with the layout that describes it.
pub(super) type Typed<'a> = (&'a Layout, TypeId);

/// One step of a migration. `from` is an offset in the old bytes (the *source*), and `to` in the new
/// (the *destination*). At first, both count from the start of the root. Inside a container's item, a
/// `Box`'s content, a routine's value or a kept value, an offset counts from the start of that instead.
#[rustfmt::skip]
pub(super) enum Step<'a> {
    /// Copies plain bytes.
    Copy { from: usize, to: usize, len: usize },
    /// Copies a value that has slots, along with the blocks that they lead to.
    Clone { from: usize, to: usize, ty: Typed<'a> },
    /// Overwrites a value with fixed bytes.
    Write { to: usize, bytes: Vec<u8> },
    /// Overwrites a value as `Write` does, but with an image that has a heap.
    WriteWithHeap { to: usize, ty: Typed<'a>, image: Vec<u8> },
    /// Counts one value for a note.
    Count(NoteId),
    /// Counts a value as lost: nothing of it could be carried, so the destination keeps its default.
    Lose(NoteId),
    /// Converts a number to another type. `inexact` counts the values that are rounded or clamped.
    Convert { from: usize, to: usize, old: Scalar, new: Scalar, inexact: NoteId },
    /// Copies a text into another text type. `cut` counts the texts that do not fit.
    Text { from: usize, to: usize, old: &'a Type, new: &'a Type, cut: NoteId },
    /// Reads a serde value into an ordinary type. `failed` counts the values that cannot be read, and
    /// `partial` counts those with fields that the type lacks.
    FromSerde { from: usize, to: usize, ty: Typed<'a>, failed: NoteId, partial: NoteId },
    /// Runs the arm for the old value's tag, as a `match` does. The arms are sorted by tag.
    Switch { from: usize, tag_size: usize, arms: Vec<(u64, Vec<Step<'a>>)> },
    /// Runs `then` if the old value equals the image `value`, and `otherwise` if it does not.
    IfEqual { from: usize, ty: Typed<'a>, value: Vec<u8>, then: Vec<Step<'a>>, otherwise: Vec<Step<'a>> },
    Each(Each<'a>),
    /// Runs the steps for a map's key or a set's item, and records how much of the key has survived.
    Key(Vec<Step<'a>>),
    /// Runs `steps` with the content of a `Box` as their source.
    Unbox { from: usize, steps: Vec<Step<'a>> },
    /// Runs `steps` with the content of a new `Box` as their destination.
    IntoBox { to: usize, size: usize, steps: Vec<Step<'a>> },
    /// Runs one of the plan's `routines`. Usually the routine was planned for this call, and `repeat` is
    /// `None`. If the call reuses an earlier call's routine, as happens in a recursive type, `repeat`
    /// holds the hashes of this call's path.
    Call { from: usize, to: usize, routine: usize, repeat: Option<Route> },
    /// Sets an old value aside. `column` is the index of its field in the plan's `keeps`. The values of
    /// one field are stored together, as a column.
    Keep { from: usize, ty: Typed<'a>, column: usize },
    /// Brings back a value that was kept aside, by running `steps` with that value as their source.
    /// `found` counts the values that come back.
    Return { kept: &'a KeptField, steps: Vec<Step<'a>>, found: NoteId },
}

/// Two hashes of the path to a value inside a recursive type: one with the old layout's names, and one
/// with the new. A value is set aside under `in_new_names`. The next migration looks it up under
/// `in_old_names`, since by then the new layout has become the old one.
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
    /// The note that counts items for which the new container has no room.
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
    /// Whether the new container will sort the entries differently, once the game has loaded it.
    pub reorders: bool,
}

impl<'a> Step<'a> {
    /// The step that overwrites a value with an image.
    pub fn write(to: usize, ty: Typed<'a>, image: Vec<u8>) -> Self {
        let (layout, id) = ty;
        let has_blocks = image.len() > layout[id].size;
        if has_blocks {
            Self::WriteWithHeap { to, ty, image }
        } else {
            Self::Write { to, bytes: image }
        }
    }
}
