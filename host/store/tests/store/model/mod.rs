//! Random types, values and edits, and what migration should make of them, worked out on JSON alone.
//!
//! The tests of player saves, in `host/core/tests`, use this too.

mod carry;
mod describe;
mod edit;
mod json;
mod random;
mod tally;

use std::sync::Arc;

use store::{Edit, Layout, Path, State, Verb};

pub use carry::{Carried, carry};
pub use edit::{Version, versions};
pub use json::Json;
pub use random::below;
pub use tally::Tally;

/// The capacity of a text, a list, a map or a pool that is on the heap. With any other, it is one of
/// the fixed containers that old files have.
pub const HEAP: usize = 1000;

/// A type. Each `usize` is a capacity.
#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Int(Int),
    Bool,
    Text(usize),
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
    Array(Box<Ty>, usize),
    List(Box<Ty>, usize),
    Pool(Box<Ty>, usize),
    Maybe(Box<Ty>),
    Boxed(Box<Ty>),
    /// It has the fields `key` and `value`.
    Map(Vec<Field>, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub is_signed: bool,
    pub bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub ty: Ty,
    /// Only a number has one.
    pub default: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: Name,
    pub fields: Vec<Field>,
}

/// Each rename with `was` adds a `_` to a name, so what comes before those tells which part it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Name(pub String);

impl Name {
    fn is_same_part(&self, other: &Self) -> bool {
        without_renames(&self.0) == without_renames(&other.0)
    }

    fn renamed(&self) -> Self {
        Self(format!("{}_", self.0))
    }

    fn earlier(&self) -> Vec<&str> {
        let lengths = without_renames(&self.0).len()..self.0.len();
        lengths.map(|length| &self.0[..length]).collect()
    }
}

/// A name or a path as it was at first.
pub fn without_renames(path: &str) -> String {
    path.replace('_', "")
}

impl Int {
    fn clamp(self, number: i128) -> i128 {
        let span = 1_i128 << (8 * self.bytes);
        let least = if self.is_signed { -span / 2 } else { 0 };
        number.clamp(least, least + span - 1)
    }
}

impl Field {
    pub fn new(name: &str, ty: Ty) -> Self {
        Self {
            name: Name(name.to_owned()),
            ty,
            default: None,
        }
    }

    /// The same field in another version of its struct.
    pub fn among<'a>(&self, fields: &'a [Self]) -> Option<&'a Self> {
        fields.iter().find(|it| it.name.is_same_part(&self.name))
    }

    fn fresh(&self) -> Json {
        match self.default {
            Some(default) => Json::Int(default.into()),
            None => self.ty.fresh(),
        }
    }
}

impl Variant {
    fn holding(&self, fields: Json) -> Json {
        let name = self.name.0.clone();
        if self.fields.is_empty() {
            Json::Text(name)
        } else {
            Json::Object(vec![(name, fields)])
        }
    }
}

impl Ty {
    pub fn unsigned(bytes: usize) -> Self {
        Self::Int(Int {
            is_signed: false,
            bytes,
        })
    }

    pub fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Struct(fields.map(|(name, ty)| Field::new(name, ty)).into())
    }

    pub fn map(key: Self, value: Self, capacity: usize) -> Self {
        let entry = vec![Field::new("key", key), Field::new("value", value)];
        Self::Map(entry, capacity)
    }

    /// JSON cannot tell a `Maybe` of nothing from nothing, so none is put inside another.
    pub fn maybe(inner: Self) -> Self {
        if matches!(inner.unboxed(), Self::Maybe(_)) {
            inner
        } else {
            Self::Maybe(inner.into())
        }
    }

    fn unboxed(&self) -> &Self {
        match self {
            Self::Boxed(content) => content.unboxed(),
            other => other,
        }
    }

    fn fresh(&self) -> Json {
        match self {
            Self::Int(_) => Json::Int(0),
            Self::Bool => Json::Bool(false),
            Self::Text(_) => Json::Text(String::new()),
            Self::Struct(fields) => object(fields, Field::fresh),
            Self::Enum(all) => all[0].holding(object(&all[0].fields, Field::fresh)),
            Self::Array(item, len) => Json::Array(vec![item.fresh(); *len]),
            Self::List(..) | Self::Map(..) => Json::Array(Vec::new()),
            Self::Pool(..) => Json::Object(Vec::new()),
            Self::Maybe(_) => Json::Null,
            Self::Boxed(content) => content.fresh(),
        }
    }
}

fn object(fields: &[Field], mut value: impl FnMut(&Field) -> Json) -> Json {
    let members = fields.iter().map(|it| (it.name.0.clone(), value(it)));
    Json::Object(members.collect())
}

/// A state that holds a value.
pub fn state_with(layout: &Arc<Layout>, value: &Json) -> State {
    let mut state = State::fresh(layout.clone());
    let edit = state.edit(Verb::Set, &Path::default(), &value.to_string());
    let Edit::Plain { change, .. } = edit.unwrap() else {
        panic!("the model has no serde values");
    };
    state.apply(&change).unwrap();
    state
}

/// The value that a state holds.
pub fn json_of(state: &State) -> Json {
    Json::parse(&state.root().json())
}
