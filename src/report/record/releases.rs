//! Records which releases and branches have the bug.

use super::values::rounded;
use crate::data::{
    BugOrigin, CopyOrRevert, HexId, RangeCertainty, RecordedCopy, RecordedReleases, RecordedUnsureRef, Releases,
    UndecidedRef,
};
use crate::text::versions;

pub fn record_releases(releases: &Releases) -> RecordedReleases {
    let origin_is_known = releases.origin != BugOrigin::Unknown;
    let ranges = releases.affected.iter().map(|run| [run[0].clone(), run[run.len() - 1].clone()]);
    let certainty = releases.certainty.as_ref();
    RecordedReleases {
        origin: releases.origin.name().to_owned(),
        affected: origin_is_known.then(|| releases.affected.concat()),
        ranges: origin_is_known.then(|| ranges.collect()),
        confidence: certainty.map(|certainty| certainty.confidence().name().to_owned()),
        probability: certainty.and_then(RangeCertainty::probability).map(rounded),
        possibly_affected: possibly_affected_tags(releases),
        unfixed_branches: origin_is_known.then(|| releases.unfixed_branches.clone()),
        fixed: releases.fixed.clone(),
        copies: releases.copies_and_reverts.iter().map(record_copy).collect(),
        unsure: releases.unsure.iter().map(record_unsure_ref).collect(),
    }
}

/// Returns every tag that may well have the bug without being listed as affected, whatever the reason for the doubt.
fn possibly_affected_tags(releases: &Releases) -> Option<Vec<String>> {
    let mut tags = releases.certainty.as_ref()?.possibly_affected.concat();
    tags.extend(releases.unsure.iter().filter(|unsure| unsure.is_tag).map(|tag| tag.name.clone()));
    tags.sort_by_cached_key(|tag| versions::sort_key(tag));
    Some(tags)
}

pub fn record_unsure_ref(unsure: &UndecidedRef) -> RecordedUnsureRef {
    RecordedUnsureRef {
        name: unsure.name.clone(),
        kind: if unsure.is_tag { "tag" } else { "branch" }.to_owned(),
        reason: unsure.why.reason(|id| id.to_string()),
    }
}

fn record_copy(copy: &CopyOrRevert) -> RecordedCopy {
    RecordedCopy {
        id: HexId::new(copy.id),
        of: if copy.of_fix { "fix" } else { "culprit" }.to_owned(),
        reverts: copy.reverts,
        matched_by: copy.matched_by.name().to_owned(),
        found_on: copy.found_on.clone(),
    }
}
