//! The ways in to the line tracer.

use super::edit::ExaminedEdit;
use super::equivalence::equivalent_line;
use super::move_index::MoveIndexCache;
use super::rules::{MoveDetection, TraceRules};
use super::walk::TraceWalk;
use crate::base::error::Result;
use crate::data::{Anchor, Change, FileVersion, Id, Trail};
use crate::repo::{FileDiff, Repo};

/// Follows lines back through history. It holds the cache that all the traces in one repository share.
pub struct Tracer {
    move_indexes: MoveIndexCache,
}

impl Tracer {
    pub fn new() -> Self {
        Self { move_indexes: MoveIndexCache::new() }
    }

    /// Returns one trail for each anchor, in the same order, with no limit on how far back it goes.
    pub fn trace(&self, repo: &Repo, anchors: Vec<Anchor>, rules: &TraceRules<'_>) -> Result<Vec<Trail>> {
        let mut walk = self.start(repo, anchors, rules);
        walk.advance_to(u32::MAX)?;
        Ok(walk.trails)
    }

    /// Returns a walk that has yet to take its first step, for a caller that decides how far it goes.
    pub fn start<'a>(&'a self, repo: &'a Repo, anchors: Vec<Anchor>, rules: &'a TraceRules<'a>) -> TraceWalk<'a> {
        TraceWalk::new(&self.move_indexes, repo, anchors, rules)
    }

    /// Returns the anchors, which all lie in `file`, less those whose lines the fix only refactors.
    pub fn without_refactored(
        &self,
        repo: &Repo,
        fix: Option<Id>,
        file: &FileDiff,
        anchors: &[Anchor],
    ) -> Result<Vec<Anchor>> {
        let Some(first_anchor) = anchors.first() else { return Ok(Vec::new()) };
        let Some(fixed_file) = &file.change.new else { return Ok(anchors.to_vec()) };
        // A refactoring undone is a refactoring, so the fix is judged backwards.
        let before = &first_anchor.place.version;
        let after = FileVersion::of(fix.unwrap_or(before.commit), fixed_file);
        let diff = repo.file_diff(&Change { old: Some(after.file()), new: Some(before.file()) })?;
        let undoing = ExaminedEdit::new(&self.move_indexes, repo, Some(after.commit), before, &diff);
        let rules = TraceRules {
            skip_whitespace: true,
            skip_comments: true,
            skip_refactorings: true,
            moves: MoveDetection::Removed,
            ..TraceRules::default()
        };
        let mut kept = Vec::new();
        for anchor in anchors {
            if equivalent_line(&undoing, &rules, anchor.place.line, &[])?.is_none() {
                kept.push(anchor.clone());
            }
        }
        Ok(kept)
    }
}
