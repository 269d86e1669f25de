//! Matches each new field, variant or static with its *source*: the old one whose value it takes.
//! Nothing is guessed, since a guess would turn a deleted `ammo` into a new `gold`.
//!
//! The author marks a rename with `#[live(was = "…")]`. So `was` lists a name's earlier names.

use std::collections::{HashMap, HashSet};

use crate::layout::{Field, Names, Variant};

/// Each name's position in its list.
type Positions<'a> = HashMap<&'a str, usize>;

/// For each new name, the position of the old name whose value it takes. `None` if it has no source.
///
/// A name that is in both lists keeps its value, unless a new `was` hands that value to another name,
/// as in a swap. A name that is only in `new` finds its source by its own `was`. Failing that, it takes
/// the value of a removed name whose `was` lists it, so undoing a rename also works.
pub fn sources(old: &[&Names], new: &[&Names]) -> Vec<Option<usize>> {
    let positions = positions_of(old);
    let new_positions = positions_of(new);
    let mut claims = claims_by_was(old, new, &positions);
    drop_needless_claims(&mut claims, old, &new_positions);
    undo_chains_of_renames(&mut claims, old, new, &positions, &new_positions);
    let taken: HashSet<usize> = claims.iter().flatten().copied().collect();

    // If an old name is gone, the author may have undone a rename. So its value is offered under each
    // of its earlier names.
    let mut by_earlier_name = HashMap::new();
    for (position, names) in old.iter().enumerate() {
        if !taken.contains(&position) && !new_positions.contains_key(&*names.name) {
            by_earlier_name.extend(names.was.iter().map(|was| (was.as_str(), position)));
        }
    }

    let mut sources = Vec::new();
    for (names, claim) in new.iter().zip(claims) {
        let name = names.name.as_str();
        let same_name = positions.get(name).filter(|it| !taken.contains(it));
        let undone_rename = by_earlier_name.get(name).copied();
        // A `was` comes first, then the same name, then a rename that was undone.
        let source = claim.or(same_name.copied()).or(undone_rename);
        sources.push(source);
    }
    sources
}

/// For each old variant, the position of the new variant that its values become.
///
/// Unlike a field, a new variant can have several sources: the old variant of the same name, and any
/// that it names with `was`.
pub fn variant_targets(old: &[&Names], new: &[&Names]) -> Vec<Option<usize>> {
    let mut targets = vec![None; old.len()];
    for (target, source) in sources(old, new).into_iter().enumerate() {
        // If several new variants have the same source, the first of them gets the source's values.
        if let Some(source) = source
            && targets[source].is_none()
        {
            targets[source] = Some(target);
        }
    }
    for (names, target) in old.iter().zip(&mut targets) {
        if target.is_none() {
            *target = new.iter().position(|it| it.was.contains(&names.name));
        }
    }
    targets
}

/// Adds claims that undo renames in which one name took over another's name.
///
/// Say that `speed` was renamed to `walk`, and `boost` to `speed`. If the new names are `speed` and
/// `boost` again, then `speed` must take the value of `walk`, and not keep its own.
fn undo_chains_of_renames(
    claims: &mut [Option<usize>],
    old: &[&Names],
    new: &[&Names],
    old_positions: &Positions,
    new_positions: &Positions,
) {
    // Finds the new name that an old value had before its rename. A new name with a `was` of its own
    // is no undoing.
    let former_owner = |value: usize| {
        let mut former = old[value]
            .was
            .iter()
            .filter_map(|it| new_positions.get(it.as_str()));
        former.find(|&&owner| new[owner].was.is_empty()).copied()
    };
    let is_gone = |&value: &usize| !new_positions.contains_key(old[value].name.as_str());
    let claimed: HashSet<usize> = claims.iter().flatten().copied().collect();
    for first in (0..old.len()).filter(is_gone) {
        // Each link is a new name and the value that goes back to it. That name's present value is next.
        let mut chain = Vec::new();
        let mut next = Some(first);
        while let Some(value) = next
            && !claimed.contains(&value)
            && chain.len() < old.len()
            && let Some(owner) = former_owner(value)
        {
            chain.push((owner, value));
            next = old_positions.get(new[owner].name.as_str()).copied();
        }
        // The chain counts only if it ends at a name that has no present value to lose.
        if next.is_none() && chain.len() > 1 {
            for (owner, value) in chain {
                claims[owner] = Some(value);
            }
        }
    }
}

