//! Numbers, `bool` and `char` as little-endian bytes.
//!
//! A migration may convert millions of these, so the functions that it calls are marked for inlining.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Every integer up to this is exact as an `f64`. It is a round number just below the limit, 2^53.
const EXACT_IN_F64: f64 = 9e15;

/// A primitive type: a number, a `bool` or a `char`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Scalar {
    U8, U16, U32, U64, U128,
    I8, I16, I32, I64, I128,
    F32, F64,
    Bool, Char,
}

/// The value of any scalar. A `bool` or a `char` is held as `Unsigned`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Number {
    Unsigned(u128),
    Signed(i128),
    Float(f64),
}

/// A whole number of any integer type.
#[derive(PartialEq)]
enum Whole {
    /// Zero or more.
    Natural(u128),
    Negative(i128),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 | Self::Bool => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 | Self::Char => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::U128 | Self::I128 => 16,
        }
    }

    /// Whether it is an integer or a float.
    pub fn is_number(self) -> bool {
        !matches!(self, Self::Bool | Self::Char)
    }

    /// Whether it is `f32` or `f64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The least and the greatest value of an integer type.
    pub fn limits(self) -> (i128, u128) {
        // The limits of a 128-bit integer, shifted right, are those of a narrower one.
        let unused_bits = 128 - 8 * self.size();
        if self.is_signed() {
            (i128::MIN >> unused_bits, (i128::MAX >> unused_bits) as u128)
        } else {
            (0, u128::MAX >> unused_bits)
        }
    }

    /// Reads a value from the start of `bytes`.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> Number {
        fn take<const N: usize>(bytes: &[u8]) -> [u8; N] {
            *bytes.first_chunk().expect("the layout was checked")
        }
        match self {
            Self::U8 | Self::Bool => Number::Unsigned(bytes[0].into()),
            Self::U16 => Number::Unsigned(u16::from_le_bytes(take(bytes)).into()),
            Self::U32 | Self::Char => Number::Unsigned(u32::from_le_bytes(take(bytes)).into()),
            Self::U64 => Number::Unsigned(u64::from_le_bytes(take(bytes)).into()),
            Self::U128 => Number::Unsigned(u128::from_le_bytes(take(bytes))),
            Self::I8 => Number::Signed(i8::from_le_bytes(take(bytes)).into()),
            Self::I16 => Number::Signed(i16::from_le_bytes(take(bytes)).into()),
            Self::I32 => Number::Signed(i32::from_le_bytes(take(bytes)).into()),
            Self::I64 => Number::Signed(i64::from_le_bytes(take(bytes)).into()),
            Self::I128 => Number::Signed(i128::from_le_bytes(take(bytes))),
            Self::F32 => Number::Float(f32::from_le_bytes(take(bytes)).into()),
            Self::F64 => Number::Float(f64::from_le_bytes(take(bytes))),
        }
    }

    /// Writes `number`, clamped to the type's range. An integer type drops the fraction, so 2.9 becomes 2.
    /// Returns whether the written value still equals `number`.
    #[inline(always)]
    pub fn write(self, number: Number, bytes: &mut [u8]) -> bool {
        let converted = self.converted_bits(number).to_le_bytes();
        // The usual sizes are spelled out, since a copy of a known length needs no `memcpy` call.
        match self.size() {
            4 => bytes[..4].copy_from_slice(&converted[..4]),
            8 => bytes[..8].copy_from_slice(&converted[..8]),
            size => bytes[..size].copy_from_slice(&converted[..size]),
        }
        self.read(bytes).equals(number)
    }

    /// The bits of `number` once it is converted to this type.
    #[inline(always)]
    fn converted_bits(self, number: Number) -> u128 {
        match self {
            Self::F32 => {
                let mut float = number.to_f64();
                // A finite number must not become infinite.
                if float.is_finite() {
                    float = float.clamp(f32::MIN.into(), f32::MAX.into());
                }
                (float as f32).to_bits().into()
            }
            Self::F64 => number.to_f64().to_bits().into(),
            _ => {
                let (min, max) = self.limits();
                match number.truncated() {
                    Whole::Natural(natural) => natural.min(max),
                    // The cast keeps the two's complement bits. Their low bytes are the same number
                    // in a narrower type, and `write` copies only those.
                    Whole::Negative(negative) => negative.max(min) as u128,
                }
            }
        }
    }

    fn is_signed(self) -> bool {
        matches!(
            self,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128
        )
    }
}

impl Number {
    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        // An integer goes by way of 64 bits if it fits, since converting from 128 bits is slow.
        match self {
            Self::Unsigned(unsigned) => match u64::try_from(unsigned) {
                Ok(narrow) => narrow as f64,
                Err(_) => self.wide_to_f64(),
            },
            Self::Signed(signed) => match i64::try_from(signed) {
                Ok(narrow) => narrow as f64,
                Err(_) => self.wide_to_f64(),
            },
            Self::Float(float) => float,
        }
    }

    /// The nearest `f64` to an integer that needs more than 64 bits.
    #[cold]
    #[inline(never)]
    fn wide_to_f64(self) -> f64 {
        // An integer has no fraction to lose, so `truncated` only sorts it by its sign.
        match self.truncated() {
            Whole::Natural(natural) => natural as f64,
            Whole::Negative(negative) => negative as f64,
        }
    }

    /// The number without its fraction. NaN becomes 0.
    fn truncated(self) -> Whole {
        match self {
            Self::Unsigned(unsigned) => Whole::Natural(unsigned),
            Self::Signed(signed) if signed < 0 => Whole::Negative(signed),
            Self::Signed(signed) => Whole::Natural(signed as u128),
            // A float goes by way of 64 bits if it fits, since converting to 128 bits is slow.
            Self::Float(float) if float.abs() < i64::MAX as f64 => {
                let narrow = float as i64;
                Self::Signed(narrow.into()).truncated()
            }
            Self::Float(float) if float < 0.0 => Whole::Negative(float as i128),
            Self::Float(float) => Whole::Natural(float as u128),
        }
    }

    /// Whether both are the same number, whatever their types. NaN equals NaN.
    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        let ours = self.to_f64();
        let theirs = other.to_f64();
        if ours != theirs {
            return ours.is_nan() && theirs.is_nan();
        }
        // Two large integers may differ and still round to the same `f64`, so large numbers are
        // compared as integers too.
        ours.abs() < EXACT_IN_F64 || self.truncated() == other.truncated()
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
