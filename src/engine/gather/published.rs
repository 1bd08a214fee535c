//! The published variants of SZZ, each of which is a choice of anchors and of rules for the tracer.

use rustc_hash::FxHashSet;

use super::fix::PreparedFix;
use super::history::History;
use super::method_output::MethodOutput;
use super::possible_culprits::PossibleCulprits;
use super::trace::{FollowEdits, MoveDetection, TraceRules};
use super::{anchor, blamed};
use crate::base::error::Result;
use crate::data::{Anchor, Commit, PublishedMethod};
use crate::text::lines::is_blank;

/// AG-SZZ, and the variants built on it, never name a commit that changes more files than this.
const LARGE_COMMIT_FILES: usize = 20;

pub fn gather(history: &History, fix: &PreparedFix<'_>, variant: PublishedMethod) -> Result<MethodOutput> {
    let trails = history.tracer.trace(fix.repo, anchors_of(history, fix, variant)?, &rules_of(variant))?;
    // V-SZZ blames the commit that first wrote a line, and the others the one that last changed it.
    let commits = blamed::group(&trails, |trail| match variant {
        PublishedMethod::V => trail.steps.last(),
        _ => trail.owner(),
    });
    let mut in_time = Vec::new();
    let mut too_late = Vec::new();
    for commit in commits {
        let candidate = commit.candidate(fix.repo, trails.len())?;
        if is_committed_after_report(fix, &candidate.commit) {
            too_late.push(candidate.local_id());
        } else {
            in_time.push(candidate);
        }
    }
    Ok(MethodOutput { trails, culprits: PossibleCulprits::Blamed(in_time), too_late, warnings: Vec::new() })
}

fn anchors_of(history: &History, fix: &PreparedFix<'_>, variant: PublishedMethod) -> Result<Vec<Anchor>> {
    Ok(match variant {
        PublishedMethod::B => anchor::removed_lines(fix),
        PublishedMethod::V => anchor::removed_code(fix),
        PublishedMethod::Ra => unrefactored_code(history, fix)?,
        PublishedMethod::Ag | PublishedMethod::Ma | PublishedMethod::R | PublishedMethod::L => {
            removed_but_comments(fix)
        }
    })
}

fn rules_of(variant: PublishedMethod) -> TraceRules<'static> {
    let plain_blame = TraceRules::default();
    let ag_szz = TraceRules { skip_whitespace: true, most_files: Some(LARGE_COMMIT_FILES), ..plain_blame };
    let ma_szz = TraceRules { moves: MoveDetection::Copied, skip_merges: true, ..ag_szz };
    match variant {
        PublishedMethod::B => plain_blame,
        PublishedMethod::V => TraceRules { follow: FollowEdits::SimilarLines, ..plain_blame },
        PublishedMethod::Ag => ag_szz,
        PublishedMethod::Ma | PublishedMethod::R | PublishedMethod::L => ma_szz,
        PublishedMethod::Ra => TraceRules { skip_refactorings: true, ..ma_szz },
    }
}

/// Tells whether the report's date rules the commit out. As in pyszz's published answers, it is the committer's date
/// that counts, and such a commit is dropped rather than traced through.
fn is_committed_after_report(fix: &PreparedFix<'_>, commit: &Commit) -> bool {
    fix.subject.reported().is_some() && commit.committer.seconds() > fix.subject.reported()
}

/// Returns anchors for the removed lines other than comments. Blank lines are traced too, as they are in pyszz's
/// published answers.
fn removed_but_comments(fix: &PreparedFix<'_>) -> Vec<Anchor> {
    let code_lines: FxHashSet<(usize, u32)> =
        anchor::removed_code(fix).iter().map(|code| (code.hunk.file, code.place.line)).collect();
    let mut anchors = anchor::removed_lines(fix);
    anchors.retain(|removed| {
        let file_index = removed.hunk.file;
        let line = removed.place.line;
        code_lines.contains(&(file_index, line)) || is_blank(fix.files[file_index].before.line(line))
    });
    anchors
}

/// Returns anchors for the removed lines of code, less those that the fix only refactors.
fn unrefactored_code(history: &History, fix: &PreparedFix<'_>) -> Result<Vec<Anchor>> {
    let mut kept = Vec::new();
    for anchors in anchor::removed_code(fix).chunk_by(|a, b| a.hunk.file == b.hunk.file) {
        let file = &fix.files[anchors[0].hunk.file];
        kept.extend(history.tracer.without_refactored(fix.repo, fix.subject.fix_id(), file, anchors)?);
    }
    Ok(kept)
}
