//! Stored files hold these bytes and this JSON, so they must stay as they are.

use std::collections::{BTreeMap, VecDeque};

use shared::collections::VecPool;
use shared::live::Description;
use shared::prelude::*;

use crate::image_of;

/// The bytes of some counts.
fn counts(counts: &[u32]) -> Vec<u8> {
    counts.iter().flat_map(|it| it.to_le_bytes()).collect()
}

#[test]
fn an_empty_container_is_a_slot_of_zeros() {
    assert_eq!(image_of(&Vec::<u32>::new()), counts(&[0, 0]));
}

#[test]
fn a_list_is_a_slot_and_then_a_count_and_its_items() {
    assert_eq!(image_of(&vec![7_u32, 8]), counts(&[0, 12, 2, 7, 8]));
}

#[test]
fn a_deque_that_wraps_round_is_written_from_its_front() {
    let mut deque = VecDeque::from([8_u32]);
    deque.reserve(4);
    deque.push_front(7);
    assert_eq!(image_of(&deque), counts(&[0, 12, 2, 7, 8]));
}

#[test]
fn a_map_has_each_key_before_its_value() {
    let map = BTreeMap::from([(1_u32, 7_u32), (2, 8)]);
    assert_eq!(image_of(&map), counts(&[0, 20, 2, 1, 7, 2, 8]));
}

#[test]
fn an_option_is_a_tag_and_room_for_its_item() {
    assert_eq!(image_of(&[Some(7_u16), None]), [1, 7, 0, 0, 0, 0]);
}

#[test]
fn a_pool_is_its_header_and_then_each_generation_and_item() {
    let mut pool = VecPool::new();
    let first = pool.insert(7_u32);
    pool.insert(8);
    pool.remove(first);
    let slot = [0, 28];
    let header = [1, 2, 0];
    let slots = [0, 0, 2, 8];
    assert_eq!(
        image_of(&pool),
        counts(&[&slot[..], &header, &slots].concat())
    );
}

#[test]
fn a_description_has_each_field_with_its_options() {
    #[derive(Live)]
    struct Bat {
        /// Its "health".
        #[live(was = "hp", default = 3, range = 0..=9)]
        health: u8,
        marks: Vec<u8>,
    }
    let description = Description::of::<Bat>();
    let expected = concat!(
        r#"{"types":[{"name":"u8","size":1,"kind":{"scalar":"u8"}},"#,
        r#"{"name":"Vec","size":8,"on_heap":true,"kind":"#,
        r#"{"list":{"item":0,"capacity":0,"start":4,"stride":1}}},"#,
        r#"{"name":"Bat","size":9,"kind":{"struct":["#,
        r#"{"name":"health","was":["hp"],"doc":"Its \u0022health\u0022.","type":0,"offset":0,"#,
        r#""default":0,"default_heap":0,"range":[0.0,9.0]},"#,
        r#"{"name":"marks","was":[],"doc":"","type":1,"offset":1}]}}]}"#,
    );
    assert_eq!(description.json, expected);
    assert_eq!(description.defaults, [3]);
}
