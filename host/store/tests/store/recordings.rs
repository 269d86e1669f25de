//! What a recording holds.

use shared::{Input, Rng};
use store::State;
use store::history::{Entry, UpdateInput};
use store::recording::{Recorder, Recording};

use crate::history::{SAVE_SIZE, saves, update_reading};
use crate::layouts::*;
use crate::model::below;
use crate::properties::random_state;
use crate::run::Run;

fn recorded<'a>(start: State, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<u8> {
    let mut recorder = Recorder::new(0, start, &layout_of::<Input>()).unwrap();
    for entry in entries {
        recorder.add(entry).unwrap();
    }
    recorder.encode().unwrap()
}

fn decoded(file: &[u8]) -> Recording {
    Recording::decode(file, &layout_of::<Input>()).unwrap()
}

fn random_run(seed: u64) -> (Run, Recording) {
    let rng = &mut Rng::new(seed);
    let mut run = Run::new(rng, usize::MAX);
    for _ in 0..30 {
        run.act(rng);
    }
    let file = recorded(run.history.state_at(0).unwrap(), run.history.since(0));
    (run, decoded(&file))
}

/// The state at each frame.
fn states_of(recording: &Recording) -> Vec<State> {
    let mut states = Vec::new();
    let mut state = recording.start.clone();
    for entry in &recording.entries {
        if entry.update_input().is_some() {
            states.push(state.clone());
        }
        entry.redo(&mut state);
    }
    states.push(state);
    states
}

#[test]
fn a_recording_gives_every_state_back() {
    for seed in 0..400 {
        let (run, recording) = random_run(seed);
        let found = states_of(&recording).into_iter().map(|it| it.canonical());
        let expected = run.frames.iter().map(|it| it.state.canonical());
        assert!(found.eq(expected), "seed {seed}");
    }
}

#[test]
fn a_recording_gives_every_input_back() {
    for seed in 0..100 {
        let (run, recording) = random_run(seed);
        let found = recording.entries.iter().filter_map(Entry::update_input);
        let expected = run.frames.iter().filter_map(|it| it.given.as_ref());
        assert!(found.eq(expected), "seed {seed}");
    }
}

#[test]
fn a_recording_of_a_state_with_no_heap_has_only_canonical_images() {
    let mut checked = 0;
    for seed in 0..400 {
        let (_, recording) = random_run(seed);
        for state in states_of(&recording) {
            if !state.layout().has_heap() {
                assert_eq!(state.image(), state.canonical(), "seed {seed}");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

/// The state with some bits of one byte flipped, if it still has the same values then.
fn flipped(state: &State, at: usize, bits: u8) -> Option<State> {
    let mut image = state.image().to_vec();
    image[at] ^= bits;
    let flipped = State::checked(state.layout().clone(), image).ok()?;
    (flipped.canonical() == state.canonical()).then_some(flipped)
}

/// The same values in the same places, with other garbage in some of the bytes that mean nothing.
fn with_other_padding(rng: &mut Rng, state: &State) -> State {
    let mut dirty = state.clone();
    for _ in 0..state.size().min(20) {
        let at = below(rng, state.size());
        // One flip in a slot can lead to an equal block by chance, but not each of them.
        let is_padding = (0..8).all(|bit| flipped(&dirty, at, 1 << bit).is_some());
        if is_padding && let Some(poked) = flipped(&dirty, at, 0xff) {
            dirty = poked;
        }
    }
    dirty
}

/// A recording in which each update leads to the next of these states.
fn recording_through(states: &[State]) -> Vec<u8> {
    let update = |pair: &[State]| {
        let change = pair[0].change_to(&pair[1]).unwrap();
        Entry::Update(UpdateInput::default(), change)
    };
    let entries: Vec<_> = states.windows(2).map(update).collect();
    recorded(states[0].clone(), &entries)
}

// Blocks stay where the game had them, so a recorded image with a heap is not a canonical one.
#[test]
fn padding_never_reaches_a_recording_not_even_from_the_heap() {
    let mut dirty_heaps = 0;
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (ty, mut state) = random_state(rng);
        let mut states = Vec::new();
        let mut twins = Vec::new();
        for _ in 0..5 {
            set(&mut state, "", &ty.value(rng).to_string()).unwrap();
            let twin = with_other_padding(rng, &state);
            let heap = state.layout().size()..;
            dirty_heaps += usize::from(twin.image()[heap.clone()] != state.image()[heap]);
            states.push(state.clone());
            twins.push(twin);
        }
        let is_same = recording_through(&states) == recording_through(&twins);
        assert!(is_same, "seed {seed}");
    }
    assert!(dirty_heaps > 300, "{dirty_heaps}");
}

/// 100 updates, which read two saves by turns.
fn reads_by_turns() -> Vec<Entry> {
    let saves = saves(2);
    let turns = saves.iter().enumerate().cycle().take(100);
    turns
        .map(|(name, save)| update_reading(name, save))
        .collect()
}

#[test]
fn a_recording_holds_a_saves_bytes_once_however_often_it_is_read() {
    let bare = recorded(state_of(&0_u8), []).len();
    let added = recorded(state_of(&0_u8), &reads_by_turns()).len() - bare;
    assert!((2 * SAVE_SIZE..3 * SAVE_SIZE).contains(&added), "{added}");
}

#[test]
fn each_recorded_update_has_the_saves_that_it_read() {
    let entries = reads_by_turns();
    let recording = decoded(&recorded(state_of(&0_u8), &entries));
    let found = recording.entries.iter().filter_map(Entry::update_input);
    let expected = entries.iter().filter_map(Entry::update_input);
    assert!(found.map(|it| &it.saves).eq(expected.map(|it| &it.saves)));
}
