//! Source files that were saved in another encoding.

use encoding_rs::{Encoding, UTF_8};

use super::{Hunk, Text, Whitespace, diff};

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
#[rustfmt::skip]
const LEGACY: &[&str] = &[
    "windows-1252", "iso-8859-15", "windows-1250", "iso-8859-2", "windows-1251", "koi8-r", "ibm866", "windows-1253",
    "windows-1254", "windows-1255", "windows-1256", "windows-1257", "windows-874", "macintosh", "shift_jis", "euc-jp",
    "gb18030", "big5", "euc-kr",
];
const WORDS_TRIED: usize = 12;

/// Git takes UTF-16 for binary, which would end every trail at the commit that converted the file.
pub(super) fn from_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8)?;
    Some(encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?.into_owned().into_bytes())
}

/// If the two differ in encoding or byte order mark: the hunks that remain without that difference.
pub fn beyond_encoding(before: &Text, after: &Text, whitespace: Whitespace) -> Option<Vec<Hunk>> {
    let [old, new] = [before, after].map(|text| text.bytes().strip_prefix(BYTE_ORDER_MARK).unwrap_or(text.bytes()));
    let is_utf8 = |bytes: &[u8]| Encoding::utf8_valid_up_to(bytes) == bytes.len();
    let changes_mark = before.bytes().len() - old.len() != after.bytes().len() - new.len();
    match (is_utf8(old), is_utf8(new)) {
        (false, true) => Some(diff(&converted(old, new)?, new, whitespace)),
        (true, false) => Some(diff(old, &converted(new, old)?, whitespace)),
        _ => changes_mark.then(|| diff(old, new, whitespace)),
    }
}

/// A few letters are too little to guess an encoding from, but the file's other version shows which is right.
fn converted(legacy: &[u8], utf8: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<&[u8]> =
        legacy.split(u8::is_ascii_whitespace).filter(|word| !word.is_ascii()).take(WORDS_TRIED).collect();
    let found = |encoding: &'static Encoding| {
        let decoded = words.iter().map(|word| encoding.decode_without_bom_handling(word).0);
        decoded.filter(|word| memchr::memmem::find(utf8, word.as_bytes()).is_some()).count()
    };
    let encodings = LEGACY.iter().rev().filter_map(|label| Encoding::for_label(label.as_bytes()));
    let (_, encoding) = encodings
        .map(|encoding| (found(encoding), encoding))
        .max_by_key(|(found, _)| *found)
        .filter(|best| best.0 > 0)?;
    Some(encoding.decode_without_bom_handling(legacy).0.into_owned().into_bytes())
}
