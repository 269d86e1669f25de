//! The boxes that a layer stops things with.

use ldtk2::serde_json::json;
use maps::Layer;
use shared::motion::slide;

use crate::support::ldtk::Project;
use crate::support::tmx::{SMALL, game, game_of, layer, objects, tileset};
use crate::support::*;

const EVERYWHERE: Rect = Rect::new(-100.0, -100.0, 300.0, 300.0);

/// The first tile is solid only in its top left corner.
const CORNER: &str =
    r#"<tile id="0"><objectgroup><object width="2" height="4"/></objectgroup></tile>"#;

fn areas_near(layer: &Layer, area: Rect) -> Vec<Rect> {
    layer.solids_near(area).map(|it| it.area).collect()
}

#[test]
fn only_the_cells_that_touch_a_box_are_near_it() {
    let map = game(&layer("l", r#"offsetx="1""#, "1,1,1,0")).load("m.tmx");
    let near = areas_near(map.layer("l"), Rect::new(17.0, 1.0, 5.0, 20.0));
    assert_eq!(near, [Rect::new(9.0, 0.0, 8.0, 8.0)]);
}

#[test]
fn a_tiles_collision_shape_is_flipped_and_turned_with_it() {
    let cells = format!("1,{},{},0", 1_u32 << 31 | 1, 1 << 29 | 1);
    let map = game_of(SMALL, &(tileset(CORNER) + &layer("l", "", &cells))).load("m.tmx");
    let expected = [
        Rect::new(0.0, 0.0, 2.0, 4.0),
        Rect::new(14.0, 0.0, 2.0, 4.0),
        Rect::new(0.0, 8.0, 4.0, 2.0),
    ];
    assert_eq!(areas_near(map.layer("l"), EVERYWHERE), expected);
}

#[test]
fn objects_are_solid_but_points_are_not() {
    let three = r#"<object x="1" y="2" width="3" height="4"/><object><point/></object>
        <object gid="1" x="10" y="26" width="16" height="16"/>"#;
    let map = game_of(SMALL, &(tileset(CORNER) + &objects(three))).load("m.tmx");
    let expected = [
        Rect::new(1.0, 2.0, 3.0, 4.0),
        Rect::new(10.0, 10.0, 4.0, 8.0),
    ];
    assert_eq!(areas_near(map.layer("things"), EVERYWHERE), expected);
}

#[test]
fn a_tile_a_layer_or_an_object_can_be_one_way() {
    let property =
        r#"<properties><property name="one_way" type="bool" value="true"/></properties>"#;
    let content = [
        tileset(&format!(r#"<tile id="1">{property}</tile>"#)),
        layer("a", "", "1,2,0,0"),
        layer("b", r#"class="one_way""#, "1,0,0,0"),
        objects(r#"<object type="OneWay" width="8" height="1"/>"#),
    ];
    let map = game_of(SMALL, &content.concat()).load("m.tmx");
    let solids = map
        .layers()
        .iter()
        .flat_map(|it| it.solids_near(EVERYWHERE));
    let are_one_way = Vec::from_iter(solids.map(|it| it.is_one_way));
    assert_eq!(are_one_way, [false, true, true, true]);
}

#[test]
fn a_box_lands_on_a_layer_however_far_it_falls() {
    let map = game(&layer("l", "", "0,0,1,1")).load("m.tmx");
    let slid = map
        .layer("l")
        .slide(Rect::new(2.0, -500.0, 4.0, 4.0), vec2(0.0, 2000.0));
    assert_eq!((slid.body.bottom(), slid.hit_floor), (8.0, true));
}

#[test]
fn an_int_grids_values_can_be_filtered_for_sliding() {
    let mut project = Project::new();
    project.add_int_grid(&[1, 2], json!({}));
    let map = project.game().load("w.ldtk");
    let hits_ceiling = |x, left_out| {
        let solids = map.layer("Grid").solids_near(EVERYWHERE);
        let solids = solids.filter(|it| it.class != left_out);
        slide(Rect::new(x, 20.0, 4.0, 4.0), vec2(0.0, -30.0), solids).hit_ceiling
    };
    let hits = [
        hits_ceiling(2.0, ""),
        hits_ceiling(2.0, "Wall"),
        hits_ceiling(10.0, ""),
    ];
    assert_eq!(hits, [true, false, false]);
}
