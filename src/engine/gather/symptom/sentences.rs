//! Evidence for a bug with no fix, where nothing may be said of what a fix changes.

use crate::base::error::Result;
use crate::data::{AnchorKind, Candidate, Evidence, EvidenceKind, Id, Signal, Trail, TrailStep};
use crate::engine::gather::{Inquiry, Leads, Suspect};
use crate::repo::Repo;

const MOST_LINES: usize = 3;
const QUOTED_CHARACTERS: usize = 64;
/// From this value of the signal, the shared words are rare enough to mention.
const RARE_WORDS: f32 = 0.4;

pub(super) fn reword(repo: &Repo, mut inquiry: Inquiry) -> Result<Inquiry> {
    let trails = inquiry.trails.clone();
    let blamed: &mut [Candidate] = match &mut inquiry.leads {
        Leads::Nothing(_) | Leads::Given(_) => &mut [],
        Leads::Blamed(blamed) => blamed,
        Leads::ToRank(ranking) => {
            for suspect in &mut ranking.pool.suspects {
                let mut evidence = written(repo, &trails, suspect.id)?;
                evidence.extend(besides(suspect, evidence.is_empty()));
                suspect.replace_evidence(evidence);
            }
            &mut ranking.overflow
        }
    };
    for candidate in blamed {
        candidate.evidence = written(repo, &trails, candidate.commit.id)?;
    }
    Ok(inquiry)
}

/// Each line is quoted as the commit left it.
fn written(repo: &Repo, trails: &[Trail], id: Id) -> Result<Vec<Evidence>> {
    let mut steps: Vec<(&Trail, &TrailStep, String)> = Vec::new();
    for trail in trails {
        if let Some(step) = trail.steps.iter().find(|step| step.commit() == id) {
            let text = repo.text(step.spot.version.blob)?;
            steps.push((trail, step, String::from_utf8_lossy(text.line(step.spot.line).trim_ascii()).into_owned()));
        }
    }
    steps.sort_by_key(|(trail, step, code)| {
        (step.skipped.is_some(), trail.anchor.kind != AnchorKind::Removed, !code.contains(char::is_alphabetic))
    });
    let mut evidence: Vec<Evidence> = Vec::new();
    for (index, (trail, step, code)) in steps.iter().enumerate() {
        if evidence.len() == MOST_LINES || steps[..index].iter().any(|earlier| earlier.1.spot == step.spot) {
            continue;
        }
        let place = format!("{}:{}", trail.anchor.spot.version.path, trail.anchor.spot.line + 1);
        let fate = if std::ptr::eq(*step, &trail.steps[0]) { "now" } else { "which became" };
        let (kind, role) = match trail.anchor.kind {
            AnchorKind::Removed => (EvidenceKind::Blame, ""),
            AnchorKind::Control => (EvidenceKind::ControlFlow, ", a condition or loop around the lines"),
            AnchorKind::Signature => (EvidenceKind::Function, ", the head of their function"),
            _ => (EvidenceKind::DefUse, ", which shares a name with the lines"),
        };
        let verb = if step.skipped.is_some() { "touched" } else { "wrote" };
        evidence.push(Evidence::new(kind, format!("{verb} {}, {fate} {place}{role}", quoted(code))));
    }
    Ok(evidence)
}

fn besides(suspect: &Suspect, is_all: bool) -> Vec<Evidence> {
    let has = |signal: Signal| suspect.signals[signal] > 0.0;
    let mut evidence = Vec::new();
    if is_all {
        evidence.push(match suspect.distance {
            _ if has(Signal::FunctionsTouched) => {
                Evidence::new(EvidenceKind::Function, "changed a function that holds some of the lines")
            }
            _ if has(Signal::FilesTouched) => {
                Evidence::new(EvidenceKind::History, "changed a file that holds some of the lines")
            }
            0 => Evidence::new(EvidenceKind::History, "it is the examined commit"),
            1 => Evidence::new(EvidenceKind::History, "it comes just before the examined commit"),
            distance => {
                Evidence::new(EvidenceKind::History, format!("it lies {distance} commits before the examined one"))
            }
        });
    }
    if suspect.signals[Signal::SubjectInMessage] >= RARE_WORDS {
        evidence.push(Evidence::new(EvidenceKind::Words, "its subject shares words with the description of the bug"));
    }
    evidence
}

fn quoted(code: &str) -> String {
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}…`", &code[..cut]),
        None => format!("`{code}`"),
    }
}
