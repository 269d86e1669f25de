//! Turns a type's [`Shape`] into the JSON that the host reads as a `store::Layout`. The sizes and offsets
//! in the JSON are those of *images*, the bytes that the host gets, and not those of values in memory.

use std::any::TypeId;

use image_format::{COUNT_SIZE, POOL_HEADER_SIZE};

use super::field::total_image_size;
use super::json::{self, Object};
use super::{Field, Form, Heap, Kind, Live, Shape, Variant, raw};

/// The capacity that is written for every container on the heap. The host works out the real capacity
/// from the room that the container has in an image.
const NO_CAPACITY: usize = 0;

/// A type's layout, ready to be sent to the host.
pub struct Description {
    /// A list of types. A type comes after the types of its parts, but a container that keeps its items
    /// on the heap may come before their type.
    pub json: String,
    /// The images of the fields' `#[live(default = …)]` values, one after the other. For each field
    /// that has a default, the JSON gives the offset of the default's image in these bytes.
    pub defaults: Vec<u8>,
}

impl Description {
    /// Describes one type.
    pub fn of<T: Live>() -> Self {
        let mut describer = Describer::new(Detail::Everything);
        describer.add(T::live_shape());
        describer.finish()
    }
}

/// Collects the fields' default values, as images.
pub struct Defaults {
    images: Vec<u8>,
}

impl Defaults {
    /// Adds one value.
    pub fn put<T: Live>(&mut self, value: T) {
        raw::append(&mut self.images, &value);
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
    /// The JSON of each type. Types refer to each other by their index in here.
    types: Vec<String>,
    /// The index in `types` of each Rust type that has been added.
    indices: Vec<(TypeId, usize)>,
    /// The containers that have an index but no JSON yet. A type may contain itself through a container,
    /// so describing its items straight away might never end. `finish` describes them instead.
    waiting: Vec<(usize, &'static Shape)>,
    defaults: Defaults,
}

impl Describer {
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            types: Vec::new(),
            indices: Vec::new(),
            waiting: Vec::new(),
            defaults: Defaults { images: Vec::new() },
        }
    }

    /// Adds a type and all that it contains, and returns its index.
    pub fn add(&mut self, shape: &'static Shape) -> usize {
        // The same Rust type may be in the state both with `#[live(serde)]` and without, and the two
        // need different entries. So a serde value is kept out of `indices`.
        if let Kind::Serde { .. } = shape.kind {
            let json = self.type_json(shape);
            return self.push(json);
        }
        let already_added = self.indices.iter().find(|(id, _)| *id == shape.id);
        if let Some(&(_, index)) = already_added {
            return index;
        }
        let index = if let Kind::Heap(_) = shape.kind {
            // The empty text holds the container's place until `finish` describes it.
            let index = self.push(String::new());
            self.waiting.push((index, shape));
            index
        } else {
            let json = self.type_json(shape);
            self.push(json)
        };
        self.indices.push((shape.id, index));
        index
    }

    /// Adds a struct that has no Rust type, such as the whole state, and returns its index. `flat_size`
    /// is its size in memory if it is flat, and otherwise `None`.
    pub fn add_struct(&mut self, name: &str, flat_size: Option<usize>, fields: &[Field]) -> usize {
        let is_flat = flat_size.is_some();
        let size = flat_size.unwrap_or(total_image_size(fields));
        let json = Object::default()
            .text("name", name)
            .number("size", size)
            .object("kind", self.struct_kind(fields, is_flat));
        self.push(json.finish())
    }

    pub fn finish(mut self) -> Description {
        let root = self.types.len() - 1;
        while let Some((index, shape)) = self.waiting.pop() {
            self.types[index] = self.type_json(shape);
        }
        // The host takes the last type for the root. So if the loop above has added more types, the
        // root is listed again after them.
        if root < self.types.len() - 1 {
            self.push(self.types[root].clone());
        }
        let json = Object::default().json("types", &json::array(&self.types));
        Description {
            json: json.finish(),
            defaults: self.defaults.images,
        }
    }

    fn push(&mut self, json: String) -> usize {
        self.types.push(json);
        self.types.len() - 1
    }

    fn type_json(&mut self, shape: &Shape) -> String {
        let mut json = Object::default()
            .text("name", shape.name)
            .number("size", shape.image_size);
        if let Kind::Heap(_) | Kind::Serde { .. } = shape.kind {
            json = json.json("on_heap", "true");
        }
        if shape.is_from_kit {
            json = json.json("is_from_kit", "true");
        }
        json.object("kind", self.kind(shape)).finish()
    }

    fn kind(&mut self, shape: &Shape) -> Object {
        match shape.kind {
            Kind::Scalar => Object::default().text("scalar", &scalar_name(shape.name)),
            Kind::Struct { fields } => self.struct_kind(fields, shape.is_flat),
            Kind::Enum { variants, .. } => self.enum_kind(shape, variants),
            Kind::Array { item, len } => {
                let item_type = self.add(item);
                let start = 0;
                let items = items_json(item_type, len, start, item.image_size);
                Object::default().object("array", items)
            }
            Kind::Opaque { form, variants, .. } => match form {
                Form::Enum => self.enum_kind(shape, variants),
                Form::Struct => {
                    // Only the compiler knows where an opaque struct's fields lie, so it is never flat.
                    // Its shape lists the fields as those of a single variant.
                    let is_flat = false;
                    self.struct_kind(variants[0].fields, is_flat)
                }
                Form::Option => {
                    // The second variant is `Some`. To the host, an `Option` is a tag followed by room
                    // for one item.
                    let item = variants[1].fields[0].shape;
                    let item_type = self.add(item);
                    let capacity = 1;
                    let start = shape.kind.tag_size();
                    let items = items_json(item_type, capacity, start, item.image_size);
                    Object::default().object("maybe", items)
                }
            },
            Kind::Heap(ref heap) => self.container_kind(heap),
            Kind::Serde { .. } => Object::default().json("serde", "{}"),
        }
    }

