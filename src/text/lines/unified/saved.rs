//! Undoing what happens to a patch on its way into a file.

use encoding_rs::{Encoding, UTF_8};
use gix::bstr::ByteSlice;

/// Returns the patch as the diff program wrote it. This undoes only what a shell's redirection, an editor or a terminal
/// did: a byte order mark, UTF-16, old Mac line endings and colours. The patch stays bytes, as its files are.
pub fn as_written(saved: &[u8]) -> Vec<u8> {
    let mut bytes = without_unicode_wrapping(saved);
    if !bytes.contains(&b'\n') {
        bytes = bytes.replace("\r", "\n");
    }
    let is_coloured = bytes.starts_with(b"\x1b[") || bytes.contains_str("\n\x1b[");
    if is_coloured {
        let colour_code = regex::bytes::Regex::new("\x1b\\[[0-9;]*m").expect("the pattern is valid");
        bytes = colour_code.replace_all(&bytes, b"").into_owned();
    }
    bytes
}

/// Drops a byte order mark, and converts UTF-16 to UTF-8.
fn without_unicode_wrapping(saved: &[u8]) -> Vec<u8> {
    match Encoding::for_bom(saved) {
        None => saved.to_vec(),
        Some((encoding, mark_length)) if encoding == UTF_8 => saved[mark_length..].to_vec(),
        Some((encoding, _)) => {
            let (text, ..) = encoding.decode(saved);
            text.into_owned().into_bytes()
        }
    }
}
