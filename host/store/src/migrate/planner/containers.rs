//! Plans the migration steps for `Box`es, `Option`s and containers that hold many items.
//!
//! A layout calls an `Option` a `Kind::Maybe`. `at` is the planner's [`Place`]: `at.from` is the offset
//! of the old value, and `at.to` is the offset of the new one.

use super::{Anchor, Place, Planner, lineage};
use crate::Layout;
use crate::layout::{Field, Items, Kind, TypeId};
use crate::migrate::convertible::{is_convertible, item_pair};
use crate::migrate::plan::{Each, Keys, Step};

/// An `Option`'s first byte is its tag, which has one of these two values.
const NONE_TAG: u8 = 0;
const SOME_TAG: u8 = 1;

impl<'a> Planner<'a> {
    /// The step that takes a value out of a `Box`. If `new` is a `Box` too, the value goes into that.
    pub(super) fn out_of_box(&mut self, content: &Items, new: TypeId, at: &Place<'a>) -> Step<'a> {
        // Inside `Unbox`, offsets in the old value count from the start of the `Box`'s content.
        let inside = at.rebased(0, at.to);
        let steps = match &self.new[new].kind {
            Kind::Box(new_content) => vec![self.boxed(content.item, new_content, &inside)],
            _ => self.value(content.item, new, &inside),
        };
        let from = at.from;
        Step::Unbox { from, steps }
    }

    /// Whether a value of the kind `was` goes straight into a new `Box`. Most values do. An `Option`
    /// does so only if the `Box` holds an `Option` too. Otherwise it must be unwrapped first.
    pub(super) fn goes_into_box(&self, was: &Kind, content: &Items) -> bool {
        match was {
            Kind::Maybe(_) => matches!(self.new[content.item].kind, Kind::Maybe(_)),
            _ => true,
        }
    }

    /// The step that puts a value into a `Box`.
    pub(super) fn boxed(&mut self, old: TypeId, content: &Items, at: &Place<'a>) -> Step<'a> {
        // The content gets its starting value first, and the old value is then migrated over that.
        let fresh = self.new.fresh(content.item);
        let mut steps = vec![Step::write(0, (self.new, content.item), fresh)];
        steps.extend(self.value(old, content.item, &at.rebased(at.from, 0)));
        Step::IntoBox {
            to: at.to,
            size: content.stride,
            steps,
        }
    }

    /// The step that takes a value out of an `Option`. If `new` is an `Option` too, the value goes
    /// into that.
    pub(super) fn out_of_option(
        &mut self,
        content: &Items,
        new: TypeId,
        at: &Place<'a>,
    ) -> Step<'a> {
        let inside = at.inside(content.start, 0).loosened(Anchor::Optional);
        let if_none;
        let if_some;
        if let Kind::Maybe(new_content) = &self.new[new].kind {
            if_none = Step::Write {
                to: at.to,
                bytes: vec![NONE_TAG],
            };
            if_some = self.wrapped(content.item, new_content, &inside);
        } else {
            let note = "held nothing, so has its default";
            if_none = Step::Lose(self.notes().loss(&at.path, note));
            if_some = self.value(content.item, new, &inside);
        }
        Step::Switch {
            from: at.from,
            tag_size: 1,
            arms: vec![(NONE_TAG.into(), vec![if_none]), (SOME_TAG.into(), if_some)],
        }
    }

    /// Steps that put a value into an `Option`.
    pub(super) fn wrapped(
        &mut self,
        old: TypeId,
        content: &Items,
        at: &Place<'a>,
    ) -> Vec<Step<'a>> {
        let inside = at.inside(0, content.start).loosened(Anchor::Optional);
        let write_tag = Step::Write {
            to: at.to,
            bytes: vec![SOME_TAG],
        };
        let fresh = self.new.fresh(content.item);
        let mut steps = vec![
            write_tag,
            Step::write(inside.to, (self.new, content.item), fresh),
        ];
        steps.extend(self.value(old, content.item, &inside));
        steps
    }

