//! Turns JSON into a number, a `bool` or a `char`. A number is parsed straight from its text, and not
//! by way of an `f64`, so that 128-bit integers and `f32`s are exact.

use serde_json::value::RawValue;

use super::expect::{expect, shortened, unexpected};
use crate::PathError;
use crate::layout::{Number, Scalar};

/// Reads `json` as a value of the type `kind`, and writes that value into `bytes`.
pub fn write(kind: Scalar, json: &RawValue, bytes: &mut [u8]) -> Result<(), PathError> {
    let number = match kind {
        Scalar::Bool => {
            let flag: bool = expect(json, "true or false")?;
            Number::Unsigned(flag.into())
        }
        Scalar::Char => {
            let character: char = expect(json, "one character")?;
            Number::Unsigned(character.into())
        }
        Scalar::F32 | Scalar::F64 => Number::Float(read_float(kind, json)?),
        _ => return write_integer(kind, json, bytes),
    };
    kind.write(number, bytes);
    Ok(())
}

fn read_float(kind: Scalar, json: &RawValue) -> Result<f64, PathError> {
    let text = json.get();
    // JSON has no NaN or infinity, so these come as strings.
    match text {
        r#""NaN""# => return Ok(f64::NAN),
        r#""inf""# => return Ok(f64::INFINITY),
        r#""-inf""# => return Ok(f64::NEG_INFINITY),
        _ => {}
    }
    let parsed = if kind == Scalar::F32 {
        text.parse::<f32>().map(f64::from)
    } else {
        text.parse::<f64>()
    };
    let Ok(number) = parsed else {
        return Err(unexpected(json, "a number"));
    };
    // A number that is too large for the type parses as infinity.
    if !number.is_finite() {
        return Err(PathError::new(out_of_range(kind, text)));
    }
    Ok(number)
}

fn write_integer(kind: Scalar, json: &RawValue, bytes: &mut [u8]) -> Result<(), PathError> {
    let text = json.get();
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|it| it.is_ascii_digit()) {
        return Err(unexpected(json, "a whole number"));
    }
    if let Some(number) = read_integer(text) {
        // `write` clamps a number that is out of range, and then returns false.
        let fits = kind.write(number, bytes);
        if fits {
            return Ok(());
        }
    }
    let problem = out_of_range(kind, text);
    let (min, max) = kind.limits();
    Err(PathError::new(format!(
        "{problem}, which holds {min} to {max}"
    )))
}

/// Returns `None` if the integer needs more than 128 bits.
fn read_integer(text: &str) -> Option<Number> {
    if let Ok(unsigned) = text.parse() {
        return Some(Number::Unsigned(unsigned));
    }
    text.parse().ok().map(Number::Signed)
}

fn out_of_range(kind: Scalar, text: &str) -> String {
    format!("{} is out of range for `{kind}`", shortened(text))
}
