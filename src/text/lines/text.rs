//! A file's bytes, addressed by line.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Git looks this far into a file for the NUL that makes it binary.
const BINARY_PROBE: usize = 8000;

/// Why a file has no lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opaque {
    Binary,
    TooLarge,
}

#[derive(Debug, Default)]
pub struct Text {
    bytes: Arc<Vec<u8>>,
    starts: OnceLock<Vec<u32>>,
    triple_quotes: OnceLock<Vec<u32>>,
    pub opaque: Option<Opaque>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self::shared(Arc::new(bytes))
    }

    pub fn shared(bytes: Arc<Vec<u8>>) -> Self {
        let bytes = super::encoding::from_utf16(&bytes).map_or(bytes, Arc::new);
        if memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some() {
            return Self::opaque(Opaque::Binary);
        }
        Self { bytes, ..Self::default() }
    }

    pub fn opaque(reason: Opaque) -> Self {
        Self { opaque: Some(reason), ..Self::default() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where each line starts, and then where the file ends.
    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let mut starts = Vec::with_capacity(self.bytes.len() / 24 + 2);
            starts.push(0);
            starts.extend(memchr::memchr_iter(b'\n', &self.bytes).map(|at| at as u32 + 1));
            if self.bytes.last().is_some_and(|&last| last != b'\n') {
                starts.push(self.bytes.len() as u32);
            }
            starts
        })
    }

    pub fn len(&self) -> u32 {
        self.starts().len() as u32 - 1
    }

    /// The byte offset of a line; the file's length for any line past the end.
    pub fn offset(&self, line: u32) -> usize {
        self.starts()[line.min(self.len()) as usize] as usize
    }

    pub fn span(&self, lines: Range<u32>) -> &[u8] {
        &self.bytes[self.offset(lines.start)..self.offset(lines.end)]
    }

    /// One line with its ending; empty past the end.
    pub fn line(&self, line: u32) -> &[u8] {
        self.span(line..line.saturating_add(1))
    }

    /// How many `"""` start before an offset. An odd number means that a docstring is open there.
    pub fn triple_quotes_before(&self, offset: usize) -> usize {
        let find = || memchr::memmem::find_iter(&self.bytes, "\"\"\"").map(|at| at as u32).collect();
        self.triple_quotes.get_or_init(find).partition_point(|&at| (at as usize) < offset)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts().partition_point(|&start| start as usize <= offset) as u32 - 1
    }
}

pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}

pub fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The bytes that are not whitespace.
pub fn squeeze(line: &[u8]) -> impl Iterator<Item = u8> + '_ {
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace())
}

/// Unseeded, so that results are the same in every run.
pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_line_counts_with_or_without_its_newline() {
        for (bytes, count) in [("", 0), ("a", 1), ("a\n", 1), ("a\nb", 2), ("\n\n", 2)] {
            assert_eq!(Text::new(bytes.into()).len(), count, "{bytes:?}");
        }
        let text = Text::new("a\nb".into());
        assert_eq!((text.line(1), text.line(2), text.line_at(2)), (&b"b"[..], &b""[..], 1));
    }
}
