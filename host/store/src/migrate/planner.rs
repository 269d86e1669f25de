//! Compares two layouts, and works out the steps from one to the other.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::convertible::{is_convertible, is_retyped, item_pair};
use super::kept::Kept;
use super::notes::{ADDED, Notes, REMOVED, RETURNED, renamed};
use super::plan::{Each, Keep, Plan, Step, Typed};
use super::{matching, run};
use crate::layout::{Enum, Field, Items, Kind, TypeId};
use crate::{Layout, Path, Value};

/// Each path has steps and notes of its own, until there are this many. Types that contain one
/// another can have very many paths, so from then on a pair of types is planned only once.
const PATHS_OF_THEIR_OWN: usize = 100_000;

/// No game's types lead this far before they repeat.
const LONGEST_PATH: usize = 256;

/// Plans from a type to the root of `new`.
pub(super) fn plan<'a>((old, ty): Typed<'a>, new: &'a Layout, kept: &'a Kept) -> Plan<'a> {
    let mut planner = Planner {
        new,
        kept,
        plan: Plan::default(),
        routines: HashMap::new(),
        paths: 0,
    };
    let place = Place {
        old,
        from: 0,
        to: 0,
        old_path: Path::default(),
        path: Path::default(),
        is_movable: false,
        kept_from: None,
    };
    let steps = planner.value(ty, new.root(), &place);
    Plan {
        steps,
        ..planner.plan
    }
}

/// Where the planner is, in the source and in the destination.
#[derive(Clone)]
struct Place<'a> {
    old: &'a Layout,
    from: usize,
    to: usize,
    old_path: Path,
    path: Path,
    is_movable: bool,
    kept_from: Option<usize>,
}

impl Place<'_> {
    fn inside(&self, from: usize, to: usize) -> Self {
        Self {
            from: self.from + from,
            to: self.to + to,
            ..self.clone()
        }
    }

    /// For steps that are given their own source, their own destination, or both.
    fn rebased(&self, from: usize, to: usize) -> Self {
        Self {
            from,
            to,
            ..self.clone()
        }
    }

    fn named(mut self, was: &str, name: &str) -> Self {
        (self.old_path, self.path) = (self.old_path.field(was), self.path.field(name));
        self
    }

    fn movable(self) -> Self {
        Self {
            is_movable: true,
            ..self
        }
    }
}

struct Planner<'a> {
    new: &'a Layout,
    kept: &'a Kept,
    plan: Plan<'a>,
    /// The routine for each pair of types that is being planned, or that may be used again.
    routines: HashMap<(*const Layout, TypeId, TypeId), usize>,
    paths: usize,
}

impl<'a> Planner<'a> {
    /// Steps between two convertible types.
    fn value(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Vec<Step<'a>> {
        let (from, to) = (at.from, at.to);
        self.paths += 1;
        if at.old.facts(old).identity == self.new.facts(new).identity {
            let (ty, len) = ((at.old, old), self.new[new].size);
            return match at.old.facts(old).has_heap {
                true => vec![Step::Clone { from, to, ty }],
                false => vec![Step::Copy { from, to, len }],
            };
        }
        match at.old[old].on_heap {
            true => vec![self.call(old, new, at)],
            false => self.change(old, new, at),
        }
    }

    /// Only a value on the heap can contain its own type, so this is where planning finds an end.
    fn call(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Step<'a> {
        let (from, to, pair) = (at.from, at.to, (&raw const *at.old, old, new));
        if let Some(&routine) = self.routines.get(&pair) {
            let paths = [&at.old_path, &at.path];
            let repeat = Some(paths.map(|path| xxh3_64(path.to_string().as_bytes())));
            return Step::Call {
                from,
                to,
                routine,
                repeat,
            };
        }
        if at.path.0.len() > LONGEST_PATH {
            return Step::Count(
                self.notes()
                    .count(&at.path, "is too deep, so has its default"),
            );
        }
        let routine = self.plan.routines.len();
        self.plan.routines.push(Vec::new());
        self.routines.insert(pair, routine);
        self.plan.routines[routine] = self.change(old, new, &at.rebased(0, 0));
        if self.paths < PATHS_OF_THEIR_OWN {
            self.routines.remove(&pair);
        }
        Step::Call {
            from,
            to,
            routine,
            repeat: None,
        }
    }

