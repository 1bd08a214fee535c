//! Whether a branch needs one fix.

use super::{Branch, Examiner};
use crate::base::error::Result;
use crate::data::{
    Analysis, BackportNeed, Candidate, Confidence, CopyMatch, Fix, Id, NeedReason, SelectedBy, Status, UnsureReason,
};
use crate::stages::releases::{Mend, Presence, Reading, Spread};
use crate::text::message::pattern;

/// The probability from which the copies of a runner-up are looked for.
const SOUGHT_FROM: f64 = 0.05;
/// What matters is not which candidate is the culprit, but whether the branch has it. With this share of the
/// probability on the branch a fix is needed, and below the next share it is not.
const NEEDED_FROM: f64 = 0.3;
const UNSURE_FROM: f64 = 0.2;

struct Suspect {
    id: Id,
    weight: f64,
    /// Whether the fix must go with it, should it be picked.
    is_firm: bool,
    presence: Presence,
}

/// All that can be learnt of a fix without knowing what else will be picked.
pub struct Facts {
    /// When no culprit could change the answer.
    settled: Option<NeedReason>,
    suspects: Vec<Suspect>,
    /// Whether the message or the diff names the culprits, so that any one of them is enough.
    given: bool,
    /// Whether it cites an advisory or is marked for stable, so that doubt counts for picking it.
    urgent: bool,
    reading: Reading,
    doubt: Option<UnsureReason>,
    reverted_on_branch: Option<Id>,
    reverted_later: Option<Id>,
}

impl Facts {
    pub fn failed() -> Self {
        Self::settled(NeedReason::Failed)
    }

    fn settled(because: NeedReason) -> Self {
        let (suspects, reading) = Default::default();
        let (doubt, reverted_on_branch, reverted_later) = (None, None, None);
        Self {
            settled: Some(because),
            suspects,
            given: false,
            urgent: false,
            reading,
            doubt,
            reverted_on_branch,
            reverted_later,
        }
    }

    /// Only a fix that the branch lacks is traced.
    pub fn gather(examiner: &Examiner<'_>, branch: &Branch<'_>, id: Id, fix: &Fix) -> Result<(Analysis, Self)> {
        let mut mend = Mend::new(branch.scene, fix)?;
        mend.whole.imprint.follow_moves(branch.tip)?;
        if let Some(because) = already_has(branch, id, &mut mend)? {
            let (algorithm, status) =
                (examiner.pipeline.options.method.algorithm(), "not traced, as the branch has it");
            return Ok((
                Analysis::new(fix.clone().into(), algorithm, Status::Nothing(status.into())),
                Self::settled(because),
            ));
        }
        let analysis = examiner.pipeline.analyze(&fix.clone().into(), false).succeeded()?;
        let facts = Self::of_lacked(branch, &mend.whole, &analysis)?;
        Ok((analysis, facts))
    }

    fn of_lacked(branch: &Branch<'_>, fix: &Spread<'_>, analysis: &Analysis) -> Result<Self> {
        let given = analysis.answers().any(|answer| answer.basis.is_given());
        let mut suspects = Vec::new();
        for candidate in &analysis.candidates {
            let is_answer = analysis.verdict.contains(&candidate.commit.id);
            let weight = candidate.probability().filter(|_| !given).unwrap_or(f64::from(is_answer));
            let (local, is_firm) = (candidate.local_id(), is_answer && candidate.confidence() > Confidence::Low);
            let presence = match branch.history.contains(local) {
                true if !is_answer => Presence::Has(local),
                false if !is_answer && weight < SOUGHT_FROM => Presence::Lacks,
                _ => culprit_on(branch, candidate, fix)?,
            };
            suspects.extend((is_answer || weight > 0.0).then_some(Suspect { id: local, weight, is_firm, presence }));
        }
        let upstream = branch.upstream.iter().filter(|&&tip| fix.lineage.live_copy(tip).is_none());
        Ok(Self {
            settled: None,
            suspects,
            given,
            urgent: analysis.subject.selected_by() == SelectedBy::Stable
                || pattern!(r"CVE-[0-9]|GHSA-").is_match(analysis.subject.message()),
            reading: fix.imprint.read(branch.tip)?,
            doubt: fix.doubt_about(branch.tip)?,
            reverted_on_branch: fix.lineage.revert_in(branch.tip),
            reverted_later: { upstream }.find_map(|&tip| fix.lineage.revert_in(tip)),
        })
    }

    /// The commits whose fix this surely is.
    pub fn culprits(&self) -> impl Iterator<Item = Id> {
        self.suspects.iter().filter(|suspect| suspect.is_firm).map(|suspect| suspect.id)
    }

    /// `followed` are the commits that its message says it follows up, with the branch's copy of each. `planned` gives
    /// the verdict on an earlier fix.
    pub fn judge(
        &self,
        id: Id,
        followed: &[(Id, Option<Id>)],
        planned: impl Fn(Id) -> Option<NeedReason>,
    ) -> NeedReason {
        if let Some(because) = self.settled {
            return because;
        }
        let named = followed.iter().find_map(|&(original, copy)| match copy {
            Some(copy) => (copy != original).then_some(NeedReason::Took { original, copy }),
            None => (planned(original)?.need() == BackportNeed::Needed).then_some(NeedReason::FollowsNeeded(original)),
        });
        let because = named.unwrap_or_else(|| self.by_culprits(id, &planned));
        if because.need() != BackportNeed::Needed {
            return because;
        }
        match (self.reverted_later, self.reverted_on_branch, self.doubt) {
            (Some(revert), ..) => NeedReason::RevertedLater(revert),
            (_, Some(revert), _) => NeedReason::RevertedOnBranch(revert),
            // The code that a follow-up mends has yet to come.
            (.., Some(why)) if !matches!(because, NeedReason::FollowsNeeded(_)) => NeedReason::Code(why),
            _ => because,
        }
    }

