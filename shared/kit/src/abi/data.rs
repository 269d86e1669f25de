//! The plain data that callbacks take and give. A flag is a `u32` of 0 or 1, since `bool` is not `Pod`.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::viewport::Viewport;
use crate::{Color, Live, Mouse, Rect};

/// Gives each struct the derives and the layout that let it pass between the library and
/// the host as bytes.
macro_rules! plain {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
        #[repr(C)]
        $item
    )*};
}

plain! {
    /// The transform, the clip, the blending and the shader for the draw calls that follow.
    pub struct DrawState {
        /// The game's x axis in the picture: one pixel along x, after the camera's zoom and rotation.
        pub x_axis: Vec2,
        /// The game's y axis in the picture.
        pub y_axis: Vec2,
        /// Where the game's point (0, 0) is in the picture.
        pub origin: Vec2,
        /// Nothing outside this is drawn.
        pub clip: Rect,
        /// [`DrawState::ALPHA`], [`DrawState::ADD`] or [`DrawState::MULTIPLY`].
        pub blend: u32,
        /// The id of the shader, or 0 for none.
        pub shader: u32,
        /// 1 if what is drawn can appear in the trail of ghosts that shows while the game is paused in
        /// the past.
        pub has_trail: u32,
    }

    /// Everything about a sprite, apart from its picture's name.
    pub struct SpritePlacement {
        /// Where the sprite's `origin` is drawn.
        pub position: Vec2,
        /// The part of the picture to draw. A negative width stands for the whole picture.
        pub source: Rect,
        /// Which cell of a sprite sheet to draw. Cell 0 is `source`. The others are the same size, and
        /// follow it row by row.
        pub frame: u32,
        /// The point of the sprite that goes at `position`, as a fraction of the sprite's size. The
        /// sprite rotates about this point.
        pub origin: Vec2,
        /// Multiplies its size. A negative scale flips it.
        pub scale: Vec2,
        /// In radians, clockwise.
        pub rotation: f32,
        /// Multiplies its colours.
        pub tint: Color,
    }

    /// A corner of a triangle.
    pub struct Vertex {
        /// In pixels.
        pub position: Vec2,
        /// The point of the picture that this corner shows, from (0, 0) at the top left to (1, 1).
        pub uv: Vec2,
        /// Multiplies the picture's colour.
        pub color: Color,
    }

    /// How a shape is drawn.
    pub struct Stroke {
        /// The width of its line, or 0 to fill it.
        pub thickness: f32,
        /// Its colour.
        pub color: Color,
    }

    /// Where and how a text is drawn.
    pub struct TextPlacement {
        /// A point on its top edge.
        pub position: Vec2,
        /// Where `position` is along each line: 0 at the left, and 1 at the right.
        pub anchor: f32,
        /// In pixels.
        pub size: f32,
        /// The width that its lines are wrapped to, or infinity for no wrapping.
        pub wrap: f32,
        /// Its colour.
        pub color: Color,
    }

    /// The options of a sound that plays for as long as the game keeps asking for it.
    pub struct VoiceOptions {
        /// Tells this sound from others that have the same name.
        pub id: u32,
        /// 1 if it loops.
        pub is_looped: u32,
        /// 1 if it follows the music volume, and 0 if it follows the effects volume.
        pub is_music: u32,
        /// How long it takes to fade in at its start, and to fade out at its end.
        pub fade_seconds: f32,
    }

    /// One frame of an animation.
    pub struct AnimationFrame {
        /// The part of the picture that this frame shows.
        pub region: Rect,
        /// When the frame ends, in seconds from the animation's start.
        pub ends_at: f32,
        /// 1 if the animation loops. The kit reads this from the last frame.
        pub is_looped: u32,
    }

    /// The part of the input that `draw` can read.
    pub struct DrawInput {
        /// The mouse's position, and the buttons that are held.
        pub mouse: Mouse,
        /// The window's size, and where the game's picture is in it.
        pub viewport: Viewport,
    }
}

impl DrawState {
    /// Covers what is there.
    pub const ALPHA: u32 = 0;
    /// Adds light to what is there.
    pub const ADD: u32 = 1;
    /// Darkens what is there.
    pub const MULTIPLY: u32 = 2;

    /// The draw state at the start of each frame, and of each offscreen picture.
    pub const PLAIN: Self = Self {
        x_axis: Vec2::X,
        y_axis: Vec2::Y,
        origin: Vec2::ZERO,
        // This is larger than any picture, so nothing is clipped.
        clip: Rect::new(0.0, 0.0, 1e6, 1e6),
        blend: Self::ALPHA,
        shader: 0,
        has_trail: 1,
    };
}
