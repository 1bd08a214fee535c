//! Lines, diffs and moved blocks. Nothing here knows about repositories. Lines are counted from 0.

mod bytes;
mod diff;
mod encoding;
mod mapping;
mod moves;
mod similarity;
mod text;
pub mod unified;

pub use bytes::{common_prefix, hash, indent, is_blank, line_key, without_whitespace};
pub use diff::{Hunk, Whitespace, diff, diff_sequences};
pub use encoding::{BYTE_ORDER_MARK, beyond_encoding};
pub use mapping::{MappedLine, map_back, map_range_back, merged};
pub use moves::block_weight;
pub use similarity::{Fingerprint, edit_similarity};
pub use text::{Opaque, Text};
