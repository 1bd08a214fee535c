//! Diffs across a commit that saved a source file in another encoding.

use encoding_rs::Encoding;

use super::diff::{Hunk, Whitespace, diff};
use super::text::Text;

/// Some editors put these bytes at the start of a file in UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// These encodings are tried for a file that is not UTF-8. Of two that fit equally well, the earlier is taken.
#[rustfmt::skip]
const LEGACY_ENCODINGS: &[&str] = &[
    "windows-1252", "iso-8859-15", "windows-1250", "iso-8859-2", "windows-1251", "koi8-r", "ibm866", "windows-1253",
    "windows-1254", "windows-1255", "windows-1256", "windows-1257", "windows-874", "macintosh", "shift_jis", "euc-jp",
    "gb18030", "big5", "euc-kr",
];
/// Each encoding is tried on this many of the words that are not ASCII.
const WORDS_TRIED: usize = 12;

/// Returns the hunks that remain once a change of encoding or of byte order mark is set aside. Returns `None` when the
/// two texts differ in neither, or when no known encoding explains the change.
pub fn beyond_encoding(before: &Text, after: &Text, whitespace: Whitespace) -> Option<Vec<Hunk>> {
    let old = without_mark(before);
    let new = without_mark(after);
    let old_is_utf8 = is_utf8(old);
    if old_is_utf8 == is_utf8(new) {
        return (has_mark(before) != has_mark(after)).then(|| diff(old, new, whitespace));
    }
    if old_is_utf8 {
        Some(diff(old, &legacy_as_utf8(new, old)?, whitespace))
    } else {
        Some(diff(&legacy_as_utf8(old, new)?, new, whitespace))
    }
}

fn has_mark(text: &Text) -> bool {
    text.bytes().starts_with(BYTE_ORDER_MARK)
}

fn without_mark(text: &Text) -> &[u8] {
    text.bytes().strip_prefix(BYTE_ORDER_MARK).unwrap_or(text.bytes())
}

fn is_utf8(bytes: &[u8]) -> bool {
    Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

/// Converts a file to UTF-8, or returns `None` when no encoding fits. A few letters are too little to guess an encoding
/// from, so this takes the one that makes the most words turn up in the file's other version.
fn legacy_as_utf8(legacy: &[u8], utf8_version: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<&[u8]> =
        legacy.split(u8::is_ascii_whitespace).filter(|word| !word.is_ascii()).take(WORDS_TRIED).collect();
    let mut best_encoding = None;
    let mut most_matches = 0;
    for encoding in LEGACY_ENCODINGS.iter().filter_map(|label| Encoding::for_label(label.as_bytes())) {
        let decoded_words = words.iter().map(|word| decode(word, encoding));
        let matches = decoded_words.filter(|word| memchr::memmem::find(utf8_version, word).is_some()).count();
        if matches > most_matches {
            best_encoding = Some(encoding);
            most_matches = matches;
        }
    }
    Some(decode(legacy, best_encoding?))
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> Vec<u8> {
    let (text, _had_errors) = encoding.decode_without_bom_handling(bytes);
    text.into_owned().into_bytes()
}
