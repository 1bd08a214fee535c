//! Whether a branch needs one fix.

use super::Branch;
use crate::data::{Analysis, Basis, Because, Candidate, Confidence, Id, Match, Need, Status, Uncertainty};
use crate::error::Result;
use crate::releases::{Mend, Presence, Reading, Spread};

/// Runners-up count from this probability: what matters is not which commit it was, but whether the branch has it.
const LEAST_PROBABILITY: f64 = 0.05;
/// The share of the probability on the branch from which a fix is needed, and below which it surely is not.
const NEEDED_FROM: f64 = 0.5;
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
    settled: Option<Because>,
    suspects: Vec<Suspect>,
    /// Whether the message or the diff names the culprits, so that any one of them is enough.
    given: bool,
    reading: Reading,
    doubt: Option<Uncertainty>,
    reverted_on_branch: Option<Id>,
    reverted_later: Option<Id>,
}

impl Facts {
    pub fn failed() -> Self {
        Self::settled(Because::Failed)
    }

    fn settled(because: Because) -> Self {
        let (suspects, reading) = Default::default();
        let (doubt, reverted_on_branch, reverted_later) = (None, None, None);
        Self { settled: Some(because), suspects, given: false, reading, doubt, reverted_on_branch, reverted_later }
    }

    pub fn gather(branch: &Branch<'_>, id: Id, analysis: &Analysis) -> Result<Self> {
        if branch.history.contains(id) && matches!(analysis.status, Status::Failed(_)) {
            return Ok(Self::settled(Because::Reached));
        }
        let mut mend = Mend::new(branch.scene, &analysis.fix)?;
        mend.whole.imprint.follow_moves(branch.tip)?;
        let presence = mend.presence(branch.tip)?;
        let fix = &mend.whole;
        match presence {
            Presence::Has(copy) if copy == id => return Ok(Self::settled(Because::Reached)),
            Presence::Has(copy) => {
                let matched_by = fix.lineage.matched_by(copy).unwrap_or(Match::Content);
                return Ok(Self::settled(Because::Copied(copy, matched_by)));
            }
            Presence::Unsure { why, .. } => return Ok(Self::settled(Because::Code(why))),
            Presence::Lacks if matches!(analysis.status, Status::Failed(_)) => return Ok(Self::failed()),
            Presence::Lacks => {}
        }
        let given = analysis.answers().any(|answer| answer.basis.is_given());
        let mut suspects = Vec::new();
        for candidate in &analysis.candidates {
            let is_answer = analysis.verdict.contains(&candidate.commit.id);
            let weight = candidate.probability().filter(|_| !given).unwrap_or(f64::from(is_answer));
            if is_answer || weight >= LEAST_PROBABILITY {
                let is_firm = is_answer && candidate.confidence() > Confidence::Low;
                let presence = culprit_on(branch, candidate, is_answer, fix)?;
                suspects.push(Suspect { id: candidate.local_id(), weight, is_firm, presence });
            }
        }
        let upstream = branch.upstream.iter().filter(|&&tip| fix.lineage.live_copy(tip).is_none());
        Ok(Self {
            settled: None,
            suspects,
            given,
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
    pub fn judge(&self, id: Id, followed: &[(Id, Option<Id>)], planned: impl Fn(Id) -> Option<Because>) -> Because {
        if let Some(because) = self.settled {
            return because;
        }
        let named = followed.iter().find_map(|&(original, copy)| match copy {
            Some(copy) => (copy != original).then_some(Because::Took { original, copy }),
            None => (planned(original)?.need() == Need::Needed).then_some(Because::FollowsNeeded(original)),
        });
        let because = named.unwrap_or_else(|| self.by_culprits(id, &planned));
        if because.need() != Need::Needed {
            return because;
        }
        match (self.reverted_later, self.reverted_on_branch, self.doubt) {
            (Some(revert), ..) => Because::RevertedLater(revert),
            (_, Some(revert), _) => Because::RevertedOnBranch(revert),
            // The code that a follow-up mends has yet to come.
            (.., Some(why)) if !matches!(because, Because::FollowsNeeded(_)) => Because::Code(why),
            _ => because,
        }
    }

    fn by_culprits(&self, id: Id, planned: &impl Fn(Id) -> Option<Because>) -> Because {
        let verdict = |suspect: &Suspect| match (suspect.presence, planned(suspect.id)) {
            (Presence::Has(copy), _) if copy == suspect.id => Because::HasCulprit(copy),
            (Presence::Has(copy), _) => Because::Took { original: suspect.id, copy },
            (_, Some(Because::RevertedLater(revert))) if revert == id => Because::RevertsUntaken(suspect.id),
            (_, Some(earlier)) if earlier.need() == Need::Needed => Because::FollowsNeeded(suspect.id),
            (_, Some(earlier)) if earlier.need() == Need::Unsure => Because::FollowsUnsure(suspect.id),
            (Presence::Unsure { why, .. }, _) => Because::Code(why),
            (Presence::Lacks, _) => Because::LacksCulprit(suspect.id),
        };
        let with = |need: Need| self.suspects.iter().filter(move |suspect| verdict(suspect).need() == need);
        let total: f64 = self.suspects.iter().map(|suspect| suspect.weight).sum();
        let reaches = |needs: &[Need], least: f64| {
            let weight: f64 = needs.iter().flat_map(|&need| with(need)).map(|suspect| suspect.weight).sum();
            weight > 0.0 && (self.given || weight >= least * total)
        };
        let (on, open, off) = (with(Need::Needed).next(), with(Need::Unsure).next(), with(Need::Unaffected).next());
        match (on, open, off) {
            (Some(on), ..) if reaches(&[Need::Needed], NEEDED_FROM) => verdict(on),
            (_, Some(open), _) if reaches(&[Need::Needed, Need::Unsure], NEEDED_FROM) => verdict(open),
            (Some(on), _, Some(off)) if reaches(&[Need::Needed], UNSURE_FROM) && self.reading.old > 0 => {
                Because::CulpritsDisagree { on: on.id, off: off.id }
            }
            (.., Some(off)) => verdict(off),
            _ if self.reading.is_missing() => Because::LacksCode,
            _ if self.reading.is_mostly_old() => Because::HasOldCode,
            _ => Because::NoClue,
        }
    }
}

fn culprit_on(branch: &Branch<'_>, candidate: &Candidate, is_answer: bool, fix: &Spread<'_>) -> Result<Presence> {
    let local = candidate.local_id();
    if branch.history.contains(local) && !is_answer && candidate.basis != Basis::Revert {
        return Ok(Presence::Has(local));
    }
    let ids: Vec<Id> = [candidate.commit.id].into_iter().chain(candidate.picked_as).collect();
    let presence = Spread::of_culprit(branch.scene, &ids, fix)?.bug_in(branch.tip, fix)?;
    Ok(if matches!(presence, Presence::Has(_)) && branch.history.contains(local) {
        Presence::Has(local)
    } else {
        presence
    })
}
