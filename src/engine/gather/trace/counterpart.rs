//! Finding the removed line that an edited line replaces, so that a trail can go on past a real edit.

use std::cmp::Reverse;
use std::ops::Range;

use super::edit::ExaminedEdit;
use super::removed::{COMPARED_TOKENS, TOKEN_BUDGET};
use crate::text::lines::{edit_similarity, is_blank, without_whitespace};
use crate::text::syntax::{Token, token_lines};

/// A name says the most about which line this is, punctuation the least, and a keyword or literal is in between.
const NAME_WEIGHT: f32 = 1.0;
const PUNCTUATION_WEIGHT: f32 = 0.1;
const OTHER_WEIGHT: f32 = 0.35;
/// A focus token weighs this many times more, so that the trail follows the part of the line that the fix changes.
const FOCUS_FACTOR: f32 = 2.0;

/// A removed line of the same hunk is a line's earlier form from this likeness on.
const ALIKE_IN_HUNK: f32 = 0.45;
/// A line of any other hunk must be more alike, since its place does not speak for it.
const ALIKE_IN_FILE: f32 = 0.65;
/// A line that was split or joined must keep this share of its weight from old lines.
const KEPT_SHARE: f32 = 0.6;

/// The code that a rewritten line replaces is looked for in this many hunks on each side.
const NEARBY_HUNKS: usize = 3;
/// A rewrite keeps little, so this likeness is enough when the two lines share a name.
const ALIKE_AFTER_REWRITE: f32 = 0.2;
/// For a rewrite, the likeness of a line in another hunk counts for only this much.
const OTHER_HUNK_FACTOR: f32 = 0.6;
/// A hunk that adds more than this many lines for each that it removes is new code rather than a rewrite.
const MAX_GROWTH: usize = 3;
/// The nearest name to a line is looked for among this many tokens on each side.
const FARTHEST_NAME: usize = 1000;

/// Up to this many hunks are cheaper to read through than to index.
const FEW_HUNKS: usize = 8;
/// A removed line that lies further than this from where the new one stands is not its earlier form.
const FARTHEST_LINE: u32 = 1000;

/// V-SZZ takes a removed line for the earlier form when its similarity by edit distance is above this.
const V_SZZ_SIMILARITY: f64 = 0.75;

/// An old line, with how well it matches a new one or how much it gives to it.
struct ScoredLine {
    line: u32,
    score: f32,
}

/// Returns the old line that most of this line's tokens come from. It looks in the line's own hunk first.
pub fn counterpart(edit: &ExaminedEdit<'_>, line: u32, focus: &[u64]) -> Option<u32> {
    let own_hunk = edit.hunk_index(line)?;
    let alignment = edit.alignment(own_hunk);
    let tokens = &alignment.new[alignment.on_line(line)];
    let expected = edit.old_line_at_same_height(line).unwrap_or(edit.diff.hunks[own_hunk].before.start);
    // Of two lines that are equally alike, the one nearer to the expected place wins.
    let most_alike_in = |hunks: Range<usize>, least_score: f32| {
        comparable_lines(edit, hunks, tokens, expected)
            .into_iter()
            .map(|old| ScoredLine { line: old[0].line, score: likeness(tokens, old, focus) })
            .filter(|old| old.score >= least_score)
            .max_by(|a, b| a.score.total_cmp(&b.score).then(b.line.abs_diff(expected).cmp(&a.line.abs_diff(expected))))
            .map(|old| old.line)
    };
    let in_own_hunk =
        most_alike_in(own_hunk..own_hunk + 1, ALIKE_IN_HUNK).or_else(|| source_of_kept_tokens(edit, line, focus));
    if in_own_hunk.is_some() || !tokens.iter().any(Token::is_name) {
        return in_own_hunk;
    }
    most_alike_in(0..edit.diff.hunks.len(), ALIKE_IN_FILE)
}

/// For a line that was split from others or joined with them, returns the old line that gives it the most. Returns
/// `None` unless most of the line is kept from old ones.
pub fn source_of_kept_tokens(edit: &ExaminedEdit<'_>, line: u32, focus: &[u64]) -> Option<u32> {
    let alignment = edit.alignment_at(line)?;
    let mut whole_weight = 0.0;
    let mut kept_tokens = Vec::new();
    for index in alignment.on_line(line) {
        let score = weight(&alignment.new[index], focus);
        whole_weight += score;
        if let Some(source) = alignment.source[index] {
            kept_tokens.push(ScoredLine { line: alignment.old[source as usize].line, score });
        }
    }
    let total = |tokens: &[ScoredLine]| tokens.iter().map(|token| token.score).sum::<f32>();
    // The runs are reversed so that the first line wins a tie.
    let heaviest = kept_tokens.chunk_by(|a, b| a.line == b.line).rev().max_by(|a, b| total(a).total_cmp(&total(b)))?;
    (total(&kept_tokens) >= KEPT_SHARE * whole_weight).then_some(heaviest[0].line)
}

