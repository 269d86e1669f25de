//! Keeps "Save to source" from writing an integer that does not fit its type, which would not
//! compile.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use store::layout::Scalar;

use super::{Tunable, TunedValue};

/// A map from an integer tunable's name to the name of its type, such as `u32`. It has only the
/// tunables that the game has read.
pub type IntegerTypes = HashMap<String, String>;

/// The value to write over a tunable's literal. An integer is clamped to fit its type, as it is when the
/// game reads it. Fails if the integer's type is not known and the value might not fit.
pub(super) fn value_to_write(tunable: &Tunable, types: &IntegerTypes) -> Result<TunedValue> {
    let TunedValue::Integer(number) = tunable.value() else {
        return Ok(tunable.value());
    };
    if let Some(scalar) = type_of(tunable, types) {
        let (least, most) = scalar.limits();
        let most = i128::try_from(most).unwrap_or(i128::MAX);
        return Ok(TunedValue::Integer(number.clamp(least, most)));
    }
    let name = &tunable.name;
    ensure!(
        fits_every_possible_type(number, tunable.literal.value),
        "the game has not read `{name}` since the last reload, so {number} may not fit its type; \
         play until it has, or give the literal a suffix such as `u32`. Nothing was saved"
    );
    Ok(tunable.value())
}

/// Finds an integer tunable's type from the literal's suffix, from what the game has read, or from the
/// tunable's declaration, in that order.
fn type_of(tunable: &Tunable, types: &IntegerTypes) -> Option<Scalar> {
    if let Some(from_suffix) = scalar_named(&tunable.literal.suffix) {
        return Some(from_suffix);
    }
    let from_game = types.get(&tunable.name).and_then(|it| scalar_named(it));
    from_game.or_else(|| declared_type(tunable))
}

/// Reads the type from a line of `tunables!`, such as `const LIVES: u32 = 3`.
fn declared_type(tunable: &Tunable) -> Option<Scalar> {
    let start = format!("const {}:", tunable.name);
    let line = tunable.tuned_line()?;
    let (_, rest) = line.split_once(&start)?;
    let (type_name, _) = rest.split_once('=')?;
    scalar_named(type_name.trim())
}

fn scalar_named(name: &str) -> Option<Scalar> {
    match name {
        "usize" => Some(Scalar::U64),
        "isize" => Some(Scalar::I64),
        // A `Scalar` is serialised as the name of its type, such as "u32", so serde can look it up.
        _ => serde_json::from_value(name.into()).ok(),
    }
}

/// Whether `number` is sure to fit a tunable whose type is unknown. The tunable's `literal` compiles,
/// so the type must be one that can hold it. This checks `number` against every such type.
fn fits_every_possible_type(number: i128, literal: TunedValue) -> bool {
    let TunedValue::Integer(literal) = literal else {
        return false;
    };
    let types = [
        Scalar::I8,
        Scalar::U8,
        Scalar::I16,
        Scalar::U16,
        Scalar::I32,
        Scalar::U32,
        Scalar::I64,
        Scalar::U64,
    ];
    let holds = |scalar: Scalar, number: i128| {
        let (least, most) = scalar.limits();
        (least..=most as i128).contains(&number)
    };
    let mut possible = types.into_iter().filter(|&it| holds(it, literal));
    possible.all(|it| holds(it, number))
}
