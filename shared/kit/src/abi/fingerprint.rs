//! Tells whether a host and a library agree on the interface, with no version number to forget.

use super::{
    Actions, Bytes, Call, Callbacks, DrawInput, Drawings, Entries, Host, Link, Panic, Questions,
    Step, Values,
};
use crate::live::describe::{Describer, Detail};
use crate::{Input, Live};

/// A hash of the entry points, the callback table and the layout of every type that crosses.
pub fn fingerprint() -> u64 {
    let mut types = Describer::new(Detail::Structure);
    for shape in [
        Drawings::SHAPES,
        Actions::SHAPES,
        Questions::SHAPES,
        &[Input::SHAPE, DrawInput::SHAPE, Step::SHAPE],
    ]
    .concat()
    {
        types.shape(shape);
    }
    let sizes = [
        size_of::<Callbacks>(),
        size_of::<Host>(),
        size_of::<Call<u8>>(),
        size_of::<Link>(),
        size_of::<Values>(),
        size_of::<Bytes>(),
        size_of::<Panic>(),
    ];
    let callbacks = [Drawings::TEXT, Actions::TEXT, Questions::TEXT].concat();
    let (entries, types) = (Entries::TEXT, types.finish().json);
    let text = format!("{entries}{callbacks}{types}{sizes:?}");
    // FNV-1a, since std's hasher may differ between the compilers of the host and the library.
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
