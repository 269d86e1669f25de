//! An [`Explorer`] plays the game at random on one CPU core, in short *rounds*.
//!
//! A *sight* is one fact about a state, such as "`screen` is `Options`". To *look* at a state is to tell
//! the *guide*, which all explorers share, what sights the state has. The guide keeps each state with a
//! new sight as a *spot*, and most rounds begin at a spot.
//!
//! A round's random input comes from a *monkey*, whose *habits* say which buttons it uses and how
//! quickly. The input comes in *steps*: the monkey acts, and then the game runs for some frames.
//!
//! With `--plain`, rounds use no spots and all keys are equally likely. That is a baseline to measure
//! guided play against.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use host_playtest::guide::{Outlook, Ticket};
use host_playtest::monkey::{Habits, Monkey};
use host_playtest::script::{Moment, ScriptStep, Spot};
use host_playtest::sights::Sights;
use kit::{Rng, STEPS_PER_SECOND};
use store::history::SaveReads;

use super::finding::{Finding, Trouble, Way};
use super::sandboxed_game::SandboxedGame;
use super::starts::Start;
use super::trial::Trial;
use super::{Playtest, lock};

/// The most frames of a round.
const ROUND_FRAMES: u64 = 600;

/// A round's *patience* is picked from this range. That many frames with no new sight end the round.
const PATIENCE: std::ops::Range<i32> = 20..120;

/// A round that has gone astray, as by opening a menu, uses up its patience this many times as fast.
const ASTRAY_HASTE: u32 = 3;

/// The chance that a round's monkey copies the habits of the monkey that found the round's spot. This
/// spreads habits that suit the game, such as using a device that the game reads, or avoiding Escape.
const SAME_HABITS_CHANCE: f32 = 0.7;

/// With `--plain`, a round may last five minutes, since it cannot use a spot to get far into the game.
const PLAIN_ROUND_FRAMES: u64 = 5 * 60 * STEPS_PER_SECOND as u64;

/// With `--plain`, the chance at each step that a monkey with other habits takes over.
const PLAIN_NEW_MONKEY_CHANCE: f32 = 0.02;

/// The share of the rounds that start afresh, with a new seed.
const FRESH_SHARE: f32 = 0.02;

/// One round in this many is played twice more, to see whether a rewind would change it.
const CHECK_EVERY: u64 = 32;

/// The game draws in one frame of this many, since drawing takes as long as updating.
const DRAW_EVERY: u64 = 3;

/// A large state is slow to look at for sights. So after each look, one frame is skipped for every
/// this many values in the state.
const VALUES_PER_SKIPPED_FRAME: u32 = 300;

/// Likewise, the search for NaN skips one frame for every this many bytes of state.
const BYTES_PER_SKIPPED_FRAME: usize = 64 << 10;

/// More findings than this are not kept.
const MAX_FINDINGS: usize = 20;

pub struct Explorer<'a> {
    playtest: &'a Playtest,
    rng: Rng,
    game: SandboxedGame<'a>,
    /// Plays a round again, to see whether a rewind would change it.
    trial: Trial<'a>,
    /// How many frames this explorer has played, in all its rounds.
    frames: u64,
}

/// The round that is being played.
struct Round {
    /// Identifies the round to the guide.
    ticket: Ticket,
    /// Where it began.
    spot: Arc<Spot>,
    /// The input that it has played since.
    steps: Vec<ScriptStep>,
    frames: u64,
    /// How many frames remain until the state is next looked at.
    until_look: u32,
    /// What the guide made of the state at the last look.
    outlook: Outlook,
    /// How much patience it has used up since it last saw something new, in frames.
    dull_frames: u32,
    /// Its monkey's habits. `None` while it plays recorded input.
    habits: Option<Habits>,
}

impl Round {
    fn new(spot: Arc<Spot>, ticket: Ticket) -> Self {
        Self {
            ticket,
            spot,
            steps: Vec::new(),
            frames: 0,
            until_look: 0,
            outlook: Outlook::Known,
            dull_frames: 0,
            habits: None,
        }
    }

    /// Makes a spot of the moment that the round has reached, with the route that has led there.
    fn spot_for(&self, moment: Moment) -> Spot {
        Spot {
            moment,
            route: self.spot.route.extended(&self.steps),
            habits: self.habits,
        }
    }
}

