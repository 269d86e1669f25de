//! Turns each of LDtk's entities into an [`Object`].

use anyhow::{Context, Result};
use ldtk2::{EntityDefinition, EntityInstance, RenderMode, TileRenderMode};
use shared::{Rect, Vec2, vec2};

use super::tilesets::region_of;
use super::{LevelReader, pair, patches, point};
use crate::piece::{Fill, Piece};
use crate::{Layer, Object, Picture, Shape, Value, solids};

impl LevelReader<'_> {
    pub(super) fn entity(&mut self, source: &EntityInstance, layer: &Layer) -> Result<Object> {
        let mut definitions = self.project.definitions.entities.iter();
        let definition = definitions.find(|it| it.uid == source.def_uid);
        let definition = definition.context("the project has no such entity")?;

        let position = layer.grid.origin + pair(&source.px)?;
        let size = point(source.width, source.height);
        // The pivot is the point of the entity that lies at `position`. It runs from 0 to 1 on each axis.
        let pivot = vec2(definition.pivot_x as f32, definition.pivot_y as f32);
        let area = Rect::at(position - size * pivot, size);

        let mut properties = self.fields(&source.field_instances, &layer.grid)?;
        for tag in &source.tags {
            properties.add(tag, Value::Bool(true));
        }
        let mut pieces = match self.picture_of(source, layer)? {
            Some(picture) => pieces_of(&picture, definition, area, pivot),
            None => Vec::new(),
        };
        for piece in &mut pieces {
            piece.opacity = definition.tile_opacity as f32;
        }
        let class = &source.identifier;
        let name = properties.text("name").or(properties.text("Name"));
        Ok(Object {
            id: source.iid.clone(),
            name: name.unwrap_or(class).to_owned(),
            class: class.clone(),
            position,
            size,
            rotation: 0.0,
            area,
            shape: match definition.render_mode {
                RenderMode::Ellipse => Shape::Ellipse,
                _ => Shape::Rectangle,
            },
            is_visible: true,
            solids: solids::of_area(area, class, &properties),
            properties,
            tile: None,
            pieces,
        })
    }

    /// The picture of an entity's tile. `None` if the entity has no tile, or the tileset has no picture.
    fn picture_of(&mut self, entity: &EntityInstance, layer: &Layer) -> Result<Option<Picture>> {
        let Some(tile) = &entity.tile else {
            return Ok(None);
        };
        let tileset = self.tilesets.get(tile.tileset_uid)?;
        let picture = tileset.cut(region_of(tile))?;
        if picture.is_none() && layer.is_visible {
            let reason = tileset.why_blank();
            let name = &entity.identifier;
            self.warn(&format!("the entity `{name}` is not drawn, since {reason}"));
        }
        Ok(picture)
    }
}

/// Fits the picture of an entity's tile to the entity's area, in the way that its definition asks for.
fn pieces_of(
    picture: &Picture,
    definition: &EntityDefinition,
    area: Rect,
    pivot: Vec2,
) -> Vec<Piece> {
    let size = picture.region.size();
    let stretch = area.size() / size;
    let scale = match definition.tile_render_mode {
        TileRenderMode::Stretch => stretch,
        TileRenderMode::FitInside => Vec2::splat(stretch.min_element()),
        TileRenderMode::Cover => Vec2::splat(stretch.max_element()),
        TileRenderMode::FullSizeCropped => Vec2::ONE,
        TileRenderMode::FullSizeUncropped => {
            let whole = patches::aligned(size, area, pivot);
            return vec![Piece::new(Fill::Stretched(picture.clone()), whole)];
        }
        TileRenderMode::Repeat => return patches::repeated(picture, area, Vec2::ZERO),
        TileRenderMode::NineSlice => {
            let borders = definition.nine_slice_borders.as_slice().try_into();
            let [top, right, bottom, left] = borders.unwrap_or([0; 4]);
            return patches::nine_slice(picture, area, point(left, top), point(right, bottom));
        }
    };
    vec![patches::cropped(picture, scale, area, pivot)]
}
