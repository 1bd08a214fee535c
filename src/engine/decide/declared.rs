//! Puts first the culprits that the fix's message declares, and says whether inference from the code agrees.

use super::candidates::{HASH_DIGITS, RankedCandidates};
use crate::data::{Basis, Candidate, Doubt, Evidence, EvidenceKind, FoundBy, Id, Support, TrailEnd, percent};
use crate::engine::gather::{Declaration, DeclaredBy, GatheredFacts, RankingInput};

/// The probabilities at which inference contradicts the message clearly enough to warn of it.
struct ContradictionBounds {
    /// The declared commit must have less than this.
    declared_below: f64,
    /// Another commit must have at least this.
    rival_from: f64,
}

const USUAL_BOUNDS: ContradictionBounds = ContradictionBounds { declared_below: 0.1, rival_from: 0.8 };
/// A declared commit that has nothing to do with the fixed files is contradicted by a weaker rival.
const BOUNDS_IF_UNRELATED: ContradictionBounds = ContradictionBounds { declared_below: 0.05, rival_from: 0.5 };

/// Where a declaration leaves several commits open, being declared adds this much to the odds of each.
const DECLARED_ODDS: f64 = 0.02;

/// The probability that inference alone gives each candidate, likeliest first.
struct InferredOdds {
    by_commit: Vec<(Id, f64)>,
}

impl InferredOdds {
    /// Probabilities assume a whole history, so there are none when a trail was cut short or nothing was traced.
    fn new(facts: &GatheredFacts, inferred: &[Candidate]) -> Self {
        let is_cut = facts.trails.iter().any(|trail| matches!(trail.end, TrailEnd::Shallow | TrailEnd::Limit));
        if is_cut || facts.trails.is_empty() {
            return Self { by_commit: Vec::new() };
        }
        let with_odds = inferred.iter().filter_map(|candidate| Some((candidate.commit.id, candidate.probability()?)));
        Self { by_commit: with_odds.collect() }
    }

    fn of(&self, id: Id) -> Option<f64> {
        self.by_commit.iter().find(|&&(other, _)| other == id).map(|&(_, probability)| probability)
    }
}

/// Returns the declared commits as the answer, followed by the rest of the `inferred` candidates.
pub fn put_first(facts: &GatheredFacts, input: &RankingInput, mut inferred: Vec<Candidate>) -> RankedCandidates {
    let odds = InferredOdds::new(facts, &inferred);
    let mut answers: Vec<Candidate> = Vec::new();
    let mut warnings = Vec::new();
    for declaration in input.declared.iter() {
        let (id, basis) = choose_commit(declaration, &odds);
        if answers.iter().any(|answer| answer.commit.id == id) {
            continue;
        }
        let mut answer = match inferred.iter().position(|candidate| candidate.commit.id == id) {
            Some(position) => inferred.remove(position),
            None => Candidate::new(facts.commit_facts[&id].commit.clone(), FoundBy::Declared),
        };
        warnings.extend(contradiction(input, &answer, &odds));
        let mut sentence = what_message_says(declaration, id);
        if let Some(probability) = odds.of(id) {
            sentence += &format!("; inference alone gives it {}", percent(probability));
        }
        answer.evidence.retain(|evidence| evidence.kind != EvidenceKind::Weak);
        answer.evidence.insert(0, Evidence::new(EvidenceKind::Declared, sentence));
        answers.push(Candidate { found_by: FoundBy::Declared, basis, ..answer });
    }
    let mut ranked = RankedCandidates { warnings, ..RankedCandidates::all_answers(answers) };
    ranked.candidates.extend(inferred.into_iter().map(|other| Candidate { doubts: vec![Doubt::Overruled], ..other }));
    ranked
}

/// Returns the likeliest of a declaration's commits, and of equals the first. A choice among several is an inference,
/// and has that basis.
fn choose_commit(declaration: &Declaration, odds: &InferredOdds) -> (Id, Basis) {
    if let [only] = declaration.commits[..] {
        return (only, Basis::Declared);
    }
    let weight = |id: &Id| DECLARED_ODDS + odds.of(*id).unwrap_or(0.0);
    // `max_by` returns the last of equals, so the commits are reversed.
    let best = declaration.commits.iter().rev().max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let best = best.expect("a declaration has a commit");
    let share = weight(best) / declaration.commits.iter().map(weight).sum::<f64>();
    (*best, Basis::Inferred(Support::Probability(share)))
}

fn what_message_says(declaration: &Declaration, chosen: Id) -> String {
    match declaration.form {
        DeclaredBy::Hash => "the fix's message names it as the cause".into(),
        DeclaredBy::Subject { hashed } if hashed == Some(chosen) => {
            "the fix's message blames its hash, with another commit's subject".into()
        }
        DeclaredBy::Subject { .. } => "the fix's message blames its subject, with another hash".into(),
        DeclaredBy::PullRequest(number) if declaration.commits.len() == 1 => {
            format!("the fix's message blames #{number}, which it came from")
        }
        DeclaredBy::PullRequest(number) => {
            format!("the fix's message blames #{number}, of whose commits it is the likeliest")
        }
    }
}

/// Returns a warning when the dates or the code speak against a declared commit.
fn contradiction(input: &RankingInput, declared: &Candidate, odds: &InferredOdds) -> Option<String> {
    let id = declared.commit.id;
    let blamed = id.to_hex_with_len(HASH_DIGITS);
    if input.shortlist.too_late.contains(&id) {
        return Some(format!("the message blames {blamed}, which was written after the bug was reported"));
    }
    let is_unrelated = matches!(declared.found_by, FoundBy::Search | FoundBy::Declared);
    let bounds = if is_unrelated { BOUNDS_IF_UNRELATED } else { USUAL_BOUNDS };
    let &(rival, rival_odds) = odds.by_commit.first()?;
    let is_contradicted = rival_odds >= bounds.rival_from
        && !input.declared.contains(&rival)
        && odds.of(id).unwrap_or(0.0) < bounds.declared_below;
    is_contradicted.then(|| {
        let rival = rival.to_hex_with_len(HASH_DIGITS);
        format!("the message blames {blamed}, but the code points to {rival} ({})", percent(rival_odds))
    })
}
