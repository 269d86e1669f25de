//! Follows renames, so that a path in one state, such as `player.hp`, becomes the path of the same part
//! in another, such as `hero.health`.

use std::sync::Arc;

use super::matching::{names_of, sources};
use crate::path::Segment;
use crate::{Layout, Path, Value};

/// Translates a path in `old` into the path of the same part in `new`. If the path cannot be followed
/// all the way in both values, the rest of it is left unchanged. `between` has the layouts that came
/// between those of `old` and `new`.
pub(super) fn follow(Path(path): &Path, old: Value, new: Value, between: &[Arc<Layout>]) -> Path {
    let mut followed = path.clone();
    for (depth, segment) in path.iter().enumerate() {
        let old_parent = old.locate(&path[..depth]);
        let new_parent = new.locate(&followed[..depth]);
        // Stop if either parent is missing or lies inside a serde value, where renames are unknown.
        // `locate` returns the segments that go inside a serde value, so `[]` means that none do.
        let (Ok((old_parent, [])), Ok((new_parent, []))) = (old_parent, new_parent) else {
            break;
        };
        let Segment::Name(name) = segment else {
            continue;
        };
        let old_parent = old_parent.unwrapped();
        let new_parent = new_parent.unwrapped();
        let translated = new_name(name, old_parent, new_parent)
            .or_else(|| distant_name(name, old_parent, new_parent, between));
        if let Some(translated) = translated {
            followed[depth] = Segment::Name(translated.to_owned());
        }
    }
    Path(followed)
}

/// Translates the name of a field or a variant of `old` into its name in `new`. `name` may also be an
/// earlier name that a field of `new` lists. Returns `None` if nothing in `new` corresponds.
fn new_name<'a>(name: &str, old: Value, new: Value<'a>) -> Option<&'a str> {
    if old.variant().is_some_and(|it| it.names.name == name) {
        let variant = new.variant()?;
        return Some(&variant.names.name);
    }
    let old_names = names_of(old.fields().map(|(field, _)| field));
    let new_names = names_of(new.fields().map(|(field, _)| field));
    let position = match old_names.iter().position(|it| it.name == name) {
        Some(source) => {
            // For each new field, this has the position of the old field whose value it takes.
            let sources = sources(&old_names, &new_names);
            sources.iter().position(|&it| it == Some(source))?
        }
        // `old` has no field of this name, but a new field may list it among its earlier names.
        None => new_names
            .iter()
            .position(|names| names.was.iter().any(|was| was == name))?,
    };
    Some(&new_names[position].name)
}

/// Finds a field of `new` whose name is linked with `name` by a chain of renames in `layouts`, and
/// returns that field's name. Each rename may be followed forwards or backwards.
fn distant_name<'a>(
    name: &str,
    old: Value,
    new: Value<'a>,
    layouts: &[Arc<Layout>],
) -> Option<&'a str> {
    let renames: Vec<_> = layouts.iter().flat_map(|it| it.renames()).collect();
    // A breadth-first search, with `linked` as its queue. A rename is a pair of names, so if one is
    // linked with `name`, the other is too.
    let mut linked = vec![name];
    let mut next = 0;
    while let Some(&known) = linked.get(next) {
        next += 1;
        for rename in renames.iter().filter(|it| it.contains(&known)) {
            if let Some(other_name) = rename.iter().find(|it| !linked.contains(it)) {
                linked.push(other_name);
            }
        }
    }
    let mut names = new.fields().map(|(field, _)| field.names.name.as_str());
    // A linked name that `old` has as well belongs to another field, so it does not count.
    names.find(|it| linked.contains(it) && old.field(it).is_none())
}
