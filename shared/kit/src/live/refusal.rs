//! Why a value has no image, with the path that it gathers on its way out of the writer.

use super::{MAX_NESTING, MAX_STATE_SIZE};

/// How many steps of a long path a message shows.
const SHOWN_STEPS: usize = 8;

pub type Written<T = ()> = Result<T, Box<Refusal>>;

/// Why a value has no image.
pub struct Refusal {
    problem: Problem,
    /// From the inside out.
    steps: Vec<String>,
    /// Which value of the innermost row it is, until a container makes a step of that.
    index: usize,
}

#[derive(PartialEq)]
pub enum Problem {
    NoRoom,
    /// It takes more than half of the limit.
    Largest,
    TooDeep,
    Serde(String),
}

#[cold]
pub fn refuse(problem: Problem) -> Box<Refusal> {
    Box::new(Refusal {
        problem,
        steps: Vec::new(),
        index: 0,
    })
}

/// Blames a container for the state's size, unless one inside it has the blame already.
pub fn blame(written: Written) -> Box<Refusal> {
    match written {
        Err(inner) if !inner.is_for_room() => inner,
        _ => refuse(Problem::Largest),
    }
}

impl Refusal {
    /// Whether an image with no abandoned blocks might have had room.
    pub fn is_for_room(&self) -> bool {
        self.problem == Problem::NoRoom
    }

    pub fn in_field(self: Box<Self>, name: &str) -> Box<Self> {
        // As in the inspector's paths, `Some` and other wrappers of one value take no step.
        match name {
            "0" => self,
            _ => self.then(format!(".{name}")),
        }
    }

    /// What went wrong and where, for a value that goes by the name `root`.
    pub fn explain(&self, root: &str) -> String {
        let steps = self.steps.iter().rev().map(String::as_str);
        let path: String = [root].into_iter().chain(steps.take(SHOWN_STEPS)).collect();
        let more = ["", "…"][usize::from(self.steps.len() > SHOWN_STEPS)];
        let (path, limit) = (path.trim_start_matches('.'), MAX_STATE_SIZE >> 20);
        let problem = match &self.problem {
            Problem::NoRoom | Problem::Largest => {
                format!("has grown so large that the state is past its limit of {limit} MiB")
            }
            Problem::TooDeep => format!(
                "is nested more than {MAX_NESTING} deep, which is the limit; keep a long chain in \
                 a `Vec`, and link its items by index"
            ),
            Problem::Serde(reason) => format!("cannot be stored: {reason}"),
        };
        format!("`{path}{more}` {problem}")
    }

    pub fn in_item(mut self: Box<Self>, first: usize) -> Box<Self> {
        let index = first + std::mem::take(&mut self.index);
        self.then(format!("[{index}]"))
    }

    pub fn at(mut self: Box<Self>, index: usize) -> Box<Self> {
        self.index = index;
        self
    }

    pub fn after(self: Box<Self>, first: usize) -> Box<Self> {
        let index = first + self.index;
        self.at(index)
    }

    pub fn then(mut self: Box<Self>, step: String) -> Box<Self> {
        self.steps.push(step);
        self
    }
}
