//! The diffs that stand in for a fix when a bug has none yet.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::data::{Change, LineSpan, Options, Path, Symptom};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, merged};

/// Returns, for each file of the symptom that the pathspec matches, a diff that would delete the symptom's lines.
pub fn as_deletions(repo: &Repo, options: &Options, symptom: &Symptom) -> Result<Vec<FileDiff>> {
    let mut spans_by_path: BTreeMap<&Path, Vec<&LineSpan>> = BTreeMap::new();
    for span in symptom.spans.iter().filter(|span| options.pathspec.matches(&span.file.path)) {
        spans_by_path.entry(&span.file.path).or_default().push(span);
    }
    spans_by_path.values().map(|spans| deletion_of(repo, spans)).collect()
}

/// Returns a diff that deletes these spans, which all lie in one file.
fn deletion_of(repo: &Repo, spans: &[&LineSpan]) -> Result<FileDiff> {
    let file = Some(spans[0].file.clone());
    let ranges = merged(spans.iter().map(|span| span.lines.clone()).collect());
    let hunks = ranges.into_iter().map(|lines| Hunk { after: lines.start..lines.start, before: lines }).collect();
    Ok(FileDiff { hunks, ..repo.file_diff(&Change { old: file.clone(), new: file })? })
}
