//! A hunk compared token by token.

use std::ops::Range;

use super::Token;
use crate::text::lines::diff_sequences;

/// Past this many tokens on a side, a hunk is a rewrite and none of its tokens counts as kept.
const MOST_TOKENS: usize = 20_000;

pub struct Alignment<'a> {
    pub old: Vec<Token<'a>>,
    pub new: Vec<Token<'a>>,
    /// For each new token, the old one that it continues.
    pub source: Vec<Option<u32>>,
    /// For each old token, whether it survives.
    pub survives: Vec<bool>,
    /// The old and new index of each token that was swapped for exactly one other.
    pub swaps: Vec<(usize, usize)>,
}

impl<'a> Alignment<'a> {
    pub fn new(old: Vec<Token<'a>>, new: Vec<Token<'a>>) -> Self {
        let (mut source, mut survives, mut swaps) = (vec![None; new.len()], vec![false; old.len()], Vec::new());
        if !old.is_empty() && !new.is_empty() && old.len().max(new.len()) <= MOST_TOKENS {
            let (mut from, mut to) = (0, 0);
            let mut keep = |from: u32, to: Range<u32>| {
                for (from, to) in (from..).zip(to) {
                    (source[to as usize], survives[from as usize]) = (Some(from), true);
                }
            };
            for hunk in diff_sequences(old.iter().map(|token| token.hash), new.iter().map(|token| token.hash)) {
                keep(from, to..hunk.after.start);
                (from, to) = (hunk.before.end, hunk.after.end);
                if hunk.before.len() == hunk.after.len() {
                    swaps.extend(hunk.before.zip(hunk.after).map(|(from, to)| (from as usize, to as usize)));
                }
            }
            keep(from, to..new.len() as u32);
        }
        Self { old, new, source, survives, swaps }
    }

    /// The indices of a new line's tokens.
    pub fn on_line(&self, line: u32) -> Range<usize> {
        self.new.partition_point(|token| token.line < line)..self.new.partition_point(|token| token.line <= line)
    }

    /// The old tokens that a new line repeats, with nothing added to or cut from the lines they stood on.
    pub fn repeated_by(&self, line: u32) -> Option<&[Token<'a>]> {
        let tokens = self.on_line(line);
        let first = (*self.source[tokens.clone()].first()?)? as usize;
        let kept = first..first + tokens.len();
        let contiguous = tokens.zip(kept.clone()).all(|(new, old)| self.source[new] == Some(old as u32));
        let cut_beside = |beside: Option<usize>, edge: usize| {
            beside.is_some_and(|at| {
                self.old.get(at).is_some_and(|token| token.line == self.old[edge].line && !self.survives[at])
            })
        };
        (contiguous && !cut_beside(first.checked_sub(1), first) && !cut_beside(Some(kept.end), kept.end - 1))
            .then(|| &self.old[kept])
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
        Alignment::new(lex(language, &old, 0..9), lex(language, &new, 0..9)).repeated_by(line).is_some()
    }

    #[test]
    fn a_reflowed_line_repeats_tokens_and_an_edited_one_does_not() {
        assert!(repeats("f(a, b);", "f(a, // why\n  b);", 1));
        assert!(repeats("f(a,\n  b);", "f(a, b);", 0));
        assert!(!repeats("if (a && b)", "if (a)", 0));
        assert!(!repeats("static int x;", "int x;", 0));
    }
}
