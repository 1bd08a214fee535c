//! Small questions about the bytes of a line or a file.

use std::hash::Hasher;

// These are the constants of the 64-bit FNV-1a hash.
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// Long runs are first compared in blocks of this many bytes, which is much quicker than byte by byte.
const BLOCK_BYTES: usize = 128;

pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}

/// Returns the number of spaces and tabs with which the line starts.
pub fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Returns the bytes of the line that are not whitespace.
pub fn without_whitespace(line: &[u8]) -> impl Iterator<Item = u8> + '_ {
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace())
}

/// Tells whether two lines differ in whitespace at most.
pub(super) fn equal_without_whitespace(left: &[u8], right: &[u8]) -> bool {
    without_whitespace(left).eq(without_whitespace(right))
}

/// Returns a hash of the bytes. It has no random seed, so that results are the same in every run.
pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// Returns a hash of the line without its whitespace.
pub fn line_key(line: &[u8]) -> u64 {
    without_whitespace(line).fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME))
}

/// Returns the number of bytes with which both start.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let in_blocks = BLOCK_BYTES * count_equal(left.chunks_exact(BLOCK_BYTES), right.chunks_exact(BLOCK_BYTES));
    in_blocks + count_equal(left[in_blocks..].iter(), right[in_blocks..].iter())
}

/// Returns the number of bytes with which both end.
pub(super) fn common_suffix(left: &[u8], right: &[u8]) -> usize {
    let in_blocks = BLOCK_BYTES * count_equal(left.rchunks_exact(BLOCK_BYTES), right.rchunks_exact(BLOCK_BYTES));
    in_blocks + count_equal(left.iter().rev().skip(in_blocks), right.iter().rev().skip(in_blocks))
}

/// Counts the items before the first place at which two sequences differ.
fn count_equal<T: PartialEq>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}
