//! Compares the two sides of a hunk token by token.

use std::ops::Range;

use super::token::Token;
use crate::text::lines::diff_sequences;

/// Past this many tokens on a side, a hunk is a rewrite and none of its tokens counts as kept.
const MAX_TOKENS: usize = 20_000;

/// Says which tokens of a hunk's old side live on in its new side, however the lines were broken or indented.
pub struct TokenAlignment<'a> {
    pub old: Vec<Token<'a>>,
    pub new: Vec<Token<'a>>,
    /// For each new token, this holds the index of the old token that it continues, or `None` if it was added.
    pub source: Vec<Option<u32>>,
    /// For each old token, this tells whether a new token continues it.
    pub survives: Vec<bool>,
    /// This holds the old and the new index of each token that was replaced by exactly one other.
    pub swaps: Vec<(usize, usize)>,
}

impl<'a> TokenAlignment<'a> {
    pub fn new(old: Vec<Token<'a>>, new: Vec<Token<'a>>) -> Self {
        let mut alignment =
            Self { source: vec![None; new.len()], survives: vec![false; old.len()], swaps: Vec::new(), old, new };
        let has_both_sides = !alignment.old.is_empty() && !alignment.new.is_empty();
        if has_both_sides && alignment.old.len().max(alignment.new.len()) <= MAX_TOKENS {
            alignment.pair_tokens();
        }
        alignment
    }

    fn pair_tokens(&mut self) {
        let differences =
            diff_sequences(self.old.iter().map(|token| token.hash), self.new.iter().map(|token| token.hash));
        let mut next_old = 0;
        let mut next_new = 0;
        for difference in differences {
            self.mark_kept(next_old, next_new..difference.after.start);
            next_old = difference.before.end;
            next_new = difference.after.end;
            if difference.before.len() == difference.after.len() {
                self.swaps
                    .extend(difference.before.zip(difference.after).map(|(old, new)| (old as usize, new as usize)));
            }
        }
        self.mark_kept(next_old, next_new..self.new.len() as u32);
    }

    /// Records that these new tokens continue the old ones from `first_old` on.
    fn mark_kept(&mut self, first_old: u32, new_tokens: Range<u32>) {
        for (old, new) in (first_old..).zip(new_tokens) {
            self.source[new as usize] = Some(old);
            self.survives[old as usize] = true;
        }
    }

    /// Returns the indices of the tokens on a line of the new side.
    pub fn on_line(&self, line: u32) -> Range<usize> {
        self.new.partition_point(|token| token.line < line)..self.new.partition_point(|token| token.line <= line)
    }

    /// Returns the old tokens that a new line repeats. It is `None` when the line has anything new, or when something
    /// beside those tokens was cut from the lines that they stood on.
    pub fn repeated_by(&self, line: u32) -> Option<&[Token<'a>]> {
        let sources = &self.source[self.on_line(line)];
        let first = (*sources.first()?)? as usize;
        let last = first + sources.len() - 1;
        if !sources.iter().zip(first..).all(|(source, old)| *source == Some(old as u32)) {
            return None;
        }
        let is_cut_before = first > 0 && self.was_cut_from_line(first - 1, self.old[first].line);
        let is_cut_after = self.was_cut_from_line(last + 1, self.old[last].line);
        if is_cut_before || is_cut_after { None } else { Some(&self.old[first..=last]) }
    }

    fn was_cut_from_line(&self, old_index: usize, old_line: u32) -> bool {
        self.old.get(old_index).is_some_and(|token| token.line == old_line && !self.survives[old_index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;
    use crate::text::lines::Text;
    use crate::text::syntax::{Language, lex};

    fn repeats(old: &str, new: &str, line: u32) -> bool {
        let (old, new, language) = (Text::new(old.into()), Text::new(new.into()), Language::of(&Path::new("a.c")));
        TokenAlignment::new(lex(language, &old, 0..9), lex(language, &new, 0..9)).repeated_by(line).is_some()
    }

    #[test]
    fn a_reflowed_line_repeats_tokens_and_an_edited_one_does_not() {
        assert!(repeats("f(a, b);", "f(a, // why\n  b);", 1));
        assert!(repeats("f(a,\n  b);", "f(a, b);", 0));
        assert!(!repeats("if (a && b)", "if (a)", 0));
        assert!(!repeats("static int x;", "int x;", 0));
    }
}
