//! Judging one commit's touch on one line, cheapest explanation first.

use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::{Follow, Moves, Rules};
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion, SkipReason, TrailStep};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Mapped, Whitespace, beyond_encoding, line_key, map_back};
use crate::text::syntax::lex;

/// Where a line came from when the commit did not change its meaning.
pub struct Harmless {
    pub reason: SkipReason,
    pub spot: FileLine,
    /// Token hashes that a rename turned from the first into the second.
    pub renamed: Vec<(u64, u64)>,
    /// The line moved with its function, of which other lines changed.
    pub edited_around: bool,
}

impl Harmless {
    pub fn new(reason: SkipReason, spot: FileLine) -> Self {
        Self { reason, spot, renamed: Vec::new(), edited_around: false }
    }
}

/// Fills in `step`, settles the `focus` tokens that this commit wrote, and returns the line's earlier form.
pub fn judge(
    edit: &Edit<'_>,
    revision: &Revision,
    rules: &Rules<'_>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<Option<FileLine>> {
    let line = step.spot.line;
    if rules.follow == Follow::SimilarLines {
        return Ok(edit.most_similar_removed_line(line).and_then(|line| edit.old_spot(line)));
    }
    let excluded = exclusion(edit, rules)?;
    let mut harmless = edit.harmless_origin(rules, line, focus)?;
    for parent in revision.parents.iter().skip(1) {
        if harmless.is_none() {
            harmless = kept_from(edit.repo, parent, &step.spot, Whitespace::Ignored)?
                .map(|spot| Harmless::new(SkipReason::Whitespace, spot));
        }
    }
    if harmless.is_none() && rules.restorations {
        harmless = edit.restored_from(&step.spot)?.map(|spot| Harmless::new(SkipReason::Restored, spot));
    }
    if let Some(Harmless { reason, spot, renamed, edited_around }) = harmless {
        for token in focus.iter_mut() {
            *token = renamed.iter().find(|(_, new)| new == token).map_or(*token, |(old, _)| *old);
        }
        focus.sort_unstable();
        let listed = excluded.filter(|&reason| reason == SkipReason::IgnoreRevs);
        (step.skipped, step.novelty, step.edited_around) = (listed.or(Some(reason)), 0.0, edited_around);
        return Ok(Some(spot));
    }
    if excluded.is_none() && rules.follow == Follow::No {
        return Ok(None);
    }
    let mut earlier = edit.counterpart(line, focus).and_then(|line| edit.old_spot(line));
    if earlier.is_none() && rules.moves != Moves::Off {
        earlier = edit.rewritten_from(line, rules.moves)?;
    }
    if let Some(reason) = excluded {
        // What a listed commit really changed stays with it. The other exclusions are absolute.
        let absolute = reason != SkipReason::IgnoreRevs;
        earlier = earlier.or_else(|| edit.old_spot(edit.line_in_same_place(line, absolute)?));
        if !absolute && edit.inserts(line)? {
            earlier = None;
        }
        if absolute || (earlier.is_some() && !wrote_the_fault(edit, earlier.as_ref(), step, focus)?) {
            step.skipped = Some(reason);
            return Ok(earlier);
        }
    }
    credit_tokens(edit, earlier.as_ref(), step, focus)?;
    if let Some(earlier) = earlier.as_ref().filter(|_| rules.refactorings && step.novelty == 0.0) {
        step.nesting = edit.nesting_change(line, earlier)?;
    }
    if earlier.is_none() && rules.rewrites {
        earlier = edit.replaced_code(line).and_then(|line| edit.old_spot(line));
        step.rewrote = earlier.is_some();
    }
    Ok(earlier)
}

/// Whether every token that the fix changes is this commit's work, and not by a refactoring.
fn wrote_the_fault(edit: &Edit<'_>, earlier: Option<&FileLine>, step: &TrailStep, focus: &[u64]) -> Result<bool> {
    let mut unexplained = focus.to_vec();
    credit_tokens(edit, earlier, &mut step.clone(), &mut unexplained)?;
    Ok(!focus.is_empty() && unexplained.is_empty() && edit.refactored_in_place(step.spot.line, focus)?.is_none())
}

/// The rule that keeps this commit from being the answer, whatever it did.
fn exclusion(edit: &Edit<'_>, rules: &Rules<'_>) -> Result<Option<SkipReason>> {
    let (repo, commit) = (edit.repo, edit.version.commit);
    let authored = || Ok::<_, crate::base::error::Error>(repo.commit(commit)?.author.seconds());
    // A boundary commit stands for all the history behind it, so nothing about it can rule that out.
    Ok(if repo.is_shallow_boundary(commit) {
        None
    } else if rules.reported.is_some() && authored()? > rules.reported {
        Some(SkipReason::AfterReport)
    } else if rules.ignore_revs.is_some_and(|listed| listed.contains(&commit)) {
        Some(SkipReason::IgnoreRevs)
    } else if rules.merges && repo.parents(commit)?.len() > 1 {
        Some(SkipReason::Merge)
    } else if let Some(most) = rules.most_files
        && repo.changes(commit)?.len() > most
        && (repo.changes(commit)?.len() > 2 * most || repo.patch(commit)?.changes.len() > most)
    {
        Some(SkipReason::LargeCommit)
    } else {
        None
    })
}

