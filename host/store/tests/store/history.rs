//! The history, and its limit on memory.

use std::sync::Arc;

use serde_json::json;
use shared::Rng;
use store::history::{Entry, History, UpdateInput};
use store::{Blob, Change, MIB, State};

use crate::game::{Game, live};
use crate::layouts::*;
use crate::run::Run;

pub const SAVE_SIZE: usize = 16 << 10;

/// Calls `check` after each update, seek, edit and reload of many runs. It is given the run's limit.
fn after_each_act(mut check: impl FnMut(&Run, usize, u64)) {
    let mut evicted = 0;
    for seed in 0..120 {
        let rng = &mut Rng::new(seed);
        let limit = *rng.pick(&[30 << 10, 400 << 10, MIB, usize::MAX]).unwrap();
        let mut run = Run::new(rng, limit);
        for _ in 0..150 {
            run.act(rng);
            check(&run, limit, seed);
        }
        evicted += usize::from(*run.history.frames().unwrap().start() > 0);
    }
    assert!(evicted > 40);
}

#[test]
fn the_history_keeps_within_its_limit_by_forgetting_its_oldest_frames() {
    after_each_act(|run, limit, seed| {
        let (first, last) = run.history.frames().unwrap().into_inner();
        assert!(run.history.size() <= limit, "seed {seed}");
        assert_eq!(last as usize, run.frames.len() - 1, "seed {seed}");
        assert!(run.history.state_at(last + 1).is_none(), "seed {seed}");
        if first > 0 {
            assert!(limit < usize::MAX, "seed {seed}");
            assert!(run.history.state_at(first - 1).is_none(), "seed {seed}");
        }
    });
}

#[test]
fn each_frame_of_the_history_has_the_state_and_the_input_that_it_had() {
    let mut rng = Rng::new(0);
    after_each_act(|run, _, seed| {
        let (first, last) = run.history.frames().unwrap().into_inner();
        let any = rng.int(first as i32..=last as i32) as u64;
        for frame in [first, last, any] {
            let expected = &run.frames[frame as usize];
            let found = run.history.state_at(frame).unwrap();
            assert!(
                found.layout().matches(expected.state.layout()),
                "seed {seed}"
            );
            assert_eq!(found.image(), expected.state.image(), "seed {seed}");
            let inputs = run.history.update_inputs(frame..frame + 1);
            assert!(inputs.eq(&expected.given), "seed {seed}");
        }
    });
}

/// A state of bytes that all change in every update, with a history of 1 MiB.
struct Flood {
    state: State,
    history: History,
    byte: u8,
}

impl Flood {
    fn new() -> Self {
        let state = state_of(&Vec::<u8>::new());
        let mut history = History::new(MIB);
        history.branch(0, &state);
        Self {
            state,
            history,
            byte: 0,
        }
    }

    fn update(&mut self, size: usize) {
        self.byte += 1;
        let next = state_of(&vec![self.byte; size]);
        let change = self.state.change_to(&next).unwrap();
        self.state = next;
        let entry = Entry::Update(UpdateInput::default(), change);
        self.history.push(entry, &self.state);
        assert!(self.history.size() <= MIB);
    }
}

#[test]
fn a_state_that_all_changes_shortens_the_history() {
    let mut flood = Flood::new();
    for _ in 0..50 {
        flood.update(100 << 10);
    }
    let frames = flood.history.frames().unwrap();
    assert_eq!(*frames.end(), 50);
    assert!((5..10).contains(&frames.count()));
}

#[test]
fn a_state_that_is_too_large_has_no_history_until_it_shrinks() {
    let mut flood = Flood::new();
    flood.update(100 << 10);
    flood.update(2 * MIB);
    assert_eq!(flood.history.frames(), None);
    flood.update(10);
    assert_eq!(flood.history.frames(), Some(3..=3));
}

/// An update that has read one save, and has changed nothing.
pub fn update_reading(name: usize, save: &Blob) -> Entry {
    let given = UpdateInput {
        saves: Arc::new([(format!("slot{name}"), save.clone())].into()),
        ..UpdateInput::default()
    };
    Entry::Update(given, Change::default())
}

pub fn saves(count: usize) -> Vec<Blob> {
    (0..count)
        .map(|it| vec![it as u8; SAVE_SIZE].into())
        .collect()
}

/// The history of 1,000 updates, which read these saves by turns.
fn history_of_reads(saves: &[Blob], limit: usize) -> History {
    let state = state_of(&0_u8);
    let mut history = History::new(limit);
    history.branch(0, &state);
    for (name, save) in saves.iter().enumerate().cycle().take(1000) {
        history.push(update_reading(name, save), &state);
    }
    history
}

#[test]
fn the_history_counts_a_saves_bytes_once_however_often_it_is_read() {
    let own_size = 100 * SAVE_SIZE;
    let size = history_of_reads(&saves(100), usize::MAX).size();
    assert!((own_size..own_size * 5 / 4).contains(&size), "{size}");
}

#[test]
fn a_save_stops_counting_once_the_updates_that_read_it_are_forgotten() {
    let history = history_of_reads(&saves(1000), 100 * SAVE_SIZE);
    let frames = history.frames().unwrap().count();
    assert!((90..=101).contains(&frames), "{frames}");
}

#[test]
fn a_change_is_found_between_two_variants_whose_fields_have_the_same_bytes() {
    live! { enum Mode { Signed { x: i32 }, Unsigned { x: u32 } } }
    let before = Game::of::<Mode>(json!({"Signed": {"x": -1}})).state;
    let layout = before.layout().clone();
    let after = Game::with_layout(layout.clone(), json!({"Unsigned": {"x": u32::MAX}})).state;
    let mut history = History::new(MIB);
    history.branch(0, &before);
    history.replace(&before, &after);
    let path = "x".parse().unwrap();
    assert_eq!(history.last_change(&path, &layout, 0), Some(0));
}
