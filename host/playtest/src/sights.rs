//! Boils a state down to rough facts, called *sights*, so that similar states give the same sights.
//!
//! A sight is something like "`screen` is `Options`", "`bats` has about 20 items", "about 300 of `seen`
//! are true" or "`player.position` is in this square". A state is said to *show* its sights.

use foldhash::fast::FixedState;
use kit::collections::{IndexMap, IndexSet};
use store::layout::{Kind, Number, TypeId};
use store::{State, Value};

/// Whole numbers up to this are told apart exactly, and larger ones only roughly.
const EXACT_UP_TO: u128 = 16;

/// Positions are told apart only by their square in a grid. This is a square's side, in pixels.
const SQUARE: f64 = 32.0;

/// A list with more items than this is a crowd. Its items are not told apart by their indices, and
/// any `Vec2` in them is ignored.
const CROWD: usize = 4;

/// A map with a fast hasher. The usual hasher would take a tenth of a playtest's time.
pub type QuickMap<K, V> = IndexMap<K, V, FixedState>;

/// One thing that a state shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sight {
    /// A hash of the value's path in the state. The items of a crowd all have the same path.
    pub part: u64,
    /// A hash of roughly what the value is.
    what: u64,
}

/// What sort of value a sight comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// A whole number that is in no list, such as a score or a level's number.
    Counter,
    /// Something inside one of the kit's types, such as a menu's chosen row.
    OfKit,
    Other,
}

/// All that one state shows.
#[derive(Default)]
pub struct Sights {
    /// Each sight's sort, and how many values show that sight. Several items of a crowd may show it.
    counts: QuickMap<Sight, (Sort, u32)>,
    /// The variants that occur in the state, each as its enum's type and its tag.
    pub variants: IndexSet<(TypeId, u64), FixedState>,
    /// How many values were looked at.
    pub values_seen: u32,
    /// A hash of the variants in the state's top-level fields, which mostly say what screen the game
    /// is on. The hash is mixed into every sight, so the same value counts as new on each screen.
    pub screen: u64,
}

/// Where in the state a value is.
#[derive(Clone, Copy, Default)]
struct Place {
    /// A hash of the value's path; see [`Sight::part`].
    part: u64,
    is_in_list: bool,
    /// Whether it is in a list of more than [`CROWD`] items.
    is_in_crowd: bool,
    /// Whether it is in one of the kit's types.
    is_in_kit: bool,
}

impl Place {
    /// The place of a field, a variant or an item inside this one.
    fn inner(mut self, index: u64) -> Self {
        self.part = mix(self.part, index);
        self
    }
}

impl Sights {
    pub fn of(state: &State) -> Self {
        let mut sights = Self::default();
        for (_, value) in state.root().fields() {
            if let Some(variant) = value.variant() {
                sights.screen = mix(sights.screen, variant.tag);
            }
        }
        sights.look_at(state.root(), Place::default());
        sights
    }

    /// Every sight and its sort. Two more things are mixed into each sight's hash: the screen, and
    /// roughly how many values show the sight.
    pub fn iter(&self) -> impl Iterator<Item = (Sight, Sort)> {
        self.counts.iter().map(|(sight, &(sort, count))| {
            let what = mix(mix(sight.what, roughly(count.into())), self.screen);
            (Sight { what, ..*sight }, sort)
        })
    }

    /// The sights of the sort [`Sort::Counter`], without the screen mixed in.
    pub fn counters(&self) -> impl Iterator<Item = Sight> {
        let all = self.counts.iter();
        let counters = all.filter(|(_, (sort, _))| *sort == Sort::Counter);
        counters.map(|(&sight, _)| sight)
    }

