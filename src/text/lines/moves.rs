//! Recognising a block of lines in another place.

use super::bytes::{equal_without_whitespace, is_blank};
use super::text::Text;

/// This many lines that are not blank are compared on each side of the line in question.
const COMPARED_LINES: usize = 12;

/// Counts the letters and digits in the longest run of equal lines that goes through a line of a new text and a line
/// of an old one. By this count git tells whether a moved block is more than a coincidence. Whitespace and blank lines
/// are ignored, and the run ends at a new line that `is_in_block` refuses.
pub fn block_weight(
    (new, new_line): (&Text, u32),
    (old, old_line): (&Text, u32),
    is_in_block: impl Fn(u32) -> bool,
) -> usize {
    let continues_run = |&(in_new, in_old): &(u32, u32)| {
        is_in_block(in_new) && equal_without_whitespace(new.line(in_new), old.line(in_old))
    };
    let downwards = non_blank(new, new_line..new.len()).zip(non_blank(old, old_line..old.len()));
    let upwards = non_blank(new, (0..new_line).rev()).zip(non_blank(old, (0..old_line).rev()));
    let run = downwards.take_while(continues_run).chain(upwards.take_while(continues_run));
    run.map(|(in_new, _)| count_letters_and_digits(new.line(in_new))).sum()
}

/// Returns the first few of these lines that are not blank.
fn non_blank(text: &Text, lines: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
    lines.filter(|&line| !is_blank(text.line(line))).take(COMPARED_LINES)
}

fn count_letters_and_digits(line: &[u8]) -> usize {
    line.iter().filter(|byte| byte.is_ascii_alphanumeric()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_spans_blank_lines_and_indentation() {
        let old = Text::new("zz\nabc\n\nde\nf\nyy\n".into());
        let new = Text::new("q\n  abc\n  de\n\n  f\nr\n".into());
        assert_eq!(block_weight((&new, 2), (&old, 3), |_| true), 6);
        assert_eq!(block_weight((&new, 2), (&old, 3), |line| line >= 2), 3);
    }
}
