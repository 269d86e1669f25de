//! Values that are kept aside, as a snapshot holds them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::kept::{Column, Kept, KeptField};
use crate::file::FileError;
use crate::layout::TypeId;
use crate::path::Segment;
use crate::value::valid;
use crate::{Layout, Path, PathError};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredKept {
    /// The JSON and the defaults of each layout that a field was removed from.
    layouts: Vec<(String, ByteBuf)>,
    fields: Vec<StoredField>,
    /// Serde values, by path.
    statics: Vec<(String, ByteBuf)>,
}

/// See [`KeptField`] and [`Column`].
#[derive(Serialize, Deserialize)]
struct StoredField {
    path: Vec<Segment>,
    layout: usize,
    #[serde(rename = "type")]
    ty: TypeId,
    is_movable: bool,
    count: usize,
    indices: Vec<u32>,
    /// Side by side, and then their heap.
    values: ByteBuf,
    #[serde(default)]
    nested: BTreeMap<u64, ByteBuf>,
}

impl StoredKept {
    /// `None` if nothing is kept.
    pub fn of(kept: &Kept) -> Option<Self> {
        let mut layouts: Vec<&Arc<Layout>> = Vec::new();
        let mut fields = Vec::new();
        for field in &kept.fields {
            let known = layouts.iter().position(|it| Arc::ptr_eq(it, &field.layout));
            layouts.extend(known.is_none().then_some(&field.layout));
            fields.push(StoredField {
                path: field.path.0.clone(),
                layout: known.unwrap_or(layouts.len() - 1),
                ty: field.ty,
                is_movable: field.is_movable,
                count: field.values.len,
                indices: field.values.indices.clone(),
                values: [&field.values.bytes[..], &field.values.heap]
                    .concat()
                    .into(),
                nested: field
                    .nested
                    .iter()
                    .map(|(&at, it)| (at, it.clone().into()))
                    .collect(),
            });
        }
        let layouts = layouts.iter().map(|it| it.written());
        let statics = kept.blobs.iter();
        (!fields.is_empty() || !kept.blobs.is_empty()).then(|| Self {
            layouts: layouts
                .map(|(json, defaults)| (json, defaults.to_vec().into()))
                .collect(),
            fields,
            statics: statics
                .map(|(name, blob)| (name.to_string(), blob.to_vec().into()))
                .collect(),
        })
    }

    /// Checks what was read.
    pub fn into_kept(self) -> Result<Kept, FileError> {
        let layouts = self.layouts.iter();
        let layouts = layouts.map(|(json, defaults)| Layout::read(json, defaults).map(Arc::new));
        let layouts: Vec<_> = layouts
            .collect::<Result<_, _>>()
            .map_err(FileError::corrupt)?;
        let fields = self.fields.into_iter().map(|it| it.into_field(&layouts));
        let invalid = FileError::corrupt("a value that is kept aside is not valid");
        let statics = self.statics.into_iter();
        Ok(Kept {
            fields: fields.collect::<Option<_>>().ok_or(invalid)?,
            blobs: statics
                .map(|(path, blob)| Ok((path.parse()?, blob[..].into())))
                .collect::<Result<_, PathError>>()
                .map_err(FileError::corrupt)?,
        })
    }
}

impl StoredField {
    fn into_field(self, layouts: &[Arc<Layout>]) -> Option<KeptField> {
        let layout = layouts
            .get(self.layout)
            .filter(|it| self.ty.0 <= it.root().0)?;
        let size = layout[self.ty].size;
        let depth = self
            .path
            .iter()
            .filter(|it| matches!(it, Segment::Key(_)))
            .count();
        let is_whole = (depth > 0 || self.count <= 1)
            && self.count.checked_mul(depth) == Some(self.indices.len())
            && valid::check_row(layout, self.ty, self.count, &self.values).is_ok()
            && (self.nested.values()).all(|it| valid::check_all(layout, self.ty, it).is_ok());
        let (bytes, heap) = self
            .values
            .split_at_checked(self.count.checked_mul(size)?)?;
        let nested = self.nested.into_iter().map(|(at, it)| (at, it.into_vec()));
        is_whole.then(|| KeptField {
            path: Path(self.path),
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
