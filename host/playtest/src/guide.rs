//! Decides where each round begins.
//!
//! A *sight* is a rough fact about a state, such as "`bats` has about 20 items". A *spot* is a state in
//! which a new sight was seen, and a *catalogue* lists the sights seen so far, each with its spot. A
//! *round* is a short spell of play that begins at a spot.
//!
//! Some rounds go *wide*: they pick a spot from the whole playtest's catalogue, favouring rare sights.
//! The others belong to an *expedition*, which sets out from one state with an empty catalogue of its
//! own. A sight that was seen before the expedition set out is therefore new to it. So it explores a
//! dungeon's second floor even though the same positions have been seen on the first.
//!
//! A *milestone* is a new value of a counter, such as a score or a level's number. At each milestone,
//! a new expedition sets out.

use std::collections::HashSet;
use std::sync::Arc;

use foldhash::fast::FixedState;
use kit::Rng;
use store::Layout;
use store::layout::{Kind, TypeId};

use crate::catalogue::Catalogue;
use crate::script::Spot;
use crate::sights::{Sight, Sights, Sort};

/// The share of the rounds that go wide.
const WIDE_SHARE: f32 = 0.25;

/// The share of an expedition's rounds that first pick a *part* of the state, such as `bats`, and then
/// one of that part's sights. The others pick among all sights at once, most of which are positions.
const BY_PART_SHARE: f32 = 0.3;

/// How many spots [`Guide::set_out`] picks, before it chooses one for a new expedition.
const CANDIDATES: usize = 4;

/// An expedition ends after this many rounds in a row with nothing new. That soon happens in a menu.
const MAX_DULL_ROUNDS: u32 = 20;

/// An expedition also ends after this many rounds with no milestone, since the game may have become
/// impossible to win.
const MAX_ROUNDS: u32 = 600;

#[derive(Default)]
pub struct Guide {
    /// All that has been seen.
    catalogue: Catalogue,
    expedition: Expedition,
    rounds: u64,
    /// The values that the counters have had. A new one is a milestone.
    counter_values: HashSet<Sight, FixedState>,
    /// The enums' variants that have been seen, each as its type and its tag.
    variants: HashSet<(TypeId, u64), FixedState>,
}

#[derive(Default)]
struct Expedition {
    number: u64,
    /// What has been seen since the expedition set out.
    catalogue: Catalogue,
    /// The screen, such as a menu or a level, that the expedition's first state was on. States on any
    /// other screen are ignored. See [`Sights::screen`].
    screen: Option<u64>,
    rounds: u32,
    /// How many rounds have begun since the expedition last saw something new.
    dull_rounds: u32,
}

/// Identifies a round to the guide.
#[derive(Clone, Copy)]
pub struct Ticket {
    round: u64,
    /// The number of the expedition that the round belongs to, if any.
    expedition: Option<u64>,
}

/// What the guide makes of a state that a round has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    /// The state has a new sight.
    New,
    /// The state has no new sight.
    Known,
    /// The state has no new sight, and the round is no longer on its expedition. Either it has gone to
    /// another screen, as by opening a menu, or a new expedition has set out.
    Astray,
}

impl Guide {
    pub fn sight_count(&self) -> usize {
        self.catalogue.sight_count()
    }

    /// Gives a new round its ticket. The round belongs to no expedition yet.
    pub fn begin_round(&mut self) -> Ticket {
        self.rounds += 1;
        Ticket {
            round: self.rounds,
            expedition: None,
        }
    }

