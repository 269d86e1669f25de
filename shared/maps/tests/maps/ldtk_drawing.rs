//! How LDtk's levels look.

use image::RgbImage;
use ldtk2::serde_json::{Value, json};

use crate::support::ldtk::{Project, set, tile};
use crate::support::*;

fn picture_of(project: &Project) -> RgbImage {
    project.game().picture_of("w.ldtk#Level_0")
}

fn with_tiles(tiles: Value) -> Project {
    let mut project = Project::new();
    project.add_layer("Tiles", json!({}), json!({"gridTiles": tiles}));
    project
}

/// The entity is 16 by 8, and its tile has a colour in each quarter.
fn entity_in_mode(mode: &str) -> RgbImage {
    let mut project = Project::new();
    let definition = json!({"tileRenderMode": mode, "nineSliceBorders": [0, 2, 0, 2]});
    project.add_entity(definition, json!({}));
    picture_of(&project)
}

/// A row of a picture, with the initial of each pixel's colour.
fn row(picture: &RgbImage, y: u32, xs: std::ops::Range<u32>) -> String {
    let initial = |x| match picture[(x, y)].0 {
        RED => 'r',
        GREEN => 'g',
        BLUE => 'b',
        WHITE => 'w',
        _ => '.',
    };
    xs.map(initial).collect()
}

#[test]
fn the_layer_that_is_listed_first_is_on_top() {
    let mut project = with_tiles(json!([tile(0, 0, 0)]));
    let lower = json!({"autoLayerTiles": [tile(1, 4, 0)]});
    project.add_layer("Lower", json!({}), lower);
    assert_eq!(row(&picture_of(&project), 0, 0..13), "rrrrrrrrgggg.");
}

#[test]
fn stacked_tiles_are_drawn_in_order_with_their_flips_and_opacity() {
    let mut top = tile(3, 0, 0);
    set(&mut top, json!({"f": 3, "a": 0.5}));
    let picture = picture_of(&with_tiles(json!([tile(0, 0, 0), top])));
    assert_pixels(&picture, &[(1, 1, [255, 128, 128]), (1, 6, [128, 128, 0])]);
}

#[test]
fn an_int_grid_shows_its_colours_unless_it_has_tiles() {
    let first_row = |instance| {
        let mut project = Project::new();
        project.add_int_grid(&[1, 0, 2], instance);
        row(&picture_of(&project), 0, 6..18)
    };
    assert_eq!(first_row(json!({"__tilesetDefUid": null})), "rr........bb");
    assert_eq!(
        first_row(json!({"autoLayerTiles": [tile(1, 0, 0)]})),
        "gg.........."
    );
}

#[test]
fn an_entitys_tile_is_fitted_in_each_mode() {
    for (mode, expected) in [
        ("Stretch", "rrrrrrrrgggggggg"),
        ("Cover", "rrrrrrrrgggggggg"),
        ("FitInside", "rrrrgggg........"),
        ("FullSizeCropped", "rrrrgggg........"),
        ("Repeat", "rrrrggggrrrrgggg"),
        ("NineSlice", "rrrrggrrggrrgggg"),
    ] {
        assert_eq!(row(&entity_in_mode(mode), 8, 8..24), expected, "{mode}");
    }
}

#[test]
fn a_tile_that_covers_its_entity_is_cropped() {
    let picture = entity_in_mode("Cover");
    assert_eq!([count(&picture, RED), count(&picture, BLUE)], [64, 0]);
}

#[test]
fn an_uncropped_tile_sticks_out_from_its_entitys_pivot() {
    let mut project = Project::new();
    let definition = json!({"tileRenderMode": "FullSizeUncropped", "pivotX": 0.5, "pivotY": 1});
    project.add_entity(definition, json!({"width": 2, "height": 2}));
    assert_eq!(
        quarters(&picture_of(&project), 4, 0),
        [RED, GREEN, BLUE, WHITE]
    );
}

#[test]
fn a_background_has_its_colour_and_its_picture_in_each_mode() {
    for (mode, pivot, expected) in [
        ("Unscaled", 0.0, "rrrrrrrrgggg"),
        ("Unscaled", 0.5, "wwwwwwwwwwww"),
        ("Contain", 0.0, "rrrrrrrrrrrr"),
        // This one is eight times the size, and has seven of its 24 spare pixels cut from its left.
        ("Cover", 7.0 / 24.0, "rrrrrrrrgggg"),
        ("Repeat", 0.125, "ggggrrrrrrrr"),
    ] {
        let mut project = Project::new();
        let background = json!({"__bgColor": "#FFFFFF", "bgRelPath": "t.png", "bgPos": mode});
        set(project.level(), background);
        set(project.level(), json!({"bgPivotX": pivot, "bgPivotY": 0}));
        assert_eq!(row(&picture_of(&project), 0, 0..12), expected, "{mode}");
    }
}

#[test]
fn a_distant_layer_lags_and_may_be_smaller() {
    let drawn = |scales: bool| {
        let mut project = Project::new();
        let definition = json!({"parallaxFactorX": 0.5, "parallaxScaling": scales});
        project.add_layer("Far", definition, json!({"gridTiles": [tile(0, 32, 0)]}));
        let mut game = project.game();
        let map = game.load("w.ldtk");
        let camera = Camera::new(vec2(40.0, 32.0), vec2(32.0, 32.0));
        let ink = Ink::of(&game.picture(|it| it.with_camera(camera, |it| map.draw(it, 0.0))));
        [ink.left, ink.right]
    };
    assert_eq!([drawn(false), drawn(true)], [[28, 35], [28, 31]]);
}

#[test]
fn a_level_may_have_a_file_of_its_own() {
    let mut project = with_tiles(json!([tile(1, 0, 0)]));
    let level = project.level().to_string();
    let stub = json!({"layerInstances": null, "externalRelPath": "w/Level_0.ldtkl"});
    set(project.level(), stub);
    let mut game = project.game();
    game.save("w/Level_0.ldtkl", level);
    assert_eq!(count(&game.picture_of("w.ldtk#Level_0"), GREEN), 64);
}

#[test]
fn a_tileset_may_be_an_aseprite_file() {
    let mut project = with_tiles(json!([tile(0, 0, 0)]));
    project.json["defs"]["tilesets"][0]["relPath"] = json!("t.aseprite");
    let mut game = project.game();
    game.save("t.aseprite", aseprite_file::hero(BLUE));
    // Its first frame is smaller than a tile, and its other frames must not show.
    assert_eq!(row(&game.picture_of("w.ldtk"), 0, 0..8), "r.......");
}

#[test]
fn an_entity_with_one_of_ldtks_own_icons_gets_a_warning() {
    let mut project = Project::new();
    project.add_entity(json!({}), json!({}));
    let icons = json!({"relPath": null, "embedAtlas": "LdtkIcons"});
    set(&mut project.json["defs"]["tilesets"][0], icons);
    let mut game = project.game();
    game.load("w.ldtk");
    assert_says(
        game.warnings.concat(),
        "the entity `Door` is not drawn, since LDtk's own icons",
    );
}
