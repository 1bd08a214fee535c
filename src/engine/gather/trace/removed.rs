//! Choosing which removed lines to compare with a new one, when a commit removes too many to compare them all.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::text::syntax::{Token, token_lines};

/// Only this many tokens of a line are compared, which lets a `u128` record the ones that are matched.
pub const COMPARED_TOKENS: usize = 128;
/// One new line is compared with at most this many tokens of removed lines, which is some two hundred lines of code.
pub const TOKEN_BUDGET: usize = 2048;
/// For each token of the new line, this many of the removed lines that hold it are offered.
const LINES_PER_TOKEN: usize = 8;

/// The lines that one diff removes, indexed by their tokens.
#[derive(Default)]
pub struct RemovedLineIndex {
    /// The removed lines of every hunk, in order.
    lines: Vec<RemovedLine>,
    /// For each token's hash, the ascending indices into `lines` of those that hold it.
    lines_by_token: FxHashMap<u64, Vec<usize>>,
}

/// A removed line, and where its tokens are kept.
pub struct RemovedLine {
    number: u32,
    pub hunk_index: usize,
    /// The line's part of the tokens that the hunk removes.
    pub tokens: Range<usize>,
}

impl RemovedLineIndex {
    /// Adds the lines that a hunk removes. Hunks must be added in order.
    pub fn add_hunk(&mut self, hunk_index: usize, removed_tokens: &[Token<'_>]) {
        let mut start = 0;
        for tokens in token_lines(removed_tokens) {
            let line_index = self.lines.len();
            for token in tokens.iter().take(COMPARED_TOKENS).filter(|token| !token.is_punctuation()) {
                let holders = self.lines_by_token.entry(token.hash).or_default();
                if holders.last() != Some(&line_index) {
                    holders.push(line_index);
                }
            }
            self.lines.push(RemovedLine { number: tokens[0].line, hunk_index, tokens: start..start + tokens.len() });
            start += tokens.len();
        }
    }

    /// Returns, in order, the lines within `numbers` that are worth comparing with `new_line`. Half of the budget goes
    /// to the lines nearest to `expected`, and half to those that share the new line's rarest tokens.
    pub fn choose(
        &self,
        numbers: Range<u32>,
        expected: u32,
        new_line: &[Token<'_>],
    ) -> impl Iterator<Item = &RemovedLine> {
        let within = self.index_of(numbers.start)..self.index_of(numbers.end);
        let centre = self.index_of(expected);
        let sharing = self.holders_rarest_first(&within, new_line).into_iter().flat_map(|holders| {
            let middle = holders.partition_point(|&index| index < centre);
            outward(0..holders.len(), middle).take(LINES_PER_TOKEN).map(move |position| holders[position])
        });
        let mut chosen = Vec::new();
        self.take_within_budget(outward(within, centre), TOKEN_BUDGET / 2, &mut chosen);
        self.take_within_budget(sharing, TOKEN_BUDGET / 2, &mut chosen);
        chosen.into_iter().map(|index| &self.lines[index])
    }

    /// Returns the index of the first removed line whose number is at least this.
    fn index_of(&self, number: u32) -> usize {
        self.lines.partition_point(|line| line.number < number)
    }

    /// Returns, for each token of the new line, the indices in `within` of the lines that hold it.
    fn holders_rarest_first(&self, within: &Range<usize>, new_line: &[Token<'_>]) -> Vec<&[usize]> {
        let mut lists: Vec<&[usize]> = Vec::new();
        for holders in new_line.iter().take(COMPARED_TOKENS).filter_map(|token| self.lines_by_token.get(&token.hash)) {
            let start = holders.partition_point(|&index| index < within.start);
            let end = holders.partition_point(|&index| index < within.end);
            lists.push(&holders[start..end]);
        }
        lists.sort_by_key(|holders| holders.len());
        lists
    }

    /// Adds the offered indices to `chosen`, which stays sorted, until their lines have used up `budget` tokens.
    fn take_within_budget(&self, offered: impl Iterator<Item = usize>, mut budget: usize, chosen: &mut Vec<usize>) {
        for index in offered {
            let Err(position) = chosen.binary_search(&index) else { continue };
            let cost = self.lines[index].tokens.len().min(COMPARED_TOKENS);
            if cost > budget {
                break;
            }
            chosen.insert(position, index);
            budget -= cost;
        }
    }
}

/// Returns the numbers of the range, those nearest to `middle` first.
fn outward(range: Range<usize>, middle: usize) -> impl Iterator<Item = usize> {
    let middle = middle.clamp(range.start, range.end);
    let above_and_below = (0..range.len()).flat_map(move |step| [Some(middle + step), middle.checked_sub(step + 1)]);
    above_and_below.flatten().filter(move |number| range.contains(number))
}
