//! The history and recordings, against a model that keeps every state whole.

use std::sync::Arc;

use checks::layouts::*;
use shared::{Input, Key, Rng};
use store::compare::first_mismatch;
use store::history::{Entry, History, UpdateInput};
use store::migrate::{Kept, migrate};
use store::recording::{Recorder, Recording};
use store::{Change, State};

use super::model::Ty;
use super::properties::{damaged, random_state};

/// A game whose updates are random, with its history and its model.
struct Run {
    ty: Ty,
    state: State,
    history: History,
    /// The state at each frame, and the type and the step that it had.
    model: Vec<(State, Ty, UpdateInput)>,
}

impl Run {
    fn new(rng: &mut Rng, limit: usize) -> Self {
        let ((ty, state), mut history) = (random_state(rng), History::new(limit));
        history.branch(0, &state);
        Self {
            model: vec![(state.clone(), ty.clone(), UpdateInput::default())],
            ty,
            state,
            history,
        }
    }

    /// A new value, or a few bytes, which may be padding or may bring stale items back.
    fn change(&mut self, rng: &mut Rng) -> Change {
        let mut next = self.state.clone();
        let bytes = damaged(rng, next.image());
        match State::checked(next.layout().clone(), bytes) {
            Ok(poked) if rng.chance(0.6) => next = poked,
            _ => set(&mut next, "", &self.ty.value(rng).to_string()).unwrap(),
        }
        std::mem::replace(&mut self.state, next)
            .change_to(&self.state)
            .unwrap()
    }

    fn act(&mut self, rng: &mut Rng) {
        match rng.int(0..20) {
            0 => {
                let frames = self.history.frames().unwrap();
                let frame = rng.int(*frames.start() as i32..=*frames.end() as i32) as usize;
                self.model.truncate(frame + 1);
                (self.state, self.ty, _) = self.model[frame].clone();
                if rng.chance(0.5) {
                    self.change(rng);
                }
                self.history.branch(frame as u64, &self.state);
            }
            1 => {
                self.ty = self.ty.edited_root(rng);
                let new = migrate(&self.state, &self.ty.layout(rng), &Kept::default()).state;
                self.history
                    .replace(&std::mem::replace(&mut self.state, new), &self.state);
            }
            2 | 3 => {
                let change = self.change(rng);
                self.history.push(Entry::Edit(None, change), &self.state);
            }
            _ => {
                let (mut input, mut step) = (Input::default(), UpdateInput::default());
                input.press(*rng.pick(&[Key::A, Key::B]).unwrap());
                step.input = bytemuck::bytes_of(&input).into();
                // Large enough to fill a chapter in a few frames.
                let bulk = "9".repeat(rng.int(0..3) as usize * 20_000);
                Arc::make_mut(&mut step.conditions)
                    .tunables
                    .insert("bulk".to_owned(), bulk);
                let change = self.change(rng);
                self.history
                    .push(Entry::Update(step.clone(), change), &self.state);
                self.model.last_mut().unwrap().2 = step;
                self.model.push(self.model[0].clone());
            }
        }
        *self.model.last_mut().unwrap() =
            (self.state.clone(), self.ty.clone(), UpdateInput::default());
    }

    fn recorded(&self) -> Vec<u8> {
        let start = self.history.state_at(0).unwrap();
        let mut recorder = Recorder::new(0, start, &layout_of::<Input>()).unwrap();
        self.history
            .since(0)
            .for_each(|entry| recorder.add(entry).unwrap());
        recorder.encode().unwrap()
    }
}

