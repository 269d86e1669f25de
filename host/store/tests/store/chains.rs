//! Random values in the live state, through one edit after another with no update between them.

use std::collections::HashSet;

use shared::Rng;
use store::Verb;
use store::migrate::Owner;

use crate::game::Game;
use crate::model::{
    self, Carried, Field, HEAP, Json, Tally, Ty, Version, below, carry, json_of, without_renames,
};

const VERSIONS: usize = 4;

#[test]
fn every_live_value_is_carried_or_both_reported_and_recoverable() {
    let tally = play_chains(0);
    tally.assert_at_least(10, &Carried::ALL_CASES);
    tally.assert_at_least(100, &["went back", "went through a snapshot"]);
}

#[test]
fn every_value_that_is_set_by_hand_is_carried_or_both_reported_and_recoverable() {
    let tally = play_chains(3);
    let cases = [
        "set",
        "set in another type",
        "added an item",
        "removed an item",
    ];
    tally.assert_at_least(10, &cases);
}

/// After each reload, the author makes up to so many changes by hand.
fn play_chains(most_hand_edits: i32) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..1000 {
        play_chain(seed, most_hand_edits, &mut tally);
    }
    tally
}

fn play_chain(seed: u64, most_hand_edits: i32, tally: &mut Tally) {
    let rng = &mut Rng::new(seed);
    let versions = model::versions(rng, VERSIONS);
    let first = &versions[0];
    // What the first layout should hold, with all the changes by hand.
    let mut value = first.ty.value(rng);
    let mut game = Game::from(model::state_with(&first.layout, &value));
    let mut reported = HashSet::new();
    let mut current = 0;

    for _ in 0..6 {
        let next = below(rng, VERSIONS);
        if next < current {
            tally.count("went back");
        }
        current = next;
        let version: &Version = &versions[current];
        game.reload_as(&version.layout);
        let losses = game.notes.iter().filter(|it| it.is_loss());
        reported.extend(losses.map(|it| without_renames(&it.path.to_string())));

        let carried = carry(Owner::Author, &first.ty, &version.ty, &value);
        tally.count_all(&carried.cases);
        let found = json_of(&game.state).to_string();
        assert_eq!(found, carried.value.to_string(), "seed {seed}");
        for loss in &carried.losses {
            let path = without_renames(&loss.path);
            assert!(
                is_told(&reported, &path),
                "seed {seed}: `{path}` is lost in silence"
            );
        }

        for _ in 0..rng.int(0..=most_hand_edits) {
            let mut author = Author {
                game: &mut game,
                rng,
                tally,
            };
            author.edit_part(&first.ty, &version.ty, &mut value, "");
        }
        if rng.chance(0.2) {
            game.restart();
            tally.count("went through a snapshot");
        }
    }
    game.reload_as(&first.layout);
    let found = json_of(&game.state).to_string();
    assert_eq!(found, value.to_string(), "seed {seed}");
}

/// Whether the path has been reported, or one that it is inside of.
fn is_told(reported: &HashSet<String>, path: &str) -> bool {
    let mut outer = path.match_indices(['.', '[']).map(|(end, _)| &path[..end]);
    reported.contains(path) || outer.any(|it| reported.contains(it))
}

/// Makes the same change by hand to the game, and to the model's value in the first layout.
struct Author<'a> {
    game: &'a mut Game,
    rng: &'a mut Rng,
    tally: &'a mut Tally,
}

impl Author<'_> {
    fn edit_part(&mut self, first: &Ty, now: &Ty, value: &mut Json, path: &str) {
        match (first, now, value) {
            (Ty::Struct(first), Ty::Struct(now), Json::Object(members)) => {
                self.edit_field(first, now, members, path);
            }
            (Ty::List(item, HEAP), _, Json::Array(items)) if first == now => {
                self.edit_list(item, items, path);
            }
            (.., value) if first == now => {
                *value = now.value(self.rng);
                self.game.by_hand(Verb::Set, path, &value.to_string());
                self.tally.count("set");
            }
            (Ty::Int(_), Ty::Int(_), value) => {
                // Every type of number has these, and no default is one of them.
                *value = Json::Int(self.rng.int(100..128).into());
                self.game.by_hand(Verb::Set, path, &value.to_string());
                self.tally.count("set in another type");
            }
            _ => {}
        }
    }

    fn edit_field(
        &mut self,
        first: &[Field],
        now: &[Field],
        members: &mut [(String, Json)],
        path: &str,
    ) {
        if first.is_empty() {
            return;
        }
        let position = below(self.rng, first.len());
        let was = &first[position];
        let Some(field) = was.among(now) else {
            return;
        };
        // The model would take a value that is set to the old default for one that follows it.
        if was.default != field.default {
            return;
        }
        let path = format!("{path}.{}", field.name.0);
        let (_, value) = &mut members[position];
        self.edit_part(&was.ty, &field.ty, value, path.trim_start_matches('.'));
    }

    fn edit_list(&mut self, item: &Ty, items: &mut Vec<Json>, path: &str) {
        if items.is_empty() || self.rng.chance(0.5) {
            let added = item.value(self.rng);
            self.game.by_hand(Verb::Add, path, &added.to_string());
            items.push(added);
            self.tally.count("added an item");
        } else {
            let index = below(self.rng, items.len());
            self.game
                .by_hand(Verb::Remove, &format!("{path}[{index}]"), "");
            items.remove(index);
            self.tally.count("removed an item");
        }
    }
}
