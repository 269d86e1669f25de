//! Copies the fields' defaults into a layout that is being read.

use super::error::{LayoutError, damaged};
use super::{Field, Layout};
use crate::value::pieces::ValueReader;
use crate::value::valid;

/// A layout's stored defaults may take at most this many times as many bytes as `given_defaults`.
///
/// Each field gets a copy of its default, so a forged layout could use up memory by pointing many
/// fields at the same bytes. A real layout may point at the same bytes twice, since it may describe its
/// root twice. The root must be the last type, so a library repeats the root if it has described
/// other types after it.
const MAX_COPIES: usize = 2;

/// Checks a field's default, stores it in the layout with its padding zeroed, and points the field
/// to that copy. Returns the image that was stored.
pub(super) fn store_default(
    layout: &mut Layout,
    field: &mut Field,
    given_defaults: &[u8],
) -> Result<Vec<u8>, LayoutError> {
    let Some(given) = valid_default(layout, field, given_defaults) else {
        let name = &field.names.name;
        return Err(damaged(format!("the default of `{name}` is not valid")));
    };
    let (reader, root) = ValueReader::of_image(layout, field.ty, given);
    let image = reader.canonical(field.ty, root);
    field.default = Some(layout.defaults.len());
    field.default_heap = image.len() - root.len();
    layout.defaults.extend_from_slice(&image);
    Ok(image)
}

/// The image of a field's default. `None` if it is missing or invalid, or if storing it would go past
/// [`MAX_COPIES`].
fn valid_default<'a>(layout: &Layout, field: &Field, given_defaults: &'a [u8]) -> Option<&'a [u8]> {
    let start = field.default?;
    let len = layout[field.ty].size.saturating_add(field.default_heap);
    let image = given_defaults.get(start..start.saturating_add(len))?;
    if layout.defaults.len() + len > MAX_COPIES * given_defaults.len() {
        return None;
    }
    valid::check_all(layout, field.ty, image).ok()?;
    Some(image)
}
