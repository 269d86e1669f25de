//! Finds and reads the files that a map is made of: its text files, and its tilesets' pictures.

use std::rc::Rc;

use anyhow::{Result, bail};
use shared::abi::tidy_name;
use shared::{Assets, Color, Rect, Vec2};

use crate::Picture;

/// The name of the asset at `path`, which is relative to the folder that `file` is in. An absolute
/// `path` is returned unchanged.
pub fn beside(file: &str, path: &str) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
    if is_absolute {
        return path.to_owned();
    }
    // The `..` takes the file's own name off, which leaves its folder.
    tidy_name(&format!("{file}/../{path}")).into_owned()
}

/// A file's text. It is an error if the file is missing, empty or not UTF-8.
pub fn text<'a>(assets: Assets<'a>, file: &str) -> Result<&'a str> {
    let text = assets.text(file);
    if !text.is_empty() {
        return Ok(text);
    }
    // A missing file reads as empty too, so find out whether the file exists. `list` is meant for a
    // folder, but given a file's name it lists that file.
    let name = tidy_name(file);
    let exists = assets.list(file).contains(&name.as_ref());
    if !exists {
        bail!("`{file}` is missing from game/assets");
    }
    bail!("`{file}` is empty, or is not UTF-8 text");
}

/// A picture that tiles are cut from.
pub struct Sheet {
    pub file: String,
    /// The picture's present size, which may differ from its size when the map was saved. It is `None`
    /// if the picture cannot be used. In that case the host has already said why.
    pub size: Option<Vec2>,
    /// The whole picture. If the picture cannot be used, this is the placeholder that the host draws in
    /// its place.
    pub whole: Picture,
}

impl Sheet {
    /// Opens the picture in `file`. Pixels of the colour `clear_color` are drawn as transparent.
    pub fn open(assets: Assets, file: &str, clear_color: Option<Color>) -> Self {
        // If a picture's name ends in a colour, as `tiles.png#ff00ff` does, the host makes that colour
        // transparent.
        let image = match clear_color {
            Some(Color { r, g, b, .. }) => Rc::from(format!("{file}#{r:02x}{g:02x}{b:02x}")),
            None => Rc::from(file),
        };
        let region = Rect::at(Vec2::ZERO, assets.image_size(file));
        Self {
            file: file.to_owned(),
            size: assets.try_image_size(file),
            whole: Picture { image, region },
        }
    }

    /// Cuts a region out of the picture, leaving off any part that is past the edge. It is an error if
    /// the whole region is past the edge. If the picture cannot be used, this gives the placeholder.
    pub fn cut(&self, region: Rect) -> Result<Picture> {
        let Some(size) = self.size else {
            return Ok(self.whole.clone());
        };
        let Some(region) = region.intersection(self.whole.region) else {
            let Rect { x, y, .. } = region;
            bail!(
                "the tile at {x}, {y} is past the end of `{}`, which is {} by {} pixels",
                self.file,
                size.x,
                size.y
            );
        };
        Ok(self.whole.part(region))
    }
}
