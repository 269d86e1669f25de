//! From a path to a value.

use super::{Value, parse};
use crate::layout::{Facts, Kind};
use crate::path::Segment;
use crate::{Path, PathError};

enum Step<'a> {
    To(Value<'a>),
    IntoSerde(Value<'a>),
}

impl<'a> Value<'a> {
    /// The part that `path` leads to. If it leads into a serde value, that is returned, with the
    /// rest of the path.
    pub fn find(self, path: &Path) -> Result<(Self, Path), PathError> {
        self.locate(&path.0)
            .map(|(value, rest)| (value, Path(rest.to_vec())))
    }

    pub(crate) fn locate(self, path: &[Segment]) -> Result<(Self, &[Segment]), PathError> {
        let (mut value, mut after_variant) = (self, false);
        for (done, segment) in path.iter().enumerate() {
            match value.step(segment, &mut after_variant) {
                Ok(Step::To(next)) => value = next,
                Ok(Step::IntoSerde(serde)) => return Ok((serde, &path[done..])),
                Err(error) => return Err(error.within(&path[..done])),
            }
        }
        Ok((value, &[]))
    }

    /// Visits this value and all inside it, as far as their types are `wanted`.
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
            path.0.extend(step);
            inner.walk(path, wanted, visit);
            path.0.truncate(len);
        };
        for (field, inner) in self.fields().filter(|it| is_wanted(it.0.ty)) {
            descend(Some(Segment::Name(field.names.name.clone())), inner);
        }
        if self
            .described()
            .items()
            .is_some_and(|it| is_wanted(it.item))
        {
            for (index, item) in self.items() {
                match (&self.described().kind, self.keyed_item(index)) {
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
            _ => self
                .fields()
                .next()
                .filter(|it| self.fields().len() == 1 && it.0.names.name == "0")
                .map(|it| it.1),
        };
        inner.map_or(self, Self::unwrapped)
    }

    /// The index of the item that a segment names in a container.
    pub(crate) fn index_of(self, segment: &Segment) -> Result<usize, PathError> {
        let name = segment.text();
        let problem = if matches!(self.described().kind, Kind::Map(_) | Kind::Set(_)) {
            if let Some((first, _)) = self.keyed_item(0) {
                let wanted = parse::fresh(self.layout, first.ty, &segment.json())?;
                let wanted = Value::new(self.layout, first.ty, &wanted);
                let has_it =
                    |&at: &usize| self.keyed_item(at).is_some_and(|it| it.0.equals(wanted));
                if let Some(index) = (0..self.slots()).find(has_it) {
                    return Ok(index);
                }
            }
            format!("the map has no key {}", segment.json())
        } else {
            match name.parse() {
                Ok(index) if self.item(index).is_some() => return Ok(index),
                Ok(_) => format!("it has {} items, and none at {name}", self.population()),
                Err(_) => format!("expected an index such as `[0]`, not `{name}`"),
            }
        };
        Err(PathError::new(problem))
    }

    /// As in the JSON, a variant's name leads to its fields, but it may also be left out.
    fn step(self, segment: &Segment, after_variant: &mut bool) -> Result<Step<'a>, PathError> {
        let name = segment.text();
        let variant = self.variant().map(|it| it.names.name.as_str());
        *after_variant = !*after_variant && variant == Some(name);
        if *after_variant {
            return Ok(Step::To(self));
        }
        let problem = match &self.described().kind {
            Kind::Struct(_) | Kind::Enum(_) => {
                if let Some((_, value)) = self.fields().find(|(it, _)| it.names.name == name) {
                    return Ok(Step::To(value));
                }
                let fields: Vec<_> = self.fields().map(|(it, _)| &*it.names.name).collect();
                match (self.fields().next(), variant) {
                    (Some((_, only)), _) if fields == ["0"] => {
                        return only.step(segment, after_variant);
                    }
                    (_, Some(variant)) => format!("it is `{variant}` now, which has no `{name}`"),
                    _ => format!("there is no `{name}`; the fields are {}", fields.join(", ")),
                }
            }
            Kind::Maybe(_) => match self.item(0) {
                Some(inner) => return inner.step(segment, after_variant),
                None => "it holds nothing now".to_owned(),
            },
            Kind::Serde {} => return Ok(Step::IntoSerde(self)),
            Kind::Scalar(_) | Kind::Text { .. } => {
                format!("a `{}` has no `{name}`", self.described().name)
            }
            _ => {
                let index = self.index_of(segment)?;
                let item = self.keyed_item(index).map(|it| it.1).or(self.item(index));
                return Ok(Step::To(item.expect("it has just been found")));
            }
        };
        Err(PathError::new(problem))
    }
}
