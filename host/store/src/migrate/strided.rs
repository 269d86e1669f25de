//! The inner loop of a migration: one field of many items.

/// Copies `count` pieces of `len` bytes. Each side comes with the distance from one piece to the next.
pub(super) fn copy_strided(from: (&[u8], usize), to: (&mut [u8], usize), len: usize, count: usize) {
    /// Fields are short, and a call to `memcpy` for each would take most of a migration's time.
    /// Two moves of `N` bytes cover any length from `N` to twice that.
    fn by_ends<const N: usize>(
        from: (&[u8], usize),
        to: (&mut [u8], usize),
        len: usize,
        count: usize,
    ) {
        for at in 0..count {
            let (from, to) = (&from.0[at * from.1..][..len], &mut to.0[at * to.1..][..len]);
            // As arrays, since this crate is optimised for size and would call `memcpy` for slices.
            if let (Some(to), Some(from)) = (to.first_chunk_mut::<N>(), from.first_chunk()) {
                *to = *from;
            }
            if let (Some(to), Some(from)) = (to.last_chunk_mut::<N>(), from.last_chunk()) {
                *to = *from;
            }
        }
    }
    match len {
        0 => {}
        1 => by_ends::<1>(from, to, len, count),
        2..4 => by_ends::<2>(from, to, len, count),
        4..8 => by_ends::<4>(from, to, len, count),
        8..16 => by_ends::<8>(from, to, len, count),
        16..=32 => by_ends::<16>(from, to, len, count),
        _ => {
            for at in 0..count {
                to.0[at * to.1..][..len].copy_from_slice(&from.0[at * from.1..][..len]);
            }
        }
    }
}
