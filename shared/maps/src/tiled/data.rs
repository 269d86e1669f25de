//! A tile layer's cells, in each of the forms that Tiled saves them in.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use quick_xml::events::Event;
use ruzstd::decoding::StreamingDecoder;
use shared::{IVec2, UVec2, ivec2};

use super::tag::Tag;
use super::tidy::XmlReader;
use crate::grid::CellRange;
use crate::limits::{self, CellCount};

/// A rectangle of cells: all of a finite layer, or one chunk of an infinite one.
pub struct CellRect {
    pub cells: CellRange,
    /// Each cell's gid (global tile id), row by row. A gid's top four bits say how the tile is flipped
    /// and turned. A gid of 0 is an empty cell.
    pub gids: Vec<u32>,
}

/// Reads a layer's cells, up to the end of its `data` tag. `size` is the layer's size, or `None` in an
/// infinite map. The cells are added to `count`, which limits how many the whole map may have.
pub fn read(
    data: &Tag,
    size: Option<UVec2>,
    reader: &mut XmlReader,
    count: &mut CellCount,
) -> Result<Vec<CellRect>> {
    if let Some(size) = size {
        count.add(size)?;
        let rect = read_rect(data, IVec2::ZERO, size, reader)?;
        return Ok(vec![rect]);
    }
    let mut rects = Vec::new();
    loop {
        match reader.read_event()? {
            Event::Start(start) => {
                let chunk = Tag::read(&start)?;
                let first = ivec2(chunk.number("x")?, chunk.number("y")?);
                let furthest = first.x.unsigned_abs().max(first.y.unsigned_abs());
                limits::check_reach_in_cells(furthest)?;
                let size = chunk.size()?;
                count.add(size)?;
                rects.push(read_rect(data, first, size, reader)?);
            }
            Event::Text(text) if !text.trim_ascii().is_empty() => {
                bail!("the map is infinite, but these cells are in no chunk")
            }
            Event::End(_) | Event::Eof => return Ok(rects),
            _ => {}
        }
    }
}

/// Reads the cells inside the `data` or `chunk` tag that is open. `first` is their top left cell. The
/// argument `data` is always the layer's `data` tag, which gives the encoding for its chunks too.
fn read_rect(data: &Tag, first: IVec2, size: UVec2, reader: &mut XmlReader) -> Result<CellRect> {
    let expected = size.element_product() as usize;
    let mut gids = Vec::new();
    let mut text = String::new();
    loop {
        match reader.read_event()? {
            // The oldest form has a tag for each cell.
            Event::Start(start) => {
                let mut tile = Tag::read(&start)?;
                tile.set_if_missing("gid", "0");
                gids.push(tile.number("gid")?);
                reader.read_to_end(start.name())?;
            }
            Event::Text(part) => text += &part.unescape()?,
            Event::End(_) => break,
            Event::Eof => bail!("the file ends in the middle of the cells"),
            _ => {}
        }
    }
    match data.get("encoding") {
        // With no encoding, the cells were tags, and have been read above.
        "" => {}
        "csv" => gids = from_csv(&text)?,
        "base64" => gids = from_base64(text, data.get("compression"), expected)?,
        other => bail!("the encoding `{other}` is unknown"),
    }
    let UVec2 { x, y } = size;
    let found = gids.len();
    ensure!(
        found <= expected,
        "it is {x} by {y} cells, but has data for more"
    );
    ensure!(
        found == expected,
        "it is {x} by {y} cells, but has data for only {found}"
    );
    let cells = CellRange {
        min: first,
        max: first + size.as_ivec2() - 1,
    };
    Ok(CellRect { cells, gids })
}

fn from_csv(text: &str) -> Result<Vec<u32>> {
    let mut gids = Vec::new();
    for word in text.trim_ascii().split_terminator(',') {
        let word = word.trim_ascii();
        let complaint = || format!("`{word:.40}` is not the number of a tile");
        gids.push(word.parse().ok().with_context(complaint)?);
    }
    Ok(gids)
}

/// Decodes and decompresses cells. Reading stops early, so that a small file cannot inflate to fill the
/// memory. It stops one cell past `expected`, so that the caller can still tell if there are too many.
fn from_base64(mut text: String, compression: &str, expected: usize) -> Result<Vec<u32>> {
    text.retain(|it| !it.is_ascii_whitespace());
    let packed = STANDARD.decode(text).context("its cells are not base64")?;
    let packed = packed.as_slice();
    let damaged = || format!("its cells are not valid {compression}");
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).with_context(damaged)?),
        other => bail!("the compression `{other}` is unknown"),
    };
    let mut bytes = Vec::new();
    let limit = (expected + 1) * size_of::<u32>();
    let mut limited = unpacker.take(limit as u64);
    limited.read_to_end(&mut bytes).with_context(damaged)?;
    let (numbers, _) = bytes.as_chunks();
    Ok(numbers.iter().map(|it| u32::from_le_bytes(*it)).collect())
}
