//! Decides which old field, variant or static each new one continues. Nothing is guessed: a guess
//! would turn a deleted `ammo` into a new `gold`.

use std::collections::{HashMap, HashSet};

use crate::layout::Names;

/// For each new name, the position of the old one whose value it takes.
///
/// A name that both have continues itself, unless a new `was` hands it to another, as in a swap.
/// Otherwise `was` decides, in either direction, so that undoing a rename works too.
pub fn sources<'a>(
    old: impl Iterator<Item = &'a Names>,
    new: impl Iterator<Item = &'a Names>,
) -> Vec<Option<usize>> {
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    let positions: HashMap<&str, usize> = old.iter().map(|it| &*it.name).zip(0..).collect();
    let named = |name: &str| positions.get(name).copied();

    // A `was` that the old layout already had has done its work.
    let claim = |names: &Names| {
        let done = named(&names.name).map_or(&[][..], |at| &old[at].was);
        let mut unseen = names.was.iter().filter(|was| !done.contains(was));
        unseen.find_map(|was| named(was))
    };
    let claims: Vec<_> = new.iter().map(|names| claim(names)).collect();

    // A claim stands if the claimant is a new name, or if its own old value is claimed in turn.
    let claimed: HashSet<_> = claims.iter().flatten().copied().collect();
    let stands = |names: &Names| named(&names.name).is_none_or(|own| claimed.contains(&own));
    let claims = claims.into_iter().zip(&new);
    let claims: Vec<_> = claims
        .map(|(it, names)| it.filter(|_| stands(names)))
        .collect();
    let taken: HashSet<_> = claims.iter().flatten().copied().collect();

    let still_there: HashSet<&str> = new.iter().map(|it| &*it.name).collect();
    let gone =
        (0..old.len()).filter(|at| !taken.contains(at) && !still_there.contains(&*old[*at].name));
    let earlier = gone.flat_map(|at| old[at].was.iter().map(move |was| (was.as_str(), at)));
    let earlier: HashMap<_, _> = earlier.collect();

    let source = |(claim, names): (Option<usize>, &Names)| {
        let own = named(&names.name).filter(|own| !taken.contains(own));
        claim.or(own).or(earlier.get(&*names.name).copied())
    };
    claims.into_iter().zip(new).map(source).collect()
}

/// Which of the matched parts moved: as few as will explain the new order.
pub fn moved(sources: &[Option<usize>]) -> Vec<bool> {
    // The rest are a longest increasing subsequence. `ends[n]` ends the best one of length n + 1.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; sources.len()];
    for at in (0..sources.len()).filter(|&at| sources[at].is_some()) {
        let length = ends.partition_point(|&end| sources[end] <= sources[at]);
        previous[at] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut moved: Vec<_> = sources.iter().map(Option::is_some).collect();
    for at in std::iter::successors(ends.last().copied(), |&at| previous[at]) {
        moved[at] = false;
    }
    moved
}