#[test]
fn steps_seeks_edits_reloads_and_eviction_agree_with_a_model() {
    let mut evicted = 0;
    for seed in 0..120 {
        let rng = &mut Rng::new(seed);
        let limit = *rng
            .pick(&[30 << 10, 400 << 10, 1 << 20, usize::MAX])
            .unwrap();
        let mut run = Run::new(rng, limit);
        for _ in 0..150 {
            run.act(rng);
            let (first, last) = run.history.frames().unwrap().into_inner();
            assert!(
                run.history.size() <= limit && last as usize == run.model.len() - 1,
                "seed {seed}"
            );
            assert!(run.history.state_at(last + 1).is_none());
            assert!(first == 0 || limit < usize::MAX && run.history.state_at(first - 1).is_none());
            for frame in [first, last, rng.int(first as i32..=last as i32) as u64] {
                let (found, (expected, _, step)) = (
                    run.history.state_at(frame).unwrap(),
                    &run.model[frame as usize],
                );
                assert!(found.layout().matches(expected.layout()), "seed {seed}");
                assert_eq!(found.image(), expected.image(), "seed {seed}");
                assert!(
                    run.history
                        .update_inputs(frame..frame + 1)
                        .eq((frame < last).then_some(step)),
                    "seed {seed}"
                );
            }
        }
        evicted += usize::from(*run.history.frames().unwrap().start() > 0);
    }
    assert!(evicted > 40);
}

#[test]
fn a_recording_gives_every_state_back_with_no_padding_in_it() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let mut run = Run::new(rng, usize::MAX);
        (0..30).for_each(|_| run.act(rng));
        let recording = Recording::decode(&run.recorded(), &layout_of::<Input>()).unwrap();
        let (mut state, mut model) = (recording.start, run.model.iter());
        for entry in recording.entries.iter().map(Some).chain([None]) {
            if entry.is_none_or(|it| it.update_input().is_some()) {
                let (expected, _, step) = model.next().unwrap();
                assert_eq!(state.canonical(), expected.canonical(), "seed {seed}");
                // Blocks stay where the game had them, so only there can it have more than that.
                let is_clean = state.layout().has_heap() || state.image() == state.canonical();
                assert!(is_clean, "seed {seed}");
                assert!(
                    entry.is_none_or(|it| it.update_input() == Some(step)),
                    "seed {seed}"
                );
            }
            entry.inspect(|it| it.redo(&mut state));
        }
        assert!(model.next().is_none());
    }
}

#[test]
fn a_damaged_recording_is_refused_or_valid_even_with_its_checksum_mended() {
    let input = layout_of::<Input>();
    let files =
        ["1", "2", "2-report"].map(|it| checks::fixture_file(&format!("version-{it}.recording")));
    let rng = &mut Rng::new(0);
    for file in files.iter().cycle().take(2000) {
        let mut bytes = damaged(rng, file);
        assert_eq!(Recording::decode(&bytes, &input).is_ok(), bytes == *file);
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[32..]);
        bytes[24..32].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(Recording {
            mut start, entries, ..
        }) = Recording::decode(&bytes, &input)
        {
            entries.iter().for_each(|it| it.redo(&mut start));
            store::Value::checked(start.layout(), start.layout().root(), start.image()).unwrap();
        }
    }
}

#[test]
fn a_mismatch_is_found_if_and_only_if_there_is_one_and_its_path_leads_to_it() {
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let mut run = Run::new(rng, 0);
        let before = run.state.clone();
        run.change(rng);
        let mismatch = first_mismatch(&before, &run.state);
        assert_eq!(
            mismatch.is_none(),
            before.root().equals(run.state.root()),
            "seed {seed}"
        );
        if let Some(it) = mismatch.filter(|it| it.found != "nothing") {
            assert!(
                run.state
                    .get(&it.path.parse().unwrap())
                    .unwrap()
                    .starts_with(&it.found),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_state_that_all_changes_shortens_the_history_and_one_too_large_has_none() {
    let (mut state, mut byte) = (state_of(&Vec::<u8>::new()), 0);
    let mut history = History::new(1 << 20);
    history.branch(0, &state);
    let mut update = |size: usize| {
        byte += 1_u8;
        let old = std::mem::replace(&mut state, state_of(&vec![byte; size]));
        let change = old.change_to(&state).unwrap();
        history.push(Entry::Update(UpdateInput::default(), change), &state);
        assert!(history.size() <= 1 << 20);
        history.frames()
    };
    let frames = (0..50).map(|_| update(100 << 10)).last().flatten().unwrap();
    assert!((5..10).contains(&frames.clone().count()) && *frames.end() == 50);
    assert_eq!(update(2 << 20), None);
    assert_eq!(update(10), Some(52..=52));
}