/// For a line that was written anew, returns a line of the code that it replaces. That is the most alike of the removed
/// lines nearby that share a name with it or, when the hunk looks like a rewrite, the one that stood in its place.
pub fn replaced_code(edit: &ExaminedEdit<'_>, line: u32) -> Option<u32> {
    let own_hunk = edit.hunk_index(line)?;
    let hunk = &edit.diff.hunks[own_hunk];
    let alignment = edit.alignment(own_hunk);
    let tokens = compared(&alignment.new[alignment.on_line(line)]);
    let nearby_hunks = own_hunk.saturating_sub(NEARBY_HUNKS)..edit.diff.hunks.len().min(own_hunk + NEARBY_HUNKS + 1);
    let same_height = edit.old_line_at_same_height(line);
    let most_alike = comparable_lines(edit, nearby_hunks, tokens, same_height.unwrap_or(hunk.before.start))
        .into_iter()
        .filter(|old| share_a_name(tokens, old))
        .map(|old| {
            let factor = if hunk.before.contains(&old[0].line) { 1.0 } else { OTHER_HUNK_FACTOR };
            ScoredLine { line: old[0].line, score: likeness(tokens, old, &[]) * factor }
        })
        .filter(|old| old.score >= ALIKE_AFTER_REWRITE)
        .max_by(|a, b| a.score.total_cmp(&b.score));
    match most_alike {
        Some(old) => Some(old.line),
        None if hunk.after.len() <= MAX_GROWTH * hunk.before.len() => {
            nearest_line_with_name(&alignment.old, same_height?)
        }
        None => None,
    }
}

/// Returns the removed line that is most similar by edit distance, which is V-SZZ's rule. The nearest wins a tie.
pub fn most_similar_removed_line(edit: &ExaminedEdit<'_>, line: u32) -> Option<u32> {
    let before = &edit.diff.before;
    let text = edit.diff.after.line(line);
    let mut removed: Vec<u32> = edit.diff.removed_lines().filter(|&old| !is_blank(before.line(old))).collect();
    removed.sort_by_key(|old| Reverse(old.abs_diff(line)));
    let new_length = without_whitespace(text).count() as f64;
    let mut best_line = None;
    let mut best_similarity = V_SZZ_SIMILARITY;
    for old in removed {
        // Lengths alone rule out most lines.
        let old_length = without_whitespace(before.line(old)).count() as f64;
        if old_length.min(new_length) <= V_SZZ_SIMILARITY * old_length.max(new_length) {
            continue;
        }
        let similarity = edit_similarity(text, before.line(old));
        if similarity > V_SZZ_SIMILARITY && similarity >= best_similarity {
            best_line = Some(old);
            best_similarity = similarity;
        }
    }
    best_line
}

/// Returns, in order, the tokens of each line that these hunks remove near the line `expected`. When that is too much,
/// only the lines likeliest to match `new_line` are returned, so that a huge edit costs no more for each line.
fn comparable_lines<'a>(
    edit: &'a ExaminedEdit<'_>,
    hunks: Range<usize>,
    new_line: &[Token<'_>],
    expected: u32,
) -> Vec<&'a [Token<'a>]> {
    let removing_hunks = hunks.clone().filter(|&index| !edit.diff.hunks[index].before.is_empty());
    let old_sides = removing_hunks.map(|index| &edit.alignment(index).old);
    if hunks.len() <= FEW_HUNKS && old_sides.clone().map(Vec::len).sum::<usize>() <= TOKEN_BUDGET {
        let lines = old_sides.flat_map(|tokens| token_lines(tokens));
        return lines.filter(|tokens| tokens[0].line.abs_diff(expected) <= FARTHEST_LINE).collect();
    }
    let start = edit.diff.hunks[hunks.start].before.start.max(expected.saturating_sub(FARTHEST_LINE));
    let end = edit.diff.hunks[hunks.end - 1].before.end.min(expected + FARTHEST_LINE + 1).max(start);
    let chosen = edit.removed_index().choose(start..end, expected, new_line);
    chosen.map(|line| &edit.alignment(line.hunk_index).old[line.tokens.clone()]).collect()
}

/// Returns the line nearest to `line` on which one of the tokens is a name.
fn nearest_line_with_name(tokens: &[Token<'_>], line: u32) -> Option<u32> {
    let (above, below) = tokens.split_at(tokens.partition_point(|token| token.line < line));
    let name_above = above.iter().rev().take(FARTHEST_NAME).find(|token| token.is_name());
    let name_below = below.iter().take(FARTHEST_NAME).find(|token| token.is_name());
    name_above.into_iter().chain(name_below).map(|token| token.line).min_by_key(|other| other.abs_diff(line))
}

fn share_a_name(new: &[Token<'_>], old: &[Token<'_>]) -> bool {
    compared(old).iter().any(|name| name.is_name() && new.iter().any(|token| token.hash == name.hash))
}

/// Returns how alike two lines are, from 0 to 1. It is Dice's coefficient over their weighted tokens.
fn likeness(new: &[Token<'_>], old: &[Token<'_>], focus: &[u64]) -> f32 {
    let new = compared(new);
    let old = compared(old);
    // Bit `n` is set once `old[n]` has been matched, so that no token is matched twice.
    let mut matched = 0u128;
    let mut shared_weight = 0.0;
    for token in new {
        if let Some(index) = (0..old.len()).find(|&index| old[index].hash == token.hash && matched >> index & 1 == 0) {
            matched |= 1 << index;
            shared_weight += weight(token, focus);
        }
    }
    let total = |tokens: &[Token<'_>]| tokens.iter().map(|token| weight(token, focus)).sum::<f32>();
    if shared_weight == 0.0 { 0.0 } else { 2.0 * shared_weight / (total(new) + total(old)) }
}

/// Returns as much of a line as is compared.
fn compared<'a, 'text>(tokens: &'a [Token<'text>]) -> &'a [Token<'text>] {
    &tokens[..tokens.len().min(COMPARED_TOKENS)]
}

/// Returns how much a token says about which line this is. `focus` must be sorted.
fn weight(token: &Token<'_>, focus: &[u64]) -> f32 {
    let plain = if token.is_name() {
        NAME_WEIGHT
    } else if token.is_punctuation() {
        PUNCTUATION_WEIGHT
    } else {
        OTHER_WEIGHT
    };
    if focus.binary_search(&token.hash).is_ok() { FOCUS_FACTOR * plain } else { plain }
}
