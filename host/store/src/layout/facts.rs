//! Facts about each type. They are worked out once, so that a walk over a value can just look them up.

use super::{Kind, Layout, Type};

/// What is known about a type and all that is inside it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// Any bytes at all are a valid value.
    pub is_always_valid: bool,
    /// A bit mask for a value's first 128 bytes. Bit `n` is set if a change to byte `n` could make the
    /// value invalid.
    pub checked_bytes: u128,
    /// Every byte means something: there is no padding and no spare room.
    pub is_dense: bool,
    /// The type's starting value is all zeros.
    pub starts_as_zero: bool,
    /// The type has *slots*: bytes that point to a block in the image's heap.
    pub has_heap: bool,
    /// The type may have a serde value inside.
    pub has_serde: bool,
    /// The type may have a map or a set inside.
    pub has_keys: bool,
    /// A hash of the type. If two types have the same hash, a value of one can be used as the other.
    pub identity: u128,
    /// How deeply other types are nested in this one, not counting those that it keeps on the heap.
    pub(super) depth: usize,
    /// How many fields the type has, nested ones included. An array or other fixed container counts as
    /// if it had a single field of its item type. What is kept on the heap is not counted.
    pub(super) field_count: usize,
    /// The most items that a value can have. The capacities of nested containers multiply. A container
    /// on the heap counts as one item.
    pub(super) max_items: usize,
}

impl Facts {
    /// A first guess, from the type's kind alone. `check.rs` then corrects it, and calls
    /// [`Facts::include`] for each type inside.
    pub(super) fn of_kind(described: &Type) -> Self {
        let kind = &described.kind;
        Self {
            is_always_valid: matches!(kind, Kind::Struct(_) | Kind::Array(_)),
            is_dense: matches!(kind, Kind::Scalar(_) | Kind::Struct(_) | Kind::Array(_)),
            starts_as_zero: true,
            has_heap: described.on_heap,
            has_serde: matches!(kind, Kind::Serde {}),
            has_keys: matches!(kind, Kind::Map(_) | Kind::Set(_)),
            ..Self::default()
        }
    }

    /// Takes account of a type that is directly inside this one.
    ///
    /// `has_serde` need not be passed up here. `graph.rs` later works it out for each type that has
    /// slots, and only such a type can hold a serde value.
    pub(super) fn include(&mut self, child: &Self) {
        self.is_always_valid &= child.is_always_valid;
        self.is_dense &= child.is_dense;
        self.has_heap |= child.has_heap;
        self.has_keys |= child.has_keys;
        self.depth = self.depth.max(child.depth + 1);
        self.field_count = self.field_count.saturating_add(child.field_count + 1);
    }

    /// Works out the remaining facts. Call it once every type inside this one has been included.
    pub(super) fn finish(&mut self, layout: &Layout, described: &Type) {
        self.checked_bytes = self.bytes_to_check(layout, described);
        // A type with no bytes has no slots, no padding and nothing to check, whatever its kind.
        if described.size == 0 {
            self.has_heap = false;
            self.is_always_valid = true;
            self.is_dense = true;
            self.starts_as_zero = true;
        }
    }

    /// The mask for `checked_bytes`.
    fn bytes_to_check(&self, layout: &Layout, described: &Type) -> u128 {
        if let Kind::Struct(fields) = &described.kind {
            let mut bits = 0;
            for field in fields {
                let bits_of_field = layout.facts(field.ty).checked_bytes;
                // The field's mask is moved to the field's offset. Bits that go past the 128th are lost.
                bits |= bits_of_field.unbounded_shl(field.offset as u32);
            }
            bits
        } else if self.is_always_valid {
            0
        } else {
            // Every byte of the value needs checking.
            let bits_past_end = u128::MAX.unbounded_shl(described.size as u32);
            !bits_past_end
        }
    }
}
