//! Decides whether a branch needs one fix.
//!
//! That takes two steps. The facts about a fix are gathered on their own, so many fixes can be examined at once. The
//! fix is judged afterwards, in order, because a branch also needs a fix whose culprit it is about to take.

use super::branch::Branch;
use super::fix_finder::FixFinder;
use crate::base::error::Result;
use crate::data::{
    Analysis, BackportNeed, Candidate, Confidence, CopyMatch, Fix, Id, NeedReason, SelectedBy, Status, UnsureReason,
};
use crate::repo::CodeComparison;
use crate::stages::releases::{ChangeTracker, FixTracker, Presence};
use crate::text::message::pattern;

/// The copies of a candidate that is no answer are looked for from this probability on.
const SOUGHT_FROM: f64 = 0.05;
/// What matters is not which candidate is the culprit, but whether the branch has it. A fix is needed when the
/// candidates on the branch have this share of the probability.
const NEEDED_FROM: f64 = 0.3;
/// Below this share it is not needed, and between the two it is unsure.
const UNSURE_FROM: f64 = 0.2;

/// Returns the verdict on an earlier fix of the plan, or `None` for any other commit.
pub type EarlierVerdict<'a> = &'a dyn Fn(Id) -> Option<NeedReason>;

/// A commit that a fix's message says it follows up.
pub struct FollowedCommit {
    pub id: Id,
    /// The branch's copy of it, which may be the commit itself.
    pub copy_on_branch: Option<Id>,
}

impl FollowedCommit {
    /// Returns why the branch needs a follow-up to this commit: it picked the commit, or the plan says that it should.
    pub fn reason_to_follow(&self, earlier: EarlierVerdict<'_>) -> Option<NeedReason> {
        match self.copy_on_branch {
            Some(copy) => (copy != self.id).then_some(NeedReason::Took { original: self.id, copy }),
            None => (earlier(self.id)?.need() == BackportNeed::Needed).then_some(NeedReason::FollowsNeeded(self.id)),
        }
    }
}

/// All that can be learnt of a fix without knowing what else will be picked.
pub enum FixFacts {
    /// No culprit could change the answer.
    Settled(NeedReason),
    Lacked(LackedFix),
}

impl FixFacts {
    /// Returns the fix's analysis and its facts. Only a fix that the branch lacks is traced.
    pub fn gather(finder: &FixFinder<'_>, branch: &Branch<'_>, id: Id, fix: Fix) -> Result<(Analysis, Self)> {
        let session = finder.session;
        let mut tracker = FixTracker::new(branch.scene, &fix)?;
        tracker.whole.fingerprint.find_renamed_files_in(branch.tip)?;
        let taken = reason_if_taken(branch, id, &mut tracker)?;
        let present = taken.filter(|reason| reason.need() == BackportNeed::Present);
        if let Some(reason) = present.or(branch.rejections.of(id, &fix.message).map(|found| found.reason)).or(taken) {
            let why = if reason.need() == BackportNeed::Rejected { "it is rejected" } else { "the branch has it" };
            let status = Status::Nothing(format!("not traced, as {why}"));
            return Ok((Analysis::new(fix.into(), session.options.method.algorithm(), status), Self::Settled(reason)));
        }
        let analysis = session.find_culprit(&fix.into()).succeeded()?;
        let lacked = LackedFix::new(branch, &tracker.whole, &analysis)?;
        Ok((analysis, Self::Lacked(lacked)))
    }

    /// Returns the commits whose fix this surely is.
    pub fn firm_culprits(&self) -> Vec<Id> {
        match self {
            Self::Settled(_) => Vec::new(),
            Self::Lacked(fix) => fix.culprits.iter().filter(|culprit| culprit.is_firm).map(|firm| firm.id).collect(),
        }
    }

    /// Returns why the branch does or does not need a commit that a needed fix requires, for the given reason.
    pub fn judge_required(&self, requirement: NeedReason) -> NeedReason {
        match self {
            Self::Settled(reason) => *reason,
            Self::Lacked(LackedFix { revert_upstream: Some(revert), .. }) => NeedReason::RevertedLater(*revert),
            Self::Lacked(_) => requirement,
        }
    }

    /// Returns why the branch does or does not need the fix with this id.
    pub fn judge(&self, id: Id, followed: &[FollowedCommit], earlier: EarlierVerdict<'_>) -> NeedReason {
        match self {
            Self::Settled(reason) => *reason,
            Self::Lacked(fix) => {
                let by_message = followed.iter().find_map(|commit| commit.reason_to_follow(earlier));
                fix.with_reservations(by_message.unwrap_or_else(|| fix.judge_by_culprits(id, earlier)))
            }
        }
    }
}

