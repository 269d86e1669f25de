//! A layout for a type of the model, as a library would describe it.

use std::sync::Arc;

use shared::Rng;
use store::Layout;

use super::random::below;
use super::{Field, HEAP, Name, Ty, Variant};

/// The bytes of a length or a generation.
const COUNT_SIZE: usize = 4;
const POOL_HEADER_SIZE: usize = 3 * COUNT_SIZE;
const TAG: usize = 2;
const SLOT_SIZE: usize = 8;

impl Ty {
    /// A layout with random gaps for padding.
    pub fn layout(&self, rng: &mut Rng) -> Arc<Layout> {
        let mut writer = Writer {
            rng,
            types: Vec::new(),
            defaults: Vec::new(),
        };
        writer.add(self);
        let json = format!(r#"{{"types":[{}]}}"#, writer.types.join(","));
        Arc::new(Layout::read(&json, &writer.defaults).unwrap())
    }

    fn is_on_heap(&self) -> bool {
        match self {
            Self::Text(capacity)
            | Self::List(_, capacity)
            | Self::Pool(_, capacity)
            | Self::Map(_, capacity) => *capacity == HEAP,
            other => matches!(other, Self::Boxed(_)),
        }
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    types: Vec<String>,
    defaults: Vec<u8>,
}

struct Added {
    index: usize,
    size: usize,
}

/// What is inside a type, and the bytes that this takes.
struct Content {
    json: String,
    size: usize,
}

impl Writer<'_> {
    fn add(&mut self, ty: &Ty) -> Added {
        let (kind, content) = self.kind(ty);
        let on_heap = ty.is_on_heap();
        let size = if on_heap { SLOT_SIZE } else { content.size };
        let json = content.json;
        // A number is named as in Rust, for messages.
        let name = if kind == "scalar" {
            json.trim_matches('"')
        } else {
            kind
        };
        self.types.push(format!(
            r#"{{"name":"{name}","size":{size},"on_heap":{on_heap},"kind":{{"{kind}":{json}}}}}"#
        ));
        let index = self.types.len() - 1;
        Added { index, size }
    }

    fn kind(&mut self, ty: &Ty) -> (&'static str, Content) {
        match ty {
            Ty::Int(int) => {
                let sign = if int.is_signed { 'i' } else { 'u' };
                let name = format!("{sign}{}", 8 * int.bytes);
                ("scalar", scalar(&name, int.bytes))
            }
            Ty::Bool => ("scalar", scalar("bool", 1)),
            Ty::Text(capacity) => {
                let json = format!(r#"{{"capacity":{}}}"#, capacity % HEAP);
                let size = COUNT_SIZE + capacity;
                ("text", Content { json, size })
            }
            Ty::Struct(fields) => ("struct", self.fields(fields, 0)),
            Ty::Enum(all) => ("enum", self.variants(all)),
            Ty::Array(item, len) => ("array", self.items(item, *len, 0, 0)),
            Ty::List(item, capacity) => ("list", self.items(item, *capacity, COUNT_SIZE, 0)),
            Ty::Maybe(content) => ("maybe", self.items(content, 1, TAG, 0)),
            Ty::Boxed(content) => ("box", self.items(content, HEAP, 0, 0)),
            Ty::Map(entry, capacity) => {
                let entry = Ty::Struct(entry.clone());
                ("map", self.items(&entry, *capacity, COUNT_SIZE, 0))
            }
            Ty::Pool(item, capacity) => {
                let Content { json, size } =
                    self.items(item, *capacity, POOL_HEADER_SIZE, COUNT_SIZE);
                let json = format!(r#"{{"slots":{json},"generations":{POOL_HEADER_SIZE}}}"#);
                ("pool", Content { json, size })
            }
        }
    }

    /// The container begins with `header` bytes, and each item with `prefix` bytes.
    fn items(&mut self, item: &Ty, mut capacity: usize, header: usize, prefix: usize) -> Content {
        let Added { index, size } = self.add(item);
        let start = header + prefix;
        let mut stride = size + prefix;
        if capacity == HEAP {
            capacity = 0;
            stride = stride.max(1);
        }
        Content {
            json: format!(
                r#"{{"item":{index},"capacity":{capacity},"start":{start},"stride":{stride}}}"#
            ),
            size: header + capacity * stride,
        }
    }

    fn fields(&mut self, fields: &[Field], start: usize) -> Content {
        let mut described = Vec::new();
        let mut end = start;
        for field in fields {
            let Added { index, size } = self.add(&field.ty);
            let offset = end + usize::from(self.rng.chance(0.4));
            end = offset + size;
            let mut json = format!(r#"{},"type":{index},"offset":{offset}"#, names(&field.name));
            if let Some(default) = field.default {
                json += &format!(r#","default":{}"#, self.defaults.len());
                let bytes = u64::from(default).to_le_bytes();
                self.defaults.extend(&bytes[..size]);
            }
            described.push(format!("{{{json}}}"));
        }
        Content {
            json: format!("[{}]", described.join(",")),
            size: end,
        }
    }

    fn variants(&mut self, variants: &[Variant]) -> Content {
        let mut described = Vec::new();
        let mut size = TAG;
        let first_tag = below(self.rng, 2);
        for (variant, tag) in variants.iter().zip(first_tag..) {
            let fields = self.fields(&variant.fields, TAG);
            size = size.max(fields.size);
            let names = names(&variant.name);
            described.push(format!(
                r#"{{{names},"tag":{tag},"fields":{}}}"#,
                fields.json
            ));
        }
        let variants = described.join(",");
        let json = format!(r#"{{"tag_size":{TAG},"variants":[{variants}]}}"#);
        Content { json, size }
    }
}

fn scalar(name: &str, size: usize) -> Content {
    let json = format!("{name:?}");
    Content { json, size }
}

fn names(name: &Name) -> String {
    format!(r#""name":{:?},"was":{:?}"#, name.0, name.earlier())
}
