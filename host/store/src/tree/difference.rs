//! Compares two versions of a serde value, to find the fields that were added, were removed or have
//! overflowed. Any other difference is ignored, such as a number that has simply changed.

use rmpv::Value as Packed;

use super::{ByKey, Tree, by_key};
use crate::Path;

/// MessagePack stores a struct as a map. A map with more keys than this is assumed to be a collection
/// rather than a struct, so all its values share one path, as an array's items do.
const MAX_STRUCT_FIELDS: usize = 32;

/// One way in which two serde values differ. All the items of an array share one path, which
/// has `[]` in place of an index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Difference {
    /// Only the later value has this field.
    Added(Path),
    /// Only the earlier value has this field.
    Removed(Path),
    /// A finite `f64` has become an `f32`, and is infinite because it did not fit.
    Overflowed(Path),
}

impl Tree {
    /// How `after` differs from this value, whose path is `at`. The order of a map's entries does not
    /// matter. If several items have the same difference, it is listed once for each item.
    pub fn differences(&self, after: &Self, at: &Path) -> Vec<Difference> {
        let Self(before) = self;
        let Self(after) = after;
        let mut found = Vec::new();
        compare(before, after, at, &mut found);
        found
    }
}

fn compare(before: &Packed, after: &Packed, at: &Path, found: &mut Vec<Difference>) {
    if before == after {
        return;
    }
    match (before, after) {
        (Packed::Array(before), Packed::Array(after)) => {
            let any_item = at.any_item();
            for (before, after) in before.iter().zip(after) {
                compare(before, after, &any_item, found);
            }
        }
        (Packed::Map(before), Packed::Map(after)) => {
            compare_maps(&by_key(before), &by_key(after), at, found);
        }
        (Packed::F64(before), Packed::F32(after)) if before.is_finite() && after.is_infinite() => {
            found.push(Difference::Overflowed(at.clone()));
        }
        _ => {}
    }
}

fn compare_maps(before: &ByKey, after: &ByKey, at: &Path, found: &mut Vec<Difference>) {
    for name in before.keys() {
        if !after.contains_key(name) {
            found.push(Difference::Removed(at.field(name)));
        }
    }
    for name in after.keys() {
        if !before.contains_key(name) {
            found.push(Difference::Added(at.field(name)));
        }
    }
    let is_collection = before.len() > MAX_STRUCT_FIELDS;
    for (name, old) in before {
        let Some(new) = after.get(name) else {
            continue;
        };
        let path = if is_collection {
            at.any_item()
        } else {
            at.field(name)
        };
        compare(old, new, &path, found);
    }
}
