//! A map that cannot be used gets a clear error, with little memory and no panic.

use std::io::{self, Read};

use flate2::Compression;
use flate2::read::ZlibEncoder;
use ldtk2::serde_json::json;

use crate::support::ldtk::{Project, tile};
use crate::support::memory::allocated_by;
use crate::support::tmx::{self, SMALL, game, game_of, layer, layer_with_data, objects, tileset};
use crate::support::*;

const MAX_BYTES: usize = 2 << 20;

#[track_caller]
fn assert_refused(mut game: Game, name: &str, expected: &str) {
    let (refusal, bytes) = allocated_by(|| game.refusal(name));
    assert_says(refusal, expected);
    assert!(bytes < MAX_BYTES, "it took {bytes} bytes");
}

#[test]
fn a_missing_tileset_is_named() {
    let game = game_of(SMALL, r#"<tileset firstgid="1" source="sets/gone.tsx"/>"#);
    assert_refused(game, "m.tmx", "`sets/gone.tsx` is missing from game/assets");
}

#[test]
fn a_tile_past_the_end_of_its_sheet_is_named_with_its_cell() {
    let expected = "layer `l`: cell 1, 0: tile 4 of the tileset `set` is past the end of `t.png`, \
                    which has 4 tiles";
    assert_refused(game(&layer("l", "", "1,5,0,0")), "m.tmx", expected);
}

#[test]
fn a_tile_of_no_tileset_is_refused() {
    let game = game_of(SMALL, &layer("l", "", "1,0,0,0"));
    assert_refused(game, "m.tmx", "tile 1 is in none of the map's tilesets");
}

#[test]
fn a_cycle_of_templates_is_named() {
    let mut game = game(&objects(r#"<object template="a.tx"/>"#));
    game.save(
        "a.tx",
        r#"<template><object template="in/b.tx"/></template>"#,
    );
    game.save(
        "in/b.tx",
        r#"<template><object template="./../a.tx"/></template>"#,
    );
    assert_refused(game, "m.tmx", "`a.tx` refers back to itself");
}

#[test]
fn an_absurd_size_is_refused() {
    let too_many = "over the limit of 32 million";
    let huge_map = SMALL.replace(r#""2""#, r#""4000000000""#);
    assert_refused(game_of(&huge_map, ""), "m.tmx", too_many);
    let huge_layer = layer("l", "", "1").replace(r#""2""#, r#""100000""#);
    assert_refused(game(&huge_layer), "m.tmx", too_many);
    let huge_tiles = SMALL.replace(r#""8""#, r#""4000000000""#);
    assert_refused(game_of(&huge_tiles, ""), "m.tmx", "the limit is 16777216");
    let negative = SMALL.replace(r#""2""#, r#""-2""#);
    assert_refused(
        game_of(&negative, ""),
        "m.tmx",
        "`-2` cannot be the `width`",
    );
    let no_tiles = SMALL.replace(r#""8""#, r#""0""#);
    assert_refused(
        game_of(&no_tiles, ""),
        "m.tmx",
        "0 by 0 pixels are too small",
    );
}

#[test]
fn a_layer_with_less_data_than_its_size_is_refused() {
    let large = layer("l", "", "1,2,3").replace(r#""2""#, r#""5000""#);
    let expected = "layer `l`: it is 5000 by 5000 cells, but has data for only 3";
    assert_refused(game(&large), "m.tmx", expected);
}

#[test]
fn cells_that_inflate_to_far_too_many_are_refused() {
    let mut packed = Vec::new();
    let mut packer = ZlibEncoder::new(io::repeat(0).take(20 << 20), Compression::default());
    packer.read_to_end(&mut packed).unwrap();
    let game = game(&layer_with_data(
        "l",
        "",
        &tmx::base64_data("zlib", &packed),
    ));
    assert_refused(game, "m.tmx", "it is 2 by 2 cells, but has data for more");
}

#[test]
fn an_absurd_count_of_tiles_costs_nothing() {
    let tileset = tileset("").replace(r#"tilecount="4""#, r#"tilecount="4000000000""#);
    let mut game = game_of(SMALL, &(tileset + &layer("l", "", "1,0,0,0")));
    let (_, bytes) = allocated_by(|| game.load("m.tmx"));
    assert!(bytes < MAX_BYTES, "it took {bytes} bytes");
}

#[test]
fn groups_nested_without_end_are_refused() {
    let groups = "<group>".repeat(10_000) + &"</group>".repeat(10_000);
    assert_refused(game(&groups), "m.tmx", "nested more than 64 deep");
}

#[test]
fn a_map_in_json_says_to_save_it_as_tmx() {
    let mut game = Game::new();
    game.save("m.tmj", r#"{"type": "map"}"#);
    assert_refused(game, "m.tmj", "save a map as TMX");
}

#[test]
fn a_level_that_is_not_there_is_refused_with_those_that_are() {
    let expected = r#"w.ldtk: there is no level `Cave`; the levels are ["w.ldtk#Level_0"]"#;
    assert_refused(Project::new().game(), "w.ldtk#Cave", expected);
}

#[test]
fn an_ldtk_tile_past_the_end_of_its_sheet_is_refused() {
    let mut project = Project::new();
    project.add_layer("Tiles", json!({}), json!({"gridTiles": [tile(4, 0, 0)]}));
    let expected = "layer `Tiles`: the tile at 32, 0 is past the end of `t.png`";
    assert_refused(project.game(), "w.ldtk", expected);
}

#[test]
fn an_ldtk_level_of_an_absurd_size_is_refused() {
    let mut project = Project::new();
    project.add_layer(
        "Tiles",
        json!({}),
        json!({"__cWid": 1_000_000, "__cHei": 1_000_000}),
    );
    assert_refused(project.game(), "w.ldtk", "over the limit of 32 million");
    project.level()["pxWid"] = json!(i64::MAX);
    assert_refused(project.game(), "w.ldtk", "the limit is 16777216");
}

#[test]
fn a_missing_level_file_is_named() {
    let mut project = Project::new();
    project.level()["externalRelPath"] = json!("w/gone.ldtkl");
    assert_refused(project.game(), "w.ldtk", "`w/gone.ldtkl` is missing");
}

/// Loads, draws and asks a file with each of its numbers in turn replaced by each of some odd ones.
fn try_odd_numbers(mut game: Game, file: &str, text: &str) {
    let is_digit = |at: usize| text.as_bytes()[at].is_ascii_digit();
    for start in (1..text.len()).filter(|&at| is_digit(at) && !is_digit(at - 1)) {
        let rest = text[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        for odd in ["0", "-1", "2147483647", "4294967295", "1e38", "NaN"] {
            game.save(file, format!("{}{odd}{rest}", &text[..start]));
            if let Some(map) = game.try_load(file) {
                game.draw(|it| it.with_camera(scrolled_to(1.0, 1.0), |it| map.draw(it, 1.0)));
                for layer in map.layers() {
                    layer.slide(Rect::new(0.0, 0.0, 8.0, 8.0), Vec2::ONE);
                }
            }
        }
    }
}

#[test]
fn no_number_in_a_map_of_tileds_makes_it_panic() {
    let animated = r#"<tileoffset x="1" y="1"/><tile id="0">
        <animation><frame tileid="1" duration="1"/></animation>
        <objectgroup><object width="1" height="1" rotation="1"/></objectgroup></tile>"#;
    let chunk =
        r#"<data encoding="csv"><chunk x="1" y="1" width="2" height="1">1,2</chunk></data>"#;
    let content = [
        tileset(animated).replace("name=", r#"margin="0" spacing="0" name="#),
        layer_with_data("l", r#"offsetx="1" parallaxx="1" opacity="1""#, chunk),
        objects(r#"<object gid="1" x="1" y="1" width="1" height="1" rotation="1"/>"#),
        r#"<imagelayer repeatx="1" offsetx="1"><image source="t.png"/></imagelayer>"#.to_owned(),
    ];
    for orientation in ["orthogonal", "isometric", "hexagonal"] {
        let attributes = SMALL.replace("orthogonal", orientation);
        let attributes = attributes + r#" infinite="1" hexsidelength="2""#;
        try_odd_numbers(game(""), "m.tmx", &tmx::map(&attributes, &content.concat()));
    }
}

#[test]
fn no_number_in_a_project_of_ldtks_makes_it_panic() {
    let mut project = Project::new();
    project.add_int_grid(&[1], json!({"autoLayerTiles": [tile(1, 0, 0)]}));
    let sliced = json!({"tileRenderMode": "NineSlice", "nineSliceBorders": [1, 1, 1, 1]});
    project.add_entity(sliced, json!({}));
    try_odd_numbers(project.game(), "w.ldtk", &project.json.to_string());
}

#[test]
fn a_layer_with_no_width_cannot_have_an_absurd_height() {
    let no_width = layer("l", "", "").replace(r#"width="2""#, r#"width="0""#);
    let endless = no_width.replace(r#"height="2""#, r#"height="2147483648""#);
    assert_refused(game(&endless), "m.tmx", "over the limit of 32 million");
}

#[test]
fn a_chunk_that_is_too_far_out_is_refused_in_cells() {
    let chunk = r#"<chunk x="-20000000" y="0" width="1" height="1">0</chunk>"#;
    let data = format!(r#"<data encoding="csv">{chunk}</data>"#);
    let infinite = format!(r#"{SMALL} infinite="1""#);
    let game = game_of(&infinite, &layer_with_data("l", "", &data));
    assert_refused(game, "m.tmx", "reaches 20000000 cells");
}
