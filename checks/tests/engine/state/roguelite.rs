//! A small roguelite, grown through twenty edits to its types in one run.

use checks::*;
use serde_json::{Value, json};

const TYPES: &str = "use std::collections::*;
#[derive(Clone, Live)] pub enum Thing { Rat { name: String, hp: u8 }, Sign(String), Loot(Item) }
#[derive(Clone, Live)] pub struct Item { pub name: String, pub worth: u16 }
#[derive(Live)] pub struct Bag { pub items: Vec<Item>, pub gold: u32 }
#[derive(Live)] pub struct Tile { pub ground: Ground, pub is_seen: bool }
#[derive(Live)] pub enum Ground { Floor, Wall, Water }";

/// What to replace, with what, and what that should make of the state's JSON.
type Edit = (&'static str, &'static str, fn(&mut Value));

const EDITS: [Edit; 20] = [
    (
        "hp: u8 }",
        "hp: u8, #[live(default = 2)] teeth: u8 }",
        |it| it["things"][0]["Rat"]["teeth"] = json!(2),
    ),
    ("hp: u8,", "hp: f32,", |it| {
        it["things"][0]["Rat"]["hp"] = json!(7.0)
    }),
    ("Rat {", "Door, Rat {", |_| {}),
    ("Rat {", r#"#[live(was = "Rat")] Monster {"#, |it| {
        rename(&mut it["things"][0], "Rat", "Monster")
    }),
    (
        "pub worth: u16",
        r#"#[live(was = "worth")] pub price: u64"#,
        |it| each_item(it, |it| rename(it, "worth", "price")),
    ),
    (
        "pub name: String,",
        r#"pub name: String, #[live(default = ["old".to_owned()].into())] pub tags: Vec<String>,"#,
        |it| each_item(it, |it| it["tags"] = json!(["old"])),
    ),
    ("Sign(String)", "Sign(Option<String>)", |_| {}),
    ("Loot(Item)", "Loot(Box<Item>)", |_| {}),
    (
        "Door,",
        "Door, Chest { holds: Option<Box<Thing>> },",
        |_| {},
    ),
    (
        "pub things: Vec<Thing>",
        "pub things: VecDeque<Thing>",
        |_| {},
    ),
    (
        "pub tiles: BTreeMap<(i8, i8), Tile>",
        "pub tiles: HashMap<(i32, i32), Tile>",
        |_| {},
    ),
    ("Floor, Wall, Water", "Lava, Water, Wall, Floor", |_| {}),
    (
        "pub is_seen: bool",
        "pub is_seen: bool, pub smell: Option<std::time::Duration>",
        |it| each_tile(it, |it| it["smell"] = Value::Null),
    ),
    ("pub gold: u32", "/* gold */", |it| {
        drop(it["bag"].as_object_mut().unwrap().remove("gold"))
    }),
    ("/* gold */", "pub gold: i64", |it| {
        it["bag"]["gold"] = json!(31)
    }),
    (
        "#[derive(Live)] pub struct Bag { pub items: Vec<Item>,",
        "pub type Bag = Sack<Item>; #[derive(Live)] pub struct Sack<T> { pub items: Vec<T>,",
        |_| {},
    ),
    (
        "pub tags: Vec<String>",
        "pub tags: std::collections::VecDeque<String>",
        |_| {},
    ),
    (
        "pub ground: Ground",
        "pub ground: Option<Box<Ground>>",
        |_| {},
    ),
    ("pub is_seen: bool,", "", |it| {
        each_tile(it, |it| drop(it.as_object_mut().unwrap().remove("is_seen")))
    }),
    (
        "name: String, hp: f32",
        "hp: f64, name: Box<String>",
        |_| {},
    ),
];

fn rename(object: &mut Value, from: &str, to: &str) {
    object[to] = object.as_object_mut().unwrap().remove(from).unwrap();
}

fn each_item(state: &mut Value, change: fn(&mut Value)) {
    change(&mut state["things"][2]["Loot"]);
    state["bag"]["items"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(change);
}

fn each_tile(state: &mut Value, change: fn(&mut Value)) {
    let entries = state["tiles"].as_array_mut().unwrap().iter_mut();
    entries.for_each(|it| change(&mut it["value"]));
}

#[test]
fn twenty_edits_lose_no_value_that_still_has_a_place() {
    let project = Project::fixture();
    project.add(STATE, "items", TYPES);
    let fields = "pub things: Vec<Thing>, pub tiles: BTreeMap<(i8, i8), Tile>, pub bag: Bag, pub from_save: Option<Bag>,";
    project.add(STATE, "fields", fields);
    project.add(LIB, "update", r#"cx.save("bag", &state.bag); state.things = std::mem::take(&mut state.things).iter().cloned().collect();"#);
    project.add(LIB, "load", r#"state.from_save = cx.saved("bag");"#);
    let tile =
        |x: i8, ground| json!({"key": [x, 2], "value": {"ground": ground, "is_seen": x > 0}});
    let mut expected = json!({
        "things": [{"Rat": {"name": "Zoë", "hp": 7}}, {"Sign": "Keep out"}, {"Loot": {"name": "ring", "worth": 900}}],
        "tiles": [tile(-1, "Wall"), tile(0, "Water"), tile(5, "Floor")],
        "bag": {"items": [{"name": "sword", "worth": 12}, {"name": "", "worth": 0}], "gold": 31},
    });
    let mut host = project.start(&[]);
    for (part, value) in expected.as_object().unwrap() {
        host.ok(&format!("set {part} {value}"));
    }
    host.ok("step");

    for (from, to, change) in EDITS {
        project.edit(STATE, from, to);
        host.reloaded();
        change(&mut expected);
        assert_eq!(host.get("from_save"), expected["bag"], "after `{to}`");
        host.ok("step 3");
        for (part, value) in expected.as_object().unwrap() {
            assert_eq!(host.get(part), *value, "after `{to}`");
        }
    }
    // The first frame comes through all twenty too.
    host.ok("seek 1");
    assert_eq!(
        [host.get("things"), host.get("tiles")],
        [expected["things"].take(), expected["tiles"].take()]
    );
}
