//! `VecPool` and `Handle`.

use std::rc::Rc;

use shared::collections::VecPool;
use shared::prelude::*;

use crate::reloaded;

#[test]
fn a_handle_finds_its_own_item_or_nothing() {
    let mut rng = Rng::new(3);
    let mut pool = VecPool::new();
    // Every handle so far, with the item that it should find.
    let mut given = vec![(Handle::fresh(), None)];
    for item in 0..600 {
        if rng.chance(0.55) {
            given.push((pool.insert(item), Some(item)));
        } else {
            let recent = given.len().saturating_sub(rng.int(1..=12) as usize);
            let (handle, expected) = &mut given[recent];
            assert_eq!(pool.remove(*handle), *expected);
            *expected = None;
        }
        for (handle, expected) in &given {
            assert_eq!(pool.get(*handle), expected.as_ref());
        }
        let remaining = given.iter().filter(|(_, expected)| expected.is_some());
        assert_eq!(pool.len(), remaining.count());
    }
}

#[test]
fn a_reloaded_pool_gives_out_the_same_handles() {
    let mut pool = VecPool::new();
    let handles = ["a", "b", "c"].map(|it| pool.insert(it.to_owned()));
    pool.remove(handles[1]);
    let mut copy = reloaded(&pool);
    assert_eq!(copy[handles[2]], "c");
    for _ in 0..2 {
        assert_eq!(copy.insert(String::new()), pool.insert(String::new()));
    }
}

#[test]
fn retain_removes_only_what_it_is_told_to() {
    let mut pool = VecPool::new();
    for item in 0..5 {
        pool.insert(item);
    }
    pool.retain(|item| *item % 2 == 0);
    assert_eq!(Vec::from_iter(pool.values().copied()), [0, 2, 4]);
}

#[test]
fn a_pool_and_its_clone_each_drop_their_own_items() {
    let item = Rc::new(());
    let mut pool = VecPool::new();
    let removed = pool.insert(item.clone());
    pool.insert(item.clone());
    pool.remove(removed);
    let clone = pool.clone();
    assert_eq!(Rc::strong_count(&item), 3);
    drop(pool);
    drop(clone);
    assert_eq!(Rc::strong_count(&item), 1);
}
