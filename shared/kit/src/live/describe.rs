//! Writes shapes down as the JSON that the host reads into a `store::Layout`. Its sizes and offsets
//! are those of images.
//!
//! It is written out here because a serialiser would be linked into the game at every save.

use std::any::TypeId;
use std::fmt::Write;

use super::image::{COUNT, POOL_HEADER};
use super::shape::{packed, packed_size};
use super::{Field, Form, Heap, Kind, LiveValue, Shape, raw};

/// A layout, ready to cross to the host.
pub struct Description {
    /// A list of types. Each comes after those it contains, unless it keeps them on the heap.
    pub json: String,
    /// The image of every `default`. Fields name an offset into these.
    pub defaults: Vec<u8>,
}

impl Description {
    /// Describes one type.
    pub fn of<T: LiveValue>() -> Self {
        let mut describer = Describer::new(Detail::Everything);
        describer.shape(T::live_shape());
        describer.finish()
    }
}

/// Collects the values of `default`s.
pub struct Defaults(Vec<u8>);

impl Defaults {
    /// Adds one value.
    pub fn put<T: LiveValue>(&mut self, value: T) {
        raw::append(&mut self.0, &value);
    }
}

/// How much a [`Describer`] writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Everything,
    /// No docs and no defaults.
    Structure,
}

/// Builds a [`Description`], whose root is the type added last.
pub(crate) struct Describer {
    detail: Detail,
    types: Vec<String>,
    seen: Vec<(TypeId, usize)>,
    /// Heap containers have their index at once, and their items later, which may contain them.
    waiting: Vec<(usize, &'static Shape, &'static Heap)>,
    defaults: Defaults,
}

