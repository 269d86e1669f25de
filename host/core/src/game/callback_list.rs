//! The callbacks that one call into the game made, as plain data.
//!
//! Each sprite passes through here several times. A development build inlines little by itself, so the
//! functions on a sprite's path use plain loops and `inline(always)`.

use kit::abi::{Action, Drawing, Group, Question};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::Bytes;
use store::MIB;

/// The most drawings that one call into the game can make. Any more are dropped. Actions have the
/// same limit.
pub const MAX_DRAW_CALLS: usize = 1_000_000;

/// The most 32-bit words that one call's drawings can take. Actions have the same limit.
const MAX_WORDS: usize = 256 * MIB / BYTES_PER_WORD;

const BYTES_PER_WORD: usize = size_of::<u32>();

/// All the callbacks of one call, except its questions.
#[derive(Default, Serialize, Deserialize)]
pub struct CallOutput {
    /// See [`Drawing`].
    pub drawings: CallbackList,
    /// See [`Action`].
    pub actions: CallbackList,
    /// Whether some callbacks were dropped for being past a limit.
    pub is_cut: bool,
}

impl CallOutput {
    /// The actions in order, up to the first that does not decode.
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        let mut rest = self.actions.words.as_slice();
        std::iter::from_fn(move || {
            let id = *rest.split_off_first()?;
            Action::decode(id, || next_argument(&mut rest))
        })
    }

    /// Whether every callback decodes. Only unsafe code in the game can make one that does not.
    pub fn is_well_formed(&self) -> bool {
        // Decoding stops at the first bad callback, so a list that has one gives fewer than its `count`.
        let mut drawings = 0;
        for _ in self.drawings.drawings() {
            drawings += 1;
        }
        drawings == self.drawings.count && self.actions().count() == self.actions.count
    }

    /// Adds a callback to its group's list, or drops the callback if that list is full.
    #[inline(always)]
    pub(super) fn push(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        let list = match group {
            Group::Drawing => &mut self.drawings,
            Group::Action => &mut self.actions,
        };
        let words = words_for(arguments);
        let is_full = list.count >= MAX_DRAW_CALLS || list.words.len() + words > MAX_WORDS;
        if is_full && !must_be_kept(group, id, arguments) {
            self.is_cut = true;
        } else {
            list.push(id, arguments);
        }
    }
}

/// Whether a callback is kept even past the limits. The host must always learn the state's layout, and
/// which serde values failed to decode.
fn must_be_kept(group: Group, id: u32, arguments: &[&[u8]]) -> bool {
    if group != Group::Action {
        return false;
    }
    let mut arguments = arguments.iter().copied();
    let action = Action::decode(id, || arguments.next());
    matches!(
        action,
        Some(Action::SerdeRefused { .. } | Action::Described { .. })
    )
}

/// Callbacks of one kind, packed into 32-bit words. A callback's id comes first. Each argument follows
/// as its length in bytes, and then the bytes themselves, padded to a whole word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallbackList {
    words: Vec<u32>,
    /// How many callbacks there are.
    count: usize,
}

// A list crosses to another process as one block of bytes.
impl Serialize for CallbackList {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let bytes = Bytes::new(bytemuck::cast_slice(&self.words));
        (bytes, self.count).serialize(out)
    }
}

impl<'de> Deserialize<'de> for CallbackList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (bytes, count) = <(&Bytes, usize)>::deserialize(from)?;
        let words = to_words(bytes);
        Ok(Self { words, count })
    }
}

/// Copies bytes into words. `bytemuck` could too, but would first fill the memory with zeros.
fn to_words(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().map(|it| u32::from_ne_bytes(*it)).collect()
}

impl CallbackList {
    /// The list's size in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Makes room for this many more bytes.
    pub fn reserve(&mut self, bytes: usize) {
        self.words.reserve(bytes / BYTES_PER_WORD);
    }

    /// The draw calls in order, up to the first that does not decode.
    pub fn drawings(&self) -> Drawings<'_> {
        Drawings { rest: &self.words }
    }

    /// The draw calls, each with the 32-bit words that it is packed into.
    pub fn drawings_with_words(&self) -> impl Iterator<Item = (Drawing<'_>, &[u32])> {
        let mut drawings = self.drawings();
        std::iter::from_fn(move || {
            let before = drawings.rest;
            let drawing = drawings.next()?;
            let length = before.len() - drawings.rest.len();
            Some((drawing, &before[..length]))
        })
    }

    /// Copies one callback from another list. `words` comes from [`CallbackList::drawings_with_words`].
    pub fn push_words(&mut self, words: &[u32]) {
        self.count += 1;
        self.words.extend(words);
    }

    /// Reads a list that holds one question. Returns `None` if the question does not decode.
    pub fn question(&self) -> Option<Question<'_>> {
        let (&id, mut rest) = self.words.split_first()?;
        Question::decode(id, || next_argument(&mut rest))
    }

    /// Adds one callback.
    #[inline(always)]
    pub fn push(&mut self, id: u32, arguments: &[&[u8]]) {
        self.count += 1;
        let start = self.words.len();
        self.words.resize(start + words_for(arguments), 0);
        let words = &mut self.words[start..];
        words[0] = id;
        let mut at = 1;
        for bytes in arguments {
            words[at] = bytes.len() as u32;
            at += 1;
            let room: &mut [u8] = bytemuck::cast_slice_mut(&mut words[at..]);
            room[..bytes.len()].copy_from_slice(bytes);
            at += bytes.len().div_ceil(BYTES_PER_WORD);
        }
    }
}

/// An iterator over a list of draw calls.
pub struct Drawings<'a> {
    rest: &'a [u32],
}

impl<'a> Iterator for Drawings<'a> {
    type Item = Drawing<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Drawing<'a>> {
        let id = *self.rest.split_off_first()?;
        Drawing::decode(id, || next_argument(&mut self.rest))
    }
}

/// How many words a callback takes. Its id takes one. Each argument takes one for its length, and then
/// enough for its bytes.
#[inline(always)]
fn words_for(arguments: &[&[u8]]) -> usize {
    let mut words = 1;
    for bytes in arguments {
        words += 1 + bytes.len().div_ceil(BYTES_PER_WORD);
    }
    words
}

/// Takes one argument off the front of `words`, and returns its bytes. `None` if `words` is too short.
#[inline(always)]
fn next_argument<'a>(words: &mut &'a [u32]) -> Option<&'a [u8]> {
    let length = *words.split_off_first()? as usize;
    let padded = words.split_off(..length.div_ceil(BYTES_PER_WORD))?;
    bytemuck::cast_slice(padded).get(..length)
}
