//! Random types, values and edits, and what migration should make of them, worked out on JSON alone.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use shared::Rng;
use store::Layout;

#[derive(Clone, Debug)]
pub enum Ty {
    /// Signed or not, and its bytes.
    Int(bool, usize),
    Bool,
    Text(usize),
    Struct(Vec<Member<Ty>>),
    Enum(Vec<Member<Vec<Member<Ty>>>>),
    Array(Box<Ty>, usize),
    List(Box<Ty>, usize),
    Pool(Box<Ty>, usize),
    Maybe(Box<Ty>),
    Boxed(Box<Ty>),
    /// From texts.
    Map(Box<Ty>),
}

/// The capacity of a text, a list or a pool that is on the heap.
const HEAP: usize = 1000;

fn capacity(rng: &mut Rng, most: usize) -> usize {
    if rng.chance(0.3) {
        HEAP
    } else {
        below(rng, most)
    }
}

/// A field or variant. Names are never used twice, so `was` always means a rename.
#[derive(Clone, Debug)]
pub struct Member<T> {
    name: String,
    was: Option<String>,
    inner: T,
}

fn below(rng: &mut Rng, count: usize) -> usize {
    rng.int(0..count as i32) as usize
}

fn member<T>(rng: &mut Rng, inner: T) -> Member<T> {
    Member {
        name: format!("n{:x}", rng.bits()),
        was: None,
        inner,
    }
}

fn fields(rng: &mut Rng, depth: u32) -> Vec<Member<Ty>> {
    (0..rng.int(0..4))
        .map(|_| {
            let ty = Ty::random(rng, depth);
            member(rng, ty)
        })
        .collect()
}

/// Adds, removes, renames and reorders.
fn edit_members<T>(
    rng: &mut Rng,
    old: &[Member<T>],
    edit: impl Fn(&mut Rng, &T) -> T,
    new: T,
) -> Vec<Member<T>> {
    let mut members = Vec::new();
    for old in old {
        let inner = edit(rng, &old.inner);
        match rng.int(0..8) {
            0 => {}
            1 => members.push(Member {
                was: Some(old.name.clone()),
                ..member(rng, inner)
            }),
            _ => members.push(Member {
                name: old.name.clone(),
                was: None,
                inner,
            }),
        }
    }
    if members.is_empty() || rng.chance(0.3) {
        members.push(member(rng, new));
    }
    if rng.chance(0.3) {
        rng.shuffle(&mut members);
    }
    members
}

fn edit_fields(rng: &mut Rng, old: &[Member<Ty>]) -> Vec<Member<Ty>> {
    let new = Ty::random(rng, 1);
    edit_members(rng, old, |rng, ty| ty.edited(rng), new)
}

fn source<'a, T>(old: &'a [Member<T>], new: &Member<T>) -> Option<&'a Member<T>> {
    old.iter()
        .find(|it| it.name == *new.was.as_ref().unwrap_or(&new.name))
}

fn object(fields: &[Member<Ty>], mut value: impl FnMut(&Member<Ty>) -> Value) -> Value {
    fields
        .iter()
        .map(|it| (it.name.clone(), value(it)))
        .collect::<Map<_, _>>()
        .into()
}

fn variant(of: &Member<Vec<Member<Ty>>>, fields: Value) -> Value {
    if of.inner.is_empty() {
        json!(of.name)
    } else {
        json!({&of.name: fields})
    }
}

fn migrated_fields(old: &[Member<Ty>], new: &[Member<Ty>], value: &Value) -> Value {
    object(new, |field| match source(old, field) {
        Some(was) => was.inner.migrated(&field.inner, &value[&was.name]),
        None => field.inner.fresh(),
    })
}

impl Ty {
    pub fn random_root(rng: &mut Rng) -> Self {
        Self::Struct([fields(rng, 3), fields(rng, 3)].concat())
    }