/// A candidate for the culprit of a fix, and whether the branch has it.
struct PossibleCulprit {
    id: Id,
    /// Its probability. Where there are no probabilities, an answer weighs 1.
    weight: f64,
    /// Whether the fix must go with it, should it be picked.
    is_firm: bool,
    presence: Presence,
}

impl PossibleCulprit {
    /// Returns what the branch would need of the fix if this were its culprit.
    fn verdict(&self, fix: Id, earlier: EarlierVerdict<'_>) -> NeedReason {
        match (self.presence, earlier(self.id)) {
            (Presence::Has(copy), _) if copy == self.id => NeedReason::HasCulprit(copy),
            (Presence::Has(copy), _) => NeedReason::Took { original: self.id, copy },
            (_, Some(NeedReason::RevertedLater(revert))) if revert == fix => NeedReason::RevertsUntaken(self.id),
            (_, Some(planned)) if planned.need() == BackportNeed::Needed => NeedReason::FollowsNeeded(self.id),
            (_, Some(planned)) if planned.need() == BackportNeed::Unsure => NeedReason::FollowsUnsure(self.id),
            (Presence::Unsure { why, .. }, _) => NeedReason::Code(why),
            (Presence::Lacks, _) => NeedReason::LacksCulprit(self.id),
        }
    }
}

/// What is known of a fix that the branch does not have.
pub struct LackedFix {
    /// The possible culprits, the likeliest first.
    culprits: Vec<PossibleCulprit>,
    /// Whether the message or the diff names the culprits, so that any one of them is enough.
    are_culprits_given: bool,
    /// Whether it cites an advisory or is marked for stable, so that doubt counts for picking it.
    is_urgent: bool,
    code_on_branch: CodeComparison,
    /// Why the branch's code may be sound even if it has the culprit.
    doubt: Option<UnsureReason>,
    revert_on_branch: Option<Id>,
    revert_upstream: Option<Id>,
}

impl LackedFix {
    fn new(branch: &Branch<'_>, fix: &ChangeTracker<'_>, analysis: &Analysis) -> Result<Self> {
        let are_culprits_given = analysis.answers().any(|answer| answer.basis.is_given());
        let mut culprits = Vec::new();
        for candidate in &analysis.candidates {
            let id = candidate.local_id();
            let is_answer = analysis.verdict.contains(&candidate.commit.id);
            let weight = match candidate.probability() {
                Some(probability) if !are_culprits_given => probability,
                _ => f64::from(is_answer),
            };
            let presence = if !is_answer && branch.history.contains(id) {
                Presence::Has(id)
            } else if !is_answer && weight < SOUGHT_FROM {
                Presence::Lacks
            } else {
                culprit_on_branch(branch, candidate, fix)?
            };
            if is_answer || weight > 0.0 {
                let is_firm = is_answer && candidate.confidence() > Confidence::Low;
                culprits.push(PossibleCulprit { id, weight, is_firm, presence });
            }
        }
        let mut upstream_without_fix = branch.upstream.iter().filter(|&&tip| fix.family.live_copy(tip).is_none());
        Ok(Self {
            culprits,
            are_culprits_given,
            is_urgent: analysis.subject.selected_by() == SelectedBy::Stable
                || pattern!(r"CVE-[0-9]|GHSA-").is_match(analysis.subject.message()),
            code_on_branch: fix.fingerprint.compare(branch.tip)?,
            doubt: fix.doubt_about(branch.tip)?,
            // The commit that a revert takes back is its inverse too, but came before it and so undid nothing.
            revert_on_branch: fix.family.any_copy_in(branch.tip).and(fix.family.last_revert_in(branch.tip)),
            revert_upstream: upstream_without_fix.find_map(|&tip| fix.family.last_revert_in(tip)),
        })
    }

    /// Judges the fix by how much of the probability lies with the culprits that the branch has, or may have.
    fn judge_by_culprits(&self, fix: Id, earlier: EarlierVerdict<'_>) -> NeedReason {
        let verdict = |culprit: &PossibleCulprit| culprit.verdict(fix, earlier);
        let with_need = |need: BackportNeed| -> Vec<&PossibleCulprit> {
            self.culprits.iter().filter(|culprit| verdict(culprit).need() == need).collect()
        };
        let on_branch = with_need(BackportNeed::Needed);
        let in_doubt = with_need(BackportNeed::Unsure);
        let off_branch = with_need(BackportNeed::Unaffected);
        let needed_from = if self.is_urgent { UNSURE_FROM } else { NEEDED_FROM };
        if self.have_share(&on_branch, needed_from) {
            return verdict(on_branch[0]);
        }
        if !in_doubt.is_empty() && self.have_share(&[&on_branch[..], &in_doubt[..]].concat(), NEEDED_FROM) {
            return verdict(in_doubt[0]);
        }
        match off_branch.first() {
            Some(off) if self.have_share(&on_branch, UNSURE_FROM) && self.code_on_branch.old > 0 => {
                NeedReason::CulpritsDisagree { on: on_branch[0].id, off: off.id }
            }
            Some(off) => verdict(off),
            None if self.code_on_branch.is_missing() => NeedReason::LacksCode,
            None if self.code_on_branch.mostly_lacks_change() => NeedReason::HasOldCode,
            None => NeedReason::NoClue,
        }
    }

