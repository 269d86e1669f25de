//! From a path to a value.

use super::{Value, parse};
use crate::layout::{Facts, Kind};
use crate::path::Segment;
use crate::{Path, PathError};

/// Where one segment of a path leads.
enum Next<'a> {
    To(Value<'a>),
    IntoSerde(Value<'a>),
}

impl<'a> Value<'a> {
    /// The part that `path` leads to. If the path leads into a serde value, this returns the serde
    /// value and the rest of the path.
    pub fn find(self, path: &Path) -> Result<(Self, Path), PathError> {
        self.locate(&path.0)
            .map(|(value, rest)| (value, Path(rest.to_vec())))
    }

    /// Like [`Value::find`], for a slice of a path.
    pub(crate) fn locate(self, path: &[Segment]) -> Result<(Self, &[Segment]), PathError> {
        let mut value = self;
        let mut after_variant = false;
        for (done, segment) in path.iter().enumerate() {
            match value.step(segment, &mut after_variant) {
                Ok(Next::To(next)) => value = next,
                Ok(Next::IntoSerde(serde)) => return Ok((serde, &path[done..])),
                Err(error) => return Err(error.within(&path[..done])),
            }
        }
        Ok((value, &[]))
    }

    /// A field of a struct, or of an enum's variant.
    pub(crate) fn field(self, name: &str) -> Option<Self> {
        let (_, value) = self.fields().find(|(field, _)| field.names.name == name)?;
        Some(value)
    }

    /// Visits this value and all inside it, but skips any whose type is not `wanted`.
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
        let mut descend = |step: Option<Segment>, inner: Self| {
            let len = path.0.len();
            if let Some(step) = step {
                path.0.push(step);
            }
            inner.walk(path, wanted, visit);
            path.0.truncate(len);
        };
        for (field, inner) in self.fields().filter(|(field, _)| is_wanted(field.ty)) {
            descend(Some(Segment::Name(field.names.name.clone())), inner);
        }
        let items = self.described().items();
        if items.is_some_and(|it| is_wanted(it.item)) {
            for (index, item) in self.items() {
                match (&self.described().kind, self.keyed_item(index)) {
                    // A path has no step for going into a `Maybe`.
                    (Kind::Maybe(_), _) => descend(None, item),
                    (_, Some((key, inner))) => descend(Some(Segment::Key(key.json())), inner),
                    _ => descend(Some(Segment::Key(index.to_string())), item),
                }
            }
        }
    }

    /// What a `Maybe` or a struct of one unnamed field holds, since a path may leave those out.
    pub(crate) fn unwrapped(self) -> Self {
        let inner = match &self.described().kind {
            Kind::Maybe(_) => self.item(0),
            _ => self.lone_unnamed_field(),
        };
        inner.map_or(self, Self::unwrapped)
    }

    /// The index of the item that a segment names in a container.
    pub(crate) fn index_of(self, segment: &Segment) -> Result<usize, PathError> {
        if matches!(self.described().kind, Kind::Map(_) | Kind::Set(_)) {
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

    fn index_of_key(self, json: &str) -> Result<usize, PathError> {
        let missing = || PathError::new(format!("the map has no key {json}"));
        let (first_key, _) = self.keyed_item(0).ok_or_else(missing)?;
        let image = parse::fresh(self.layout, first_key.ty, json)?;
        let wanted = Value::new(self.layout, first_key.ty, &image);
        let has_it = |&index: &usize| {
            let entry = self.keyed_item(index);
            entry.is_some_and(|(key, _)| key.equals(wanted))
        };
        (0..self.index_limit()).find(has_it).ok_or_else(missing)
    }

    fn lone_unnamed_field(self) -> Option<Self> {
        match self.fields().len() {
            1 => self.field("0"),
            _ => None,
        }
    }

    /// Follows one segment of a path. A path may name an enum's variant before its field, as the
    /// JSON does, or leave the variant out. `after_variant` says whether the previous segment named
    /// the variant. If it did, this segment names a field, even one with the variant's name.
    fn step(self, segment: &Segment, after_variant: &mut bool) -> Result<Next<'a>, PathError> {
        let name = segment.text();
        let variant = self.variant().map(|it| it.names.name.as_str());
        let names_variant = !*after_variant && variant == Some(name);
        *after_variant = names_variant;
        if names_variant {
            return Ok(Next::To(self));
        }
        let problem = match &self.described().kind {
            Kind::Struct(_) | Kind::Enum(_) => {
                if let Some(value) = self.field(name) {
                    return Ok(Next::To(value));
                }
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
                format!("a `{}` has no `{name}`", self.described().name)
            }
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
