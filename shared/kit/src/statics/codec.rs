//! Encodes serde values as MessagePack, with the name of each field. If fields were known only by their
//! positions, reordering them in the source would silently swap their values.

use std::io::{BufWriter, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Codec;

/// The bounds for the type of a generic `#[live(serde)]` field. They are gathered in this trait so
/// that `#[derive(Live)]` can name them through the kit, even in a crate that does not depend on
/// serde.
#[doc(hidden)]
pub trait Serde: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Serde for T {}

impl Codec {
    /// The codec for one type.
    pub const fn of<T: Serialize + DeserializeOwned + 'static>() -> Self {
        Self {
            encode: encode::<T>,
            decode: decode::<T>,
        }
    }
}

/// # Safety
///
/// `value` must point to a `T`.
unsafe fn encode<T: Serialize>(value: *const u8, bytes: &mut Vec<u8>) -> Result<(), String> {
    // SAFETY: the caller's promise.
    let value = unsafe { &*value.cast::<T>() };
    // The encoder makes many tiny writes. In a lightly optimised game, these are much faster through a
    // `BufWriter` than straight into the `Vec`.
    let mut writer = BufWriter::new(bytes);
    rmp_serde::encode::write_named(&mut writer, value).map_err(|error| error.to_string())?;
    writer.flush().map_err(|error| error.to_string())
}

/// # Safety
///
/// `out` must have room for a `T`.
unsafe fn decode<T: DeserializeOwned>(bytes: &[u8], out: *mut u8) -> Result<(), String> {
    let mut decoder = rmp_serde::Deserializer::new(bytes);
    // With `serde_path_to_error`, an error's message says which field it is about.
    let value = serde_path_to_error::deserialize(&mut decoder).map_err(|it| it.to_string())?;
    // SAFETY: the caller's promise.
    unsafe { out.cast::<T>().write(value) };
    Ok(())
}
