//! Weighing what tracing and search found. Each check sets signals for the ranking, and notes what it saw as a
//! fact, which becomes a sentence that a maintainer can verify.

mod commits;
mod edits;
mod paths;
mod protection;
mod rarity;
mod rivals;
mod rules;
mod sentences;
mod terms;
mod trails;
mod words;

use std::collections::BTreeMap;

pub use paths::{Placing, placings};
pub use rarity::WordRarity;
pub use words::{best_worded, commits_worded_alike, first_commits_with_rare_words, first_worded, same_issue};

use crate::base::error::Result;
use crate::data::{Evidence, EvidenceKind, FileLine, FoundBy, Id, Path, Signal, Signals, SkipReason, Trail};
use crate::engine::gather::case::{Case, Findings, Profile};
use sentences::Fact;

/// A possible culprit, before ranking.
#[derive(Debug, Clone)]
#[deprecated(note = "rename: UnrankedCandidate")]
pub struct Suspect {
    pub id: Id,
    pub distance: u32,
    pub source: FoundBy,
    pub signals: Signals,
    /// Each with how much it says, from 0 to 1.
    pub evidence: Vec<(f32, Evidence)>,
    /// What is yet to be checked and put into words, each with its strength.
    facts: Vec<(f32, Fact)>,
    pub lines: Vec<(Path, u32)>,
    pub spots: Vec<FileLine>,
    /// The words of its subject that the fix shares, with their rarity.
    pub rare_words: Vec<(u32, f32)>,
}

impl Suspect {
    fn observe(&mut self, strength: f32, fact: Fact) {
        self.facts.push((strength, fact));
    }

    /// For a sentence that needs no checking. Of two of one kind, the stronger stays.
    fn note(&mut self, strength: f32, kind: EvidenceKind, text: impl FnOnce() -> String) {
        if self.evidence.iter().all(|(known, evidence)| evidence.kind != kind || *known < strength) {
            self.evidence.retain(|(_, evidence)| evidence.kind != kind);
            self.evidence.push((strength, Evidence::new(kind, text())));
        }
    }

    /// Whether it changed what the fixed code does, rather than only standing near it.
    pub fn changed_behaviour(&self) -> bool {
        use Signal::*;
        [
            Depth,
            ContextEdited,
            UseWritten,
            DefinitionWritten,
            ControlOwned,
            DroppedGuard,
            RemovedGuard,
            RemovedGuardFar,
            RemovedLineLocal,
        ]
        .iter()
        .any(|&signal| self.signals[signal] > 0.0)
    }

    /// A rough worth, by which the many commits of a file's history are cut to a shortlist.
    fn promise(&self, prefers_recent: bool) -> f32 {
        use Signal::*;
        let sum = |signals: &[Signal]| signals.iter().map(|&signal| self.signals[signal]).sum::<f32>();
        3.0 * sum(&[Owns, OwnedWeight, WroteTokens, Origin])
            + 1.5
                * sum(&[
                    ContextEdited,
                    EarlierForm,
                    PlainBlame,
                    WroteNearby,
                    RemovedLine,
                    RemovedExpression,
                    RemovedGuard,
                    DroppedGuard,
                    SubjectInSubject,
                    SubjectInMessage,
                    SubjectCovered,
                ])
            + sum(&[
                Closeness,
                FunctionOrder,
                Depth,
                ContextOrder,
                UseWritten,
                DefinitionWritten,
                FunctionOrigin,
                AddedNewName,
                IntroducedNewName,
                IntroducedMessageName,
                SubjectInCode,
                MessageInMessage,
                CodeInSubject,
                CitedAlike,
                CitedRecently,
                Forerunner,
                FirstInCode,
            ])
            + 0.5
                * sum(&[
                    FunctionsTouched,
                    FilesTouched,
                    CreatedFile,
                    ControlOwned,
                    ControlOrigin,
                    UseOwned,
                    DefinitionOwned,
                    RemovedName,
                    AddedLikeExpression,
                    ChangedMessageName,
                    ChangedCalls,
                    RemovedGuardFar,
                ])
            + if prefers_recent {
                1.5 * self.signals[FileOrder].sqrt()
            } else {
                2.0 * sum(&[
                    CreatedFile,
                    DeepOrigin,
                    ContextDeepOrigin,
                    FunctionOrigin,
                    FirstInSubject,
                    FirstInCode,
                    FirstForMessage,
                ])
            }
    }
}

#[derive(Default)]
struct Suspects(BTreeMap<Id, Suspect>);

impl Suspects {
    fn get(&mut self, id: Id, distance: u32, source: FoundBy) -> &mut Suspect {
        let new = || Suspect {
            id,
            distance,
            source,
            signals: Signals::default(),
            evidence: Vec::new(),
            facts: Vec::new(),
            lines: Vec::new(),
            spots: Vec::new(),
            rare_words: Vec::new(),
        };
        let suspect = self.0.entry(id).or_insert_with(new);
        (suspect.source, suspect.distance) = (suspect.source.more_direct(source), suspect.distance.min(distance));
        suspect
    }
}

