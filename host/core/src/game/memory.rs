//! The block that the game's state lives in.

use bytemuck::{Pod, Zeroable};
use kit::abi::STATE_ALIGN;

/// Bytes that are aligned for any state.
pub struct Memory {
    pages: Vec<Page>,
    len: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4096))]
struct Page([u8; STATE_ALIGN]);

const _: () = assert!(align_of::<Page>() == STATE_ALIGN);

impl Memory {
    pub fn zeroed(len: usize) -> Self {
        let pages = bytemuck::zeroed_vec(len.div_ceil(STATE_ALIGN));
        Self { pages, len }
    }

    /// Padding is safe to read too, since the library freezes the bytes after each call.
    pub fn bytes(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.pages)[..self.len]
    }
}
