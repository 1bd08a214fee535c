//! Sentences about where in a file a commit made its changes.

use super::fix_lines::{added_tokens, removed_tokens};
use super::quote::quoted;
use super::writer::SentenceWriter;
use crate::engine::gather::evidence::fact::CandidateEdit;
use crate::text::syntax::{Token, function_at, is_condition, line_hash, token_lines};

/// This many of a commit's hunks, from the nearest to the fix, are searched for one in the fixed function.
const NEAREST_HUNKS: usize = 4;

/// Says that the commit added, deleted, renamed or changed the file.
pub fn changed_file(edit: &CandidateEdit) -> String {
    let path = edit.change.path();
    match (&edit.change.old, &edit.change.new) {
        (None, _) => format!("added {path}"),
        (_, None) => format!("deleted {path}"),
        (Some(old), Some(new)) if old.path != new.path => format!("renamed {} to {}", old.path, new.path),
        _ => format!("changed {path}"),
    }
}

impl SentenceWriter<'_> {
    /// Says that the commit changed the fixed function, or else code near the fix, or else only the file.
    pub fn near_the_fix(&self, edit: &CandidateEdit) -> Option<String> {
        if edit.change.old.is_none() {
            return Some(changed_file(edit));
        }
        let diff = self.fix.repo.file_diff(&edit.change).ok()?;
        let fixed_function = self.function_edited(edit).map(|(name, _)| name);
        for hunk in edit.hunks_by_nearness(&diff).into_iter().take(NEAREST_HUNKS) {
            let old = removed_tokens(&diff, hunk);
            let new = added_tokens(&diff, hunk);
            let (line, text) = if let Some(added) = line_missing_from(&new, &old) {
                (added, &diff.after)
            } else if let Some(removed) = line_missing_from(&old, &new) {
                (removed, &diff.before)
            } else {
                continue;
            };
            let verb = verb_for_hunk(&old, &new);
            if let Some(name) = fixed_function
                && function_at(diff.language, text, line[0].line).is_some_and(|function| function.name == name)
            {
                let object = if is_condition(line) { "a condition" } else { "code" };
                return Some(format!("{verb} {object} in {}", quoted(name)));
            }
            if edit.is_beside_the_fix(hunk) {
                return Some(format!("{verb} code near the fix"));
            }
        }
        Some(changed_file(edit))
    }
}

/// Returns a line of one side of a hunk that the other side lacks: the last such condition, or else the last such line.
fn line_missing_from<'t, 'a>(side: &'t [Token<'a>], other_side: &[Token<'_>]) -> Option<&'t [Token<'a>]> {
    let other_lines: Vec<u32> = token_lines(other_side).map(line_hash).collect();
    token_lines(side).filter(|line| !other_lines.contains(&line_hash(line))).max_by_key(|line| is_condition(line))
}

fn verb_for_hunk(old: &[Token<'_>], new: &[Token<'_>]) -> &'static str {
    if old.is_empty() {
        "added"
    } else if new.is_empty() {
        "removed"
    } else {
        "changed"
    }
}
