//! Each type has a *starting value*, which a fresh state holds. This file checks that no such value
//! contains itself, is too large, or is nested too deeply. The values are only measured, never built.

use image_format::MAX_STATE_SIZE;

use super::{Field, Items, Kind, Layout, LayoutError, TypeId};
use crate::MAX_DEPTH;

/// Checks the starting value of each type in `with_heap`, which lists the types that have slots.
pub(super) fn check(layout: &Layout, with_heap: &[TypeId]) -> Result<(), LayoutError> {
    let mut measurer = Measurer {
        layout,
        progress: vec![Progress::NotBegun; layout.facts.len()],
    };
    for &ty in with_heap {
        measurer.check(ty)?;
    }
    Ok(())
}

struct Measurer<'a> {
    layout: &'a Layout,
    /// One for each type.
    progress: Vec<Progress>,
}

#[derive(Clone, Copy)]
enum Progress {
    NotBegun,
    /// The type is being measured. If it is met again now, its starting value contains itself.
    Underway,
    Done(Extent),
}

/// How large a starting value is.
#[derive(Clone, Copy, Default)]
struct Extent {
    heap_size: usize,
    /// How deeply values are nested in it.
    depth: usize,
}

impl Measurer<'_> {
    fn check(&mut self, ty: TypeId) -> Result<(), LayoutError> {
        let described = &self.layout[ty];
        let mut heap_size = self.measure(ty, 0)?.heap_size;
        // Every variant is measured, since an edit or a migration may set the enum to any of them.
        if let Kind::Enum(kind) = &described.kind {
            for variant in &kind.variants {
                let extent = self.measure_fields(&variant.fields, 0)?;
                heap_size = heap_size.max(extent.heap_size);
            }
        }
        let size = heap_size.saturating_add(described.size);
        if size > MAX_STATE_SIZE {
            let name = described.name.clone();
            return Err(LayoutError::TooLarge { name, size });
        }
        Ok(())
    }

    /// Measures a type's starting value. `level` is how many other values that value is nested in.
    fn measure(&mut self, ty: TypeId, level: usize) -> Result<Extent, LayoutError> {
        // A type with no slots adds nothing to the heap, and `check_type` has limited its depth.
        if !self.layout.facts(ty).has_heap {
            return Ok(Extent::default());
        }
        match self.progress[ty.index()] {
            Progress::Done(extent) => return Ok(extent),
            Progress::Underway => return Err(LayoutError::Endless(self.layout.type_name(ty))),
            Progress::NotBegun => {}
        }
        if level > MAX_DEPTH {
            return Err(LayoutError::TooDeep);
        }

        self.progress[ty.index()] = Progress::Underway;
        let extent = match &self.layout[ty].kind {
            Kind::Struct(fields) => self.measure_fields(fields, level)?,
            // An enum starts as its first variant.
            Kind::Enum(kind) => self.measure_fields(&kind.variants[0].fields, level)?,
            Kind::Array(items) if items.capacity > 0 => self.measure_items(items, level)?,
            Kind::Box(items) => {
                let mut extent = self.measure_items(items, level)?;
                let block_size = items.stride;
                extent.heap_size = extent.heap_size.saturating_add(block_size);
                extent
            }
            // Every other kind starts empty.
            _ => Extent::default(),
        };
        self.progress[ty.index()] = Progress::Done(extent);

        if extent.depth > MAX_DEPTH {
            return Err(LayoutError::TooDeep);
        }
        Ok(extent)
    }

    fn measure_items(&mut self, items: &Items, level: usize) -> Result<Extent, LayoutError> {
        let item = self.measure(items.item, level + 1)?;
        Ok(Extent {
            heap_size: item.heap_size.saturating_mul(items.capacity),
            depth: item.depth + 1,
        })
    }

    fn measure_fields(&mut self, fields: &[Field], level: usize) -> Result<Extent, LayoutError> {
        let mut total = Extent::default();
        for field in fields {
            // A field with its own default starts as that, not as its type's starting value. The default
            // is an image that has been checked already, so only the size of its heap counts here.
            let extent = if field.default.is_some() {
                Extent {
                    heap_size: field.default_heap,
                    depth: 0,
                }
            } else {
                self.measure(field.ty, level + 1)?
            };
            total.heap_size = total.heap_size.saturating_add(extent.heap_size);
            total.depth = total.depth.max(extent.depth + 1);
        }
        Ok(total)
    }
}