    fn look_at(&mut self, value: Value, mut place: Place) {
        self.values_seen += 1;
        let described = value.type_info();
        match &described.kind {
            Kind::Scalar(scalar) => self.look_at_number(scalar.read(value.bytes()), place),
            Kind::Text { .. } | Kind::Serde {} => {
                // Only the length counts, or each typed word would be a new sight.
                let bytes = value.text().map(str::as_bytes).or(value.encoded());
                let length = bytes.unwrap_or_default().len();
                self.note(place, Sort::Other, roughly(length as u128));
            }
            Kind::Struct(_) if described.name == "Vec2" => self.look_at_position(value, place),
            // A random generator's bits are always new, and never of interest.
            Kind::Struct(_) if described.name == "Rng" => {}
            Kind::Struct(_) | Kind::Enum(_) => {
                if described.is_from_kit {
                    place.is_in_kit = true;
                }
                if let Some(variant) = value.variant() {
                    self.note(place, Sort::Other, variant.tag);
                    self.variants.insert((value.ty, variant.tag));
                    place = place.inner(variant.tag);
                }
                for (index, (_, field)) in (0..).zip(value.fields()) {
                    self.look_at(field, place.inner(index));
                }
            }
            // All the other kinds hold items, as a list does.
            _ => {
                let count = value.item_count();
                self.note(place, Sort::Other, roughly(count as u128));
                place.is_in_list = true;
                if count > CROWD {
                    place.is_in_crowd = true;
                }
                for (index, item) in value.items() {
                    let index = if place.is_in_crowd { 0 } else { index };
                    self.look_at(item, place.inner(index as u64));
                }
            }
        }
    }

    fn look_at_number(&mut self, number: Number, place: Place) {
        let (is_negative, magnitude) = match number {
            Number::Unsigned(number) => (false, roughly(number)),
            Number::Signed(number) => (number < 0, roughly(number.unsigned_abs())),
            // An item's floats are mostly timers, whose values say nothing about how far play has got.
            Number::Float(_) if place.is_in_list => return,
            // Other floats are told apart only by their sign and their power of two, down to a sixteenth.
            Number::Float(number) => {
                let sixteenths = (number.abs() * 16.0).ceil() as u128;
                // The count of leading zeros changes each time that a number doubles.
                (number < 0.0, sixteenths.leading_zeros().into())
            }
        };
        let is_counter = !place.is_in_list && !matches!(number, Number::Float(_));
        let sort = if is_counter {
            Sort::Counter
        } else {
            Sort::Other
        };
        self.note(place, sort, mix(magnitude, is_negative.into()));
    }

    fn look_at_position(&mut self, value: Value, place: Place) {
        if place.is_in_crowd {
            return;
        }
        let mut square = 0;
        for (_, coordinate) in value.fields() {
            if let Kind::Scalar(scalar) = coordinate.type_info().kind
                && let Number::Float(pixels) = scalar.read(coordinate.bytes())
            {
                let column_or_row = (pixels / SQUARE).floor() as i64;
                square = mix(square, column_or_row as u64);
            }
        }
        self.note(place, Sort::Other, square);
    }

    /// Counts one more value that shows the sight `what` at this place.
    fn note(&mut self, place: Place, sort: Sort, what: u64) {
        let part = place.part;
        let sight = Sight { part, what };
        let sort = if place.is_in_kit { Sort::OfKit } else { sort };
        // Neighbours in a list are often alike, so try the newest entry before searching the map.
        let (_, count) = match self.counts.last_mut() {
            Some((last, seen)) if *last == sight => seen,
            _ => self.counts.entry(sight).or_insert((sort, 0)),
        };
        *count += 1;
    }
}

/// Gives the same key for numbers that are close together. A large number keeps only its first four
/// binary digits, so 256 to 287 share a key, and so do 288 to 319.
fn roughly(number: u128) -> u64 {
    if number <= EXACT_UP_TO {
        return number as u64;
    }
    let digits = number.ilog2() + 1;
    let dropped_digits = digits - 4;
    mix((number >> dropped_digits) as u64, dropped_digits.into())
}

/// Adds a number to a hash. The multiplier is the usual one of Fibonacci hashing.
fn mix(hash: u64, number: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ number).wrapping_add(1);
    mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
