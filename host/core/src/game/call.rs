//! One call into the game, as data, so that it can also cross to another process.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use store::{Blob, Delta, State};

/// An export, with its arguments.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Call<'a> {
    /// See [`kit::abi::Entries::adopt`].
    Adopt {
        plain: Plain<'a>,
        heap: Vec<Option<Cow<'a, Bytes>>>,
    },
    Start,
    Load,
    /// With the bytes of an `Input`.
    Update(Cow<'a, Bytes>),
    Draw,
    Unload,
}

/// What the host writes to the plain state.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Plain<'a> {
    Whole(Cow<'a, Bytes>),
    Patch(Delta),
}

/// One of the five functions that the author writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Function {
    Start,
    Load,
    Update,
    Draw,
    Unload,
}

impl<'a> Call<'a> {
    /// Gives the game a whole state.
    pub fn adopt(state: &'a State) -> Self {
        Self::Adopt {
            plain: Plain::Whole(borrow(state.root().bytes())),
            heap: state.heap().iter().map(|it| Some(borrow(it))).collect(),
        }
    }

    /// Patches its plain state, and gives it the values of serde statics from the `first` on.
    pub fn patch(plain: Delta, first: usize, values: &'a [Blob]) -> Self {
        let values = values.iter().map(|it| Some(borrow(it)));
        Self::Adopt {
            plain: Plain::Patch(plain),
            heap: std::iter::repeat_n(None, first).chain(values).collect(),
        }
    }

    /// Runs one step.
    pub fn update(input: &'a [u8]) -> Self {
        Self::Update(borrow(input))
    }

    /// What the author knows it as. Adopting is the first part of loading.
    pub fn function(&self) -> Function {
        match self {
            Self::Start => Function::Start,
            Self::Adopt { .. } | Self::Load => Function::Load,
            Self::Update(_) => Function::Update,
            Self::Draw => Function::Draw,
            Self::Unload => Function::Unload,
        }
    }
}

impl Plain<'_> {
    /// `None` if it does not fit.
    pub fn write_to(&self, memory: &mut [u8]) -> Option<()> {
        match self {
            Self::Patch(delta) => delta.apply(memory),
            Self::Whole(bytes) => {
                (bytes.len() == memory.len()).then(|| memory.copy_from_slice(bytes))
            }
        }
    }
}

impl std::fmt::Display for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

fn borrow(bytes: &[u8]) -> Cow<'_, Bytes> {
    Cow::Borrowed(Bytes::new(bytes))
}
