//! Recognising a block of lines in another place.

use super::{Text, is_blank, squeeze};

/// Lines compared on each side of the line in question.
const WINDOW: usize = 12;

/// A hash of the line without its whitespace.
pub fn line_key(line: &[u8]) -> u64 {
    squeeze(line).fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The letters and digits in the longest run of equal lines through the two given ones: git's measure of
/// whether a block is more than a coincidence. `counts` says which new lines belong to the block.
pub fn block_weight(new: (&Text, u32), old: (&Text, u32), counts: impl Fn(u32) -> bool) -> usize {
    fn filled(text: &Text, lines: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        lines.filter(|&line| !is_blank(text.line(line))).take(WINDOW)
    }
    let ((new, new_line), (old, old_line)) = (new, old);
    let same = |&(a, b): &(u32, u32)| counts(a) && squeeze(new.line(a)).eq(squeeze(old.line(b)));
    let below = filled(new, new_line..new.len()).zip(filled(old, old_line..old.len())).take_while(same);
    let above = filled(new, (0..new_line).rev()).zip(filled(old, (0..old_line).rev())).take_while(same);
    below.chain(above).map(|(line, _)| new.line(line).iter().filter(|byte| byte.is_ascii_alphanumeric()).count()).sum()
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
