//! The published variants of SZZ, as presets of the anchors and the tracer.

use rustc_hash::FxHashSet;

use super::case::Case;
use super::method_output::MethodOutput;
use super::trace::{Follow, Moves, Rules};
use super::{History, Leads, anchor, blamed};
use crate::base::error::Result;
use crate::data::{Anchor, Candidate, Commit, PublishedMethod, Trail};
use crate::text::lines::is_blank;

/// AG-SZZ's bound on a commit that can be a culprit.
const LARGE_COMMIT_FILES: usize = 20;

pub(super) fn gather(history: &History, case: &Case<'_>, variant: PublishedMethod) -> Result<MethodOutput> {
    let ag = Rules { whitespace: true, most_files: Some(LARGE_COMMIT_FILES), ..Rules::default() };
    let ma = Rules { moves: Moves::Copied, merges: true, ..ag };
    let (anchors, rules) = match variant {
        PublishedMethod::B => (anchor::removed_lines(case), Rules::default()),
        PublishedMethod::V => (anchor::removed_code(case), Rules { follow: Follow::SimilarLines, ..Rules::default() }),
        PublishedMethod::Ag => (removed_but_comments(case), ag),
        PublishedMethod::Ra => (unrefactored_code(history, case)?, Rules { refactorings: true, ..ma }),
        PublishedMethod::Ma | PublishedMethod::R | PublishedMethod::L => (removed_but_comments(case), ma),
    };
    let trails = history.tracer.trace(case.repo, anchors, &rules)?;
    let answers =
        blamed::group(
            &trails,
            |trail: &Trail| if variant == PublishedMethod::V { trail.steps.last() } else { trail.owner() },
        );
    let candidates = answers.iter().map(|answer| answer.candidate(case.repo, trails.len()));
    // As in pyszz's published answers, the report date drops what was committed later, and does not trace on through it.
    let is_too_late =
        |commit: &Commit| case.subject.reported().is_some() && commit.committer.seconds() > case.subject.reported();
    let (too_late, in_time): (Vec<Candidate>, Vec<Candidate>) =
        candidates.collect::<Result<Vec<_>>>()?.into_iter().partition(|candidate| is_too_late(&candidate.commit));
    let too_late = too_late.iter().map(Candidate::local_id).collect();
    Ok(MethodOutput { trails, culprits: Leads::Blamed(in_time), too_late, warnings: Vec::new() })
}

/// Blank lines are traced too, as they are in pyszz's published answers.
fn removed_but_comments(case: &Case<'_>) -> Vec<Anchor> {
    let code: FxHashSet<(usize, u32)> =
        anchor::removed_code(case).iter().map(|anchor| (anchor.site.0, anchor.spot.line)).collect();
    let mut anchors = anchor::removed_lines(case);
    anchors.retain(|Anchor { site: (file, _), spot, .. }| {
        code.contains(&(*file, spot.line)) || is_blank(case.files[*file].before.line(spot.line))
    });
    anchors
}

fn unrefactored_code(history: &History, case: &Case<'_>) -> Result<Vec<Anchor>> {
    let mut kept = Vec::new();
    for anchors in anchor::removed_code(case).chunk_by(|a, b| a.site.0 == b.site.0) {
        let file = &case.files[anchors[0].site.0];
        kept.extend(history.tracer.without_refactored(case.repo, case.subject.fix_id(), file, anchors)?);
    }
    Ok(kept)
}