    fn random(rng: &mut Rng, depth: u32) -> Self {
        let inner = |rng: &mut Rng| Box::new(Self::random(rng, depth - 1));
        match rng.int(0..if depth == 0 { 4 } else { 13 }) {
            0 | 1 => Self::Int(rng.chance(0.5), 1 << rng.int(0..4)),
            2 => Self::Bool,
            3 => Self::Text(capacity(rng, 7)),
            4 | 5 => Self::Struct(fields(rng, depth - 1)),
            6 => Self::Enum(
                (0..rng.int(1..4))
                    .map(|_| {
                        let it = fields(rng, depth - 1);
                        member(rng, it)
                    })
                    .collect(),
            ),
            7 => Self::Array(inner(rng), below(rng, 4)),
            8 => Self::List(inner(rng), capacity(rng, 4)),
            9 => Self::Pool(inner(rng), capacity(rng, 4)),
            10 => Self::Boxed(inner(rng)),
            11 => Self::Map(inner(rng)),
            _ => Self::maybe(*inner(rng)),
        }
    }

    /// JSON cannot tell a `Maybe` of nothing from nothing.
    fn maybe(inner: Self) -> Self {
        if matches!(inner.unboxed(), Self::Maybe(_)) {
            inner
        } else {
            Self::Maybe(Box::new(inner))
        }
    }

    fn unboxed(&self) -> &Self {
        match self {
            Self::Boxed(content) => content.unboxed(),
            other => other,
        }
    }

    pub fn edited_root(&self, rng: &mut Rng) -> Self {
        let Self::Struct(fields) = self else {
            unreachable!()
        };
        Self::Struct(edit_fields(rng, fields))
    }

    fn edited(&self, rng: &mut Rng) -> Self {
        let size = |rng: &mut Rng, old: usize| {
            if rng.chance(0.4) {
                capacity(rng, 6)
            } else {
                old
            }
        };
        let edited = match self {
            _ if rng.chance(0.2) => self.clone(),
            Self::Int(..) => Self::Int(rng.chance(0.5), 1 << rng.int(0..4)),
            Self::Bool => Self::Bool,
            Self::Text(len) => Self::Text(size(rng, *len)),
            Self::Struct(fields) => Self::Struct(edit_fields(rng, fields)),
            Self::Enum(variants) => Self::Enum(edit_members(
                rng,
                variants,
                |rng, it| edit_fields(rng, it),
                Vec::new(),
            )),
            Self::Array(item, len) if rng.chance(0.6) => {
                Self::Array(item.edited(rng).into(), size(rng, *len) % HEAP)
            }
            Self::Array(item, len) | Self::List(item, len) => {
                Self::List(item.edited(rng).into(), size(rng, *len))
            }
            Self::Pool(item, len) => Self::Pool(item.edited(rng).into(), size(rng, *len)),
            Self::Maybe(item) => Self::maybe(item.edited(rng)),
            Self::Boxed(content) if rng.chance(0.3) => content.edited(rng),
            Self::Boxed(content) => Self::Boxed(content.edited(rng).into()),
            Self::Map(value) => Self::Map(value.edited(rng).into()),
        };
        match rng.int(0..20) {
            0 | 1 => Self::maybe(edited),
            2 => Self::Boxed(edited.into()),
            _ => edited,
        }
    }

    fn fresh(&self) -> Value {
        match self {
            Self::Int(..) => json!(0),
            Self::Bool => json!(false),
            Self::Text(_) => json!(""),
            Self::Struct(fields) => object(fields, |it| it.inner.fresh()),
            Self::Enum(all) => variant(&all[0], object(&all[0].inner, |it| it.inner.fresh())),
            Self::Array(item, len) => json!(vec![item.fresh(); *len]),
            Self::List(..) | Self::Map(_) => json!([]),
            Self::Boxed(content) => content.fresh(),
            Self::Pool(..) => json!({}),
            Self::Maybe(_) => Value::Null,
        }
    }

