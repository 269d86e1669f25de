//! Writes shapes down as the JSON that the host reads into a `store::Layout`.
//!
//! It is written out here because a serialiser would be linked into the game at every save.

use std::fmt::Write;

use super::{Field, Kind, Live, Shape, raw};

/// A layout, ready to cross to the host.
pub struct Description {
    /// A list of types, each after those it contains, and the serde statics.
    pub json: String,
    /// The bytes of every `default`. Fields name an offset into these.
    pub defaults: Vec<u8>,
}

impl Description {
    /// Describes one type.
    pub fn of<T: Live>() -> Self {
        let mut writer = Writer::new(Detail::Everything);
        writer.shape(T::SHAPE);
        writer.finish(&[])
    }
}

/// Collects the values of `default`s.
pub struct Defaults(Vec<u8>);

impl Defaults {
    /// Adds one value.
    pub fn put<T: Live>(&mut self, value: T) {
        raw::append(&mut self.0, &value);
    }
}

/// How much a [`Writer`] writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Everything,
    /// No docs and no defaults.
    Structure,
}

/// Builds a [`Description`], whose root is the type added last.
pub(crate) struct Writer {
    detail: Detail,
    types: Vec<String>,
    seen: Vec<(*const Shape, usize)>,
    defaults: Defaults,
}

impl Writer {
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            types: Vec::new(),
            seen: Vec::new(),
            defaults: Defaults(Vec::new()),
        }
    }

    /// Adds a type and all that it contains, and returns its index.
    pub fn shape(&mut self, shape: &'static Shape) -> usize {
        if let Some(&(_, index)) = self.seen.iter().find(|it| std::ptr::eq(it.0, shape)) {
            return index;
        }
        let kind = self.kind(shape);
        let entry = entry(shape.name, shape.size, &kind);
        // The compiler may keep several copies of one constant, so equal text is what counts.
        let known = self.types.iter().position(|it| *it == entry);
        let index = known.unwrap_or_else(|| {
            self.types.push(entry);
            self.types.len() - 1
        });
        self.seen.push((shape, index));
        index
    }

    /// Adds a struct that exists only at run time.
    pub fn structure(&mut self, name: &str, size: usize, fields: &[Field]) {
        let kind = self.struct_kind(fields);
        self.types.push(entry(name, size, &kind));
    }

    pub fn finish(self, serde_statics: &[Field]) -> Description {
        let heap = list(serde_statics, |it| format!("{{{}}}", self.names(it)));
        Description {
            json: format!(r#"{{"types":[{}],"heap":{heap}}}"#, self.types.join(",")),
            defaults: self.defaults.0,
        }
    }

    fn kind(&mut self, shape: &Shape) -> String {
        match shape.kind {
            Kind::Scalar => {
                let name = match shape.name {
                    "usize" => format!("u{}", usize::BITS),
                    "isize" => format!("i{}", usize::BITS),
                    name => name.to_owned(),
                };
                format!(r#""scalar":"{name}""#)
            }
            Kind::Struct { fields } => self.struct_kind(fields),
            Kind::Enum { tag_size, variants } => {
                let variants = list(variants, |variant| {
                    let (name, was) = (quote(variant.name), list(variant.was, |it| quote(it)));
                    let (tag, fields) = (variant.tag(tag_size), self.fields(variant.fields));
                    format!(r#"{{"name":{name},"was":{was},"tag":{tag},"fields":{fields}}}"#)
                });
                format!(r#""enum":{{"tag_size":{tag_size},"variants":{variants}}}"#)
            }
            Kind::Text { capacity } => format!(r#""text":{{"capacity":{capacity}}}"#),
            Kind::Array { item, len } => format!(r#""array":{}"#, self.items(item, len, 0)),
            Kind::Maybe { item, start } => format!(r#""maybe":{}"#, self.items(item, 1, start)),
            Kind::List {
                item,
                capacity,
                start,
            } => format!(r#""list":{}"#, self.items(item, capacity, start)),
            Kind::Map {
                entry,
                capacity,
                start,
                ..
            } => format!(r#""map":{}"#, self.items(entry, capacity, start)),
            Kind::Pool {
                item,
                capacity,
                start,
                stride,
                item_offset,
            } => {
                let slots = self.spaced(item, capacity, start + item_offset, stride);
                format!(r#""pool":{{"slots":{slots},"generations":{start}}}"#)
            }
        }
    }

    fn items(&mut self, item: &'static Shape, capacity: usize, start: usize) -> String {
        self.spaced(item, capacity, start, item.size)
    }

    fn spaced(
        &mut self,
        item: &'static Shape,
        count: usize,
        start: usize,
        stride: usize,
    ) -> String {
        let item = self.shape(item);
        format!(r#"{{"item":{item},"capacity":{count},"start":{start},"stride":{stride}}}"#)
    }

    fn struct_kind(&mut self, fields: &[Field]) -> String {
        format!(r#""struct":{}"#, self.fields(fields))
    }

    fn fields(&mut self, fields: &[Field]) -> String {
        list(fields, |field| {
            let (names, ty, offset) = (self.names(field), self.shape(field.shape), field.offset);
            let mut json = format!(r#"{{{names},"type":{ty},"offset":{offset}"#);
            if let (Some(put), Detail::Everything) = (field.default, self.detail) {
                let _ = write!(json, r#","default":{}"#, self.defaults.0.len());
                put(&mut self.defaults);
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

fn entry(name: &str, size: usize, kind: &str) -> String {
    let name = quote(name);
    format!(r#"{{"name":{name},"size":{size},"kind":{{{kind}}}}}"#)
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
