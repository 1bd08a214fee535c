//! Reading from history everything that is needed to choose a culprit. Nothing here ranks; `decide` does that.
//!
//! [`gather`] takes a fix, or the lines of a bug that has none yet (`symptom`), and returns `GatheredFacts`. Under the
//! default method, `auto`, it works in this order.
//!
//! 1. `fix` reads the fix's diffs, and sums up the names and words that they are about.
//! 2. `claims` checks whether the user or the message names the culprit. A revert that the diff bears out ends the
//!    work.
//! 3. `anchor` picks the lines of the fix's parent to follow: those that the fix changes, and those that it depends on.
//! 4. `trace` follows each anchor back through history, up to the `horizon` if any. The result is a *trail* of the commits
//!    that touched the line, in which those that only moved or reformatted it are marked as skipped.
//! 5. `search` reads the commits that wrote none of these lines but changed something nearby, or have a like message.
//! 6. `evidence` shortlists the commits from both sources, and measures the *signals* by which `decide` ranks them.
//! 7. `commit_facts` looks up what else a report says about each of them.
//!
//! `dispatch` chooses the method. `ranked` runs the steps above for `auto` and `semantic`, with the `effort` of each.
//! `classic` and `published` need no search or evidence, and answer with the commits that their trails blame
//! (`blamed`).

mod anchor;
mod blamed;
mod claims;
mod classic;
mod commit_facts;
mod dispatch;
mod effort;
mod evidence;
mod facts;
mod fix;
mod history;
mod horizon;
mod method_output;
mod possible_culprits;
mod published;
mod ranked;
mod ranked_trace;
mod search;
mod symptom;
mod trace;
mod trace_lines;

pub use claims::{Declaration, DeclaredBy};
pub use classic::graph_around_fix;

pub use evidence::{Shortlist, UnrankedCandidate};
pub use facts::GatheredFacts;
pub use history::History;
pub use possible_culprits::{PossibleCulprits, RankingInput};
pub use search::{FixGraph, GraphTier, history_of_lines};
pub use symptom::{BugDescription, good_commits, symptom_before_fix};
pub use trace_lines::{TraceDepth, trace_lines};

use crate::base::error::Result;
use crate::base::meter;
use crate::data::{GatherRequest, Symptom};
use dispatch::gather_as_fix;

/// Reads from history all that `decide` needs about the request's subject, and counts the work that this took.
pub fn gather(history: &History, request: &GatherRequest<'_>) -> Result<GatheredFacts> {
    let (facts, reading) = meter::measure(|| match request.subject.symptom() {
        Some(symptom) => gather_for_symptom(history, request, symptom),
        None => gather_as_fix(history, request),
    });
    Ok(GatheredFacts { work: reading.totals(), ..facts? })
}

/// Gathers the facts about a bug with no fix: as for a fix that would delete its lines, and then in the words of a bug.
fn gather_for_symptom(history: &History, request: &GatherRequest<'_>, symptom: &Symptom) -> Result<GatheredFacts> {
    let options = symptom::options_for_symptom(request.options);
    let facts = gather_as_fix(history, &GatherRequest { options: &options, ..*request })?;
    symptom::adapt_facts(&history.repo, &options, symptom, facts)
}
