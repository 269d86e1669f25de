//! Plans the steps for the fields of a struct or a variant. A new field *continues* an old one if it
//! takes that field's value. `was` is the attribute `#[live(was = …)]`, which lists earlier names.
//!
//! An old field that no new one continues is *kept aside*, so that a later migration can bring it back.

use super::lineage::{self, Stage};
use super::suspicions::UnmatchedField;
use super::{Anchor, Place, Planner};
use crate::layout::{Field, Kind};
use crate::migrate::Owner;
use crate::migrate::convertible::is_convertible;
use crate::migrate::matching;
use crate::migrate::notes::{Effect, Note, NoteId};
use crate::migrate::plan::{Keep, Step};
use crate::migrate::run::{self, Operand};
use crate::{Path, Value};

const ADDED: &str = "added, with its default";
const RETURNED: &str = "returned, with the value that was kept aside";

impl<'a> Planner<'a> {
    /// Plans the steps from one list of fields to another. Other layouts may have come between the old
    /// one and the new, and `stages` has the type's fields in each of those.
    pub(super) fn fields(
        &mut self,
        old: &'a [Field],
        stages: &[Stage<'a, Field>],
        new: &'a [Field],
        at: &Place<'a>,
    ) -> Vec<Step<'a>> {
        // A lineage follows one old field through the stages. For each new field, `sources` has the index
        // of the lineage that it continues, if any.
        let lineages = lineage::trace(old, stages);
        let sources = lineage::sources(&lineages, new);
        let moved = matching::moved(&sources);

        let mut steps = Vec::new();
        let mut is_used = vec![false; old.len()];
        let mut added = Vec::new();
        for (position, field) in new.iter().enumerate() {
            let name = &field.names.name;
            let mut names = all_names(field, stages);
            let Some(source) = sources[position] else {
                // This field continues no old one, but a value may have been kept aside for it.
                let path = at.path.field(name);
                if let Some(kept) = self.find_kept(&names, field, at) {
                    steps.push(self.bring_back(kept, field, ADDED, at));
                } else {
                    self.notes().always(&path, ADDED, Effect::Harmless);
                    added.push(UnmatchedField {
                        path,
                        name,
                        ty: (self.new, field.ty),
                        position,
                    });
                }
                continue;
            };
            let lineage = &lineages[source];
            is_used[lineage.position] = true;
            let old_field = &old[lineage.position];
            let mut inside = at.inside(old_field.offset, field.offset);
            inside = inside.named(&old_field.names.name, name);
            // The types that this field had in the layouts between.
            let versions = lineage.versions.iter();
            inside.between = versions
                .map(|&(layout, version)| (layout, version.ty))
                .collect();
            self.note_match(&old_field.names.name, name, moved[position], &inside);

            if !is_convertible((at.old, old_field.ty), (self.new, field.ty)) {
                names.push(&old_field.names.name);
                let kept = self.find_kept(&names, field, at);
                steps.extend(self.retyped_field(old_field, field, kept, at, &inside));
                continue;
            }
            for step in self.field(old_field, field, &inside) {
                append(&mut steps, step);
            }
            if let Some(step) = self.late_rename(old_field, field, at) {
                steps.push(step);
            }
        }

        // The old fields that no new one continues are set aside.
        let mut removed = Vec::new();
        for (position, field) in old.iter().enumerate() {
            if is_used[position] {
                continue;
            }
            let name = &field.names.name;
            let path = at.path.field(name);
            let change = format!("removed; its value {}", self.fate(at));
            let note = self.notes().removal(&path, &change, Effect::SetAside);
            steps.push(self.keep(field, path.clone(), Some(note), at));
            let unmatched = UnmatchedField {
                path,
                name,
                ty: (at.old, field.ty),
                position,
            };
            removed.push((unmatched, note));
        }
        self.unmatched.add(added, removed, &mut self.plan.notes);
        steps
    }

