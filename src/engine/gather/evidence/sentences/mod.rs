//! Puts the facts about each shortlisted commit into words.
//!
//! A signal may rest on a guess; a sentence may not. Each sentence is checked against the two diffs that it speaks of,
//! the commit's and the fix's. It quotes the commit as that commit wrote it, and is left out when the check fails.
//!
//! Each kind of `Fact` has one method of `SentenceWriter`, which returns the sentence or `None`. The methods are spread
//! over `lines`, `definitions`, `uses`, `edits`, `guards`, `terms` and `words`. The other files are their tools.

mod definitions;
mod edits;
mod fix_lines;
mod guards;
mod line_in_commit;
mod lines;
mod names;
mod quote;
mod scaffolding;
mod terms;
mod uses;
mod words;
mod writer;

use super::candidate::{UnrankedCandidate, WeightedEvidence, WeightedFact};
use super::fact::Fact;
use crate::data::{Evidence, EvidenceKind, Id};
use crate::engine::gather::fix::{FixProfile, PreparedFix};
use quote::main_quotation;
use writer::SentenceWriter;

/// After this many facts of one kind have given no sentence, that kind is given up.
const MAX_FAILURES: usize = 6;
/// That a commit changed the file or the function goes without saying beside this many better reasons.
const ENOUGH_REASONS: usize = 2;

/// Turns each candidate's facts into evidence: of each kind, the strongest fact that the diffs bear out.
pub fn write_evidence(fix: &PreparedFix<'_>, profile: &FixProfile, candidates: &mut [UnrankedCandidate]) {
    let writer = SentenceWriter::new(fix, profile);
    for candidate in candidates {
        let mut facts = std::mem::take(&mut candidate.facts);
        facts.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        // Beside a line that the fix changes, a guard that went from some other place is a distraction.
        if facts.iter().any(|weighted| matches!(weighted.fact, Fact::ChangedLine(_))) {
            facts.retain(|weighted| !is_distant_guard(&weighted.fact));
        }
        add_sentences(&writer, candidate, &facts, |fact| !writer.is_about_scaffolding(fact));
        // A fix may change nothing but a brace or an import. Who wrote that line is then the best reason that there is.
        let is_vague = |kind| matches!(kind, EvidenceKind::History | EvidenceKind::Words | EvidenceKind::Citation);
        if candidate.evidence.iter().all(|said| is_vague(said.evidence.kind)) {
            add_sentences(&writer, candidate, &facts, |fact| matches!(fact, Fact::ChangedLine(_)));
        }
    }
}

fn is_distant_guard(fact: &Fact) -> bool {
    matches!(fact, Fact::RemovedGuard { edit, .. } if edit.location.is_none() && !edit.comes_near_the_fix())
}

/// Adds a sentence for the first fact of each kind that is wanted, and that the diffs bear out.
fn add_sentences(
    writer: &SentenceWriter<'_>,
    candidate: &mut UnrankedCandidate,
    facts: &[WeightedFact],
    is_wanted: impl Fn(&Fact) -> bool,
) {
    let mut failed_kinds: Vec<EvidenceKind> = Vec::new();
    for WeightedFact { strength, fact } in facts {
        let kind = fact.kind();
        let failures = failed_kinds.iter().filter(|&&failed| failed == kind).count();
        if failures >= MAX_FAILURES || !needs_sentence_of(candidate, kind) || !is_wanted(fact) {
            continue;
        }
        match sentence_for(writer, candidate.id, fact).filter(|text| !repeats_a_quotation(candidate, text)) {
            Some(text) => {
                candidate.evidence.push(WeightedEvidence { strength: *strength, evidence: Evidence::new(kind, text) })
            }
            None => failed_kinds.push(kind),
        }
    }
}

/// Tells whether a sentence of this kind would add to what is already said of the candidate.
fn needs_sentence_of(candidate: &UnrankedCandidate, kind: EvidenceKind) -> bool {
    // A sentence about a line near the fix already says that the commit changed that file and function.
    let history_is_obvious =
        candidate.has_evidence_of(EvidenceKind::Context) || candidate.evidence.len() >= ENOUGH_REASONS;
    if kind == EvidenceKind::History && history_is_obvious {
        return false;
    }
    !candidate.has_evidence_of(kind)
}

/// Tells whether an earlier sentence quotes the same line, in which case a second one adds nothing.
fn repeats_a_quotation(candidate: &UnrankedCandidate, sentence: &str) -> bool {
    let Some(line) = main_quotation(sentence) else { return false };
    candidate.evidence.iter().any(|said| main_quotation(&said.evidence.text) == Some(line))
}

/// Returns the sentence for a fact about a commit, or `None` when the diffs do not bear it out.
fn sentence_for(writer: &SentenceWriter<'_>, commit: Id, fact: &Fact) -> Option<String> {
    match fact {
        Fact::ChangedLine(traced) => writer.changed_line(traced),
        Fact::SteppedPast(traced) => writer.stepped_past(traced),
        Fact::Forerunner(traced) => writer.forerunner(traced),
        Fact::SurroundingLine(traced) => writer.surrounding_line(traced),
        Fact::Definition { traced, name } => writer.definition(traced, name),
        Fact::Use { traced, name } => writer.later_use(traced, name),
        Fact::Control(traced) => writer.control(traced),
        Fact::FunctionHead(traced) => writer.function_head(traced),
        Fact::ChangedFile(edit) => Some(edits::changed_file(edit)),
        Fact::NearTheFix(edit) => writer.near_the_fix(edit),
        Fact::Acquisition { edit, guard } => writer.acquisition(edit, *guard),
        Fact::RemovedGuard { edit, line, guard } => writer.removed_guard(commit, edit, *line, *guard),
        Fact::SharedTerm(term) => writer.shared_term(term),
        Fact::IntroducedName { edit, name, link } => writer.introduced_name(edit, name, *link),
        Fact::SharedWords(words) => writer.shared_words(words),
    }
}
