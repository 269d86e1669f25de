//! Numbers in LEB128: seven bits to a byte, the lowest first, so that small numbers take one byte.

/// How many of a number's bits each byte holds.
const BITS_PER_BYTE: usize = 7;

/// A byte's top bit, which says that another byte follows.
const MORE: u8 = 0x80;

/// The most bytes that a number may take. This is enough for any offset in an image.
const MAX_BYTES: usize = 5;

pub(super) fn write(bytes: &mut Vec<u8>, mut number: usize) {
    // A number below `MORE` fits in seven bits, and so becomes the last byte.
    while number >= usize::from(MORE) {
        bytes.push(number as u8 | MORE);
        number >>= BITS_PER_BYTE;
    }
    bytes.push(number as u8);
}

/// Takes a number off the start of `bytes`. Returns `None` if the number is cut short or too large.
pub(super) fn read(bytes: &mut &[u8]) -> Option<usize> {
    // This is a `u64`, since five bytes hold 35 bits and a `usize` on the web has only 32.
    let mut number: u64 = 0;
    for index in 0..MAX_BYTES {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & !MORE) << (index * BITS_PER_BYTE);
        if byte & MORE == 0 {
            return usize::try_from(number).ok();
        }
    }
    None
}
