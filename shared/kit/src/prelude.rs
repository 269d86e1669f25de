//! Everything that a game needs: `use shared::prelude::*;`

pub use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, ivec2, uvec2, vec2, vec3, vec4};
pub use kit_derive::{Live, live_static};

pub use crate::STEP;
pub use crate::abi::Vertex;
pub use crate::assets::Assets;
pub use crate::canvas::{Align, Blend, Camera, Canvas, Source, Sprite, TextStyle};
pub use crate::collections::Handle;
pub use crate::color::Color;
pub use crate::context::{Context, Cursor, Music, Scaling, Sound, WindowMode};
pub use crate::input::{Button, Gamepad, Input, Key, Mouse, MouseButton};
pub use crate::live::Live;
pub use crate::rect::Rect;
pub use crate::rng::Rng;
pub use crate::statics::Static;
pub use crate::tunable::tune;
