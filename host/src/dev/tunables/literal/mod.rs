//! The literal in a `tune!`: its value, and the type that the value must fit.

mod expression;
mod spelling;
mod value;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use store::layout::Scalar;
use syn::{Expr, RangeLimits};

pub use spelling::in_style_of;
pub use value::{TunedValue, Vector};

/// A value as the source spells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    pub value: TunedValue,
    /// A number's type suffix, such as `f32`. It is empty if there is none.
    pub suffix: String,
}

impl Literal {
    /// Reads a literal from its source text. Returns `None` if it would take a compiler to work out the
    /// value, or if the value does not fit its type.
    pub fn parse(source: &str) -> Option<Self> {
        let parsed = syn::parse_str(source).ok()?;
        let literal = Self {
            value: expression::value_of(&parsed)?,
            suffix: expression::suffix_of(&parsed).to_owned(),
        };
        literal.can_hold(literal.value).then_some(literal)
    }

    /// Whether the two literals are of the same kind and suffix, so that changing one to the other
    /// needs no build.
    pub fn has_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.value) == std::mem::discriminant(&other.value)
            && self.suffix == other.suffix
    }

    /// Reads JSON as a value of this literal's type.
    pub fn read_json(&self, json: &str) -> Result<TunedValue> {
        let value = self.value.read_same_kind(json)?;
        ensure!(self.can_hold(value), "{value} is out of range for its type");
        Ok(value)
    }

    /// Whether a value is within the range of this literal's type.
    fn can_hold(&self, value: TunedValue) -> bool {
        match value {
            TunedValue::Float(number) if self.suffix == "f64" => number.is_finite(),
            // With no suffix, the float may be an `f32`, so it must fit one.
            TunedValue::Float(number) => (number as f32).is_finite(),
            TunedValue::Integer(number) => self.integer_range().contains(&number),
            TunedValue::Vector(vector) => vector.to_vec2().is_finite(),
            TunedValue::Bool(_) | TunedValue::Color(_) => true,
        }
    }

    /// The integers that the suffix's type can hold. The widest range is `i64::MIN..=u64::MAX`. A wider
    /// type is limited to that range, and a literal with no suffix gets all of it.
    fn integer_range(&self) -> RangeInclusive<i128> {
        // A `Scalar` is serialised as the name of its type, such as "u32", so serde can turn the
        // suffix into one.
        let scalar = serde_json::from_value::<Scalar>(self.suffix.as_str().into());
        let (least, most) = match scalar {
            Ok(scalar) => scalar.limits(),
            Err(_) => (i128::MIN, u128::MAX),
        };
        let least = least.max(i64::MIN.into());
        let most = most.min(u64::MAX.into()) as i128;
        least..=most
    }
}

/// The lowest and the highest value of a range such as `0.0..=900.0`.
pub fn parse_range(source: &str) -> Option<[f64; 2]> {
    let Ok(Expr::Range(range)) = syn::parse_str(source) else {
        return None;
    };
    let start = expression::value_of(range.start.as_deref()?)?;
    let end = expression::value_of(range.end.as_deref()?)?;
    let low = start.number()?;
    let mut high = end.number()?;
    // The highest integer in `0..10` is 9. A range of floats keeps its end either way.
    let leaves_out_end = matches!(range.limits, RangeLimits::HalfOpen(_));
    if leaves_out_end && matches!(end, TunedValue::Integer(_)) {
        high -= 1.0;
    }
    Some([low, high])
}
