//! `Rng`. Recordings depend on its exact numbers.

use std::collections::BTreeSet;

use shared::prelude::*;

#[test]
fn the_sequence_is_splitmix64() {
    assert_eq!(Rng::new(0).bits(), 0xe220_a839_7b1d_cdaf);
}

#[test]
fn int_gives_every_number_of_its_range_and_no_other() {
    let mut rng = Rng::new(4);
    let mut rolls = BTreeSet::new();
    for _ in 0..200 {
        rolls.insert(rng.int(-2..=3));
    }
    assert_eq!(rolls, BTreeSet::from([-2, -1, 0, 1, 2, 3]));
}

#[test]
fn float_stays_in_its_range() {
    let mut rng = Rng::new(4);
    for _ in 0..200 {
        let number = rng.float(2.0..3.0);
        assert!((2.0..3.0).contains(&number), "{number}");
    }
}