    /// Where the next round is to begin, and its ticket. This is `None` until something has been seen.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<(Arc<Spot>, Ticket)> {
        let mut ticket = self.begin_round();
        if rng.chance(WIDE_SHARE) {
            let spot = self.catalogue.pick_by_part(rng)?;
            return Some((spot, ticket));
        }
        let spot = match self.expedition.pick(rng) {
            Some(spot) => spot,
            None => self.set_out(rng)?,
        };
        ticket.expedition = Some(self.expedition.number);
        Some((spot, ticket))
    }

    /// Notes a state's sights. If any is new, the guide calls `make_spot` and keeps the spot. At a
    /// milestone, `ticket` is changed, so that the round belongs to the new expedition.
    pub fn note(
        &mut self,
        sights: &Sights,
        ticket: &mut Ticket,
        make_spot: impl FnOnce() -> Spot,
    ) -> Outlook {
        self.variants.extend(&sights.variants);
        let known_values = self.counter_values.len();
        self.counter_values.extend(sights.counters());
        let is_milestone = self.counter_values.len() > known_values;

        let all = sights.iter().map(|(sight, _)| sight);
        let new = self.catalogue.note_seen(all, ticket.round);
        if is_milestone {
            self.expedition.start_over();
            ticket.expedition = Some(self.expedition.number);
        }
        let mut new_on_expedition = Vec::new();
        let is_on_expedition = self.expedition.admit(ticket, sights);
        if is_on_expedition {
            // An expedition explores the game itself, and not the insides of the kit's types.
            let of_game = sights.iter().filter(|&(_, sort)| sort != Sort::OfKit);
            let of_game = of_game.map(|(sight, _)| sight);
            new_on_expedition = self.expedition.catalogue.note_seen(of_game, ticket.round);
        }
        if new.is_empty() && new_on_expedition.is_empty() {
            let is_astray = ticket.expedition.is_some() && !is_on_expedition;
            return if is_astray {
                Outlook::Astray
            } else {
                Outlook::Known
            };
        }

        let spot = Arc::new(make_spot());
        self.catalogue.add(&new, &spot, ticket.round);
        if !new_on_expedition.is_empty() {
            let catalogue = &mut self.expedition.catalogue;
            catalogue.add(&new_on_expedition, &spot, ticket.round);
            self.expedition.dull_rounds = 0;
        }
        Outlook::New
    }

    /// Picks a few rare spots, and begins an expedition at the one that has taken longest to reach.
    fn set_out(&mut self, rng: &mut Rng) -> Option<Arc<Spot>> {
        let candidates = (0..CANDIDATES).filter_map(|_| self.catalogue.pick_by_part(rng));
        let spot = candidates.max_by_key(|it| it.route.frames)?;
        self.expedition.start_over();
        Some(spot)
    }

    /// Lists the enum variants that were never seen, with one line for each enum. The kit's own enums are
    /// left out.
    pub fn unreached_variants(&self, layout: &Layout) -> Vec<String> {
        let mut lines = Vec::new();
        for ty in layout.type_ids() {
            let described = &layout[ty];
            let Kind::Enum(kind) = &described.kind else {
                continue;
            };
            let variants = kind.variants.iter();
            let unreached = variants.filter(|it| !self.variants.contains(&(ty, it.tag)));
            let name_of = |name: &str| format!("{}::{name}", described.name);
            let names: Vec<_> = unreached.map(|it| name_of(&it.names.name)).collect();
            if !names.is_empty() && !described.is_from_kit {
                lines.push(names.join(", "));
            }
        }
        lines
    }
}

impl Expedition {
    /// Becomes a new expedition. Some rounds of the old one may still be playing. Their tickets have the
    /// old number, so they do not count towards the new expedition.
    fn start_over(&mut self) {
        *self = Self {
            number: self.number + 1,
            ..Self::default()
        };
    }

    /// Where its next round is to begin, or `None` once the expedition has ended.
    fn pick(&mut self, rng: &mut Rng) -> Option<Arc<Spot>> {
        self.rounds += 1;
        self.dull_rounds += 1;
        if self.rounds > MAX_ROUNDS || self.dull_rounds > MAX_DULL_ROUNDS {
            None
        } else if rng.chance(BY_PART_SHARE) {
            self.catalogue.pick_by_part(rng)
        } else {
            self.catalogue.pick_by_sight(rng)
        }
    }

    /// Whether a round belongs to this expedition and is on the expedition's screen. If the expedition
    /// has no screen yet, it takes this round's.
    fn admit(&mut self, ticket: &Ticket, sights: &Sights) -> bool {
        if ticket.expedition != Some(self.number) {
            return false;
        }
        let own_screen = *self.screen.get_or_insert(sights.screen);
        own_screen == sights.screen
    }
}
