//! Replays some input, to see whether it causes a [`Trouble`], such as a panic or a NaN. The input is a
//! list of [`ScriptStep`]s. In each, the player does something and then the game runs for some frames.

use host_playtest::script::{Moment, ScriptStep};
use store::compare::compare;
use store::history::{Entry, UpdateInput};

use super::Playtest;
use super::finding::{Cause, CauseKind, Trouble};
use super::sandboxed_game::SandboxedGame;
use crate::dev::runner::Failure;

pub struct Trial<'a> {
    playtest: &'a Playtest,
    game: SandboxedGame<'a>,
    /// A second game, for checking rewinds. It plays straight through, while `game` is rewound or
    /// reloaded before each frame. Their states should stay the same.
    straight: SandboxedGame<'a>,
    /// How many frames the last trial has played.
    pub frames: u64,
}

/// What to look out for.
struct Watch<'a> {
    /// The kind of trouble, which decides what is checked in each frame.
    kind: CauseKind,
    /// Whether a trouble is the one that is looked for.
    is_wanted: &'a dyn Fn(&Trouble) -> bool,
    on_update: &'a mut dyn FnMut(&Entry),
}

impl<'a> Trial<'a> {
    pub fn new(playtest: &'a Playtest) -> Self {
        Self {
            playtest,
            game: SandboxedGame::new(playtest),
            straight: SandboxedGame::new(playtest),
            frames: 0,
        }
    }

    /// Plays the steps both with and without rewinds and reloads. Returns the first difference between
    /// the two, or the first fault. Returns `None` if there is neither.
    pub fn find_rewind_trouble(&mut self, start: &Moment, steps: &[ScriptStep]) -> Option<Trouble> {
        let watch = Watch {
            kind: CauseKind::Rewind,
            is_wanted: &|it| matches!(it, Trouble::Rewind(_) | Trouble::Fault(_)),
            on_update: &mut |_| {},
        };
        self.play(start, steps, watch)
    }

    /// Plays until there is a trouble with this cause, and returns that trouble. Returns `None` if the
    /// steps run out, or another trouble ends the play first. Each update is given to `on_update`.
    pub fn repeat(
        &mut self,
        cause: &Cause,
        start: &Moment,
        steps: &[ScriptStep],
        on_update: &mut dyn FnMut(&Entry),
    ) -> Option<Trouble> {
        if cause.kind == CauseKind::Asset {
            // An engine reports each broken asset only once, so this needs a game with a new engine.
            self.game = SandboxedGame::new(self.playtest);
        }
        let watch = Watch {
            kind: cause.kind,
            is_wanted: &|it| it.cause() == *cause,
            on_update,
        };
        self.play(start, steps, watch)
    }

    /// The input and the player saves that the last update was given.
    pub fn last_given(&self) -> &UpdateInput {
        &self.game.given
    }

    fn play(&mut self, start: &Moment, steps: &[ScriptStep], mut watch: Watch) -> Option<Trouble> {
        self.frames = 0;
        let trouble = match self.play_until_trouble(start, steps, &mut watch) {
            Ok(None) => return None,
            Ok(Some(trouble)) => trouble,
            Err(failure) => Trouble::Fault(failure),
        };
        (watch.is_wanted)(&trouble).then_some(trouble)
    }

    fn play_until_trouble(
        &mut self,
        start: &Moment,
        steps: &[ScriptStep],
        watch: &mut Watch,
    ) -> Result<Option<Trouble>, Failure> {
        // A trouble that this trial finds must also happen when its recording is replayed. A replay
        // begins in a new runner, so the trial does too.
        self.game.reload_at(start)?;
        if watch.kind == CauseKind::Rewind {
            // `straight` stands for a game that was never reloaded, so `begin` runs the game's `start`
            // function on it. Whatever that leaves in an ordinary static is missing from `game`, as it
            // would be after a real reload.
            self.straight.begin(None, start.saves.clone(), start.seed)?;
            self.straight.go_to(start)?;
        }
        for step in steps {
            self.game.act(&step.acts);
            if watch.kind == CauseKind::Rewind {
                self.straight.act(&step.acts);
            }
            for _ in 0..step.frames {
                if let Some(trouble) = self.play_frame(watch)? {
                    return Ok(Some(trouble));
                }
            }
        }
        Ok(None)
    }

    fn play_frame(&mut self, watch: &mut Watch) -> Result<Option<Trouble>, Failure> {
        self.frames += 1;
        if watch.kind == CauseKind::Rewind {
            self.straight.update()?;
            let now = self.game.moment();
            // Reload or rewind `game` to the moment that it is already at, which should change nothing.
            // A reload costs as much as hundreds of frames, so it is done only at frames 1, 2, 4, 8, etc.
            if self.frames.is_power_of_two() {
                self.game.reload_at(&now)?;
            } else {
                self.game.go_to(&now)?;
            }
        }
        let entry = self.game.update()?;
        (watch.on_update)(&entry);
        if watch.kind.needs_draw() {
            self.game.draw()?;
        }
        let state = self.game.state();
        Ok(match watch.kind {
            // A fault or a hang would have been returned already, by one of the `?`s above.
            CauseKind::Fault { .. } | CauseKind::Hang { .. } => None,
            CauseKind::NaN => self.playtest.nans.first(state).map(Trouble::NaN),
            CauseKind::Rewind if self.straight.state().image() == state.image() => None,
            CauseKind::Rewind => {
                let comparison = compare(self.straight.state(), state);
                comparison.mismatch.map(Trouble::Rewind)
            }
            CauseKind::Asset => {
                let mut troubles = self.game.take_asset_troubles().into_iter();
                troubles.find(watch.is_wanted)
            }
        })
    }
}
