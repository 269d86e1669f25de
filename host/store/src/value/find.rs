//! From a path to a value.

use super::{Value, parse};
use crate::layout::Kind;
use crate::path::Segment;
use crate::{Path, PathError};

impl Value<'_> {
    /// The part that `path` leads to.
    pub fn find(self, path: &Path) -> Result<Self, PathError> {
        let mut steps = path.0.iter().enumerate();
        let mut after_variant = false;
        steps.try_fold(self, |value, (done, segment)| {
            let next = value.step(segment, &mut after_variant);
            next.map_err(|error| error.within(&path.0[..done]))
        })
    }

    /// As in the JSON, a variant's name leads to its fields, but it may also be left out.
    fn step(self, segment: &Segment, after_variant: &mut bool) -> Result<Self, PathError> {
        let name = segment.text();
        let variant = self.variant().map(|it| it.names.name.as_str());
        *after_variant = !*after_variant && variant == Some(name);
        if *after_variant {
            return Ok(self);
        }
        let problem = match &self.described().kind {
            Kind::Struct(_) | Kind::Enum(_) => {
                if let Some((_, value)) = self.fields().find(|(it, _)| it.names.name == name) {
                    return Ok(value);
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
            Kind::Map(_) => {
                let mut entries = self.items().filter_map(|(_, it)| it.entry()).peekable();
                if let Some((first, _)) = entries.peek() {
                    let wanted = parse::fresh(self.layout, first.ty, &segment.json())?;
                    if let Some((_, value)) = entries.find(|(key, _)| key.equals(&wanted)) {
                        return Ok(value);
                    }
                }
                format!("the map has no key {}", segment.json())
            }
            Kind::Array(_) | Kind::List(_) | Kind::Pool(_) => {
                match name.parse().map(|index| self.item(index)) {
                    Ok(Some(item)) => return Ok(item),
                    Ok(None) => {
                        format!("it has {} items, and none at {name}", self.items().count())
                    }
                    Err(_) => format!("expected an index such as `[0]`, not `{name}`"),
                }
            }
            Kind::Scalar(_) | Kind::Text { .. } => {
                format!("a `{}` has no `{name}`", self.described().name)
            }
        };
        Err(PathError::new(problem))
    }
}
