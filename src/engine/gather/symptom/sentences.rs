//! Words the evidence for a bug with no fix, where nothing may be said of what a fix changes.

use crate::base::error::Result;
use crate::data::{AnchorKind, Candidate, Evidence, EvidenceKind, Id, Signal, Trail, TrailStep};
use crate::engine::gather::evidence::UnrankedCandidate;
use crate::engine::gather::possible_culprits::PossibleCulprits;
use crate::repo::Repo;

/// At most this many of a commit's lines get a sentence.
const MAX_LINES: usize = 3;
/// A longer line is cut after this many characters.
const QUOTED_CHARACTERS: usize = 64;
/// From this value of the signal on, the words that a commit's subject shares with the bug are rare enough to mention.
const RARE_WORDS: f32 = 0.4;

/// A line that one commit touched, on the trail of one of the symptom's lines.
struct TouchedLine<'a> {
    trail: &'a Trail,
    step: &'a TrailStep,
    /// The line as the commit left it.
    code: String,
}

/// Replaces the evidence of every inferred candidate with sentences about the symptom's lines.
pub fn replace_evidence(repo: &Repo, trails: &[Trail], culprits: &mut PossibleCulprits) -> Result<()> {
    let blamed: &mut [Candidate] = match culprits {
        PossibleCulprits::Nothing(_) | PossibleCulprits::Given(_) => return Ok(()),
        PossibleCulprits::Blamed(blamed) => blamed,
        PossibleCulprits::ToRank(input) => {
            for candidate in &mut input.shortlist.candidates {
                candidate.replace_evidence(evidence_for(repo, trails, candidate)?);
            }
            &mut input.overflow
        }
    };
    for candidate in blamed {
        candidate.evidence = lines_written(repo, trails, candidate.commit.id)?;
    }
    Ok(())
}

/// Returns the sentences for a shortlisted commit, strongest first. There is always at least one.
fn evidence_for(repo: &Repo, trails: &[Trail], candidate: &UnrankedCandidate) -> Result<Vec<Evidence>> {
    let mut evidence = lines_written(repo, trails, candidate.id)?;
    if evidence.is_empty() {
        evidence.push(place_in_history(candidate));
    }
    if candidate.signals[Signal::SubjectInMessage] >= RARE_WORDS {
        evidence.push(Evidence::new(EvidenceKind::Words, "its subject shares words with the description of the bug"));
    }
    Ok(evidence)
}

/// Returns a sentence for each of the few most telling traced lines that a commit touched.
fn lines_written(repo: &Repo, trails: &[Trail], id: Id) -> Result<Vec<Evidence>> {
    let mut lines: Vec<TouchedLine<'_>> = Vec::new();
    for trail in trails {
        let Some(step) = trail.steps.iter().find(|step| step.commit() == id) else { continue };
        let text = repo.text(step.place.version.blob)?;
        let code = String::from_utf8_lossy(text.line(step.place.line).trim_ascii()).into_owned();
        lines.push(TouchedLine { trail, step, code });
    }
    // A real edit comes before a cosmetic one, then a named line before one near it, and then words before a brace.
    lines.sort_by(|a, b| {
        let by_edit = b.is_real_edit().cmp(&a.is_real_edit());
        by_edit.then(b.is_named_line().cmp(&a.is_named_line())).then(b.has_words().cmp(&a.has_words()))
    });
    let mut shown: Vec<TouchedLine<'_>> = Vec::new();
    for line in lines {
        if shown.len() < MAX_LINES && shown.iter().all(|earlier| earlier.step.place != line.step.place) {
            shown.push(line);
        }
    }
    Ok(shown.iter().map(TouchedLine::sentence).collect())
}

impl TouchedLine<'_> {
    fn is_real_edit(&self) -> bool {
        self.step.skipped.is_none()
    }

    fn is_named_line(&self) -> bool {
        self.trail.anchor.kind == AnchorKind::Removed
    }

    fn has_words(&self) -> bool {
        self.code.contains(char::is_alphabetic)
    }

    fn sentence(&self) -> Evidence {
        let anchor = &self.trail.anchor;
        let verb = if self.is_real_edit() { "wrote" } else { "touched" };
        let is_latest = std::ptr::eq(self.step, &self.trail.steps[0]);
        let link = if is_latest { "now" } else { "which became" };
        let place = format!("{}:{}", anchor.place.version.path, anchor.place.line + 1);
        let (kind, role) = match anchor.kind {
            AnchorKind::Removed => (EvidenceKind::Blame, ""),
            AnchorKind::Control => (EvidenceKind::ControlFlow, ", a condition or loop around the lines"),
            AnchorKind::Signature => (EvidenceKind::Function, ", the head of their function"),
            _ => (EvidenceKind::DefUse, ", which shares a name with the lines"),
        };
        Evidence::new(kind, format!("{verb} {}, {link} {place}{role}", quoted(&self.code)))
    }
}

/// Returns the little that can be said of a commit which touched no traced line.
fn place_in_history(candidate: &UnrankedCandidate) -> Evidence {
    if candidate.signals[Signal::FunctionsTouched] > 0.0 {
        return Evidence::new(EvidenceKind::Function, "changed a function that holds some of the lines");
    }
    if candidate.signals[Signal::FilesTouched] > 0.0 {
        return Evidence::new(EvidenceKind::History, "changed a file that holds some of the lines");
    }
    let sentence = match candidate.distance {
        0 => "it is the examined commit".to_owned(),
        1 => "it comes just before the examined commit".to_owned(),
        distance => format!("it lies {distance} commits before the examined one"),
    };
    Evidence::new(EvidenceKind::History, sentence)
}

fn quoted(code: &str) -> String {
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}…`", &code[..cut]),
        None => format!("`{code}`"),
    }
}
