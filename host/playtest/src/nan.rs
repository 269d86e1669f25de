//! Searches a state for a float that is NaN.

use std::collections::HashSet;

use store::layout::{Field, Kind, Number, Scalar, TypeId};
use store::{Layout, Path, State, Value};

/// Searches states for NaN. It knows which types of the layout contain floats, so it can skip values
/// that have none, such as a large map of tiles.
pub struct NanFinder {
    types_with_floats: HashSet<TypeId, foldhash::fast::FixedState>,
}

impl NanFinder {
    pub fn new(layout: &Layout) -> Self {
        let mut types_with_floats = HashSet::default();
        // A type has floats if it is a float, or if it holds a type that has floats. Types may hold
        // each other, so this repeats until a pass adds no more.
        loop {
            let count_before = types_with_floats.len();
            for ty in layout.type_ids() {
                let is_float = matches!(layout[ty].kind, Kind::Scalar(Scalar::F32 | Scalar::F64));
                let mut children = layout[ty].children();
                if is_float || children.any(|it| types_with_floats.contains(&it)) {
                    types_with_floats.insert(ty);
                }
            }
            if types_with_floats.len() == count_before {
                break;
            }
        }
        Self { types_with_floats }
    }

    /// The path of the first NaN in the state, if there is one. A field whose own default has a NaN is
    /// skipped, since a NaN there is intended.
    pub fn first(&self, state: &State) -> Option<String> {
        let make_root_path = Path::default;
        let path = self.find(state.root(), &make_root_path)?;
        Some(path.to_string())
    }

    /// Searches a value and all that it holds. `make_path` gives the value's path. It is called only when
    /// a NaN is found, since making a path for each value would take most of the time.
    fn find(&self, value: Value, make_path: &dyn Fn() -> Path) -> Option<Path> {
        let described = value.type_info();
        if let Kind::Scalar(scalar) = described.kind {
            let is_nan = matches!(scalar.read(value.bytes()), Number::Float(it) if it.is_nan());
            return is_nan.then(make_path);
        }
        if !self.types_with_floats.contains(&value.ty) {
            return None;
        }
        // An enum's fields have the variant's name in their paths.
        let make_owner_path = || match value.variant() {
            Some(variant) => make_path().field(&variant.names.name),
            None => make_path(),
        };
        for (field, part) in value.fields() {
            let found = self.find(part, &|| make_owner_path().field(&field.names.name));
            if found.is_some() && !self.is_nan_intended(field, value.layout) {
                return found;
            }
        }
        value
            .items()
            .find_map(|(index, item)| match described.kind {
                // An optional value has at most one item, so its path has no index.
                Kind::Maybe(_) => self.find(item, make_path),
                _ => self.find(item, &|| make_path().item(index)),
            })
    }

    /// Whether the field's own default has a NaN. If so, a NaN in that field is no mistake.
    fn is_nan_intended(&self, field: &Field, layout: &Layout) -> bool {
        if field.default.is_none() {
            return false;
        }
        let image = layout.fresh_field(field);
        let default = Value::checked(layout, field.ty, &image);
        default.is_ok_and(|it| self.find(it, &Path::default).is_some())
    }
}
