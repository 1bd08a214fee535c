//! Putting first what the fix's message declares, with what inference makes of it.

use crate::data::{Basis, Candidate, Doubt, Evidence, EvidenceKind, FoundBy, Id, Support, TrailEnd, percent};
use crate::engine::gather::{Declaration, Form, Inquiry, Ranking};

/// Inference contradicts the message when it gives the declared commit less than the first, and another more than the
/// second. A commit that has nothing to do with the fixed files is contradicted by less.
const CONTRADICTED: (f64, f64) = (0.1, 0.8);
const CONTRADICTED_IF_UNRELATED: (f64, f64) = (0.05, 0.5);
/// What being declared adds to the odds of each commit that a declaration leaves open.
const PRIOR: f64 = 0.02;

pub struct Declared {
    /// The answers, and then the rest.
    pub candidates: Vec<Candidate>,
    pub answers: usize,
    pub warnings: Vec<String>,
}

pub fn apply(inquiry: &Inquiry, ranking: &Ranking, mut inferred: Vec<Candidate>) -> Declared {
    // Probabilities assume a whole history.
    let is_whole = inquiry.trails.iter().all(|trail| !matches!(trail.stop, TrailEnd::Shallow | TrailEnd::Limit));
    let odds: Vec<(Id, f64)> = inferred.iter().filter_map(|one| Some((one.commit.id, one.probability()?))).collect();
    let odds = if is_whole && !inquiry.trails.is_empty() { odds } else { Vec::new() };
    let (mut candidates, mut warnings) = (Vec::<Candidate>::new(), Vec::new());
    for declaration in &ranking.declared.0 {
        let (id, basis) = choose(declaration, &odds);
        if candidates.iter().any(|known| known.commit.id == id) {
            continue;
        }
        let ranked = inferred.iter().position(|candidate| candidate.commit.id == id).map(|at| inferred.remove(at));
        let mut candidate =
            ranked.unwrap_or_else(|| Candidate::new(inquiry.dossiers[&id].commit.clone(), FoundBy::Declared));
        warnings.extend(contradiction(ranking, &candidate, &odds));
        let agreement = odds_of(&odds, id).map(|own| format!("; inference alone gives it {}", percent(own)));
        let sentence = format!("{}{}", statement(declaration, id), agreement.unwrap_or_default());
        candidate.evidence.retain(|evidence| evidence.kind != EvidenceKind::Weak);
        candidate.evidence.insert(0, Evidence::new(EvidenceKind::Declared, sentence));
        candidates.push(Candidate { source: FoundBy::Declared, basis, ..candidate });
    }
    let answers = candidates.len();
    candidates.extend(inferred.into_iter().map(|other| Candidate { doubts: vec![Doubt::Overruled], ..other }));
    Declared { candidates, answers, warnings }
}

fn odds_of(odds: &[(Id, f64)], id: Id) -> Option<f64> {
    odds.iter().find(|(other, _)| *other == id).map(|(_, probability)| *probability)
}

/// The likeliest of a declaration's commits, and of equals the first. Among several, the choice is an inference.
fn choose(declaration: &Declaration, odds: &[(Id, f64)]) -> (Id, Basis) {
    let weight = |id: &Id| PRIOR + odds_of(odds, *id).unwrap_or(0.0);
    let best = declaration.commits.iter().rev().max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let best = *best.expect("a declaration has a commit");
    let share = weight(&best) / declaration.commits.iter().map(weight).sum::<f64>();
    (best, if declaration.commits.len() == 1 { Basis::Declared } else { Basis::Inferred(Support::Probability(share)) })
}

fn statement(declaration: &Declaration, id: Id) -> String {
    match declaration.form {
        Form::Hash => "the fix's message names it as the cause".into(),
        Form::Subject { hashed } if hashed == Some(id) => {
            "the fix's message blames its hash, with another commit's subject".into()
        }
        Form::Subject { .. } => "the fix's message blames its subject, with another hash".into(),
        Form::PullRequest(number) if declaration.commits.len() == 1 => {
            format!("the fix's message blames #{number}, which it came from")
        }
        Form::PullRequest(number) => {
            format!("the fix's message blames #{number}, of whose commits it is the likeliest")
        }
    }
}

fn contradiction(ranking: &Ranking, declared: &Candidate, odds: &[(Id, f64)]) -> Option<String> {
    let short = declared.commit.id.to_hex_with_len(12);
    if ranking.pool.too_late.contains(&declared.commit.id) {
        return Some(format!("the message blames {short}, which was written after the bug was reported"));
    }
    let is_unrelated = matches!(declared.source, FoundBy::Search | FoundBy::Declared);
    let (below, above) = if is_unrelated { CONTRADICTED_IF_UNRELATED } else { CONTRADICTED };
    let (rival, theirs) =
        odds.first().filter(|(rival, theirs)| *theirs >= above && !ranking.declared.contains(rival))?;
    (odds_of(odds, declared.commit.id).unwrap_or(0.0) < below).then(|| {
        format!(
            "the message blames {short}, but the code points to {} ({})",
            rival.to_hex_with_len(12),
            percent(*theirs)
        )
    })
}
