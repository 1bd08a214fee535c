//! Signals from the trails: who wrote the lines and tokens that the fix changes, the lines around them, and the code on
//! which they depend.

mod changed_lines;
mod dependencies;
mod origins;
mod steps;
mod surrounding_lines;

use super::candidate::CandidateTable;
use crate::data::{AnchorKind, Signal, Trail};
use crate::engine::gather::fix::{FixProfile, PreparedFix};

pub(super) fn add_signals(fix: &PreparedFix<'_>, profile: &FixProfile, trails: &[Trail], table: &mut CandidateTable) {
    let of_kind = |kind: AnchorKind| trails.iter().filter(|trail| trail.anchor.kind == kind).collect::<Vec<_>>();
    let changed = of_kind(AnchorKind::Removed);
    let surrounding = of_kind(AnchorKind::Context);
    changed_lines::add_signals(fix, profile, &changed, table);
    surrounding_lines::add_signals(fix, profile, &surrounding, table);
    origins::add_signals(&changed, Signal::DeepOrigin, table);
    origins::add_signals(&surrounding, Signal::ContextDeepOrigin, table);
    origins::rank_by_age(table);
    for trail in trails {
        dependencies::add_signals(profile, trail, table);
    }
}
