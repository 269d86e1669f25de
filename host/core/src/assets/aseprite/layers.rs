//! Lays one frame's cels over each other. A *cel* is one layer's picture in one frame.

use anyhow::Result;
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use image::RgbaImage;
use kit::{Color, IVec2, UVec2};

use super::blend::{blend, times};
use super::cels::{CelDecoder, Patch};
use super::file::{File, Frame};
use crate::assets::decode::check_decoded_size;

/// A flag in the file's header. Without it, each layer's opacity is ignored and counts as full.
const LAYERS_HAVE_OPACITY: u32 = 1;

/// A flag in the file's header. With it, a group's layers are flattened first, and the result gets the
/// group's own opacity and blend mode. Without it, a group only hides or shows its layers.
const GROUPS_ARE_COMPOSED: u32 = 2;

/// Marks a layer that is only there to be traced over. The constant in `aseprite_loader` is not
/// used, because it has other bits set too.
const REFERENCE_FLAG: u16 = 64;

/// A cel or a flattened group, and how it is laid over what is below it.
struct Piece {
    patch: Patch,
    look: Look,
}

/// Where a piece comes in the order of the layers, and how it is blended.
#[derive(Clone, Copy)]
struct Look {
    layer_index: usize,
    /// Moves the piece up or down by this many layers.
    z_index: i16,
    opacity: u8,
    mode: BlendMode,
}

/// A group whose layers are being gathered, to be flattened into one piece. See [`GROUPS_ARE_COMPOSED`].
struct Group {
    /// How many other groups it is inside.
    depth: u16,
    look: Look,
    /// Where its own pieces start in [`Stack::pieces`].
    first_piece: usize,
}

/// The pieces of a frame that have been gathered so far.
struct Stack {
    frame_size: UVec2,
    pieces: Vec<Piece>,
    /// The outermost is first.
    open_groups: Vec<Group>,
    /// The memory that the flattened groups have taken, which is checked against the limit for an asset.
    group_bytes: usize,
}

/// Blends the cels of a frame's visible layers into one picture.
pub fn flatten<'a>(
    file: &File,
    frame: &'a Frame<'a>,
    decoder: &mut CelDecoder<'a>,
) -> Result<RgbaImage> {
    let mut stack = Stack {
        frame_size: file.size,
        pieces: Vec::new(),
        open_groups: Vec::new(),
        group_bytes: 0,
    };
    let has_flag = |flag| file.header.flags & flag != 0;
    for (layer_index, layer) in shown_layers(&file.layers) {
        // `child_level` is how many groups the layer is inside. Close the open groups that it is outside.
        stack.close_groups_from(layer.child_level)?;
        let opacity = if has_flag(LAYERS_HAVE_OPACITY) {
            layer.opacity
        } else {
            u8::MAX
        };
        let mut look = Look {
            layer_index,
            z_index: 0,
            opacity,
            mode: layer.blend_mode,
        };
        if layer.layer_type == LayerType::Group && has_flag(GROUPS_ARE_COMPOSED) {
            stack.open_groups.push(Group {
                depth: layer.child_level,
                look,
                first_piece: stack.pieces.len(),
            });
        } else if let Some(cel) = frame.cels.get(&layer_index) {
            look.z_index = cel.z_index;
            look.opacity = times(look.opacity, cel.opacity);
            let patch = decoder.decode(cel)?;
            stack.pieces.push(Piece { patch, look });
        }
    }
    stack.close_groups_from(0)?;

    let mut whole = Patch::filled(IVec2::ZERO, file.size, decoder.background());
    whole.cover_with(stack.pieces);
    let bytes = bytemuck::cast_slice(&whole.pixels).to_vec();
    Ok(RgbaImage::from_raw(file.size.x, file.size.y, bytes).expect("it has the frame's size"))
}

/// The layers that show, with their indices. A layer shows if it and all the groups round it are
/// visible. A reference layer never shows.
fn shown_layers<'a>(layers: &'a [LayerChunk]) -> Vec<(usize, &'a LayerChunk<'a>)> {
    let mut shown = Vec::new();
    // For each group round the current layer, whether it shows. The outermost is first.
    let mut groups: Vec<bool> = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        groups.truncate(layer.child_level.into());
        let is_group_shown = groups.last().copied().unwrap_or(true);
        let is_visible = layer.flags.contains(LayerFlags::VISIBLE);
        let is_reference = layer.flags.bits() & REFERENCE_FLAG != 0;
        let is_shown = is_group_shown && is_visible && !is_reference;
        // If this layer is not a group, the next layer's `truncate` removes this entry again.
        groups.push(is_shown);
        if is_shown {
            shown.push((index, layer));
        }
    }
    shown
}

impl Stack {
    /// Flattens each open group that is at this depth or deeper into one piece.
    fn close_groups_from(&mut self, depth: u16) -> Result<()> {
        while let Some(group) = self.open_groups.pop_if(|it| it.depth >= depth) {
            let pieces = self.pieces.split_off(group.first_piece);
            // The smallest rectangle round the pieces, cut to the frame.
            let mut start = IVec2::MAX;
            let mut end = IVec2::ZERO;
            for Piece { patch, .. } in &pieces {
                let top_left = patch.top_left.max(IVec2::ZERO);
                let bottom_right = patch.bottom_right().min(self.frame_size.as_ivec2());
                start = start.min(top_left);
                end = end.max(bottom_right);
            }
            let is_empty = start.x >= end.x || start.y >= end.y;
            if is_empty {
                continue;
            }
            let size = (end - start).as_uvec2();
            self.group_bytes += size_of::<Color>() * size.element_product() as usize;
            check_decoded_size(self.group_bytes)?;
            let mut patch = Patch::filled(start, size, Color::TRANSPARENT);
            patch.cover_with(pieces);
            let look = group.look;
            self.pieces.push(Piece { patch, look });
        }
        Ok(())
    }
}

impl Patch {
    fn filled(top_left: IVec2, size: UVec2, color: Color) -> Self {
        Self {
            top_left,
            size,
            pixels: vec![color; size.element_product() as usize],
        }
    }

    fn bottom_right(&self) -> IVec2 {
        self.top_left.saturating_add_unsigned(self.size)
    }

    /// The index of the pixel at a point of the frame.
    fn index_at(&self, x: i32, y: i32) -> usize {
        let column = (x - self.top_left.x) as usize;
        let row = (y - self.top_left.y) as usize;
        row * self.size.x as usize + column
    }

    /// Blends the pieces onto this patch, from the lowest to the highest.
    fn cover_with(&mut self, mut pieces: Vec<Piece>) {
        pieces.sort_by_key(|Piece { look, .. }| {
            let height = look.layer_index as i64 + i64::from(look.z_index);
            // Of two cels at one height, the one with the greater z-index is on top.
            (height, look.z_index)
        });
        for Piece { patch, look } in pieces {
            let start = self.top_left.max(patch.top_left);
            let end = self.bottom_right().min(patch.bottom_right());
            for y in start.y..end.y {
                for x in start.x..end.x {
                    let index = self.index_at(x, y);
                    let over = patch.pixels[patch.index_at(x, y)];
                    self.pixels[index] = blend(look.mode, self.pixels[index], over, look.opacity);
                }
            }
        }
    }
}
