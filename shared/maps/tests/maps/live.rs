//! Saving a map's files while the game runs.

use std::rc::Rc;

use ldtk2::serde_json::json;

use crate::support::ldtk::{Project, tile};
use crate::support::tmx::{self, SMALL, game_of, layer, objects, tileset};
use crate::support::*;

const REFERENCE: &str = r#"<tileset firstgid="1" source="set.tsx"/>"#;
const TEMPLATE: &str =
    r#"<template><tileset firstgid="1" source="set.tsx"/><object gid="3"/></template>"#;

fn content(cells: &str) -> String {
    let object = objects(r#"<object template="gem.tx" x="8" y="8"/>"#);
    format!("{REFERENCE}{}{object}", layer("l", "", cells))
}

/// A green tile and then a blue object, which the game has drawn once.
fn running() -> Game {
    let mut game = game_of(SMALL, &content("2,0,0,0"));
    game.save("set.tsx", tileset(""));
    game.save("gem.tx", TEMPLATE);
    assert_eq!(colors(&mut game), [GREEN, BLUE]);
    game
}

fn colors(game: &mut Game) -> [[u8; 3]; 2] {
    let picture = game.picture_of("m.tmx");
    [picture[(4, 4)].0, picture[(12, 4)].0]
}

#[test]
fn saving_any_file_of_a_map_changes_the_game() {
    let narrower_tiles = tileset("").replace(r#"tilewidth="8""#, r#"tilewidth="4""#);
    for (file, content, expected) in [
        (
            "m.tmx",
            tmx::map(SMALL, &content("1,0,0,0")).into_bytes(),
            [RED, BLUE],
        ),
        (
            "gem.tx",
            TEMPLATE.replace('3', "1").into_bytes(),
            [GREEN, RED],
        ),
        ("set.tsx", narrower_tiles.into_bytes(), [BLACK, BLACK]),
        ("t.png", png(8, 32, |_, _| WHITE), [WHITE, WHITE]),
    ] {
        let mut game = running();
        game.save(file, content);
        assert_eq!(colors(&mut game), expected, "{file}");
    }
}

#[test]
fn saving_another_file_does_not_read_the_map_again() {
    let mut game = running();
    let before = game.load("m.tmx");
    game.save("other.txt", "text");
    assert!(Rc::ptr_eq(&before, &game.load("m.tmx")));
}

#[test]
fn a_broken_file_is_named_and_the_last_good_map_outlasts_a_reload() {
    for file in ["m.tmx", "set.tsx", "gem.tx"] {
        let mut game = running();
        game.save(file, "<half");
        assert_eq!(colors(&mut game), [GREEN, BLUE]);
        assert_says(
            game.failures().concat(),
            &format!("{file}: in `{file}`: line 1"),
        );
        game.reload();
        assert_eq!(colors(&mut game), [GREEN, BLUE]);
    }
}

#[test]
fn a_sheet_that_has_lost_a_tile_keeps_the_last_good_map_through_a_reload() {
    let mut game = running();
    game.save("t.png", png(8, 8, |_, _| WHITE));
    game.reload();
    assert!(game.try_load("m.tmx").is_some());
    assert_says(
        game.failures().concat(),
        "t.png: layer `l`: cell 0, 0: tile 1",
    );
}

#[test]
fn a_level_that_is_broken_or_gone_outlasts_a_reload() {
    let mut project = Project::new();
    project.add_layer("Tiles", json!({}), json!({"gridTiles": [tile(1, 0, 0)]}));
    let renamed = project.json.to_string().replace("Level_0", "Start");
    for (broken, reason) in [("{", "EOF"), (&renamed, "there is no level `Level_0`")] {
        let mut game = project.game();
        game.load("w.ldtk#Level_0");
        game.save("w.ldtk", broken);
        game.reload();
        assert_eq!(count(&game.picture_of("w.ldtk#Level_0"), GREEN), 64);
        assert_says(game.failures().concat(), reason);
    }
}

#[test]
fn an_update_hears_of_a_levels_files_by_the_levels_name() {
    let mut project = Project::new();
    project.add_level("Bare", json!({}));
    project.add_layer("Tiles", json!({}), json!({"gridTiles": [tile(1, 0, 0)]}));
    let mut game = project.game();
    let levels = ["w.ldtk#Level_0", "w.ldtk#Bare"];
    for level in levels {
        game.load(level);
    }
    game.save("t.png", sheet());
    let mut input = Input::default();
    input.take_changes(&mut game.engine.changed_assets);
    assert_eq!(levels.map(|it| input.asset_changed(it)), [true, false]);
}
