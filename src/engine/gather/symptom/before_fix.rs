//! Makes a symptom out of a real fix, so that `-L` can be measured and fitted on bugs whose culprits are known.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::data::{Fix, LineSpan, Options, Subject, Symptom};
use crate::engine::gather::fix::PreparedFix;
use crate::repo::{FileDiff, Repo};

/// Returns the lines that a fix changes, as if it were yet to be written. For a fix that only adds lines, they are the
/// lines between which it adds them. With `whole_functions`, each range grows to the function that holds it.
pub fn symptom_before_fix(repo: &Repo, options: &Options, fix: &Fix, whole_functions: bool) -> Result<Subject> {
    let &parent = fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
    let subject = Subject::Fix(fix.clone());
    let diffs = PreparedFix::new(repo, &subject, parent, options)?.files;
    let edited_files = diffs.iter().filter_map(|diff| Some((diff.change.old.as_ref()?, diff)));
    let only_adds = edited_files.clone().all(|(_, diff)| diff.removed_lines().next().is_none());
    let mut spans = Vec::new();
    for (file, diff) in edited_files {
        for hunk in diff.hunks.iter() {
            let mut lines = if only_adds { with_neighbours(diff, &hunk.before) } else { hunk.before.clone() };
            if lines.is_empty() {
                continue;
            }
            if whole_functions && let Some(function) = repo.function_at(file, lines.start)? {
                lines = function.lines;
            }
            spans.push(LineSpan { file: file.clone(), lines });
        }
    }
    Ok(Subject::Lines(Symptom::new(parent, spans)))
}

/// Returns the old lines together with the line above them and the line below.
fn with_neighbours(diff: &FileDiff, lines: &Range<u32>) -> Range<u32> {
    lines.start.saturating_sub(1)..diff.before.len().min(lines.end + 1)
}