impl<'a> Explorer<'a> {
    pub fn new(playtest: &'a Playtest, rng: Rng) -> Self {
        Self {
            playtest,
            rng,
            game: SandboxedGame::new(playtest),
            trial: Trial::new(playtest),
            frames: 0,
        }
    }

    /// Plays until the time is up.
    pub fn run(mut self) {
        let mut rounds = 0_u64;
        while !self.is_time_up() {
            // The first round starts afresh, so that the game's `start` runs and can set the resolution.
            let mut round = None;
            if rounds > 0 {
                round = self.play_a_start().or_else(|| self.play_from_a_spot());
            }
            let round = round.or_else(|| self.play_afresh());
            // After a fault the game has no runner, and the round is not checked.
            if let Some(round) = round
                && rounds.is_multiple_of(CHECK_EVERY)
                && self.game.has_runner()
            {
                self.check_rewinds(&round);
            }
            rounds += 1;
        }
    }

    /// Takes the next [`Start`], which is a part of a recording or the author's last run, and plays from
    /// there. Returns the last round played, or `None` if no start is left or this one is unusable.
    fn play_a_start(&mut self) -> Option<Round> {
        let Start {
            stored,
            saves,
            seed,
            steps,
        } = lock(&self.playtest.starts).pop()?;
        // A stored state that no longer loads, or that has a NaN already, shows no new bug.
        let moment = self.game.begin(stored.as_ref(), saves, seed).ok()?;
        if self.playtest.nans.first(&moment.state).is_some() {
            return None;
        }
        let mut round = self.begin_round(moment);
        self.look(&mut round);
        for step in steps {
            // A long recording is split into rounds of the usual length.
            if round.frames + u64::from(step.frames) > ROUND_FRAMES {
                round = self.round_after(&round);
            }
            let can_go_on = self.play_step(step, &mut round);
            if !can_go_on {
                return Some(round);
            }
        }
        // Play on at random from where the recorded input ends.
        let round = self.round_after(&round);
        Some(self.play_at_random(round))
    }

    /// A new round that begins where `round` has left the game.
    fn round_after(&mut self, round: &Round) -> Round {
        let spot = Arc::new(round.spot_for(self.game.moment()));
        Round::new(spot, lock(&self.playtest.guide).begin_round())
    }

    /// Plays a round from a spot that the guide picks. Returns `None` if the round is to start afresh
    /// instead.
    fn play_from_a_spot(&mut self) -> Option<Round> {
        if self.playtest.is_plain || self.rng.chance(FRESH_SHARE) {
            return None;
        }
        let (spot, ticket) = lock(&self.playtest.guide).pick(&mut self.rng)?;
        let arrival = self.game.go_to(&spot.moment);
        let round = Round::new(spot, ticket);
        if let Err(failure) = arrival {
            self.report_in(&round, Trouble::Fault(failure));
            return Some(round);
        }
        Some(self.play_at_random(round))
    }

    /// Plays a round from a new game. Returns `None` if the game fails to start.
    fn play_afresh(&mut self) -> Option<Round> {
        let seed = self.rng.bits();
        match self.game.begin(None, SaveReads::new(), seed) {
            Ok(moment) => {
                let round = self.begin_round(moment);
                Some(self.play_at_random(round))
            }
            Err(failure) => {
                self.report(Trouble::Fault(failure), || Way::Start { seed });
                None
            }
        }
    }

    fn begin_round(&self, origin: Moment) -> Round {
        let ticket = lock(&self.playtest.guide).begin_round();
        Round::new(Spot::at_origin(origin), ticket)
    }

    fn play_at_random(&mut self, mut round: Round) -> Round {
        let mut most_frames = ROUND_FRAMES;
        let mut patience = self.rng.int(PATIENCE) as u32;
        if self.playtest.is_plain {
            most_frames = PLAIN_ROUND_FRAMES;
            patience = u32::MAX;
        }
        let habits = match round.spot.habits {
            Some(habits) if self.rng.chance(SAME_HABITS_CHANCE) => habits,
            _ => Habits::random(&mut self.rng),
        };
        round.habits = Some(habits);
        let mut monkey = self.monkey_with(habits);
        while round.frames < most_frames && round.dull_frames < patience {
            let mut listening = self.game.listening();
            if self.playtest.is_plain {
                // With no keys to favour, the monkey picks from all of them.
                listening.keys.clear();
                if self.rng.chance(PLAIN_NEW_MONKEY_CHANCE) {
                    let habits = Habits::random(&mut self.rng);
                    monkey = self.monkey_with(habits);
                }
            }
            let step = monkey.next_step(&listening);
            let can_go_on = self.play_step(step, &mut round);
            if !can_go_on {
                break;
            }
        }
        round
    }

