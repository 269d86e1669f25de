//! A [`Refusal`] is the error for a value that cannot be written to an image. It says why, and where
//! that value is in the state.
//!
//! The error is passed up from the value, through each field and container around it. Each of those
//! adds one *step*, such as `.enemies` or `[3]`, to the value's path. The path is built only on the way
//! out, so a frame with no problem spends nothing on it.

use image_format::{MAX_NESTING, MAX_STATE_SIZE, MIB};

use crate::live::variant::read_unsigned;
use crate::live::view::{Value, View};

/// How many steps of a long path a message shows.
const SHOWN_STEPS: usize = 8;

/// The result of writing. The refusal is boxed so that the result is small enough for a register.
pub type Written<T = ()> = Result<T, Box<Refusal>>;

/// Why a value cannot be written to an image.
pub struct Refusal {
    problem: Problem,
    /// The steps of the path to the value, from the inside out.
    steps: Vec<String>,
    /// The index of the item that has the problem. It waits here until [`Refusal::add_index_step`] turns it
    /// into a step.
    item: usize,
}

#[derive(PartialEq)]
pub enum Problem {
    /// The image reached its size limit while this value was being written. The value may be a small
    /// one that is not to blame.
    NoRoom,
    /// This container is to blame for a `NoRoom`, since it alone takes half of the limit or more.
    TakesHalfTheLimit,
    TooDeep,
    /// Serde cannot encode the value, for this reason.
    Serde(String),
}

impl Refusal {
    #[cold]
    pub(super) fn new(problem: Problem) -> Box<Self> {
        Box::new(Self {
            problem,
            steps: Vec::new(),
            item: 0,
        })
    }

    /// Whether the image ran out of room, so that writing it afresh might succeed.
    pub fn ran_out_of_room(&self) -> bool {
        self.problem == Problem::NoRoom
    }

    /// A message that says what went wrong and where. `root` is the name of the outermost value.
    pub fn explain(&self, root: &str) -> String {
        let mut path = root.to_owned();
        for step in self.steps.iter().rev().take(SHOWN_STEPS) {
            path += step;
        }
        if self.steps.len() > SHOWN_STEPS {
            path += "…";
        }
        // If `root` is empty, the path would start with the dot of its first field.
        let path = path.trim_start_matches('.');
        match &self.problem {
            Problem::NoRoom | Problem::TakesHalfTheLimit => {
                let limit = MAX_STATE_SIZE / MIB;
                format!(
                    "`{path}` has grown so large that the state is past its limit of {limit} MiB"
                )
            }
            Problem::TooDeep => format!(
                "`{path}` is nested more than {MAX_NESTING} deep, which is the limit; keep a long \
                 chain in a `Vec`, and link its items by index"
            ),
            Problem::Serde(reason) => format!("`{path}` cannot be stored: {reason}"),
        }
    }

    /// Adds the step `.name`. `field_count` is how many fields the struct or the variant has in all.
    pub fn in_field(mut self: Box<Self>, name: &str, field_count: usize) -> Box<Self> {
        // A wrapper of one value, such as `Some`, adds no `.0`. The inspector writes paths this way too.
        let is_wrapper = name == "0" && field_count == 1;
        if !is_wrapper {
            self.steps.push(format!(".{name}"));
        }
        self
    }

    /// Adds the step `[key]`.
    pub(super) fn in_entry(mut self: Box<Self>, key: Value) -> Box<Self> {
        self.steps.push(format!("[{}]", key_in_path(key)));
        self
    }

    /// Notes the index of the refused value in its *row*, which is a run of values that are evenly
    /// spaced in memory.
    pub(super) fn at_item(mut self: Box<Self>, index: usize) -> Box<Self> {
        self.item = index;
        self
    }

    /// Adds `count` to the noted index. A container may be written in several rows, and `count` is how
    /// many items the earlier rows have. The index then counts from the container's start.
    pub(super) fn after_items(mut self: Box<Self>, count: usize) -> Box<Self> {
        self.item += count;
        self
    }

    /// Adds the step `[index]`, for the item that has been noted.
    pub(super) fn add_index_step(mut self: Box<Self>) -> Box<Self> {
        self.steps.push(format!("[{}]", self.item));
        self.item = 0;
        self
    }
}

/// A map's key, as it is written in a path. Only texts and whole numbers can be shown.
fn key_in_path(key: Value) -> String {
    let shape = key.shape();
    // A scalar's shape has its type's name, such as `i32` or `u8`.
    let is_signed = shape.name.starts_with('i');
    let is_unsigned = shape.name.starts_with('u');
    match key.view() {
        View::String(text) => format!("{text:?}"),
        View::Scalar if is_unsigned && shape.size <= 8 => read_unsigned(key.memory()).to_string(),
        View::Scalar if is_signed && shape.size <= 8 => read_signed(key.memory()).to_string(),
        _ => "…".to_owned(),
    }
}

fn read_signed(bytes: &[u8]) -> i64 {
    // Shifting the number to the top and back again fills the spare bits with its sign.
    let spare_bits = 64 - 8 * bytes.len();
    let at_top = read_unsigned(bytes) << spare_bits;
    at_top.cast_signed() >> spare_bits
}
