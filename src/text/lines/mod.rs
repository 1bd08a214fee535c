//! Lines, diffs and moved blocks. Nothing here knows about repositories.

mod diff;
mod encoding;
mod merge;
mod moves;
mod similarity;
mod text;
pub mod unified;

pub use diff::{Hunk, Mapped, Whitespace, common_prefix, diff, diff_sequences, map_back, map_range_back, merged};
pub use encoding::{BYTE_ORDER_MARK, beyond_encoding};
pub use merge::merge;
pub use moves::{block_weight, line_key};
pub use similarity::{Fingerprint, edit_similarity};
pub use text::{Opaque, Text, hash, indent, is_blank, squeeze};
