//! A version of a file in the form in which versions are compared.

use std::ops::Range;
use std::sync::Arc;

use crate::text::lines::{Text, is_blank, line_key};
use crate::text::syntax::{Function, Language, function_at, lex};

/// A line outside any function may move this many lines and still be the same line.
const NEARBY_LINES: usize = 20;

/// A file without its blank lines and whitespace. An *index* counts only the lines that are left.
pub struct CodeLines {
    text: Arc<Text>,
    /// The hash of each line, by its index.
    pub keys: Vec<u64>,
    /// The number of each line in the whole file, by its index.
    line_numbers: Vec<u32>,
}

impl CodeLines {
    pub fn new(text: Arc<Text>) -> Self {
        let line_numbers: Vec<u32> = (0..text.len()).filter(|&number| !is_blank(text.line(number))).collect();
        let keys = line_numbers.iter().map(|&number| line_key(text.line(number))).collect();
        Self { text, keys, line_numbers }
    }

    pub fn function_at(&self, language: &Language, index: usize) -> Option<Function> {
        function_at(language, &self.text, *self.line_numbers.get(index)?)
    }

    /// Returns the hash of the first line of one of this file's functions.
    pub fn header_key(&self, function: &Function) -> u64 {
        line_key(self.text.line(function.lines.start))
    }

    /// Returns the hashes of the function that a line is in or, outside any function, of the lines near it.
    pub fn keys_around(&self, language: &Language, index: usize) -> &[u64] {
        let range = match self.function_at(language, index) {
            Some(function) => self.index_of(function.lines.start)..self.index_of(function.lines.end),
            None => index.saturating_sub(NEARBY_LINES)..(index + NEARBY_LINES).min(self.keys.len()),
        };
        &self.keys[range]
    }

    fn index_of(&self, line_number: u32) -> usize {
        self.line_numbers.partition_point(|&number| number < line_number)
    }

    pub fn has_exactly_once(&self, key: u64) -> bool {
        self.keys.iter().filter(|&&own| own == key).count() == 1
    }

    /// Returns the indices in the range of the lines that hold more than comments and brackets.
    pub fn lines_with_code(&self, language: &Language, range: &Range<usize>) -> Vec<usize> {
        if range.is_empty() {
            return Vec::new();
        }
        let tokens = lex(language, &self.text, self.line_numbers[range.start]..self.line_numbers[range.end - 1] + 1);
        let with_code: Vec<u32> =
            tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.line).collect();
        range.clone().filter(|&index| with_code.binary_search(&self.line_numbers[index]).is_ok()).collect()
    }
}
