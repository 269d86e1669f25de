//! What can be asked of LDtk's levels.

use ldtk2::serde_json::json;
use maps::{Link, Value};

use crate::support::ldtk::{Project, field, region, set, tile};
use crate::support::*;

#[test]
fn an_int_grid_gives_each_cells_value_and_its_name() {
    let mut project = Project::new();
    project.add_int_grid(&[0, 1, 2], json!({"autoLayerTiles": [tile(3, 0, 0)]}));
    let map = project.game().load("w.ldtk");
    let grid = map.layer("Grid");
    assert_eq!([0, 1, 2, -1].map(|x| grid.value(ivec2(x, 0))), [0, 1, 2, 0]);
    assert_eq!(grid.tile_at(vec2(9.0, 1.0)).unwrap().class, "Wall");
}

#[test]
fn a_cell_gives_its_top_tile_with_its_tags_and_data() {
    let mut project = Project::new();
    let stack = json!({"gridTiles": [tile(0, 8, 0), tile(2, 8, 0)]});
    project.add_layer("Tiles", json!({}), stack);
    let about = json!({
        "enumTags": [{"enumValueId": "Ice", "tileIds": [2]}],
        "customData": [{"tileId": 2, "data": "cold"}],
    });
    set(&mut project.json["defs"]["tilesets"][0], about);
    let map = project.game().load("w.ldtk");
    let tile = map.layer("Tiles").tile(ivec2(1, 0)).unwrap();
    assert_eq!((tile.id, &*tile.class), (2, "Ice"));
    assert_eq!(tile.properties.text("data"), Some("cold"));
}

#[test]
fn an_entity_is_placed_by_its_pivot() {
    let mut project = Project::new();
    project.add_entity(json!({"pivotX": 0.5, "pivotY": 1}), json!({}));
    let map = project.game().load("w.ldtk");
    let door = map.object("Door").unwrap();
    assert_eq!(
        (door.position, door.area),
        (vec2(8.0, 8.0), Rect::new(0.0, 0.0, 16.0, 8.0))
    );
}

#[test]
fn an_entity_is_named_by_its_field() {
    let mut project = Project::new();
    let fields = json!({"fieldInstances": [field("name", "String", json!("back"))]});
    project.add_entity(json!({}), fields);
    let map = project.game().load("w.ldtk");
    assert_eq!(map.object("back").unwrap().class, "Door");
}

#[test]
fn each_field_has_its_type() {
    let mut project = Project::new();
    project.add_level("Cave", json!({}));
    let reference = json!({"entityIid": "e", "levelIid": "Cave", "layerIid": "", "worldIid": ""});
    project.level()["fieldInstances"] = json!([
        field("a", "Float", json!(2)),
        field("b", "Array<Int>", json!([1, null])),
        field("c", "LocalEnum.Item", json!("Sword")),
        field("d", "Color", json!("#00FF00")),
        field("e", "FilePath", json!("sounds/../wind.ogg")),
        field("f", "Point", json!({"cx": 1, "cy": 2})),
        field("g", "EntityRef", reference),
        field("h", "Tile", region(1)),
    ]);
    let map = project.game().load("w.ldtk");
    let expected = [
        Value::Float(2.0),
        Value::List(vec![Value::Int(1), Value::Empty]),
        Value::Text("Sword".into()),
        Value::Color(Color::GREEN),
        Value::File("wind.ogg".into()),
        Value::Point(vec2(12.0, 20.0)),
        Value::Object(Link {
            map: "w.ldtk#Cave".into(),
            id: "e".into(),
        }),
        Value::Tile(maps::Picture {
            image: "t.png".into(),
            region: Rect::new(8.0, 0.0, 8.0, 8.0),
        }),
    ];
    let found = map.properties.iter().map(|(_, value)| value.clone());
    assert_eq!(Vec::from_iter(found), expected);
}

fn neighbours(game: &mut Game, name: &str) -> Vec<(IVec2, String, Vec2)> {
    let all = game.load(name).neighbours.clone().into_iter();
    let all = all.map(|it| (it.direction, it.level.name, it.level.area.top_left()));
    all.collect()
}

#[test]
fn a_level_knows_its_neighbours_and_their_places() {
    let mut project = Project::new();
    project.add_level("Sky", json!({"worldX": 64, "worldY": -64}));
    project.level()["__neighbours"] = json!([{"levelIid": "Sky", "dir": "ne"}]);
    let expected = (ivec2(1, -1), "w.ldtk#Sky".into(), vec2(64.0, -64.0));
    assert_eq!(neighbours(&mut project.game(), "w.ldtk"), [expected]);
}

#[test]
fn levels_in_a_line_lie_end_to_end() {
    let mut project = Project::new();
    project.json["worldLayout"] = json!("LinearHorizontal");
    project.add_level("B", json!({"worldX": -1, "pxWid": 16}));
    project.add_level("C", json!({"worldX": -1}));
    let expected = [
        (IVec2::NEG_X, "w.ldtk#Level_0".into(), Vec2::ZERO),
        (IVec2::X, "w.ldtk#C".into(), vec2(80.0, 0.0)),
    ];
    assert_eq!(neighbours(&mut project.game(), "w.ldtk#B"), expected);
}

/// Two worlds that each have a `Level_0`. That of `Night` is 16 wide.
fn two_worlds() -> Game {
    let mut project = Project::new();
    project.add_level("Level_0", json!({"iid": "night", "pxWid": 16}));
    let levels = project.json["levels"].take();
    let world = |name, level| {
        json!({"identifier": name, "iid": name, "levels": [level], "worldLayout": "Free",
            "defaultLevelWidth": 64, "defaultLevelHeight": 64,
            "worldGridWidth": 64, "worldGridHeight": 64})
    };
    let worlds = [world("Day", &levels[0]), world("Night", &levels[1])];
    set(&mut project.json, json!({"levels": [], "worlds": worlds}));
    project.game()
}

#[test]
fn each_level_of_each_world_is_listed_by_a_name_that_loads_it() {
    let mut game = two_worlds();
    let mut levels = Vec::new();
    game.update(|cx| levels = maps::levels(cx.assets(), "w.ldtk"));
    let widths = levels.iter().map(|it| game.load(&it.name).size().x);
    assert_eq!(Vec::from_iter(widths), [64.0, 16.0]);
}

#[test]
fn a_name_that_two_worlds_have_is_refused_with_both() {
    let refusal = two_worlds().refusal("w.ldtk#Level_0");
    assert_says(refusal, r#"["w.ldtk#Day/Level_0", "w.ldtk#Night/Level_0"]"#);
}
