//! `--suggest-ignore-revs`: lists the formatting commits that a batch stepped past, ready for `.git-blame-ignore-revs`.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::item::ReportItem;
use super::writer::ReportWriter;
use crate::base::error::Result;
use crate::data::{Analysis, Commit, Id, SkipReason};
use crate::render::{DateFormat, counted, printable, put};
use crate::repo::Repo;
use crate::text::syntax::Token;

/// Collects the formatting commits on the trails of each fix, and lists them at the end with the most frequent first.
#[derive(Default)]
pub struct IgnoreRevsWriter {
    /// Holds every commit that was checked. The value is `None` for one that turned out to do more than format.
    checked: BTreeMap<Id, Option<FormattingCommit>>,
}

/// A commit that changes only the form of the code.
struct FormattingCommit {
    commit: Arc<Commit>,
    /// Counts the fixes whose trails stepped past the commit.
    fix_count: usize,
}

impl ReportWriter for IgnoreRevsWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, _out: &mut String) -> Result<()> {
        let Some(repo) = item.repo else { return Ok(()) };
        for id in skipped_as_formatting(item.analysis) {
            let checked = match self.checked.entry(id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(FormattingCommit::check(repo, id)?),
            };
            if let Some(formatting) = checked {
                formatting.fix_count += 1;
            }
        }
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        let mut suggestions: Vec<&FormattingCommit> = self.checked.values().flatten().collect();
        suggestions.sort_by_key(|suggestion| Reverse(suggestion.fix_count));
        for (index, FormattingCommit { commit, fix_count }) in suggestions.into_iter().enumerate() {
            if index > 0 {
                put!(out);
            }
            let date = commit.author.time.map(|time| format!("{}; ", DateFormat::short().show(time)));
            let fixes = counted(*fix_count, "fix", "fixes");
            put!(out, "# {} ({}stepped past for {fixes})", printable(&commit.subject_line()), date.unwrap_or_default());
            put!(out, "{}", commit.id);
        }
        Ok(())
    }
}

impl FormattingCommit {
    /// Returns the commit if no part of it changes more than layout, comments and punctuation. The whole commit is
    /// checked, since listing it would hide all of it from blame.
    fn check(repo: &Repo, id: Id) -> Result<Option<Self>> {
        for change in repo.patch(id)?.changes {
            let diff = repo.file_diff(&change)?;
            if diff.opaque().is_some() {
                return Ok(None);
            }
            let before = hashes_without_punctuation(&diff.old_tokens(&(0..diff.before.len())));
            let after = hashes_without_punctuation(&diff.new_tokens(&(0..diff.after.len())));
            if before != after {
                return Ok(None);
            }
        }
        Ok(Some(Self { commit: repo.commit(id)?, fix_count: 0 }))
    }
}

/// Returns the commits that some trail stepped past because they changed only the form of its line.
fn skipped_as_formatting(analysis: &Analysis) -> BTreeSet<Id> {
    use SkipReason::{Comment, Encoding, Reformat, Whitespace};
    let steps = analysis.trails.iter().flat_map(|trail| &trail.steps);
    let formatting = steps.filter(|step| matches!(step.skipped, Some(Whitespace | Comment | Encoding | Reformat)));
    formatting.map(|step| step.commit()).collect()
}

fn hashes_without_punctuation(tokens: &[Token<'_>]) -> Vec<u64> {
    tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.hash).collect()
}
