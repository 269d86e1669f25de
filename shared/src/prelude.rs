//! Everything that a game needs: `use shared::prelude::*;`

pub use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, ivec2, uvec2, vec2, vec3, vec4};
pub use shared_derive::{Live, live_static};

pub use crate::STEP;
pub use crate::canvas::Canvas;
pub use crate::collections::{Full, Handle, List, Map, Maybe, Pool, Text};
pub use crate::color::Color;
pub use crate::context::Context;
pub use crate::input::{Input, Key};
pub use crate::live::Live;
pub use crate::rect::Rect;
pub use crate::rng::Rng;
pub use crate::statics::Static;
