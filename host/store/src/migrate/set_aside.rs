//! Works out what is kept aside after a migration, in case a later layout has a place for it: the values
//! of removed fields, and *blobs*, which are serde values that the game could not decode.

use std::sync::Arc;

use super::kept::{Kept, KeptBlob, KeptField};
use super::plan::{Plan, Rename};
use super::run::Findings;
use crate::{Layout, Path};

/// What is kept once `plan` has run on a state of the layout `old`. `before` is what was already kept.
pub(super) fn kept_after(
    before: &Kept,
    plan: &Plan,
    findings: Findings,
    old: &Arc<Layout>,
) -> Kept {
    let mut kept = Kept::default();
    // The fields that this migration has set aside come first, since they are the newest.
    // For each, `column` has its values, and `nested` has any from the inner levels of a recursive type.
    let values = findings.columns.into_iter().zip(findings.nested);
    for (keep, (column, nested)) in plan.keeps.iter().zip(values) {
        // A field usually comes from the old state. But it may come from inside a kept field that is
        // being brought back, and then that kept field's layout describes it.
        let layout = match keep.kept_from {
            Some(index) => &before.fields[index].layout,
            None => old,
        };
        kept.fields.push(KeptField {
            path: keep.path.clone(),
            layout: layout.clone(),
            ty: keep.ty,
            is_movable: keep.is_movable,
            values: Arc::new(column),
            nested: Arc::new(nested),
        });
    }
    // Older fields stay kept unless they have been brought back. Their paths follow any renames.
    for (index, field) in before.fields.iter().enumerate() {
        if !plan.returned.contains(&index) {
            kept.add_older(KeptField {
                path: with_renamed_parents(&field.path, &plan.renames),
                ..field.clone()
            });
        }
    }
    for KeptBlob { path, encoded } in &before.blobs {
        let path = match plan.renames.iter().find(|it| it.old == *path) {
            Some(rename) => rename.new.clone(),
            None => with_renamed_parents(path, &plan.renames),
        };
        let encoded = encoded.clone();
        kept.blobs.push(KeptBlob { path, encoded });
    }
    // A value from inside a map is kept with the index of its entry. If the migration has reordered the
    // map, that index is wrong, so the value is forgotten.
    for map in &findings.reordered {
        kept.forget_movable_in(map);
    }
    kept
}

/// The path with its parents under their new names. The last segment stays as it is.
fn with_renamed_parents(Path(segments): &Path, renames: &[Rename]) -> Path {
    let depth = |rename: &&Rename| rename.old.depth();
    let is_parent = |it: &&Rename| depth(it) < segments.len() && segments.starts_with(&it.old.0);
    // The deepest renamed parent is enough, since its new path has the new names of those above it.
    match renames.iter().filter(is_parent).max_by_key(depth) {
        Some(Rename { old, new }) => {
            let below_parent = &segments[old.depth()..];
            Path([&new.0, below_parent].concat())
        }
        None => Path(segments.clone()),
    }
}
