//! The removed lines worth comparing with a new one. However many an edit removes, each new line meets only so many.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::edit::Edit;
use crate::text::syntax::Token;

/// Tokens of a line that are compared.
pub const COMPARED_TOKENS: usize = 128;
/// Tokens of removed lines compared with one new line: some two hundred lines of code.
const BUDGET: usize = 2048;
/// Lines taken for each token that they share with the new one.
const LINES_PER_TOKEN: usize = 8;
/// Up to this many hunks are cheaper to read through than to index.
const FEW_HUNKS: usize = 8;
/// Lines further than this from the new one's place are not its earlier form.
const FARTHEST: u32 = 1000;

struct OldLine {
    number: u32,
    hunk: usize,
    tokens: Range<usize>,
}

/// The removed lines of every hunk in order, and for each token the indices of those that hold it.
#[derive(Default)]
pub struct Removed {
    lines: Vec<OldLine>,
    holders: FxHashMap<u64, Vec<usize>>,
}

impl Edit<'_> {
    /// In order: all that these hunks remove near `place` or, past the budget, the nearest and those that share the new
    /// line's rarest tokens.
    pub fn comparable(&self, hunks: Range<usize>, new: &[Token<'_>], place: u32) -> Vec<&[Token<'_>]> {
        let removing = hunks.clone().filter(|&index| !self.diff.hunks[index].before.is_empty());
        let sides = removing.map(|index| &self.alignment(index).old);
        if hunks.len() <= FEW_HUNKS && sides.clone().map(Vec::len).sum::<usize>() <= BUDGET {
            let lines = sides.flat_map(|old| old.chunk_by(|a, b| a.line == b.line));
            return lines.filter(|old| old[0].line.abs_diff(place) <= FARTHEST).collect();
        }
        let Removed { lines, holders } = self.removed.get_or_init(|| self.index_removed());
        let from = |number: u32| lines.partition_point(|line| line.number < number);
        let first = self.diff.hunks[hunks.start].before.start.max(place.saturating_sub(FARTHEST));
        let end = self.diff.hunks[hunks.end - 1].before.end.min(place + FARTHEST + 1).max(first);
        let (within, centre) = (from(first)..from(end), from(place));
        let mut shared: Vec<&[usize]> = Vec::new();
        for all in new.iter().take(COMPARED_TOKENS).filter_map(|token| holders.get(&token.hash)) {
            shared.push(&all[all.partition_point(|&at| at < within.start)..all.partition_point(|&at| at < within.end)]);
        }
        shared.sort_by_key(|holders| holders.len());
        let sharing = shared.into_iter().flat_map(|holders| {
            let middle = holders.partition_point(|&at| at < centre);
            outward(0..holders.len(), middle).take(LINES_PER_TOKEN).map(move |index| holders[index])
        });
        let mut chosen: Vec<usize> = Vec::new();
        let mut choose = |offered: &mut dyn Iterator<Item = usize>, mut budget: usize| {
            for at in offered {
                let Err(position) = chosen.binary_search(&at) else { continue };
                let Some(left) = budget.checked_sub(lines[at].tokens.len().min(COMPARED_TOKENS)) else { break };
                chosen.insert(position, at);
                budget = left;
            }
        };
        choose(&mut outward(within, centre), BUDGET / 2);
        choose(&mut { sharing }, BUDGET / 2);
        chosen.into_iter().map(|at| &self.alignment(lines[at].hunk).old[lines[at].tokens.clone()]).collect()
    }

    fn index_removed(&self) -> Removed {
        let mut index = Removed::default();
        for hunk in (0..self.diff.hunks.len()).filter(|&hunk| !self.diff.hunks[hunk].before.is_empty()) {
            let mut start = 0;
            for tokens in self.alignment(hunk).old.chunk_by(|a, b| a.line == b.line) {
                for token in tokens.iter().take(COMPARED_TOKENS).filter(|token| !token.is_punctuation()) {
                    let holders = index.holders.entry(token.hash).or_default();
                    if holders.last() != Some(&index.lines.len()) {
                        holders.push(index.lines.len());
                    }
                }
                index.lines.push(OldLine { number: tokens[0].line, hunk, tokens: start..start + tokens.len() });
                start += tokens.len();
            }
        }
        index
    }
}

/// The numbers of the range, nearest to `middle` first.
fn outward(range: Range<usize>, middle: usize) -> impl Iterator<Item = usize> {
    let middle = middle.clamp(range.start, range.end);
    let pairs = (0..range.len()).flat_map(move |step| [Some(middle + step), middle.checked_sub(step + 1)]);
    pairs.flatten().filter(move |at| range.contains(at))
}
