//! Compares two layouts, and works out the steps that migrate a value from the old one to the new.
//!
//! A *path* names a part of the value, such as `bats[].hp`. A *routine* is a list of steps for a value on
//! the heap, which other steps can call. A *kept field* is one that an earlier migration set aside.

mod containers;
mod fields;
mod lineage;
mod suspicions;
mod variants;

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::convertible::is_retyped;
use super::notes::{Effect, Notes};
use super::plan::{Plan, Rename, Route, Step, Typed};
use super::{Owner, Rules};
use crate::layout::{Kind, TypeId};
use crate::{Layout, Path};
use suspicions::Unmatched;

/// Each path usually gets steps and notes of its own, but types that contain one another can have very
/// many paths. So after this many, paths with the same old and new type share one routine.
const PATHS_OF_THEIR_OWN: usize = 100_000;

/// The planner gives up on a path with more segments than this. No real game's types go this deep
/// before they repeat.
const LONGEST_PATH: usize = 256;

/// Plans the migration from one type to another. The first type must convert to the second.
pub(super) fn plan<'a>(
    (old, old_ty): Typed<'a>,
    (new, new_ty): Typed<'a>,
    rules: Rules<'a>,
) -> Plan<'a> {
    let mut planner = Planner {
        new,
        rules,
        plan: Plan::default(),
        routines: HashMap::new(),
        paths: 0,
        unmatched: Unmatched::default(),
    };
    let place = Place {
        old,
        between: rules.between.iter().map(|it| (&**it, it.root())).collect(),
        from: 0,
        to: 0,
        old_path: Path::default(),
        path: Path::default(),
        anchor: Anchor::Fixed,
        kept_from: None,
    };
    planner.plan.steps = planner.value(old_ty, new_ty, &place);
    planner.unmatched.advise_of_moves(&mut planner.plan.notes);
    planner.plan
}

/// Where the planner is, in the *source* (the old value) and in the *destination* (the new one).
#[derive(Clone)]
struct Place<'a> {
    /// The layout that describes the source.
    old: &'a Layout,
    /// The type that was at this place in each layout between the old one and the new.
    between: Vec<Typed<'a>>,
    /// The offset in the source.
    from: usize,
    /// The offset in the destination.
    to: usize,
    /// The path to this place, with the names that the old layout uses.
    old_path: Path,
    /// The same path, with the names that the new layout uses.
    path: Path,
    anchor: Anchor,
    /// `None` if the source is the old state. If the source is a kept field, this is that field's
    /// index in `Kept::fields`.
    kept_from: Option<usize>,
}

/// How surely a path still leads to the same value after the game has played on. The surest is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    /// The value is always there, and always in the same place.
    Fixed,
    /// The value is inside an `Option` or a variant.
    Optional,
    /// The value is inside a list, a map, a set or a pool, whose items move.
    InList,
}

impl Place<'_> {
    /// This place, moved further into the source and the destination by these numbers of bytes.
    fn inside(&self, from: usize, to: usize) -> Self {
        self.rebased(self.from + from, self.to + to)
    }

    /// This place with its offsets replaced. For example, offsets start again from 0 inside a `Box`.
    fn rebased(&self, from: usize, to: usize) -> Self {
        Self {
            from,
            to,
            ..self.clone()
        }
    }

    /// This place with one more segment on its paths: `was` on the old path, and `name` on the new.
    fn named(mut self, was: &str, name: &str) -> Self {
        self.old_path = self.old_path.field(was);
        self.path = self.path.field(name);
        self
    }

    /// This place with the less sure of two anchors: its own, or `anchor`.
    fn loosened(mut self, anchor: Anchor) -> Self {
        self.anchor = self.anchor.max(anchor);
        self
    }
}

struct Planner<'a> {
    new: &'a Layout,
    rules: Rules<'a>,
    plan: Plan<'a>,
    /// The routines that a call may reuse, including those still being planned, as indices into
    /// `plan.routines`. The key is the old layout's address, the old type and the new type.
    routines: HashMap<(*const Layout, TypeId, TypeId), usize>,
    /// How many paths have been planned so far.
    paths: usize,
    unmatched: Unmatched<'a>,
}

impl<'a> Planner<'a> {
    /// Returns the steps that migrate a value of type `old` to type `new`, which it must convert to.
    fn value(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Vec<Step<'a>> {
        self.paths += 1;
        if self.is_unchanged(old, new, at) {
            return vec![self.copy(old, at)];
        }
        if at.old[old].on_heap {
            return vec![self.call(old, new, at)];
        }
        self.change(old, new, at)
    }

