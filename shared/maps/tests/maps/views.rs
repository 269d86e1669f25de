//! Drawing a part of a map: some of its layers, and only what is seen.

use host_core::draw::Ghosts;
use maps::Map;

use crate::support::tmx::{game, game_of, layer, objects, tileset};
use crate::support::*;

/// Which of three layers are drawn. The upper two are in a group.
fn layers_drawn(draw: impl Fn(&Map, &mut Canvas)) -> ([bool; 3], Vec<String>) {
    let upper = layer("walls", "", "0,2,0,0") + &layer("roofs", "", "0,0,3,0");
    let layers = layer("floor", "", "1,0,0,0") + &format!(r#"<group name="house">{upper}</group>"#);
    let mut game = game(&layers);
    let map = game.load("m.tmx");
    let picture = game.picture(|canvas| draw(&map, canvas));
    (
        [RED, GREEN, BLUE].map(|it| count(&picture, it) > 0),
        game.warnings,
    )
}

#[test]
fn one_layer_or_group_is_drawn_alone() {
    let drawn = |name| layers_drawn(|map, canvas| map.draw_layer(canvas, name, 0.0)).0;
    assert_eq!(drawn("walls"), [false, true, false]);
    assert_eq!(drawn("house"), [false, true, true]);
}

#[test]
fn two_ranges_share_out_the_layers() {
    let (below, _) = layers_drawn(|map, canvas| map.draw_layers(canvas, .."roofs", 0.0));
    let (above, _) = layers_drawn(|map, canvas| map.draw_layers(canvas, "roofs".., 0.0));
    assert_eq!([below, above], [[true, true, false], [false, false, true]]);
}

#[test]
fn a_range_up_to_a_missing_layer_draws_them_all_and_warns() {
    let (drawn, warnings) = layers_drawn(|map, canvas| map.draw_layers(canvas, .."rofs", 0.0));
    assert_eq!(drawn, [true; 3]);
    assert_says(warnings.concat(), "has no layer `rofs`");
}

#[test]
fn a_range_that_goes_downwards_gets_a_warning() {
    let (_, warnings) = layers_drawn(|map, it| map.draw_layers(it, "roofs"..="walls", 0.0));
    assert_says(warnings.concat(), "from `roofs` to `walls`");
}

/// A map of 100 by 100 cells that are all full, with a tile object in each tenth cell.
fn large(orientation: &str, more_for_tileset: &str) -> Game {
    let size = r#"width="100" height="100""#;
    let cells = Vec::from_iter((0..10_000).map(|it| (it % 7 % 4 + 1).to_string())).join(",");
    let object = |it: u32| {
        format!(
            r#"<object gid="4" x="{}" y="{}"/>"#,
            it % 10 * 80,
            it / 10 * 8
        )
    };
    let content = [
        tileset(more_for_tileset),
        format!(r#"<layer {size}><data encoding="csv">{cells}</data></layer>"#),
        objects(&String::from_iter((0..1000).map(object))),
    ];
    let grid = r#"tilewidth="8" tileheight="8" hexsidelength="4" staggeraxis="x""#;
    game_of(
        &format!(r#"orientation="{orientation}" {size} {grid}"#),
        &content.concat(),
    )
}

#[test]
fn only_what_the_camera_sees_is_drawn() {
    let mut game = large("orthogonal", "");
    let map = game.load("m.tmx");
    let camera = scrolled_to(388.0, 404.0);
    let sprites = game.count_sprites(|it| it.with_camera(camera, |it| map.draw(it, 0.0)));
    // Nine by nine cells reach into the view, and so does one column of objects.
    assert_eq!(sprites, 9 * 9 + 9);
}

#[test]
fn nothing_that_the_camera_sees_is_left_out() {
    let turned = Camera {
        zoom: 0.5,
        rotation: 0.7,
        ..Camera::new(vec2(203.0, 301.0), vec2(32.0, 32.0))
    };
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        // Each tile is drawn far from its cell.
        let mut game = large(orientation, r#"<tileoffset x="-45" y="70"/>"#);
        let map = game.load("m.tmx");
        let mut draw = |size| {
            game.resize(UVec2::splat(size));
            let camera = Camera {
                anchor: Vec2::splat(size as f32 / 2.0),
                ..turned
            };
            game.picture(|it| it.with_camera(camera, |it| map.draw(it, 0.0)))
        };
        let small = draw(64);
        let large = draw(256);
        let pixels = small.enumerate_pixels();
        let different = pixels
            .filter(|&(x, y, it)| large[(x + 96, y + 96)] != *it)
            .count();
        // A texel's edge may be rounded the other way when all is further from the corner.
        assert!(different < 4, "{orientation}: {different}");
    }
}

#[test]
fn tiles_have_no_gaps_between_them_at_any_zoom() {
    let mut game = large("orthogonal", "");
    let map = game.load("m.tmx");
    for zoom in [0.37, 1.0, 1.5, 2.71] {
        let camera = Camera {
            zoom,
            ..Camera::new(vec2(400.3, 400.5), vec2(32.0, 32.0))
        };
        let picture = game.picture(|it| it.with_camera(camera, |it| map.draw(it, 0.0)));
        assert_eq!(count(&picture, BLACK), 0, "zoom {zoom}");
    }
}

#[test]
fn a_distant_layer_never_steps_back_under_a_slow_camera() {
    let mut game = game(&layer("l", r#"offsetx="40" parallaxx="0.5""#, "1,0,0,0"));
    let map = game.load("m.tmx");
    let mut left_at = |step: u8| {
        let camera = scrolled_to(f32::from(step) * 0.1, 0.0);
        Ink::of(&game.picture(|it| it.with_camera(camera, |it| map.draw(it, 0.0)))).left
    };
    let lefts = Vec::from_iter((0..=60).rev().map(&mut left_at));
    assert!(lefts.is_sorted(), "{lefts:?}");
    assert_eq!([lefts[0], lefts[60]], [37, 40]);
}

#[test]
fn a_map_leaves_no_ghosts_but_an_object_that_the_game_moves_does() {
    let layers =
        layer("l", r#"parallaxx="0.5""#, "1,2,3,4") + &objects(r#"<object name="it" gid="1"/>"#);
    let mut game = game(&layers);
    let map = game.load("m.tmx");
    let mut frame = |x: f32| {
        let draw = |canvas: &mut Canvas| {
            map.draw(canvas, 0.0);
            map.object("it").unwrap().draw(canvas, vec2(x, 8.0), 0.0);
        };
        game.draw(|it| it.with_camera(scrolled_to(x, 0.0), draw))
            .clone()
    };
    let mut ghosts = Ghosts::new(&frame(0.0));
    ghosts.add(&frame(6.0), 0.5);
    assert_eq!(ghosts.calls, 1);
}

#[test]
fn an_object_is_drawn_where_the_game_puts_it() {
    let mut game = game(&objects(r#"<object name="it" gid="4" x="500" y="500"/>"#));
    let map = game.load("m.tmx");
    let object = map.object("it").unwrap();
    let picture = game.picture(|canvas| object.draw(canvas, vec2(8.0, 24.0), 0.0));
    assert_eq!(quarters(&picture, 8, 16), [RED, GREEN, BLUE, WHITE]);
}
