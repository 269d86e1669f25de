//! A tunable's value, as Rust source, as JSON and as the library takes it.

use std::fmt;

use anyhow::{Context, Result, ensure};
use kit::{Color, Vec2};
use serde::{Deserialize, Serialize};
use syn::{Expr, ExprLit, ExprRange, ExprUnary, Lit, RangeLimits, UnOp};

const NAMED_COLORS: [(&str, Color); 11] = [
    ("TRANSPARENT", Color::TRANSPARENT),
    ("BLACK", Color::BLACK),
    ("GRAY", Color::GRAY),
    ("WHITE", Color::WHITE),
    ("RED", Color::RED),
    ("ORANGE", Color::ORANGE),
    ("YELLOW", Color::YELLOW),
    ("GREEN", Color::GREEN),
    ("CYAN", Color::CYAN),
    ("BLUE", Color::BLUE),
    ("MAGENTA", Color::MAGENTA),
];

/// What a `tune!` gives. It displays as Rust, and serialises as the JSON of its type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TunedValue {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Color(#[serde(with = "Channels")] Color),
    Vector(Vector),
}

/// A `Vec2` with its numbers as they were typed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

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
    255
}

/// A value as the source spells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    pub value: TunedValue,
    /// Such as `f32`, or nothing.
    pub suffix: String,
}

impl Literal {
    /// `None` for any expression that would take a compiler to work out.
    pub fn parse(source: &str) -> Option<Self> {
        Self::of(&syn::parse_str(source).ok()?).filter(|it| it.check_fits(it.value).is_ok())
    }

