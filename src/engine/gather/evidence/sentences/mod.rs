//! Putting facts into words, for the shortlist alone.
//!
//! A signal may rest on a guess; a sentence may not. Each is checked against the two diffs that it speaks of, quotes the
//! commit as that commit wrote it, and is left out when the check fails.

mod edits;
mod fix;
mod guards;
mod lines;
mod names;
mod quote;
mod terms;
mod variables;
mod words;

pub use edits::Edit;
pub use lines::Traced;
pub use terms::{Occurrence, Relation, Term};

use super::Suspect;
use crate::data::{Evidence, EvidenceKind};
use crate::engine::gather::case::{Case, Profile};
use crate::text::syntax::Guard;
use fix::FixDiff;
use quote::main_quotation;

/// Facts of one kind that are tried before that kind is given up.
const MOST_TRIED: usize = 6;

/// What a check believes of a commit.
#[derive(Debug, Clone)]
pub enum Fact {
    /// It wrote or edited a line that the fix changes.
    Changed(Traced),
    /// It touched such a line, and was stepped past.
    SteppedPast(Traced),
    /// It wrote what stood in a line's place before a rewrite.
    Forerunner(Traced),
    Context(Traced),
    /// With the name that is defined, or used.
    Definition(Traced, String),
    Use(Traced, String),
    Control(Traced),
    FunctionHead(Traced),
    File(Edit),
    NearTheFix(Edit),
    /// It took something or left early, where the fix adds this guard.
    Acquisition(Edit, Guard),
    /// It removed a guard on this line of the old file, and the fix adds one of this kind.
    RemovedGuard(Edit, u32, Guard),
    Occurrence(Occurrence),
    /// It brought the name into a file.
    Introduction(Edit, String, Relation),
    /// Words of its subject, rarest first, whose stems the fix has too.
    SharedWords(Vec<String>),
}

impl Fact {
    fn kind(&self) -> EvidenceKind {
        match self {
            Self::Changed(_) => EvidenceKind::Blame,
            Self::SteppedPast(_) => EvidenceKind::Refactoring,
            Self::Forerunner(_) => EvidenceKind::Rewrite,
            Self::Context(_) => EvidenceKind::Context,
            Self::Definition(..) | Self::Use(..) => EvidenceKind::DefUse,
            Self::Control(_) => EvidenceKind::ControlFlow,
            Self::FunctionHead(_) => EvidenceKind::Function,
            Self::File(_) | Self::NearTheFix(_) => EvidenceKind::History,
            Self::Acquisition(..) | Self::RemovedGuard(..) => EvidenceKind::BugPattern,
            Self::Occurrence(_) | Self::Introduction(..) => EvidenceKind::Search,
            Self::SharedWords(_) => EvidenceKind::Words,
        }
    }
}

struct Witness<'a> {
    case: &'a Case<'a>,
    profile: &'a Profile,
    fix: FixDiff<'a>,
}

/// Turns each suspect's facts into evidence: of each kind, the strongest that the diffs bear out.
pub fn word(case: &Case<'_>, profile: &Profile, suspects: &mut [Suspect]) {
    let witness = Witness { case, profile, fix: FixDiff::new(&case.files) };
    for suspect in suspects {
        let mut facts = std::mem::take(&mut suspect.facts);
        facts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut failed: Vec<EvidenceKind> = Vec::new();
        for (strength, fact) in facts {
            let kind = fact.kind();
            // That it changed the file or the function goes without saying beside a line there, or two better reasons.
            let is_placed = suspect.evidence.iter().any(|(_, evidence)| evidence.kind == EvidenceKind::Context);
            let is_needless = kind == EvidenceKind::History && (is_placed || suspect.evidence.len() >= 2);
            let is_said = suspect.evidence.iter().any(|(_, evidence)| evidence.kind == kind);
            if is_needless || is_said || failed.iter().filter(|&&other| other == kind).count() >= MOST_TRIED {
                continue;
            }
            // A second sentence on the same line adds nothing.
            let is_news = |text: &String| {
                let line = main_quotation(text);
                line.is_none() || suspect.evidence.iter().all(|(_, said)| main_quotation(&said.text) != line)
            };
            match witness.sentence(&fact).filter(is_news) {
                Some(text) => suspect.evidence.push((strength, Evidence::new(kind, text))),
                None => failed.push(kind),
            }
        }
    }
}

impl Witness<'_> {
    fn sentence(&self, fact: &Fact) -> Option<String> {
        match fact {
            Fact::Changed(traced) => self.changed(traced),
            Fact::SteppedPast(traced) => self.stepped_past(traced),
            Fact::Forerunner(traced) => self.forerunner(traced),
            Fact::Context(traced) => self.context(traced),
            Fact::Definition(traced, name) => self.definition(traced, name),
            Fact::Use(traced, name) => self.later_use(traced, name),
            Fact::Control(traced) => self.control(traced),
            Fact::FunctionHead(traced) => self.function_head(traced),
            Fact::File(edit) => Some(self.whole_file(edit)),
            Fact::NearTheFix(edit) => self.near_the_fix(edit),
            Fact::Acquisition(edit, guard) => self.acquisition(edit, *guard),
            Fact::RemovedGuard(edit, line, wanted) => self.removed_guard(edit, *line, *wanted),
            Fact::Occurrence(occurrence) => self.occurrence(occurrence),
            Fact::Introduction(edit, name, relation) => self.introduction(edit, name, *relation),
            Fact::SharedWords(words) => self.shared_words(words),
        }
    }
}
