//! An Aseprite file as its export would look: the visible layers, flattened.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, ensure};
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};
use image::{Rgba, RgbaImage};
use kit::uvec2;

use super::sheet::{Sheet, Tag};

/// The limit on a file's layers times its frames. Each pair takes memory, even if it is empty.
const MAX_CELS: usize = 1 << 20;

/// A tag stops repeating once it has played about this many frames.
const MAX_TAG_FRAMES: usize = 1 << 16;

/// Marks a layer that is only there to be traced over. The constant in `aseprite_loader` is not
/// used, because it has other bits set too.
const REFERENCE_FLAG: u16 = 64;

/// An Aseprite file starts with its size, in four bytes, and these two bytes follow.
const MAGIC: &[u8] = &[0xe0, 0xa5];

const BYTES_PER_PIXEL: usize = 4;

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(MAGIC)
}

/// Reads all but the pixels.
pub fn open(bytes: &[u8]) -> Result<AsepriteFile<'_>> {
    check_layers(bytes)?;
    AsepriteFile::load(bytes).ok().context("it is damaged")
}

/// The bytes that a file's cels take, once decoded. A cel is one layer's picture in one frame.
pub fn decoded_size(file: &AsepriteFile) -> usize {
    let mut bytes = 0;
    for cel in file.frames.iter().flat_map(|it| &it.cels) {
        let (width, height) = cel.size;
        bytes += BYTES_PER_PIXEL * usize::from(width) * usize::from(height);
    }
    bytes
}

pub fn flatten(mut file: AsepriteFile) -> Result<Sheet> {
    let (width, height) = file.size();
    let size = uvec2(width.into(), height.into());
    let seconds = |frame: &loader::Frame| f32::from(frame.duration) / 1000.0;
    let durations = file.frames.iter().map(seconds).collect();
    let mut sheet = Sheet::blank(size, durations)?;

    let shown = LayerSelection::Mask(shown_layers(&file.file.layers));
    let background = background_color(&file);
    for index in 0..file.frames.len() {
        apply_cel_opacity(&mut file, index);
        apply_cel_order(&mut file, index);
        let mut pixels = RgbaImage::from_pixel(size.x, size.y, background);
        file.render_frame(index, &mut pixels, &shown)?;
        sheet.set_frame(index, &pixels);
    }
    // The tags go in backwards, so that the first one wins if two have the same name.
    for tag in file.tags.iter().rev() {
        sheet.tags.insert(tag.name.clone(), to_sheet_tag(tag));
    }
    Ok(sheet)
}

fn check_layers(bytes: &[u8]) -> Result<()> {
    let file = parse_raw_file(bytes).map_err(|_| anyhow!("it is cut short or damaged"))?;
    let mut layers = 0;
    for chunk in file.frames.iter().flat_map(|it| &it.chunks) {
        if let Chunk::Layer(layer) = chunk {
            let name = layer.name;
            ensure!(
                matches!(layer.layer_type, LayerType::Normal | LayerType::Group),
                "its layer `{name}` is a tilemap, which cannot be drawn. Convert it to a plain layer"
            );
            layers += 1;
        }
    }
    ensure!(
        layers * file.frames.len() <= MAX_CELS,
        "its layers times its frames are over the limit of {MAX_CELS}"
    );
    Ok(())
}

/// A layer shows if it is visible, and so is each group that it is in.
fn shown_layers(layers: &[LayerChunk]) -> Vec<bool> {
    let mut shown = Vec::new();
    // For each group round the current layer, whether it shows. The outermost is first.
    let mut groups: Vec<bool> = Vec::new();
    for layer in layers {
        groups.truncate(layer.child_level.into());
        let is_group_shown = groups.last().copied().unwrap_or(true);
        let is_visible = layer.flags.contains(LayerFlags::VISIBLE);
        let is_reference = layer.flags.bits() & REFERENCE_FLAG != 0;
        let is_shown = is_group_shown && is_visible && !is_reference;
        groups.push(is_shown);
        shown.push(is_shown);
    }
    shown
}

/// In an indexed picture, one colour of the palette stands for a clear pixel. On a background layer
/// that colour is solid, so it is put behind all the layers.
fn background_color(file: &AsepriteFile) -> Rgba<u8> {
    let raw = &file.file;
    let has_background = raw.layers.iter().any(is_visible_background);
    if has_background && let Some(palette) = &raw.palette {
        let color = palette.colors[usize::from(raw.header.transparent_index)];
        Rgba([color.red, color.green, color.blue, u8::MAX])
    } else {
        Rgba([0; 4])
    }
}

fn is_visible_background(layer: &LayerChunk) -> bool {
    let flags = LayerFlags::BACKGROUND | LayerFlags::VISIBLE;
    layer.flags.contains(flags)
}

/// `aseprite_loader` ignores a cel's own opacity. So for this frame, each layer's opacity is
/// multiplied by that of its cel.
fn apply_cel_opacity(file: &mut AsepriteFile, frame: usize) {
    let raw_cels = &file.file.frames[frame].cels;
    let layers = file.layers.iter_mut().zip(&file.file.layers);
    for ((layer, raw_layer), raw_cel) in layers.zip(raw_cels) {
        let cel_opacity = raw_cel.as_ref().map_or(0, |it| it.opacity);
        layer.opacity = (u32::from(raw_layer.opacity) * u32::from(cel_opacity) / 255) as u8;
    }
}

/// `aseprite_loader` ignores a cel's z-index, which moves the cel up or down by that many layers.
fn apply_cel_order(file: &mut AsepriteFile, frame: usize) {
    let raw_cels = &file.file.frames[frame].cels;
    file.frames[frame].cels.sort_by_key(|cel| {
        let raw_cel = raw_cels[cel.layer_index].as_ref();
        let z_index = raw_cel.map_or(0, |it| it.z_index);
        let height = cel.layer_index as i64 + i64::from(z_index);
        // Of two cels at one height, the one with the greater z-index is on top.
        (height, z_index)
    });
}

fn to_sheet_tag(tag: &loader::Tag) -> Tag {
    let range = tag.range.clone();
    let direction = tag.direction;
    let repeat = tag.repeat;
    Tag {
        frames: Box::new(move || frames_in_order(range.clone(), direction, repeat)),
        loops: repeat.is_none(),
    }
}

/// Lists a tag's frames. A tag with no `repeat` loops for ever, so only one round is listed.
///
/// With ping-pong, each way counts as one repeat, and the frame that it turns at shows once.
fn frames_in_order(
    range: RangeInclusive<u16>,
    direction: AnimationDirection,
    repeat: Option<u16>,
) -> Vec<usize> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let mut pass: Vec<usize> = range.map(usize::from).collect();
    if matches!(direction, Reverse | PingPongReverse) {
        pass.reverse();
    }
    let turns_back = matches!(direction, PingPong | PingPongReverse) && pass.len() > 1;
    let wanted_passes = match repeat {
        Some(count) => usize::from(count),
        None if turns_back => 2,
        None => 1,
    };
    // The 2 lets even the longest tag go there and back.
    let max_passes = 2 + MAX_TAG_FRAMES / pass.len().max(1);

    let mut frames = pass.clone();
    for _ in 1..wanted_passes.min(max_passes) {
        if turns_back {
            pass.reverse();
            frames.extend(&pass[1..]);
        } else {
            frames.extend(&pass);
        }
    }
    if turns_back && repeat.is_none() {
        // The last frame is dropped, because the next round starts with it.
        frames.pop();
    }
    frames
}
