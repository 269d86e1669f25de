//! Numbers, `bool` and `char` as little-endian bytes.
//!
//! A migration converts them by the million, so all that it calls here is inlined into its loop.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A type with nothing inside.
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

/// The value of any scalar. A `bool` and a `char` are unsigned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Number {
    Unsigned(u128),
    Signed(i128),
    Float(f64),
}

impl Scalar {
    /// In bytes.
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
        let unused = 128 - 8 * self.size();
        match self.is_signed() {
            true => (i128::MIN >> unused, (i128::MAX >> unused) as u128),
            false => (0, u128::MAX >> unused),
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

    /// Writes the nearest value that the type has, and returns whether that is exact.
    #[inline(always)]
    pub fn write(self, number: Number, bytes: &mut [u8]) -> bool {
        let bits = match self {
            Self::F32 => {
                let (wide, max) = (number.to_f64(), f64::from(f32::MAX));
                let wide = if wide.is_finite() {
                    wide.clamp(-max, max)
                } else {
                    wide
                };
                (wide as f32).to_bits().into()
            }
            Self::F64 => number.to_f64().to_bits().into(),
            _ => {
                let (min, max) = self.limits();
                match number.truncated() {
                    Ok(natural) => natural.min(max),
                    Err(negative) => negative.max(min) as u128,
                }
            }
        };
        // Known lengths are moved without a call.
        match (self.size(), bits.to_le_bytes()) {
            (4, bits) => bytes[..4].copy_from_slice(&bits[..4]),
            (8, bits) => bytes[..8].copy_from_slice(&bits[..8]),
            (size, bits) => bytes[..size].copy_from_slice(&bits[..size]),
        }
        self.read(bytes).equals(number)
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
        // Converting from 128 bits is a slow library call, and rarely needed.
        match self {
            Self::Unsigned(it) => u64::try_from(it).map_or_else(|_| wide(self), |it| it as f64),
            Self::Signed(it) => i64::try_from(it).map_or_else(|_| wide(self), |it| it as f64),
            Self::Float(it) => it,
        }
    }

    /// The whole part, as `Err` if that is negative. NaN is 0.
    fn truncated(self) -> Result<u128, i128> {
        match self {
            Self::Unsigned(it) => Ok(it),
            Self::Signed(it) => u128::try_from(it).map_err(|_| it),
            Self::Float(it) if it.abs() < i64::MAX as f64 => {
                Self::Signed((it as i64).into()).truncated()
            }
            Self::Float(it) if it < 0.0 => Err(it as i128),
            Self::Float(it) => Ok(it as u128),
        }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        let (a, b) = (self.to_f64(), other.to_f64());
        // Every integer below 2^53 is exact as an `f64`.
        (a == b && (a.abs() < 9e15 || self.truncated() == other.truncated()))
            || (a.is_nan() && b.is_nan())
    }
}

#[cold]
#[inline(never)]
fn wide(number: Number) -> f64 {
    match number.truncated() {
        Ok(natural) => natural as f64,
        Err(negative) => negative as f64,
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