/// The shortlist for one fix.
#[derive(Default)]
#[deprecated(note = "rename: Shortlist")]
pub struct Pool {
    #[deprecated(note = "rename: candidates")]
    pub suspects: Vec<Suspect>,
    /// The signals of the possibility that it is none of them.
    #[deprecated(note = "rename: none_of_these")]
    pub outside: Signals,
    /// Commits left out for being written after the report.
    pub too_late: Vec<Id>,
}

#[deprecated(note = "rename: ShortlistRequest")]
pub struct Shortlist<'a> {
    pub size: usize,
    pub prefers_recent: bool,
    /// Commits that stay whatever their promise, with their distances.
    pub kept: &'a [(Id, u32)],
    #[deprecated(note = "rename: path_origins")]
    pub placings: &'a [Placing],
}

#[deprecated(
    note = "use build_shortlist(case, profile, trails, findings, rarity, request), with the WordRarity that was made for commits_worded_alike; it counts the messages read since then itself"
)]
pub fn weigh(
    case: &Case<'_>,
    profile: &Profile,
    trails: &[Trail],
    findings: &Findings,
    shortlist: &Shortlist<'_>,
) -> Result<Pool> {
    build_shortlist(case, profile, trails, findings, WordRarity::in_messages(profile, findings), shortlist)
}

pub fn build_shortlist(
    case: &Case<'_>,
    profile: &Profile,
    trails: &[Trail],
    findings: &Findings,
    mut rarity: WordRarity,
    shortlist: &Shortlist<'_>,
) -> Result<Pool> {
    rarity.count_new_messages(findings);
    let mut all = Suspects::default();
    trails::weigh(case, profile, trails, &mut all)?;
    edits::weigh(profile, trails, findings, &mut all);
    protection::weigh(case, profile, findings, &mut all)?;
    paths::weigh(case, shortlist.placings, &mut all)?;
    terms::weigh(profile, findings, &mut all);
    for &(id, distance) in shortlist.kept {
        all.get(id, distance, FoundBy::Search);
    }
    words::weigh(profile, findings, &rarity, &mut all);
    for (id, _) in same_issue(case, findings).filter(|cited| shortlist.kept.contains(cited)) {
        let cited =
            findings.wordings.iter().filter(|(citer, ..)| *citer == id).flat_map(|(.., wording)| &wording.issues);
        if let (Some(issue), Some(suspect)) =
            ({ cited }.find(|issue| case.subject.issues().contains(issue)), all.0.get_mut(&id))
        {
            suspect.note(0.5, EvidenceKind::Issue, || format!("its message cites {issue}, as the fix's does"));
        }
    }

    let is_kept = |suspect: &Suspect| shortlist.kept.iter().any(|kept| kept.0 == suspect.id);
    let mut promising: Vec<(bool, f32, Suspect)> = all
        .0
        .into_values()
        .map(|suspect| (is_kept(&suspect), suspect.promise(shortlist.prefers_recent), suspect))
        .collect();
    promising.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.2.distance.cmp(&b.2.distance)));
    let mut pool = Pool { suspects: Vec::new(), outside: commits::of_fix(case, profile, trails), too_late: Vec::new() };
    for (kept, _, suspect) in promising {
        let wrote_a_line = || {
            trails
                .iter()
                .flat_map(|trail| &trail.steps)
                .any(|step| step.commit() == suspect.id && step.skipped.is_none())
        };
        let only_saved_the_file = || {
            let mut steps = trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.commit() == suspect.id);
            let put_it_back = suspect.signals[Signal::CreatedFile] > 0.0;
            steps.any(|step| {
                step.skipped == Some(SkipReason::Encoding)
                    || (put_it_back && step.skipped == Some(SkipReason::Restored))
            })
        };
        // A commit met only as a reformatting, or listed as one, is a candidate only for a line that it wrote.
        let only_tidied = case.options.ignore_revs.contains(&suspect.id)
            || only_saved_the_file()
            || (suspect.source.is_on_changed_line() && findings.touches.iter().all(|touch| touch.commit != suspect.id));
        if (pool.suspects.len() >= shortlist.size && !kept) || (only_tidied && !wrote_a_line()) {
            continue;
        }
        if case.is_too_late(&*case.repo.commit(suspect.id)?) && !case.repo.is_shallow_boundary(suspect.id) {
            pool.too_late.push(suspect.id);
        } else {
            pool.suspects.push(suspect);
        }
    }
    rules::weigh(trails, &mut pool.suspects);
    commits::weigh(case, profile, &mut pool)?;
    rivals::weigh(&mut pool.suspects);
    sentences::word(case, profile, &mut pool.suspects);
    Ok(pool)
}

fn log(count: impl TryInto<u32>) -> f32 {
    (count.try_into().unwrap_or(u32::MAX) as f32).ln_1p()
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// 1 for the first, a half for the second, and so on.
fn order(rank: usize) -> f32 {
    1.0 / (1 + rank) as f32
}
