//! Records what a backport plan says about one fix.

use crate::data::{HexId, NeedReason, Path, PickOutcome, PlannedFix, RecordedBackport};

pub fn record_backport(branch: &str, fix: &PlannedFix) -> RecordedBackport {
    let pick = fix.pick.as_ref();
    let mut backport = RecordedBackport {
        branch: branch.to_owned(),
        status: fix.reason.need().name().to_owned(),
        reason: fix.reason.reason(|id| id.to_string()),
        copy: None,
        matched_by: None,
        clean: pick.map(PickOutcome::is_clean),
        conflicts: pick.map(|pick| pick.conflicts.iter().map(Path::to_string).collect()),
        depends_on: pick.map(|pick| HexId::list(&pick.depends_on)),
        clean_after_dependencies: pick.map(|pick| pick.is_clean() || pick.clean_after_dependencies),
        follows: HexId::list(&fix.follows),
        follow_ups: HexId::list(&fix.follow_ups),
    };
    match fix.reason {
        NeedReason::Copied(copy, matched_by) => {
            backport.copy = Some(HexId::new(copy));
            backport.matched_by = Some(matched_by.name().to_owned());
        }
        NeedReason::Took { original, .. } if !fix.follows.contains(&original) => {
            backport.follows.push(HexId::new(original));
        }
        _ => {}
    }
    backport
}
