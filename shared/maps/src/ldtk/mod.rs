//! From LDtk's files to a [`Map`]. The crate `ldtk2` reads them.
//!
//! A project is parsed once, and each level is made from the parsed project when it is first asked for.

mod entities;
mod fields;
mod layers;
mod patches;
mod project;
mod tilesets;

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ldtk2::BgPos;
use shared::{Assets, Color, Rect, Vec2, vec2};

use crate::files::{self, Sheet};
use crate::grid::{CellRange, Grid};
use crate::limits::{self, CellCount};
use crate::piece::{Fill, Piece};
use crate::{Level, Map};
use project::Project;
use tilesets::Tilesets;

const EXTENSION: &str = ".ldtk";

/// Reads one level: its layers, its entities and their fields.
struct LevelReader<'a> {
    assets: Assets<'a>,
    /// The name that was given to `load`, such as `world.ldtk#Level_0`.
    name: &'a str,
    project: &'a Project,
    tilesets: Tilesets<'a>,
    cell_count: CellCount,
}

/// Splits a name such as `world.ldtk#Level_0` into the project's file and the level. With no `#`, the
/// level is an empty string. Returns `None` if the file is not an LDtk project.
pub fn split_name(name: &str) -> Option<(&str, &str)> {
    let is_project = |file: &str| file.to_ascii_lowercase().ends_with(EXTENSION);
    match name.rsplit_once('#') {
        Some((file, level)) if is_project(file) => Some((file, level)),
        _ => is_project(name).then_some((name, "")),
    }
}

pub fn load(assets: Assets, name: &str) -> Option<Rc<Map>> {
    let (file, _) = split_name(name)?;
    // Stop here if the project is broken. Parsing the level would give a second error, which would
    // hide the project's own.
    assets.parsed(file, Project::parse)?;
    assets.parsed(name, parse)
}

/// Lists a project's levels. The list is empty if the project cannot be read.
pub fn levels(assets: Assets, file: &str) -> Vec<Level> {
    let project = assets.parsed(file, Project::parse);
    project.map(|it| it.levels().collect()).unwrap_or_default()
}

/// Makes the map of one level. `name` is as for [`split_name`].
fn parse(assets: Assets, name: &str) -> Result<Map> {
    let (file, wanted) = split_name(name).context("it is not a level of LDtk's")?;
    let project = assets.parsed(file, Project::parse);
    let project = project.context("its project cannot be read")?;
    let entry = project.find(wanted)?;
    let mut reader = LevelReader {
        assets,
        name,
        project: &project,
        tilesets: Tilesets::new(assets, &project),
        cell_count: CellCount::default(),
    };
    // LDtk keeps a level either in a file of its own, or inside the project's file.
    let map = match &entry.source.external_rel_path {
        Some(path) => reader.read_file(&files::beside(file, path)),
        None => reader.read(&entry.source),
    };
    let mut map = map.with_context(|| format!("level `{}`", entry.level.identifier))?;
    map.level = Some(entry.level.clone());
    map.neighbours = project.neighbours_of(entry);
    Ok(map)
}

impl LevelReader<'_> {
    fn read_file(&mut self, file: &str) -> Result<Map> {
        let level = project::from_json(file, files::text(self.assets, file)?)?;
        self.read(&level)
    }

    fn read(&mut self, source: &ldtk2::Level) -> Result<Map> {
        limits::check_reach(source.px_wid.unsigned_abs())?;
        limits::check_reach(source.px_hei.unsigned_abs())?;
        let area = Rect::at(Vec2::ZERO, point(source.px_wid, source.px_hei));
        let grid = square_grid(self.project.default_grid_size)?;
        let cells = (area.size() / grid.cell_size).ceil().as_uvec2();

        let mut map = Map::new(self.name, grid, CellRange::of_size(cells), area);
        map.properties = self.fields(&source.field_instances, &grid)?;
        let color = parse_color(&source.bg_color)?;
        map.background_color = Some(color);
        map.background
            .add_piece(Piece::new(Fill::Color(color), area));
        for piece in self.background_picture(source, area) {
            map.background.add_piece(piece);
        }
        // LDtk lists the top layer first.
        for instance in source.layer_instances.iter().flatten().rev() {
            let layer = self.layer(instance, area);
            let layer = layer.with_context(|| format!("layer `{}`", instance.identifier))?;
            map.layers.push(layer);
        }
        Ok(map)
    }

    /// Fits the background picture to the level's area. The result is empty if there is no picture.
    ///
    /// LDtk stores a crop and a scale with the level. They are not used, since the picture's size may
    /// have changed after the level was saved.
    fn background_picture(&self, level: &ldtk2::Level, area: Rect) -> Vec<Piece> {
        let (Some(path), Some(mode)) = (&level.bg_rel_path, &level.level_bg_pos) else {
            return Vec::new();
        };
        let file = files::beside(&self.project.file, path);
        let picture = Sheet::open(self.assets, &file, None).whole;
        let pivot = vec2(level.bg_pivot_x as f32, level.bg_pivot_y as f32);
        // The scale along each axis that would make the picture fill the area exactly.
        let stretch = area.size() / picture.region.size();
        let scale = match mode {
            BgPos::Repeat => return patches::repeated(&picture, area, pivot),
            BgPos::Unscaled => Vec2::ONE,
            BgPos::Contain => Vec2::splat(stretch.min_element()),
            BgPos::Cover => Vec2::splat(stretch.max_element()),
            // This is LDtk's name for stretching the picture out of proportion.
            BgPos::CoverDirty => stretch,
        };
        vec![patches::cropped(&picture, scale, area, pivot)]
    }

    fn warn(&self, warning: &str) {
        let file = &self.project.file;
        self.assets.warn(&format!("`{file}`: {warning}"));
    }
}

fn square_grid(side: i64) -> Result<Grid> {
    ensure!(side > 0, "a grid cannot have cells of {side} pixels");
    Ok(Grid::orthogonal(Vec2::splat(side as f32)))
}

fn point(x: i64, y: i64) -> Vec2 {
    vec2(x as f32, y as f32)
}

/// Converts a point that the file gives as the list `[x, y]`.
fn pair(numbers: &[i64]) -> Result<Vec2> {
    let [x, y] = numbers.try_into().context("a point must be two numbers")?;
    Ok(point(x, y))
}

fn parse_color(text: &str) -> Result<Color> {
    let rgb = u32::from_str_radix(text.trim_start_matches('#'), 16).ok();
    let rgb = rgb.with_context(|| format!("`{text:.40}` is not a colour"))?;
    Ok(Color::hex(rgb))
}
