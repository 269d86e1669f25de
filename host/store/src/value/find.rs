//! Finds the part of a value that a path such as `bats[2].hp` leads to.
//!
//! Each name, index or key in a path is a *segment*. A `Maybe` is a layout's word for an `Option`.

use super::{Value, parse};
use crate::layout::{Facts, Kind};
use crate::path::Segment;
use crate::{Path, PathError};

/// Where one segment of a path leads.
enum Next<'a> {
    To(Value<'a>),
    /// Into this serde value. The layout does not describe its parts, so the search stops here.
    IntoSerde(Value<'a>),
}

impl<'a> Value<'a> {
    /// Returns the part that `path` leads to, and an empty path. If `path` leads into a serde value,
    /// this returns the whole serde value and the rest of the path.
    pub fn find(self, path: &Path) -> Result<(Self, Path), PathError> {
        self.locate(&path.0)
            .map(|(value, rest)| (value, Path(rest.to_vec())))
    }

    /// Like [`Value::find`], for a slice of a path.
    pub(crate) fn locate(self, path: &[Segment]) -> Result<(Self, &[Segment]), PathError> {
        let mut value = self;
        let mut after_variant = false;
        for (index, segment) in path.iter().enumerate() {
            let (followed, remaining) = path.split_at(index);
            match value.step(segment, &mut after_variant) {
                Ok(Next::To(next)) => value = next,
                Ok(Next::IntoSerde(serde)) => return Ok((serde, remaining)),
                Err(error) => return Err(error.within(followed)),
            }
        }
        Ok((value, &[]))
    }

    /// A field of a struct, or of an enum's variant.
    pub(crate) fn field(self, name: &str) -> Option<Self> {
        let (_, value) = self.fields().find(|(field, _)| field.names.name == name)?;
        Some(value)
    }

    /// Calls `visit` for this value and for each value inside it, with the path that leads there. `path`
    /// is this value's own path. The walk adds segments to it, and removes them again.
    ///
    /// If `wanted` is false for a value's type, that value is skipped, along with all that it holds.
    pub(crate) fn walk(
        self,
        path: &mut Path,
        wanted: fn(&Facts) -> bool,
        visit: &mut impl FnMut(Self, &Path),
    ) {
        let is_wanted = |ty| wanted(self.layout.facts(ty));
        if !is_wanted(self.ty) {
            return;
        }
        visit(self, path);
        let mut descend = |segment: Option<Segment>, inner: Self| {
            let old_len = path.0.len();
            if let Some(segment) = segment {
                path.0.push(segment);
            }
            inner.walk(path, wanted, visit);
            path.0.truncate(old_len);
        };
        for (field, inner) in self.fields().filter(|(field, _)| is_wanted(field.ty)) {
            descend(Some(Segment::Name(field.names.name.clone())), inner);
        }
        let items = self.type_info().items();
        if items.is_some_and(|it| is_wanted(it.item)) {
            for (index, item) in self.items() {
                match (&self.type_info().kind, self.keyed_item(index)) {
                    // A path has no segment for going into a `Maybe`.
                    (Kind::Maybe(_), _) => descend(None, item),
                    // A map or a set is entered by key, and any other container by index.
                    (_, Some((key, inner))) => descend(Some(Segment::Key(key.json())), inner),
                    _ => descend(Some(Segment::Key(index.to_string())), item),
                }
            }
        }
    }

    /// Takes off the wrappers that a path may leave out, and returns the value inside. A wrapper is a
    /// `Maybe` that holds something, or a struct or variant with one unnamed field. Any other value is
    /// returned as it is.
    pub(crate) fn unwrapped(self) -> Self {
        let inner = match &self.type_info().kind {
            Kind::Maybe(_) => self.item(0),
            _ => self.lone_unnamed_field(),
        };
        inner.map_or(self, Self::unwrapped)
    }

    /// The index of the item that a segment names in a container.
    pub(crate) fn index_of(self, segment: &Segment) -> Result<usize, PathError> {
        if matches!(self.type_info().kind, Kind::Map(_) | Kind::Set(_)) {
            return self.index_of_key(&segment.json());
        }
        let name = segment.text();
        let problem = match name.parse() {
            Ok(index) if self.item(index).is_some() => return Ok(index),
            Ok(_) => format!("it has {} items, and none at {name}", self.item_count()),
            Err(_) => format!("expected an index such as `[0]`, not `{name}`"),
        };
        Err(PathError::new(problem))
    }

    /// The index of a key in a map or a set. The key is given as JSON.
    fn index_of_key(self, json: &str) -> Result<usize, PathError> {
        let missing = || PathError::new(format!("the map has no key {json}"));
        // The JSON is parsed as the keys' type, which is taken from the first key.
        let (first_key, _) = self.keyed_item(0).ok_or_else(missing)?;
        let key_type = first_key.ty;
        let image = parse::fresh(self.layout, key_type, json)?;
        let wanted = Value::new(self.layout, key_type, &image);
        let has_key = |&index: &usize| {
            let entry = self.keyed_item(index);
            entry.is_some_and(|(key, _)| key.equals(wanted))
        };
        (0..self.index_limit()).find(has_key).ok_or_else(missing)
    }

    fn wraps_container(self) -> bool {
        let inner = self.unwrapped();
        inner.type_info().items().is_some() || inner.encoded().is_some()
    }

    fn lone_unnamed_field(self) -> Option<Self> {
        match self.fields().len() {
            1 => self.field("0"),
            _ => None,
        }
    }

    /// Follows one segment of a path.
    ///
    /// A path may name an enum's variant before the field, as in `mode.Playing.score`, or leave the
    /// variant out. `after_variant` says whether the previous segment named the variant. If so, this
    /// segment names a field, even if it is spelt like the variant. `after_variant` is then updated for
    /// the next segment.
    fn step(self, segment: &Segment, after_variant: &mut bool) -> Result<Next<'a>, PathError> {
        let name = segment.text();
        let variant = self.variant().map(|it| it.names.name.as_str());
        let is_variant_name = !*after_variant && variant == Some(name);
        *after_variant = is_variant_name;
        if is_variant_name {
            return Ok(Next::To(self));
        }
        let problem = match &self.type_info().kind {
            Kind::Struct(_) | Kind::Enum(_) => {
                // For a wrapper such as `Grid(Vec<u8>)`, `[0]` is the list's first item. Only `.0` is the
                // wrapper's own field.
                let is_item = matches!(segment, Segment::Key(_)) && self.wraps_container();
                if !is_item && let Some(value) = self.field(name) {
                    return Ok(Next::To(value));
                }
                // A path may leave out the `0` of a wrapper such as `Health(Stats)`.
                if let Some(inner) = self.lone_unnamed_field() {
                    return inner.step(segment, after_variant);
                }
                let fields: Vec<_> = self.fields().map(|(it, _)| &*it.names.name).collect();
                match variant {
                    Some(variant) => format!("it is `{variant}` now, which has no `{name}`"),
                    None => format!("there is no `{name}`; the fields are {}", fields.join(", ")),
                }
            }
            Kind::Maybe(_) => match self.item(0) {
                Some(inner) => return inner.step(segment, after_variant),
                None => "it holds nothing now".to_owned(),
            },
            Kind::Serde {} => return Ok(Next::IntoSerde(self)),
            Kind::Scalar(_) | Kind::Text { .. } => {
                format!("a `{}` has no `{name}`", self.type_info().name)
            }
            // Every other kind is a container, so the segment is an index or a key.
            _ => {
                let index = self.index_of(segment)?;
                let item = match self.keyed_item(index) {
                    Some((_, value)) => value,
                    None => self.item(index).expect("it has just been found"),
                };
                return Ok(Next::To(item));
            }
        };
        Err(PathError::new(problem))
    }
}
