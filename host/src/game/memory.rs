//! The block that the game's state lives in.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use shared::abi::STATE_ALIGN;

/// Bytes that are aligned for any state.
pub struct Memory {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: it owns its bytes, as a `Vec` does.
unsafe impl Send for Memory {}

impl Memory {
    pub fn zeroed(len: usize) -> Self {
        // SAFETY: the layout is never of size zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout(len)) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout(len)));
        Self { start, len }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the bytes start as zeros, and the library freezes them after each call.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated it with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), layout(self.len)) };
    }
}

fn layout(len: usize) -> Layout {
    Layout::from_size_align(len.max(1), STATE_ALIGN).expect("the size of a state is limited")
}
