//! Code, as a sentence quotes it.

use std::ops::Range;

use crate::text::lines::Text;
use crate::text::syntax::Token;

/// Characters of a line that is cut, and of one that is still shown whole.
const CUT_TO: usize = 60;
const WHOLE: usize = 80;
/// Characters kept on each side of the part that matters.
const MARGIN: usize = 20;
/// Lines compared with one that they may have replaced.
const MOST_RIVALS: usize = 400;

pub fn quoted(code: impl AsRef<[u8]>) -> String {
    quoted_at(code.as_ref(), 0)
}

/// A long line is cut so that the byte at `offset` shows.
pub fn quoted_at(line: &[u8], offset: usize) -> String {
    let code = line.trim_ascii();
    let offset = offset.saturating_sub(line.len() - line.trim_ascii_start().len()).min(code.len());
    let read = offset.saturating_sub(8 * WHOLE)..code.len().min(offset + 8 * WHOLE);
    let tidy = |bytes: &[u8]| String::from_utf8_lossy(bytes).split_whitespace().collect::<Vec<_>>().join(" ");
    let letters: Vec<char> = tidy(&code[read.clone()]).chars().collect();
    let shown = window(&letters, tidy(&code[read.start..offset]).chars().count());
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let (before, after) =
        (dots(shown.start > 0 || read.start > 0), dots(shown.end < letters.len() || read.end < code.len()));
    let text: String = letters[shown].iter().collect();
    let text = format!("{before}{}{after}", text.trim());
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

fn window(letters: &[char], mark: usize) -> Range<usize> {
    if letters.len() <= WHOLE {
        return 0..letters.len();
    }
    let is_word = |at: usize| letters.get(at).is_some_and(|&letter| letter.is_alphanumeric() || letter == '_');
    let splits_a_word = |at: usize| at > 0 && is_word(at - 1) && is_word(at);
    let start = if mark + MARGIN <= CUT_TO { 0 } else { (mark - MARGIN).min(letters.len() - CUT_TO) };
    let start = (start..mark).find(|&at| !splits_a_word(at)).unwrap_or(start);
    let end = letters.len().min(start + CUT_TO);
    start..(end..=letters.len().min(end + MARGIN)).find(|&at| !splits_a_word(at)).unwrap_or(end)
}

/// Where a line parts from the likest of the lines on the other side of its hunk.
pub fn departure(line: &[u8], other_side: &Text, rivals: &Range<u32>) -> usize {
    let code = line.trim_ascii();
    let others = rivals.clone().take(MOST_RIVALS).map(|rival| other_side.line(rival).trim_ascii());
    let shared = |other: &[u8]| code.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count();
    line.len() - line.trim_ascii_start().len() + others.filter(|other| *other != code).map(shared).max().unwrap_or(0)
}

/// The longest quotation in a sentence.
pub fn main_quotation(sentence: &str) -> Option<&str> {
    sentence.split('`').skip(1).step_by(2).max_by_key(|code| code.len()).filter(|code| code.contains(' '))
}

/// The place of a token in the line that it was read from.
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
