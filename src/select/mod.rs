//! Which commits of a range are fixes.

mod tracker;

use regex::RegexSet;

pub use tracker::{IssueKinds, Issues, Tracker};

use crate::data::{Fix, Options, Role, SelectedBy};
use crate::error::Result;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, edit_similarity, indent};
use crate::text::message::{Claims, is_reapply};
use crate::text::syntax::{Alignment, TokenKind};

/// A keyword on a commit of more source files than this marks a sweep.
const SWEEP_FILES: usize = 30;

pub struct Selector {
    /// Anywhere in the message: a link that closes an issue.
    pub issue: RegexSet,
    /// The rest are tried on the subject.
    pub prefix: RegexSet,
    pub keyword: RegexSet,
    /// Overrules a keyword.
    pub sweep: RegexSet,
    /// Leave out fixes known only by a keyword.
    pub strict: bool,
}

impl Selector {
    /// `is_bug` is what the tracker says of the issues that the commit cites, if it knows any of them.
    pub fn select(
        &self,
        repo: &Repo,
        options: &Options,
        fix: &Fix,
        is_bug: Option<bool>,
    ) -> Result<Option<SelectedBy>> {
        // A merge repeats the messages of its commits, which are scanned themselves.
        if fix.parents.len() > 1 || is_reapply(&fix.message) {
            return Ok(None);
        }
        let (claims, subject) = (Claims::parse(&fix.message), fix.subject());
        let signal = if claims.is_revert() {
            SelectedBy::Revert
        } else if !claims.culprits.is_empty() {
            SelectedBy::Declared
        } else if is_bug == Some(false) {
            return Ok(None);
        } else if is_bug == Some(true) || self.issue.is_match(&fix.message) {
            SelectedBy::Issue
        } else if self.prefix.is_match(&subject) {
            SelectedBy::Prefix
        } else if !self.strict
            && self.keyword.is_match(&subject)
            && !self.sweep.is_match(&subject)
            && changes_source(repo, options, fix)?
        {
            SelectedBy::Keyword
        } else {
            return Ok(None);
        };
        let in_scope = match fix.id {
            Some(id) if !options.pathspec.is_empty() => {
                repo.changes(id)?.iter().any(|change| options.pathspec.matches(change.path()))
            }
            _ => true,
        };
        Ok(in_scope.then_some(signal))
    }
}

/// Whether source changes in more than layout, comments and the spelling of its strings.
fn changes_source(repo: &Repo, options: &Options, fix: &Fix) -> Result<bool> {
    let Some(id) = fix.id else { return Ok(true) };
    let changes = repo.changes(id)?;
    let source: Vec<_> = changes.iter().filter(|change| options.roles.of(change.path()) == Role::Source).collect();
    if source.len() > SWEEP_FILES {
        return Ok(false);
    }
    repo.prefetch_changes(source.iter().copied())?;
    for change in source {
        // A commit that cannot be read is selected, so that its own record reports the cause.
        let Ok(diff) = repo.file_diff(change) else { return Ok(true) };
        for hunk in diff.hunks.iter() {
            let alignment = Alignment::new(diff.old_tokens(&hunk.before), diff.new_tokens(&hunk.after));
            let respelt = alignment.swaps.iter().map(|&(old, new)| (&alignment.old[old], &alignment.new[new])).filter(
                |(old, new)| {
                    let is_word = |text: &[u8]| text.len() > 4 && text.iter().all(u8::is_ascii_alphabetic);
                    old.kind == TokenKind::Quoted
                        && is_word(old.text)
                        && is_word(new.text)
                        && edit_similarity(old.text, new.text) >= 0.7
                },
            );
            let differing = alignment.survives.iter().filter(|kept| !**kept).count()
                + alignment.source.iter().filter(|source| source.is_none()).count();
            if differing > 2 * respelt.count() || (!alignment.old.is_empty() && shifts_indentation(&diff, hunk)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn shifts_indentation(diff: &FileDiff, hunk: &Hunk) -> bool {
    diff.language.indented
        && hunk
            .before
            .clone()
            .zip(hunk.after.clone())
            .any(|(old, new)| indent(diff.before.line(old)) != indent(diff.after.line(new)))
}
