//! How large an asset may be.

use store::MIB;

/// The most pixels along one side of a picture.
pub const MAX_SIDE: u32 = 8192;

/// The most bytes that one asset may take once it is decoded.
pub const MAX_ASSET_BYTES: usize = 256 * MIB;