    pub fn value(&self, rng: &mut Rng) -> Value {
        match self {
            Self::Int(true, size) => json!(rng.bits() as i64 >> (64 - 8 * size)),
            Self::Int(false, size) => json!(rng.bits() >> (64 - 8 * size)),
            Self::Bool => json!(rng.chance(0.5)),
            Self::Text(len) => {
                json!("aé€b"[.."aé€b".floor_char_boundary(below(rng, len.min(&8) + 1))])
            }
            Self::Struct(fields) => object(fields, |it| it.inner.value(rng)),
            Self::Enum(all) => {
                let chosen = &all[below(rng, all.len())];
                variant(chosen, object(&chosen.inner, |it| it.inner.value(rng)))
            }
            Self::Array(item, len) => (0..*len).map(|_| item.value(rng)).collect(),
            Self::List(item, len) => (0..below(rng, len.min(&5) + 1))
                .map(|_| item.value(rng))
                .collect(),
            Self::Boxed(content) => content.value(rng),
            Self::Map(item) => (0..below(rng, 4))
                .map(|at| json!({"key": "k".repeat(at), "value": item.value(rng)}))
                .collect(),
            Self::Pool(item, len) => {
                let used: Vec<_> = (0..*len.min(&5)).filter(|_| rng.chance(0.6)).collect();
                let slots = used.iter().map(|at| (at.to_string(), item.value(rng)));
                slots.collect::<Map<_, _>>().into()
            }
            Self::Maybe(item) => {
                if rng.chance(0.7) {
                    item.value(rng)
                } else {
                    Value::Null
                }
            }
        }
    }

    pub fn migrated(&self, new: &Self, value: &Value) -> Value {
        match (self, new) {
            (Self::Boxed(old), _) => old.migrated(new, value),
            (_, Self::Boxed(new)) => self.migrated(new, value),
            (Self::Map(old), Self::Map(new)) => (value.as_array().unwrap().iter())
                .map(|it| json!({"key": it["key"], "value": old.migrated(new, &it["value"])}))
                .collect(),
            (Self::Maybe(_), _) if value.is_null() => Value::Null,
            (Self::Maybe(old), _) => old.migrated(new, value),
            (_, Self::Maybe(new)) => self.migrated(new, value),
            (_, Self::Int(is_signed, size)) => {
                let (number, span) = (
                    value.as_number().unwrap().as_i128().unwrap(),
                    1_i128 << (8 * size),
                );
                let least = if *is_signed { -span / 2 } else { 0 };
                json!(number.clamp(least, least + span - 1))
            }
            (_, Self::Text(len)) => value
                .as_str()
                .map(|it| &it[..it.floor_char_boundary(*len)])
                .into(),
            (Self::Struct(old), Self::Struct(new)) => migrated_fields(old, new, value),
            (Self::Enum(old), Self::Enum(all)) => {
                let name = value
                    .as_str()
                    .unwrap_or_else(|| value.as_object().unwrap().keys().next().unwrap());
                let found = all
                    .iter()
                    .find_map(|now| Some((source(old, now).filter(|it| it.name == name)?, now)));
                found.map_or_else(
                    || new.fresh(),
                    |(was, now)| {
                        variant(now, migrated_fields(&was.inner, &now.inner, &value[name]))
                    },
                )
            }
            (Self::Array(old, _), Self::Array(item, len)) => (0..*len)
                .map(|at| {
                    value
                        .get(at)
                        .map_or_else(|| item.fresh(), |it| old.migrated(item, it))
                })
                .collect(),
            (Self::Array(old, _) | Self::List(old, _), Self::List(item, len)) => value
                .as_array()
                .unwrap()
                .iter()
                .take(*len)
                .map(|it| old.migrated(item, it))
                .collect(),
            (Self::Pool(old, _), Self::Pool(item, len)) => {
                let slots = value
                    .as_object()
                    .unwrap()
                    .iter()
                    .filter(|it| it.0.parse::<usize>().unwrap() < *len);
                slots
                    .map(|(at, it)| (at.clone(), old.migrated(item, it)))
                    .collect::<Map<_, _>>()
                    .into()
            }
            _ => value.clone(),
        }
    }

    /// A layout for the type, with random gaps for padding.
    pub fn layout(&self, rng: &mut Rng) -> Arc<Layout> {
        let mut types = Vec::new();
        self.describe(rng, &mut types);
        Arc::new(Layout::read(&json!({"types": types}).to_string(), &[]).unwrap())
    }

