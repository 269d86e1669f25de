//! What the host makes of the kit's containers and ranges.

use std::ops::{Range, RangeInclusive};

use serde_json::json;
use shared::collections::{IndexMap, IndexSet};
use shared::prelude::*;
use store::{State, Verb};

use crate::layouts::*;

#[derive(Debug, Live, PartialEq)]
struct Cave {
    gems: IndexMap<IVec2, u8>,
    names: IndexSet<String>,
    #[live(default = 0.5..2.0)]
    depth: Range<f32>,
    #[live(default = 1..=6)]
    damage: RangeInclusive<i32>,
}

fn cave() -> Cave {
    Cave {
        gems: [(ivec2(5, 0), 1), (ivec2(-1, 2), 2), (ivec2(9, 9), 3)].into(),
        names: ["b", "c", "a"].map(String::from).into(),
        ..Cave::fresh()
    }
}

#[test]
fn a_snapshot_keeps_the_order_of_an_index_map_and_an_index_set() {
    let file = encode(&state_of(&cave()));
    let stored: Cave = value_of(&decode(&file).unwrap());
    assert_eq!(stored.gems.as_slice(), cave().gems.as_slice());
    assert_eq!(stored.names.as_slice(), cave().names.as_slice());
}

#[test]
fn a_key_that_the_host_adds_comes_last_in_an_index_set() {
    let mut state = state_of(&cave());
    edit(&mut state, Verb::Add, "names", r#""ab""#).unwrap();
    let names = Vec::from_iter(value_of::<Cave>(&state).names);
    assert_eq!(names, ["b", "c", "a", "ab"]);
}

#[test]
fn a_range_has_the_fields_start_and_end() {
    let fresh = State::fresh(layout_of::<Cave>());
    assert_eq!(get(&fresh, "depth"), json!({"start": 0.5, "end": 2.0}));
    assert_eq!(get(&fresh, "damage"), json!({"start": 1, "end": 6}));
}

#[test]
fn the_game_sees_an_end_of_a_range_that_the_host_has_set() {
    let mut state = state_of(&cave());
    set(&mut state, "depth.start", "1.5").unwrap();
    set(&mut state, "damage.end", "8").unwrap();
    let cave: Cave = value_of(&state);
    assert_eq!(cave.depth, 1.5..2.0);
    assert_eq!(cave.damage, 1..=8);
}
