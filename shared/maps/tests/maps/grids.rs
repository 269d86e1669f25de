//! Between cells and points, on each kind of grid.

use std::rc::Rc;

use maps::Map;

use crate::support::tmx::{SMALL, game_of, layer_with_data, tileset};
use crate::support::*;

const ISOMETRIC: &str = r#"orientation="isometric""#;
const STAGGERED: &str = r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#;
const POINTED: &str =
    r#"orientation="hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="6""#;
const FLAT: &str =
    r#"orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="10""#;

/// A map of 4 by 3 cells, which are 20 by 12.
fn map_of(kind: &str) -> Rc<Map> {
    let attributes = format!(r#"{kind} width="4" height="3" tilewidth="20" tileheight="12""#);
    game_of(&attributes, "").load("m.tmx")
}

#[test]
fn a_map_has_the_size_of_tileds_export() {
    let sizes = [ISOMETRIC, STAGGERED, POINTED, FLAT].map(|it| map_of(it).size().as_uvec2());
    assert_eq!(
        sizes,
        [uvec2(70, 42), uvec2(90, 24), uvec2(90, 30), uvec2(65, 42)]
    );
}

#[test]
fn a_cell_is_where_tiled_has_it() {
    let corner = |kind| map_of(kind).area_of(ivec2(3, 1)).top_left().as_uvec2();
    let corners = [ISOMETRIC, STAGGERED, POINTED, FLAT].map(corner);
    assert_eq!(
        corners,
        [uvec2(40, 24), uvec2(70, 6), uvec2(60, 9), uvec2(45, 18)]
    );
}

#[test]
fn a_point_just_inside_each_corner_of_a_cell_is_in_that_cell() {
    let diamond = vec![vec2(10.0, 0.0), vec2(0.0, 6.0)];
    let pointed = vec![vec2(0.0, 6.0), vec2(10.0, 3.0), vec2(10.0, -3.0)];
    let flat = vec![vec2(10.0, 0.0), vec2(5.0, 6.0), vec2(5.0, -6.0)];
    for (kind, corners) in [
        (
            r#"orientation="orthogonal""#,
            &vec![vec2(10.0, 6.0), vec2(10.0, -6.0)],
        ),
        (ISOMETRIC, &diamond),
        (STAGGERED, &diamond),
        (POINTED, &pointed),
        (FLAT, &flat),
    ] {
        let map = map_of(kind);
        for cell in (0..25).map(|it| ivec2(it % 5, it / 5) - 2) {
            for corner in corners.iter().flat_map(|&it| [it, -it]) {
                let point = map.area_of(cell).center() + corner * 0.99;
                assert_eq!(map.cell_at(point), cell, "{kind} {corner}");
            }
        }
    }
}

fn infinite() -> Game {
    let chunks = r#"<data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">1,0</chunk>
        <chunk x="100000" y="100000" width="1" height="1">2</chunk></data>"#;
    let content = tileset("") + &layer_with_data("l", "", chunks);
    game_of(&format!(r#"{SMALL} infinite="1""#), &content)
}

#[test]
fn negative_cells_lie_left_of_the_origin_and_above_it() {
    let mut game = infinite();
    let map = game.load("m.tmx");
    let picture =
        game.picture(|it| it.with_camera(scrolled_to(-16.0, -8.0), |it| map.draw(it, 0.0)));
    assert_eq!(quarters(&picture, 0, 0), [RED; 4]);
    assert_eq!(map.area().top_left(), vec2(-16.0, -8.0));
}

#[test]
fn the_gaps_of_an_infinite_map_are_not_walked_through() {
    let mut game = infinite();
    let map = game.load("m.tmx");
    let far_away = Camera {
        zoom: 1e-6,
        ..Camera::new(Vec2::ZERO, vec2(32.0, 32.0))
    };
    let sprites = game.count_sprites(|it| it.with_camera(far_away, |it| map.draw(it, 0.0)));
    assert_eq!(sprites, 2);
}
