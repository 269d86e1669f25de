//! A tunable's value in three forms: as Rust source, as JSON, and packed for the game's library.

use std::fmt;

use anyhow::{Context, Result};
use kit::{Color, Vec2};
use serde::{Deserialize, Serialize};

/// The value of a `tune!`. `Display` writes it as Rust source. Serde writes only the value inside, with
/// no variant name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TunedValue {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Color(#[serde(with = "Channels")] Color),
    Vector(Vector),
}

/// A `Vec2` in `f64`, so that its numbers are not rounded and print as they were typed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

/// A copy of [`Color`]'s fields, from which serde derives how to read and write a `Color`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", deny_unknown_fields)]
struct Channels {
    r: u8,
    g: u8,
    b: u8,
    #[serde(default = "opaque")]
    a: u8,
}

fn opaque() -> u8 {
    u8::MAX
}

impl Vector {
    pub(super) fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

impl TunedValue {
    /// Reads JSON as a value of the same variant as this one.
    pub(super) fn read_same_kind(self, json: &str) -> Result<Self> {
        match self {
            Self::Bool(_) => {
                let flag = json.parse().ok().context("expected true or false")?;
                Ok(Self::Bool(flag))
            }
            Self::Integer(_) => {
                let number = json.parse().ok().context("expected a whole number")?;
                Ok(Self::Integer(number))
            }
            Self::Float(_) => {
                let number = json.parse().ok().context("expected a number")?;
                Ok(Self::Float(number))
            }
            Self::Color(_) => {
                let expected = r#"expected a colour such as {"r":255,"g":128,"b":0}"#;
                let mut reader = serde_json::Deserializer::from_str(json);
                let color = Channels::deserialize(&mut reader).context(expected)?;
                Ok(Self::Color(color))
            }
            Self::Vector(_) => {
                let expected = r#"expected a vector such as {"x":1.5,"y":0}"#;
                let vector = serde_json::from_str(json).context(expected)?;
                Ok(Self::Vector(vector))
            }
        }
    }

    /// The numbers to check against the tunable's range. A `bool` or a colour has none.
    pub fn numbers(self) -> Vec<f64> {
        match self {
            Self::Vector(Vector { x, y }) => vec![x, y],
            other => other.number().into_iter().collect(),
        }
    }

    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Bool(_) | Self::Color(_) | Self::Vector(_) => None,
        }
    }

    /// The value as JSON, which is how the command `tune` takes it.
    pub fn json(self) -> String {
        serde_json::to_string(&self).expect("it is plain JSON")
    }

    /// The value packed into one integer, which is how `kit::tunable` takes it.
    pub fn to_setting(self) -> i128 {
        match self {
            Self::Bool(flag) => flag.into(),
            Self::Integer(number) => number,
            Self::Float(number) => number.to_bits().into(),
            Self::Color(color) => bytemuck::cast::<_, u32>(color).into(),
            Self::Vector(vector) => bytemuck::cast::<_, u64>(vector.to_vec2()).into(),
        }
    }
}

impl fmt::Display for TunedValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Integer(number) => write!(f, "{number}"),
            // `{:?}` writes `2.0` where `{}` would write `2`, which Rust would take for an integer.
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Vector(Vector { x, y }) => write!(f, "vec2({x:?}, {y:?})"),
            Self::Color(Color { r, g, b, a: 255 }) => {
                write!(f, "Color::hex(0x{r:02x}{g:02x}{b:02x})")
            }
            Self::Color(Color { r, g, b, a }) => write!(f, "Color::rgba({r}, {g}, {b}, {a})"),
        }
    }
}
