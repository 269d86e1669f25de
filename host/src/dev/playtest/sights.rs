//! What a state shows, boiled down so that two states which are alike show the same.
//!
//! A sight is something like "`screen` is `Options`", "`bats` has about 20 items", "about 300 of `seen`
//! are true" or "`player.position` is in this square".

use kit::collections::{IndexMap, IndexSet};
use store::layout::{Kind, Number, Scalar, TypeId};
use store::{State, Value};

/// Whole numbers up to this are told apart exactly, and larger ones only roughly.
const EXACT_UP_TO: u128 = 16;

/// The side of a square that positions are told apart by, in pixels.
const SQUARE: f64 = 32.0;

/// In a list with more items than this, it is of no interest where each one is.
const CROWD: usize = 4;

/// One thing that a state shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sight {
    /// A hash of a path, without its indices.
    pub part: u64,
    /// A hash of what is there.
    what: u64,
}

/// All that one state shows.
#[derive(Default)]
pub struct Sights {
    /// How many of a part's items show each sight.
    counts: IndexMap<Sight, u32>,
    /// Those of the sights that are positions.
    pub positions: Vec<Sight>,
    /// Each enum's variants that are in use, by their tags.
    pub variants: IndexSet<(TypeId, u64)>,
    /// How many values were looked at.
    pub effort: u32,
    /// A hash of the root's own enums, such as the screen. All else is new again when that changes.
    setting: u64,
}

impl Sights {
    pub fn of(state: &State) -> Self {
        let mut sights = Self::default();
        for (_, value) in state.root().fields() {
            if let Some(variant) = value.variant() {
                sights.setting = mix(sights.setting, variant.tag);
            }
        }
        sights.look_at(state.root(), 0, false);
        sights
    }

    pub fn iter(&self) -> impl Iterator<Item = Sight> {
        self.counts.iter().map(|(sight, &count)| Sight {
            part: sight.part,
            what: mix(mix(sight.what, roughly(count.into())), self.setting),
        })
    }

    fn look_at(&mut self, value: Value, part: u64, is_in_crowd: bool) {
        self.effort += 1;
        let described = value.described();
        match &described.kind {
            Kind::Scalar(scalar) => self.look_at_number(*scalar, value, part, is_in_crowd),
            Kind::Text { .. } | Kind::Serde {} => {
                let bytes = value.text().map(str::as_bytes).or(value.encoded());
                self.note(part, roughly(bytes.unwrap_or_default().len() as u128));
            }
            Kind::Struct(_) if described.name == "Vec2" => {
                if !is_in_crowd {
                    self.look_at_position(value, part);
                }
            }
            Kind::Struct(_) | Kind::Enum(_) => {
                let mut owner = part;
                if let Some(variant) = value.variant() {
                    self.note(part, variant.tag);
                    self.variants.insert((value.ty, variant.tag));
                    owner = mix(part, variant.tag);
                }
                for (index, (_, field)) in (0..).zip(value.fields()) {
                    self.look_at(field, mix(owner, index), is_in_crowd);
                }
            }
            _ => {
                let count = value.item_count();
                self.note(part, roughly(count as u128));
                let is_crowd = is_in_crowd || count > CROWD;
                for (index, item) in value.items() {
                    let place = if is_crowd { 0 } else { index as u64 };
                    self.look_at(item, mix(part, place), is_crowd);
                }
            }
        }
    }

    fn look_at_number(&mut self, scalar: Scalar, value: Value, part: u64, is_in_crowd: bool) {
        let (is_negative, size) = match scalar.read(value.bytes()) {
            Number::Unsigned(number) => (false, roughly(number)),
            Number::Signed(number) => (number < 0, roughly(number.unsigned_abs())),
            Number::Float(_) if is_in_crowd => return,
            // A float is told by its power of two, down to a sixteenth.
            Number::Float(number) => {
                let sixteenths = (number.abs() * 16.0).ceil() as u128;
                (number < 0.0, sixteenths.leading_zeros().into())
            }
        };
        self.note(part, mix(size, is_negative.into()));
    }

    fn look_at_position(&mut self, value: Value, part: u64) {
        let mut square = 0;
        for (_, coordinate) in value.fields() {
            if let Kind::Scalar(scalar) = coordinate.described().kind
                && let Number::Float(pixels) = scalar.read(coordinate.bytes())
            {
                square = mix(square, (pixels / SQUARE).floor() as i64 as u64);
            }
        }
        self.note(part, square);
        self.positions.push(Sight { part, what: square });
    }

    fn note(&mut self, part: u64, what: u64) {
        let sight = Sight { part, what };
        // Neighbours in a list are often alike, and then need no search.
        match self.counts.last_mut() {
            Some((last, count)) if *last == sight => *count += 1,
            _ => *self.counts.entry(sight).or_default() += 1,
        }
    }
}

/// The number with all but its first four binary digits cleared.
fn roughly(number: u128) -> u64 {
    if number <= EXACT_UP_TO {
        return number as u64;
    }
    let dropped = number.ilog2() - 3;
    mix((number >> dropped) as u64, dropped.into())
}

fn mix(hash: u64, number: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ number).wrapping_add(1);
    mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
