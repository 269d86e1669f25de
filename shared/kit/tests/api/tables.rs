//! The order of maps and sets.

use std::collections::{BTreeMap, HashMap};

use shared::collections::{IndexMap, IndexSet};
use shared::prelude::*;

use crate::{image_of, reloaded};

/// Keys that have no `Ord`, in an order that no sorting would give.
const PLACES: [IVec2; 4] = [ivec2(3, 0), ivec2(-1, 7), ivec2(9, 9), ivec2(0, 0)];

#[test]
fn an_index_map_keeps_its_order() {
    let map = IndexMap::from(PLACES.map(|place| (place, place.to_string())));
    assert_eq!(reloaded(&map).as_slice(), map.as_slice());
}

#[test]
fn an_index_set_keeps_its_order() {
    let set = IndexSet::from(PLACES);
    assert_eq!(Vec::from_iter(reloaded(&set)), PLACES);
}

#[test]
fn a_reloaded_index_map_finds_its_keys() {
    let map = IndexMap::from(PLACES.map(|place| (place, place.x)));
    assert_eq!(reloaded(&map)[&ivec2(9, 9)], 9);
}

#[test]
fn index_maps_and_sets_have_the_names_that_the_host_goes_by() {
    assert_eq!(IndexMap::<u8, u8>::LIVE_SHAPE.name, "IndexMap");
    assert_eq!(IndexSet::<u8>::LIVE_SHAPE.name, "IndexSet");
}

#[test]
fn a_hash_map_is_written_in_the_order_of_its_keys() {
    let entries = (-20..20).map(|number: i32| ((number % 3, number.to_string()), number));
    let hashed: HashMap<_, _> = entries.clone().collect();
    let sorted: BTreeMap<_, _> = entries.collect();
    assert_eq!(image_of(&hashed), image_of(&sorted));
}

#[cfg(feature = "serde")]
#[test]
fn index_maps_and_sets_keep_their_order_inside_a_serde_value() {
    #[derive(Live)]
    struct Cave {
        #[live(serde)]
        gems: IndexMap<IVec2, IndexSet<i32>>,
    }
    let gems = PLACES.map(|place| (place, IndexSet::from([2, 1, 3])));
    let cave = reloaded(&Cave { gems: gems.into() });
    assert_eq!(Vec::from_iter(cave.gems.keys().copied()), PLACES);
    assert_eq!(cave.gems[0].as_slice(), &[2, 1, 3]);
}
