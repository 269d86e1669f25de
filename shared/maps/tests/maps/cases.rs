//! The maps in `tests/cases`. The pictures of Tiled's agree with its `tmxrasterizer`.

use crate::support::*;

fn game_of(name: &str) -> Game {
    let mut game = Game::new();
    game.save_all(&case(name).join("assets"));
    game
}

#[track_caller]
fn assert_as_expected(name: &str) {
    let is_tiled = name.starts_with("tiled");
    let map = if is_tiled {
        "m.tmx"
    } else {
        "world.ldtk#Level_0"
    };
    let picture = game_of(name).picture_of(map);
    let expected = image::open(case(name).join("expected.png")).unwrap();
    for (x, y, pixel) in expected.into_rgb8().enumerate_pixels() {
        assert_pixels(&picture, &[(x, y, pixel.0)]);
    }
}

macro_rules! cases {
    ($($promise:ident: $name:literal,)*) => {$(
        #[test]
        fn $promise() {
            assert_as_expected($name);
        }
    )*};
}

cases! {
    an_oversized_tile_stands_on_its_cells_bottom_left: "tiled-big",
    tiles_come_from_a_collection_of_pictures: "tiled-collection",
    a_layer_in_a_group_is_drawn: "tiled-group",
    tiles_are_counted_in_the_sheet_as_it_is_now: "tiled-grown",
    an_image_layer_is_drawn: "tiled-imagelayer",
    an_infinite_map_goes_past_its_stated_size: "tiled-infinite",
    an_isometric_map_has_its_diagonal_upright: "tiled-iso",
    a_large_map_has_its_top_layer_drawn: "tiled-large",
    a_tile_object_is_drawn: "tiled-object",
    a_layer_is_tinted: "tiled-tint",
    a_tilesets_transparent_colour_is_not_drawn: "tiled-trans",
    an_ldtk_layer_has_its_offset: "ldtk-offset",
    an_ldtk_layer_has_its_opacity: "ldtk-opacity",
    an_ldtk_tile_larger_than_its_cell_is_drawn_whole: "ldtk-size",
    a_level_is_found_in_a_project_with_several_worlds: "ldtk-worlds",
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_duration() {
    let mut game = game_of("tiled-animated");
    let map = game.load("m.tmx");
    let color_at = |seconds| game.picture(|canvas| map.draw(canvas, seconds))[(4, 4)].0;
    let colors = [0.0, 0.09, 0.11, 0.19, 0.21, -0.05].map(color_at);
    assert_eq!(colors, [RED, RED, GREEN, GREEN, RED, GREEN]);
}

#[test]
fn a_hexagons_tile_is_turned_by_120_degrees() {
    let mut game = game_of("tiled-hex");
    game.save("t.png", png(32, 32, |_, y| if y < 8 { RED } else { BLUE }));
    // The red strip at the top now lies at the lower right.
    let picture = game.picture_of("m.tmx");
    assert_pixels(&picture, &[(26, 22, RED), (16, 4, BLUE), (6, 22, BLUE)]);
}
