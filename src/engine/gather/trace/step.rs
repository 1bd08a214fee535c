//! Judging one step of a trail: whether the commit answers for the line, and which older line the trail goes on from.

use rustc_hash::FxHashMap;

use super::edit::ExaminedEdit;
use super::equivalence::equivalent_line;
use super::equivalent_line::{EquivalentLine, TokenRename, unchanged_in};
use super::nesting::nesting_change;
use super::rules::{FollowEdits, MoveDetection, TraceRules};
use super::{counterpart, moves, refactoring, restored};
use crate::base::error::Result;
use crate::data::{FileLine, Id, SkipReason, TrailStep};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Whitespace, line_key};
use crate::text::syntax::lex;

/// A token that comes from this many lines away from the line's earlier form was only reflowed, not written.
const REFLOW_LINES: u32 = 2;

/// Fills in what the commit did to the line of `step`, and takes the tokens that it wrote out of `focus`. Returns the
/// line's earlier form, or `None` when it has none or the rules don't ask for it.
pub fn judge(
    edit: &ExaminedEdit<'_>,
    revision: &Revision,
    rules: &TraceRules<'_>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<Option<FileLine>> {
    let line = step.place.line;
    if rules.follow == FollowEdits::SimilarLines {
        return Ok(counterpart::most_similar_removed_line(edit, line).and_then(|old| edit.old_line(old)));
    }
    let exclusion = exclusion_of(edit.repo, edit.version.commit, rules)?;
    if let Some(equivalent) = equivalent_in_history(edit, revision, rules, &step.place, focus)? {
        undo_renames(focus, &equivalent.renames);
        let is_listed = exclusion == Some(SkipReason::IgnoreRevs);
        step.skipped = Some(if is_listed { SkipReason::IgnoreRevs } else { equivalent.reason });
        step.novelty = 0.0;
        step.edited_around = equivalent.edited_around;
        return Ok(Some(equivalent.old));
    }
    if exclusion.is_none() && rules.follow == FollowEdits::No {
        return Ok(None);
    }
    let earlier = earlier_form(edit, rules, line, focus)?;
    match exclusion {
        None => judge_real_edit(edit, rules, earlier, step, focus),
        Some(SkipReason::IgnoreRevs) => judge_listed_commit(edit, rules, earlier, step, focus),
        // The other exclusions hold whatever the commit did.
        Some(reason) => {
            step.skipped = Some(reason);
            Ok(earlier.or_else(|| edit.old_line(edit.old_line_at_same_height(line)?)))
        }
    }
}

/// Returns the rule that keeps this commit from being the answer, without looking at what it did to the line.
fn exclusion_of(repo: &Repo, commit: Id, rules: &TraceRules<'_>) -> Result<Option<SkipReason>> {
    // A boundary commit stands for all the history behind it, so nothing about it can rule that out.
    Ok(if repo.is_shallow_boundary(commit) {
        None
    } else if rules.reported.is_some() && repo.commit(commit)?.author.seconds() > rules.reported {
        Some(SkipReason::AfterReport)
    } else if rules.ignore_revs.is_some_and(|listed| listed.contains(&commit)) {
        Some(SkipReason::IgnoreRevs)
    } else if rules.skip_merges && repo.parents(commit)?.len() > 1 {
        Some(SkipReason::Merge)
    } else if let Some(most_files) = rules.most_files
        && changes_more_files_than(repo, commit, most_files)?
    {
        Some(SkipReason::LargeCommit)
    } else {
        None
    })
}

fn changes_more_files_than(repo: &Repo, commit: Id, most_files: usize) -> Result<bool> {
    // A renamed file counts twice until its two paths are paired. Pairing is slow, so it is done only when it decides.
    let paths = repo.changes(commit)?.len();
    Ok(paths > most_files && (paths > 2 * most_files || repo.patch(commit)?.changes.len() > most_files))
}

/// Returns an older line with the same meaning: in the first parent, in another parent of a merge, or from before the
/// line was taken away and brought back.
fn equivalent_in_history(
    edit: &ExaminedEdit<'_>,
    revision: &Revision,
    rules: &TraceRules<'_>,
    new_line: &FileLine,
    focus: &[u64],
) -> Result<Option<EquivalentLine>> {
    if let Some(equivalent) = equivalent_line(edit, rules, new_line.line, focus)? {
        return Ok(Some(equivalent));
    }
    for parent in revision.parents.iter().skip(1) {
        if let Some(old) = unchanged_in(edit.repo, parent, new_line, Whitespace::Ignored)? {
            return Ok(Some(EquivalentLine::new(SkipReason::Whitespace, old)));
        }
    }
    if !rules.skip_restorations {
        return Ok(None);
    }
    Ok(restored::restored_from(edit, new_line)?.map(|old| EquivalentLine::new(SkipReason::Restored, old)))
}

/// Gives the focus tokens the names that they had before the commit, and keeps them sorted.
fn undo_renames(focus: &mut [u64], renames: &[TokenRename]) {
    for token in focus.iter_mut() {
        if let Some(rename) = renames.iter().find(|rename| rename.new == *token) {
            *token = rename.old;
        }
    }
    focus.sort_unstable();
}

