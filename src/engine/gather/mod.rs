//! Everything that must be read from history before a culprit can be chosen. Nothing here ranks.

mod anchor;
mod blamed;
mod case;
mod claims;
mod classic;
mod commit_facts;
mod dispatch;
mod evidence;
mod facts;
mod history;
mod horizon;
mod method_output;
mod pool;
mod possible_culprits;
mod published;
mod search;
mod symptom;
mod trace;
mod trace_lines;

pub use claims::{Declaration, Form};
pub use classic::neighbourhood;
pub use commit_facts::Dossier;
pub use evidence::{Pool, Suspect};
pub use facts::Inquiry;
pub use history::History;
pub use possible_culprits::{Leads, Ranking};
pub use search::{Neighbourhood, Tier, history_of_lines};
pub use symptom::{Complaint, before_the_fix, good_commits};
pub use trace_lines::{TraceDepth, trace_edits_within, trace_lines, trace_spots};

use crate::base::error::Result;
use crate::base::meter;
use crate::data::GatherRequest;
use dispatch::gather_case;

/// Reads from history all that `decide` needs about the request's subject, and counts the work that this took.
pub fn gather(history: &History, request: &GatherRequest<'_>) -> Result<Inquiry> {
    let (facts, reading) = meter::measure(|| match request.subject.symptom() {
        Some(symptom) => symptom::gather(history, request, symptom),
        None => gather_case(history, request),
    });
    Ok(Inquiry { work: reading.work(), ..facts? })
}
