//! Decodes a *cel*, which is one layer's picture in one frame. A cel has either pixels or a tilemap.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, bail, ensure};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::LayerFlags;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::image::Image;
use kit::{Color, IVec2, UVec2, ivec2, uvec2};

use super::file::File;

/// A decoded pixel takes this many bytes.
const BYTES_PER_COLOR: usize = size_of::<Color>();

/// A tilemap is a grid of *places*, each for one tile. A place takes this many bytes.
const BYTES_PER_PLACE: usize = 4;

const DAMAGED_PIXELS: &str = "it is damaged: a cel's pixels do not decode";

/// A picture, and its position in a frame. Its alpha is straight, not premultiplied.
pub struct Patch {
    pub top_left: IVec2,
    pub size: UVec2,
    /// Row by row.
    pub pixels: Vec<Color>,
}

/// Decodes one file's cels, frame after frame.
pub struct CelDecoder<'a> {
    file: &'a File<'a>,
    /// A file's palette may be longer, but an indexed pixel is one byte, so only 256 colours can be used.
    palette: [Color; 256],
    /// The pixels of each tileset that has been used, by its id, in the file's own colour depth.
    tilesets: HashMap<u32, Vec<u8>>,
}

/// The bytes that a file's cels and tilesets take, once decoded.
pub fn decoded_size(file: &File) -> usize {
    // Count in floats, since a file may claim sizes that would overflow an integer.
    let area = |width: u16, height: u16| f64::from(width) * f64::from(height);
    let mut pixels = 0.0;
    let mut places = 0.0;
    for tileset in file.tilesets.values() {
        pixels += f64::from(tileset.number_of_tiles) * area(tileset.width, tileset.height);
    }
    for cel in file.frames.iter().flat_map(|it| it.cels.values()) {
        match file.content_of(cel) {
            Ok(CelContent::Image(image)) => pixels += area(image.width, image.height),
            Ok(&CelContent::CompressedTilemap { width, height, .. }) => {
                let tileset = file.tileset_of(cel);
                let pixels_per_tile = tileset.map_or(0.0, |it| area(it.width, it.height));
                places += area(width, height);
                pixels += area(width, height) * pixels_per_tile;
            }
            _ => {}
        }
    }
    let bytes = pixels * BYTES_PER_COLOR as f64 + places * BYTES_PER_PLACE as f64;
    // The cast gives `usize::MAX` if the number is too large.
    bytes as usize
}

impl<'a> CelDecoder<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            palette: [Color::TRANSPARENT; _],
            tilesets: HashMap::new(),
        }
    }

    pub fn change_palette(&mut self, changes: &[(usize, Color)]) {
        for &(index, color) in changes {
            if let Some(entry) = self.palette.get_mut(index) {
                *entry = color;
            }
        }
    }

    /// The colour to put behind all the layers, which is usually clear.
    ///
    /// In an indexed picture, one colour of the palette stands for a clear pixel, but on a background
    /// layer that colour shows as solid. So if a background layer is visible, this returns that colour.
    pub fn background(&self) -> Color {
        let File { header, layers, .. } = self.file;
        let has_background = layers.iter().any(|layer| {
            let visible_background = LayerFlags::BACKGROUND | LayerFlags::VISIBLE;
            layer.flags.contains(visible_background)
        });
        if header.color_depth == ColorDepth::Indexed && has_background {
            let color = self.palette[usize::from(header.transparent_index)];
            Color::rgb(color.r, color.g, color.b)
        } else {
            Color::TRANSPARENT
        }
    }

    pub fn decode(&mut self, cel: &'a CelChunk<'a>) -> Result<Patch> {
        let (size, pixels) = match self.file.content_of(cel)? {
            CelContent::Image(image) => self.decode_image(image)?,
            other => {
                let tilemap = Tilemap::read(other)?;
                self.decode_tilemap(cel, tilemap)?
            }
        };
        Ok(Patch {
            top_left: ivec2(cel.x.into(), cel.y.into()),
            size,
            pixels,
        })
    }

    fn decode_image(&self, image: &Image) -> Result<(UVec2, Vec<Color>)> {
        let size = uvec2(image.width.into(), image.height.into());
        let bytes_per_pixel = self.bytes_per_pixel()?;
        let byte_count = size.element_product() as usize * bytes_per_pixel;
        let bytes: Cow<[u8]> = if image.compressed {
            decompress(image.data, byte_count)?.into()
        } else {
            image.data.get(..byte_count).context(DAMAGED_PIXELS)?.into()
        };
        let pixels = bytes
            .chunks_exact(bytes_per_pixel)
            .map(|it| self.color_of(it));
        Ok((size, pixels.collect()))
    }

    fn decode_tilemap(&mut self, cel: &CelChunk, map: Tilemap) -> Result<(UVec2, Vec<Color>)> {
        let tileset = self.file.tileset_of(cel);
        let tileset = tileset.context("it is damaged: a tilemap has no tileset")?;
        let bytes_per_pixel = self.bytes_per_pixel()?;
        let tile_size = uvec2(tileset.width.into(), tileset.height.into());
        let bytes_per_tile = tile_size.element_product() as usize * bytes_per_pixel;
        if let Entry::Vacant(entry) = self.tilesets.entry(tileset.id) {
            let tiles = decompress_tiles(tileset, bytes_per_tile)?;
            entry.insert(tiles);
        }
        let tiles = &self.tilesets[&tileset.id];

        let size = map.size * tile_size;
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            for x in 0..size.x {
                let (id, in_tile) = map.look_up(uvec2(x, y), tile_size);
                // Older Aseprite files mark an empty place with an id that no tile has.
                let is_empty = id >= tileset.number_of_tiles;
                // A tile that is not square does not fill its place when it is flipped diagonally.
                let is_past_tile = in_tile.x >= tile_size.x || in_tile.y >= tile_size.y;
                if is_empty || is_past_tile {
                    pixels.push(Color::TRANSPARENT);
                    continue;
                }
                let pixel_index = (in_tile.y * tile_size.x + in_tile.x) as usize;
                let start = id as usize * bytes_per_tile + pixel_index * bytes_per_pixel;
                pixels.push(self.color_of(&tiles[start..start + bytes_per_pixel]));
            }
        }
        Ok((size, pixels))
    }

    fn bytes_per_pixel(&self) -> Result<usize> {
        let depth = self.file.header.color_depth;
        let unknown = || format!("its colour depth of {} bits is unknown", depth.bpp());
        depth.pixel_size().with_context(unknown)
    }

    /// A pixel has four bytes in an RGBA file, two in a greyscale one, and one in an indexed one.
    #[inline]
    fn color_of(&self, pixel: &[u8]) -> Color {
        match *pixel {
            [r, g, b, a] => Color::rgba(r, g, b, a),
            [grey, a] => Color::rgba(grey, grey, grey, a),
            [index] if index != self.file.header.transparent_index => {
                self.palette[usize::from(index)]
            }
            // This is the index that stands for a clear pixel.
            _ => Color::TRANSPARENT,
        }
    }
}

