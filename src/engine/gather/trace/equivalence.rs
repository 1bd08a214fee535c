//! Deciding whether a commit kept a line's meaning, by trying each explanation in turn, cheapest first.

use super::edit::ExaminedEdit;
use super::equivalent_line::{EquivalentLine, unchanged_in};
use super::nesting::nesting_change;
use super::rules::{MoveDetection, TraceRules};
use super::{calls, moves, refactoring};
use crate::base::error::Result;
use crate::data::{FileLine, SkipReason};
use crate::text::lines::{MappedLine, Whitespace, beyond_encoding, map_back};
use crate::text::syntax::TokenAlignment;

/// Returns the old line that means the same as `line`, or `None` when the commit really changed it. Only the kinds of
/// change that the rules step past are looked for.
pub fn equivalent_line(
    edit: &ExaminedEdit<'_>,
    rules: &TraceRules<'_>,
    line: u32,
    focus: &[u64],
) -> Result<Option<EquivalentLine>> {
    if let Some(equivalent) = same_text(edit, rules, line)? {
        let keeps_meaning = !rules.skip_refactorings
            || equivalent.reason == SkipReason::Encoding
            || refactoring::keeps_meaning_of_whitespace(edit, line, &equivalent.old)?;
        return Ok(keeps_meaning.then_some(equivalent));
    }
    if rules.skip_refactorings {
        if let Some(equivalent) = refactoring::refactored_in_place(edit, line, focus)? {
            let keeps_nesting = nesting_change(edit, line, &equivalent.old)? == 0;
            return Ok(keeps_nesting.then_some(equivalent));
        }
        if let Some(equivalent) = calls::extracted_or_inlined(edit, line) {
            return Ok(Some(equivalent));
        }
    }
    if rules.moves == MoveDetection::Off { Ok(None) } else { moves::moved_from(edit, line, rules) }
}

/// Returns the old line that is the same but for whitespace, its encoding or its comment.
fn same_text(edit: &ExaminedEdit<'_>, rules: &TraceRules<'_>, line: u32) -> Result<Option<EquivalentLine>> {
    let Some(FileLine { version: old_version, .. }) = edit.old_line(0) else { return Ok(None) };
    let Some(hunk_index) = edit.hunk_index(line) else { return Ok(None) };
    if rules.skip_whitespace && (!rules.skip_refactorings || edit.removes_same_text(line)) {
        let new_line = FileLine { version: edit.version.clone(), line };
        if let Some(old) = unchanged_in(edit.repo, &old_version, &new_line, Whitespace::Ignored)? {
            return Ok(Some(EquivalentLine::new(SkipReason::Whitespace, old)));
        }
    }
    if !rules.skip_comments || edit.diff.hunks[hunk_index].before.is_empty() {
        return Ok(None);
    }
    if let Some(line) = same_but_for_encoding(edit, line) {
        return Ok(Some(EquivalentLine::new(SkipReason::Encoding, FileLine { version: old_version, line })));
    }
    let same_code = same_but_for_comment(edit.alignment(hunk_index), line);
    Ok(same_code.map(|line| EquivalentLine::new(SkipReason::Comment, FileLine { version: old_version, line })))
}

fn same_but_for_encoding(edit: &ExaminedEdit<'_>, line: u32) -> Option<u32> {
    // A new encoding changes no ASCII line but the first, which may gain or lose a byte-order mark.
    if line != 0 && edit.diff.after.line(line).is_ascii() {
        return None;
    }
    let compare = || beyond_encoding(&edit.diff.before, &edit.diff.after, Whitespace::Ignored);
    match map_back(edit.hunks_beyond_encoding.get_or_init(compare).as_ref()?, line) {
        MappedLine::Kept(old_line) => Some(old_line),
        MappedLine::Written(_) => None,
    }
}

/// Returns the old line that has exactly this line's tokens, of which comments are none.
fn same_but_for_comment(alignment: &TokenAlignment<'_>, line: u32) -> Option<u32> {
    let old_tokens = alignment.repeated_by(line)?;
    let old_line = old_tokens[0].line;
    let tokens_on_old_line = alignment.old.partition_point(|token| token.line <= old_line)
        - alignment.old.partition_point(|token| token.line < old_line);
    let is_whole_line = old_tokens[old_tokens.len() - 1].line == old_line && tokens_on_old_line == old_tokens.len();
    is_whole_line.then_some(old_line)
}
