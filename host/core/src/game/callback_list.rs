//! The callbacks that one call into the game made, as plain data.
//!
//! Each sprite passes through here several times. A development build inlines little by itself, so
//! that path has plain loops and `inline(always)`.

use kit::abi::{Action, Drawing, Group, Question};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::Bytes;

/// The most draw calls, and the most other actions, that one call can make. Later ones are dropped.
pub const MAX_DRAW_CALLS: usize = 1_000_000;

/// The most that the arguments of either can take together, in words: 256 MiB.
const MAX_WORDS: usize = 64 << 20;

/// All the callbacks of one call, but for its questions.
#[derive(Default, Serialize, Deserialize)]
pub struct CallOutput {
    /// See [`Drawing`].
    pub drawings: CallbackList,
    /// See [`Action`].
    pub actions: CallbackList,
    /// Some were dropped for being past the limit.
    pub is_cut: bool,
}

impl CallOutput {
    /// The actions in order, as far as they are well formed.
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        let mut rest = self.actions.words.as_slice();
        std::iter::from_fn(move || {
            Action::decode(*rest.split_off_first()?, || next_argument(&mut rest))
        })
    }

    /// Whether every callback decodes. Only unsafe code in the game can make one that does not.
    pub fn is_well_formed(&self) -> bool {
        let mut drawings = 0;
        for _ in self.drawings.drawings() {
            drawings += 1;
        }
        (self.actions().count(), drawings) == (self.actions.count, self.drawings.count)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        let list = match group {
            Group::Drawing => &mut self.drawings,
            Group::Action => &mut self.actions,
        };
        let words = words_for(arguments);
        let is_full = list.count >= MAX_DRAW_CALLS || list.words.len() + words > MAX_WORDS;
        let is_state = || {
            let mut arguments = arguments.iter().copied();
            let action = Action::decode(id, || arguments.next()).filter(|_| group == Group::Action);
            matches!(
                action,
                Some(Action::SerdeRefused { .. } | Action::Described { .. })
            )
        };
        match is_full && !is_state() {
            true => self.is_cut = true,
            false => list.push(id, arguments),
        }
    }
}

/// Callbacks of one kind. Each is its id, and then for each argument a length in bytes and the bytes
/// themselves, padded to a whole word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallbackList {
    words: Vec<u32>,
    count: usize,
}

// A list crosses to another process as one block of bytes.
impl Serialize for CallbackList {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (Bytes::new(bytemuck::cast_slice(&self.words)), self.count).serialize(out)
    }
}

impl<'de> Deserialize<'de> for CallbackList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (bytes, count) = <(&Bytes, usize)>::deserialize(from)?;
        let words = to_words(bytes);
        Ok(Self { words, count })
    }
}

/// Copies them once, where `bytemuck` would first fill the memory with zeros.
fn to_words(bytes: &[u8]) -> Vec<u32> {
    let words = bytes.as_chunks().0.iter();
    words.map(|it| u32::from_ne_bytes(*it)).collect()
}

impl CallbackList {
    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Makes room for this many more bytes.
    pub fn reserve(&mut self, bytes: usize) {
        self.words.reserve(bytes / 4);
    }

    /// The draw calls in order, as far as they are well formed.
    pub fn drawings(&self) -> Drawings<'_> {
        Drawings(&self.words)
    }

    /// The same, each with the words that [`CallbackList::push_words`] takes.
    pub fn drawings_with_words(&self) -> impl Iterator<Item = (Drawing<'_>, &[u32])> {
        let mut rest = self.drawings();
        std::iter::from_fn(move || {
            let from = rest.0;
            Some((rest.next()?, &from[..from.len() - rest.0.len()]))
        })
    }

    /// Adds one callback from another list.
    pub fn push_words(&mut self, words: &[u32]) {
        self.count += 1;
        self.words.extend(words);
    }

    /// The question, if this is one.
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
        let (words, mut at) = (&mut self.words[start..], 1);
        words[0] = id;
        for bytes in arguments {
            words[at] = bytes.len() as u32;
            bytemuck::cast_slice_mut(&mut words[at + 1..])[..bytes.len()].copy_from_slice(bytes);
            at += 1 + bytes.len().div_ceil(4);
        }
    }
}

/// What is left of a list of draw calls.
pub struct Drawings<'a>(&'a [u32]);

impl<'a> Iterator for Drawings<'a> {
    type Item = Drawing<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Drawing<'a>> {
        Drawing::decode(*self.0.split_off_first()?, || next_argument(&mut self.0))
    }
}

#[inline(always)]
fn words_for(arguments: &[&[u8]]) -> usize {
    let mut words = 1;
    for bytes in arguments {
        words += 1 + bytes.len().div_ceil(4);
    }
    words
}

#[inline(always)]
fn next_argument<'a>(words: &mut &'a [u32]) -> Option<&'a [u8]> {
    let len = *words.split_off_first()? as usize;
    bytemuck::cast_slice(words.split_off(..len.div_ceil(4))?).get(..len)
}
