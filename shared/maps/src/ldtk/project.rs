//! An LDtk project: its definitions, and where its levels are.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use ldtk2::{WorldLayout, serde_json};
use serde::de::DeserializeOwned;
use shared::{Assets, IVec2, Rect, Vec2, ivec2};

use super::point;
use crate::{Level, Neighbour, files};

/// The most level names that one error message lists.
const MAX_LISTED: usize = 30;

pub struct Project {
    pub file: String,
    pub definitions: ldtk2::Definitions,
    pub default_grid_size: i64,
    entries: Vec<Entry>,
    /// Each level's index in `entries`. The key is the level's `iid`, which is LDtk's unique id for it.
    indices: HashMap<String, usize>,
}

/// One level of the project.
pub struct Entry {
    /// What a game is told about the level.
    pub level: Level,
    /// The level as it is in the project's file.
    pub source: ldtk2::Level,
    /// The direction from one level to the next, if the world has its levels in a row or a column.
    line: Option<IVec2>,
}

impl Project {
    pub fn parse(assets: Assets, file: &str) -> Result<Self> {
        let source: ldtk2::Ldtk = from_json(file, files::text(assets, file)?)?;
        let mut project = Self {
            file: file.to_owned(),
            definitions: source.defs,
            default_grid_size: source.default_grid_size,
            entries: Vec::new(),
            indices: HashMap::new(),
        };
        // A project with one world lists its levels directly, and that world has no name.
        project.add_world("", source.world_layout, source.levels);
        for world in source.worlds {
            project.add_world(&world.identifier, world.world_layout, world.levels);
        }
        Ok(project)
    }

    fn add_world(&mut self, world: &str, layout: Option<WorldLayout>, levels: Vec<ldtk2::Level>) {
        let line = match layout {
            Some(WorldLayout::LinearHorizontal) => Some(IVec2::X),
            Some(WorldLayout::LinearVertical) => Some(IVec2::Y),
            _ => None,
        };
        // The file gives no position to levels that are in a line, so they are laid end to end here.
        let mut end_of_line = Vec2::ZERO;
        for source in levels {
            let size = point(source.px_wid, source.px_hei);
            let mut top_left = point(source.world_x, source.world_y);
            if let Some(line) = line {
                top_left = end_of_line;
                end_of_line += size * line.as_vec2();
            }
            let name = match world {
                "" => format!("{}#{}", self.file, source.identifier),
                _ => format!("{}#{world}/{}", self.file, source.identifier),
            };
            let level = Level {
                name,
                identifier: source.identifier.clone(),
                world: world.to_owned(),
                area: Rect::at(top_left, size),
                depth: source.world_depth as i32,
            };
            let index = self.entries.len();
            self.indices.insert(source.iid.clone(), index);
            self.entries.push(Entry {
                level,
                source,
                line,
            });
        }
    }

    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.entries.iter().map(|it| it.level.clone())
    }

    pub fn level_with_id(&self, iid: &str) -> Option<&Level> {
        let index = *self.indices.get(iid)?;
        Some(&self.entries[index].level)
    }

    /// Finds a level. `wanted` is what follows the `#` in a level's name: `identifier`, or
    /// `world/identifier`. An empty `wanted` gives the first level.
    pub fn find(&self, wanted: &str) -> Result<&Entry> {
        if wanted.is_empty() {
            return self.entries.first().context("the project has no levels");
        }
        let whole_name = format!("{}#{wanted}", self.file);
        let is_wanted =
            |entry: &&Entry| entry.level.identifier == wanted || entry.level.name == whole_name;
        let found: Vec<_> = self.entries.iter().filter(is_wanted).collect();
        match found[..] {
            [only] => Ok(only),
            [] => bail!(
                "there is no level `{wanted}`; the levels are {}",
                names_of(self.entries.iter())
            ),
            _ => bail!(
                "several worlds have a level `{wanted}`; ask for one of {}",
                names_of(found.into_iter())
            ),
        }
    }

    pub fn neighbours_of(&self, entry: &Entry) -> Vec<Neighbour> {
        let mut neighbours = Vec::new();
        let mut add = |direction, level: &Level| {
            let level = level.clone();
            neighbours.push(Neighbour { direction, level });
        };
        let Some(line) = entry.line else {
            // The levels are laid out freely, and the file lists each one's neighbours.
            for source in &entry.source.neighbours {
                if let Some(level) = self.level_with_id(&source.level_iid) {
                    add(direction_of(&source.dir), level);
                }
            }
            return neighbours;
        };
        // In a line, a level's neighbours are the ones before and after it in the same world.
        let index = self.indices[&entry.source.iid];
        let before = self.entries[..index].last();
        let after = self.entries.get(index + 1);
        for (direction, other) in [(-line, before), (line, after)] {
            if let Some(other) = other.filter(|it| it.level.world == entry.level.world) {
                add(direction, &other.level);
            }
        }
        neighbours
    }
}

pub fn from_json<T: DeserializeOwned>(file: &str, text: &str) -> Result<T> {
    match serde_json::from_str(text) {
        Ok(value) => Ok(value),
        Err(error) if error.is_data() => {
            bail!("in `{file}`: {error}. If it is from before LDtk 1.5, save it with a newer LDtk")
        }
        Err(error) => bail!("in `{file}`: {error}"),
    }
}

/// LDtk gives a direction as the initials of a point of the compass, such as `nw`.
fn direction_of(initials: &str) -> IVec2 {
    let has = |initial| i32::from(initials.contains(initial));
    ivec2(has('e') - has('w'), has('s') - has('n'))
}

fn names_of<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let names: Vec<_> = entries.take(MAX_LISTED).map(|it| &it.level.name).collect();
    format!("{names:?}")
}
