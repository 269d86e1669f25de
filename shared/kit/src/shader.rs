//! Colouring what is drawn with a program of your own.

use glam::{Vec2, Vec3, Vec4};

use crate::Color;
use crate::abi::Host;

/// A GLSL file in `game/assets/`, with values for its *uniforms*: the shader's variables that the game
/// sets. See `Canvas::with_shader`.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// use shared::shader::Shader;
///
/// fn draw_water(canvas: &mut Canvas, clock: f32) {
///     let ripple = Shader::new("ripple.glsl").set("time", clock).set("foam", Color::WHITE);
///     canvas.with_shader(ripple, |canvas| canvas.sprite(Sprite::new("water.png", Vec2::ZERO)));
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Shader<'a> {
    file: &'a str,
    uniforms: Vec<(&'a str, Uniform<'a>)>,
}

impl<'a> Shader<'a> {
    /// The shader in this file. Each of its uniforms is zero until it is set.
    pub fn new(file: &'a str) -> Self {
        Self {
            file,
            uniforms: Vec::new(),
        }
    }

    /// Gives a uniform its value. [`Uniform`] lists the types.
    pub fn set(mut self, name: &'a str, value: impl Into<Uniform<'a>>) -> Self {
        self.uniforms.push((name, value.into()));
        self
    }

    /// Sends the shader and its uniforms to the host. A `DrawState` can then select the shader by `id`.
    pub(crate) fn send(&self, id: u32, host: &Host) {
        host.shader(&id, self.file);
        for (name, Uniform(value)) in &self.uniforms {
            match value {
                Value::Numbers(glsl_type, numbers) => host.uniform(&id, name, glsl_type, numbers),
                Value::Picture(picture) => host.sampler(&id, name, picture),
            };
        }
    }
}

/// A value for a shader.
///
/// | In Rust | In GLSL |
/// |---|---|
/// | `f32`, `Vec2`, `Vec3`, `Vec4` | `float`, `vec2`, `vec3`, `vec4` |
/// | `i32`, `bool` | `int`, `bool` |
/// | `Color` | `vec4` or `vec3`, from 0 to 1 |
/// | A slice of one of those | An array |
/// | `&str`, the name of a picture | `sampler2D` |
#[derive(Clone, Debug)]
pub struct Uniform<'a>(Value<'a>);

#[derive(Clone, Debug)]
enum Value<'a> {
    /// The name of a GLSL type, and the numbers of one or more values of that type.
    Numbers(&'static str, Vec<f32>),
    Picture(&'a str),
}

impl<'a> From<&'a str> for Uniform<'a> {
    fn from(picture: &'a str) -> Self {
        Self(Value::Picture(picture))
    }
}

/// Lets a value, or a slice of values, convert to a [`Uniform`]. Each line has a Rust type, its name in
/// GLSL, and a function that turns one value into an array of `f32`s.
macro_rules! numbers {
    ($($rust:ty => $glsl:literal, $to_numbers:expr;)*) => {$(
        impl From<&[$rust]> for Uniform<'_> {
            fn from(values: &[$rust]) -> Self {
                let numbers = values.iter().flat_map($to_numbers).collect();
                Self(Value::Numbers($glsl, numbers))
            }
        }

        impl From<$rust> for Uniform<'_> {
            fn from(value: $rust) -> Self {
                [value].as_slice().into()
            }
        }
    )*};
}

numbers! {
    f32 => "float", |it| [*it];
    Vec2 => "vec2", Vec2::to_array;
    Vec3 => "vec3", Vec3::to_array;
    Vec4 => "vec4", Vec4::to_array;
    i32 => "int", |it| [*it as f32];
    bool => "bool", |it| [f32::from(*it)];
    // GLSL has no `Color`. The host accepts one for either a `vec4` or a `vec3`.
    Color => "Color", channels;
}

/// Red, green, blue and opacity, each from 0.0 to 1.0.
fn channels(color: &Color) -> [f32; 4] {
    let bytes = [color.r, color.g, color.b, color.a];
    bytes.map(|byte| f32::from(byte) / 255.0)
}
