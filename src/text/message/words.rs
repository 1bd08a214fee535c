//! Reduces the words of a message or an identifier to stems, so that prose can match code.

use serde::{Deserialize, Serialize};

use crate::text::lines::hash;

/// A longer run of letters and digits is data, such as a key, and no word.
const LONGEST_WORD: usize = 64;
/// Only this many lines of a message are read, since a longer one is mostly a pasted log.
const MESSAGE_LINES_READ: usize = 200;
/// The first of these endings that fits is taken off a word, so that "parse", "parses" and "parsing" are alike.
const ENDINGS: [&str; 5] = ["ing", "ed", "es", "s", "e"];
/// An ending stays if it would leave fewer letters than this, as it would of "ring".
const SHORTEST_STEM: usize = 3;

/// The set of word stems in some text. Comparing two sets tells whether a message speaks of a piece of code.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct WordStems {
    /// The hashes of the stems, sorted and distinct.
    hashes: Vec<u32>,
}

impl WordStems {
    /// Returns the stems of all the words in a text.
    pub fn of(text: &str) -> Self {
        Self::of_names(split_into_names(text))
    }

    /// Returns the stems of a message without its trailers and links, whose words are about people and trackers.
    pub fn of_message(message: &str) -> Self {
        let mut lines = message.lines().take(MESSAGE_LINES_READ);
        let subject = lines.next();
        let prose = subject.into_iter().chain(lines.filter(|line| !is_trailer(line)));
        let words = prose.flat_map(str::split_whitespace).filter(|word| !word.contains("://"));
        Self::of_names(words.flat_map(split_into_names))
    }

    /// Returns the stems of identifiers. Each counts whole and as its parts: `readFile` gives "readfile", "read" and
    /// "file".
    pub fn of_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut hashes = Vec::new();
        for name in names.filter(|name| name.len() <= LONGEST_WORD) {
            hashes.extend(name.split(|&byte| byte == b'_').flat_map(camel_case_parts).filter_map(stem_hash));
            hashes.extend(stem_hash(name));
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self { hashes }
    }

    pub fn contains(&self, hash: u32) -> bool {
        self.hashes.binary_search(&hash).is_ok()
    }

    /// Returns the hashes of the stems in ascending order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.hashes.iter().copied()
    }

    pub fn shares_any(&self, other: &Self) -> bool {
        self.iter().any(|hash| other.contains(hash))
    }
}

fn split_into_names(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
}

fn camel_case_parts(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.chunk_by(|left, right| !(left.is_ascii_lowercase() && right.is_ascii_uppercase()))
}

fn is_trailer(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| !key.contains(' ') && (key.contains('-') || key == "Cc"))
}

/// Returns the hash of a word's stem, or `None` for a word too short, too long or too common to mean anything.
pub fn stem_hash(word: &[u8]) -> Option<u32> {
    // Every word of every message passes here, so its lower case is made on the stack.
    let mut buffer = [0; LONGEST_WORD];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    if lower.len() <= 1 || is_too_common(lower) {
        return None;
    }
    Some(hash(without_ending(lower)) as u32)
}

fn without_ending(word: &[u8]) -> &[u8] {
    let mut roots = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending.as_bytes()));
    roots.find(|root| root.len() >= SHORTEST_STEM).unwrap_or(word)
}

/// Tells whether a word in lower case is one that any English text, or any fix's message, is likely to hold.
#[rustfmt::skip]
fn is_too_common(word: &[u8]) -> bool {
    matches!(
        word,
        b"the" | b"and" | b"for" | b"with" | b"that" | b"this" | b"from" | b"when" | b"not" | b"are" | b"was" | b"but" | b"has"
        | b"have" | b"will" | b"which" | b"can" | b"also" | b"been" | b"should" | b"would" | b"its" | b"to" | b"of" | b"in" | b"is"
        | b"it" | b"on" | b"be" | b"as" | b"we" | b"if" | b"an" | b"or" | b"by" | b"so" | b"at" | b"do" | b"no" | b"don"
        | b"fix" | b"fixes" | b"fixed" | b"commit" | b"regression" | b"introduced" | b"since" | b"closes" | b"bug"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_meets_code() {
        assert!(WordStems::of("parseHeaders").shares_any(&WordStems::of_message("Fix parsing")));
        assert!(!WordStems::of("Thor").shares_any(&WordStems::of_message("Fix it\n\nSigned-off-by: A U Thor")));
    }
}
