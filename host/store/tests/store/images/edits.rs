//! Reading and changing each kind of container by its path, as the inspector and scripts do.

use std::time::Duration;

use serde_json::json;
use shared::prelude::*;
use store::Verb;

use super::{Thing, World};
use crate::layouts::*;

#[test]
fn paths_and_json_reach_into_every_kind_of_container() {
    let mut state = state_of(&World::fresh());
    let chest = json!({"Chest": {"holds": {"Sign": "hi"}, "items": [{"name": "new", "tag": 4}]}});
    set(
        &mut state,
        "things",
        r#"["Rock",{"Chest":{"holds":{"Sign":"hi"},"items":[{"tag":4}]}}]"#,
    )
    .unwrap();
    assert_eq!(get(&state, "things[1]"), chest);
    set(&mut state, "things[1].holds.Sign.0", r#""a longer text""#).unwrap();
    assert_eq!(
        get(&state, "things[1].holds"),
        json!({"Sign": "a longer text"})
    );
    set(&mut state, "by_name", r#"[{"key":"ann","value":"Rock"}]"#).unwrap();
    assert_eq!(get(&state, "by_name.ann"), "Rock");
    set(&mut state, "waits", r#"[null,{"secs":2,"nanos":5}]"#).unwrap();
    assert_eq!(
        value_of::<World>(&state).waits,
        [None, Some(Duration::new(2, 5))]
    );
}

#[test]
fn a_value_that_does_not_fit_its_container_is_refused() {
    let mut state = state_of(&World::fresh());
    set(&mut state, "things", r#"["Rock","Rock"]"#).unwrap();
    let twice = set(&mut state, "words", r#"["a","b","a"]"#).unwrap_err();
    assert_says(twice, "`words[2]`: this key is given twice");
    assert_says(
        set(&mut state, "things[2]", "1").unwrap_err(),
        "it has 2 items",
    );
}

#[test]
fn items_are_added_and_removed_in_every_kind_of_container() {
    let mut state = state_of(&World::fresh());
    for (verb, path, json) in [
        (Verb::Add, "things", ""),
        (Verb::Add, "things", r#"{"Chest":{}}"#),
        (Verb::Add, "things[1].items", r#"{"tag":3}"#),
        (Verb::Remove, "things[0]", ""),
        (Verb::Add, "words", r#""b""#),
        (Verb::Add, "words", r#""a""#),
        (Verb::Remove, r#"words["b"]"#, ""),
        (Verb::Add, "by_name", r#"{"key":"ann"}"#),
        (Verb::Add, "pool", ""),
        (Verb::Add, "pool", r#"{"Sign":"x"}"#),
        (Verb::Remove, "pool[0]", ""),
        (Verb::Add, "waits", ""),
    ] {
        edit(&mut state, verb, path, json).unwrap();
    }
    let items = json!([{"name": "new", "tag": 3}]);
    assert_eq!(
        get(&state, "things"),
        json!([{"Chest": {"holds": null, "items": items}}])
    );
    assert_eq!(get(&state, "words"), json!(["a"]));
    assert_eq!(get(&state, "waits"), json!([null]));
    assert_eq!(get(&state, "pool"), json!({"1": {"Sign": "x"}}));
    let mut world: World = value_of(&state);
    assert_eq!(world.by_name["ann"], Thing::Rock);
    assert_eq!(
        format!("{:?}", world.pool.insert(Thing::Rock)),
        "Handle(0, generation 3)"
    );
}

#[test]
fn an_item_that_cannot_be_added_or_removed_is_refused_with_the_cause() {
    let mut state = state_of(&World {
        things: vec![Thing::Rock],
        words: ["a".to_owned()].into(),
        ..World::fresh()
    });
    for (verb, path, json, cause) in [
        (Verb::Add, "words", r#""a""#, "given twice"),
        (Verb::Add, "fixed", "", "no items to add or remove"),
        (Verb::Remove, "things[1]", "", "none at 1"),
        (Verb::Remove, "things", "", "needs an item"),
    ] {
        assert_says(edit(&mut state, verb, path, json).unwrap_err(), cause);
    }
}

#[test]
fn index_0_of_a_wrapped_list_is_its_first_item() {
    #[derive(Live)]
    struct Grid(Vec<Vec<u8>>);
    let mut state = state_of(&Grid(vec![vec![1, 2], vec![3, 4]]));
    set(&mut state, "[0][1]", "9").unwrap();
    assert_eq!(get(&state, ""), json!([[1, 9], [3, 4]]));
    assert_eq!(get(&state, "0[0]"), json!([1, 9]));
}
