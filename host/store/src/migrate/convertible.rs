//! Which types a value can be carried between.

use super::plan::Typed;
use crate::layout::{Items, Kind, Pool, Type};

/// Whether anything of a value can be carried from one type to the other.
pub(super) fn is_convertible((old, from): Typed, (new, to): Typed) -> bool {
    let inner = |from, to| is_convertible((old, from), (new, to));
    match (&old[from].kind, &new[to].kind) {
        (Kind::Box(a), _) => inner(a.item, to),
        (_, Kind::Box(b)) => inner(from, b.item),
        (Kind::Scalar(a), Kind::Scalar(b)) => a == b || (a.is_number() && b.is_number()),
        (Kind::Struct(_), Kind::Struct(_)) | (Kind::Enum(_), Kind::Enum(_)) => true,
        (Kind::Text { .. }, Kind::Text { .. }) | (Kind::Serde {}, Kind::Serde {}) => true,
        (Kind::Maybe(a), Kind::Maybe(b)) => inner(a.item, b.item),
        (Kind::Maybe(a), _) => inner(a.item, to),
        (_, Kind::Maybe(b)) => inner(from, b.item),
        (was, now) => item_pair(was, now).is_some_and(|(a, b)| inner(a.item, b.item)),
    }
}

/// The items of two containers, if they can go from the one to the other.
pub(super) fn item_pair(was: &Kind, now: &Kind) -> Option<(Items, Items)> {
    match (was, now) {
        (
            Kind::Array(a) | Kind::List(a) | Kind::Set(a),
            Kind::Array(b) | Kind::List(b) | Kind::Set(b),
        )
        | (Kind::Map(a), Kind::Map(b))
        | (Kind::Pool(Pool { slots: a, .. }), Kind::Pool(Pool { slots: b, .. })) => Some((*a, *b)),
        _ => None,
    }
}

/// Whether a type changed in itself, rather than only in what it contains.
pub(super) fn is_retyped(was: &Type, now: &Type) -> bool {
    let is_other_container = match (&was.kind, item_pair(&was.kind, &now.kind)) {
        (Kind::Scalar(_) | Kind::Text { .. }, _) => true,
        (Kind::Maybe(_) | Kind::Box(_), _) => was.name != now.name,
        (_, Some(_)) if was.on_heap || now.on_heap => was.name != now.name,
        (_, pair) => pair.is_some_and(|(was, now)| was.capacity != now.capacity),
    };
    is_other_container || std::mem::discriminant(&was.kind) != std::mem::discriminant(&now.kind)
}