    /// Whether a value can be copied as it is. Equal types are not enough, since a layout in between
    /// may have swapped two names.
    fn is_unchanged(&self, old: TypeId, new: TypeId, at: &Place<'a>) -> bool {
        at.old.facts(old).identity == self.new.facts(new).identity
            && !lineage::may_have_renames((at.old, old), &at.between)
    }

    fn copy(&self, old: TypeId, at: &Place<'a>) -> Step<'a> {
        let &Place { from, to, .. } = at;
        if at.old.facts(old).has_heap {
            let ty = (at.old, old);
            Step::Clone { from, to, ty }
        } else {
            let len = at.old[old].size;
            Step::Copy { from, to, len }
        }
    }

    /// Returns the step that calls a routine for a value on the heap. A type can contain itself only by
    /// way of the heap. The inner value then reuses the outer one's routine, or planning would never end.
    fn call(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Step<'a> {
        let call_step = |routine, repeat| Step::Call {
            from: at.from,
            to: at.to,
            routine,
            repeat,
        };
        // Kept fields come from other layouts, so the old layout's address is part of the key.
        let key = (std::ptr::from_ref(at.old), old, new);
        if let Some(&routine) = self.routines.get(&key) {
            // The routine was planned for another path, so the step carries hashes of this call's path.
            let hash = |path: &Path| xxh3_64(path.to_string().as_bytes());
            let route = Route {
                in_old_names: hash(&at.old_path),
                in_new_names: hash(&at.path),
            };
            return call_step(routine, Some(route));
        }
        if at.path.depth() > LONGEST_PATH {
            let note = "is too deep, so has its default";
            return Step::Lose(self.notes().loss(&at.path, note));
        }
        // The routine is listed before it is planned, so that a recursive type can find it.
        let routine = self.plan.routines.len();
        self.plan.routines.push(Vec::new());
        self.routines.insert(key, routine);
        self.plan.routines[routine] = self.change(old, new, &at.rebased(0, 0));
        if self.paths < PATHS_OF_THEIR_OWN {
            // Another path with these types will get its own routine, so that its notes name that path.
            self.routines.remove(&key);
        }
        call_step(routine, None)
    }

    /// Returns the steps for a value that cannot simply be copied.
    fn change(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Vec<Step<'a>> {
        let old_type = &at.old[old];
        let new_type = &self.new[new];
        if is_retyped(old_type, new_type) {
            let old_name = at.old.type_name(old);
            let new_name = self.new.type_name(new);
            let change = format!("changed from `{old_name}` to `{new_name}`");
            self.notes().always(&at.path, change, Effect::Altered);
        }
        let &Place { from, to, .. } = at;
        match (&old_type.kind, &new_type.kind) {
            (Kind::Box(content), _) => vec![self.out_of_box(content, new, at)],
            (was, Kind::Box(content)) if self.goes_into_box(was, content) => {
                vec![self.boxed(old, content, at)]
            }
            (&Kind::Scalar(old), &Kind::Scalar(new)) => {
                let note = format!("rounded or clamped to fit `{new}`");
                vec![Step::Convert {
                    from,
                    to,
                    old,
                    new,
                    inexact: self.notes().loss(&at.path, note),
                }]
            }
            (Kind::Text { .. }, Kind::Text { capacity }) => {
                let note = format!("cut to fit {capacity} bytes");
                vec![Step::Text {
                    from,
                    to,
                    old: old_type,
                    new: new_type,
                    cut: self.notes().loss(&at.path, note),
                }]
            }
            (Kind::Struct(was), Kind::Struct(now)) => {
                let stages = lineage::struct_stages(&at.between);
                self.fields(was, &stages, now, at)
            }
            (Kind::Enum(was), Kind::Enum(now)) => vec![self.variants(was, now, new, at)],
            (Kind::Maybe(content), _) => vec![self.out_of_option(content, new, at)],
            (_, Kind::Maybe(content)) => self.wrapped(old, content, at),
            _ => vec![self.items(old, new, at)],
        }
    }

    fn notes(&mut self) -> &mut Notes {
        &mut self.plan.notes
    }

    fn is_for_player(&self) -> bool {
        self.rules.owner == Owner::Player
    }

    /// Drafts a note if a field or a variant has been renamed, or has changed its position among the
    /// others. `was` is its old name, and `name` is its new one.
    fn note_match(&mut self, was: &str, name: &str, has_moved: bool, at: &Place) {
        if was != name {
            self.plan.renames.push(Rename {
                old: at.old_path.clone(),
                new: at.path.clone(),
            });
            let change = format!("renamed from `{was}`");
            self.notes().always(&at.path, change, Effect::Redeclared);
        } else if has_moved {
            self.notes().always(&at.path, "moved", Effect::Harmless);
        }
    }
}
