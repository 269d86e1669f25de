//! Writes Tiled's files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Game, sheet};

/// The attributes of a map of 2 by 2 cells.
pub const SMALL: &str =
    r#"orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8""#;

/// The tiles of [`sheet`], which are numbered 1 to 4 in the map. `more` goes inside the tileset.
pub fn tileset(more: &str) -> String {
    format!(
        r#"<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="4" columns="4">
            <image source="t.png" width="32" height="8"/>{more}
        </tileset>"#
    )
}

pub fn map(attributes: &str, content: &str) -> String {
    format!(r#"<?xml version="1.0"?><map version="1.10" {attributes}>{content}</map>"#)
}

/// A layer of 2 by 2 cells.
pub fn layer(name: &str, attributes: &str, cells: &str) -> String {
    layer_with_data(
        name,
        attributes,
        &format!(r#"<data encoding="csv">{cells}</data>"#),
    )
}

pub fn layer_with_data(name: &str, attributes: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="2" height="2" {attributes}>{data}</layer>"#)
}

pub fn base64_data(compression: &str, bytes: &[u8]) -> String {
    let text = STANDARD.encode(bytes);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n</data>")
}

pub fn objects(content: &str) -> String {
    format!(r#"<objectgroup name="things">{content}</objectgroup>"#)
}

/// A game whose `m.tmx` has these attributes and all of this content.
pub fn game_of(attributes: &str, content: &str) -> Game {
    let mut game = Game::new();
    game.save("t.png", sheet());
    game.save("m.tmx", map(attributes, content));
    game
}

/// A game whose `m.tmx` is small, and has the usual tileset and these layers.
pub fn game(layers: &str) -> Game {
    game_of(SMALL, &(tileset("") + layers))
}
