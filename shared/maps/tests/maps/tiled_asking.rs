//! What can be asked of one of Tiled's maps.

use maps::{Link, Shape, Value};

use crate::support::tmx::{SMALL, game, game_of, layer, objects, tileset};
use crate::support::*;

const LAVA: &str = r#"<tile id="1" type="lava"><properties>
    <property name="damage" type="int" value="3"/><property name="glows" type="bool" value="true"/>
</properties></tile>"#;

#[test]
fn a_cell_gives_its_tile_with_that_tiles_properties() {
    let content = tileset(LAVA) + &layer("floor", r#"offsetx="100""#, "0,2,0,0");
    let map = game_of(SMALL, &content).load("m.tmx");
    let floor = map.layer("floor");
    let tile = floor.tile_at(vec2(108.0, 7.9)).unwrap();
    assert_eq!((tile.id, &*tile.tileset, &*tile.class), (1, "set", "lava"));
    assert_eq!(tile.properties.int("damage"), Some(3));
    assert!(floor.tile(ivec2(0, 0)).is_none() && floor.tile(ivec2(-1, 99)).is_none());
}

#[test]
fn a_layer_lists_its_tiles_row_by_row() {
    let map = game(&layer("l", "", "0,2,3,1")).load("m.tmx");
    let tiles = map.layer("l").tiles().map(|(cell, tile)| (cell, tile.id));
    let expected = [(ivec2(1, 0), 1), (ivec2(0, 1), 2), (ivec2(1, 1), 0)];
    assert_eq!(Vec::from_iter(tiles), expected);
}

#[test]
fn a_path_tells_two_layers_of_one_name_apart() {
    let group =
        |name: &str, cells| format!(r#"<group name="{name}">{}</group>"#, layer("l", "", cells));
    let map = game(&(group("in", "1,0,0,0") + &group("within", "2,0,0,0"))).load("m.tmx");
    let first_tile = |name| map.layer(name).tile(IVec2::ZERO).unwrap().id;
    assert_eq!(["l", "in/l", "within/l"].map(first_tile), [0, 0, 1]);
}

#[test]
fn a_layer_that_is_not_there_is_empty_and_gets_a_warning() {
    let mut game = game(&layer("walls", "", "1,1,1,1"));
    assert!(game.load("m.tmx").layer("wals").tile(IVec2::ZERO).is_none());
    game.load("m.tmx");
    let warning = r#"`m.tmx` has no layer `wals`; its layers are ["walls"]"#;
    assert_eq!(game.warnings, [warning]);
}

#[test]
fn objects_are_found_by_name_class_and_id() {
    let three = r#"<object id="1" name="a" type="bat"/><object id="2" name="b" type="coin"/>
        <object id="3" name="c" class="bat"/>"#;
    let map = game(&objects(three)).load("m.tmx");
    assert_eq!(map.object("b").unwrap().id, "2");
    assert_eq!(map.object_with_id("3").unwrap().name, "c");
    let bats = map.objects_of_class("bat").map(|it| &it.name);
    assert_eq!(Vec::from_iter(bats), ["a", "c"]);
}

#[test]
fn each_shape_has_its_place_in_the_map() {
    let shapes = r#"<objectgroup offsetx="100">
        <object x="1" y="2" width="3" height="4"/>
        <object x="1" y="2" width="3" height="4" rotation="90"><ellipse/></object>
        <object x="1" y="2"><point/></object>
        <object x="1" y="2"><polygon points="0,0 -1,0 0,5"/></object>
        <object x="1" y="2"><polyline points="0,0 6,0"/></object>
    </objectgroup>"#;
    let map = game(shapes).load("m.tmx");
    let start = vec2(101.0, 2.0);
    let polygon = vec![start, vec2(100.0, 2.0), vec2(101.0, 7.0)];
    let polyline = vec![start, vec2(107.0, 2.0)];
    let expected = [
        (Shape::Rectangle, Rect::new(101.0, 2.0, 3.0, 4.0)),
        (Shape::Ellipse, Rect::new(97.0, 2.0, 4.0, 3.0)),
        (Shape::Point, Rect::new(101.0, 2.0, 0.0, 0.0)),
        (Shape::Polygon(polygon), Rect::new(100.0, 2.0, 1.0, 5.0)),
        (Shape::Polyline(polyline), Rect::new(101.0, 2.0, 6.0, 0.0)),
    ];
    let found = map.objects().map(|it| (it.shape.clone(), it.area));
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn an_object_on_an_isometric_map_is_where_it_appears() {
    let attributes =
        r#"orientation="isometric" width="2" height="2" tilewidth="16" tileheight="8""#;
    let over_a_cell = objects(r#"<object name="it" x="8" y="0" width="8" height="8"/>"#);
    let map = game_of(attributes, &over_a_cell).load("m.tmx");
    assert_eq!(map.object("it").unwrap().area, map.area_of(ivec2(1, 0)));
}

#[test]
fn a_tile_object_inherits_what_it_does_not_set() {
    let object = r#"<object name="it" gid="2" x="4" y="12"><properties>
        <property name="damage" type="int" value="9"/></properties></object>"#;
    let map = game_of(SMALL, &(tileset(LAVA) + &objects(object))).load("m.tmx");
    let object = map.object("it").unwrap();
    assert_eq!(
        (&*object.class, object.area),
        ("lava", Rect::new(4.0, 4.0, 8.0, 8.0))
    );
    assert_eq!(object.properties.int("damage"), Some(9));
    assert!(object.properties.is("glows"));
}

#[test]
fn each_property_has_its_type() {
    let properties = r##"<properties>
        <property name="a" type="float" value="1.5"/>
        <property name="b">two
&lt;lines&gt;</property>
        <property name="c" type="color" value="#80ff0000"/>
        <property name="d" type="color" value=""/>
        <property name="e" type="object" value="4"/>
        <property name="f" type="list"><item type="int" value="2"/></property>
    </properties>"##;
    let map = game(properties).load("m.tmx");
    let link = Link {
        map: "m.tmx".into(),
        id: "4".into(),
    };
    let expected = [
        Value::Float(1.5),
        Value::Text("two\n<lines>".into()),
        Value::Color(Color::rgba(255, 0, 0, 128)),
        Value::Empty,
        Value::Object(link),
        Value::List(vec![Value::Int(2)]),
    ];
    let found = map.properties.iter().map(|(_, value)| value.clone());
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn a_file_in_a_template_is_named_from_the_assets_folder() {
    let mut game = game(&objects(r#"<object name="it" template="parts/door.tx"/>"#));
    let template = r#"<template><object><properties>
        <property name="sound" type="file" value="sounds/creak.wav"/></properties></object></template>"#;
    game.save("parts/door.tx", template);
    let map = game.load("m.tmx");
    let sound = map.object("it").unwrap().properties.text("sound");
    assert_eq!(sound, Some("parts/sounds/creak.wav"));
}
