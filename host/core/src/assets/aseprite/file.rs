//! Reads an Aseprite file, which is a header and then some frames. Each frame is a list of *chunks*, such
//! as a layer or a palette. Chunks that do not affect the picture are skipped. Pixels stay compressed, so
//! reading takes little memory.
//!
//! The format calls a 16-bit number a `word`, and a 32-bit number a `dword`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use aseprite_loader::binary::chunk_type::{ChunkType, parse_chunk_type};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::errors::ParseResult;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{dword, word};
use kit::{Color, UVec2, uvec2};

/// A frame's header holds the frame's size, a magic number, the duration and two counts of the chunks.
const FRAME_HEADER_BYTES: usize = 16;
const DURATION_OFFSET: usize = 8;

/// Each frame and each chunk starts with its size, in this many bytes. The size counts those bytes too.
const SIZE_BYTES: usize = 4;

/// The bytes between a palette's last index and its first colour.
const PALETTE_RESERVED_BYTES: usize = 8;

pub struct File<'a> {
    pub header: Header,
    pub size: UVec2,
    /// The bottom layer is first. A group comes before the layers that are in it.
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag<'a>>,
    /// By their ids.
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    /// Whether a palette in the new format has been read. If so, those in the old format are skipped,
    /// since they are only copies for old programs.
    has_new_palette: bool,
}

#[derive(Default)]
pub struct Frame<'a> {
    pub seconds: f32,
    /// By the index of their layer. A cel is one layer's picture in one frame.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    /// The palette's entries that change from this frame on: an index, and its new colour.
    pub palette_changes: Vec<(usize, Color)>,
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let (mut rest, header) = parse_header(bytes)
            .ok()
            .context("its header is incomplete, or is not that of an Aseprite file")?;
        let mut file = Self {
            header,
            size: uvec2(header.width.into(), header.height.into()),
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: BTreeMap::new(),
            has_new_palette: false,
        };
        for number in 1..=header.frames {
            let frame_bytes = take_sized(&mut rest).context("it is cut short")?;
            let frame = file.read_frame(frame_bytes);
            let frame = frame.with_context(|| format!("its frame {number} is damaged"))?;
            file.frames.push(frame);
        }
        Ok(file)
    }

    /// What a cel shows. A linked cel shows what its layer has in another frame.
    pub fn content_of<'b>(&'b self, cel: &'b CelChunk<'a>) -> Result<&'b CelContent<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else {
            return Ok(&cel.content);
        };
        let frame = self.frames.get(usize::from(frame_position));
        match frame.and_then(|it| it.cels.get(&cel.layer_index.into())) {
            Some(original) => Ok(&original.content),
            None => bail!("it is damaged: a cel is linked to one that is not there"),
        }
    }

    /// The tileset that a cel's layer uses. Only a tilemap layer has one.
    pub fn tileset_of(&self, cel: &CelChunk) -> Option<&TilesetChunk<'a>> {
        let layer = self.layers.get(usize::from(cel.layer_index))?;
        let id = layer.tileset_index?;
        self.tilesets.get(&id)
    }

    fn read_frame(&mut self, bytes: &'a [u8]) -> Option<Frame<'a>> {
        let (header, mut chunks) = bytes.split_at_checked(FRAME_HEADER_BYTES)?;
        let milliseconds = parsed(word(&header[DURATION_OFFSET..]))?;
        let mut frame = Frame {
            seconds: f32::from(milliseconds) / 1000.0,
            ..Frame::default()
        };
        while !chunks.is_empty() {
            let chunk = take_sized(&mut chunks)?;
            let after_size = chunk.get(SIZE_BYTES..)?;
            let (data, kind) = parse_chunk_type(after_size).ok()?;
            // A chunk of an unknown kind is skipped.
            if let Ok(kind) = kind {
                self.read_chunk(kind, data, &mut frame)?;
            }
        }
        Some(frame)
    }

    /// Returns `None` if the chunk is damaged.
    fn read_chunk(&mut self, kind: ChunkType, data: &'a [u8], frame: &mut Frame<'a>) -> Option<()> {
        match kind {
            ChunkType::Layer => {
                let layer = parsed(parse_layer_chunk(data))?;
                self.layers.push(layer);
            }
            ChunkType::Tags => {
                let chunk = parsed(parse_tags_chunk(data))?;
                self.tags.extend(chunk.tags);
            }
            ChunkType::Cel => {
                let cel = parsed(parse_cel_chunk(data))?;
                frame.cels.insert(cel.layer_index.into(), cel);
            }
            ChunkType::Tileset => {
                let tileset = parsed(parse_tileset_chunk(data))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            ChunkType::Palette => {
                self.has_new_palette = true;
                let changes = read_palette(data)?;
                frame.palette_changes.extend(changes);
            }
            // In one old format a colour's channels go up to 255, and in the other up to 63.
            ChunkType::Palette0004 if !self.has_new_palette => {
                let changes = read_old_palette(data, 255)?;
                frame.palette_changes.extend(changes);
            }
            ChunkType::Palette0011 if !self.has_new_palette => {
                let changes = read_old_palette(data, 63)?;
                frame.palette_changes.extend(changes);
            }
            _ => {}
        }
        Some(())
    }
}

/// Splits a whole frame or chunk off the front of `bytes`. Returns `None` if it is cut short.
fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = parsed(dword(bytes))?;
    bytes.split_off(..size as usize)
}

/// The value that a parser has read, without the bytes that follow it. `None` if the parser failed.
fn parsed<T>(result: ParseResult<T>) -> Option<T> {
    result.ok().map(|(_rest, value)| value)
}

/// Returns each index that a palette chunk sets, with its new colour. The reader in `aseprite_loader`
/// is not used, since it refuses both a palette of over 256 colours and a chunk that changes only some
/// of the colours.
fn read_palette(data: &[u8]) -> Option<Vec<(usize, Color)>> {
    let (data, _size) = dword(data).ok()?;
    let (data, first) = dword(data).ok()?;
    let (data, last) = dword(data).ok()?;
    let mut entries = data.get(PALETTE_RESERVED_BYTES..)?;
    let mut changes = Vec::new();
    for index in first..=last {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        entries = rest;
        let color = entry.color;
        let color = Color::rgba(color.red, color.green, color.blue, color.alpha);
        changes.push((index as usize, color));
    }
    Some(changes)
}

/// Like [`read_palette`], for the old formats. `full` is the number for a channel at its brightest.
fn read_old_palette(data: &[u8], full: u32) -> Option<Vec<(usize, Color)>> {
    let mut changes = Vec::new();
    let mut index = 0;
    let chunk = parsed(parse_old_palette_chunk(data))?;
    for packet in chunk.packets {
        index += usize::from(packet.entries_to_skip);
        for color in packet.colors {
            let channels = [color.red, color.green, color.blue];
            let [r, g, b] = channels.map(|it| (u32::from(it) * 255 / full) as u8);
            changes.push((index, Color::rgb(r, g, b)));
            index += 1;
        }
    }
    Some(changes)
}
