//! How Tiled's layers and objects look.

use crate::support::tmx::{SMALL, game, game_of, layer, objects, tileset};
use crate::support::*;

const HALF_RED: [u8; 3] = [128, 0, 0];

/// A tileset of two tiles of 16 by 16, red and green, which overlap their neighbours.
const LARGE_TILES: &str = r#"<tileset firstgid="1" name="large" tilewidth="16" tileheight="16">
    <image source="large.png"/></tileset>"#;

fn with_large_tiles(attributes: &str, cells: &str) -> Game {
    let mut game = game_of(
        attributes,
        &format!("{LARGE_TILES}{}", layer("l", "", cells)),
    );
    game.save(
        "large.png",
        png(32, 16, |x, _| if x < 16 { RED } else { GREEN }),
    );
    game
}

#[test]
fn each_of_the_eight_flips_is_as_in_tiled() {
    // The bits are, from the lowest: diagonal, vertical and horizontal.
    let expected = [
        [RED, GREEN, BLUE, WHITE],
        [RED, BLUE, GREEN, WHITE],
        [BLUE, WHITE, RED, GREEN],
        [GREEN, WHITE, RED, BLUE],
        [GREEN, RED, WHITE, BLUE],
        [BLUE, RED, WHITE, GREEN],
        [WHITE, BLUE, GREEN, RED],
        [WHITE, GREEN, BLUE, RED],
    ];
    for (flips, expected) in (0_u32..).zip(expected) {
        let cells = format!("{},0,0,0", flips << 29 | 4);
        let picture = game(&layer("l", "", &cells)).picture_of("m.tmx");
        assert_eq!(quarters(&picture, 0, 0), expected, "flips {flips}");
    }
}

