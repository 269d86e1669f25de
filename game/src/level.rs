//! The level. Saving its file changes the running game.

use std::rc::Rc;

use shared::prelude::*;

pub const FILE: &str = "level.txt";

/// The side of a tile, in pixels.
pub const TILE: f32 = 12.0;

/// What one character of the level stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Air,
    Ground,
    Thorns,
    Twig,
    Slime,
    Start,
    Lantern,
    Campfire,
}

impl Tile {
    fn of(letter: char) -> Option<Self> {
        Some(match letter {
            ' ' | '.' => Self::Air,
            '#' => Self::Ground,
            '^' => Self::Thorns,
            '*' => Self::Twig,
            's' => Self::Slime,
            'P' => Self::Start,
            'L' => Self::Lantern,
            'F' => Self::Campfire,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Level {
    rows: Vec<Vec<Tile>>,
}

impl Level {
    /// It is parsed again only when its file has been saved.
    pub fn read(assets: Assets) -> Rc<Self> {
        let level = assets.parsed(FILE, |assets, name| Self::parse(assets.text(name)));
        level.unwrap_or_default()
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rows = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let mut row = Vec::new();
            for letter in line.trim_end().chars() {
                match Tile::of(letter) {
                    Some(tile) => row.push(tile),
                    None => return Err(format!("line {}: {letter:?} is not a tile", index + 1)),
                }
            }
            rows.push(row);
        }
        Ok(Self { rows })
    }

    /// In tiles.
    pub fn size(&self) -> IVec2 {
        let width = self.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        ivec2(width as i32, self.rows.len() as i32)
    }

    /// Outside the level there is only air.
    pub fn tile(&self, at: IVec2) -> Tile {
        let row = self.rows.get(at.y as usize);
        let tile = row.and_then(|row| row.get(at.x as usize));
        tile.copied().unwrap_or(Tile::Air)
    }

    /// Every tile of one kind.
    pub fn find(&self, wanted: Tile) -> impl Iterator<Item = IVec2> {
        let all = Rect::at(Vec2::ZERO, self.size().as_vec2() * TILE);
        self.touching(all)
            .filter(move |&(_, tile)| tile == wanted)
            .map(|(at, _)| at)
    }

    /// Every tile that a rectangle overlaps.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = (IVec2, Tile)> {
        let top_left = (area.top_left() / TILE).floor().as_ivec2();
        let bottom_right = (area.bottom_right() / TILE).ceil().as_ivec2();
        let first = top_left.max(IVec2::ZERO);
        let end = bottom_right.min(self.size());
        let row = move |y| (first.x..end.x).map(move |x| ivec2(x, y));
        let places = (first.y..end.y).flat_map(row);
        places.map(|at| (at, self.tile(at)))
    }

    /// The ground that a rectangle overlaps.
    pub fn ground_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.touching(area)
            .filter(|&(_, tile)| tile == Tile::Ground)
            .map(|(at, _)| Rect::at(at.as_vec2() * TILE, Vec2::splat(TILE)))
    }
}

/// The middle of a tile's lower edge, which is where things stand.
pub fn floor_of(tile: IVec2) -> Vec2 {
    (tile.as_vec2() + vec2(0.5, 1.0)) * TILE
}

/// The box of something of this size that stands at `feet`.
pub fn standing(feet: Vec2, size: Vec2) -> Rect {
    Rect::at(feet - vec2(size.x / 2.0, size.y), size)
}