/// Returns the line of which this one is an edited form, in the same file or in another that the commit changes.
fn earlier_form(edit: &ExaminedEdit<'_>, rules: &TraceRules<'_>, line: u32, focus: &[u64]) -> Result<Option<FileLine>> {
    let in_same_file = counterpart::counterpart(edit, line, focus).and_then(|old| edit.old_line(old));
    if in_same_file.is_some() || rules.moves == MoveDetection::Off {
        return Ok(in_same_file);
    }
    moves::taken_from_other_file(edit, line, rules.moves)
}

/// Judges a commit that is listed to be ignored. What such a commit really wrote stays with it: a line that it
/// inserts, or the very tokens that the fix changes.
fn judge_listed_commit(
    edit: &ExaminedEdit<'_>,
    rules: &TraceRules<'_>,
    earlier: Option<FileLine>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<Option<FileLine>> {
    let line = step.place.line;
    if is_pure_insertion(edit, line)? {
        return judge_real_edit(edit, rules, None, step, focus);
    }
    let earlier = earlier.or_else(|| edit.old_line(edit.old_line_opposite(line)?));
    if earlier.is_none() || wrote_all_focus_tokens(edit, earlier.as_ref(), step, focus)? {
        return judge_real_edit(edit, rules, earlier, step, focus);
    }
    step.skipped = Some(SkipReason::IgnoreRevs);
    Ok(earlier)
}

/// Records what a commit that answers for the line did to it, and returns the line that the trail may go on from.
fn judge_real_edit(
    edit: &ExaminedEdit<'_>,
    rules: &TraceRules<'_>,
    earlier: Option<FileLine>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<Option<FileLine>> {
    let line = step.place.line;
    credit_tokens(edit, earlier.as_ref(), step, focus)?;
    match &earlier {
        Some(old) if rules.skip_refactorings && step.novelty == 0.0 => step.nesting = nesting_change(edit, line, old)?,
        None if rules.follow_rewrites => {
            let replaced = counterpart::replaced_code(edit, line).and_then(|old| edit.old_line(old));
            step.rewrote = replaced.is_some();
            return Ok(replaced);
        }
        _ => {}
    }
    Ok(earlier)
}

/// Tells whether the line replaces nothing, once whitespace is left out.
fn is_pure_insertion(edit: &ExaminedEdit<'_>, line: u32) -> Result<bool> {
    let text = edit.diff.after.line(line);
    // A line with no letter or digit does not count, since formatters add braces.
    if !text.iter().any(u8::is_ascii_alphanumeric) {
        return Ok(false);
    }
    let Some(old_file) = &edit.diff.change.old else { return Ok(false) };
    let hunks = edit.repo.hunks(old_file.blob, edit.version.blob, Whitespace::Ignored)?.unwrap_or_default();
    let is_inserted = hunks.iter().any(|hunk| hunk.after.contains(&line) && hunk.before.is_empty());
    // A line that was only reordered is removed by some other hunk.
    let mut removed = hunks.iter().flat_map(|hunk| hunk.before.clone());
    Ok(is_inserted && !removed.any(|old| line_key(edit.diff.before.line(old)) == line_key(text)))
}

/// Tells whether every token that the fix changes is this commit's work, and not the result of a refactoring.
fn wrote_all_focus_tokens(
    edit: &ExaminedEdit<'_>,
    earlier: Option<&FileLine>,
    step: &TrailStep,
    focus: &[u64],
) -> Result<bool> {
    let mut unexplained = focus.to_vec();
    credit_tokens(edit, earlier, &mut step.clone(), &mut unexplained)?;
    Ok(!focus.is_empty()
        && unexplained.is_empty()
        && refactoring::refactored_in_place(edit, step.place.line, focus)?.is_none())
}

/// Works out which of the line's tokens this commit wrote. It sets the step's novelty, and moves the focus tokens among
/// them from `focus` to the step.
fn credit_tokens(
    edit: &ExaminedEdit<'_>,
    earlier: Option<&FileLine>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<()> {
    let Some((earlier, alignment)) = earlier.zip(edit.alignment_at(step.place.line)) else {
        // A line with no earlier form is all this commit's work.
        step.introduced = std::mem::take(focus);
        return Ok(());
    };
    let old_text = edit.repo.text(earlier.version.blob)?;
    let mut unmatched_old: FxHashMap<u64, usize> = FxHashMap::default();
    for token in lex(edit.diff.language, &old_text, earlier.line..earlier.line + 1) {
        *unmatched_old.entry(token.hash).or_default() += 1;
    }
    let mut token_count = 0;
    let mut written = Vec::new();
    for index in alignment.on_line(step.place.line).filter(|&index| !alignment.new[index].is_punctuation()) {
        let token = alignment.new[index].hash;
        token_count += 1;
        if let Some(times_left @ 1..) = unmatched_old.get_mut(&token) {
            *times_left -= 1;
            continue;
        }
        let source_line = alignment.source[index].map(|source| alignment.old[source as usize].line);
        if source_line.is_none_or(|source_line| source_line.abs_diff(earlier.line) > REFLOW_LINES) {
            written.push(token);
        }
    }
    step.novelty = written.len() as f32 / token_count.max(1) as f32;
    written.sort_unstable();
    step.introduced = focus.extract_if(.., |token| written.binary_search(token).is_ok()).collect();
    Ok(())
}