    /// Plans the steps for one field. In the live state, a field that still holds its old default takes
    /// the new default.
    fn field(&mut self, old: &Field, new: &Field, at: &Place<'a>) -> Vec<Step<'a>> {
        let steps = self.value(old.ty, new.ty, at);
        let has_default = old.default.is_some() || new.default.is_some();
        if self.is_for_player() || !has_default {
            return steps;
        }
        let old_default = at.old.fresh_field(old);
        let new_default = self.new.fresh_field(new);
        let source = Operand {
            offset: at.from,
            ty: (at.old, old.ty),
            image: &old_default,
        };
        let destination = Operand {
            offset: at.to,
            ty: (self.new, new.ty),
            image: &new_default,
        };
        if self.is_same_default(&steps, source, destination) {
            return steps;
        }
        let note = |change, effect| Note::new(at.path.clone(), change, effect);
        let stays = "has a new default, but keeps the value that it was given";
        let follows = "held its old default, so takes the new one";
        let note_id = self.notes().either(
            note(stays, Effect::Redeclared),
            note(follows, Effect::Altered),
        );
        vec![Step::IfEqual {
            from: at.from,
            ty: (at.old, old.ty),
            value: old_default,
            then: vec![
                Step::write(at.to, (self.new, new.ty), new_default),
                Step::Count(note_id),
            ],
            otherwise: steps,
        }]
    }

    /// Whether the steps would turn the old default into the new one anyway.
    fn is_same_default(&self, steps: &[Step], old: Operand, new: Operand) -> bool {
        let (old_layout, old_ty) = old.ty;
        let (new_layout, new_ty) = new.ty;
        let now = Value::new(new_layout, new_ty, new.image);
        // The steps for a value with a heap may call a routine that is still being planned. That routine
        // is empty, so a dry run would give a wrong result. Such defaults are first compared as JSON.
        if old_layout.facts(old_ty).has_heap
            && Value::new(old_layout, old_ty, old.image).json() == now.json()
        {
            return true;
        }
        let migrated = run::dry_run(&self.plan, steps, old, new);
        migrated.is_some_and(|image| now.equals(Value::new(new_layout, new_ty, &image)))
    }

    /// Plans the steps for a field whose value does not convert to its new type. `kept` is the index of a
    /// kept field that does convert, if there is one. `at` is the place of the struct or variant, and
    /// `inside` is the place of the field.
    fn retyped_field(
        &mut self,
        old: &Field,
        new: &Field,
        kept: Option<usize>,
        at: &Place<'a>,
        inside: &Place<'a>,
    ) -> Vec<Step<'a>> {
        let old_type = at.old.type_name(old.ty);
        let new_type = self.new.type_name(new.ty);
        let fate = self.fate(at);
        let mut steps = Vec::new();
        let change;
        let effect;
        if let Kind::Serde {} = at.old[old.ty].kind {
            let note = "could not be read from its serde value, so has its default";
            let partial_note = "lost fields of its serde value that the new type does not have";
            let partial = self.notes().loss(&inside.path, partial_note);
            steps.push(Step::FromSerde {
                partial,
                from: inside.from,
                to: inside.to,
                ty: (self.new, new.ty),
                failed: self.notes().loss(&inside.path, note),
            });
            change = format!("changed from a serde value to `{new_type}`; the old value {fate}");
            effect = Effect::SetAside;
        } else {
            change = format!(
                "changed from `{old_type}` to `{new_type}`, which does not convert, so it has its \
                 default; the old value {fate}"
            );
            effect = Effect::Lost;
        }
        let note = match kept {
            None => Some(self.notes().removal(&inside.path, &change, effect)),
            Some(kept) => {
                steps.push(self.bring_back(kept, new, &change, at));
                // The kept value replaces the current one. A player's value gets a note of this, since
                // both values may be real progress. The author needs none, having merely undone an edit.
                if self.is_for_player() {
                    let change = format!("held a `{old_type}`, which {fate}");
                    let effect = Effect::SetAside;
                    Some(self.notes().removal(&inside.path, &change, effect))
                } else {
                    None
                }
            }
        };
        steps.push(self.keep(old, inside.path.clone(), note, at));
        steps
    }

