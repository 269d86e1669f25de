//! One call into the game, as data, so that it can also cross to another process.

use std::borrow::Cow;

use kit::abi::DrawInput;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use store::{Change, State};

/// One of the functions that the game's library exports, with its arguments.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Call<'a> {
    /// Gives the game a state, as bytes that are called its *image*. If only one field of `GameState`
    /// has changed, `field` may give that field's index. See [`kit::abi::Entries::adopt`].
    Adopt {
        image: StateImage<'a>,
        field: Option<u32>,
    },
    Start,
    Load,
    /// The argument is the bytes of an `Input`.
    Update(Cow<'a, Bytes>),
    /// The argument is the bytes of a `DrawInput`.
    Draw(Cow<'a, Bytes>),
    Unload,
}

/// What every call is given, besides its own arguments.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Circumstances {
    /// Changes whenever earlier answers to questions are out of date.
    pub answers_version: u64,
    /// What `cx.seed()` gives. An update uses the seed in its input instead, so that a replay
    /// has the recorded one.
    pub seed: u64,
    /// How far the picture is between two updates. See [`crate::Engine::between`].
    pub between: f32,
}

/// The state that the game is to have.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum StateImage<'a> {
    /// All of its bytes.
    Whole(Cow<'a, Bytes>),
    /// Only what differs from the last image. A runner applies the change to its own copy.
    Changed(Change),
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
        Self::adopt_image(state.image(), None)
    }

    /// Gives the game a state's image. If just one field of `GameState` differs from what the game
    /// has, `field` may give that field's index. Otherwise it must be `None`.
    pub fn adopt_image(image: &'a [u8], field: Option<u32>) -> Self {
        let image = StateImage::Whole(borrow(image));
        Self::Adopt { image, field }
    }

    /// Makes a change to the game's state. `field` is as for [`Call::adopt_image`].
    pub fn patch(change: Change, field: Option<u32>) -> Self {
        let image = StateImage::Changed(change);
        Self::Adopt { image, field }
    }

    /// Runs one update, given the bytes of an `Input`.
    pub fn update(input: &'a [u8]) -> Self {
        Self::Update(borrow(input))
    }

    /// Makes one picture.
    pub fn draw(input: &'a DrawInput) -> Self {
        Self::Draw(borrow(bytemuck::bytes_of(input)))
    }

    /// Which of the author's functions this call belongs to. `Adopt` is the first part of loading.
    pub fn function(&self) -> Function {
        match self {
            Self::Start => Function::Start,
            Self::Adopt { .. } | Self::Load => Function::Load,
            Self::Update(_) => Function::Update,
            Self::Draw(_) => Function::Draw,
            Self::Unload => Function::Unload,
        }
    }
}

impl std::fmt::Display for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        // Serde can serialise to a formatter. This writes the variant's name, which `rename_all` above
        // puts in lower case.
        self.serialize(f)
    }
}

fn borrow(bytes: &[u8]) -> Cow<'_, Bytes> {
    Cow::Borrowed(Bytes::new(bytes))
}
