//! `--suggest-ignore-revs`: formatting commits that a batch stepped past, ready for `.git-blame-ignore-revs`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::{Record, Report};
use crate::base::error::Result;
use crate::data::{Commit, Id, SkipReason};
use crate::render::{DateFormat, counted, printable, put};
use crate::repo::Repo;
use crate::text::syntax::Token;

/// For each commit met: it, and the fixes that met it; `None` when it does more than format.
#[derive(Default)]
pub struct Suggestions(BTreeMap<Id, Option<(Arc<Commit>, usize)>>);

impl Report for Suggestions {
    fn write_item(&mut self, record: &Record<'_>, _out: &mut String) -> Result<()> {
        let Some(repo) = record.repo else { return Ok(()) };
        let steps = record.analysis.trails.iter().flat_map(|trail| &trail.steps);
        let formatting = steps.filter(|step| {
            matches!(
                step.skipped,
                Some(SkipReason::Whitespace | SkipReason::Comment | SkipReason::Encoding | SkipReason::Reformat)
            )
        });
        for id in formatting.map(|step| step.commit()).collect::<std::collections::BTreeSet<_>>() {
            let met = match self.0.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(only_formats(repo, id)?.then_some((repo.commit(id)?, 0))),
            };
            met.iter_mut().for_each(|(_, fixes)| *fixes += 1);
        }
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        let mut found: Vec<_> = self.0.values().flatten().collect();
        found.sort_by_key(|(_, fixes)| std::cmp::Reverse(*fixes));
        for (index, (commit, fixes)) in found.into_iter().enumerate() {
            let date =
                commit.author.time.map(|time| format!("{}; ", DateFormat::short().show(time))).unwrap_or_default();
            let gap = if index > 0 { "\n" } else { "" };
            put!(
                out,
                "{gap}# {} ({date}stepped past for {})\n{}",
                printable(&commit.subject()),
                counted(*fixes, "fix", "fixes"),
                commit.id
            );
        }
        Ok(())
    }
}

/// Listing a commit hides all of it from blame, so none of it may change more than layout, comments and punctuation.
fn only_formats(repo: &Repo, id: Id) -> Result<bool> {
    for change in repo.patch(id)?.changes {
        let diff = repo.file_diff(&change)?;
        let substance = |tokens: Vec<Token<'_>>| {
            tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.hash).collect::<Vec<_>>()
        };
        if diff.opaque().is_some()
            || substance(diff.old_tokens(&(0..diff.before.len()))) != substance(diff.new_tokens(&(0..diff.after.len())))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
