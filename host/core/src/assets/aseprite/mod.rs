//! Decodes an Aseprite file. Each frame's visible layers are flattened into one picture, as they are when
//! Aseprite exports it.
//!
//! The crate `aseprite_loader` reads the file's chunks, but the layers are flattened here. Some crates
//! can flatten layers, but each lacks at least one of these: z-indices, the opacity of groups, flipped
//! tiles, and palettes that change. They also have no limit on the memory that flattening takes.

mod blend;
mod cels;
mod file;
mod layers;
mod tags;

use anyhow::{Result, ensure};

use super::decode::check_decoded_size;
use super::sheet::Sheet;
use cels::CelDecoder;
use file::File;

/// The most cels that a file may have. A *cel* is one layer's picture in one frame. Each cel takes time
/// to go through, even if it is empty.
const MAX_CELS: usize = 1 << 20;

/// An Aseprite file starts with its size, in four bytes, and these two bytes follow.
const MAGIC: &[u8] = &[0xe0, 0xa5];

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(MAGIC)
}

pub fn decode(bytes: &[u8]) -> Result<Sheet> {
    let file = File::read(bytes)?;
    ensure!(
        file.layers.len().saturating_mul(file.frames.len()) <= MAX_CELS,
        "its layers times its frames are over the limit of {MAX_CELS}"
    );
    check_decoded_size(cels::decoded_size(&file))?;

    let durations = file.frames.iter().map(|it| it.seconds).collect();
    let mut sheet = Sheet::blank(file.size, durations)?;
    let mut decoder = CelDecoder::new(&file);
    for (index, frame) in file.frames.iter().enumerate() {
        decoder.change_palette(&frame.palette_changes);
        let pixels = layers::flatten(&file, frame, &mut decoder)?;
        sheet.set_frame(index, &pixels);
    }
    sheet.tags = tags::by_name(&file.tags);
    Ok(sheet)
}
