//! A game whose updates are random, with its history and a model that keeps every state whole.

use std::sync::Arc;

use shared::{Input, Key, Rng};
use store::history::{Entry, History, UpdateInput};
use store::migrate::{Kept, Owner, Rules, migrate};
use store::{Change, State};

use crate::layouts::set;
use crate::model::Ty;
use crate::properties::{damaged, random_state};

pub struct Run {
    ty: Ty,
    pub state: State,
    pub history: History,
    pub frames: Vec<Frame>,
}

pub struct Frame {
    ty: Ty,
    pub state: State,
    /// The last frame has had no update yet.
    pub given: Option<UpdateInput>,
}

impl Run {
    pub fn new(rng: &mut Rng, limit: usize) -> Self {
        let (ty, state) = random_state(rng);
        let mut history = History::new(limit);
        history.branch(0, &state);
        let mut run = Self {
            ty,
            state,
            history,
            frames: Vec::new(),
        };
        run.begin_frame();
        run
    }

    /// A new value, or a few bytes, which may be padding or may bring stale items back.
    pub fn change(&mut self, rng: &mut Rng) -> Change {
        let mut next = self.state.clone();
        let bytes = damaged(rng, next.image());
        match State::checked(next.layout().clone(), bytes) {
            Ok(poked) if rng.chance(0.6) => next = poked,
            _ => set(&mut next, "", &self.ty.value(rng).to_string()).unwrap(),
        }
        let change = self.state.change_to(&next).unwrap();
        self.state = next;
        change
    }

    /// Does one random thing.
    pub fn act(&mut self, rng: &mut Rng) {
        match rng.int(0..20) {
            0 => self.go_back(rng),
            1 => self.reload(rng),
            2 | 3 => {
                let change = self.change(rng);
                self.history.push(Entry::Edit(None, change), &self.state);
            }
            _ => self.update(rng),
        }
        // The state at a frame is the last one that it has had.
        self.frames.pop();
        self.begin_frame();
    }

    fn go_back(&mut self, rng: &mut Rng) {
        let (first, last) = self.history.frames().unwrap().into_inner();
        let frame = rng.int(first as i32..=last as i32) as usize;
        self.frames.truncate(frame + 1);
        self.state = self.frames[frame].state.clone();
        self.ty = self.frames[frame].ty.clone();
        if rng.chance(0.5) {
            self.change(rng);
        }
        self.history.branch(frame as u64, &self.state);
    }

    fn reload(&mut self, rng: &mut Rng) {
        self.ty = self.ty.edited_root(rng);
        let layout = self.ty.layout(rng);
        let nothing_kept = Kept::default();
        let rules = Rules::new(Owner::Author, &nothing_kept);
        let new = migrate(&self.state, &layout, rules).unwrap().state;
        self.history.replace(&self.state, &new);
        self.state = new;
    }

    fn update(&mut self, rng: &mut Rng) {
        let mut input = Input::default();
        input.press(*rng.pick(&[Key::A, Key::B]).unwrap());
        // Large enough to fill a chunk of the history in a few frames.
        let bulk = "9".repeat(rng.int(0..3) as usize * 20_000);
        let given = UpdateInput {
            input: bytemuck::bytes_of(&input).into(),
            tunables: Arc::new([("bulk".to_owned(), bulk)].into()),
            saves: Arc::default(),
        };
        let entry = Entry::Update(given.clone(), self.change(rng));
        self.history.push(entry, &self.state);
        self.frames.last_mut().unwrap().given = Some(given);
        self.begin_frame();
    }

    fn begin_frame(&mut self) {
        self.frames.push(Frame {
            ty: self.ty.clone(),
            state: self.state.clone(),
            given: None,
        });
    }
}
