//! Writes Aseprite files. A file is a list of frames, and a frame is a list of chunks.

use super::pictures::{GREEN, RED};

// A layer's flags.
pub const HIDDEN: u16 = 0;
pub const SHOWN: u16 = 1;
pub const REFERENCE: u16 = 64;

#[derive(Clone, Copy)]
pub enum LayerKind {
    Plain,
    Group,
    Tilemap,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}

// The bits beside a tile's id.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const FLIP_DIAGONAL: u32 = 1 << 29;

const FOR_EVER: u16 = 0;

/// Red for 0.1 s, green for 0.2 s, and then `last` for 0.1 s. It has a tag for each direction.
pub fn hero(last: [u8; 3]) -> Vec<u8> {
    let tags = tags(&[
        tag("run", 0, 2, Direction::Forward, FOR_EVER),
        tag("back", 1, 2, Direction::Reverse, FOR_EVER),
        tag("sway", 0, 2, Direction::PingPong, FOR_EVER),
        tag("fall", 0, 1, Direction::Forward, 1),
        tag("nod", 0, 1, Direction::PingPongReverse, 2),
    ]);
    let layer = layer(SHOWN, LayerKind::Plain, 0);
    let frames = [
        frame(100, &[layer, tags, cel(0, 0, RED, 255)]),
        frame(200, &[cel(0, 0, GREEN, 255)]),
        frame(100, &[cel(0, 0, last, 255)]),
    ];
    file(2, 1, &frames)
}

pub fn file(width: u16, height: u16, frames: &[Vec<u8>]) -> Vec<u8> {
    let mut body = words(&[frames.len() as u16, width, height, 32, 1]);
    body.resize(122, 0);
    body.extend(frames.concat());
    sized(0xa5e0, &body)
}

/// Gives a file one byte for each pixel, which is an index into its palette.
pub fn indexed(mut file: Vec<u8>) -> Vec<u8> {
    file[12] = 8;
    file
}

/// Sets the flag that gives a file's groups an opacity and a blend mode.
pub fn with_composed_groups(mut file: Vec<u8>) -> Vec<u8> {
    file[14] |= 2;
    file
}

pub fn frame(milliseconds: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut body = words(&[chunks.len() as u16, milliseconds, 0, 0, 0]);
    body.extend(chunks.concat());
    sized(0xf1fa, &body)
}

/// It is named `L`. With a `depth` of 1, it is in the group before it.
pub fn layer(flags: u16, kind: LayerKind, depth: u16) -> Vec<u8> {
    let mut body = words(&[flags, kind as u16, depth, 0, 0, 0, 255, 0, 1]);
    body.extend(b"L");
    body.extend([0; 4]);
    sized(0x2004, &body)
}

/// Gives a layer a blend mode and an opacity.
pub fn with_look(mut layer: Vec<u8>, mode: u16, opacity: u8) -> Vec<u8> {
    layer[16..18].copy_from_slice(&mode.to_le_bytes());
    layer[18] = opacity;
    layer
}

/// Sets some colours of the palette, from the index `first` on.
pub fn palette(first: u32, colors: &[[u8; 3]]) -> Vec<u8> {
    let last = first + colors.len() as u32 - 1;
    let mut body = double_words(&[256, first, last, 0, 0]);
    for &[r, g, b] in colors {
        body.extend([0, 0, r, g, b, 255]);
    }
    sized(0x2019, &body)
}

/// One row of pixels, on the first layer of an indexed file.
pub fn indexed_cel(indices: &[u8]) -> Vec<u8> {
    let mut body = start_of_cel(0, indices.len() as u16, 1);
    body.extend(indices);
    sized(0x2005, &body)
}

/// It has the id 0, and square tiles.
pub fn tileset(count: u32, side: u16, pixels: &[[u8; 4]]) -> Vec<u8> {
    let has_tiles = 2;
    let mut body = double_words(&[0, has_tiles, count]);
    body.extend(words(&[side, side]));
    body.extend([0; 18]);
    let data = zlib(pixels.as_flattened());
    body.extend(double_words(&[data.len() as u32]));
    body.extend(data);
    sized(0x2023, &body)
}

/// A cel of tiles, on the first layer.
pub fn tilemap(width: u16, height: u16, places: &[u32]) -> Vec<u8> {
    let mut body = start_of_cel(3, width, height);
    body.extend(words(&[32]));
    body.extend(double_words(&[
        FLIP_DIAGONAL - 1,
        FLIP_X,
        FLIP_Y,
        FLIP_DIAGONAL,
    ]));
    body.extend([0; 10]);
    body.extend(zlib(&double_words(places)));
    sized(0x2005, &body)
}

/// An opaque cel at the top left of the first layer, up to its content.
fn start_of_cel(kind: u16, width: u16, height: u16) -> Vec<u8> {
    let mut body = words(&[0, 0, 0]);
    body.push(255);
    body.extend(words(&[kind]));
    body.extend([0; 7]);
    body.extend(words(&[width, height]));
    body
}

/// One block that is stored as it is, and then its checksum.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut sum = 1;
    let mut sum_of_sums = 0;
    for &byte in bytes {
        sum = (sum + u32::from(byte)) % 65_521;
        sum_of_sums = (sum_of_sums + sum) % 65_521;
    }
    let length = bytes.len() as u16;
    let checksum = (sum_of_sums << 16 | sum).to_be_bytes();
    [
        &[0x78, 1, 1],
        &words(&[length, !length])[..],
        bytes,
        &checksum,
    ]
    .concat()
}

/// One pixel, at `x`.
pub fn cel(layer: u16, x: u16, [r, g, b]: [u8; 3], opacity: u8) -> Vec<u8> {
    let mut body = words(&[layer, x, 0]);
    body.push(opacity);
    body.extend([0; 9]);
    body.extend(words(&[1, 1]));
    body.extend([r, g, b, 255]);
    sized(0x2005, &body)
}

/// A cel that claims to be 65,535 pixels a side.
pub fn huge_cel() -> Vec<u8> {
    let compressed = 2;
    let mut body = start_of_cel(compressed, u16::MAX, u16::MAX);
    body.extend(b"x");
    sized(0x2005, &body)
}

pub fn tags(tags: &[Vec<u8>]) -> Vec<u8> {
    let mut body = words(&[tags.len() as u16, 0, 0, 0, 0]);
    body.extend(tags.concat());
    sized(0x2018, &body)
}

pub fn tag(name: &str, first: u16, last: u16, direction: Direction, repeats: u16) -> Vec<u8> {
    let mut bytes = words(&[first, last]);
    bytes.push(direction as u8);
    bytes.extend(words(&[repeats, 0, 0, 0, 0, 0, name.len() as u16]));
    bytes.extend(name.as_bytes());
    bytes
}

/// Files, frames and chunks all begin with their size and their kind.
fn sized(kind: u16, body: &[u8]) -> Vec<u8> {
    let size = body.len() as u32 + 6;
    [&size.to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn double_words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}
