//! Which removed line an edited line replaces.

use super::edit::Edit;
use super::removed::COMPARED_TOKENS;
use crate::text::lines::{edit_similarity, is_blank};
use crate::text::syntax::Token;

/// Tokens on each side of a place among which the nearest name is looked for.
const FARTHEST_NAME: usize = 1000;
const ALIKE_IN_HUNK: f32 = 0.45;
const ALIKE_IN_FILE: f32 = 0.65;
const V_SZZ_SIMILARITY: f64 = 0.75;

/// How much a token says about which line this is. `focus` is sorted.
fn weight(token: &Token<'_>, focus: &[u64]) -> f32 {
    let plain = if token.is_name() {
        1.0
    } else if token.is_punctuation() {
        0.1
    } else {
        0.35
    };
    if focus.binary_search(&token.hash).is_ok() { 2.0 * plain } else { plain }
}

/// Dice's coefficient over weighted tokens.
pub fn likeness(new: &[Token<'_>], old: &[Token<'_>], focus: &[u64]) -> f32 {
    let total = |tokens: &[Token<'_>]| tokens.iter().map(|token| weight(token, focus)).sum::<f32>();
    let old = &old[..old.len().min(COMPARED_TOKENS)];
    let (mut claimed, mut shared) = (0u128, 0.0);
    for token in new.iter().take(COMPARED_TOKENS) {
        if let Some(at) = (0..old.len()).find(|&at| old[at].hash == token.hash && claimed >> at & 1 == 0) {
            claimed |= 1 << at;
            shared += weight(token, focus);
        }
    }
    if shared == 0.0 { 0.0 } else { 2.0 * shared / (total(&new[..new.len().min(COMPARED_TOKENS)]) + total(old)) }
}

impl Edit<'_> {
    /// The old line that most of this line's tokens come from, with the focus tokens counting double.
    pub fn counterpart(&self, line: u32, focus: &[u64]) -> Option<u32> {
        let own = self.hunk_index(line)?;
        let alignment = self.alignment(own);
        let tokens = &alignment.new[alignment.on_line(line)];
        let place = self.line_in_same_place(line, true).unwrap_or(self.diff.hunks[own].before.start);
        let best_in = |hunks: std::ops::Range<usize>, least: f32| {
            let near = self.comparable(hunks, tokens, place).into_iter();
            let scored =
                near.map(|old| (likeness(tokens, old, focus), old[0].line)).filter(|(score, _)| *score >= least);
            scored
                .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.abs_diff(place).cmp(&a.1.abs_diff(place))))
                .map(|(_, line)| line)
        };
        let names_something = tokens.iter().any(Token::is_name);
        best_in(own..own + 1, ALIKE_IN_HUNK)
            .or_else(|| self.holder_of_kept_tokens(line, focus))
            .or_else(|| names_something.then(|| best_in(0..self.diff.hunks.len(), ALIKE_IN_FILE)).flatten())
    }

    /// The removed line that has most in common with a rewritten one: in its hunk, else in a hunk nearby. A hunk that
    /// adds far more than it removes is new code rather than a rewrite, unless the two lines share a name.
    pub fn replaced_code(&self, line: u32) -> Option<u32> {
        const NEARBY_HUNKS: usize = 3;
        let own = self.hunk_index(line)?;
        let (hunk, alignment) = (&self.diff.hunks[own], self.alignment(own));
        let tokens = &alignment.new[alignment.on_line(line)];
        let nearby = own.saturating_sub(NEARBY_HUNKS)..self.diff.hunks.len().min(own + NEARBY_HUNKS + 1);
        let place = self.line_in_same_place(line, true);
        let lines = self.comparable(nearby, tokens, place.unwrap_or(hunk.before.start)).into_iter();
        let tokens = &tokens[..tokens.len().min(COMPARED_TOKENS)];
        let shares_a_name = |old: &[Token<'_>]| {
            old.iter()
                .take(COMPARED_TOKENS)
                .any(|theirs| theirs.is_name() && tokens.iter().any(|ours| ours.hash == theirs.hash))
        };
        let scored = lines.filter(|old| shares_a_name(old)).map(|old| {
            (likeness(tokens, old, &[]) * if hunk.before.contains(&old[0].line) { 1.0 } else { 0.6 }, old[0].line)
        });
        let alike = scored.filter(|(score, _)| *score >= 0.2).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line);
        alike.or_else(|| {
            let place = place.filter(|_| hunk.after.len() <= 3 * hunk.before.len())?;
            let (above, below) = alignment.old.split_at(alignment.old.partition_point(|token| token.line < place));
            let is_name = |token: &&Token<'_>| token.is_name();
            let nearest = above.iter().rev().take(FARTHEST_NAME).find(is_name).into_iter();
            let nearest = nearest.chain(below.iter().take(FARTHEST_NAME).find(is_name));
            nearest.map(|token| token.line).min_by_key(|old| old.abs_diff(place))
        })
    }

    /// For a line split from or joined with others: the old line with most of what it keeps, if it keeps most.
    pub fn holder_of_kept_tokens(&self, line: u32, focus: &[u64]) -> Option<u32> {
        let (_, alignment) = self.hunk_at(line)?;
        let weighed = alignment.on_line(line).map(|at| (alignment.source[at], weight(&alignment.new[at], focus)));
        let total: f32 = weighed.clone().map(|(_, weight)| weight).sum();
        let kept: Vec<(u32, f32)> =
            weighed.filter_map(|(source, weight)| Some((alignment.old[source? as usize].line, weight))).collect();
        let sum = |tokens: &[(u32, f32)]| tokens.iter().map(|token| token.1).sum::<f32>();
        let heaviest = kept.chunk_by(|a, b| a.0 == b.0).rev().max_by(|a, b| sum(a).total_cmp(&sum(b)))?;
        (sum(&kept) >= 0.6 * total).then_some(heaviest[0].0)
    }

    /// The old line at the same height in the hunk. Unless `stretch`, only when both sides are equally long.
    pub fn line_in_same_place(&self, line: u32, stretch: bool) -> Option<u32> {
        let hunk = &self.diff.hunks[self.hunk_index(line)?];
        let usable = !hunk.before.is_empty() && (stretch || hunk.before.len() == hunk.after.len());
        usable.then(|| {
            hunk.before.start + ((line - hunk.after.start) as usize * hunk.before.len() / hunk.after.len()) as u32
        })
    }

    /// V-SZZ's rule.
    pub fn most_similar_removed_line(&self, line: u32) -> Option<u32> {
        let text = self.diff.after.line(line);
        let mut removed: Vec<u32> =
            self.diff.removed_lines().filter(|&old| !is_blank(self.diff.before.line(old))).collect();
        removed.sort_by_key(|old| std::cmp::Reverse(old.abs_diff(line)));
        let length = |text: &[u8]| crate::text::lines::squeeze(text).count() as f64;
        let own_length = length(text);
        // Lengths alone rule out most lines.
        let possible = removed.into_iter().filter(|&old| {
            let other = length(self.diff.before.line(old));
            other.min(own_length) > V_SZZ_SIMILARITY * other.max(own_length)
        });
        let scored = possible.map(|old| (edit_similarity(text, self.diff.before.line(old)), old));
        scored.filter(|(score, _)| *score > V_SZZ_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, old)| old)
    }
}
