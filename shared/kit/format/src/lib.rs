//! The format of an *image*: a value as bytes with no pointers in them. The kit writes images and
//! reads them back, and the host checks, migrates and stores them. Files hold images, so a change
//! here makes every snapshot, save and recording unreadable.
//!
//! An image has the root value's own bytes, and then the *heap*. Numbers are little-endian.
//!
//! | A value that is | Has these bytes |
//! |---|---|
//! | *Flat*: a number, or a struct, array or enum of flat types whose layout the kit can see | Its memory, padding and all |
//! | Any other struct or array | Its parts' images, with no gaps |
//! | Any other enum, or an `Option` | A tag, the variant's fields with no gaps, and zeros up to the size of the largest variant |
//! | A container, or a serde value | A [*slot*](SLOT_SIZE), which says where the value's *block* is in the heap |
//!
//! | The block of a | Has |
//! |---|---|
//! | `Box` | The item |
//! | List or set | A [*count*](COUNT_SIZE), which is a `u32`, and that many items |
//! | Map | A count, and that many keys, each followed by its value |
//! | `String` or serde value | A count, and that many bytes of UTF-8 or MessagePack |
//! | Pool | A [header](POOL_HEADER_SIZE), and then as many *places* as fit. Each place has a [*generation*](POOL_LAST_GENERATION) and an item. The generation is a count, and is 0 if the place is free |
//!
//! In a `Box`, list, set or map, even an item of size zero takes one byte. So a block never holds
//! more items than it has bytes.
//!
//! A block may be larger than its content. No two slots share a block.

#![no_std]
#![forbid(unsafe_code)]

/// The size in bytes of a *count*: the `u32` that holds a length, an offset, a size or a generation.
pub const COUNT_SIZE: usize = 4;

/// The size in bytes of a slot: two counts, which give its block's offset in the heap and then the
/// block's size. A slot of all zeros has no block, and stands for an empty container.
pub const SLOT_SIZE: usize = 2 * COUNT_SIZE;

/// The offset, within a slot, of its block's size.
pub const BLOCK_SIZE_OFFSET: usize = COUNT_SIZE;

/// The offset of the length, within the block of a list, a set, a map, a `String` or a serde value.
pub const LEN_OFFSET: usize = 0;

/// The size in bytes of the header that a pool starts with: three counts, at the offsets below.
pub const POOL_HEADER_SIZE: usize = 3 * COUNT_SIZE;

/// The offset, within a pool's header, of its number of items.
pub const POOL_LEN: usize = 0;

/// The offset, within a pool's header, of the newest item's *generation*. Each new item gets the next
/// number as its generation, so a handle to a removed item does not match a later item.
pub const POOL_LAST_GENERATION: usize = COUNT_SIZE;

/// The offset, within a pool's header, of the index where the pool starts looking for a free place.
/// Every place before that index must hold an item, so the index 0 is always valid.
pub const POOL_SEARCH_FROM: usize = 2 * COUNT_SIZE;

/// The kit tells the host which parts of an image may have changed, in pages of this many bytes.
pub const PAGE: usize = 4096;

/// The bytes in a mebibyte, which is the unit of the limits on size.
pub const MIB: usize = 1024 * 1024;

/// The most bytes that an image may have, heap and all.
pub const MAX_STATE_SIZE: usize = 256 * MIB;

/// How many `Box`es, `Vec`s and the like may be inside one another.
pub const MAX_NESTING: usize = 1000;

/// Reads the count at the offset `at`. Panics if `bytes` is too short.
#[inline(always)]
pub fn read_count(bytes: &[u8], at: usize) -> usize {
    let count = bytes[at..].first_chunk().expect("the image is valid");
    u32::from_le_bytes(*count) as usize
}
