//! Follows fields and variants through the layouts that came between the old one and the new. Those
//! layouts may know of a rename whose `was` the author has since removed.

use std::collections::HashSet;

use crate::Layout;
use crate::layout::{Field, Kind, Names, Variant};
use crate::migrate::matching::{self, Member, names_of};
use crate::migrate::plan::Typed;

/// The *members* (fields or variants) that a type had in one of the layouts in between.
pub(super) type Stage<'a, M> = (&'a Layout, &'a [M]);

/// What became of one old field or variant.
pub(super) struct Lineage<'a, M> {
    /// Its position among the old ones.
    pub position: usize,
    /// The names that it had at first.
    first_names: &'a Names,
    /// The last names that it had.
    pub names: &'a Names,
    /// The field or variant as it was in each layout that had it.
    pub stages: Vec<(&'a Layout, &'a M)>,
}

impl<M: Member> Lineage<'_, M> {
    /// Whether it has ever been called `names.name`, or any name in `names.was`.
    fn was_ever(&self, names: &Names) -> bool {
        let later = self.stages.iter().map(|(_, member)| member.names());
        let mut all_versions = later.chain([self.first_names]);
        all_versions.any(|it| it.name == names.name || names.was.contains(&it.name))
    }
}

/// The lineage of each old member. A member that a stage lacks lives on under its last name, unless
/// another member has taken that name.
pub(super) fn trace<'a, M: Member>(old: &'a [M], stages: &[Stage<'a, M>]) -> Vec<Lineage<'a, M>> {
    let mut lineages = Vec::new();
    for (position, member) in old.iter().enumerate() {
        lineages.push(Lineage {
            position,
            first_names: member.names(),
            names: member.names(),
            stages: Vec::new(),
        });
    }
    for &(layout, members) in stages {
        let member_sources = sources(&lineages, members);
        let mut continued = HashSet::new();
        let mut taken_names = HashSet::new();
        for (member, source) in members.iter().zip(member_sources) {
            let Some(source) = source else { continue };
            let lineage = &mut lineages[source];
            // If several members continue one lineage, only the first counts.
            let is_first = continued.insert(lineage.position);
            if is_first {
                lineage.names = member.names();
                lineage.stages.push((layout, member));
                taken_names.insert(&lineage.names.name);
            }
        }
        // A lineage ends here if no member continues it, and another lineage now has its name.
        lineages
            .retain(|it| continued.contains(&it.position) || !taken_names.contains(&it.names.name));
    }
    lineages
}

/// For each new member, the index of the lineage that it continues. Last names are matched first. A
/// lineage that is left over then matches by any name that it has had, in case a rename was undone.
pub(super) fn sources<M: Member>(lineages: &[Lineage<M>], new: &[M]) -> Vec<Option<usize>> {
    let mut sources = matching::sources(&last_names(lineages), &names_of(new));
    let used: HashSet<usize> = sources.iter().flatten().copied().collect();
    for (index, lineage) in lineages.iter().enumerate() {
        // A lineage with no stages has had only one name, which has been tried already.
        if used.contains(&index) || lineage.stages.is_empty() {
            continue;
        }
        let continues_it = |&at: &usize| sources[at].is_none() && lineage.was_ever(new[at].names());
        if let Some(position) = (0..new.len()).find(continues_it) {
            sources[position] = Some(index);
        }
    }
    sources
}

/// For each lineage of variants, the new variant that its values become.
pub(super) fn variant_targets(
    lineages: &[Lineage<Variant>],
    new: &[Variant],
) -> Vec<Option<usize>> {
    let mut targets = matching::variant_targets(&last_names(lineages), &names_of(new));
    for (lineage, target) in lineages.iter().zip(&mut targets) {
        if target.is_none() {
            *target = new.iter().position(|it| lineage.was_ever(&it.names));
        }
    }
    targets
}

fn last_names<'a, M>(lineages: &[Lineage<'a, M>]) -> Vec<&'a Names> {
    lineages.iter().map(|it| it.names).collect()
}

/// The fields of each of these types that is a struct, or a container of structs.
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

/// The variants of each of these types that is an enum, or a container of enums.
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
