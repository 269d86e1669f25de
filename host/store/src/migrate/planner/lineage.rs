//! Follows fields and variants through the layouts that came between the old one and the new. The
//! author may have added a `#[live(was = …)]` and removed it again, so that only those layouts tell of
//! the rename.
//!
//! A *member* is a field or a variant. A member *continues* the earlier one whose values it takes.

use std::collections::HashSet;

use crate::Layout;
use crate::layout::{Field, Kind, Names, Variant};
use crate::migrate::matching::{self, Member, names_of};
use crate::migrate::plan::Typed;

/// One of the layouts in between, with the members that a type had in it.
pub(super) type Stage<'a, M> = (&'a Layout, &'a [M]);

/// What became of one old field or variant.
pub(super) struct Lineage<'a, M> {
    /// Its position among the old members.
    pub position: usize,
    /// Its names in the old layout.
    original_names: &'a Names,
    /// Its names in the latest layout that had it.
    pub names: &'a Names,
    /// The member as it was in each stage that had it.
    pub versions: Vec<(&'a Layout, &'a M)>,
    /// If it was merged into another old member, that member's position. Only variants can be merged.
    merged_into: Option<usize>,
}

impl<M: Member> Lineage<'_, M> {
    /// Whether it has ever been called `names.name`, or any name in `names.was`.
    fn was_ever(&self, names: &Names) -> bool {
        let later = self.versions.iter().map(|(_, member)| member.names());
        let mut all_versions = later.chain([self.original_names]);
        all_versions.any(|it| it.name == names.name || names.was.contains(&it.name))
    }
}

/// Follows each old member through the stages. A member that is missing from a stage keeps its latest
/// name, since a later layout may bring it back. But if another old member is renamed to that name, the
/// missing member is left out of the result.
pub(super) fn trace<'a, M: Member>(old: &'a [M], stages: &[Stage<'a, M>]) -> Vec<Lineage<'a, M>> {
    let mut lineages = Vec::new();
    for (position, member) in old.iter().enumerate() {
        lineages.push(Lineage {
            position,
            original_names: member.names(),
            names: member.names(),
            versions: Vec::new(),
            merged_into: None,
        });
    }
    for &(layout, members) in stages {
        let member_sources = sources(&lineages, members);
        note_merges(&mut lineages, members, &member_sources);
        let mut continued = HashSet::new();
        let mut taken_names = HashSet::new();
        for (member, source) in members.iter().zip(member_sources) {
            let Some(source) = source else { continue };
            let lineage = &mut lineages[source];
            // If several members continue one lineage, only the first counts.
            let is_first = continued.insert(lineage.position);
            if is_first {
                lineage.names = member.names();
                lineage.versions.push((layout, member));
                taken_names.insert(&lineage.names.name);
            }
        }
        // A lineage ends here if no member continues it, and another lineage now has its name.
        lineages
            .retain(|it| continued.contains(&it.position) || !taken_names.contains(&it.names.name));
    }
    lineages
}

/// Notes each lineage that is named in the `was` of a member that continues another lineage.
fn note_merges<M: Member>(lineages: &mut [Lineage<M>], members: &[M], sources: &[Option<usize>]) {
    for (member, &source) in members.iter().zip(sources) {
        let Some(source) = source else { continue };
        let survivor = lineages[source].position;
        for was in &member.names().was {
            let is_merged = |it: &&mut Lineage<M>| it.names.name == *was && it.position != survivor;
            if let Some(merged) = lineages.iter_mut().find(is_merged) {
                merged.merged_into = Some(survivor);
            }
        }
    }
}

/// For each new member, the index of the lineage that it continues, if any. Each lineage is first
/// matched by its latest name. If that fails, any earlier name will do, in case a rename was undone.
pub(super) fn sources<M: Member>(lineages: &[Lineage<M>], new: &[M]) -> Vec<Option<usize>> {
    let mut sources = matching::sources(&latest_names(lineages), &names_of(new));
    let used: HashSet<usize> = sources.iter().flatten().copied().collect();
    for (index, lineage) in lineages.iter().enumerate() {
        // A lineage with no `versions` has had only its original name, which was tried above.
        if used.contains(&index) || lineage.versions.is_empty() {
            continue;
        }
        let can_continue = |&position: &usize| {
            sources[position].is_none() && lineage.was_ever(new[position].names())
        };
        if let Some(position) = (0..new.len()).find(can_continue) {
            sources[position] = Some(index);
        }
    }
    sources
}

/// For each lineage of variants, the position of the new variant that continues it, if any.
pub(super) fn variant_targets(
    lineages: &[Lineage<Variant>],
    new: &[Variant],
) -> Vec<Option<usize>> {
    let mut targets = matching::variant_targets(&latest_names(lineages), &names_of(new));
    for (lineage, target) in lineages.iter().zip(&mut targets) {
        if target.is_none() {
            *target = new.iter().position(|it| lineage.was_ever(&it.names));
        }
    }
    // A merged variant goes wherever the variant that it was merged into goes. That one may have been
    // merged in turn, but no chain is longer than the list.
    let index_of = |position: usize| lineages.iter().position(|it| it.position == position);
    for index in 0..lineages.len() {
        let survivor_of = |&merged: &usize| index_of(lineages[merged].merged_into?);
        let mut chain = std::iter::successors(Some(index), survivor_of).take(lineages.len());
        targets[index] = chain.find_map(|it| targets[it]);
    }
    targets
}

fn latest_names<'a, M>(lineages: &[Lineage<'a, M>]) -> Vec<&'a Names> {
    lineages.iter().map(|it| it.names).collect()
}

/// A stage for each struct among `types`, looking inside containers. Other types are skipped.
pub(super) fn struct_stages<'a>(types: &[Typed<'a>]) -> Vec<Stage<'a, Field>> {
    let stage = |&ty: &Typed<'a>| {
        let (layout, id) = innermost(ty);
        match &layout[id].kind {
            Kind::Struct(fields) => Some((layout, &fields[..])),
            _ => None,
        }
    };
    types.iter().filter_map(stage).collect()
}

/// A stage for each enum among `types`, looking inside containers. Other types are skipped.
pub(super) fn enum_stages<'a>(types: &[Typed<'a>]) -> Vec<Stage<'a, Variant>> {
    let stage = |&ty: &Typed<'a>| {
        let (layout, id) = innermost(ty);
        match &layout[id].kind {
            Kind::Enum(kind) => Some((layout, &kind.variants[..])),
            _ => None,
        }
    };
    types.iter().filter_map(stage).collect()
}

/// Whether a member inside `ty` may have had another name in one of the layouts in between. `between`
/// has the type that stood in `ty`'s place in each of those layouts.
pub(super) fn may_have_renames(ty: Typed, between: &[Typed]) -> bool {
    let (layout, id) = innermost(ty);
    let has_names = matches!(layout[id].kind, Kind::Struct(_) | Kind::Enum(_));
    let differs = |&version: &Typed| {
        let (other, other_id) = innermost(version);
        other.facts(other_id).identity != layout.facts(id).identity
    };
    has_names && between.iter().any(differs)
}

/// The type that is left once every container is taken off. For `Vec<Option<Bat>>`, that is `Bat`.
fn innermost((layout, mut id): Typed) -> Typed {
    while let Some(items) = layout[id].items() {
        id = items.item;
    }
    (layout, id)
}
