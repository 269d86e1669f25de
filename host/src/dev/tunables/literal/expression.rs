//! Works out the value of the literal in a `tune!`. Besides numbers and `bool`s, simple vectors and
//! colours count as literals, such as `vec2(1.0, 2.0)` and `Color::RED`.

use kit::Color;
use syn::{Expr, ExprCall, ExprUnary, Lit, UnOp};

use super::value::{TunedValue, Vector};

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

/// The expression's value, or `None` if it would take a compiler to work that out.
pub fn value_of(expression: &Expr) -> Option<TunedValue> {
    match expression {
        Expr::Lit(token) => value_of_token(&token.lit),
        Expr::Paren(inner) => value_of(&inner.expr),
        Expr::Unary(unary) => value_of_negation(unary),
        Expr::Call(call) => value_of_call(call),
        other => value_of_constant(other),
    }
}

/// A number's type suffix, such as the `f32` in `1.0f32`. It is empty if there is none.
pub fn suffix_of(expression: &Expr) -> &str {
    match expression {
        Expr::Lit(token) => match &token.lit {
            Lit::Byte(_) => "u8",
            other => other.suffix(),
        },
        Expr::Paren(inner) => suffix_of(&inner.expr),
        Expr::Unary(unary) => suffix_of(&unary.expr),
        _ => "",
    }
}

fn value_of_token(token: &Lit) -> Option<TunedValue> {
    let value = match token {
        Lit::Bool(flag) => TunedValue::Bool(flag.value),
        Lit::Float(number) => TunedValue::Float(number.base10_parse().ok()?),
        // Syn parses a float with no point, such as `1f32`, as an integer.
        Lit::Int(number) if number.suffix().starts_with('f') => {
            TunedValue::Float(number.base10_parse().ok()?)
        }
        Lit::Int(number) => TunedValue::Integer(number.base10_parse().ok()?),
        Lit::Byte(byte) => TunedValue::Integer(byte.value().into()),
        _ => return None,
    };
    Some(value)
}

fn value_of_negation(unary: &ExprUnary) -> Option<TunedValue> {
    if !matches!(unary.op, UnOp::Neg(_)) {
        return None;
    }
    match value_of(&unary.expr)? {
        TunedValue::Float(number) => Some(TunedValue::Float(-number)),
        TunedValue::Integer(number) => Some(TunedValue::Integer(-number)),
        _ => None,
    }
}

/// For the likes of `vec2(1.0, 2.0)` and `Color::hex(0xff8000)`.
fn value_of_call(call: &ExprCall) -> Option<TunedValue> {
    let function = PathEnd::named_by(&call.func)?;
    if function.is_of_vector() {
        let numbers: Vec<_> = call.args.iter().map(float).collect::<Option<_>>()?;
        vector(&function.name, &numbers).map(TunedValue::Vector)
    } else if function.is_of_color() {
        let numbers: Vec<_> = call.args.iter().map(whole_number).collect::<Option<_>>()?;
        color(&function.name, &numbers).map(TunedValue::Color)
    } else {
        None
    }
}

/// For the likes of `Vec2::ONE` and `Color::RED`.
fn value_of_constant(expression: &Expr) -> Option<TunedValue> {
    let constant = PathEnd::named_by(expression)?;
    if constant.is_of_vector() {
        vector(&constant.name, &[]).map(TunedValue::Vector)
    } else if constant.is_of_color() {
        named_color(&constant.name).map(TunedValue::Color)
    } else {
        None
    }
}

/// The last two segments of a Rust path. In `kit::Color::RED`, `owner` is `Color` and `name` is `RED`.
/// A path of one segment has no owner.
struct PathEnd {
    owner: Option<String>,
    name: String,
}

impl PathEnd {
    fn named_by(expression: &Expr) -> Option<Self> {
        let Expr::Path(path) = expression else {
            return None;
        };
        let segments = path.path.segments.iter();
        let mut from_the_end = segments.rev().map(|it| it.ident.to_string());
        let name = from_the_end.next()?;
        let owner = from_the_end.next();
        Some(Self { owner, name })
    }

    fn is_of_vector(&self) -> bool {
        self.owner.as_deref() == Some("Vec2") || self.name == "vec2"
    }

    fn is_of_color(&self) -> bool {
        self.owner.as_deref() == Some("Color")
    }
}

/// The value of a call such as `Vec2::splat(2.0)`, or of a constant such as `Vec2::ONE`. For a constant,
/// `arguments` is empty.
fn vector(name: &str, arguments: &[f64]) -> Option<Vector> {
    match (name, arguments) {
        ("vec2" | "new", &[x, y]) => Some(Vector { x, y }),
        ("splat", &[both]) => Some(Vector { x: both, y: both }),
        ("ZERO", []) => Some(Vector { x: 0.0, y: 0.0 }),
        ("ONE", []) => Some(Vector { x: 1.0, y: 1.0 }),
        ("X", []) => Some(Vector { x: 1.0, y: 0.0 }),
        ("Y", []) => Some(Vector { x: 0.0, y: 1.0 }),
        _ => None,
    }
}

fn color(function: &str, arguments: &[u32]) -> Option<Color> {
    let byte = |number: u32| u8::try_from(number).ok();
    match (function, arguments) {
        ("hex", &[rgb]) => Some(Color::hex(rgb)),
        ("rgb", &[r, g, b]) => Some(Color::rgb(byte(r)?, byte(g)?, byte(b)?)),
        ("rgba", &[r, g, b, a]) => Some(Color::rgba(byte(r)?, byte(g)?, byte(b)?, byte(a)?)),
        _ => None,
    }
}

fn named_color(wanted: &str) -> Option<Color> {
    let (_, color) = NAMED_COLORS.into_iter().find(|&(name, _)| name == wanted)?;
    Some(color)
}

fn float(argument: &Expr) -> Option<f64> {
    match value_of(argument)? {
        TunedValue::Float(number) => Some(number),
        _ => None,
    }
}

fn whole_number(argument: &Expr) -> Option<u32> {
    match value_of(argument)? {
        TunedValue::Integer(number) => u32::try_from(number).ok(),
        _ => None,
    }
}