    /// Tells whether some culprits together have at least this share of the weight. An empty group never has.
    fn have_share(&self, group: &[&PossibleCulprit], share: f64) -> bool {
        let total: f64 = self.culprits.iter().map(|culprit| culprit.weight).sum();
        let weight: f64 = group.iter().map(|culprit| culprit.weight).sum();
        weight > 0.0 && (self.are_culprits_given || weight >= share * total)
    }

    /// Returns the reason, unless it says that the fix is needed while a revert or the branch's code says more.
    fn with_reservations(&self, reason: NeedReason) -> NeedReason {
        if reason.need() != BackportNeed::Needed {
            return reason;
        }
        if let Some(revert) = self.revert_upstream {
            return NeedReason::RevertedLater(revert);
        }
        if let Some(revert) = self.revert_on_branch {
            return NeedReason::RevertedOnBranch(revert);
        }
        match self.doubt {
            // The code that a follow-up mends has yet to come, so it is no surprise that the branch lacks it.
            Some(why) if !matches!(reason, NeedReason::FollowsNeeded(_)) => NeedReason::Code(why),
            _ => reason,
        }
    }
}

/// Returns the answer for a branch that took the fix, in whatever state that is now, or `None` when it lacks the fix.
fn reason_if_taken(branch: &Branch<'_>, id: Id, tracker: &mut FixTracker<'_>) -> Result<Option<NeedReason>> {
    let presence = tracker.presence(branch.tip)?;
    let fix = &tracker.whole;
    let undoer = match presence {
        Presence::Has(copy) if copy == id => return Ok(Some(NeedReason::Reached)),
        Presence::Has(copy) => {
            return Ok(Some(NeedReason::Copied(copy, fix.family.matched_by(copy).unwrap_or(CopyMatch::Content))));
        }
        Presence::Unsure { why: UnsureReason::Undone(undoer), .. } => Some(undoer),
        Presence::Unsure { .. } => None,
        Presence::Lacks => fix.family.last_revert_in(branch.tip),
    };
    if let Some(undoer) = undoer
        && let Some(copy) = fix.family.any_copy_in(branch.tip)
        && is_undone_upstream_too(branch, fix, presence, undoer)?
    {
        return Ok(Some(NeedReason::UndoneAlike(copy, undoer)));
    }
    Ok(match presence {
        Presence::Unsure { why, .. } => Some(NeedReason::Code(why)),
        _ => None,
    })
}

/// Tells whether some upstream line has lost as much of the fix as the branch lost through `undoer`.
fn is_undone_upstream_too(
    branch: &Branch<'_>,
    fix: &ChangeTracker<'_>,
    presence: Presence,
    undoer: Id,
) -> Result<bool> {
    // A line that has the very commit which undid the fix is no second opinion.
    let after_undoer = fix.family.graph.descendants(undoer);
    for &upstream in branch.upstream.iter().filter(|&&tip| !after_undoer.contains(tip)) {
        let is_reverted = fix.family.live_copy(upstream).is_none() && fix.family.last_revert_in(upstream).is_some();
        let theirs = fix.fingerprint.compare(upstream)?;
        let ours = fix.fingerprint.compare(branch.tip)?;
        // Upstream may have built on the fix's lines, which is not the same as going back to the old ones.
        if is_reverted || (theirs.new <= ours.new && (theirs.old > 0 || presence != Presence::Lacks)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tells whether the branch has a candidate's faulty code. If it has the candidate itself, that is the commit named.
fn culprit_on_branch(branch: &Branch<'_>, candidate: &Candidate, fix: &ChangeTracker<'_>) -> Result<Presence> {
    let id = candidate.local_id();
    Ok(match ChangeTracker::of_culprit(branch.scene, candidate, fix)?.bug_in(branch.tip, fix)? {
        Presence::Has(_) if branch.history.contains(id) => Presence::Has(id),
        presence => presence,
    })
}