    fn monkey_with(&mut self, habits: Habits) -> Monkey {
        let rng = Rng::new(self.rng.bits());
        Monkey::new(rng, habits, self.game.input())
    }

    /// Returns whether the round can go on.
    fn play_step(&mut self, ScriptStep { acts, frames }: ScriptStep, round: &mut Round) -> bool {
        self.game.act(&acts);
        // Count the step's frames as they are played. If a frame goes wrong, the steps then end there.
        round.steps.push(ScriptStep { acts, frames: 0 });
        for _ in 0..frames {
            round.steps.last_mut().expect("it has a step").frames += 1;
            round.frames += 1;
            round.dull_frames += match round.outlook {
                Outlook::New | Outlook::Known => 1,
                Outlook::Astray => ASTRAY_HASTE,
            };
            let result = self.play_frame();
            for trouble in self.game.take_asset_troubles() {
                self.report_in(round, trouble);
            }
            if let Err(trouble) = result {
                self.report_in(round, trouble);
                return false;
            }
            if self.is_time_up() {
                return false;
            }
            if round.until_look == 0 {
                self.look(round);
            } else {
                round.until_look -= 1;
            }
        }
        true
    }

    fn play_frame(&mut self) -> Result<(), Trouble> {
        self.frames += 1;
        self.playtest.frames.fetch_add(1, Relaxed);
        self.game.update().map_err(Trouble::Fault)?;
        let state = self.game.state();
        let nan_every = 1 + (state.size() / BYTES_PER_SKIPPED_FRAME) as u64;
        if self.frames.is_multiple_of(nan_every)
            && let Some(path) = self.playtest.nans.first(state)
        {
            return Err(Trouble::NaN(path));
        }
        if self.frames.is_multiple_of(DRAW_EVERY) {
            self.game.draw().map_err(Trouble::Fault)?;
        }
        Ok(())
    }

    /// Tells the guide what sights the state has now.
    fn look(&mut self, round: &mut Round) {
        let sights = Sights::of(self.game.state());
        round.until_look = sights.values_seen / VALUES_PER_SKIPPED_FRAME;
        // `note` may change the ticket, but `make_spot` borrows the whole round. So `note` is given a
        // copy of the ticket, which is stored afterwards.
        let mut ticket = round.ticket;
        let make_spot = || round.spot_for(self.game.moment());
        round.outlook = lock(&self.playtest.guide).note(&sights, &mut ticket, make_spot);
        if round.outlook == Outlook::New {
            round.dull_frames = 0;
        }
        round.ticket = ticket;
    }

    fn check_rewinds(&mut self, round: &Round) {
        let start = &round.spot.moment;
        if let Some(trouble) = self.trial.find_rewind_trouble(start, &round.steps) {
            self.report_in(round, trouble);
        }
    }

    fn report_in(&self, round: &Round, trouble: Trouble) {
        self.report(trouble, || Way::Round {
            spot: round.spot.clone(),
            steps: round.steps.clone(),
        });
    }

    /// Keeps a trouble as a *finding*, unless one with the same cause is known or the list is full.
    /// `make_way` gives the way to reproduce the trouble.
    fn report(&self, trouble: Trouble, make_way: impl FnOnce() -> Way) {
        let mut findings = lock(&self.playtest.findings);
        let is_known = findings
            .iter()
            .any(|it| it.trouble.cause() == trouble.cause());
        if is_known || findings.len() == MAX_FINDINGS {
            return;
        }
        let description = trouble.to_string();
        eprintln!("found: {}", description.lines().next().unwrap_or_default());
        let way = make_way();
        findings.push(Finding { trouble, way });
        if findings.len() == MAX_FINDINGS {
            eprintln!("that makes {MAX_FINDINGS}, so no more are kept");
        }
    }

    fn is_time_up(&self) -> bool {
        self.playtest.is_time_up.load(Relaxed)
    }
}
