//! How alike two files or two lines are.

use super::{hash, squeeze};
use crate::base::limits;

/// A file as a bag of chunks, which is how git scores renames.
#[derive(Debug)]
pub struct Fingerprint {
    /// Each distinct chunk's hash and the bytes it covers, in hash order.
    chunks: Vec<(u64, usize)>,
    size: usize,
}

impl Fingerprint {
    pub fn new(bytes: &[u8]) -> Self {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let mut chunks: Vec<(u64, usize)> = lines
            .flat_map(|line| line.chunks(64))
            .map(|chunk| match chunk.strip_suffix(b"\r\n").or_else(|| chunk.strip_suffix(b"\n")) {
                Some(content) => (hash(content), content.len() + 1),
                None => (!hash(chunk), chunk.len()),
            })
            .collect();
        chunks.sort_unstable();
        chunks.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
        Self { chunks, size: bytes.len() }
    }

    pub fn heap_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<(u64, usize)>()
    }

    /// The shared bytes as a share of the larger file.
    pub fn similarity(&self, other: &Self) -> f64 {
        let mut theirs = other.chunks.iter().peekable();
        let mut shared = 0;
        for (key, bytes) in &self.chunks {
            while theirs.next_if(|(other, _)| other < key).is_some() {}
            shared += theirs.next_if(|(other, _)| other == key).map_or(0, |(_, other)| *bytes.min(other));
        }
        shared as f64 / self.size.max(other.size).max(1) as f64
    }
}

/// One minus the edit distance over the longer length, whitespace aside.
pub fn edit_similarity(a: &[u8], b: &[u8]) -> f64 {
    let [a, b]: [Vec<u8>; 2] = [a, b].map(|line| squeeze(line).take(limits::LINE_BYTES / 8).collect());
    1.0 - strsim::generic_levenshtein(&a, &b) as f64 / a.len().max(b.len()).max(1) as f64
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
