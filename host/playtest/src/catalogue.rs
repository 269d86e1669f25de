//! A catalogue lists the sights that a playtest has seen, each with a spot.
//!
//! A *sight* is one fact about a state, such as "`screen` is `Options`". Its *part* is the value that
//! the fact is about, here `screen`. Its *spot* is a state in which the fact was true. A *round* is a
//! short spell of play, which begins at a spot.

use std::collections::HashSet;
use std::sync::Arc;

use kit::Rng;
use store::MIB;

use crate::script::Spot;
use crate::sights::{QuickMap, Sight};

/// When the spots take more bytes than this, those with the commonest sights are forgotten.
const MAX_BYTES: usize = 96 * MIB;

/// The catalogue is full once it has this many sights.
const MAX_SIGHTS: usize = 200_000;

#[derive(Default)]
pub struct Catalogue {
    /// The sights of each part of the state, by [`Sight::part`].
    parts: QuickMap<u64, QuickMap<Sight, Entry>>,
    sight_count: usize,
    /// An estimate of the bytes that the spots take, which errs on the high side.
    bytes: usize,
}

struct Entry {
    /// Where the sight was first seen, or `None` if that spot has been forgotten.
    spot: Option<Arc<Spot>>,
    /// How many rounds have seen the sight, plus how often it has been picked.
    times_seen: u32,
    /// The number of the last round that saw it.
    last_round: u64,
}

impl Catalogue {
    pub fn sight_count(&self) -> usize {
        self.sight_count
    }

    /// Notes that this round has seen these sights. A known sight is counted at most once in a round.
    /// Returns the new sights, for the caller to pass to [`Self::add`]. A full catalogue returns none.
    pub fn note_seen(&mut self, sights: impl Iterator<Item = Sight>, round: u64) -> Vec<Sight> {
        let mut new = Vec::new();
        for sight in sights {
            let part = self.parts.get_mut(&sight.part);
            match part.and_then(|it| it.get_mut(&sight)) {
                Some(entry) if entry.last_round != round => {
                    entry.last_round = round;
                    entry.times_seen += 1;
                }
                None if self.sight_count < MAX_SIGHTS => new.push(sight),
                // It has been counted in this round already, or there is no room for it.
                _ => {}
            }
        }
        new
    }

    /// Adds new sights, all of which were first seen at `spot`.
    pub fn add(&mut self, sights: &[Sight], spot: &Arc<Spot>, round: u64) {
        if sights.is_empty() {
            return;
        }
        for &sight in sights {
            let entry = Entry {
                spot: Some(spot.clone()),
                times_seen: 1,
                last_round: round,
            };
            let part = self.parts.entry(sight.part).or_default();
            part.insert(sight, entry);
        }
        self.sight_count += sights.len();
        self.bytes += spot.size();
        if self.bytes > MAX_BYTES {
            self.forget_commonest();
        }
    }

    /// Picks a part of the state, and then the spot of one of that part's sights. Both picks favour
    /// rare sights. A part with few sights, such as a level's number, is likelier than one with
    /// thousands.
    pub fn pick_by_part(&mut self, rng: &mut Rng) -> Option<Arc<Spot>> {
        let weight_of = |part: &&mut QuickMap<Sight, Entry>| {
            let rarest = part.values().map(Entry::rarity).fold(0.0, f32::max);
            rarest / part.len() as f32
        };
        let part = weighted(self.parts.values_mut(), weight_of, rng)?;
        pick_among(part.values_mut(), rng)
    }

    /// Picks among all the sights, whatever their part, and returns the picked sight's spot. The pick
    /// favours rare sights. It usually falls on a position, since most sights are positions.
    pub fn pick_by_sight(&mut self, rng: &mut Rng) -> Option<Arc<Spot>> {
        pick_among(self.parts.values_mut().flat_map(|it| it.values_mut()), rng)
    }

    /// Forgets spots until they take at most half of [`MAX_BYTES`], but always keeps one. The rarest
    /// sights keep their spots. Between equally rare sights, the one seen more recently is preferred.
    fn forget_commonest(&mut self) {
        let entries = self.parts.values_mut().flat_map(|it| it.values_mut());
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|it| (it.times_seen, std::cmp::Reverse(it.last_round)));
        // Several sights may share a spot, which must be counted only once.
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
    /// This is 1 for a sight that only one round has seen, and falls towards 0 as more rounds see it.
    /// A sight with no spot gets 0, so that it is never picked.
    fn rarity(&self) -> f32 {
        match self.spot {
            Some(_) => 1.0 / self.times_seen as f32,
            None => 0.0,
        }
    }
}

fn pick_among<'a>(
    entries: impl Iterator<Item = &'a mut Entry>,
    rng: &mut Rng,
) -> Option<Arc<Spot>> {
    // Cubing the rarity favours the rarest sights all the more.
    let entry = weighted(entries, |it| it.rarity().powi(3), rng)?;
    // Being picked counts as being seen. Otherwise, if the game always faulted straight after starting
    // from this spot, the sight would stay rare and be picked again and again.
    entry.times_seen += 1;
    entry.spot.clone()
}

/// Picks an item at random, with a chance in proportion to its weight. Returns `None` if all the
/// weights are zero. This is reservoir sampling, which takes only one pass.
fn weighted<T>(
    items: impl Iterator<Item = T>,
    weight_of: impl Fn(&T) -> f32,
    rng: &mut Rng,
) -> Option<T> {
    let mut chosen = None;
    let mut total = 0.0;
    for item in items {
        let weight = weight_of(&item);
        if weight > 0.0 {
            total += weight;
            if rng.chance(weight / total) {
                chosen = Some(item);
            }
        }
    }
    chosen
}
