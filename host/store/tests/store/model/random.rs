//! Random types and values.

use shared::Rng;

use super::{Field, HEAP, Int, Json, Name, Ty, Variant, object};

/// A number from 0 up to, but not including, `count`.
pub fn below(rng: &mut Rng, count: usize) -> usize {
    rng.int(0..count as i32) as usize
}

pub(super) fn capacity(rng: &mut Rng, limit: usize) -> usize {
    if rng.chance(0.4) {
        HEAP
    } else {
        below(rng, limit)
    }
}

impl Name {
    /// One that nothing else has had.
    pub(super) fn random(rng: &mut Rng) -> Self {
        Self(format!("n{:x}", rng.bits() >> 24))
    }
}

impl Int {
    pub(super) fn random(rng: &mut Rng) -> Self {
        Self {
            is_signed: rng.chance(0.5),
            bytes: 1 << rng.int(0..4),
        }
    }

    fn value(self, rng: &mut Rng) -> i128 {
        let spare_bits = 64 - 8 * self.bytes;
        if rng.chance(0.3) {
            // Other numbers are clamped to these, so two keys can become the same.
            self.clamp(*rng.pick(&[0, 127, 255]).unwrap())
        } else if self.is_signed {
            (rng.bits() as i64 >> spare_bits).into()
        } else {
            (rng.bits() >> spare_bits).into()
        }
    }
}

impl Field {
    pub(super) fn random(rng: &mut Rng, depth: u32) -> Self {
        let mut field = Self {
            name: Name::random(rng),
            ty: Ty::random(rng, depth),
            default: None,
        };
        field.change_default_by_chance(rng);
        field
    }

    pub(super) fn change_default_by_chance(&mut self, rng: &mut Rng) {
        if !matches!(self.ty, Ty::Int(_)) {
            self.default = None;
        } else if rng.chance(0.3) {
            self.default = Some(rng.int(1..100) as u8);
        }
    }

    fn value(&self, rng: &mut Rng) -> Json {
        if rng.chance(0.2) {
            self.fresh()
        } else {
            self.ty.value(rng)
        }
    }
}

fn fields(rng: &mut Rng, depth: u32) -> Vec<Field> {
    let count = rng.int(0..4);
    (0..count).map(|_| Field::random(rng, depth)).collect()
}

fn variants(rng: &mut Rng, mut fields: impl FnMut(&mut Rng) -> Vec<Field>) -> Vec<Variant> {
    let mut variants = Vec::new();
    for _ in 0..rng.int(1..5) {
        variants.push(Variant {
            name: Name::random(rng),
            fields: fields(rng),
        });
    }
    variants
}

impl Ty {
    pub fn random_root(rng: &mut Rng) -> Self {
        Self::Struct([fields(rng, 3), fields(rng, 3)].concat())
    }

    pub(super) fn random(rng: &mut Rng, depth: u32) -> Self {
        let inner = |rng: &mut Rng| Self::random(rng, depth - 1);
        let kinds = if depth == 0 { 4 } else { 14 };
        match rng.int(0..kinds) {
            0 | 1 => Self::Int(Int::random(rng)),
            2 => Self::Bool,
            3 => Self::Text(capacity(rng, 7)),
            4 | 5 => Self::Struct(fields(rng, depth - 1)),
            6 => Self::Enum(variants(rng, |rng| fields(rng, depth - 1))),
            7 => Self::Array(inner(rng).into(), below(rng, 4)),
            8 => Self::List(inner(rng).into(), capacity(rng, 4)),
            9 => Self::Pool(inner(rng).into(), capacity(rng, 4)),
            10 => Self::Boxed(inner(rng).into()),
            11 | 12 => Self::map(Self::random_key(rng), inner(rng), capacity(rng, 5)),
            _ => Self::maybe(inner(rng)),
        }
    }

    fn random_key(rng: &mut Rng) -> Self {
        match rng.int(0..5) {
            0 => Self::Text(HEAP),
            1 | 2 => Self::Int(Int::random(rng)),
            _ => Self::Enum(variants(rng, |_| Vec::new())),
        }
    }

    /// A random value of this type.
    pub fn value(&self, rng: &mut Rng) -> Json {
        let length = |rng: &mut Rng, capacity: usize, most| below(rng, capacity.min(most) + 1);
        match self {
            Self::Int(int) => Json::Int(int.value(rng)),
            Self::Bool => Json::Bool(rng.chance(0.5)),
            Self::Text(capacity) => {
                let text = "aé€b";
                let end = text.floor_char_boundary(length(rng, *capacity, 8));
                Json::Text(text[..end].to_owned())
            }
            Self::Struct(fields) => object(fields, |it| it.value(rng)),
            Self::Enum(all) => {
                let chosen = rng.pick(all).unwrap();
                chosen.holding(object(&chosen.fields, |it| it.value(rng)))
            }
            Self::Array(item, len) => item.values(rng, *len),
            Self::List(item, capacity) => {
                let len = length(rng, *capacity, 5);
                item.values(rng, len)
            }
            Self::Pool(item, capacity) => item.slots(rng, *capacity.min(&5)),
            Self::Map(entry, capacity) => entries(rng, entry, *capacity.min(&4)),
            Self::Maybe(_) if rng.chance(0.3) => Json::Null,
            Self::Maybe(content) | Self::Boxed(content) => content.value(rng),
        }
    }

    fn values(&self, rng: &mut Rng, count: usize) -> Json {
        Json::Array((0..count).map(|_| self.value(rng)).collect())
    }

    fn slots(&self, rng: &mut Rng, count: usize) -> Json {
        let mut used = Vec::new();
        for slot in 0..count {
            if rng.chance(0.6) {
                used.push((slot.to_string(), self.value(rng)));
            }
        }
        Json::Object(used)
    }
}

fn entries(rng: &mut Rng, entry: &[Field], most: usize) -> Json {
    let mut entries: Vec<Json> = Vec::new();
    for _ in 0..most {
        let new = object(entry, |it| it.value(rng));
        if entries.iter().all(|it| it.part("key") != new.part("key")) {
            entries.push(new);
        }
    }
    Json::Array(entries)
}