    /// The author may rename a field in one edit, and add its `was` only in a later one. The first edit
    /// set the old value aside. The step that this returns brings the value back, if the field still
    /// holds its default. Returns `None` if there is no such value, and always for a player's values.
    fn late_rename(&mut self, old: &Field, new: &Field, at: &Place<'a>) -> Option<Step<'a>> {
        if self.is_for_player() {
            return None;
        }
        let is_late = |was: &&String| !old.names.was.contains(was) && **was != old.names.name;
        let late_names: Vec<_> = new.names.was.iter().filter(is_late).collect();
        let kept = self.find_kept(&late_names, new, at)?;
        let change_if_none = "has a value of its own, so `was` brings nothing back";
        Some(Step::IfEqual {
            from: at.from + old.offset,
            ty: (at.old, old.ty),
            value: at.old.fresh_field(old),
            then: vec![self.bring_back(kept, new, change_if_none, at)],
            otherwise: Vec::new(),
        })
    }

    /// The index of the newest kept field that can be brought back as `field`. It must have been in the
    /// struct or variant at `at`, under one of `names`, and it must convert to `field`'s type.
    fn find_kept(&self, names: &[&String], field: &Field, at: &Place) -> Option<usize> {
        self.rules.kept.fields.iter().position(|kept| {
            names.iter().any(|name| kept.is_at(&at.old_path, name))
                && is_convertible((&kept.layout, kept.ty), (self.new, field.ty))
        })
    }

    /// The step that gives `field` its value from the kept field at `index`. If no value is brought
    /// back, the note says `change_if_none`.
    fn bring_back(
        &mut self,
        index: usize,
        field: &Field,
        change_if_none: &str,
        at: &Place,
    ) -> Step<'a> {
        let kept = &self.rules.kept.fields[index];
        self.plan.returned.push(index);
        let path = at.path.field(&field.names.name);
        let found = self.notes().either(
            Note::new(path.clone(), change_if_none, Effect::Altered),
            Note::new(path.clone(), RETURNED, Effect::Returned),
        );
        let inside = Place {
            old: &kept.layout,
            between: Vec::new(),
            from: 0,
            to: at.to + field.offset,
            old_path: kept.path.clone(),
            path,
            anchor: at.anchor,
            kept_from: Some(index),
        };
        let steps = self.value(kept.ty, field.ty, &inside);
        Step::Return { kept, steps, found }
    }

    /// The step that sets a field aside.
    fn keep(
        &mut self,
        field: &Field,
        path: Path,
        note: Option<NoteId>,
        at: &Place<'a>,
    ) -> Step<'a> {
        self.plan.keeps.push(Keep {
            path,
            ty: field.ty,
            is_movable: at.anchor != Anchor::Fixed,
            kept_from: at.kept_from,
            note,
        });
        Step::Keep {
            from: at.from + field.offset,
            ty: (at.old, field.ty),
            column: self.plan.keeps.len() - 1,
        }
    }

    /// The words for what becomes of a value at `at` that has no place in the new layout.
    fn fate(&self, at: &Place) -> &'static str {
        match (self.rules.owner, at.anchor) {
            (Owner::Player, Anchor::InList) => "is lost",
            (Owner::Player, _) => "stays in the file",
            (Owner::Author, Anchor::Fixed) => "is kept aside",
            (Owner::Author, _) => "is kept aside until the next update",
        }
    }
}

/// A field's name, and every name that it is known to have had.
fn all_names<'a>(field: &'a Field, stages: &[Stage<'a, Field>]) -> Vec<&'a String> {
    let mut names = vec![&field.names.name];
    names.extend(&field.names.was);
    for (_, fields) in stages.iter().rev() {
        if let Some(earlier) = fields.iter().find(|it| names.contains(&&it.names.name)) {
            names.extend(&earlier.names.was);
        }
    }
    names.sort();
    names.dedup();
    names
}

/// Adds a step, joining neighbouring copies into one.
fn append<'a>(steps: &mut Vec<Step<'a>>, step: Step<'a>) {
    if let Some(Step::Copy { from, to, len }) = steps.last_mut()
        && let Step::Copy {
            from: next_from,
            to: next_to,
            len: next_len,
        } = step
        && *from + *len == next_from
        && *to + *len == next_to
    {
        *len += next_len;
    } else {
        steps.push(step);
    }
}
