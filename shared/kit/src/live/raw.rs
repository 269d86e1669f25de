//! Turns a typed value into its *image*, which is bytes with no pointers in them, and back.

use std::mem::MaybeUninit;

use super::Live;
use super::image::Image;
use super::read::{Reader, RefusedSerde};
use super::view::Value;
use super::write::Writer;

/// Appends a value's image. Panics if no image can be made, as when the value is too large or too
/// deeply nested.
#[track_caller]
pub fn append<T: Live>(bytes: &mut Vec<u8>, value: &T) {
    match image_of(value, T::live_shape().name) {
        Ok(image) => bytes.extend_from_slice(image.bytes()),
        Err(problem) => panic!("{problem}"),
    }
}

/// A value's image, or a message that says why it has none. The message calls the value `name`.
pub(crate) fn image_of<T: Live>(value: &T, name: &str) -> Result<Image, String> {
    image_of_any(Value::of(value), name)
}

/// Does the work of [`image_of`]. This function is not generic, so it is compiled once with the kit,
/// and not again after every edit to the game.
fn image_of_any(value: Value, name: &str) -> Result<Image, String> {
    let mut writer = Writer::default();
    let root_size = value.shape().image_size;
    let root_offset = 0;
    let written = writer.write_afresh(root_size, &mut |writer| writer.write(value, root_offset));
    match written {
        Ok(()) => Ok(writer.image),
        Err(refusal) => Err(refusal.explain(name)),
    }
}

/// Builds a value from an image. Returns `None` if the image is too short for a `T`, or too long for
/// a flat `T`.
///
/// # Safety
///
/// The image must be a valid image of a `T`, or else have a size that gives `None`.
pub unsafe fn read<T: Live>(image: &[u8]) -> Option<T> {
    // SAFETY: the caller's promise.
    let decoded = unsafe { decode(image) }?;
    Some(decoded.value)
}

/// A value that has been built from an image.
pub(crate) struct Decoded<T> {
    pub value: T,
    /// Whether the image had any serde value, such as a field that is marked `#[live(serde)]`.
    pub has_serde: bool,
    /// The serde values that could not be decoded. Each was replaced by its starting value.
    pub refused: Vec<RefusedSerde>,
}

/// Like [`read`], but also says what became of the serde values.
///
/// # Safety
///
/// As for [`read`].
pub(crate) unsafe fn decode<T: Live>(image: &[u8]) -> Option<Decoded<T>> {
    let shape = T::live_shape();
    let is_too_short = image.len() < shape.image_size;
    // A flat type's image is just its memory. Any other image may go on with a heap of any size.
    let is_too_long = shape.is_flat && image.len() > shape.size;
    if is_too_short || is_too_long {
        return None;
    }
    let mut value = MaybeUninit::<T>::uninit();
    let heap_start = shape.image_size;
    let mut reader = Reader::new(image, heap_start);
    // SAFETY: the caller vouches for the image, and this is room for a `T`.
    unsafe { reader.read(shape, 0, value.as_mut_ptr().cast()) };
    Some(Decoded {
        // SAFETY: the reader has just written the value.
        value: unsafe { value.assume_init() },
        has_serde: reader.has_met_serde,
        refused: reader.refused,
    })
}

/// Makes every byte readable, in a value and in all that it points to.
///
/// Writing a value leaves some bytes uninitialised: its padding, and the room that only an enum's other
/// variants use. Reading those bytes is undefined behaviour, and Rust has no official way to give them
/// fixed values. But the compiler cannot see into assembly. So when an empty piece of assembly is given
/// the address, the compiler must assume that those bytes have been written.
#[inline]
pub(crate) fn freeze(value: *mut u8) {
    // Stable Rust has no `asm!` for the web, but `black_box` is itself an empty piece of assembly.
    #[cfg(target_arch = "wasm32")]
    std::hint::black_box(value);
    #[cfg(not(target_arch = "wasm32"))]
    // SAFETY: the assembly is only a comment.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) value, options(nostack, preserves_flags))
    };
}
