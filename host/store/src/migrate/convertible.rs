//! Which types a value can be carried between.

use std::mem::discriminant;

use super::plan::Typed;
use crate::layout::{Items, Kind, Type};

/// Whether a value can be carried, at least in part, from the type `from` in the layout `old` to the
/// type `to` in the layout `new`.
pub(super) fn is_convertible((old, from): Typed, (new, to): Typed) -> bool {
    let inner = |from, to| is_convertible((old, from), (new, to));
    // A `Box` or an `Option` (`Kind::Maybe`) may be added or taken away, so only its item's type counts.
    match (&old[from].kind, &new[to].kind) {
        (Kind::Box(was), _) => inner(was.item, to),
        (_, Kind::Box(now)) => inner(from, now.item),
        (Kind::Scalar(was), Kind::Scalar(now)) => {
            was == now || (was.is_number() && now.is_number())
        }
        (Kind::Struct(_), Kind::Struct(_)) | (Kind::Enum(_), Kind::Enum(_)) => true,
        (Kind::Text { .. }, Kind::Text { .. }) | (Kind::Serde {}, Kind::Serde {}) => true,
        (Kind::Maybe(was), Kind::Maybe(now)) => inner(was.item, now.item),
        (Kind::Maybe(was), _) => inner(was.item, to),
        (_, Kind::Maybe(now)) => inner(from, now.item),
        (was, now) => item_pair(was, now).is_some_and(|(was, now)| inner(was.item, now.item)),
    }
}

/// If a container of the kind `was` converts item by item to the kind `now`, returns the `Items` of
/// each. Returns `None` for any other two kinds.
pub(super) fn item_pair(was: &Kind, now: &Kind) -> Option<(Items, Items)> {
    match (was, now) {
        (
            Kind::Array(was) | Kind::List(was) | Kind::Set(was),
            Kind::Array(now) | Kind::List(now) | Kind::Set(now),
        ) => Some((*was, *now)),
        (Kind::Map(was), Kind::Map(now)) => Some((*was, *now)),
        (Kind::Pool(was), Kind::Pool(now)) => Some((was.items, now.items)),
        _ => None,
    }
}

/// Given two types that differ, whether the difference is in the outermost type. That is true for a
/// `Vec` that becomes an array, but false for a `Vec<u8>` that becomes a `Vec<u16>`.
pub(super) fn is_retyped(was: &Type, now: &Type) -> bool {
    if discriminant(&was.kind) != discriminant(&now.kind) {
        return true;
    }
    match (&was.kind, item_pair(&was.kind, &now.kind)) {
        (Kind::Scalar(_) | Kind::Text { .. }, _) => true,
        // A container's name leaves out its items' type: it is just `Option` or `Vec`, for example.
        (Kind::Maybe(_) | Kind::Box(_), _) => was.name != now.name,
        (_, Some(_)) if was.on_heap || now.on_heap => was.name != now.name,
        // Two arrays, or two other containers of a fixed capacity.
        (_, Some((was, now))) => was.capacity != now.capacity,
        // Two structs, enums or serde values. Any difference counts as being in their parts.
        (_, None) => false,
    }
}
