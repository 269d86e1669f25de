//! Reads a layout without trusting it. Once a layout passes the checks, no walk over a value can
//! go out of bounds, recurse too deeply, or take time out of proportion to the value's size.

use image_format::SLOT_SIZE;

use super::error::{LayoutError, damaged, require};
use super::{Field, Kind, Layout, LayoutJson, Names, Type, TypeId, check, graph};

impl Layout {
    /// Reads and checks a layout, which comes from a library or from [`Layout::to_json_and_defaults`].
    /// `json` describes the types, and `defaults` has the images of the fields' defaults.
    pub fn read(json: &str, defaults: &[u8]) -> Result<Self, LayoutError> {
        let LayoutJson {
            mut types,
            serde_statics,
        } = serde_json::from_str(json).map_err(damaged)?;
        require(!types.is_empty(), "it has no types")?;
        if !serde_statics.is_empty() {
            add_serde_statics(&mut types, serde_statics)?;
        }

        // The layout is built up one type at a time. Checking a type also works out its `Facts`.
        let mut layout = Self {
            described: LayoutJson::default(),
            defaults: Vec::new(),
            facts: Vec::new(),
        };
        for mut described in types {
            let facts = check::check_type(&mut layout, &mut described, defaults)?;
            layout.described.types.push(described);
            layout.facts.push(facts);
        }
        // A type may refer to later types through the heap, so some checks need all the types at once.
        graph::check(&mut layout, defaults)?;
        Ok(layout)
    }
}

/// In files of format version 1, a static that holds a serde value is not part of the root (the type of
/// the whole state). This adds a field to the end of the root for each such static.
fn add_serde_statics(types: &mut Vec<Type>, statics: Vec<Names>) -> Result<(), LayoutError> {
    // The root must stay last, so it is taken out while the new fields' type is added.
    let mut root = types.pop().expect("a layout with no types was refused");
    let Kind::Struct(fields) = &mut root.kind else {
        return Err(damaged("its root is not a struct"));
    };
    let serde_type = TypeId(types.len());
    types.push(Type {
        name: "serde".to_owned(),
        size: SLOT_SIZE,
        on_heap: true,
        is_from_kit: false,
        kind: Kind::Serde {},
    });

    for names in statics {
        fields.push(Field {
            names,
            ty: serde_type,
            offset: root.size,
            default: None,
            default_heap: 0,
            range: None,
        });
        root.size = root.size.saturating_add(SLOT_SIZE);
    }
    types.push(root);
    Ok(())
}
