//! Migration between particular types that own memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use checks::assert_says;
use checks::layouts::*;
use serde_json::json;
use shared::collections::VecPool;
use shared::live::LiveValue;
use shared::prelude::*;
use store::State;
use store::migrate::{Kept, Migration, convert, migrate};

fn to<T: LiveValue>(from: &Migration) -> Migration {
    let migration = migrate(&from.state, &layout_of::<T>(), &from.kept);
    assert_eq!(migration.refusal, None);
    migration
}

fn with<T: LiveValue>(json: &serde_json::Value) -> Migration {
    let mut state = State::fresh(layout_of::<T>());
    set(&mut state, "", &json.to_string()).unwrap();
    state.into()
}

fn report(migration: &Migration) -> Vec<String> {
    let changes = migration.changes.iter();
    changes
        .map(|it| format!("{}: {}", it.path, it.change))
        .collect()
}

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct Released {
    bats: List<Maybe<Text<8>>, 4>,
    gems: Map<Text<8>, u8, 4>,
    pool: Pool<u16, 4>,
    boss: u8,
}

#[derive(Live)]
struct Ordinary {
    bats: VecDeque<Option<String>>,
    gems: HashMap<String, u32>,
    pool: VecPool<u16>,
    boss: Box<u8>,
}

#[test]
fn fixed_containers_become_ordinary_ones_and_back_with_their_values() {
    let values = json!({
        "bats": ["Zoë", null], "gems": [{"key": "ruby", "value": 2}], "pool": {"2": 9}, "boss": 5,
    });
    let released = with::<Released>(&values);
    let handle = value_of::<Released>(&released.state)
        .pool
        .iter()
        .next()
        .unwrap()
        .0;
    let ordinary = to::<Ordinary>(&released);
    assert_eq!(get(&ordinary.state, ""), values);
    assert_eq!(value_of::<Ordinary>(&ordinary.state).pool[handle], 9);
    assert_eq!(
        report(&ordinary)[..3],
        [
            "bats: changed from `List<Maybe<Text<8>>, 4>` to `VecDeque<Option<String>>`",
            "bats[]: changed from `Maybe<Text<8>>` to `Option<String>`",
            "bats[]: changed from `Text<8>` to `String`",
        ]
    );
    let back = to::<Released>(&ordinary);
    assert_eq!(back.state.canonical(), released.state.canonical());
    let gems = value_of::<Released>(&back.state).gems;
    assert_eq!(gems.get("ruby"), Some(&2));

    let large = with::<Ordinary>(&json!({"bats": ["far too long", null, null, null, "fifth"]}));
    let cut = to::<Released>(&large);
    assert_eq!(
        get(&cut.state, "bats"),
        json!(["far too ", null, null, null])
    );
    assert_says(
        report(&cut).join("\n"),
        "bats: lost what did not fit in 4 places",
    );
    assert_says(report(&cut).join("\n"), "bats[]: cut to fit 8 bytes");
}

#[derive(Live)]
struct Tree {
    label: String,
    notes: Vec<String>,
    children: Vec<Tree>,
}

#[derive(Live)]
struct Pruned {
    #[live(was = "label")]
    name: String,
    #[live(default = vec!["new".to_owned()])]
    tags: Vec<String>,
    children: Vec<Pruned>,
}

#[test]
fn a_type_that_contains_itself_migrates_at_every_depth_and_keeps_what_is_removed() {
    let node =
        |label: &str, children| json!({"label": label, "notes": [label], "children": children});
    let deep = |name: &str| {
        node(
            name,
            json!([node(
                &name.repeat(2),
                json!([node(&name.repeat(3), json!([]))])
            )]),
        )
    };
    let values = node("root", json!([deep("a"), deep("b")]));
    let mut pruned = to::<Pruned>(&with::<Tree>(&values));
    let deepest = json!({"name": "bbb", "tags": ["new"], "children": []});
    assert_eq!(
        get(&pruned.state, "children[1].children[0].children[0]"),
        deepest
    );
    assert_eq!(report(&pruned).len(), 6, "{:?}", report(&pruned));
    assert_eq!(get(&to::<Tree>(&pruned).state, ""), values);

    let file = store::snapshot::encode_with_kept(&pruned.state, &pruned.kept).unwrap();
    (pruned.state, pruned.kept) = store::snapshot::decode_with_kept(&file).unwrap();
    assert_eq!(get(&to::<Tree>(&pruned).state, ""), values);

    pruned.kept.forget_movable();
    let later = to::<Tree>(&pruned).state;
    assert_eq!(get(&later, "notes"), json!(["root"]));
    assert_eq!(get(&later, "children[1].children[0].notes"), json!([]));
}

#[test]
fn a_default_that_owns_memory_follows_an_edit_only_where_it_was_never_changed() {
    #[derive(Live)]
    struct Before(#[live(default = "Ann")] String);
    #[derive(Live)]
    struct After(#[live(default = "Bo")] String);

    let names = with::<Vec<Before>>(&json!(["Ann", "Cy"]));
    assert_eq!(
        get(&to::<Vec<After>>(&names).state, ""),
        json!(["Bo", "Cy"])
    );
}

#[test]
fn keys_that_become_the_same_keep_the_first_entry() {
    let wide = with::<BTreeMap<u16, String>>(&json!({"255": "a", "300": "b"}));
    let narrow = to::<HashMap<u8, String>>(&wide);
    assert_eq!(get(&narrow.state, ""), json!([{"key": 255, "value": "a"}]));
    let set = to::<BTreeSet<String>>(&with::<Vec<String>>(&json!(["a", "b", "a"])));
    assert_eq!(get(&set.state, ""), json!(["a", "b"]));
    assert_says(report(&set).join("\n"), "the same key");
}

#[test]
fn a_part_converts_on_its_own_as_saves_and_cx_old_need() {
    let state = with::<Tree>(&json!({"children": [{"notes": ["x", "y"]}]})).state;
    let wanted = layout_of::<Box<List<Text<4>, 4>>>();
    let image = convert(&state, &"children[0].notes".parse().unwrap(), &wanted).unwrap();
    assert_eq!(
        get(&State::checked(wanted, image).unwrap(), ""),
        json!(["x", "y"])
    );
}

#[test]
fn a_migration_that_would_pass_the_limit_on_size_is_refused_before_it_allocates() {
    let small = state_of(&vec![(0_u8,); 1 << 20]);
    let migration = migrate(
        &small,
        &layout_of::<Vec<(u8, [u8; 1 << 20])>>(),
        &Kept::default(),
    );
    assert_says(migration.refusal.unwrap(), "past its limit of 256 MiB");
}

#[test]
fn a_root_with_defaults_can_hold_types_that_are_described_after_it() {
    #[derive(Live)]
    struct Root {
        #[live(default = 3)]
        lives: u32,
        #[live(default = "Ann")]
        name: String,
        items: Vec<Item>,
    }
    #[derive(Live)]
    struct Item {
        #[live(default = 7)]
        worth: u8,
    }
    let state = store::State::fresh(layout_of::<Root>());
    let stored = store::snapshot::decode(&store::snapshot::encode(&state).unwrap()).unwrap();
    assert_eq!(
        get(&stored, ""),
        json!({"lives": 3, "name": "Ann", "items": []})
    );
}
