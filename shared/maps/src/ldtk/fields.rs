//! Converts the custom fields of LDtk's levels and entities to [`Properties`].

use anyhow::{Context, Result};
use ldtk2::serde_json::Value as Json;
use ldtk2::{FieldInstance, GridPoint, ReferenceToAnEntityInstance, TilesetRectangle};
use serde::Deserialize;

use super::tilesets::region_of;
use super::{LevelReader, parse_color, point};
use crate::grid::Grid;
use crate::{Link, Properties, Value, files};

impl LevelReader<'_> {
    /// Converts fields to properties. LDtk stores a `Point` field as a cell, and `grid` turns that cell
    /// into pixels.
    pub(super) fn fields(&mut self, fields: &[FieldInstance], grid: &Grid) -> Result<Properties> {
        let mut properties = Properties::default();
        for field in fields {
            let json = field.value.as_ref().unwrap_or(&Json::Null);
            let value = self.value(json, &field.field_instance_type, grid);
            let value = value.with_context(|| format!("field `{}`", field.identifier))?;
            properties.add(&field.identifier, value);
        }
        Ok(properties)
    }

    /// `kind` is a type as LDtk writes it, such as `Int` or `Array<LocalEnum.Item>`.
    fn value(&mut self, json: &Json, kind: &str, grid: &Grid) -> Result<Value> {
        // Reduce an array's type to that of its items: `Array<Int>` becomes `Int`.
        let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
        let value = match (json, kind) {
            (Json::Null, _) => Value::Empty,
            (Json::Array(items), _) => {
                let values = items.iter().map(|it| self.value(it, kind, grid));
                Value::List(values.collect::<Result<_>>()?)
            }
            (Json::Bool(value), _) => Value::Bool(*value),
            (_, "Int") => Value::Int(i64::deserialize(json)?),
            (_, "Float") => Value::Float(f32::deserialize(json)?),
            (Json::String(text), "Color") => Value::Color(parse_color(text)?),
            (Json::String(path), "FilePath") => {
                Value::File(files::beside(&self.project.file, path))
            }
            (_, "Point") => {
                let GridPoint { cx, cy } = GridPoint::deserialize(json)?;
                Value::Point(grid.area_of(point(cx, cy).as_ivec2()).center())
            }
            (_, "Tile") => {
                let tile = TilesetRectangle::deserialize(json)?;
                let tileset = self.tilesets.get(tile.tileset_uid)?;
                let picture = tileset.cut(region_of(&tile))?;
                // There is no picture if the tileset has no sheet.
                picture.map_or(Value::Empty, Value::Tile)
            }
            (_, "EntityRef") => self.link(ReferenceToAnEntityInstance::deserialize(json)?),
            // Any other type, such as an enum, is stored as a string.
            _ => Value::Text(String::deserialize(json)?),
        };
        Ok(value)
    }

    /// A link to an entity, or `Value::Empty` if the entity's level is not in the project.
    fn link(&self, reference: ReferenceToAnEntityInstance) -> Value {
        let Some(level) = self.project.level_with_id(&reference.level_iid) else {
            return Value::Empty;
        };
        Value::Object(Link {
            map: level.name.clone(),
            id: reference.entity_iid,
        })
    }
}