    /// Steps between two types that differ.
    fn change(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Vec<Step<'a>> {
        let (from, to, was, now) = (at.from, at.to, &at.old[old], &self.new[new]);
        if is_retyped(was, now) {
            let (was, now) = (at.old.type_name(old), self.new.type_name(new));
            self.notes()
                .always(&at.path, format!("changed from `{was}` to `{now}`"));
        }
        match (&was.kind, &now.kind) {
            (Kind::Box(was), now) => {
                let inside = at.rebased(0, to);
                let steps = match now {
                    Kind::Box(now) => vec![self.boxed(was.item, now, &inside)],
                    _ => self.value(was.item, new, &inside),
                };
                vec![Step::Unbox { from, steps }]
            }
            (was, Kind::Box(now)) if !matches!(was, Kind::Maybe(_)) || self.holds_maybe(now) => {
                vec![self.boxed(old, now, at)]
            }
            (&Kind::Scalar(old), &Kind::Scalar(new)) => {
                let note = format!("rounded or clamped to fit `{new}`");
                let inexact = self.notes().count(&at.path, note);
                vec![Step::Convert {
                    from,
                    to,
                    old,
                    new,
                    inexact,
                }]
            }
            (Kind::Text { .. }, &Kind::Text { capacity }) => {
                let note = format!("cut to fit {capacity} bytes");
                let cut = self.notes().count(&at.path, note);
                vec![Step::Text {
                    from,
                    to,
                    old: was,
                    new: now,
                    cut,
                }]
            }
            (Kind::Struct(was), Kind::Struct(now)) => self.fields(was, now, at),
            (Kind::Enum(was), Kind::Enum(now)) => vec![self.variants(was, now, new, at)],
            (Kind::Maybe(was), now) => {
                let inside = at.inside(was.start, 0).movable();
                let (nothing, something) = match now {
                    Kind::Maybe(now) => (
                        Step::Write { to, bytes: vec![0] },
                        self.wrap(was.item, now, &inside),
                    ),
                    _ => {
                        let note = self
                            .notes()
                            .count(&at.path, "held nothing, so has its default");
                        (Step::Count(note), self.value(was.item, new, &inside))
                    }
                };
                let arms = vec![(0, vec![nothing]), (1, something)];
                vec![Step::Switch {
                    from,
                    tag_size: 1,
                    arms,
                }]
            }
            (_, Kind::Maybe(now)) => self.wrap(old, now, at),
            _ => self.items(old, new, at).into_iter().collect(),
        }
    }