impl Describer {
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            types: Vec::new(),
            seen: Vec::new(),
            waiting: Vec::new(),
            defaults: Defaults(Vec::new()),
        }
    }

    /// Adds a type and all that it contains, and returns its index.
    pub fn shape(&mut self, shape: &'static Shape) -> usize {
        if let Kind::Serde { .. } = shape.kind {
            // Its Rust type may be in the state as itself too, so it is not noted as seen.
            return self.add(entry(
                shape.name,
                shape.image_size,
                ON_HEAP,
                r#""serde":{}"#,
            ));
        }
        if let Some(&(_, index)) = self.seen.iter().find(|it| it.0 == shape.id) {
            return index;
        }
        let index = match &shape.kind {
            Kind::Heap(heap) => {
                self.waiting.push((self.types.len(), shape, heap));
                self.add(String::new())
            }
            _ => {
                let kind = self.kind(shape);
                self.add(entry(shape.name, shape.image_size, "", &kind))
            }
        };
        self.seen.push((shape.id, index));
        index
    }

    /// Adds a struct that exists only at run time. It has `flat_size` if it is flat.
    pub fn structure(&mut self, name: &str, flat_size: Option<usize>, fields: &[Field]) -> usize {
        let kind = self.struct_kind(fields, flat_size.is_some());
        self.add(entry(
            name,
            flat_size.unwrap_or(packed_size(fields)),
            "",
            &kind,
        ))
    }

    pub fn finish(mut self) -> Description {
        let root = self.types.len() - 1;
        while let Some((index, shape, heap)) = self.waiting.pop() {
            let kind = self.heap_kind(heap);
            self.types[index] = entry(shape.name, shape.image_size, ON_HEAP, &kind);
        }
        if root < self.types.len() - 1 {
            self.add(self.types[root].clone());
        }
        Description {
            json: format!(r#"{{"types":[{}]}}"#, self.types.join(",")),
            defaults: self.defaults.0,
        }
    }

    fn add(&mut self, entry: String) -> usize {
        self.types.push(entry);
        self.types.len() - 1
    }

    fn kind(&mut self, shape: &Shape) -> String {
        let (is_flat, (tag_size, variants)) = (shape.is_flat, shape.kind.variants());
        let name = match shape.kind {
            Kind::Scalar => {
                let name = match shape.name {
                    "usize" => format!("u{}", usize::BITS),
                    "isize" => format!("i{}", usize::BITS),
                    name => name.to_owned(),
                };
                return format!(r#""scalar":"{name}""#);
            }
            Kind::Text { capacity } => return format!(r#""text":{{"capacity":{capacity}}}"#),
            Kind::Struct { fields } => return self.struct_kind(fields, is_flat),
            Kind::Opaque {
                form: Form::Struct, ..
            } => return self.struct_kind(variants[0].fields, false),
            Kind::Opaque {
                form: Form::Option, ..
            } => return self.sequence("maybe", variants[1].fields[0].shape, 1, tag_size),
            Kind::Enum { .. } | Kind::Opaque { .. } => {
                let variants = list(variants, |variant| {
                    let (name, was) = (quote(variant.name), list(variant.was, |it| quote(it)));
                    let fields = self.fields(variant.fields, is_flat, tag_size);
                    let tag = variant.tag(tag_size);
                    format!(r#"{{"name":{name},"was":{was},"tag":{tag},"fields":{fields}}}"#)
                });
                return format!(r#""enum":{{"tag_size":{tag_size},"variants":{variants}}}"#);
            }
            Kind::Pool {
                item,
                capacity,
                start,
                stride,
                item_offset,
            } => {
                return self.pool(
                    item,
                    capacity,
                    is_flat.then_some([start, stride, item_offset]),
                );
            }
            Kind::Heap(_) | Kind::Serde { .. } => unreachable!("`shape` sees to these"),
            Kind::Array { .. } => "array",
            Kind::List { .. } => "list",
            Kind::Maybe { .. } => "maybe",
            Kind::Map { .. } => "map",
        };
        let it = shape.kind.sequence().expect("these four are sequences");
        let start = if is_flat { it.start } else { it.header };
        self.sequence(name, it.item, it.capacity, start)
    }

    /// The host works out the capacities of these.
    fn heap_kind(&mut self, heap: &Heap) -> String {
        let (name, item, size, start) = match *heap {
            Heap::String => return r#""text":{"capacity":0}"#.to_owned(),
            Heap::Pool { item, .. } => return self.pool(item(), 0, None),
            Heap::Box { item } => ("box", self.shape(item()), item().image_size, 0),
            Heap::List { item, .. } => ("list", self.shape(item()), item().image_size, COUNT),
            Heap::Table {
                key, value: None, ..
            } => ("set", self.shape(key()), key().image_size, COUNT),
            Heap::Table {
                key,
                value: Some(value),
                ..
            } => {
                let fields = [("key", key), ("value", value)];
                let fields = fields.map(|(name, shape)| Field::shaped(name, 0, shape()));
                let entry = self.structure("Entry", None, &fields);
                ("map", entry, packed_size(&fields), COUNT)
            }
        };
        format!(r#""{name}":{}"#, items(item, 0, start, size.max(1)))
    }

    fn sequence(&mut self, name: &str, item: &'static Shape, count: usize, start: usize) -> String {
        let items = items(self.shape(item), count, start, item.image_size);
        format!(r#""{name}":{items}"#)
    }

    fn pool(&mut self, item: &'static Shape, capacity: usize, flat: Option<[usize; 3]>) -> String {
        let packed = [POOL_HEADER, COUNT + item.image_size, COUNT];
        let [start, stride, item_offset] = flat.unwrap_or(packed);
        let slots = items(self.shape(item), capacity, start + item_offset, stride);
        format!(r#""pool":{{"slots":{slots},"generations":{start}}}"#)
    }

    fn struct_kind(&mut self, fields: &[Field], is_flat: bool) -> String {
        format!(r#""struct":{}"#, self.fields(fields, is_flat, 0))
    }

    fn fields(&mut self, fields: &[Field], is_flat: bool, start: usize) -> String {
        let fields: Vec<_> = packed(fields, start).collect();
        list(&fields, |&(field, packed_offset)| {
            let offset = if is_flat { field.offset } else { packed_offset };
            let (names, ty) = (self.names(field), self.shape(field.shape));
            let mut json = format!(r#"{{{names},"type":{ty},"offset":{offset}"#);
            if let (Some(put), Detail::Everything) = (field.default, self.detail) {
                let at = self.defaults.0.len();
                put(&mut self.defaults);
                let heap = self.defaults.0.len() - at - field.shape.image_size;
                let _ = write!(json, r#","default":{at},"default_heap":{heap}"#);
            }
            if let Some([low, high]) = field.range.filter(|it| (it[1] - it[0]).is_finite()) {
                let _ = write!(json, r#","range":[{low:?},{high:?}]"#);
            }
            json + "}"
        })
    }

    fn names(&self, field: &Field) -> String {
        let doc = match self.detail {
            Detail::Everything => field.doc,
            Detail::Structure => "",
        };
        let (name, was) = (quote(field.name), list(field.was, |it| quote(it)));
        format!(r#""name":{name},"was":{was},"doc":{}"#, quote(doc))
    }
}

const ON_HEAP: &str = r#""on_heap":true,"#;

fn entry(name: &str, size: usize, on_heap: &str, kind: &str) -> String {
    let name = quote(name);
    format!(r#"{{"name":{name},"size":{size},{on_heap}"kind":{{{kind}}}}}"#)
}

fn items(item: usize, capacity: usize, start: usize, stride: usize) -> String {
    format!(r#"{{"item":{item},"capacity":{capacity},"start":{start},"stride":{stride}}}"#)
}

fn list<T>(items: &[T], write: impl FnMut(&T) -> String) -> String {
    format!(
        "[{}]",
        items.iter().map(write).collect::<Vec<_>>().join(",")
    )
}

fn quote(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\0'..' ' => {
                let _ = write!(json, "\\u{:04x}", character as u32);
            }
            plain => json.push(plain),
        }
    }
    json + "\""
}
