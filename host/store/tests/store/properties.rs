//! Seeded properties over random layouts.

use std::sync::Arc;

use shared::Rng;
use store::migrate::{Kept, Owner, Rules, migrate};
use store::{Change, Delta, Layout, State, Value};

use crate::game::Game;
use crate::layouts::*;
use crate::model::{Ty, below, carry, json_of};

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
        let at = below(rng, bytes.len());
        bytes[at] = if rng.chance(0.6) {
            rng.int(0..4) as u8
        } else {
            rng.bits() as u8
        };
    }
    bytes
}

/// Gives a damaged file the checksum of its new bytes.
fn mend_checksum(file: &mut [u8]) {
    let checksum = xxhash_rust::xxh3::xxh3_64(&file[32..]);
    file[24..32].copy_from_slice(&checksum.to_le_bytes());
}

#[track_caller]
fn assert_valid(state: &State) {
    Value::checked(state.layout(), state.layout().root(), state.image()).unwrap();
}

/// A random state, migrated to a random edit of its type.
struct Edited {
    old: Ty,
    new: Ty,
    before: State,
    game: Game,
}

fn random_edit(seed: u64, owner: Owner) -> Edited {
    let rng = &mut Rng::new(seed);
    let (old, before) = random_state(rng);
    let new = old.edited_root(rng);
    let mut game = Game::from(before.clone());
    game.migrate_as(&new.layout(rng), owner);
    Edited {
        old,
        new,
        before,
        game,
    }
}

#[test]
fn what_both_layouts_share_is_equal_afterwards() {
    for owner in [Owner::Author, Owner::Player] {
        for seed in 0..1500 {
            let Edited {
                old,
                new,
                before,
                game,
            } = random_edit(seed, owner);
            let expected = carry(owner, &old, &new, &json_of(&before)).value;
            let found = json_of(&game.state);
            assert!(expected.allows(&found), "seed {seed}:\n{expected}\n{found}");
        }
    }
}

#[test]
fn a_migrated_state_is_valid() {
    for seed in 0..1500 {
        assert_valid(&random_edit(seed, Owner::Author).game.state);
    }
}

#[test]
fn no_migration_changes_a_value_in_silence() {
    for seed in 0..1500 {
        let Edited { before, game, .. } = random_edit(seed, Owner::Author);
        let is_same = get(&before, "") == get(&game.state, "");
        assert!(is_same || !game.notes.is_empty(), "seed {seed}");
    }
}

#[test]
fn any_chain_of_layouts_gives_valid_states() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let (first, state) = random_state(rng);
        let second = first.edited_root(rng);
        let third = first.edited_root(rng);
        let mut game = Game::from(state);
        for ty in [&second, &third, &first, &third, &second, &first] {
            game.migrate_as(&ty.layout(rng), Owner::Author);
            assert_valid(&game.state);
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
            let before = state.image().to_vec();
            let layout = state.layout().clone();
            let mut after = damaged(rng, &before);
            if rng.chance(0.1) {
                let growth = rng.int(-6..6) as isize;
                after.resize(after.len().saturating_add_signed(growth), 1);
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
        assert_eq!(encode(&state) == encode(&other), is_equal);
        // A pool's generations matter too, but are not in the JSON.
        let (described, _) = state.layout().to_json_and_defaults();
        if !described.contains("pool") {
            assert_eq!(get(&state, "") == get(&other, ""), is_equal, "seed {seed}");
        }
        only_in_padding += usize::from(is_equal && state.image() != other.image());
    }
    assert!(only_in_padding > 50);
}

fn random_snapshot(rng: &mut Rng) -> Vec<u8> {
    let (_, state) = random_state(rng);
    encode(&state)
}

#[test]
fn a_snapshot_that_is_cut_short_is_refused() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let file = random_snapshot(rng);
        assert!(decode(&file[..below(rng, file.len())]).is_err());
    }
}

#[test]
fn a_damaged_snapshot_is_refused() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let file = random_snapshot(rng);
        for _ in 0..20 {
            let bytes = damaged(rng, &file);
            assert_eq!(decode(&bytes).is_ok(), bytes == file);
        }
    }
}

#[test]
fn a_damaged_snapshot_whose_checksum_is_mended_is_refused_or_valid() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let file = random_snapshot(rng);
        for _ in 0..20 {
            let mut bytes = damaged(rng, &file);
            mend_checksum(&mut bytes);
            if let Ok(state) = decode(&bytes) {
                assert_valid(&state);
            }
        }
    }
}

/// Replaces one of the numbers in a layout's JSON.
fn spoil_a_number(rng: &mut Rng, json: &mut String) {
    let values = json
        .match_indices("\":")
        .map(|(at, colon)| at + colon.len());
    let is_number = |at: &usize| json.as_bytes()[*at].is_ascii_digit();
    let numbers: Vec<_> = values.filter(is_number).collect();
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
}

#[test]
fn a_layout_with_wrong_numbers_is_refused_or_safe_to_use() {
    let mut accepted = 0;
    for seed in 0..4000 {
        let rng = &mut Rng::new(seed);
        let (_, state) = random_state(rng);
        let (mut json, defaults) = state.layout().to_json_and_defaults();
        spoil_a_number(rng, &mut json);
        let defaults = [defaults, &[2; 8]].concat();
        let Ok(layout) = Layout::read(&json, &defaults).map(Arc::new) else {
            continue;
        };
        accepted += 1;
        assert_valid(&State::fresh(layout.clone()));
        let nothing_kept = Kept::default();
        let Ok(there) = migrate(&state, &layout, Rules::new(Owner::Author, &nothing_kept)) else {
            continue;
        };
        assert_valid(&there.state);
        let rules = Rules::new(Owner::Author, &there.kept);
        assert_valid(&migrate(&there.state, state.layout(), rules).unwrap().state);
    }
    assert!(accepted > 100);
}

#[test]
fn a_delta_of_a_large_state_has_every_change_in_either_half() {
    let len = (5 << 20) + 3;
    let rng = &mut Rng::new(7);
    let old = vec![0; len];
    let mut new = old.clone();
    new[len / 2 - 5000..len / 2 + 5000].fill(9);
    for _ in 0..50 {
        new[below(rng, len)] = 1;
    }
    new[0] = 1;
    new[len - 1] = 1;
    let delta = Delta::between(&old, &new, 0);
    let mut patched = old;
    delta.apply(&mut patched).unwrap();
    assert!(patched == new);
    assert!(delta.size() < 11_000);
}
