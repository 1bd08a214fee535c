//! The files that users hand us.

mod advisory;
mod fixes;
mod issues;
mod table;

use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use advisory::Advisory;
pub use fixes::{Listed, read_fixes};
pub use issues::{Issue, read_issues};

use crate::base::error::{Context, Error, Result};
use crate::base::limits;

/// The detector is slow, so it reads only this much beyond the ASCII that a file starts with.
const SAMPLE_BYTES: usize = 1 << 20;

/// What messages call the file `-`.
pub const STANDARD_INPUT: &str = "<stdin>";

/// A file's text and the name by which messages call it.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// The name and the bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = if path == "-" { STANDARD_INPUT.to_owned() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let mut read = |file: &mut dyn Read| file.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    if path == "-" {
        read(&mut std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(|mut file| read(&mut file))
    }
    .context(|| format!("could not read '{name}'"))?;
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Error::new(format!("'{name}' is larger than the limit of {} MiB", limits::INPUT_BYTES >> 20)));
    }
    Ok((name, bytes))
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = read_bytes(path)?;
        Self::decode(name, &bytes)
    }

    /// Decodes as a browser in western Europe would. Any line ending becomes `\n`.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let sample = &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
        detector.feed(sample, sample.len() == bytes.len());
        let text = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes).0;
        if text.contains('\0') {
            return Err(Error::new(format!("'{name}' is not text"))
                .hint("save a workbook as CSV, unpack an archive, and give UTF-16 its byte order mark"));
        }
        // A mark also turns up mid-file when files are concatenated.
        let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        Ok(Self { name, text })
    }

    /// Without the code fence or comments that pasted JSON comes with. Lines keep their numbers.
    fn unfenced(&self) -> Self {
        let lines =
            self.text.split('\n').map(|line| if table::is_remark(line) && !line.starts_with('#') { "" } else { line });
        Self { name: self.name.clone(), text: lines.collect::<Vec<_>>().join("\n") }
    }

    pub fn error_at(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{}:{line}: {cause}", self.name))
    }
}
