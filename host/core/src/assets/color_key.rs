//! Pictures with a *colour key*: one colour that is made transparent. A game asks for such a picture by a
//! name like `ship.png#ff00ff`.

use std::collections::HashMap;
use std::sync::Arc;

use image::Rgba;

use super::Sheet;

/// Copies of pictures with one colour made clear. Each is kept under its full name, colour included.
#[derive(Default)]
pub struct KeyedPictures(HashMap<String, Keyed>);

struct Keyed {
    original: Arc<Sheet>,
    copy: Arc<Sheet>,
}

impl KeyedPictures {
    /// A copy of a picture, in which each pixel of this colour is clear.
    pub fn get(&mut self, name: &str, original: &Arc<Sheet>, color: [u8; 3]) -> Arc<Sheet> {
        // A reloaded picture is a new `Arc`, and then the copy must be made again.
        if let Some(keyed) = self.0.get(name)
            && Arc::ptr_eq(&keyed.original, original)
        {
            return keyed.copy.clone();
        }
        // The copy needs no tags, which name animations. Those are always looked up in the original.
        let mut copy = original.without_tags();
        for Rgba([rgb @ .., alpha]) in copy.pixels.pixels_mut() {
            if *rgb == color {
                *alpha = 0;
            }
        }
        let copy = Arc::new(copy);
        let keyed = Keyed {
            original: original.clone(),
            copy: copy.clone(),
        };
        self.0.insert(name.to_owned(), keyed);
        copy
    }
}

/// The file and the colour, if a picture's name ends in a colour.
pub fn split(name: &str) -> Option<(&str, [u8; 3])> {
    let (file, digits) = name.rsplit_once('#')?;
    let is_hex = digits.bytes().all(|it| it.is_ascii_hexdigit());
    if digits.len() != 6 || !is_hex {
        return None;
    }
    let number = u32::from_str_radix(digits, 16).ok()?;
    let [_, rgb @ ..] = number.to_be_bytes();
    Some((file, rgb))
}

/// A picture's name without any colour at its end.
pub fn file_of(name: &str) -> &str {
    split(name).map_or(name, |(file, _)| file)
}
