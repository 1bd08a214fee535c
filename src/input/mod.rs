//! The files that users hand us.

mod advisory;
mod fixes;
mod ignore_list;
mod issues;
mod table;

use std::io::Read;
use std::path::Path;

pub use advisory::Advisory;
pub use fixes::{Listed, read_fixes};
pub use ignore_list::read_ignore_list;
pub use issues::{IssueKinds, Issues};

use crate::error::{Context, Error, Result};
use crate::limits;

/// A file's text and the name by which messages call it.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// The bytes of a file, or of standard input for `-`.
fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    let name = if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
    let read = || -> std::io::Result<Vec<u8>> {
        let reader: Box<dyn Read> =
            if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let mut bytes = Vec::new();
        reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().context(|| format!("could not read '{name}'"))?;
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Error::new(format!("'{name}' is larger than the limit of {} MiB", limits::INPUT_BYTES >> 20)));
    }
    Ok((name, bytes))
}

/// A patch stays bytes, as its files are, unless a shell's redirection or a terminal has changed it.
pub fn read_patch(path: &Path) -> Result<(String, Vec<u8>)> {
    let (name, mut bytes) = read_bytes(path)?;
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, _, 0, ..] | [0, 1..=255, 0, ..])
        || !bytes.contains(&b'\n')
    {
        bytes = Source::decode(name.clone(), &bytes)?.text.into_bytes();
    }
    if bytes.starts_with(b"\x1b[") {
        bytes = regex::bytes::Regex::new("\x1b\\[[0-9;]*m")
            .expect("the pattern is valid")
            .replace_all(&bytes, b"")
            .into_owned();
    }
    Ok((name, bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).to_vec()))
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = read_bytes(path)?;
        Self::decode(name, &bytes)
    }

    /// UTF-8 or UTF-16, with or without a byte order mark, else Windows-1252; any line ending.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let guess = match bytes {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(
                    Error::new(format!("'{name}' is a workbook or an archive, not text")).hint("save it as CSV")
                );
            }
            [0x1f, 0x8b, ..] => return Err(Error::new(format!("'{name}' is compressed")).hint("unpack it with gunzip")),
            [1..=255, 0, _, 0, ..] => encoding_rs::UTF_16LE,
            [0, 1..=255, 0, _, ..] => encoding_rs::UTF_16BE,
            _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
            _ => encoding_rs::WINDOWS_1252,
        };
        let text = guess.decode(bytes).0;
        if text.contains('\0') {
            return Err(Error::new(format!("'{name}' is not text")));
        }
        // A mark also turns up mid-file when files are concatenated.
        Ok(Self {
            name,
            text: text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""),
        })
    }

    /// Without the code fence or comment lines that pasted data comes with. Lines keep their numbers.
    fn unfenced(&self) -> Self {
        let text = self
            .text
            .split('\n')
            .map(|line| if line.starts_with("```") || line.starts_with("// ") { "" } else { line })
            .collect::<Vec<_>>()
            .join("\n");
        Self { name: self.name.clone(), text }
    }

    pub fn error_at(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{}:{line}: {cause}", self.name))
    }
}
