//! Random values, saved by one version of a game after another. Each is either carried, or both
//! reported and recoverable.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use shared::Rng;
use store::migrate::Owner;

use crate::device::{Device, Read};
use crate::model::{Carried, Json, Tally, Version, below, carry, json_of, state_with, versions};

const VERSIONS: usize = 4;

#[test]
fn every_saved_value_that_has_a_place_is_carried() {
    let tally = for_each_handover(|handover, _| {
        let Handover { seed, read, .. } = handover;
        let expected = &handover.carried.value;
        let found = json_of(&read.state);
        assert!(expected.allows(&found), "seed {seed}:\n{expected}\n{found}");
    });
    tally.assert_at_least(10, &Carried::ALL_CASES);
    tally.assert_at_least(20, &["went back"]);
}

#[test]
fn every_loss_is_reported_by_the_first_other_version_to_read_a_save() {
    let tally = for_each_handover(|handover, tally| {
        if handover.is_first {
            handover.assert_losses_are_reported(tally);
        }
    });
    tally.assert_at_least(500, &["reported"]);
}

#[test]
fn every_loss_is_reported_by_any_version() {
    let tally = for_each_handover(|handover, tally| handover.assert_losses_are_reported(tally));
    tally.assert_at_least(2000, &["reported"]);
}

#[test]
fn the_first_file_of_each_layout_that_lost_something_is_kept_byte_for_byte() {
    let tally = for_each_handover(|handover, _| {
        let mut copies = Vec::from_iter(handover.device.copies().into_values());
        let mut expected = Vec::from_iter(handover.first_files.values().cloned());
        copies.sort();
        expected.sort();
        assert!(copies == expected, "seed {}", handover.seed);
    });
    tally.assert_at_least(100, &["lost nothing", "had no copy", "had a copy already"]);
}

#[test]
fn a_field_that_is_removed_from_the_root_comes_back_for_the_version_that_has_it() {
    let tally = for_each_handover(|handover, tally| {
        let removed = handover.carried.losses.iter().filter(|it| it.is_removal);
        let fields = removed.filter_map(|it| it.field.as_deref());
        handover.assert_fields_come_back(fields.filter(|it| it.len() == 1), tally);
    });
    tally.assert_at_least(200, &["field came back"]);
}

#[test]
fn every_field_outside_lists_and_maps_comes_back_for_the_version_that_has_it() {
    let tally = for_each_handover(|handover, tally| {
        let losses = handover.carried.losses.iter();
        handover.assert_fields_come_back(losses.filter_map(|it| it.field.as_deref()), tally);
    });
    tally.assert_at_least(100, &["field came back", "nested field came back"]);
}

/// One version has read the save of another, and has written it back.
struct Handover<'a> {
    seed: u64,
    is_first: bool,
    old: &'a Version,
    old_value: &'a Json,
    /// What the model expects of the read.
    carried: &'a Carried,
    read: &'a Read,
    device: &'a Device,
    /// For each version, the first of its files that has lost something.
    first_files: &'a HashMap<usize, Vec<u8>>,
}

impl Handover<'_> {
    fn assert_losses_are_reported(&self, tally: &mut Tally) {
        let seed = self.seed;
        for path in self.carried.losses.iter().map(|it| &it.path) {
            let mut losses = self.read.notes.iter().filter(|it| it.is_loss());
            let is_reported = losses.any(|it| it.path.to_string() == *path);
            assert!(is_reported, "seed {seed}: `{path}` is lost in silence");
            tally.count("reported");
        }
    }

    fn assert_fields_come_back<'a>(
        &self,
        fields: impl Iterator<Item = &'a [String]>,
        tally: &mut Tally,
    ) {
        let seed = self.seed;
        let returned = json_of(&self.device.read(&self.old.layout).state);
        for steps in fields {
            let expected = part(self.old_value, steps);
            assert_eq!(part(&returned, steps), expected, "seed {seed}: {steps:?}");
            match steps.len() {
                1 => tally.count("field came back"),
                _ => tally.count("nested field came back"),
            }
        }
    }
}

fn part<'a>(value: &'a Json, steps: &[String]) -> Option<&'a Json> {
    steps.iter().try_fold(value, |value, step| value.part(step))
}

type Check = fn(&Handover, &mut Tally);

fn for_each_handover(check: Check) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..400 {
        play_chain(seed, check, &mut tally);
    }
    tally
}

fn play_chain(seed: u64, check: Check, tally: &mut Tally) {
    let rng = &mut Rng::new(seed);
    let versions = versions(rng, VERSIONS);
    let mut device = Device::default();
    let mut first_files = HashMap::new();

    let mut stored = below(rng, VERSIONS);
    let mut value = versions[stored].ty.value(rng);
    device.write(state_with(&versions[stored].layout, &value));
    for round in 0..6 {
        let next = below(rng, VERSIONS);
        let old = &versions[stored];
        let new = &versions[next];
        let carried = carry(Owner::Player, &old.ty, &new.ty, &value);
        tally.count_all(&carried.cases);
        if next < stored {
            tally.count("went back");
        }

        let read = device.read(&new.layout);
        if !read.notes.iter().any(|it| it.is_loss()) {
            tally.count("lost nothing");
        } else if let Entry::Vacant(place) = first_files.entry(stored) {
            place.insert(device.file().unwrap());
            tally.count("had no copy");
        } else {
            tally.count("had a copy already");
        }
        device.write(read.state.clone());
        let handover = Handover {
            seed,
            is_first: round == 0,
            old,
            old_value: &value,
            carried: &carried,
            read: &read,
            device: &device,
            first_files: &first_files,
        };
        check(&handover, tally);

        stored = next;
        value = json_of(&read.state);
        if rng.chance(0.4) {
            value = new.ty.value(rng);
            device.write(state_with(&new.layout, &value));
        }
    }
}
