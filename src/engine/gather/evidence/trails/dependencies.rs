//! Signals about who wrote the code that is tied to the fixed lines: the definitions and later uses of their names, the
//! conditions around them, and the head of their function.

use super::steps::{EditingStep, editing_steps, name_in_fix};
use crate::data::{AnchorKind, FoundBy, Signal, Trail};
use crate::engine::gather::evidence::candidate::CandidateTable;
use crate::engine::gather::evidence::fact::{Fact, TracedLine};
use crate::engine::gather::evidence::scale::flag;
use crate::engine::gather::evidence::strength;
use crate::engine::gather::fix::FixProfile;

/// A name that is merely on the fix's lines counts as this share of one that the fix starts or stops using.
const UNCHANGED_NAME_WEIGHT: f32 = 0.5;

/// Credits the commit that last edited the trail's line, and any that wrote the dependency on it. The trails of changed
/// and surrounding lines are passed over.
pub fn add_signals(profile: &FixProfile, trail: &Trail, table: &mut CandidateTable) {
    let (owner_signal, writer_signal) = match trail.anchor.kind {
        AnchorKind::Definition => (Signal::DefinitionOwned, Signal::DefinitionWritten),
        AnchorKind::Use => (Signal::UseOwned, Signal::UseWritten),
        AnchorKind::Control => (Signal::ControlOwned, Signal::ControlOrigin),
        AnchorKind::Signature => (Signal::SignatureOwned, Signal::FunctionOrigin),
        AnchorKind::Removed | AnchorKind::Context => return,
    };
    let name = trail.anchor.focus.first().and_then(|&token_hash| name_in_fix(profile, token_hash));
    let weight = if name.is_some_and(|name| !name.gained && !name.lost) { UNCHANGED_NAME_WEIGHT } else { 1.0 };
    for EditingStep { step, depth, is_origin } in editing_steps(trail) {
        let is_owner = depth == 0;
        let is_writer = if name.is_some() { !step.introduced.is_empty() } else { is_origin };
        if !is_owner && !is_writer {
            continue;
        }
        let candidate = table.get_or_add(step.commit(), step.distance, FoundBy::Context);
        candidate.signals.raise(owner_signal, weight * flag(is_owner));
        candidate.signals.raise(writer_signal, weight * flag(is_writer));
        if candidate.lines.is_empty() {
            candidate.lines.push((trail.anchor.place.version.path.clone(), trail.anchor.place.line));
        }

        let base = strength::DEPENDENCY + strength::WROTE_DEPENDENCY_BONUS * weight * flag(is_writer);
        let traced = TracedLine::new(trail, step);
        match name {
            Some(name) if trail.anchor.kind == AnchorKind::Use => {
                let fact = Fact::Use { traced, name: name.text.clone() };
                candidate.record_fact(base + strength::GUARDED_USE_BONUS * flag(name.guarded), fact);
            }
            Some(name) => {
                let fact = Fact::Definition { traced, name: name.text.clone() };
                candidate.record_fact(base - strength::DEFINITION_PENALTY, fact);
            }
            None if trail.anchor.kind == AnchorKind::Control => {
                candidate.record_fact(base - strength::CONTROL_PENALTY, Fact::Control(traced));
            }
            None if trail.anchor.kind == AnchorKind::Signature && is_writer => {
                candidate.record_fact(strength::FUNCTION_HEAD, Fact::FunctionHead(traced));
            }
            None => {}
        }
    }
}
