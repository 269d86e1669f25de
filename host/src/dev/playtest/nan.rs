//! Finds the floats of a state that are NaN.

use std::collections::HashSet;
use std::sync::Arc;

use store::layout::{Kind, Scalar, TypeId};
use store::{Layout, Path, State, Value};

use super::finding::without_indices;

/// Knows which types of a layout have floats, so that a large map of tiles is not looked through.
pub struct NanFinder {
    types_with_floats: HashSet<TypeId>,
    /// The parts whose default is NaN, without their indices. The author means those to be.
    meant: Vec<String>,
}

impl NanFinder {
    pub fn new(layout: &Arc<Layout>) -> Self {
        let mut finder = Self {
            types_with_floats: HashSet::new(),
            meant: Vec::new(),
        };
        // Types may hold each other, so this goes round until it finds no more.
        let mut known = None;
        while known != Some(finder.types_with_floats.len()) {
            known = Some(finder.types_with_floats.len());
            for ty in layout.type_ids() {
                let is_float = matches!(layout[ty].kind, Kind::Scalar(Scalar::F32 | Scalar::F64));
                let mut children = layout[ty].children();
                if is_float || children.any(|it| finder.types_with_floats.contains(&it)) {
                    finder.types_with_floats.insert(ty);
                }
            }
        }
        let fresh = State::fresh(layout.clone());
        let mut paths = Vec::new();
        finder.collect(fresh.root(), &Path::default, &mut paths);
        finder.meant = paths.iter().map(|it| without_indices(it)).collect();
        finder
    }

    /// The path of the first NaN that is not meant.
    pub fn first(&self, state: &State) -> Option<String> {
        let mut paths = Vec::new();
        self.collect(state.root(), &Path::default, &mut paths);
        let is_meant = |path: &String| self.meant.contains(&without_indices(path));
        paths.into_iter().find(|it| !is_meant(it))
    }

    /// `path` is a function, since making a path for each value would take most of the time.
    fn collect(&self, value: Value, path: &dyn Fn() -> Path, found: &mut Vec<String>) {
        let described = value.described();
        if let Kind::Scalar(scalar) = described.kind {
            if matches!(scalar.read(value.bytes()), store::layout::Number::Float(it) if it.is_nan())
            {
                found.push(path().to_string());
            }
            return;
        }
        if !self.types_with_floats.contains(&value.ty) {
            return;
        }
        let owner = || match value.variant() {
            Some(variant) => path().field(&variant.names.name),
            None => path(),
        };
        for (field, part) in value.fields() {
            self.collect(part, &|| owner().field(&field.names.name), found);
        }
        for (index, item) in value.items() {
            match described.kind {
                Kind::Maybe(_) => self.collect(item, path, found),
                _ => self.collect(item, &|| path().item(index), found),
            }
        }
    }
}