    fn struct_kind(&mut self, fields: &[Field], is_flat: bool) -> Object {
        let fields_json = self.fields(fields, is_flat, 0);
        Object::default().json("struct", &fields_json)
    }

    fn enum_kind(&mut self, shape: &Shape, variants: &[Variant]) -> Object {
        let tag_size = shape.kind.tag_size();
        let mut described = Vec::new();
        for variant in variants {
            let fields = self.fields(variant.fields, shape.is_flat, tag_size);
            let json = Object::default()
                .text("name", variant.name)
                .texts("was", variant.was)
                .json("tag", &variant.tag(tag_size).to_string())
                .json("fields", &fields);
            described.push(json.finish());
        }
        let json = Object::default()
            .number("tag_size", tag_size)
            .json("variants", &json::array(&described));
        Object::default().object("enum", json)
    }

    /// Describes a container's *block*: the part of the image's heap that has its items. A box's block
    /// is just the item. The block of a list, a set or a map has the number of items, which takes
    /// [`COUNT_SIZE`] bytes, and then the items.
    fn container_kind(&mut self, heap: &Heap) -> Object {
        let kind = Object::default();
        match *heap {
            Heap::String => kind.object("text", Object::default().number("capacity", NO_CAPACITY)),
            Heap::Box { item } => kind.object("box", self.block_items(item(), 0)),
            Heap::List { item, .. } => kind.object("list", self.block_items(item(), COUNT_SIZE)),
            Heap::Table { key, value, .. } => match value {
                Some(value) => kind.object("map", self.map_entries(key(), value())),
                None => kind.object("set", self.block_items(key(), COUNT_SIZE)),
            },
            Heap::Pool { item, .. } => {
                // The block has a header, and then the pool's slots. Each slot has its item's generation
                // (a serial number, `COUNT_SIZE` bytes long) and then the item.
                let first_item = POOL_HEADER_SIZE + COUNT_SIZE;
                let stride = COUNT_SIZE + item().image_size;
                let item_type = self.add(item());
                let slots = items_json(item_type, NO_CAPACITY, first_item, stride);
                let first_generation = POOL_HEADER_SIZE;
                let pool = Object::default()
                    .object("slots", slots)
                    .number("generations", first_generation);
                kind.object("pool", pool)
            }
        }
    }

    /// Describes items that lie side by side in a block, from the offset `start` on.
    fn block_items(&mut self, item: &'static Shape, start: usize) -> Object {
        let item_type = self.add(item);
        // In a block, even an item of size zero takes one byte.
        let stride = item.image_size.max(1);
        items_json(item_type, NO_CAPACITY, start, stride)
    }

    fn map_entries(&mut self, key: &'static Shape, value: &'static Shape) -> Object {
        // To the host, each entry is a struct. It is not flat, so the offsets given here are not used.
        let fields = [Field::new("key", 0, key), Field::new("value", 0, value)];
        let entry_type = self.add_struct("Entry", None, &fields);
        // In a block, even an entry of size zero takes one byte.
        let stride = total_image_size(&fields).max(1);
        items_json(entry_type, NO_CAPACITY, COUNT_SIZE, stride)
    }

    /// Describes fields as a JSON array. A flat type's fields have the same offsets in the image as in
    /// memory. Any other type's fields follow each other with no gaps, from the offset `start` on.
    fn fields(&mut self, fields: &[Field], is_flat: bool, start: usize) -> String {
        let mut described = Vec::new();
        let mut next_offset = start;
        for field in fields {
            let offset = if is_flat { field.offset } else { next_offset };
            described.push(self.field(field, offset));
            next_offset += field.shape.image_size;
        }
        json::array(&described)
    }

    fn field(&mut self, field: &Field, offset: usize) -> String {
        let is_detailed = self.detail == Detail::Everything;
        let mut json = Object::default()
            .text("name", field.name)
            .texts("was", field.was)
            .text("doc", if is_detailed { field.doc } else { "" })
            .number("type", self.add(field.shape))
            .number("offset", offset);
        if is_detailed && let Some(put_default) = field.default {
            // The default's image is appended: its own bytes, and then the items of its containers.
            let start = self.defaults.images.len();
            put_default(&mut self.defaults);
            let size_with_heap = self.defaults.images.len() - start;
            let heap_size = size_with_heap - field.shape.image_size;
            json = json.number("default", start);
            json = json.number("default_heap", heap_size);
        }
        // An infinite range is left out: JSON has no infinity, and a slider could not reach the end.
        if let Some([low, high]) = field.range
            && (high - low).is_finite()
        {
            json = json.json("range", &format!("[{low:?},{high:?}]"));
        }
        json.finish()
    }
}

/// The host may read the description on another machine, so a `usize` is named by its width.
fn scalar_name(name: &str) -> String {
    match name {
        "usize" => format!("u{}", usize::BITS),
        "isize" => format!("i{}", isize::BITS),
        _ => name.to_owned(),
    }
}

/// Describes up to `capacity` values, from the offset `start` on and `stride` apart. `item_type` is
/// the index of their type.
fn items_json(item_type: usize, capacity: usize, start: usize, stride: usize) -> Object {
    Object::default()
        .number("item", item_type)
        .number("capacity", capacity)
        .number("start", start)
        .number("stride", stride)
}
