//! JSON into values. Fields that the JSON leaves out stay as they are, and new items and variants
//! start from their defaults.
//!
//! Numbers are read from their own text, so that 128-bit integers and `f32`s are exact.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Value;
use crate::layout::{COUNT, Enum, Field, Items, Kind, Number, Pool, Scalar, TypeId};
use crate::layout::{read_count, write_count};
use crate::{Layout, PathError};

type Written = Result<(), PathError>;
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// A type's starting value, changed as the JSON says.
pub fn fresh(layout: &Layout, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
    let mut bytes = layout.fresh(ty);
    write(layout, ty, json, &mut bytes)?;
    Ok(bytes)
}

/// Changes a valid value as the JSON says. After an error, `bytes` are of no use.
pub fn write(layout: &Layout, ty: TypeId, json: &str, bytes: &mut [u8]) -> Written {
    let json = serde_json::from_str(json).map_err(not_json)?;
    Parser(layout).value(ty, json, bytes)
}

pub fn not_json(error: serde_json::Error) -> PathError {
    PathError::new(format!(
        "the value is not JSON ({error}); text needs double quotes"
    ))
}

struct Parser<'a>(&'a Layout);

impl Parser<'_> {
    fn value(&self, ty: TypeId, json: &RawValue, bytes: &mut [u8]) -> Written {
        match &self.0[ty].kind {
            Kind::Scalar(kind) => scalar(*kind, json, bytes),
            Kind::Struct(fields) => self.fields(fields, json, bytes),
            Kind::Enum(kind) => self.variant(ty, kind, json, bytes),
            Kind::Text { capacity } => {
                let text: String = expect(json, "a string")?;
                fits(text.len(), *capacity, "bytes")?;
                bytes[COUNT..][..text.len()].copy_from_slice(text.as_bytes());
                write_count(bytes, 0, text.len());
                Ok(())
            }
            Kind::Maybe(items) => {
                let is_some = json.get() != "null";
                if is_some {
                    self.item(items, 0, bytes[0] == 1, json, bytes)?;
                }
                bytes[0] = is_some.into();
                Ok(())
            }
            Kind::Array(items) => {
                let given = exactly(items.capacity, json)?;
                self.items(items, items.capacity, &given, bytes)
            }
            Kind::List(items) => self.list(items, json, bytes),
            Kind::Map(items) => {
                self.list(items, json, bytes)?;
                match Value::new(self.0, ty, bytes).repeated_keys().first() {
                    Some(&index) => Err(PathError::new("this key is given twice").in_item(index)),
                    None => Ok(()),
                }
            }
            Kind::Pool(pool) => self.pool(pool, json, bytes),
        }
    }

    fn fields(&self, fields: &[Field], json: &RawValue, bytes: &mut [u8]) -> Written {
        let given: Object = match fields {
            [only] if only.names.name == "0" => return self.field(only, json, bytes),
            [first, ..] if first.names.name == "0" => {
                let names = fields.iter().map(|it| it.names.name.clone());
                names.zip(exactly(fields.len(), json)?).collect()
            }
            _ => expect(json, "an object")?,
        };
        given.into_iter().try_for_each(|(name, json)| {
            let names = fields.iter().map(|it| &it.names.name);
            let field = &fields[position(names, &name, "field")?];
            let written = self.field(field, json, bytes);
            written.map_err(|error| error.in_field(&name))
        })
    }

    fn field(&self, field: &Field, json: &RawValue, bytes: &mut [u8]) -> Written {
        self.value(
            field.ty,
            json,
            &mut bytes[self.0.span(field.ty, field.offset)],
        )
    }

    fn variant(&self, ty: TypeId, kind: &Enum, json: &RawValue, bytes: &mut [u8]) -> Written {
        let wanted = r#"a variant, such as "Title" or {"Playing":{…}}"#;
        let object = expect::<Object>(json, wanted)
            .ok()
            .filter(|it| it.len() == 1);
        let (name, data) = match object.and_then(|mut it| it.pop_first()) {
            Some((name, data)) => (name, Some(data)),
            None => (expect(json, wanted)?, None),
        };
        let names = kind.variants.iter().map(|it| &it.names.name);
        let variant = &kind.variants[position(names, &name, "variant")?];
        if data.is_none() || kind.variant(bytes).is_none_or(|now| now.tag != variant.tag) {
            bytes.copy_from_slice(&self.0.fresh_variant(ty, variant));
        }
        let written = data.map_or(Ok(()), |json| self.fields(&variant.fields, json, bytes));
        written.map_err(|error| error.in_field(&name))
    }

    fn list(&self, items: &Items, json: &RawValue, bytes: &mut [u8]) -> Written {
        let given: Vec<&RawValue> = expect(json, "an array")?;
        fits(given.len(), items.capacity, "items")?;
        self.items(items, read_count(bytes, 0), &given, bytes)?;
        write_count(bytes, 0, given.len());
        Ok(())
    }

    fn items(&self, items: &Items, len: usize, given: &[&RawValue], bytes: &mut [u8]) -> Written {
        given.iter().enumerate().try_for_each(|(index, json)| {
            let written = self.item(items, index, index < len, json, bytes);
            written.map_err(|error| error.in_item(index))
        })
    }

    fn item(
        &self,
        items: &Items,
        index: usize,
        is_there: bool,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> Written {
        let place = &mut bytes[self.0.span(items.item, items.offset(index))];
        if !is_there {
            place.copy_from_slice(&self.0.fresh(items.item));
        }
        self.value(items.item, json, place)
    }

    /// A slot that stays in use keeps its generation, so handles to it stay good.
    fn pool(&self, pool: &Pool, json: &RawValue, bytes: &mut [u8]) -> Written {
        let given: BTreeMap<usize, &RawValue> = expect(json, r#"slots, such as {"0":…,"3":…}"#)?;
        let needed = given.keys().last().map_or(0, |last| last.saturating_add(1));
        fits(needed, pool.slots.capacity, "slots")?;
        let mut last = read_count(bytes, Pool::LAST_GENERATION) as u32;
        for slot in 0..pool.slots.capacity {
            let Some(json) = given.get(&slot) else {
                write_count(bytes, pool.generation(slot), 0);
                continue;
            };
            let is_there = read_count(bytes, pool.generation(slot)) != 0;
            let written = self.item(&pool.slots, slot, is_there, json, bytes);
            written.map_err(|error| error.in_item(slot))?;
            if !is_there {
                last = last.wrapping_add(1).max(1);
                write_count(bytes, pool.generation(slot), last as usize);
            }
        }
        write_count(bytes, 0, given.len());
        write_count(bytes, Pool::LAST_GENERATION, last as usize);
        write_count(bytes, Pool::SEARCH_FROM, 0);
        Ok(())
    }
}

fn scalar(kind: Scalar, json: &RawValue, bytes: &mut [u8]) -> Written {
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

fn exactly(len: usize, json: &RawValue) -> Result<Vec<&RawValue>, PathError> {
    let wanted = format!("an array of {len}");
    let given: Vec<_> = expect(json, &wanted)?;
    (given.len() == len)
        .then_some(given)
        .ok_or_else(|| unexpected(json, &wanted))
}

fn fits(len: usize, capacity: usize, unit: &str) -> Written {
    match len <= capacity {
        true => Ok(()),
        false => Err(PathError::new(format!(
            "that needs {len} {unit}, and there is room for {capacity}"
        ))),
    }
}

fn position<'a>(
    names: impl Iterator<Item = &'a String> + Clone,
    name: &str,
    what: &str,
) -> Result<usize, PathError> {
    names.clone().position(|it| it == name).ok_or_else(|| {
        let names = names.map(String::as_str).collect::<Vec<_>>().join(", ");
        PathError::new(format!(
            "there is no {what} `{name}`; the {what}s are {names}"
        ))
    })
}

fn expect<'a, T: Deserialize<'a>>(json: &'a RawValue, wanted: &str) -> Result<T, PathError> {
    serde_json::from_str(json.get()).map_err(|_| unexpected(json, wanted))
}

fn unexpected(json: &RawValue, wanted: &str) -> PathError {
    PathError::new(format!("expected {wanted}, not {}", brief(json.get())))
}

fn brief(json: &str) -> String {
    match json.split_at(json.floor_char_boundary(48)) {
        (all, "") => all.to_owned(),
        (start, _) => format!("{start}…"),
    }
}
