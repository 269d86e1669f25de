//! Works out what is kept aside after a migration.

use std::sync::Arc;

use super::kept::{Kept, KeptField};
use super::plan::Plan;
use super::run::Findings;
use crate::{Layout, Path};

/// What is kept once `plan` has run.
pub(super) fn kept_after(
    before: &Kept,
    plan: &Plan,
    findings: Findings,
    old: &Arc<Layout>,
) -> Kept {
    let set_aside = plan.keeps.iter().zip(findings.columns).zip(findings.nested);
    let set_aside = set_aside.map(|((keep, values), nested)| KeptField {
        path: keep.path.clone(),
        layout: keep
            .kept_from
            .map_or(old, |it| &before.fields[it].layout)
            .clone(),
        ty: keep.ty,
        is_movable: keep.is_movable,
        values: Arc::new(values),
        nested: Arc::new(nested),
    });
    let mut fields: Vec<_> = set_aside.collect();
    let waiting = (0..before.fields.len()).filter(|index| !plan.returned.contains(index));
    for field in waiting.map(|index| &before.fields[index]) {
        let path = renamed(&field.path, &plan.renames);
        if !plan.keeps.iter().any(|newer| newer.path == path) {
            fields.push(KeptField {
                path,
                ..field.clone()
            });
        }
    }
    let blobs = before.blobs.iter().map(|(path, blob)| {
        let whole = plan.renames.iter().find(|(old, _)| old == path);
        let path = whole.map_or_else(|| renamed(path, &plan.renames), |it| it.1.clone());
        (path, blob.clone())
    });
    let mut kept = Kept {
        fields,
        blobs: blobs.collect(),
    };
    if findings.items_moved {
        kept.forget_movable();
    }
    kept
}

fn renamed(path: &Path, renames: &[(Path, Path)]) -> Path {
    let inside = |old: &Path| path.0.len() > old.0.len() && path.0.starts_with(&old.0);
    let parents = renames.iter().filter(|(old, _)| inside(old));
    match parents.max_by_key(|(old, _)| old.0.len()) {
        Some((old, new)) => Path([&new.0, &path.0[old.0.len()..]].concat()),
        None => path.clone(),
    }
}
