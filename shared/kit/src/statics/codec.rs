//! Serde statics as MessagePack with named fields. A positional format would silently swap fields
//! that were reordered.

use std::any::Any;
use std::io::BufWriter;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Codec;

impl Codec {
    /// The codec for one type.
    pub const fn of<T: Serialize + DeserializeOwned + 'static>() -> Self {
        Self {
            encode: encode::<T>,
            decode: decode::<T>,
        }
    }
}

fn encode<T: Serialize + 'static>(value: &dyn Any) -> Result<Vec<u8>, String> {
    let value: &T = value.downcast_ref().ok_or("it has the wrong type")?;
    // In a lightly optimised game, this takes many tiny writes much faster than a `Vec` does.
    let mut bytes = BufWriter::new(Vec::new());
    rmp_serde::encode::write_named(&mut bytes, value).map_err(|error| error.to_string())?;
    bytes.into_inner().map_err(|error| error.to_string())
}

fn decode<T: DeserializeOwned + 'static>(bytes: &[u8]) -> Result<Box<dyn Any>, String> {
    let mut decoder = rmp_serde::Deserializer::new(bytes);
    match serde_path_to_error::deserialize::<_, T>(&mut decoder) {
        Ok(value) => Ok(Box::new(value)),
        Err(error) => Err(error.to_string()),
    }
}
