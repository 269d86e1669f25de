//! Follows a path from one state to the same part of another, whose names may differ.

use super::matching::{names_of, sources};
use crate::path::Segment;
use crate::{Path, Value};

/// The path that leads in `new` to what `path` leads to in `old`. From the first step that one of
/// them lacks, the path stays as it is.
pub(super) fn follow(Path(path): &Path, old: Value, new: Value) -> Path {
    let mut followed = path.clone();
    for (depth, segment) in path.iter().enumerate() {
        let old_parent = old.locate(&path[..depth]);
        let new_parent = new.locate(&followed[..depth]);
        let (Ok((old_parent, [])), Ok((new_parent, []))) = (old_parent, new_parent) else {
            break;
        };
        if let Segment::Name(name) = segment
            && let Some(name) = new_name(name, old_parent.unwrapped(), new_parent.unwrapped())
        {
            followed[depth] = Segment::Name(name.to_owned());
        }
    }
    Path(followed)
}

/// What `new` calls the field or the variant that `old` has, or once had, under this name.
fn new_name<'a>(name: &str, old: Value, new: Value<'a>) -> Option<&'a str> {
    if old.variant().is_some_and(|it| it.names.name == name) {
        return Some(&new.variant()?.names.name);
    }
    let old_names = names_of(old.fields().map(|(field, _)| field));
    let new_names = names_of(new.fields().map(|(field, _)| field));
    let position = match old_names.iter().position(|it| it.name == name) {
        Some(source) => {
            let sources = sources(&old_names, &new_names);
            sources.iter().position(|&it| it == Some(source))?
        }
        None => new_names
            .iter()
            .position(|names| names.was.iter().any(|was| was == name))?,
    };
    Some(&new_names[position].name)
}
