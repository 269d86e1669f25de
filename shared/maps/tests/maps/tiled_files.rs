//! Each way in which one of Tiled's maps can be saved gives the same map.

use std::io::Read;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::tmx::{self, SMALL, base64_data, game, layer, layer_with_data, tileset};
use crate::support::*;

#[track_caller]
fn assert_red_green_none_blue(game: &mut Game, name: &str) {
    let expected = [(4, 4, RED), (12, 4, GREEN), (4, 12, BLACK), (12, 12, BLUE)];
    assert_pixels(&game.picture_of(name), &expected);
}

fn read_all(mut source: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn cells_are_read_in_every_encoding() {
    let bytes = [1_u32, 2, 0, 3].map(u32::to_le_bytes).concat();
    let bytes = bytes.as_slice();
    let level = Compression::default();
    for data in [
        r#"<data><tile gid="1"/><tile gid="2"/><tile/><tile gid="3"/></data>"#.to_owned(),
        "<data encoding=\"csv\">\n1,2,\n0,3\n</data>".to_owned(),
        base64_data("", bytes),
        base64_data("zlib", &read_all(ZlibEncoder::new(bytes, level))),
        base64_data("gzip", &read_all(GzEncoder::new(bytes, level))),
        base64_data("zstd", &compress_to_vec(bytes, CompressionLevel::Fastest)),
    ] {
        assert_red_green_none_blue(&mut game(&layer_with_data("l", "", &data)), "m.tmx");
    }
}

#[test]
fn files_from_windows_are_read_alike() {
    let from_windows = |text: String| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let reference = r#"<tileset firstgid="1" source="..\sets\own.tsx"/>"#;
    let content = format!("\n{reference}\n{}", layer("l", "", "\n1,2,\n0,3\n"));
    let own_tileset = tileset("").replace("t.png", r"art\t #1.png");
    let mut game = Game::new();
    game.save("my maps/m.tmx", from_windows(tmx::map(SMALL, &content)));
    game.save("sets/own.tsx", from_windows(own_tileset));
    game.save("sets/art/t #1.png", sheet());
    assert_red_green_none_blue(&mut game, r"my maps\m.tmx");
}

#[test]
fn each_cell_belongs_to_the_last_tileset_that_starts_before_it() {
    let second = tileset("").replace(r#"firstgid="1""#, r#"firstgid="50""#);
    let mut game = game(&(second + &layer("l", "", "50,2,0,52")));
    assert_red_green_none_blue(&mut game, "m.tmx");
}

#[test]
fn layers_in_and_after_a_group_each_keep_their_own_cells() {
    let group = format!("<group>{}</group>", layer("b", "", "0,2,0,0"));
    let last = layer("c", r#"offsety="8""#, "0,3,0,0");
    let mut game = game(&[layer("a", "", "1,0,0,0"), group, last].concat());
    assert_red_green_none_blue(&mut game, "m.tmx");
}

#[test]
fn an_image_layer_may_have_no_picture_yet() {
    let empty = r#"<imagelayer name="a"/><imagelayer name="b"><image source=""/></imagelayer>"#;
    let mut game = game(&(layer("l", "", "1,2,0,3") + empty));
    assert_red_green_none_blue(&mut game, "m.tmx");
}
