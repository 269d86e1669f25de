//! Plans the steps that migrate an enum.
//!
//! A new variant *continues* an old one if it takes that variant's values. An old variant's *lineage* is
//! what became of it in each *stage*, which is a layout that came between the old one and the new.

use super::lineage::{self, Lineage};
use super::{Anchor, Place, Planner, suspicions};
use crate::layout::{Enum, TypeId, Variant};
use crate::migrate::matching;
use crate::migrate::notes::{Effect, Note};
use crate::migrate::plan::Step;

impl<'a> Planner<'a> {
    /// The step that gives each old variant's values to the variant that continues it. `ty` is the
    /// new enum's type.
    pub(super) fn variants(
        &mut self,
        was: &'a Enum,
        now: &'a Enum,
        ty: TypeId,
        at: &Place<'a>,
    ) -> Step<'a> {
        let lineages = lineage::trace(&was.variants, &lineage::enum_stages(&at.between));
        // For each lineage, the position of the new variant that continues it, if any.
        let targets = lineage::variant_targets(&lineages, &now.variants);
        // For each new variant, the old ones that become it.
        let mut sources: Vec<Vec<&Lineage<Variant>>> = vec![Vec::new(); now.variants.len()];
        for (lineage, target) in lineages.iter().zip(targets) {
            if let Some(target) = target {
                sources[target].push(lineage);
            }
        }
        // If several old variants become one, only the first counts in working out which variants have
        // changed their position.
        let first_source = |all: &Vec<&Lineage<Variant>>| all.first().map(|it| it.position);
        let first_sources: Vec<_> = sources.iter().map(first_source).collect();
        let moved = matching::moved(&first_sources);

        // The steps for each old variant. They stay `None` if no new variant continues it.
        let mut arms: Vec<Option<Vec<Step>>> = was.variants.iter().map(|_| None).collect();
        let mut added = Vec::new();
        for (position, variant) in now.variants.iter().enumerate() {
            let own_sources = &sources[position];
            let name = &variant.names.name;
            let path = at.path.field(name);
            if own_sources.is_empty() {
                let change = "added as a variant";
                self.notes().always(&path, change, Effect::Harmless);
                added.push(variant);
            }
            for lineage in own_sources {
                let old = &was.variants[lineage.position];
                let old_name = &old.names.name;
                let inside = at.clone().named(old_name, name);
                if own_sources.len() == 1 {
                    self.note_match(old_name, name, moved[position], &inside);
                } else if old_name != name {
                    let change = format!("has taken in what was `{old_name}`");
                    self.notes().always(&path, change, Effect::Altered);
                }
                arms[lineage.position] = Some(self.variant(old, lineage, variant, ty, inside));
            }
        }

        // As in a `match`, there is an arm for every old variant, including those that were removed.
        let mut tagged_arms = Vec::new();
        for (variant, steps) in was.variants.iter().zip(arms) {
            let steps = steps.unwrap_or_else(|| vec![self.removed_variant(variant, &added, at)]);
            tagged_arms.push((variant.tag, steps));
        }
        tagged_arms.sort_by_key(|&(tag, _)| tag);
        Step::Switch {
            from: at.from,
            tag_size: was.tag_size,
            arms: tagged_arms,
        }
    }

    /// Steps from an old variant to a new one. `ty` is the new enum's type.
    fn variant(
        &mut self,
        old: &'a Variant,
        lineage: &Lineage<'a, Variant>,
        new: &'a Variant,
        ty: TypeId,
        at: Place<'a>,
    ) -> Vec<Step<'a>> {
        // A variant's fields are not always there, since the enum may change to another variant.
        let at = at.loosened(Anchor::Optional);
        let stages = lineage.versions.iter();
        let stages: Vec<_> = stages
            .map(|&(layout, variant)| (layout, &variant.fields[..]))
            .collect();
        // First write the new variant with its starting values, and then migrate the fields over those.
        let fresh = self.new.fresh_variant(ty, new);
        let mut steps = vec![Step::write(at.to, (self.new, ty), fresh)];
        steps.extend(self.fields(&old.fields, &stages, &new.fields, &at));
        steps
    }

    /// The step for a variant that has gone. If one of the `added` variants has the same number of
    /// fields, the note suggests that this was a rename.
    fn removed_variant(&mut self, old: &Variant, added: &[&Variant], at: &Place) -> Step<'a> {
        let name = &old.names.name;
        let path = at.path.field(name);
        let if_unused = Note::new(path.clone(), "removed as a variant", Effect::Altered);
        let change = "removed as a variant; each value of this variant has its default now";
        let mut if_used = Note::new(path, change, Effect::Lost);
        if_used.advice = Some(format!(
            "undo the edit, or add `#[live(was = {name:?})]` to the variant that replaces it"
        ));
        // Which note is reported depends on whether the migration meets a value of this variant.
        let note = self.notes().either(if_unused, if_used);
        if let Some(new) = added.iter().find(|it| it.fields.len() == old.fields.len()) {
            let advice = suspicions::advice_to_add_was(name, &new.names.name);
            self.notes().advise(note, advice);
        }
        Step::Lose(note)
    }
}