fn positions_of<'a>(all: &[&'a Names]) -> Positions<'a> {
    all.iter().map(|it| it.name.as_str()).zip(0..).collect()
}

/// For each new name, its *claim*: the position of the old name whose value it takes with `was`.
fn claims_by_was(old: &[&Names], new: &[&Names], positions: &Positions) -> Vec<Option<usize>> {
    let position = |name: &str| positions.get(name).copied();
    let claim = |names: &&Names| {
        // A `was` that the old layout had too is ignored, since that rename has already been applied.
        let applied: &[String] = match position(&names.name) {
            Some(own) => &old[own].was,
            None => &[],
        };
        let mut unapplied = names.was.iter().filter(|was| !applied.contains(was));
        unapplied.find_map(|was| position(was))
    };
    new.iter().map(claim).collect()
}

/// Drops the claim of each name that can keep its own value instead. A name can do so if it is in both
/// lists and no other name claims its value. In a swap both values are claimed, so both claims stand.
fn drop_needless_claims(claims: &mut [Option<usize>], old: &[&Names], new_positions: &Positions) {
    // For each old value, how many names claim it.
    let mut claim_counts = vec![0; old.len()];
    for &claimed in claims.iter().flatten() {
        claim_counts[claimed] += 1;
    }
    let mut unclaimed: Vec<usize> = (0..old.len()).filter(|&it| claim_counts[it] == 0).collect();
    while let Some(value) = unclaimed.pop() {
        // A value's *owner* is the new name that equals the value's old name. Nothing else claims this
        // value, so its owner keeps it and gives up any claim on another.
        let Some(&owner) = new_positions.get(old[value].name.as_str()) else {
            continue;
        };
        let Some(released) = claims[owner].take() else {
            continue;
        };
        // If nothing else claims the released value, that value's owner can keep it in turn.
        claim_counts[released] -= 1;
        if claim_counts[released] == 0 {
            unclaimed.push(released);
        }
    }
}

/// For each new position, whether the field or variant there has moved. It reports the fewest moves
/// that explain the new order.
pub fn moved(sources: &[Option<usize>]) -> Vec<bool> {
    // The members that did not move are a longest increasing subsequence of `sources`. That
    // subsequence is found by patience sorting.
    //
    // `ends[n]` is the last position in the best subsequence of length n + 1 that has been found so far.
    // The best is the one whose last source is lowest, since that is the easiest to extend.
    let mut ends: Vec<usize> = Vec::new();
    // For each position, the one before it in its subsequence.
    let mut previous = vec![None; sources.len()];
    for at in (0..sources.len()).filter(|&at| sources[at].is_some()) {
        // The length of the longest subsequence that this source can extend.
        let length = ends.partition_point(|&end| sources[end] <= sources[at]);
        if length > 0 {
            previous[at] = Some(ends[length - 1]);
        }
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    // Mark every member that has a source as moved. Then walk back along the longest subsequence, and
    // clear its members' marks.
    let mut moved: Vec<_> = sources.iter().map(Option::is_some).collect();
    let mut unmoved = ends.last().copied();
    while let Some(at) = unmoved {
        moved[at] = false;
        unmoved = previous[at];
    }
    moved
}

/// A field or a variant.
pub trait Member {
    /// What it is called.
    fn names(&self) -> &Names;
}

impl Member for Field {
    fn names(&self) -> &Names {
        &self.names
    }
}

impl Member for Variant {
    fn names(&self) -> &Names {
        &self.names
    }
}

/// The names of some fields or variants, for [`sources`].
pub fn names_of<'a, M: Member + 'a>(members: impl IntoIterator<Item = &'a M>) -> Vec<&'a Names> {
    members.into_iter().map(Member::names).collect()
}