    /// Steps that put a value into a `Maybe`.
    fn wrap(&mut self, old: TypeId, maybe: &Items, at: &Place<'a>) -> Vec<Step<'a>> {
        let (item, inner) = ((self.new, maybe.item), at.to + maybe.start);
        let is_some = Step::Write {
            to: at.to,
            bytes: vec![1],
        };
        let mut steps = vec![
            is_some,
            Step::write(inner, item, self.new.fresh(maybe.item)),
        ];
        steps.extend(self.value(old, maybe.item, &at.inside(0, maybe.start).movable()));
        steps
    }

    fn boxed(&mut self, old: TypeId, content: &Items, at: &Place<'a>) -> Step<'a> {
        let fresh = self.new.fresh(content.item);
        let mut steps = vec![Step::write(0, (self.new, content.item), fresh)];
        steps.extend(self.value(old, content.item, &at.rebased(at.from, 0)));
        Step::IntoBox {
            to: at.to,
            size: content.stride,
            steps,
        }
    }

    fn holds_maybe(&self, content: &Items) -> bool {
        matches!(self.new[content.item].kind, Kind::Maybe(_))
    }

    fn items(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Option<Step<'a>> {
        let (was, now) = (&at.old[old].kind, &self.new[new].kind);
        let (old_items, new_items) = item_pair(was, now)?;
        let is_array = matches!(now, Kind::Array(_));
        let inside = Place {
            from: 0,
            to: 0,
            old_path: at.old_path.item(""),
            path: at.path.item(""),
            is_movable: at.is_movable || !is_array,
            ..*at
        };
        let note = format!("lost what did not fit in {} places", new_items.capacity);
        let dropped = self.notes().count(&at.path, note);
        let has_keys = matches!(now, Kind::Map(_) | Kind::Set(_));
        let note = "lost what had the same key as an earlier entry";
        let collided = has_keys.then(|| self.notes().count(&at.path, note));
        let (mut fresh, mut steps) = (Vec::new(), Vec::new());
        match Step::write(
            0,
            (self.new, new_items.item),
            self.new.fresh(new_items.item),
        ) {
            _ if is_array => {}
            Step::Write { bytes, .. } => fresh = bytes,
            place => steps.push(place),
        }
        steps.extend(self.value(old_items.item, new_items.item, &inside));
        let order = |layout: &Layout, ty: TypeId, items: Items| {
            let is_map = matches!(layout[ty].kind, Kind::Map(_));
            let key = layout[items.item].children().next().filter(|_| is_map);
            (
                layout[ty].name.clone(),
                layout.facts(key.unwrap_or(items.item)).identity,
            )
        };
        let is_sorted_anew = || order(at.old, old, old_items) != order(self.new, new, new_items);
        Some(Step::Each(Each {
            from: at.from,
            to: at.to,
            old: (at.old, old),
            new: (self.new, new),
            old_items,
            new_items,
            fresh,
            steps,
            dropped,
            collided,
            reorders: has_keys && self.new[new].on_heap && is_sorted_anew(),
        }))
    }

    fn variants(&mut self, was: &'a Enum, now: &'a Enum, ty: TypeId, at: &Place<'a>) -> Step<'a> {
        let (old, new) = (&was.variants, &now.variants);
        let sources = matching::sources(
            old.iter().map(|it| &it.names),
            new.iter().map(|it| &it.names),
        );
        let mut arms: Vec<Option<Vec<Step>>> = old.iter().map(|_| None).collect();
        for ((variant, source), moved) in new.iter().zip(&sources).zip(matching::moved(&sources)) {
            let name = &variant.names.name;
            let Some(index) = source.filter(|&index| arms[index].is_none()) else {
                self.notes()
                    .always(&at.path.field(name), "added as a variant");
                continue;
            };
            let inside = at.clone().named(&old[index].names.name, name).movable();
            self.note_match(&old[index].names.name, name, moved, &inside);
            let fresh = self.new.fresh_variant(ty, variant);
            let mut steps = vec![Step::write(at.to, (self.new, ty), fresh)];
            steps.extend(self.fields(&old[index].fields, &variant.fields, &inside));
            arms[index] = Some(steps);
        }
        let arms = old.iter().zip(arms).map(|(variant, steps)| {
            let steps = steps.unwrap_or_else(|| {
                let path = at.path.field(&variant.names.name);
                let lost = "removed as a variant; what held it has its default now";
                let note = self.notes().either(&path, "removed as a variant", lost);
                vec![Step::Count(note)]
            });
            (variant.tag, steps)
        });
        let mut arms: Vec<_> = arms.collect();
        arms.sort_by_key(|arm| arm.0);
        Step::Switch {
            from: at.from,
            tag_size: was.tag_size,
            arms,
        }
    }

    fn fields(&mut self, old: &'a [Field], new: &'a [Field], at: &Place<'a>) -> Vec<Step<'a>> {
        let sources = matching::sources(
            old.iter().map(|it| &it.names),
            new.iter().map(|it| &it.names),
        );
        let mut steps = Vec::new();
        let mut is_used = vec![false; old.len()];
        for ((field, source), moved) in new.iter().zip(&sources).zip(matching::moved(&sources)) {
            let Some(index) = *source else {
                steps.extend(self.bring_back(field, ADDED, at));
                continue;
            };
            is_used[index] = true;
            let (was, name) = (&old[index], &field.names.name);
            let inside = at
                .inside(was.offset, field.offset)
                .named(&was.names.name, name);
            self.note_match(&was.names.name, name, moved, &inside);
            if is_convertible((at.old, was.ty), (self.new, field.ty)) {
                let more = self.field(was, field, &inside);
                more.into_iter().for_each(|it| append(&mut steps, it));
                continue;
            }
            let (from, to) = (at.old.type_name(was.ty), self.new.type_name(field.ty));
            let change = if let Kind::Serde {} = at.old[was.ty].kind {
                let note = "could not be read from its serde value, so has its default";
                steps.push(Step::FromSerde {
                    from: inside.from,
                    to: inside.to,
                    ty: (self.new, field.ty),
                    failed: self.notes().count(&inside.path, note),
                });
                format!("changed from a serde value to `{to}`; the old value is kept aside")
            } else {
                format!(
                    "changed from `{from}` to `{to}`, which does not convert, so it has its \
                     default; the old value is kept aside"
                )
            };
            steps.extend(self.bring_back(field, &change, at));
            steps.push(self.keep(was, inside.path, at));
        }
        for (field, _) in old.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            let path = at.path.field(&field.names.name);
            let until = at.is_movable.then_some(" until the next update");
            let note = format!("{REMOVED}{}", until.unwrap_or_default());
            self.notes().always(&path, note);
            steps.push(self.keep(field, path, at));
        }
        steps
    }

    /// A field that still holds its old default follows an edit to that default.
    fn field(&mut self, old: &Field, new: &Field, at: &Place<'a>) -> Vec<Step<'a>> {
        let steps = self.value(old.ty, new.ty, at);
        if old.default.is_none() && new.default.is_none() {
            return steps;
        }
        let (value, bytes) = (at.old.fresh_field(old), self.new.fresh_field(new));
        let (was, now) = (
            Value::new(at.old, old.ty, &value),
            Value::new(self.new, new.ty, &bytes),
        );
        // A dry run would find a routine that is still being planned empty.
        let is_same = || at.old.facts(old.ty).has_heap && was.json() == now.json();
        let migrated = || {
            run::dry_run(
                &self.plan,
                &steps,
                (at.from, (at.old, old.ty), &value),
                (at.to, (self.new, new.ty), &bytes),
            )
        };
        if is_same() || migrated().is_some_and(|it| now.equals(Value::new(self.new, new.ty, &it))) {
            return steps;
        }
        let kept = "has a new default, but keeps the value that it was given";
        let taken =
            self.notes()
                .either(&at.path, kept, "held its old default, so takes the new one");
        vec![Step::IfEqual {
            from: at.from,
            ty: (at.old, old.ty),
            value,
            then: vec![
                Step::write(at.to, (self.new, new.ty), bytes),
                Step::Count(taken),
            ],
            otherwise: steps,
        }]
    }

    /// For a field with no source in the state: its kept value, if it has one that converts.
    fn bring_back(&mut self, field: &Field, otherwise: &str, at: &Place<'a>) -> Option<Step<'a>> {
        let path = at.path.field(&field.names.name);
        let names = [&field.names.name].into_iter().chain(&field.names.was);
        let found = names
            .map(|name| at.old_path.field(name))
            .find_map(|old_path| {
                self.kept.fields.iter().position(|kept| {
                    kept.path == old_path
                        && is_convertible((&kept.layout, kept.ty), (self.new, field.ty))
                })
            });
        let Some(index) = found else {
            self.notes().always(&path, otherwise);
            return None;
        };
        let kept = &self.kept.fields[index];
        self.plan.returned.push(index);
        let inside = Place {
            old: &kept.layout,
            from: 0,
            to: at.to + field.offset,
            old_path: kept.path.clone(),
            path,
            is_movable: at.is_movable,
            kept_from: Some(index),
        };
        Some(Step::Return {
            kept,
            found: self.notes().either(&inside.path, otherwise, RETURNED),
            steps: self.value(kept.ty, field.ty, &inside),
        })
    }

    fn keep(&mut self, field: &Field, path: Path, at: &Place<'a>) -> Step<'a> {
        self.plan.keeps.push(Keep {
            path,
            ty: field.ty,
            is_movable: at.is_movable,
            kept_from: at.kept_from,
        });
        Step::Keep {
            from: at.from + field.offset,
            ty: (at.old, field.ty),
            column: self.plan.keeps.len() - 1,
        }
    }

    fn notes(&mut self) -> &mut Notes {
        &mut self.plan.notes
    }

    fn note_match(&mut self, was: &str, name: &str, moved: bool, at: &Place) {
        if was != name {
            self.plan
                .renames
                .push((at.old_path.clone(), at.path.clone()));
            self.notes().always(&at.path, renamed(was));
        } else if moved {
            self.notes().always(&at.path, "moved");
        }
    }
}

/// Adds a step, joining neighbouring copies into one.
fn append<'a>(steps: &mut Vec<Step<'a>>, step: Step<'a>) {
    match (steps.last_mut(), &step) {
        (
            Some(Step::Copy { from, to, len }),
            &Step::Copy {
                from: next_from,
                to: next_to,
                len: more,
            },
        ) if (*from + *len, *to + *len) == (next_from, next_to) => *len += more,
        _ => steps.push(step),
    }
}
