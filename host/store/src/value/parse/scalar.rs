//! JSON into a number, a `bool` or a `char`. Numbers are read from their own text, so that 128-bit
//! integers and `f32`s are exact.

use serde_json::value::RawValue;

use super::{Written, brief, expect, unexpected};
use crate::PathError;
use crate::layout::{Number, Scalar};

pub fn write(kind: Scalar, json: &RawValue, bytes: &mut [u8]) -> Written {
    let text = json.get();
    let out_of_range = |range: String| {
        let problem = format!("{} is out of range for `{kind}`{range}", brief(text));
        Err(PathError::new(problem))
    };
    let number = match kind {
        Scalar::Bool => Number::Unsigned(expect::<bool>(json, "true or false")?.into()),
        Scalar::Char => Number::Unsigned(expect::<char>(json, "one character")?.into()),
        Scalar::F32 | Scalar::F64 => {
            let special = [r#""NaN""#, r#""inf""#, r#""-inf""#].contains(&text);
            let text = if special {
                text.trim_matches('"')
            } else {
                text
            };
            let number = match kind {
                Scalar::F32 => text.parse::<f32>().map(f64::from),
                _ => text.parse(),
            };
            match number.map_err(|_| unexpected(json, "a number"))? {
                number if special || number.is_finite() => Number::Float(number),
                _ => return out_of_range(String::new()),
            }
        }
        _ => {
            let digits = text.strip_prefix('-').unwrap_or(text);
            if !digits.bytes().all(|it| it.is_ascii_digit()) {
                return Err(unexpected(json, "a whole number"));
            }
            let number = text.parse().map(Number::Unsigned);
            let number = number.or_else(|_| text.parse().map(Number::Signed));
            if number.is_ok_and(|number| kind.write(number, bytes)) {
                return Ok(());
            }
            let (min, max) = kind.limits();
            return out_of_range(format!(", which holds {min} to {max}"));
        }
    };
    kind.write(number, bytes);
    Ok(())
}
