//! An Aseprite file as its export would look: the visible layers, flattened.

use anyhow::{Context, Result, anyhow, ensure};
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};
use image::RgbaImage;
use kit::uvec2;

use super::decode::check_size;
use super::sheet::{Sheet, Tag};

/// The most layers times frames. Each takes memory, even if it is empty.
const MAX_CELS: usize = 1 << 20;

/// A tag that is repeated more often than fits in this many frames ends sooner.
const MAX_STEPS: usize = 1 << 16;

/// The flag of a layer that is only there to trace. The crate's own constant has other bits too.
const REFERENCE: u16 = 64;

/// By the number that follows the file's size.
pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

pub fn decode(bytes: &[u8]) -> Result<Sheet> {
    check_layers(bytes)?;
    let mut file = AsepriteFile::load(bytes).ok().context("it is damaged")?;
    let cels = file.frames.iter().flat_map(|it| &it.cels);
    check_size(
        cels.map(|it| 4 * usize::from(it.size.0) * usize::from(it.size.1))
            .sum(),
    )?;
    let size = uvec2(file.size().0.into(), file.size().1.into());
    let durations = file.frames.iter().map(|it| f32::from(it.duration) / 1000.0);
    let mut sheet = Sheet::blank(size, durations.collect())?;

    let shown = LayerSelection::Mask(shown_layers(&file.file.layers));
    // In an indexed picture, the colour that stands for none is a real one on the background.
    let is_background = |it: &LayerChunk| {
        it.flags
            .contains(LayerFlags::BACKGROUND | LayerFlags::VISIBLE)
    };
    let palette = file
        .file
        .palette
        .as_ref()
        .filter(|_| file.file.layers.iter().any(is_background));
    let ground = palette.map(|it| it.colors[usize::from(file.file.header.transparent_index)]);
    let ground = ground.map_or([0; 4], |it| [it.red, it.green, it.blue, u8::MAX]);
    for index in 0..file.frames.len() {
        apply_cel_properties(&mut file, index);
        let mut pixels = RgbaImage::from_pixel(size.x, size.y, ground.into());
        file.render_frame(index, &mut pixels, &shown)?;
        sheet.set_frame(index, &pixels);
    }
    // Of two tags with one name, the first counts.
    sheet.tags = file
        .tags
        .iter()
        .rev()
        .map(|it| (it.name.clone(), tag(it)))
        .collect();
    Ok(sheet)
}

fn check_layers(bytes: &[u8]) -> Result<()> {
    let file = parse_raw_file(bytes).map_err(|_| anyhow!("it is cut short or damaged"))?;
    let mut layers = 0;
    for chunk in file.frames.iter().flat_map(|it| &it.chunks) {
        if let Chunk::Layer(LayerChunk {
            name, layer_type, ..
        }) = chunk
        {
            ensure!(
                matches!(layer_type, LayerType::Normal | LayerType::Group),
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
    let mut groups = Vec::new();
    let is_shown = |layer: &LayerChunk| {
        groups.truncate(layer.child_level.into());
        let is_visible =
            layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE == 0;
        let is_shown = is_visible && groups.last().is_none_or(|it| *it);
        groups.push(is_shown);
        is_shown
    };
    layers.iter().map(is_shown).collect()
}

/// The crate leaves out each cel's own opacity, and its place among the layers.
fn apply_cel_properties(file: &mut AsepriteFile, frame: usize) {
    let cels = &file.file.frames[frame].cels;
    for ((layer, given), cel) in file.layers.iter_mut().zip(&file.file.layers).zip(cels) {
        let opacity = cel.as_ref().map_or(0, |it| it.opacity);
        layer.opacity = (u32::from(given.opacity) * u32::from(opacity) / 255) as u8;
    }
    file.frames[frame].cels.sort_by_key(|it| {
        let lift = cels[it.layer_index].as_ref().map_or(0, |it| it.z_index);
        (it.layer_index as i64 + i64::from(lift), lift)
    });
}

/// With ping-pong, each way counts as one repeat, and the frame that it turns at shows once.
fn tag(tag: &loader::Tag) -> Tag {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let (range, direction, repeat) = (tag.range.clone(), tag.direction, tag.repeat);
    let frames = move || {
        let mut pass: Vec<usize> = range.clone().map(usize::from).collect();
        if matches!(direction, Reverse | PingPongReverse) {
            pass.reverse();
        }
        let turns = matches!(direction, PingPong | PingPongReverse) && pass.len() > 1;
        let mut frames = pass.clone();
        for _ in 1..usize::from(repeat.unwrap_or(1 + u16::from(turns)))
            .min(2 + MAX_STEPS / pass.len().max(1))
        {
            if turns {
                pass.reverse();
            }
            frames.extend(&pass[usize::from(turns)..]);
        }
        frames.pop_if(|_| turns && repeat.is_none());
        frames
    };
    Tag {
        frames: Box::new(frames),
        loops: repeat.is_none(),
    }
}
