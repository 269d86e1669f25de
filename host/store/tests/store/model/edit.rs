//! Random edits to a type, such as an author makes.

use std::sync::Arc;

use shared::Rng;
use store::Layout;

use super::random::{below, capacity};
use super::{Field, Int, Name, Ty, Variant};

/// One version of a game's type.
pub struct Version {
    pub ty: Ty,
    pub layout: Arc<Layout>,
}

/// Some versions, each an edit of the one before.
pub fn versions(rng: &mut Rng, count: usize) -> Vec<Version> {
    let mut versions = Vec::new();
    let mut root = Ty::random_root(rng);
    for number in 0..count {
        let mut fields = root.root_fields().to_vec();
        // Its type differs in each, so no edit is harmless enough to become the new starting point.
        fields.push(Field::new("stamp", Ty::Text(number)));
        let ty = Ty::Struct(fields);
        let layout = ty.layout(rng);
        versions.push(Version { ty, layout });
        root = root.edited_root(rng);
    }
    versions
}

impl Ty {
    pub fn edited_root(&self, rng: &mut Rng) -> Self {
        Self::Struct(edited_fields(rng, self.root_fields()))
    }

    fn root_fields(&self) -> &[Field] {
        match self {
            Self::Struct(fields) => fields,
            _ => panic!("a root is a struct"),
        }
    }

    fn edited(&self, rng: &mut Rng) -> Self {
        match rng.int(0..40) {
            0..10 => self.clone(),
            10 | 11 => Self::random(rng, 1),
            12..15 => Self::maybe(self.edited_inside(rng)),
            15 => Self::Boxed(self.edited_inside(rng).into()),
            _ => self.edited_inside(rng),
        }
    }

    fn edited_inside(&self, rng: &mut Rng) -> Self {
        match self {
            Self::Int(_) => Self::Int(Int::random(rng)),
            Self::Bool => Self::Bool,
            Self::Text(len) => Self::Text(resized(rng, *len)),
            Self::Struct(fields) => Self::Struct(edited_fields(rng, fields)),
            Self::Enum(all) => Self::Enum(edited_variants(rng, all, edited_fields)),
            Self::Array(item, _) if rng.chance(0.6) => {
                Self::Array(item.edited(rng).into(), below(rng, 4))
            }
            Self::Array(item, len) | Self::List(item, len) => {
                Self::List(item.edited(rng).into(), resized(rng, *len))
            }
            Self::Pool(item, len) => Self::Pool(item.edited(rng).into(), resized(rng, *len)),
            Self::Maybe(content) | Self::Boxed(content) if rng.chance(0.2) => content.edited(rng),
            Self::Maybe(content) => Self::maybe(content.edited(rng)),
            Self::Boxed(content) => Self::Boxed(content.edited(rng).into()),
            Self::Map(entry, len) => {
                let key = entry[0].ty.edited_key(rng);
                let value = entry[1].ty.edited(rng);
                Self::map(key, value, resized(rng, *len))
            }
        }
    }

    fn edited_key(&self, rng: &mut Rng) -> Self {
        match self {
            Self::Int(_) => Self::Int(Int::random(rng)),
            Self::Enum(all) => Self::Enum(edited_variants(rng, all, |_, _| Vec::new())),
            other => other.clone(),
        }
    }
}

fn resized(rng: &mut Rng, old: usize) -> usize {
    if rng.chance(0.4) {
        capacity(rng, 6)
    } else {
        old
    }
}

/// A field's or a variant's next name, unless it is removed.
fn edited_name(rng: &mut Rng, old: &Name) -> Option<Name> {
    match rng.int(0..16) {
        0 => None,
        // With no `was`, it is another part.
        1 => Some(Name::random(rng)),
        2..5 => Some(old.renamed()),
        _ => Some(old.clone()),
    }
}

fn edited_fields(rng: &mut Rng, old: &[Field]) -> Vec<Field> {
    let mut fields = Vec::new();
    for old in old {
        let Some(name) = edited_name(rng, &old.name) else {
            continue;
        };
        let mut field = Field {
            name,
            ty: old.ty.edited(rng),
            default: old.default,
        };
        field.change_default_by_chance(rng);
        if rng.chance(0.03) {
            field = moved_into_a_struct(rng, field);
        }
        fields.push(field);
    }
    if fields.is_empty() || rng.chance(0.3) {
        fields.push(Field::random(rng, 1));
    }
    if rng.chance(0.3) {
        rng.shuffle(&mut fields);
    }
    fields
}

fn moved_into_a_struct(rng: &mut Rng, field: Field) -> Field {
    Field {
        name: Name::random(rng),
        ty: Ty::Struct(vec![field]),
        default: None,
    }
}

fn edited_variants(
    rng: &mut Rng,
    old: &[Variant],
    edit_fields: fn(&mut Rng, &[Field]) -> Vec<Field>,
) -> Vec<Variant> {
    let mut variants = Vec::new();
    for old in old {
        if let Some(name) = edited_name(rng, &old.name) {
            let fields = edit_fields(rng, &old.fields);
            variants.push(Variant { name, fields });
        }
    }
    if variants.is_empty() || rng.chance(0.3) {
        variants.push(Variant {
            name: Name::random(rng),
            fields: Vec::new(),
        });
    }
    if rng.chance(0.3) {
        rng.shuffle(&mut variants);
    }
    variants
}
