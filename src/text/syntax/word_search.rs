//! Finds a word in a file without splitting the file into tokens.

use std::ops::Range;

use memchr::memmem;

use super::token::is_word_byte;
use crate::text::lines::Text;

const WHOLE_FILE: Range<u32> = 0..u32::MAX;

/// Returns the line of each place where `word` stands as a whole word, in code or not.
pub fn lines_with_word<'a>(text: &'a Text, lines: Range<u32>, word: &'a [u8]) -> impl Iterator<Item = u32> + 'a {
    // Most searches of a whole file find nothing, and so need not work out where its lines start.
    let is_whole_file = lines == WHOLE_FILE;
    let start = if is_whole_file { 0 } else { text.offset(lines.start) };
    let bytes = if is_whole_file { text.bytes() } else { text.span(lines) };
    memmem::find_iter(bytes, word)
        .filter(move |&offset| is_whole_word(bytes, offset..offset + word.len()))
        .map(move |offset| text.line_at(start + offset))
}

/// Returns the same lines as `lines_with_word`, but each only once, however often it holds the word.
pub fn distinct_lines_with_word<'a>(
    text: &'a Text,
    lines: Range<u32>,
    word: &'a [u8],
) -> impl Iterator<Item = u32> + 'a {
    let mut previous: Option<u32> = None;
    lines_with_word(text, lines, word).filter(move |&line| previous.replace(line) != Some(line))
}

fn is_whole_word(bytes: &[u8], place: Range<usize>) -> bool {
    let byte_before = bytes[..place.start].last().copied();
    let byte_after = bytes.get(place.end).copied();
    !byte_before.is_some_and(is_word_byte) && !byte_after.is_some_and(is_word_byte)
}
