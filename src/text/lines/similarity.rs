//! How alike two files or two lines are.

use super::bytes::{hash, without_whitespace};
use crate::base::limits;

/// Git cuts a line into chunks of at most this many bytes when it scores a rename.
const CHUNK_BYTES: usize = 64;
/// Only this many bytes of each line are compared, since an edit distance takes quadratic time.
const COMPARED_LINE_BYTES: usize = limits::LINE_BYTES / 8;

/// A file as a bag of short chunks in no order, which is how git scores renames.
#[derive(Debug)]
pub struct Fingerprint {
    /// The distinct chunks, sorted by their hashes.
    chunks: Vec<ChunkCount>,
    file_bytes: usize,
}

/// One distinct chunk of a file, with the number of bytes that all its occurrences cover.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ChunkCount {
    hash: u64,
    bytes: usize,
}

impl ChunkCount {
    /// Counts one occurrence. Both kinds of line ending count as the same single byte.
    fn of(chunk: &[u8]) -> Self {
        match chunk.strip_suffix(b"\r\n").or_else(|| chunk.strip_suffix(b"\n")) {
            Some(content) => Self { hash: hash(content), bytes: content.len() + 1 },
            // The hash is inverted, to set the chunk apart from the same bytes at the end of a line.
            None => Self { hash: !hash(chunk), bytes: chunk.len() },
        }
    }
}

impl Fingerprint {
    pub fn new(bytes: &[u8]) -> Self {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let mut chunks: Vec<ChunkCount> = lines.flat_map(|line| line.chunks(CHUNK_BYTES)).map(ChunkCount::of).collect();
        chunks.sort_unstable();
        chunks.dedup_by(|next, kept| {
            let is_repeat = next.hash == kept.hash;
            if is_repeat {
                kept.bytes += next.bytes;
            }
            is_repeat
        });
        Self { chunks, file_bytes: bytes.len() }
    }

    pub fn heap_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<ChunkCount>()
    }

    /// Returns the bytes that both files have, as a share of the larger file.
    pub fn similarity(&self, other: &Self) -> f64 {
        let mut other_chunks = other.chunks.iter().peekable();
        let mut shared_bytes = 0;
        for chunk in &self.chunks {
            while let Some(other_chunk) = other_chunks.next_if(|other_chunk| other_chunk.hash <= chunk.hash) {
                if other_chunk.hash == chunk.hash {
                    shared_bytes += chunk.bytes.min(other_chunk.bytes);
                }
            }
        }
        shared_bytes as f64 / self.file_bytes.max(other.file_bytes).max(1) as f64
    }
}

/// Returns how alike two lines are apart from whitespace, from 0 to 1: one minus their edit distance as a share of the
/// longer line.
pub fn edit_similarity(left: &[u8], right: &[u8]) -> f64 {
    let left: Vec<u8> = without_whitespace(left).take(COMPARED_LINE_BYTES).collect();
    let right: Vec<u8> = without_whitespace(right).take(COMPARED_LINE_BYTES).collect();
    let longer_length = left.len().max(right.len()).max(1);
    1.0 - strsim::generic_levenshtein(&left, &right) as f64 / longer_length as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_compared_as_bags_of_lines() {
        let file = Fingerprint::new(b"one\ntwo\nsix\nten\n");
        assert_eq!(file.similarity(&Fingerprint::new(b"ten\nsix\nabc\none\n")), 0.75);
        assert_eq!(file.similarity(&Fingerprint::new(b"")), 0.0);
    }

    #[test]
    fn line_similarity_ignores_whitespace() {
        assert_eq!(edit_similarity(b"a = b;", b"\ta=c;\n"), 0.75);
    }
}
