//! Copies the fields' default values into a layout that is being read. They come from `given_defaults`,
//! the unchecked bytes that arrive with the layout's description.

use super::error::{LayoutError, damaged};
use super::{Field, Layout};
use crate::value::pieces::ValueReader;
use crate::value::valid;

/// Limits a layout's stored defaults to this many times the size of `given_defaults`. Each field gets
/// its own copy, so a forged layout could use up memory by pointing many fields at the same bytes.
///
/// A real layout may need two copies, since a library may list the root type a second time to put it
/// at the end of the list.
const MAX_COPIES: usize = 2;

/// Checks a field's default, and stores it in the layout with its padding zeroed. Returns the image
/// that was stored. Before the call, `field.default` is an offset in `given_defaults`. Afterwards it is
/// the offset of the copy in `layout.defaults`.
pub(super) fn store_default(
    layout: &mut Layout,
    field: &mut Field,
    given_defaults: &[u8],
) -> Result<Vec<u8>, LayoutError> {
    let Some(given) = valid_default(layout, field, given_defaults) else {
        let name = &field.names.name;
        return Err(damaged(format!("the default of `{name}` is not valid")));
    };
    let (reader, own_bytes) = ValueReader::of_image(layout, field.ty, given);
    let image = reader.canonical(field.ty, own_bytes);
    field.default = Some(layout.defaults.len());
    field.default_heap = image.len() - own_bytes.len();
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
