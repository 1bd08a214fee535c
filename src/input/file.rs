//! Reads a user's file, or standard input, and decodes it to text whatever its encoding.

use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::base::error::{Context, Error, Result};
use crate::base::limits;

const MEBIBYTE: usize = 1 << 20;
/// The detector of encodings is slow, so it reads only this much beyond the ASCII that a file starts with.
const SAMPLE_BYTES: usize = MEBIBYTE;
/// Some DOS programs end a file with this character.
const END_OF_FILE_MARK: char = '\x1a';
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Messages call the file `-` by this name.
pub const STANDARD_INPUT: &str = "<stdin>";

/// The text of a user's file, and the name by which messages call it.
pub struct InputFile {
    pub name: String,
    pub text: String,
}

/// Returns the name and the bytes of a file, or of standard input for `-`. Fails when the file is too large.
pub fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = if path == "-" { STANDARD_INPUT.to_owned() } else { path.display().to_string() };
    let bytes = read_until_past_limit(path).context(|| format!("could not read '{name}'"))?;
    if bytes.len() > limits::INPUT_BYTES {
        let limit = limits::INPUT_BYTES / MEBIBYTE;
        return Err(Error::new(format!("'{name}' is larger than the limit of {limit} MiB")));
    }
    Ok((name, bytes))
}

/// Reads at most one byte more than the limit, which is enough to tell that a file is too large.
fn read_until_past_limit(path: &Path) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl InputFile {
    /// Reads and decodes a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = read_bytes(path)?;
        Self::decode(name, &bytes)
    }

    /// Decodes bytes as a browser in western Europe would. Any line ending becomes `\n`. Fails when they are not text.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let (text, _encoding, _had_errors) = guess_encoding(bytes).decode(bytes);
        if text.contains('\0') {
            return Err(Error::new(format!("'{name}' is not text"))
                .hint("save a workbook as CSV, unpack an archive, and give UTF-16 its byte order mark"));
        }
        let text = text.trim_end_matches(END_OF_FILE_MARK).replace("\r\n", "\n").replace('\r', "\n");
        // A byte order mark also turns up mid-file when files are concatenated.
        Ok(Self { name, text: text.replace(BYTE_ORDER_MARK, "") })
    }

    /// Returns a copy without the code fence or `//` comments that pasted JSON comes with. Lines keep their numbers.
    pub(super) fn without_fences(&self) -> Self {
        let lines: Vec<&str> =
            self.text.split('\n').map(|line| if is_fence_or_slash_comment(line) { "" } else { line }).collect();
        Self { name: self.name.clone(), text: lines.join("\n") }
    }

    /// Returns an error that names this file and a line of it, which counts from 1.
    pub fn error_at(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{}:{line}: {cause}", self.name))
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let is_whole_file = sample.len() == bytes.len();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_whole_file);
    // The detector takes its hint of a region in the form of a top-level domain.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Tells whether a line is a comment, or the code fence that pasted data comes with.
pub(super) fn is_remark(line: &str) -> bool {
    line.starts_with('#') || is_fence_or_slash_comment(line)
}

fn is_fence_or_slash_comment(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("// ")
}

/// Returns the trimmed lines of a text that are neither empty nor remarks.
pub(super) fn data_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_remark(line))
}
