//! Tells whether a host and a library agree on the interface. It uses a hash, so there is no version
//! number that someone must remember to raise.

use super::{
    Actions, AnimationFrame, Bytes, Call, Callbacks, DrawInput, Drawings, Entries, Host, Link,
    Panic, Questions, Values,
};
use crate::live::describe::{Describer, Detail};
use crate::{Input, Live};

/// A hash of the entry points, the callback table and the layout of every type that passes between
/// the host and the library.
pub fn fingerprint() -> u64 {
    let sizes = [
        size_of::<Callbacks>(),
        size_of::<Host>(),
        size_of::<Call<u8>>(),
        size_of::<Link>(),
        size_of::<Values>(),
        size_of::<Bytes>(),
        size_of::<Panic>(),
    ];
    // Each `TEXT` is source code: the names and signatures of the entry points, or of some callbacks.
    let parts = [
        Entries::TEXT,
        Drawings::TEXT,
        Actions::TEXT,
        Questions::TEXT,
        &layouts(),
        &format!("{sizes:?}"),
    ];
    hash(&parts.concat())
}

/// The layout of each type that passes between the host and the library, as JSON.
fn layouts() -> String {
    let arguments = [Drawings::SHAPES, Actions::SHAPES, Questions::SHAPES].concat();
    let others = [
        Input::LIVE_SHAPE,
        DrawInput::LIVE_SHAPE,
        AnimationFrame::LIVE_SHAPE,
    ];
    let mut describer = Describer::new(Detail::Structure);
    for shape in arguments.into_iter().chain(others) {
        describer.add(shape);
    }
    describer.finish().json
}

/// An FNV-1a hash of a text. The host and the library may come from different compilers, and must still
/// get the same hash. So this avoids `std`'s hasher, which may change. It also skips spaces, since
/// `stringify!` may put them in different places.
fn hash(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        if !byte.is_ascii_whitespace() {
            hash ^= u64::from(byte);
            hash = hash.wrapping_mul(0x100_0000_01b3);
        }
    }
    hash
}