/// A grid of places. Each place holds a tile's id, and a bit for each way in which the tile is flipped.
struct Tilemap {
    size: UVec2,
    places: Vec<u32>,
    id_mask: u32,
    flip_x_mask: u32,
    flip_y_mask: u32,
    diagonal_mask: u32,
}

impl Tilemap {
    fn read(content: &CelContent) -> Result<Self> {
        let &CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile,
            bitmask_tile_id,
            bitmask_x_flip,
            bitmask_y_flip,
            bitmask_diagonal_flip,
            data,
        } = content
        else {
            bail!("it has an unknown kind of cel");
        };
        ensure!(
            bits_per_tile == 32,
            "its tiles have {bits_per_tile} bits each, where Aseprite writes 32"
        );
        let size = uvec2(width.into(), height.into());
        let bytes = decompress(data, size.element_product() as usize * BYTES_PER_PLACE)?;
        let (places, _) = bytes.as_chunks::<BYTES_PER_PLACE>();
        Ok(Self {
            size,
            places: places.iter().map(|it| u32::from_le_bytes(*it)).collect(),
            id_mask: bitmask_tile_id,
            // These two are swapped on purpose: `aseprite_loader` reads each under the other's name.
            flip_x_mask: bitmask_y_flip,
            flip_y_mask: bitmask_x_flip,
            diagonal_mask: bitmask_diagonal_flip,
        })
    }

    /// The id of the tile at a pixel, and which of the tile's own pixels shows there.
    #[inline]
    fn look_up(&self, pixel: UVec2, tile_size: UVec2) -> (u32, UVec2) {
        let in_map = pixel / tile_size;
        let place = self.places[(in_map.y * self.size.x + in_map.x) as usize];
        let mut in_tile = pixel % tile_size;
        if place & self.flip_x_mask != 0 {
            in_tile.x = tile_size.x - 1 - in_tile.x;
        }
        if place & self.flip_y_mask != 0 {
            in_tile.y = tile_size.y - 1 - in_tile.y;
        }
        if place & self.diagonal_mask != 0 {
            in_tile = uvec2(in_tile.y, in_tile.x);
        }
        (place & self.id_mask, in_tile)
    }
}

fn decompress_tiles(tileset: &TilesetChunk, bytes_per_tile: usize) -> Result<Vec<u8>> {
    let name = tileset.name;
    let Some(tiles) = &tileset.tiles else {
        bail!("its tileset `{name}` is in another file, which is not read");
    };
    let byte_count = tileset.number_of_tiles as usize * bytes_per_tile;
    decompress(tiles.data, byte_count)
}

/// Fails if the data expands to more than `byte_count` bytes, so no file can take more memory than it
/// claims.
fn decompress(data: &[u8], byte_count: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; byte_count];
    aseprite_loader::loader::decompress(data, &mut bytes)
        .ok()
        .context(DAMAGED_PIXELS)?;
    Ok(bytes)
}
