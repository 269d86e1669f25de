//! The containers against their `std` cousins.

use std::collections::HashMap;

use shared::prelude::*;

#[test]
fn a_list_does_what_a_vec_does_until_it_is_full() {
    let (mut rng, mut list, mut vec) = (Rng::new(1), List::<i32, 12>::new(), Vec::new());
    for item in 0..5000 {
        let (at, is_full) = (rng.int(0..=vec.len() as i32) as usize, vec.len() == 12);
        match rng.int(0..9) {
            0..=4 if is_full => assert_eq!(
                [list.push(item), list.insert(at, item)],
                [Err(Full(item)); 2]
            ),
            0..=2 => {
                list.push(item).unwrap();
                vec.push(item);
            }
            3..=4 => {
                list.insert(at, item).unwrap();
                vec.insert(at, item);
            }
            5 => assert_eq!(list.pop(), vec.pop()),
            6 if at < vec.len() => assert_eq!(list.remove(at), vec.remove(at)),
            7 if at < vec.len() => assert_eq!(list.swap_remove(at), vec.swap_remove(at)),
            _ => {
                list.retain(|it| it % 7 != item % 7);
                vec.retain(|it| it % 7 != item % 7);
            }
        }
        assert_eq!(*list, *vec);
    }
}

#[test]
fn a_map_does_what_a_hash_map_does_until_it_is_full() {
    let (mut rng, mut map, mut model) = (Rng::new(2), Map::<i32, i32, 16>::new(), HashMap::new());
    for value in 0..5000 {
        let key = rng.int(0..30);
        match rng.int(0..20) {
            0..=11 if model.len() == 16 && !model.contains_key(&key) => {
                assert_eq!(map.insert(key, value), Err(Full((key, value))));
            }
            0..=11 => assert_eq!(map.insert(key, value), Ok(model.insert(key, value))),
            12..=18 => assert_eq!(map.remove(&key), model.remove(&key)),
            _ => {
                map.retain(|it, _| it % 5 != key % 5);
                model.retain(|it, _| it % 5 != key % 5);
            }
        }
        assert!((0..30).all(|key| map.get(&key) == model.get(&key)) && map.len() == model.len());
    }
    assert_eq!(Map::<u8, u8, 0>::new().insert(1, 2), Err(Full((1, 2))));
}

#[test]
fn a_handle_finds_its_own_item_or_nothing() {
    let (mut rng, mut pool) = (Rng::new(3), Pool::<i32, 8>::new());
    let mut given: Vec<(Handle<i32>, Option<i32>)> = vec![(Handle::fresh(), None)];
    for item in 0..600 {
        if rng.chance(0.55) {
            let was_full = pool.is_full();
            given.extend(pool.insert(item).ok().map(|handle| (handle, Some(item))));
            assert_eq!(given.last().unwrap().1 != Some(item), was_full);
        } else {
            let (handle, item) = given
                .iter_mut()
                .rev()
                .nth(rng.int(0..12) as usize)
                .map_or((Handle::fresh(), None), |it| (it.0, it.1.take()));
            assert_eq!(pool.remove(handle), item);
        }
        assert!(
            given
                .iter()
                .all(|(handle, item)| pool.get(*handle) == item.as_ref())
        );
        assert_eq!(pool.len(), given.iter().filter(|it| it.1.is_some()).count());
    }
}

#[test]
fn the_random_sequence_is_splitmix64_and_covers_its_ranges() {
    assert_eq!(Rng::new(0).bits(), 0xe220_a839_7b1d_cdaf);
    let mut rng = Rng::new(4);
    let mut rolls: Vec<_> = (0..200).map(|_| rng.int(-2..=3)).collect();
    rolls.sort();
    rolls.dedup();
    assert_eq!(rolls, [-2, -1, 0, 1, 2, 3]);
    assert!((0..200).all(|_| (2.0..3.0).contains(&rng.float(2.0..3.0))));
}
