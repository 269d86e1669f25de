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
enum Direction {
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}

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
    let mut body = vec![0; 7];
    body.extend(words(&[compressed]));
    body.extend([0; 7]);
    body.extend(words(&[u16::MAX, u16::MAX]));
    body.extend(b"x");
    sized(0x2005, &body)
}

fn tags(tags: &[Vec<u8>]) -> Vec<u8> {
    let mut body = words(&[tags.len() as u16, 0, 0, 0, 0]);
    body.extend(tags.concat());
    sized(0x2018, &body)
}

fn tag(name: &str, first: u16, last: u16, direction: Direction, repeats: u16) -> Vec<u8> {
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