impl Edit<'_> {
    pub fn harmless_origin(&self, rules: &Rules<'_>, line: u32, focus: &[u64]) -> Result<Option<Harmless>> {
        if let Some(found) = self.same_text(rules, line)? {
            let judged = !rules.refactorings
                || found.reason == SkipReason::Encoding
                || self.keeps_meaning_of_whitespace(line, &found.spot)?;
            return Ok(judged.then_some(found));
        }
        if rules.refactorings
            && let Some(found) = self.refactored_in_place(line, focus)?
        {
            return Ok((self.nesting_change(line, &found.spot)? == 0).then_some(found));
        }
        if rules.refactorings
            && let Some(found) = self.passed_through_call(line)
        {
            return Ok(Some(found));
        }
        if rules.moves == Moves::Off { Ok(None) } else { self.moved_from(line, rules) }
    }

    /// Whether the line replaces nothing, once whitespace is left out.
    fn inserts(&self, line: u32) -> Result<bool> {
        // Formatters add braces.
        let has_words = self.diff.after.line(line).iter().any(u8::is_ascii_alphanumeric);
        let Some(old) = self.diff.change.old.as_ref().filter(|_| has_words) else { return Ok(false) };
        let hunks = self.repo.hunks(old.blob, self.version.blob, Whitespace::Ignored)?.unwrap_or_default();
        // A line that was only reordered goes from some other hunk.
        let is_inserted = hunks.iter().any(|hunk| hunk.after.contains(&line) && hunk.before.is_empty());
        let mut removed = hunks.iter().flat_map(|hunk| hunk.before.clone());
        Ok(is_inserted
            && !removed.any(|old| line_key(self.diff.before.line(old)) == line_key(self.diff.after.line(line))))
    }

    /// The same line but for whitespace, or but for its comment.
    fn same_text(&self, rules: &Rules<'_>, line: u32) -> Result<Option<Harmless>> {
        let (Some(before), Some(index)) = (self.old_spot(0), self.hunk_index(line)) else { return Ok(None) };
        let spot = FileLine { version: self.version.clone(), line };
        if rules.whitespace
            && (!rules.refactorings || self.removes_the_like_of(line))
            && let Some(spot) = kept_from(self.repo, &before.version, &spot, Whitespace::Ignored)?
        {
            return Ok(Some(Harmless::new(SkipReason::Whitespace, spot)));
        }
        if !rules.comments || self.diff.hunks[index].before.is_empty() {
            return Ok(None);
        }
        let reencoded = || beyond_encoding(&self.diff.before, &self.diff.after, Whitespace::Ignored);
        if (line == 0 || !self.diff.after.line(line).is_ascii())
            && let Some(hunks) = self.reencoded.get_or_init(reencoded)
            && let Mapped::Kept(line) = map_back(hunks, line)
        {
            return Ok(Some(Harmless::new(SkipReason::Encoding, FileLine { line, ..before })));
        }
        let alignment = self.alignment(index);
        let whole_line = alignment.repeated_by(line).filter(|tokens| {
            let old_line = tokens[0].line;
            let on_old_line = alignment.old.partition_point(|token| token.line <= old_line)
                - alignment.old.partition_point(|token| token.line < old_line);
            tokens[tokens.len() - 1].line == old_line && on_old_line == tokens.len()
        });
        Ok(whole_line.map(|tokens| Harmless::new(SkipReason::Comment, FileLine { line: tokens[0].line, ..before })))
    }
}

/// The line of `earlier` that a diff pairs with `spot`.
pub fn kept_from(
    repo: &Repo,
    earlier: &FileVersion,
    spot: &FileLine,
    whitespace: Whitespace,
) -> Result<Option<FileLine>> {
    let hunks = repo.hunks(earlier.blob, spot.version.blob, whitespace)?;
    Ok(match hunks.as_deref().map(|hunks| map_back(hunks, spot.line)) {
        Some(Mapped::Kept(line)) => Some(FileLine { version: earlier.clone(), line }),
        _ => None,
    })
}

/// Works out which of the line's tokens this commit wrote.
fn credit_tokens(
    edit: &Edit<'_>,
    earlier: Option<&FileLine>,
    step: &mut TrailStep,
    focus: &mut Vec<u64>,
) -> Result<()> {
    let (Some(earlier), Some((_, alignment))) = (earlier, edit.hunk_at(step.spot.line)) else {
        step.introduced = std::mem::take(focus);
        return Ok(());
    };
    let text = edit.repo.text(earlier.version.blob)?;
    let old_tokens = lex(edit.diff.language, &text, earlier.line..earlier.line + 1);
    let mut unclaimed: FxHashMap<u64, usize> = FxHashMap::default();
    old_tokens.iter().for_each(|token| *unclaimed.entry(token.hash).or_default() += 1);
    let (mut total, mut written) = (0, Vec::new());
    for at in alignment.on_line(step.spot.line).filter(|&at| !alignment.new[at].is_punctuation()) {
        let token = alignment.new[at].hash;
        let on_earlier_line = unclaimed.get_mut(&token).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        let reflowed =
            alignment.source[at].is_some_and(|from| alignment.old[from as usize].line.abs_diff(earlier.line) <= 2);
        total += 1;
        if !on_earlier_line && !reflowed {
            written.push(token);
        }
    }
    step.novelty = written.len() as f32 / total.max(1) as f32;
    written.sort_unstable();
    step.introduced = focus.extract_if(.., |token| written.binary_search(token).is_ok()).collect();
    Ok(())
}
