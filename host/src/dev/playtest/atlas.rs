//! All that has been seen, and the states to return to.

use std::collections::HashSet;
use std::sync::Arc;

use kit::Rng;
use kit::collections::IndexMap;
use store::Layout;
use store::layout::{Kind, TypeId};

use super::script::{Moment, Route};
use super::sights::{Sight, Sights};

/// When the spots take more bytes than this, those with the commonest sights are forgotten.
const MAX_BYTES: usize = 192 << 20;

/// One part of the state may show this many different sights. More are not noted.
const MAX_SIGHTS_OF_PART: usize = 4096;

/// The most sights of all the parts together.
const MAX_SIGHTS: usize = 200_000;

/// A moment to return to.
pub struct Spot {
    pub moment: Moment,
    pub route: Route,
}

#[derive(Default)]
pub struct Atlas {
    /// The sights of each part of the state.
    parts: IndexMap<u64, IndexMap<Sight, Entry>>,
    sight_count: usize,
    variants: HashSet<(TypeId, u64)>,
    /// At least the bytes that the spots take.
    bytes: usize,
    rounds: u64,
}

struct Entry {
    /// Where it was first seen, unless that spot has been forgotten.
    spot: Option<Arc<Spot>>,
    /// In how many rounds it has been seen.
    rounds: u32,
    last_round: u64,
}

impl Atlas {
    pub fn sight_count(&self) -> usize {
        self.sight_count
    }

    /// A number that tells a round from all others.
    pub fn begin_round(&mut self) -> u64 {
        self.rounds += 1;
        self.rounds
    }

    /// Notes what a state shows. If any of that is new, `make_spot` is called and its spot is kept.
    pub fn note(&mut self, sights: &Sights, round: u64, make_spot: impl FnOnce() -> Spot) {
        self.variants.extend(&sights.variants);
        let mut new_sights = Vec::new();
        for sight in sights.iter() {
            let part = self.parts.entry(sight.part).or_default();
            let has_room = part.len() < MAX_SIGHTS_OF_PART && self.sight_count < MAX_SIGHTS;
            match part.get_mut(&sight) {
                Some(entry) if entry.last_round == round => {}
                Some(entry) => {
                    entry.last_round = round;
                    entry.rounds += 1;
                }
                None if has_room => new_sights.push(sight),
                None => {}
            }
        }
        if new_sights.is_empty() {
            return;
        }
        let spot = Arc::new(make_spot());
        self.bytes += spot.size();
        self.sight_count += new_sights.len();
        for sight in new_sights {
            let entry = Entry {
                spot: Some(spot.clone()),
                rounds: 1,
                last_round: round,
            };
            self.parts[&sight.part].insert(sight, entry);
        }
        if self.bytes > MAX_BYTES {
            self.forget_commonest();
        }
    }

    /// Picks a part of the state and then one of its sights, both the likelier the rarer. So a part with
    /// thousands of sights, such as a position, does not crowd out one with a few.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<Arc<Spot>> {
        let rarest =
            |part: &IndexMap<Sight, Entry>| part.values().map(Entry::rarity).fold(0.0, f32::max);
        let part = weighted(self.parts.values().map(rarest), rng)?;
        let part = &mut self.parts[part];
        let index = weighted(part.values().map(Entry::rarity), rng)?;
        // This counts even if the round ends in a fault before it has seen anything.
        part[index].rounds += 1;
        part[index].spot.clone()
    }

    /// A line for each of the author's enums that has variants which no state has had.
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

    /// Keeps the spots of the rarest and newest sights, up to half the limit, but always at least one.
    fn forget_commonest(&mut self) {
        let entries = self.parts.values_mut().flat_map(|it| it.values_mut());
        let mut entries: Vec<&mut Entry> = entries.filter(|it| it.spot.is_some()).collect();
        let age = |entry: &Entry| entry.spot.as_ref().map(|it| it.route.frames);
        entries.sort_by(|a, b| a.rounds.cmp(&b.rounds).then(age(b).cmp(&age(a))));
        let mut kept = HashSet::new();
        self.bytes = 0;
        for entry in entries {
            let Some(spot) = &entry.spot else {
                continue;
            };
            if kept.contains(&Arc::as_ptr(spot)) {
                continue;
            }
            if kept.is_empty() || self.bytes + spot.size() <= MAX_BYTES / 2 {
                kept.insert(Arc::as_ptr(spot));
                self.bytes += spot.size();
            } else {
                entry.spot = None;
            }
        }
    }
}

impl Entry {
    fn rarity(&self) -> f32 {
        match self.spot {
            Some(_) => 1.0 / (self.rounds as f32).powi(2),
            None => 0.0,
        }
    }
}

impl Spot {
    pub fn at_origin(moment: Moment) -> Arc<Self> {
        let route = Route::new(Arc::new(moment.clone()));
        Arc::new(Self { moment, route })
    }

    /// Roughly the bytes that it keeps alive.
    fn size(&self) -> usize {
        let saves: usize = self.moment.saves.values().map(|it| it.len()).sum();
        size_of::<Self>() + self.moment.state.size() + self.route.origin.state.size() + saves
    }
}

/// The index of one of the weights, unless they are all zero.
fn weighted(weights: impl Iterator<Item = f32>, rng: &mut Rng) -> Option<usize> {
    let mut chosen = None;
    let mut total = 0.0;
    for (index, weight) in weights.enumerate() {
        total += weight;
        if weight > 0.0 && rng.chance(weight / total) {
            chosen = Some(index);
        }
    }
    chosen
}