    /// Returns the type's index and size.
    fn describe(&self, rng: &mut Rng, types: &mut Vec<Value>) -> (usize, usize) {
        if let Some(kind) = self.describe_block(rng, types) {
            types.push(json!({"name": "Heap", "size": 8, "on_heap": true, "kind": kind}));
            return (types.len() - 1, 8);
        }
        let mut items = |item: &Self, capacity: usize, start: usize, extra: usize| {
            let (item, size) = item.describe(rng, types);
            let json = json!({"item": item, "capacity": capacity, "start": start + extra, "stride": size + extra});
            (json, start + capacity * (size + extra))
        };
        let (key, (kind, size)) = match self {
            Self::Int(is_signed, size) => (
                "scalar",
                (
                    json!(format!(
                        "{}{}",
                        if *is_signed { "i" } else { "u" },
                        8 * size
                    )),
                    *size,
                ),
            ),
            Self::Bool => ("scalar", (json!("bool"), 1)),
            Self::Text(len) => ("text", (json!({"capacity": len}), 4 + len)),
            Self::Array(item, len) => ("array", items(item, *len, 0, 0)),
            Self::List(item, len) => ("list", items(item, *len, 4, 0)),
            Self::Maybe(item) => ("maybe", items(item, 1, 2, 0)),
            Self::Pool(item, len) => {
                let (slots, size) = items(item, *len, 12, 4);
                ("pool", (json!({"slots": slots, "generations": 12}), size))
            }
            Self::Boxed(_) | Self::Map(_) => unreachable!(),
            Self::Struct(fields) => ("struct", describe_fields(fields, 0, rng, types)),
            Self::Enum(all) => {
                let (first_tag, mut size) = (below(rng, 2), 2);
                let variants = all.iter().zip(first_tag..).map(|(it, tag)| {
                    let (fields, end) = describe_fields(&it.inner, 2, rng, types);
                    size = size.max(end);
                    json!({"name": it.name, "was": it.was.as_slice(), "tag": tag, "fields": fields})
                });
                (
                    "enum",
                    (
                        json!({"tag_size": 2, "variants": variants.collect::<Vec<_>>()}),
                        size,
                    ),
                )
            }
        };
        types.push(json!({"name": key, "size": size, "kind": {key: kind}}));
        (types.len() - 1, size)
    }

    /// The kind of a type that is on the heap.
    fn describe_block(&self, rng: &mut Rng, types: &mut Vec<Value>) -> Option<Value> {
        let mut items = |item: &Self, start: usize, extra: usize| {
            let (item, size) = item.describe(rng, types);
            json!({"item": item, "capacity": 0, "start": start, "stride": (size + extra).max(1)})
        };
        Some(match self {
            Self::Text(HEAP) => json!({"text": {"capacity": 0}}),
            Self::List(item, HEAP) => json!({"list": items(item, 4, 0)}),
            Self::Pool(item, HEAP) => {
                json!({"pool": {"slots": items(item, 16, 4), "generations": 12}})
            }
            Self::Boxed(content) => json!({"box": items(content, 0, 0)}),
            Self::Map(value) => {
                let fields = [("key", Self::Text(HEAP)), ("value", Self::clone(value))];
                let fields = fields.map(|(name, inner)| Member {
                    name: name.to_owned(),
                    was: None,
                    inner,
                });
                json!({"map": items(&Self::Struct(fields.into()), 4, 0)})
            }
            _ => return None,
        })
    }
}

fn describe_fields(
    fields: &[Member<Ty>],
    mut end: usize,
    rng: &mut Rng,
    types: &mut Vec<Value>,
) -> (Value, usize) {
    let described = fields.iter().map(|it| {
        let ((ty, size), offset) = (it.inner.describe(rng, types), end + below(rng, 5) / 3);
        end = offset + size;
        json!({"name": it.name, "was": it.was.as_slice(), "type": ty, "offset": offset})
    });
    (described.collect(), end)
}
