//! All that has been seen, and the states to return to.
//!
//! Each round has a rare sight as its *theme*, such as "`depth` is 2". While that holds, the atlas also
//! notes each position that the round gets to. Later rounds with that theme go on from there, so they
//! cover the second floor though its positions are those of the first.

use std::collections::HashSet;
use std::sync::Arc;

use kit::Rng;
use kit::collections::IndexMap;
use store::Layout;
use store::layout::{Kind, TypeId};

use super::script::Spot;
use super::sights::{Sight, Sights};

/// When the spots take more bytes than this, those with the commonest sights are forgotten.
const MAX_BYTES: usize = 192 << 20;

/// The most sights, and the most positions under all the themes. More are not noted.
const MAX_SIGHTS: usize = 200_000;

#[derive(Default)]
pub struct Atlas {
    /// The sights of each part of the state.
    parts: IndexMap<u64, Seen>,
    /// For each theme, the positions that have been seen while it held.
    themes: IndexMap<Sight, Seen>,
    sight_count: usize,
    position_count: usize,
    variants: HashSet<(TypeId, u64)>,
    /// At least the bytes that the spots take.
    bytes: usize,
    rounds: u64,
}

/// Some sights that have been seen.
#[derive(Default)]
struct Seen(IndexMap<Sight, Entry>);

struct Entry {
    /// Where it was first seen, unless that spot has been forgotten.
    spot: Option<Arc<Spot>>,
    /// In how many rounds it has been seen.
    rounds: u32,
    last_round: u64,
}

/// What the atlas knows a round by.
#[derive(Clone, Copy)]
pub struct Ticket {
    round: u64,
    theme: Option<Sight>,
}

impl Atlas {
    pub fn sight_count(&self) -> usize {
        self.sight_count
    }

    /// For a round with no theme.
    pub fn begin_round(&mut self) -> Ticket {
        self.rounds += 1;
        Ticket {
            round: self.rounds,
            theme: None,
        }
    }

    /// Picks a part of the state, one of its sights as the theme, and a spot with that sight. Each is
    /// the likelier the rarer it is. A part with few sights, such as a level's number, is likelier
    /// than one with thousands.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<(Arc<Spot>, Ticket)> {
        let promise = |part: &Seen| part.rarest() / part.0.len() as f32;
        let part = weighted(self.parts.values().map(promise), rng)?;
        let (theme, first_spot) = self.parts[part].pick(rng)?;
        let further = self.themes.get_mut(&theme).and_then(|it| it.pick(rng));
        let ticket = Ticket {
            theme: Some(theme),
            ..self.begin_round()
        };
        Some((further.map_or(first_spot, |(_, spot)| spot), ticket))
    }

    /// Notes what a state shows. If any of that is new, `make_spot` is called and its spot is kept.
    /// Returns whether it was.
    pub fn note(
        &mut self,
        sights: &Sights,
        ticket: Ticket,
        make_spot: impl FnOnce() -> Spot,
    ) -> bool {
        self.variants.extend(&sights.variants);
        let mut new_sights = Vec::new();
        let mut theme = None;
        for sight in sights.iter() {
            let is_new = self
                .parts
                .entry(sight.part)
                .or_default()
                .count(sight, ticket);
            if is_new && self.sight_count < MAX_SIGHTS {
                new_sights.push(sight);
            }
            if ticket.theme == Some(sight) {
                theme = ticket.theme;
            }
        }
        let mut new_positions = Vec::new();
        if let Some(theme) = theme {
            let seen = self.themes.entry(theme).or_default();
            for &position in &sights.positions {
                if seen.count(position, ticket) && self.position_count < MAX_SIGHTS {
                    new_positions.push((theme, position));
                }
            }
        }
        if new_sights.is_empty() && new_positions.is_empty() {
            return false;
        }

        let spot = Arc::new(make_spot());
        self.bytes += spot.size();
        self.sight_count += new_sights.len();
        self.position_count += new_positions.len();
        for sight in new_sights {
            self.parts[&sight.part].add(sight, &spot, ticket);
        }
        for (theme, position) in new_positions {
            self.themes[&theme].add(position, &spot, ticket);
        }
        if self.bytes > MAX_BYTES {
            self.forget_commonest();
        }
        true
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

    /// Keeps spots up to half the limit, but always at least one. Those of the parts go before those of
    /// the themes, and within each the rarest and then the latest go first.
    fn forget_commonest(&mut self) {
        let mut kept = HashSet::new();
        self.bytes = 0;
        for all in [
            Vec::from_iter(self.parts.values_mut()),
            Vec::from_iter(self.themes.values_mut()),
        ] {
            let mut entries: Vec<&mut Entry> =
                all.into_iter().flat_map(|it| it.0.values_mut()).collect();
            entries.sort_by_key(|it| (it.rounds, std::cmp::Reverse(it.last_round)));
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
}

impl Seen {
    /// Counts a sight once for each round. Returns whether it has never been seen.
    fn count(&mut self, sight: Sight, ticket: Ticket) -> bool {
        let Some(entry) = self.0.get_mut(&sight) else {
            return true;
        };
        if entry.last_round != ticket.round {
            entry.last_round = ticket.round;
            entry.rounds += 1;
        }
        false
    }

    fn add(&mut self, sight: Sight, spot: &Arc<Spot>, ticket: Ticket) {
        let entry = Entry {
            spot: Some(spot.clone()),
            rounds: 1,
            last_round: ticket.round,
        };
        self.0.insert(sight, entry);
    }

    fn rarest(&self) -> f32 {
        self.0.values().map(Entry::rarity).fold(0.0, f32::max)
    }

    fn pick(&mut self, rng: &mut Rng) -> Option<(Sight, Arc<Spot>)> {
        let index = weighted(self.0.values().map(|it| it.rarity().powi(2)), rng)?;
        let (sight, entry) = self.0.get_index_mut(index)?;
        // This counts even if the round ends in a fault before it has seen anything.
        entry.rounds += 1;
        Some((*sight, entry.spot.clone()?))
    }
}

impl Entry {
    fn rarity(&self) -> f32 {
        match self.spot {
            Some(_) => 1.0 / self.rounds as f32,
            None => 0.0,
        }
    }
}

/// The index of one of the weights, unless they are all zero.
fn weighted(weights: impl Iterator<Item = f32>, rng: &mut Rng) -> Option<usize> {
    let mut chosen = None;
    let mut total = 0.0;
    for (index, weight) in weights.enumerate() {
        if weight > 0.0 {
            total += weight;
            if rng.chance(weight / total) {
                chosen = Some(index);
            }
        }
    }
    chosen
}
