//! Opens LDtk's tilesets, and cuts tiles from their pictures. A tileset's picture is called its *sheet*.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result};
use ldtk2::{TilesetDefinition, TilesetRectangle};
use shared::{Assets, Color, Rect, Vec2};

use super::point;
use super::project::Project;
use crate::files::{self, Sheet};
use crate::piece::Fill;
use crate::{Picture, Properties, Tile, Value};

/// Opens each tileset when it is first used, so that a level depends only on its own pictures.
pub struct Tilesets<'a> {
    assets: Assets<'a>,
    project: &'a Project,
    opened: HashMap<i64, Tileset<'a>>,
}

pub struct Tileset<'a> {
    pub definition: &'a TilesetDefinition,
    /// The tileset's picture. `None` if it has none, or if it uses the icons that are built into LDtk.
    pub sheet: Option<Sheet>,
}

impl<'a> Tilesets<'a> {
    pub fn new(assets: Assets<'a>, project: &'a Project) -> Self {
        Self {
            assets,
            project,
            opened: HashMap::new(),
        }
    }

    /// The tileset with this unique id, which is opened if it has not been used before.
    pub fn get(&mut self, uid: i64) -> Result<&Tileset<'a>> {
        let unopened = match self.opened.entry(uid) {
            Entry::Occupied(opened) => return Ok(opened.into_mut()),
            Entry::Vacant(unopened) => unopened,
        };
        let mut definitions = self.project.definitions.tilesets.iter();
        let definition = definitions.find(|it| it.uid == uid);
        let definition = definition.with_context(|| format!("its tileset {uid} is missing"))?;
        let sheet = definition.rel_path.as_ref().map(|path| {
            let file = files::beside(&self.project.file, path);
            let clear_color = None;
            Sheet::open(self.assets, &file, clear_color)
        });
        Ok(unopened.insert(Tileset { definition, sheet }))
    }
}

impl Tileset<'_> {
    pub fn tile_size(&self) -> Vec2 {
        Vec2::splat(self.definition.tile_grid_size as f32)
    }

    /// A region of the tileset's picture, or `None` if the tileset has no sheet.
    pub fn cut(&self, region: Rect) -> Result<Option<Picture>> {
        self.sheet.as_ref().map(|it| it.cut(region)).transpose()
    }

    /// The tile with this number, whose top left is at `corner` in the sheet.
    pub fn tile(&self, id: i64, corner: Vec2) -> Result<Tile> {
        let definition = self.definition;
        let picture = self.cut(Rect::at(corner, self.tile_size()))?;
        let mut class = None;
        let mut properties = Properties::default();
        // In LDtk, a tile can be tagged with values of an enum. Each of its tags becomes a property, and
        // the first is also the tile's class.
        for tag in &definition.enum_tags {
            if tag.tile_ids.contains(&id) {
                class.get_or_insert(tag.enum_value_id.clone());
                properties.add(&tag.enum_value_id, Value::Bool(true));
            }
        }
        if let Some(custom) = definition.custom_data.iter().find(|it| it.tile_id == id) {
            properties.add("data", Value::Text(custom.data.clone()));
        }
        // A tile usually takes its picture's size, since the edge of the sheet may cut the tile short.
        // If the sheet cannot be used, the picture is only a placeholder, so the grid's size is taken.
        let is_sheet_usable = self.sheet.as_ref().is_some_and(|it| it.size.is_some());
        let size = match &picture {
            Some(picture) if is_sheet_usable => picture.region.size(),
            _ => self.tile_size(),
        };
        let no_fill = Fill::Color(Color::TRANSPARENT);
        Ok(Tile {
            id: id as u32,
            tileset: definition.identifier.clone(),
            class: class.unwrap_or_default(),
            properties,
            fill: picture.clone().map_or(no_fill, Fill::Stretched),
            picture,
            shapes: Vec::new(),
            size,
        })
    }

    /// Why nothing can be drawn with a tileset that has no sheet.
    pub fn why_blank(&self) -> String {
        match self.definition.embed_atlas {
            Some(_) => "LDtk's own icons are not part of the project".to_owned(),
            None => format!(
                "the tileset `{}` has no picture",
                self.definition.identifier
            ),
        }
    }
}

pub fn region_of(rectangle: &TilesetRectangle) -> Rect {
    let TilesetRectangle { x, y, w, h, .. } = *rectangle;
    Rect::at(point(x, y), point(w, h))
}