    /// Whether one could replace the other without the compiler having an opinion.
    pub fn has_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.value) == std::mem::discriminant(&other.value)
            && self.suffix == other.suffix
    }

    /// Reads JSON as a value of this literal's type.
    pub fn read_json(&self, json: &str) -> Result<TunedValue> {
        let value = match self.value {
            TunedValue::Bool(_) => json
                .parse()
                .map(TunedValue::Bool)
                .ok()
                .context("expected true or false"),
            TunedValue::Integer(_) => json
                .parse()
                .map(TunedValue::Integer)
                .ok()
                .context("expected a whole number"),
            TunedValue::Float(_) => json
                .parse()
                .map(TunedValue::Float)
                .ok()
                .context("expected a number"),
            TunedValue::Color(_) => {
                let color = Channels::deserialize(&mut serde_json::Deserializer::from_str(json));
                color
                    .map(TunedValue::Color)
                    .context(r#"expected a colour such as {"r":255,"g":128,"b":0}"#)
            }
            TunedValue::Vector(_) => serde_json::from_str(json)
                .map(TunedValue::Vector)
                .context(r#"expected a vector such as {"x":1.5,"y":0}"#),
        }?;
        self.check_fits(value).map(|()| value)
    }

    fn check_fits(&self, value: TunedValue) -> Result<()> {
        let known =
            serde_json::from_value::<store::layout::Scalar>(self.suffix.as_str().into()).ok();
        let fits = match (value, known.map(|it| it.limits())) {
            (TunedValue::Float(number), _) => {
                number.is_finite() && (self.suffix == "f64" || (number as f32).is_finite())
            }
            (TunedValue::Integer(number), limits) => {
                let (least, most) = limits.unwrap_or((i128::MIN, u128::MAX));
                (least.max(i64::MIN.into())..=most.min(u64::MAX.into()) as i128).contains(&number)
            }
            (TunedValue::Vector(it), _) => it.to_vec2().is_finite(),
            _ => true,
        };
        ensure!(fits, "{value} is out of range for its type");
        Ok(())
    }

    fn of(expression: &Expr) -> Option<Self> {
        let (value, suffix) = match expression {
            Expr::Lit(ExprLit { lit, .. }) => match lit {
                Lit::Bool(flag) => (TunedValue::Bool(flag.value), ""),
                Lit::Float(it) => (TunedValue::Float(it.base10_parse().ok()?), it.suffix()),
                Lit::Int(it) if it.suffix().starts_with('f') => {
                    (TunedValue::Float(it.base10_parse().ok()?), it.suffix())
                }
                Lit::Int(it) => (TunedValue::Integer(it.base10_parse().ok()?), it.suffix()),
                Lit::Byte(it) => (TunedValue::Integer(it.value().into()), "u8"),
                _ => return None,
            },
            Expr::Paren(inner) => return Self::of(&inner.expr),
            Expr::Unary(ExprUnary {
                op: UnOp::Neg(_),
                expr,
                ..
            }) => {
                let positive = Self::of(expr)?;
                let value = match positive.value {
                    TunedValue::Float(number) => TunedValue::Float(-number),
                    TunedValue::Integer(number) => TunedValue::Integer(-number),
                    _ => return None,
                };
                return Some(Self { value, ..positive });
            }
            other => match vector(other) {
                Some(vector) => (TunedValue::Vector(vector), ""),
                None => (TunedValue::Color(color(other)?), ""),
            },
        };
        Some(Self {
            value,
            suffix: suffix.to_owned(),
        })
    }
}

/// The ends of a range such as `0.0..=900.0`.
pub fn parse_range(source: &str) -> Option<[f64; 2]> {
    let Expr::Range(ExprRange {
        start, end, limits, ..
    }) = syn::parse_str(source).ok()?
    else {
        return None;
    };
    let (low, high) = (Literal::of(&*start?)?.value, Literal::of(&*end?)?.value);
    let leaves_out_last = matches!(
        (limits, high),
        (RangeLimits::HalfOpen(_), TunedValue::Integer(_))
    );
    Some([low.number()?, high.number()? - f64::from(leaves_out_last)])
}

/// `NAME`, if this is `owner::NAME`. With no owner, any path that ends in `NAME` will do.
fn item_of(owner: Option<&str>, expression: &Expr) -> Option<String> {
    let Expr::Path(path) = expression else {
        return None;
    };
    let mut names = path
        .path
        .segments
        .iter()
        .rev()
        .map(|it| it.ident.to_string());
    names
        .next()
        .filter(|_| owner.is_none() || names.next().as_deref() == owner)
}

fn vector(expression: &Expr) -> Option<Vector> {
    let float = |argument| match Literal::of(argument)?.value {
        TunedValue::Float(number) => Some(number),
        _ => None,
    };
    let (path, numbers) = match expression {
        Expr::Call(call) => (
            &*call.func,
            call.args.iter().map(float).collect::<Option<_>>()?,
        ),
        path => (path, Vec::new()),
    };
    let name =
        item_of(Some("Vec2"), path).or_else(|| item_of(None, path).filter(|it| it == "vec2"))?;
    let (x, y) = match (name.as_str(), numbers.as_slice()) {
        ("vec2" | "new", &[x, y]) => (x, y),
        ("splat", &[both]) => (both, both),
        ("ZERO", []) => (0.0, 0.0),
        ("ONE", []) => (1.0, 1.0),
        ("X", []) => (1.0, 0.0),
        ("Y", []) => (0.0, 1.0),
        _ => return None,
    };
    Some(Vector { x, y })
}

fn color(expression: &Expr) -> Option<Color> {
    let Expr::Call(call) = expression else {
        let name = item_of(Some("Color"), expression)?;
        return Some(NAMED_COLORS.iter().find(|it| it.0 == name)?.1);
    };
    let whole = |argument| match Literal::of(argument)?.value {
        TunedValue::Integer(number) => u32::try_from(number).ok(),
        _ => None,
    };
    let numbers: Vec<_> = call.args.iter().map(whole).collect::<Option<_>>()?;
    let byte = |number: u32| u8::try_from(number).ok();
    match (
        item_of(Some("Color"), &call.func)?.as_str(),
        numbers.as_slice(),
    ) {
        ("hex", &[rgb]) => Some(Color::hex(rgb)),
        ("rgb", &[r, g, b]) => Some(Color::rgb(byte(r)?, byte(g)?, byte(b)?)),
        ("rgba", &[r, g, b, a]) => Some(Color::rgba(byte(r)?, byte(g)?, byte(b)?, byte(a)?)),
        _ => None,
    }
}

impl Vector {
    fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

impl TunedValue {
    /// The numbers that a range is about.
    pub fn numbers(self) -> Vec<f64> {
        match self {
            Self::Vector(Vector { x, y }) => vec![x, y],
            other => other.number().into_iter().collect(),
        }
    }

    fn number(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Bool(_) | Self::Color(_) | Self::Vector(_) => None,
        }
    }

    /// As `tune` takes it.
    pub fn json(self) -> String {
        serde_json::to_string(&self).expect("it is plain JSON")
    }

    /// As `kit::tunable` takes it.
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
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Vector(Vector { x, y }) => write!(f, "vec2({x:?}, {y:?})"),
            Self::Color(Color { r, g, b, a: 255 }) => {
                write!(f, "Color::hex(0x{r:02x}{g:02x}{b:02x})")
            }
            Self::Color(Color { r, g, b, a }) => write!(f, "Color::rgba({r}, {g}, {b}, {a})"),
        }
    }
}
