//! Copies a few bytes, and notices whether that changed any.
//!
//! The kit does this in each frame for nearly every field of the state, to bring the image up to date.
//! Comparing or copying a slice of unknown length takes a function call, which costs far more than the
//! work itself. So short slices are handled in pieces of a constant length, which need no call.

/// Up to this many bytes are compared and copied with no function call.
pub const SHORT: usize = 32;

/// Copies `bytes` to a place of the same length, and returns whether that changed the place.
#[inline(always)]
pub fn overwrite(place: &mut [u8], bytes: &[u8]) -> bool {
    match bytes.len() {
        0 => false,
        1 => overwrite_by_ends::<1>(place, bytes),
        2..4 => overwrite_by_ends::<2>(place, bytes),
        4..8 => overwrite_by_ends::<4>(place, bytes),
        8..16 => overwrite_by_ends::<8>(place, bytes),
        16..=SHORT => overwrite_by_ends::<16>(place, bytes),
        _ => {
            let is_changed = place != bytes;
            place.copy_from_slice(bytes);
            is_changed
        }
    }
}

/// Like [`overwrite`], for a length from `N` to `2 * N`. It handles two pieces: the first `N` bytes
/// and the last `N`. The pieces may overlap, and together they cover every byte.
#[inline(always)]
pub fn overwrite_by_ends<const N: usize>(place: &mut [u8], bytes: &[u8]) -> bool {
    let tail = bytes.len() - N;
    // `[tail..][..N]` is the same as `[tail..]`, but shows the compiler that the length is `N`.
    let is_same = place[..N] == bytes[..N] && place[tail..][..N] == bytes[tail..][..N];
    if is_same {
        return false;
    }
    place[..N].copy_from_slice(&bytes[..N]);
    place[tail..][..N].copy_from_slice(&bytes[tail..][..N]);
    true
}
