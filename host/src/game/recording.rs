//! The callbacks that one call into the game made, as plain data.

use shared::abi::{Command, Question};

/// The most commands that one call can give. Later ones are dropped.
pub const MAX_DRAW_CALLS: usize = 1_000_000;

/// The most that their arguments can take together, in words: 256 MiB.
const MAX_WORDS: usize = 64 << 20;

/// Each callback is its id, and then for each argument a length in bytes and the bytes themselves,
/// padded to a whole word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recording {
    words: Vec<u32>,
    count: usize,
    /// Commands were dropped for being past the limit.
    pub is_cut: bool,
}

impl Recording {
    /// Takes words from another process. [`Recording::is_well_formed`] says what they are worth.
    pub fn from_bytes(bytes: &[u8], is_cut: bool) -> Self {
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
        Self {
            words: words.collect(),
            count: 0,
            is_cut,
        }
    }

    /// What [`Recording::from_bytes`] takes.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// Whether it is all commands, with nothing left over.
    pub fn is_well_formed(&self) -> bool {
        let mut rest = self.words.as_slice();
        while !rest.is_empty() {
            if next_command(&mut rest).is_none() {
                return false;
            }
        }
        true
    }

    /// The commands in order, as far as they are well formed.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut rest = self.words.as_slice();
        std::iter::from_fn(move || next_command(&mut rest))
    }

    /// The question, if this is one.
    pub fn question(&self) -> Option<Question<'_>> {
        let (&id, mut rest) = self.words.split_first()?;
        Question::decode(id, || next_argument(&mut rest))
    }

    pub(super) fn of_question(id: u32, arguments: &[&[u8]]) -> Self {
        let mut recording = Self::default();
        recording.push(id, arguments);
        recording
    }

    pub(super) fn push_command(&mut self, id: u32, arguments: &[&[u8]]) {
        let words = arguments.iter().map(|it| it.len() / 4).sum::<usize>();
        if self.count >= MAX_DRAW_CALLS || self.words.len() + words > MAX_WORDS {
            // The state is never what gives way.
            let mut arguments = arguments.iter().copied();
            let command = Command::decode(id, || arguments.next());
            if !matches!(
                command,
                Some(Command::HeapChanged { .. } | Command::Described { .. })
            ) {
                self.is_cut = true;
                return;
            }
        }
        self.push(id, arguments);
    }

    fn push(&mut self, id: u32, arguments: &[&[u8]]) {
        self.count += 1;
        self.words.push(id);
        for bytes in arguments {
            self.words.push(bytes.len() as u32);
            let start = self.words.len();
            self.words.resize(start + bytes.len().div_ceil(4), 0);
            bytemuck::cast_slice_mut(&mut self.words[start..])[..bytes.len()]
                .copy_from_slice(bytes);
        }
    }
}

fn next_command<'a>(words: &mut &'a [u32]) -> Option<Command<'a>> {
    Command::decode(*words.split_off_first()?, || next_argument(words))
}

fn next_argument<'a>(words: &mut &'a [u32]) -> Option<&'a [u8]> {
    let len = *words.split_off_first()? as usize;
    bytemuck::cast_slice(words.split_off(..len.div_ceil(4))?).get(..len)
}