#[test]
fn the_render_order_says_which_tile_is_on_top() {
    // All four tiles cover the pixel 12, 4, and only the last to be drawn is green.
    for (order, cells) in [
        ("right-down", "1,1,1,2"),
        ("left-down", "1,1,2,1"),
        ("right-up", "1,2,1,1"),
        ("left-up", "2,1,1,1"),
    ] {
        let mut game = with_large_tiles(&format!(r#"{SMALL} renderorder="{order}""#), cells);
        assert_eq!(game.picture_of("m.tmx")[(12, 4)].0, GREEN, "{order}");
    }
}

#[test]
fn a_shifted_column_is_drawn_over_both_of_its_neighbours() {
    let attributes = SMALL.replace("orthogonal", "staggered");
    let attributes = attributes + r#" staggeraxis="x" staggerindex="even""#;
    let picture = with_large_tiles(&attributes, "2,1,0,0").picture_of("m.tmx");
    assert_pixels(&picture, &[(8, 4, GREEN), (18, 4, RED)]);
}

#[test]
fn a_group_passes_on_its_offset_opacity_and_tint() {
    let inner = layer("l", r#"offsetx="3" opacity="0.5""#, "4,0,0,0");
    let group = format!(r##"<group offsetx="5" offsety="16" tintcolor="#ff0000">{inner}</group>"##);
    let picture = game(&group).picture_of("m.tmx");
    assert_eq!(
        quarters(&picture, 8, 16),
        [HALF_RED, BLACK, BLACK, HALF_RED]
    );
}

#[test]
fn what_is_hidden_in_the_editor_is_not_drawn() {
    let layers = [
        layer("l", r#"visible="0""#, "1,1,1,1"),
        format!(
            r#"<group visible="0">{}</group>"#,
            layer("l", "", "1,1,1,1")
        ),
        objects(r#"<object gid="1" y="8" visible="0"/>"#),
    ];
    let picture = game(&layers.concat()).picture_of("m.tmx");
    assert_eq!(count(&picture, RED), 0);
}

#[test]
fn a_tileset_has_its_margin_spacing_and_offset() {
    let tileset = r#"<tileset firstgid="1" tilewidth="4" tileheight="4" margin="1" spacing="3">
        <tileoffset x="2" y="-1"/><image source="t.png"/></tileset>"#;
    let content = format!("{tileset}{}", layer("l", "", "2,0,0,0"));
    let picture = game_of(SMALL, &content).picture_of("m.tmx");
    assert_eq!(count(&picture, GREEN), 16);
    assert_pixels(&picture, &[(2, 3, GREEN), (5, 6, GREEN)]);
}

#[test]
fn a_tile_of_a_collection_may_be_a_part_of_its_picture() {
    let tileset = r#"<tileset firstgid="1" tilewidth="8" tileheight="8">
        <tile id="6" x="16" y="0" width="8" height="4"><image source="t.png" width="32" height="8"/></tile>
    </tileset>"#;
    let content = format!("{tileset}{}", layer("l", "", "7,0,0,0"));
    let picture = game_of(SMALL, &content).picture_of("m.tmx");
    assert_eq!(quarters(&picture, 0, 0), [BLACK, BLACK, BLUE, BLUE]);
}

#[test]
fn a_tileset_may_have_its_tiles_fitted_to_the_grid() {
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="8" tilerendersize="grid"
        fillmode="preserve-aspect-fit"><image source="t.png"/></tileset>"#;
    let content = format!("{tileset}{}", layer("l", "", "1,0,0,0"));
    let picture = game_of(SMALL, &content).picture_of("m.tmx");
    assert_eq!([count(&picture, RED), count(&picture, GREEN)], [16, 16]);
    assert_pixels(&picture, &[(0, 2, RED), (7, 5, GREEN)]);
}

#[test]
fn a_tile_object_is_turned_about_its_bottom_left() {
    let turned = objects(r#"<object gid="4" x="16" y="16" width="8" height="8" rotation="90"/>"#);
    let picture = game(&turned).picture_of("m.tmx");
    assert_eq!(quarters(&picture, 16, 16), [BLUE, RED, WHITE, GREEN]);
}

#[test]
fn a_tile_object_comes_from_its_template() {
    let mut game = game(&objects(
        r#"<object template="parts/gem.tx" x="8" y="16"/>"#,
    ));
    let template = r#"<template><tileset firstgid="1" source="../sets/own.tsx"/>
        <object gid="3" width="16" height="8"/></template>"#;
    game.save("parts/gem.tx", template);
    game.save("sets/own.tsx", tileset("").replace("t.png", "../t.png"));
    let picture = game.picture_of("m.tmx");
    assert_eq!(count(&picture, BLUE), 16 * 8);
    assert_pixels(&picture, &[(8, 8, BLUE), (23, 15, BLUE)]);
}

#[test]
fn the_lower_object_is_on_top_unless_the_layer_keeps_its_own_order() {
    let two = objects(r#"<object gid="1" y="10"/><object gid="2" y="8"/>"#);
    let in_order = two.replace("name=", r#"draworder="index" name="#);
    let on_top = [two, in_order].map(|it| game(&it).picture_of("m.tmx")[(4, 4)].0);
    assert_eq!(on_top, [RED, GREEN]);
}

#[test]
fn an_image_layer_repeats_as_far_as_the_camera_goes() {
    let sky = r#"<imagelayer repeatx="1" offsetx="2"><image source="t.png"/></imagelayer>"#;
    let mut game = game(sky);
    let map = game.load("m.tmx");
    let picture = game.picture(|canvas| {
        canvas.with_camera(scrolled_to(-3200.0, 0.0), |canvas| map.draw(canvas, 0.0));
    });
    let expected = [(1, 0, GREEN), (2, 0, RED), (42, 7, GREEN), (2, 8, BLACK)];
    assert_pixels(&picture, &expected);
}

#[test]
fn parallax_goes_by_the_cameras_distance_from_the_origin() {
    let content = tileset("") + &layer("l", r#"parallaxx="0.25""#, "1,0,0,0");
    let mut game = game_of(&format!(r#"{SMALL} parallaxoriginx="8""#), &content);
    let map = game.load("m.tmx");
    let camera = Camera::new(vec2(24.0, 32.0), vec2(32.0, 32.0));
    let picture = game.picture(|it| it.with_camera(camera, |it| map.draw(it, 0.0)));
    // The camera alone would put the tile at 8, and it lags by three quarters of 16.
    assert_eq!(Ink::of(&picture).left, 20);
    assert_eq!(Ink::of(&game.picture_of("m.tmx")).left, 0);
}

#[test]
fn a_layer_may_add_its_light() {
    let layers = layer("a", "", "1,0,0,0") + &layer("b", r#"mode="add""#, "2,0,0,0");
    assert_pixels(&game(&layers).picture_of("m.tmx"), &[(4, 4, [255, 255, 0])]);
}

#[test]
fn what_is_not_drawn_gets_one_warning_that_names_it() {
    let text = objects(r#"<object id="7" width="8" height="8"><text>Hello</text></object>"#);
    let content = tileset("") + &text + &layer("mist", r#"mode="overlay""#, "1,0,0,0");
    let mut game = game_of(&format!(r##"{SMALL} backgroundcolor="#0000ff""##), &content);
    game.picture_of("m.tmx");
    game.picture_of("m.tmx");
    let [text, blend, background] = &game.warnings[..] else {
        panic!("{:?}", game.warnings);
    };
    assert_says(text, r#"layer `things`: the text "Hello" of object 7"#);
    assert_says(blend, "layer `mist`: the blend mode `overlay`");
    assert_says(background, "the background colour of `m.tmx`");
}

#[test]
fn a_game_that_uses_the_background_colour_gets_no_warning() {
    let mut game = game_of(&format!(r##"{SMALL} backgroundcolor="#0000ff""##), "");
    assert_eq!(game.load("m.tmx").background_color(), Some(Color::BLUE));
    game.picture_of("m.tmx");
    assert!(game.warnings.is_empty(), "{:?}", game.warnings);
}

#[test]
fn a_missing_picture_is_named_and_its_tiles_show_the_placeholder() {
    let content = tileset("").replace("t.png", "gone.png") + &layer("l", "", "0,4,0,0");
    let mut game = game_of(SMALL, &content);
    let ink = Ink::of(&game.picture_of("m.tmx"));
    assert_eq!([ink.left, ink.right], [8, 15]);
    assert_says(game.failures().concat(), "gone.png: there is no such file");
}
