//! A file's bytes, addressed by line.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};

/// Git looks this many bytes into a file for the NUL that makes it binary.
const BINARY_PROBE_BYTES: usize = 8000;
/// The index of lines starts with room for lines of this average length, so that it seldom has to grow.
const TYPICAL_LINE_BYTES: usize = 24;

/// The reason why a file is not read as lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opaque {
    Binary,
    TooLarge,
}

/// The content of a file, which can be read by line numbers. The lines are only found when they are first needed.
#[derive(Debug, Default)]
pub struct Text {
    bytes: Arc<Vec<u8>>,
    line_starts: OnceLock<Vec<u32>>,
    /// The offset of each `"""`.
    triple_quotes: OnceLock<Vec<u32>>,
    /// This is set when the file cannot be read as lines, and the text is then empty.
    pub opaque: Option<Opaque>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self::shared(Arc::new(bytes))
    }

    /// Makes a text of bytes that a cache holds too, without copying them.
    pub fn shared(bytes: Arc<Vec<u8>>) -> Self {
        // Git takes UTF-16 for binary, which would end every trail at the commit that converted the file.
        let bytes = utf16_as_utf8(&bytes).map_or(bytes, Arc::new);
        let probed = &bytes[..bytes.len().min(BINARY_PROBE_BYTES)];
        if memchr::memchr(0, probed).is_some() {
            return Self::opaque(Opaque::Binary);
        }
        Self { bytes, ..Self::default() }
    }

    /// Makes the empty text that stands for a file which is not read as lines.
    pub fn opaque(reason: Opaque) -> Self {
        Self { opaque: Some(reason), ..Self::default() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Returns the offset at which each line starts, and then that at which the file ends.
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let mut starts = Vec::with_capacity(self.bytes.len() / TYPICAL_LINE_BYTES + 2);
            starts.push(0);
            starts.extend(memchr::memchr_iter(b'\n', &self.bytes).map(|newline| newline as u32 + 1));
            if self.bytes.last().is_some_and(|&last| last != b'\n') {
                starts.push(self.bytes.len() as u32);
            }
            starts
        })
    }

    /// Returns the number of lines.
    pub fn len(&self) -> u32 {
        self.line_starts().len() as u32 - 1
    }

    /// Returns the offset at which a line starts, which is the file's length for any line past the end.
    pub fn offset(&self, line: u32) -> usize {
        self.line_starts()[line.min(self.len()) as usize] as usize
    }

    /// Returns the bytes of these lines, with their endings.
    pub fn span(&self, lines: Range<u32>) -> &[u8] {
        &self.bytes[self.offset(lines.start)..self.offset(lines.end)]
    }

    /// Returns one line with its ending. A line past the end is empty.
    pub fn line(&self, line: u32) -> &[u8] {
        self.span(line..line.saturating_add(1))
    }

    /// Counts the `"""` that start before an offset. An odd number means that a docstring is open there.
    pub fn triple_quotes_before(&self, offset: usize) -> usize {
        let quotes = self
            .triple_quotes
            .get_or_init(|| memchr::memmem::find_iter(&self.bytes, "\"\"\"").map(|start| start as u32).collect());
        quotes.partition_point(|&start| (start as usize) < offset)
    }

    /// Returns the line in which the byte at this offset lies.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start as usize <= offset) as u32 - 1
    }
}

/// Converts a file to UTF-8, or returns `None` unless it is valid UTF-16 with a byte order mark.
fn utf16_as_utf8(bytes: &[u8]) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(bytes)?;
    if encoding == UTF_8 {
        return None;
    }
    let decoded = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])?;
    Some(decoded.into_owned().into_bytes())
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
