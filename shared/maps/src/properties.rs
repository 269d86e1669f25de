//! The named values that a map's author sets in the editor. Tiled calls them custom properties, and LDtk
//! calls them fields.

use std::collections::BTreeMap;

use shared::{Color, Vec2};

use crate::Picture;

/// Values by their names. A method such as [`Properties::int`] gives `None` if no value has that name, or
/// if the value is of another kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(BTreeMap<String, Value>);

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    /// The editor has the property, but nothing has been chosen for it.
    Empty,
    Bool(bool),
    Int(i64),
    Float(f32),
    /// A string, or a member of an enum.
    Text(String),
    Color(Color),
    /// An asset's name.
    File(String),
    /// The middle of a cell, in the map's pixels.
    Point(Vec2),
    /// A tile's picture.
    Tile(Picture),
    Object(Link),
    List(Vec<Value>),
    /// The members of one of Tiled's classes.
    Class(Properties),
}

/// A reference to an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The name of the object's map, for [`crate::load`]. In LDtk, the object may be in another level.
    pub map: String,
    /// The object's id, for [`crate::Map::object_with_id`].
    pub id: String,
}

impl Properties {
    /// A value of any kind.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// Every name with its value, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether there is a property with this name that is `true`.
    pub fn is(&self, name: &str) -> bool {
        self.bool(name) == Some(true)
    }

    /// A boolean.
    pub fn bool(&self, name: &str) -> Option<bool> {
        match self.get(name)? {
            Value::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// A whole number.
    pub fn int(&self, name: &str) -> Option<i64> {
        match self.get(name)? {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// A number, whole or not.
    pub fn float(&self, name: &str) -> Option<f32> {
        match self.get(name)? {
            Value::Float(number) => Some(*number),
            Value::Int(number) => Some(*number as f32),
            _ => None,
        }
    }

    /// A string, a member of an enum, or an asset's name.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Value::Text(text) | Value::File(text) => Some(text),
            _ => None,
        }
    }

    /// A colour.
    pub fn color(&self, name: &str) -> Option<Color> {
        match self.get(name)? {
            Value::Color(color) => Some(*color),
            _ => None,
        }
    }

    /// A point of the map.
    pub fn point(&self, name: &str) -> Option<Vec2> {
        match self.get(name)? {
            Value::Point(point) => Some(*point),
            _ => None,
        }
    }

    /// A reference to an object.
    pub fn link(&self, name: &str) -> Option<&Link> {
        match self.get(name)? {
            Value::Object(link) => Some(link),
            _ => None,
        }
    }

    /// A list.
    pub fn list(&self, name: &str) -> Option<&[Value]> {
        match self.get(name)? {
            Value::List(values) => Some(values),
            _ => None,
        }
    }

    /// Adds a value, unless there is one with this name already.
    pub(crate) fn add(&mut self, name: &str, value: Value) {
        self.0.entry(name.to_owned()).or_insert(value);
    }
}
