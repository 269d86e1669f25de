//! Tiled's custom properties.

use std::path::Path;

use shared::Color;
use tiled::PropertyValue;

use super::tidy;
use crate::{Link, Properties, Value};

/// Converts Tiled's properties to ours. `map` is the map's name, which each [`Link`] to an object needs.
pub fn convert(source: &tiled::Properties, map: &str) -> Properties {
    let mut properties = Properties::default();
    for (name, property) in source {
        properties.add(name, convert_value(property, map));
    }
    properties
}

/// Adds the inherited properties that `own` does not have.
pub fn inherit(own: &mut Properties, inherited: &Properties) {
    for (name, value) in inherited.iter() {
        // `add` does nothing if `own` has the name already.
        own.add(name, value.clone());
    }
}

pub fn color(color: tiled::Color) -> Color {
    Color::rgba(color.red, color.green, color.blue, color.alpha)
}

fn convert_value(source: &PropertyValue, map: &str) -> Value {
    match source {
        PropertyValue::BoolValue(value) => Value::Bool(*value),
        PropertyValue::IntValue(number) => Value::Int((*number).into()),
        PropertyValue::FloatValue(number) => Value::Float(*number),
        PropertyValue::StringValue(text) => Value::Text(text.clone()),
        PropertyValue::ColorValue(value) => Value::Color(color(*value)),
        PropertyValue::FileValue(path) if path.is_empty() => Value::Empty,
        // `tidy` has rewritten each path as a `/` and an asset's name. `name_of` takes the `/` off again.
        PropertyValue::FileValue(path) => Value::File(tidy::name_of(Path::new(path))),
        // Objects are numbered from 1, and 0 means that none has been chosen.
        PropertyValue::ObjectValue(0) => Value::Empty,
        PropertyValue::ObjectValue(id) => Value::Object(Link {
            map: map.to_owned(),
            id: id.to_string(),
        }),
        PropertyValue::ListValue(items) => {
            Value::List(items.iter().map(|it| convert_value(it, map)).collect())
        }
        PropertyValue::ClassValue { properties, .. } => Value::Class(convert(properties, map)),
    }
}
