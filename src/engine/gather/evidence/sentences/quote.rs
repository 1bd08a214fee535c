//! Quotes code for a sentence: in backticks, on one line, and cut around the part that matters when it is long.

use std::ops::Range;

use super::names::is_word_letter;
use crate::text::lines::Text;
use crate::text::syntax::Token;

/// A line of up to this many characters is shown whole.
const LONGEST_WHOLE: usize = 80;
/// A longer line is cut to about this many characters.
const CUT_LENGTH: usize = 60;
/// This many characters are kept on each side of the part that matters.
const MARGIN: usize = 20;
/// Of a very long line, such as minified code, only this many bytes are read on each side of that part.
const BYTES_READ: usize = 8 * LONGEST_WHOLE;
/// A line is compared with at most this many of the lines that it may have replaced.
const MAX_LINES_COMPARED: usize = 400;

/// Quotes code from its start.
pub fn quoted(code: impl AsRef<[u8]>) -> String {
    quoted_at(code.as_ref(), 0)
}

/// Quotes a line. A long line is cut so that the byte at `offset` shows.
pub fn quoted_at(line: &[u8], offset: usize) -> String {
    let code = line.trim_ascii();
    let offset = offset.saturating_sub(leading_space(line)).min(code.len());
    let read = offset.saturating_sub(BYTES_READ)..code.len().min(offset + BYTES_READ);
    let letters: Vec<char> = with_single_spaces(&code[read.clone()]).chars().collect();
    let focus = with_single_spaces(&code[read.start..offset]).chars().count();
    let shown = part_to_show(&letters, focus);

    let opening = if shown.start > 0 || read.start > 0 { "…" } else { "" };
    let closing = if shown.end < letters.len() || read.end < code.len() { "…" } else { "" };
    let excerpt: String = letters[shown].iter().collect();
    let text = format!("{opening}{}{closing}", excerpt.trim());
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

fn leading_space(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn with_single_spaces(code: &[u8]) -> String {
    String::from_utf8_lossy(code).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns a range of the letters that holds the one at `focus` and, where it can, cuts no word in two.
fn part_to_show(letters: &[char], focus: usize) -> Range<usize> {
    if letters.len() <= LONGEST_WHOLE {
        return 0..letters.len();
    }
    let earliest_start =
        if focus + MARGIN <= CUT_LENGTH { 0 } else { (focus - MARGIN).min(letters.len() - CUT_LENGTH) };
    let start = (earliest_start..focus).find(|&at| !splits_a_word(letters, at)).unwrap_or(earliest_start);
    let earliest_end = letters.len().min(start + CUT_LENGTH);
    let latest_end = letters.len().min(earliest_end + MARGIN);
    let end = (earliest_end..=latest_end).find(|&at| !splits_a_word(letters, at)).unwrap_or(earliest_end);
    start..end
}

/// Tells whether a cut before the letter at `at` would fall inside a word.
fn splits_a_word(letters: &[char], at: usize) -> bool {
    at > 0 && at < letters.len() && is_word_letter(letters[at - 1]) && is_word_letter(letters[at])
}

/// Returns the offset at which a line first differs from the most similar line on the other side of its hunk.
pub fn first_difference(line: &[u8], other_text: &Text, other_lines: &Range<u32>) -> usize {
    let code = line.trim_ascii();
    let mut longest_prefix = 0;
    for number in other_lines.clone().take(MAX_LINES_COMPARED) {
        let other = other_text.line(number).trim_ascii();
        if other != code {
            let prefix = code.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count();
            longest_prefix = longest_prefix.max(prefix);
        }
    }
    leading_space(line) + longest_prefix
}

/// Returns the longest quotation in a sentence, or `None` when that is a single word rather than a line.
pub fn main_quotation(sentence: &str) -> Option<&str> {
    let quotations = sentence.split('`').skip(1).step_by(2);
    quotations.max_by_key(|code| code.len()).filter(|code| code.contains(' '))
}

/// Returns the offset of a token in the line that it was read from.
pub fn offset_of(token: &Token<'_>, line: &[u8]) -> usize {
    (token.text.as_ptr() as usize).saturating_sub(line.as_ptr() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_byte_of_a_long_line_can_be_made_to_show() {
        let words: Vec<String> = (0..400).map(|number| format!("wört{number}x")).collect();
        let line = format!("\t\t{}\n", words.join(",  "));
        for word in &words {
            let quotation = quoted_at(line.as_bytes(), line.find(word).unwrap());
            assert!(quotation.contains(word) && quotation.chars().count() < 90, "{word}: {quotation}");
            assert!(words.join(", ").contains(quotation.trim_matches(['`', '…'])), "{quotation}");
        }
    }

    #[test]
    fn a_short_line_is_whole_and_backticks_stay_inside() {
        assert_eq!(quoted_at(b"\tint  x = 1;\r\n", 9), "`int x = 1;`");
        assert_eq!(quoted("say(`a`)"), "`` say(`a`) ``");
    }
}
