//! Seeded properties over random layouts.

use std::sync::Arc;

use checks::layouts::*;
use shared::Rng;
use store::migrate::{Kept, migrate};
use store::{Change, Delta, Layout, State, Value, snapshot};

use super::model::Ty;

pub fn random_state(rng: &mut Rng) -> (Ty, State) {
    let ty = Ty::random_root(rng);
    let mut state = State::fresh(ty.layout(rng));
    // The first value leaves its bytes behind in spare slots and inactive variants.
    for _ in 0..2 {
        set(&mut state, "", &ty.value(rng).to_string()).unwrap();
    }
    (ty, state)
}

pub fn damaged(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.int(1..4).min(bytes.len() as i32) {
        let at = rng.int(0..bytes.len() as i32) as usize;
        bytes[at] = if rng.chance(0.6) {
            rng.int(0..4) as u8
        } else {
            rng.bits() as u8
        };
    }
    bytes
}

#[track_caller]
fn assert_valid(state: &State) {
    Value::checked(state.layout(), state.layout().root(), state.image()).unwrap();
}

#[test]
fn what_both_layouts_share_is_equal_afterwards_and_the_result_is_valid() {
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let (old, state) = random_state(rng);
        let new = old.edited_root(rng);
        let migration = migrate(&state, &new.layout(rng), &Kept::default());
        assert_valid(&migration.state);
        let (before, after) = (get(&state, ""), get(&migration.state, ""));
        assert_eq!(after, old.migrated(&new, &before), "seed {seed}");
        assert!(
            before == after || !migration.changes.is_empty(),
            "seed {seed}: a silent change"
        );
    }
}

#[test]
fn any_chain_of_layouts_gives_valid_states() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let (first, mut state) = random_state(rng);
        let (second, third) = (first.edited_root(rng), first.edited_root(rng));
        let mut kept = Kept::default();
        for ty in [&second, &third, &first, &third, &second, &first] {
            let migration = migrate(&state, &ty.layout(rng), &kept);
            (state, kept) = (migration.state, migration.kept);
            assert_valid(&state);
        }
    }
}

#[test]
fn checking_only_what_changed_is_as_strict_as_checking_everything() {
    let mut refused = 0;
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let (_, mut state) = random_state(rng);
        for _ in 0..40 {
            let (before, layout) = (state.image().to_vec(), state.layout().clone());
            let mut after = damaged(rng, &before);
            if rng.chance(0.1) {
                after.resize(
                    after.len().saturating_add_signed(rng.int(-6..6) as isize),
                    1,
                );
            }
            let is_valid = Value::checked(&layout, layout.root(), &after).is_ok();
            let change = Change::catch_up(&mut before.clone(), &after, None);
            assert_eq!(state.apply(&change).is_ok(), is_valid, "seed {seed}");
            assert_eq!(state.image(), if is_valid { after } else { before });
            refused += usize::from(!is_valid);
        }
    }
    assert!(refused > 1000);
}

#[test]
fn padding_never_affects_a_comparison_or_a_file() {
    let mut only_in_padding = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let (_, state) = random_state(rng);
        let bytes = damaged(rng, state.image());
        let Ok(other) = State::checked(state.layout().clone(), bytes) else {
            continue;
        };
        let is_equal = state.root().equals(other.root());
        assert_eq!(
            snapshot::encode(&state).unwrap() == snapshot::encode(&other).unwrap(),
            is_equal
        );
        // A pool's generations matter too, but are not in the JSON.
        if !state.layout().written().0.contains("pool") {
            assert_eq!(get(&state, "") == get(&other, ""), is_equal, "seed {seed}");
        }
        only_in_padding += usize::from(is_equal && state.image() != other.image());
    }
    assert!(only_in_padding > 50);
}

#[test]
fn a_damaged_snapshot_is_refused_or_valid_even_with_its_checksum_mended() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let file = snapshot::encode(&random_state(rng).1).unwrap();
        assert!(snapshot::decode(&file[..rng.int(0..file.len() as i32) as usize]).is_err());
        for _ in 0..20 {
            let mut bytes = damaged(rng, &file);
            assert_eq!(snapshot::decode(&bytes).is_ok(), bytes == file);
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[32..]);
            bytes[24..32].copy_from_slice(&checksum.to_le_bytes());
            snapshot::decode(&bytes).inspect(assert_valid).ok();
        }
    }
}

#[test]
fn a_layout_with_wrong_numbers_is_refused_or_safe_to_use() {
    let mut accepted = 0;
    for seed in 0..4000 {
        let rng = &mut Rng::new(seed);
        let (_, state) = random_state(rng);
        let mut json = state.layout().written().0;
        let is_number = |at: &usize| json.as_bytes()[*at].is_ascii_digit();
        let numbers: Vec<_> = json
            .match_indices("\":")
            .map(|it| it.0 + 2)
            .filter(is_number)
            .collect();
        let start = *rng.pick(&numbers).unwrap();
        let end = start + json[start..].find([',', '}']).unwrap();
        let wrong = [
            "0",
            "1",
            "2",
            "3",
            "5",
            "12",
            "4294967296",
            "18446744073709551615",
            "1,\"default\":0",
        ];
        json.replace_range(start..end, rng.pick(&wrong).unwrap());
        if let Ok(layout) = Layout::read(&json, &[2; 8]).map(Arc::new) {
            accepted += 1;
            assert_valid(&State::fresh(layout.clone()));
            let there = migrate(&state, &layout, &Kept::default());
            assert_valid(&there.state);
            assert_valid(&migrate(&there.state, state.layout(), &there.kept).state);
        }
    }
    assert!(accepted > 100);
}

#[test]
fn a_delta_of_a_large_state_has_every_change_in_either_half() {
    let len = (5 << 20) + 3;
    let (old, mut rng) = (vec![0; len], Rng::new(7));
    let mut new = old.clone();
    new[len / 2 - 5000..len / 2 + 5000].fill(9);
    for at in (0..50)
        .map(|_| rng.int(0..5 << 20) as usize)
        .chain([0, len - 1])
    {
        new[at] = 1;
    }
    let (delta, mut patched) = (Delta::between(&old, &new, 0), old);
    delta.apply(&mut patched).unwrap();
    assert!(patched == new && delta.size() < 11_000);
}
