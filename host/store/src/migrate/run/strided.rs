//! The inner loop of a migration, which copies one field of many items. Each item's bytes for that
//! field are called a *piece*, and the pieces of all the items make a *row*.

/// Evenly spaced pieces to read.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub bytes: &'a [u8],
    /// The number of bytes from the start of one piece to the start of the next.
    pub stride: usize,
}

/// Evenly spaced pieces to write.
pub(super) struct RowMut<'a> {
    pub bytes: &'a mut [u8],
    pub stride: usize,
}

impl<'a> Row<'a> {
    pub fn new(bytes: &'a [u8], stride: usize) -> Self {
        Self { bytes, stride }
    }

    /// This row with each piece starting `offset` bytes later.
    pub fn skip(self, offset: usize) -> Self {
        Self::new(&self.bytes[offset..], self.stride)
    }
}

impl<'a> RowMut<'a> {
    pub fn new(bytes: &'a mut [u8], stride: usize) -> Self {
        Self { bytes, stride }
    }

    /// This row with each piece starting `offset` bytes later.
    pub fn skip(&mut self, offset: usize) -> RowMut<'_> {
        RowMut::new(&mut self.bytes[offset..], self.stride)
    }

    /// The same row, to lend to a function that takes a row by value.
    pub fn reborrow(&mut self) -> RowMut<'_> {
        RowMut::new(self.bytes, self.stride)
    }
}

/// Copies `count` pieces of `len` bytes.
pub(super) fn copy_strided(from: Row, to: RowMut, len: usize, count: usize) {
    match len {
        0 => {}
        1 => copy_by_ends::<1>(from, to, len, count),
        2..4 => copy_by_ends::<2>(from, to, len, count),
        4..8 => copy_by_ends::<4>(from, to, len, count),
        8..16 => copy_by_ends::<8>(from, to, len, count),
        16..=32 => copy_by_ends::<16>(from, to, len, count),
        _ => {
            for at in 0..count {
                let piece = &from.bytes[at * from.stride..][..len];
                to.bytes[at * to.stride..][..len].copy_from_slice(piece);
            }
        }
    }
}

/// Copies the first `N` and the last `N` bytes of each piece. The two ends may overlap, so they cover a
/// piece of any length from `N` to `2 * N`. This is for speed: fields are short, and calling `memcpy`
/// for each would take most of the time.
fn copy_by_ends<const N: usize>(from: Row, to: RowMut, len: usize, count: usize) {
    for at in 0..count {
        let piece = &from.bytes[at * from.stride..][..len];
        let place = &mut to.bytes[at * to.stride..][..len];
        // The ends are copied as arrays. When this crate is optimised for size, a copy of a slice
        // calls `memcpy` even if its length is known.
        // Both patterns always match, since `len` is at least `N`.
        if let (Some(target), Some(head)) = (place.first_chunk_mut::<N>(), piece.first_chunk()) {
            *target = *head;
        }
        if let (Some(target), Some(tail)) = (place.last_chunk_mut::<N>(), piece.last_chunk()) {
            *target = *tail;
        }
    }
}
