//! Follows fields and variants through the layouts that came between two others, for the sake of
//! renames that the source has since forgotten.

use std::collections::HashSet;

use crate::Layout;
use crate::layout::{Field, Kind, Names, Variant};
use crate::migrate::matching::{self, Member, names_of};
use crate::migrate::plan::Typed;

/// The fields or the variants that a type had in one layout.
pub(super) type Stage<'a, M> = (&'a Layout, &'a [M]);

/// What became of one old field or variant.
pub(super) struct Lineage<'a, M> {
    /// Its position among the old ones.
    pub position: usize,
    /// The last names that it had.
    pub names: &'a Names,
    /// Itself in each of the layouts that had it.
    pub stages: Vec<(&'a Layout, &'a M)>,
}

/// The lineage of each old member. One that a stage lacks lives on under its last name, unless
/// another has taken that.
pub(super) fn trace<'a, M: Member>(old: &'a [M], stages: &[Stage<'a, M>]) -> Vec<Lineage<'a, M>> {
    let mut lineages = Vec::new();
    for (position, member) in old.iter().enumerate() {
        lineages.push(Lineage {
            position,
            names: member.names(),
            stages: Vec::new(),
        });
    }
    for &(layout, members) in stages {
        let sources = matching::sources(&last_names(&lineages), &names_of(members));
        let mut continued = HashSet::new();
        let mut taken_names = HashSet::new();
        for (member, source) in members.iter().zip(sources) {
            let Some(source) = source else { continue };
            let lineage = &mut lineages[source];
            if continued.insert(lineage.position) {
                lineage.names = member.names();
                lineage.stages.push((layout, member));
                taken_names.insert(&lineage.names.name);
            }
        }
        lineages
            .retain(|it| continued.contains(&it.position) || !taken_names.contains(&it.names.name));
    }
    lineages
}

pub(super) fn last_names<'a, M>(lineages: &[Lineage<'a, M>]) -> Vec<&'a Names> {
    lineages.iter().map(|it| it.names).collect()
}

/// The struct in each of these types that has one.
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

/// The enum in each of these types that has one.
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

/// Whether something inside a type may have had another name in one of the stages.
pub(super) fn may_have_renames(ty: Typed, stages: &[Typed]) -> bool {
    let (layout, id) = innermost(ty);
    let has_names = matches!(layout[id].kind, Kind::Struct(_) | Kind::Enum(_));
    let differs = |&stage: &Typed| {
        let (other, other_id) = innermost(stage);
        other.facts(other_id).identity != layout.facts(id).identity
    };
    has_names && stages.iter().any(differs)
}

/// What is inside all of a type's containers and wrappers.
fn innermost((layout, mut id): Typed) -> Typed {
    while let Some(items) = layout[id].items() {
        id = items.item;
    }
    (layout, id)
}
