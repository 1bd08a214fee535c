//! Anchors that come from the diff alone: the lines that a fix removes, and those around what it adds.

use super::fix_hunk::{HunkToAnchor, hunks_of};
use crate::data::{Anchor, AnchorKind};
use crate::engine::gather::fix::PreparedFix;
use crate::text::lines::indent;
use crate::text::syntax::{Token, TokenAlignment, code_lines, token_lines};

/// The code around an insertion is looked for within this many lines of it.
const CONTEXT_REACH: u32 = 40;

/// Returns an anchor for every line that the fix removes.
pub fn removed_lines(fix: &PreparedFix<'_>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for fix_hunk in hunks_of(fix) {
        anchors.extend(fix_hunk.hunk.before.clone().map(|line| fix_hunk.anchor(AnchorKind::Removed, line)));
    }
    anchors
}

/// Returns an anchor for every removed line that is neither blank nor a comment.
pub fn removed_code(fix: &PreparedFix<'_>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for fix_hunk in hunks_of(fix) {
        let lines = code_lines(fix_hunk.file.language, &fix_hunk.file.before, fix_hunk.hunk.before.clone());
        anchors.extend(lines.into_iter().map(|line| fix_hunk.anchor(AnchorKind::Removed, line)));
    }
    anchors
}

/// Returns an anchor for every removed line whose code the fix really changes. Its focus is the tokens that the fix
/// takes away.
pub fn changed_code(fix: &PreparedFix<'_>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for fix_hunk in hunks_of(fix) {
        let undoing = fix_hunk.undoing();
        let keeps_every_token = adds_no_token(&undoing) && undoing.source.iter().all(Option::is_some);
        // Where indentation is syntax, a hunk that changes nothing else must mean its change of indentation.
        let indentation_counts = fix_hunk.file.language.indented && keeps_every_token;
        for tokens in token_lines(&undoing.new) {
            let line = tokens[0].line;
            let is_changed = match undoing.repeated_by(line) {
                Some(repeated) => indentation_counts && is_reindented(&fix_hunk, line, repeated[0].line),
                None => true,
            };
            if is_changed {
                anchors.push(fix_hunk.anchor_with_focus(AnchorKind::Removed, line, tokens_taken_away(&undoing, line)));
            }
        }
    }
    anchors
}

/// Returns the anchors of a fix of layout alone: the lines that it replaces or, if none, the line above each insertion.
pub fn layout(fix: &PreparedFix<'_>) -> Vec<Anchor> {
    let mut anchors = removed_lines(fix);
    if anchors.is_empty() {
        for fix_hunk in hunks_of(fix) {
            let line_above = fix_hunk.hunk.before.start.saturating_sub(1);
            if line_above < fix_hunk.file.before.len() {
                anchors.push(fix_hunk.anchor(AnchorKind::Context, line_above));
            }
        }
    }
    anchors
}

/// Returns anchors for the nearest `lines_each_side` lines of code above and below each hunk that adds code.
pub fn context(fix: &PreparedFix<'_>, lines_each_side: usize) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for fix_hunk in hunks_of(fix) {
        let undoing = fix_hunk.undoing();
        if adds_no_token(&undoing) {
            continue;
        }
        let removed = &fix_hunk.hunk.before;
        let above =
            meaningful_lines(&fix_hunk.file.old_tokens(&(removed.start.saturating_sub(CONTEXT_REACH)..removed.start)));
        // Lines that the fix only wraps or re-indents come first among those below.
        let wrapped = meaningful_lines(&undoing.new).into_iter().filter(|&line| undoing.repeated_by(line).is_some());
        let below =
            wrapped.chain(meaningful_lines(&fix_hunk.file.old_tokens(&(removed.end..removed.end + CONTEXT_REACH))));
        let lines = above.into_iter().rev().take(lines_each_side).chain(below.take(lines_each_side));
        anchors.extend(lines.map(|line| fix_hunk.anchor(AnchorKind::Context, line)));
    }
    anchors
}

/// Tells whether every token of the fixed hunk was there before, so that undoing the fix would lose none.
fn adds_no_token(undoing: &TokenAlignment<'_>) -> bool {
    undoing.survives.iter().all(|&survives| survives)
}

fn is_reindented(fix_hunk: &HunkToAnchor<'_>, old_line: u32, new_line: u32) -> bool {
    indent(fix_hunk.file.before.line(old_line)) != indent(fix_hunk.file.after.line(new_line))
}

/// Returns the sorted hashes of the tokens, other than punctuation, that the fix takes away from a line.
fn tokens_taken_away(undoing: &TokenAlignment<'_>, line: u32) -> Vec<u64> {
    let taken = undoing.on_line(line).filter(|&index| undoing.source[index].is_none()).map(|index| &undoing.new[index]);
    let mut hashes: Vec<u64> = taken.filter(|token| !token.is_punctuation()).map(|token| token.hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Returns the lines that hold more than punctuation and the words that only end a block.
fn meaningful_lines(tokens: &[Token<'_>]) -> Vec<u32> {
    let is_meaningful =
        |token: &&Token<'_>| !token.is_punctuation() && !matches!(token.text, b"else" | b"end" | b"#" | b"endif");
    let mut lines: Vec<u32> = tokens.iter().filter(is_meaningful).map(|token| token.line).collect();
    lines.dedup();
    lines
}
