//! How a snapshot or a player save stores a [`Kept`]. That holds the values that a migration could not
//! carry over, such as those of a removed field, in case a later edit makes room for them again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::baseline::{Baseline, Repeated};
use super::kept::{Column, Kept, KeptBlob, KeptField};
use crate::file::FileError;
use crate::layout::TypeId;
use crate::path::Segment;
use crate::value::valid;
use crate::{Layout, Path, State};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredKept {
    /// Each layout that a field was removed from.
    layouts: Vec<StoredLayout>,
    fields: Vec<StoredField>,
    /// The serde values that did not decode, by path. Despite the name, these are a [`Kept`]'s `blobs`.
    statics: Vec<(Path, ByteBuf)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    baseline: Option<Box<StoredBaseline>>,
}

/// A layout's JSON and its defaults.
#[derive(Serialize, Deserialize)]
struct StoredLayout(String, ByteBuf);

/// A removed field and its values. [`KeptField`] and [`Column`] explain the parts.
#[derive(Serialize, Deserialize)]
struct StoredField {
    path: Vec<Segment>,
    /// An index into [`StoredKept::layouts`].
    layout: usize,
    #[serde(rename = "type")]
    ty: TypeId,
    is_movable: bool,
    count: usize,
    indices: Vec<u32>,
    /// The values side by side, followed by their heap.
    values: ByteBuf,
    #[serde(default)]
    nested: BTreeMap<u64, ByteBuf>,
}

/// The state from before a series of code edits. [`Baseline`] explains the parts.
#[derive(Serialize, Deserialize)]
struct StoredBaseline {
    layout: StoredLayout,
    image: ByteBuf,
    kept: Option<StoredKept>,
    layouts: Vec<StoredLayout>,
    edits: Vec<Repeated>,
}

impl StoredKept {
    /// `None` if nothing is kept.
    pub fn of(kept: &Kept) -> Option<Self> {
        if kept.fields.is_empty() && kept.blobs.is_empty() && kept.baseline.is_none() {
            return None;
        }
        let mut layouts: Vec<&Arc<Layout>> = Vec::new();
        let mut fields = Vec::new();
        for field in &kept.fields {
            let known = layouts.iter().position(|it| Arc::ptr_eq(it, &field.layout));
            let layout_index = known.unwrap_or(layouts.len());
            if known.is_none() {
                layouts.push(&field.layout);
            }
            fields.push(StoredField::of(field, layout_index));
        }
        let blob = |it: &KeptBlob| (it.path.clone(), it.encoded.to_vec().into());
        let baseline = kept.baseline.as_deref().map(StoredBaseline::of);
        Some(Self {
            layouts: layouts.into_iter().map(StoredLayout::of).collect(),
            fields,
            statics: kept.blobs.iter().map(blob).collect(),
            baseline: baseline.map(Box::new),
        })
    }

    /// Converts what was read from a file. Fails if any of it is not valid.
    pub fn into_kept(self) -> Result<Kept, FileError> {
        let layouts = read_layouts(&self.layouts)?;
        let mut kept = Kept::default();
        for field in self.fields {
            let invalid = || FileError::corrupt("a value that is kept aside is not valid");
            let field = field.into_field(&layouts).ok_or_else(invalid)?;
            kept.fields.push(field);
        }
        for (path, encoded) in self.statics {
            let encoded = encoded[..].into();
            kept.blobs.push(KeptBlob { path, encoded });
        }
        if let Some(baseline) = self.baseline {
            kept.baseline = Some(Box::new(baseline.into_baseline()?));
        }
        Ok(kept)
    }
}

impl StoredLayout {
    fn of(layout: &Arc<Layout>) -> Self {
        let (json, defaults) = layout.to_json_and_defaults();
        Self(json, defaults.to_vec().into())
    }

    fn read(&self) -> Result<Arc<Layout>, FileError> {
        let Self(json, defaults) = self;
        let layout = Layout::read(json, defaults).map_err(FileError::corrupt)?;
        Ok(Arc::new(layout))
    }
}

fn read_layouts(stored: &[StoredLayout]) -> Result<Vec<Arc<Layout>>, FileError> {
    stored.iter().map(StoredLayout::read).collect()
}

impl StoredField {
    fn of(field: &KeptField, layout_index: usize) -> Self {
        let column = &field.values;
        let nested = field.nested.iter();
        Self {
            path: field.path.0.clone(),
            layout: layout_index,
            ty: field.ty,
            is_movable: field.is_movable,
            count: column.len,
            indices: column.indices.clone(),
            values: [&column.bytes[..], &column.heap].concat().into(),
            nested: nested
                .map(|(&key, image)| (key, image.clone().into()))
                .collect(),
        }
    }

    /// Converts a field that was read from a file. Returns `None` if it is not valid.
    fn into_field(self, layouts: &[Arc<Layout>]) -> Option<KeptField> {
        let layout = layouts.get(self.layout)?;
        let path = Path(self.path);
        // How many containers the field is inside. Each value has that many indices.
        let depth = path.item_count();
        let is_valid_image = |image: &ByteBuf| valid::check_all(layout, self.ty, image).is_ok();
        // The root is the last type in a layout, so it has the highest id.
        let type_exists = self.ty.0 <= layout.root().0;
        // Only a field inside a container can have several values.
        let is_count_possible = depth > 0 || self.count <= 1;
        let has_all_indices = self.count.checked_mul(depth) == Some(self.indices.len());
        let is_valid = type_exists
            && is_count_possible
            && has_all_indices
            && valid::check_row(layout, self.ty, self.count, &self.values).is_ok()
            && self.nested.values().all(is_valid_image);
        if !is_valid {
            return None;
        }
        let heap_start = self.count.checked_mul(layout[self.ty].size)?;
        let (bytes, heap) = self.values.split_at_checked(heap_start)?;
        let nested = self
            .nested
            .into_iter()
            .map(|(key, image)| (key, image.into_vec()));
        Some(KeptField {
            path,
            layout: layout.clone(),
            ty: self.ty,
            is_movable: self.is_movable,
            values: Arc::new(Column {
                len: self.count,
                indices: self.indices,
                bytes: bytes.to_vec(),
                heap: heap.to_vec(),
            }),
            nested: Arc::new(nested.collect()),
        })
    }
}

impl StoredBaseline {
    fn of(baseline: &Baseline) -> Self {
        Self {
            layout: StoredLayout::of(baseline.state.layout()),
            image: baseline.state.canonical().into(),
            kept: StoredKept::of(&baseline.kept),
            layouts: baseline.layouts.iter().map(StoredLayout::of).collect(),
            edits: baseline.edits.clone(),
        }
    }

    fn into_baseline(self) -> Result<Baseline, FileError> {
        let layout = self.layout.read()?;
        let state = State::checked(layout, self.image.into_vec());
        let kept = self.kept.map(StoredKept::into_kept).transpose()?;
        Ok(Baseline {
            state: Arc::new(state.map_err(FileError::corrupt)?),
            kept: kept.unwrap_or_default(),
            layouts: read_layouts(&self.layouts)?,
            edits: self.edits,
            // These are the warnings that the author has seen. They are not stored, so a new run gives
            // them again.
            risks: Vec::new(),
        })
    }
}