    /// The step that carries the items of one container into another.
    pub(super) fn items(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Step<'a> {
        let now = &self.new[new].kind;
        let (old_items, new_items) = item_pair(&at.old[old].kind, now).expect("they convert");
        let is_array = matches!(now, Kind::Array(_));
        // In an item's steps, both offsets count from the start of the item.
        let mut inside = at.rebased(0, 0);
        inside.old_path = at.old_path.any_item();
        inside.path = at.path.any_item();
        if !is_array {
            inside.anchor = Anchor::InList;
        }

        // This only drafts the note. It is reported if an item is really dropped when the plan runs.
        let note = format!("lost what did not fit in {} places", new_items.capacity);
        let dropped = self.notes().loss(&at.path, note);
        let keys = match now {
            Kind::Map(_) | Kind::Set(_) => Some(self.keys(old, new, at)),
            _ => None,
        };

        let mut fresh = Vec::new();
        let mut steps = Vec::new();
        // Give each new item its starting value. An array's items are skipped, as they have theirs.
        if !is_array {
            let image = self.new.fresh(new_items.item);
            match Step::write(0, (self.new, new_items.item), image) {
                // Plain bytes need no step, since `Each` copies `fresh` into many items at once.
                Step::Write { bytes, .. } => fresh = bytes,
                // A value with blocks in the heap needs a step, to give each item blocks of its own.
                with_heap => steps.push(with_heap),
            }
        }
        steps.extend(self.item(old_items.item, new_items.item, now, &inside));
        Step::Each(Each {
            from: at.from,
            to: at.to,
            old: (at.old, old),
            new: (self.new, new),
            old_items,
            new_items,
            fresh,
            steps,
            dropped,
            keys,
        })
    }

    /// Steps for one item. `container` is the kind of the new container.
    fn item(
        &mut self,
        old: TypeId,
        new: TypeId,
        container: &Kind,
        at: &Place<'a>,
    ) -> Vec<Step<'a>> {
        match (container, &at.old[old].kind, &self.new[new].kind) {
            // An unchanged item is simply copied, even in a set or a map.
            _ if self.is_unchanged(old, new, at) => self.value(old, new, at),
            (Kind::Set(_), ..) => vec![Step::Key(self.value(old, new, at))],
            (Kind::Map(_), Kind::Struct(was), Kind::Struct(now)) => self.entry(was, now, at),
            _ => self.value(old, new, at),
        }
    }

    /// Steps for a map's entry, which has two fields: the key and the value.
    fn entry(&mut self, old: &'a [Field], new: &'a [Field], at: &Place<'a>) -> Vec<Step<'a>> {
        // The entry's fields in each layout between the old one and the new.
        let stages = lineage::struct_stages(&at.between);
        let (old_key, old_value) = old.split_at(1);
        let (new_key, new_value) = new.split_at(1);
        let mut key_steps = self.fields(old_key, &stages, new_key, at);
        if !is_convertible((at.old, old_key[0].ty), (self.new, new_key[0].ty)) {
            let note = "has keys that do not convert";
            key_steps.push(Step::Lose(self.notes().loss(&at.path, note)));
        }
        let mut steps = vec![Step::Key(key_steps)];
        steps.extend(self.fields(old_value, &stages, new_value, at));
        steps
    }

    /// Drafts the notes for the entries that a map or a set may lose when its keys are converted.
    fn keys(&mut self, old: TypeId, new: TypeId, at: &Place<'a>) -> Keys {
        let collided = "lost entries whose keys became duplicates";
        let lost = "lost entries whose keys could not be converted";
        Keys {
            path: at.path.clone(),
            collided: self.notes().loss(&at.path, collided),
            lost: self.notes().loss(&at.path, lost),
            reorders: reorders(at.old, old, self.new, new),
        }
    }
}

/// Whether the new map or set will sort its entries differently from the old container.
fn reorders(old: &Layout, was: TypeId, new: &Layout, now: TypeId) -> bool {
    let name = new[now].name.as_str();
    // An `IndexMap`, an `IndexSet` and a map of fixed capacity (one not on the heap) keep their entries
    // in the order of insertion. Every other map or set is sorted by key, in a way that depends on the
    // container and the key's type.
    let keeps_order = !new[now].on_heap || matches!(name, "IndexMap" | "IndexSet");
    let is_sorted_alike = old[was].name == name && key_identity(old, was) == key_identity(new, now);
    !keeps_order && !is_sorted_alike
}

/// The hash that identifies the type of a map's keys, or of any other container's items.
fn key_identity(layout: &Layout, container: TypeId) -> Option<u128> {
    let item = layout[container].items()?.item;
    let key = match layout[container].kind {
        // A map's item is an entry, whose first field is the key.
        Kind::Map(_) => layout[item].children().next()?,
        _ => item,
    };
    Some(layout.facts(key).identity)
}