    fn by_culprits(&self, id: Id, planned: &impl Fn(Id) -> Option<NeedReason>) -> NeedReason {
        let verdict = |suspect: &Suspect| match (suspect.presence, planned(suspect.id)) {
            (Presence::Has(copy), _) if copy == suspect.id => NeedReason::HasCulprit(copy),
            (Presence::Has(copy), _) => NeedReason::Took { original: suspect.id, copy },
            (_, Some(NeedReason::RevertedLater(revert))) if revert == id => NeedReason::RevertsUntaken(suspect.id),
            (_, Some(earlier)) if earlier.need() == BackportNeed::Needed => NeedReason::FollowsNeeded(suspect.id),
            (_, Some(earlier)) if earlier.need() == BackportNeed::Unsure => NeedReason::FollowsUnsure(suspect.id),
            (Presence::Unsure { why, .. }, _) => NeedReason::Code(why),
            (Presence::Lacks, _) => NeedReason::LacksCulprit(suspect.id),
        };
        let with = |need: BackportNeed| self.suspects.iter().filter(move |suspect| verdict(suspect).need() == need);
        let total: f64 = self.suspects.iter().map(|suspect| suspect.weight).sum();
        let reaches = |needs: &[BackportNeed], least: f64| {
            let weight: f64 = needs.iter().flat_map(|&need| with(need)).map(|suspect| suspect.weight).sum();
            weight > 0.0 && (self.given || weight >= least * total)
        };
        let (on, open, off) = (
            with(BackportNeed::Needed).next(),
            with(BackportNeed::Unsure).next(),
            with(BackportNeed::Unaffected).next(),
        );
        match (on, open, off) {
            (Some(on), ..) if reaches(&[BackportNeed::Needed], if self.urgent { UNSURE_FROM } else { NEEDED_FROM }) => {
                verdict(on)
            }
            (_, Some(open), _) if reaches(&[BackportNeed::Needed, BackportNeed::Unsure], NEEDED_FROM) => verdict(open),
            (Some(on), _, Some(off)) if reaches(&[BackportNeed::Needed], UNSURE_FROM) && self.reading.old > 0 => {
                NeedReason::CulpritsDisagree { on: on.id, off: off.id }
            }
            (.., Some(off)) => verdict(off),
            _ if self.reading.is_missing() => NeedReason::LacksCode,
            _ if self.reading.is_mostly_old() => NeedReason::HasOldCode,
            _ => NeedReason::NoClue,
        }
    }
}

/// The answer for a branch that took the fix, in whatever state that is now.
fn already_has(branch: &Branch<'_>, id: Id, mend: &mut Mend<'_>) -> Result<Option<NeedReason>> {
    let (presence, fix) = (mend.presence(branch.tip)?, &mend.whole);
    let undoer = match presence {
        Presence::Has(copy) if copy == id => return Ok(Some(NeedReason::Reached)),
        Presence::Has(copy) => {
            return Ok(Some(NeedReason::Copied(copy, fix.lineage.matched_by(copy).unwrap_or(CopyMatch::Content))));
        }
        Presence::Unsure { why: UnsureReason::Undone(undoer), .. } => Some(undoer),
        Presence::Unsure { .. } => None,
        Presence::Lacks => fix.lineage.revert_in(branch.tip),
    };
    if let Some((copy, undoer)) = fix.lineage.copy_in(branch.tip).zip(undoer) {
        // A line that has the very commit which undid it is no witness of its own.
        let after_undoer = branch.scene.catalog.graph.descendants(undoer);
        for &upstream in branch.upstream.iter().filter(|&&tip| !after_undoer.contains(tip)) {
            let is_reverted = fix.lineage.live_copy(upstream).is_none() && fix.lineage.revert_in(upstream).is_some();
            let (theirs, ours) = (fix.imprint.read(upstream)?, fix.imprint.read(branch.tip)?);
            // Upstream may have built on the fix's lines, which is not the same as going back to the old ones.
            if is_reverted || (theirs.new <= ours.new && (theirs.old > 0 || presence != Presence::Lacks)) {
                return Ok(Some(NeedReason::UndoneAlike(copy, undoer)));
            }
        }
    }
    Ok(if let Presence::Unsure { why, .. } = presence { Some(NeedReason::Code(why)) } else { None })
}

fn culprit_on(branch: &Branch<'_>, candidate: &Candidate, fix: &Spread<'_>) -> Result<Presence> {
    let local = candidate.local_id();
    let ids: Vec<Id> = [candidate.commit.id].into_iter().chain(candidate.picked_as).collect();
    let presence = Spread::of_culprit(branch.scene, &ids, fix)?.bug_in(branch.tip, fix)?;
    Ok(if matches!(presence, Presence::Has(_)) && branch.history.contains(local) {
        Presence::Has(local)
    } else {
        presence
    })
}
