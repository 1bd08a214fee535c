//! Reads the ranges of an OSV record, which are lists of events such as `{"introduced": "1.0"}`.

use std::ops::Bound::{Excluded, Included, Unbounded};

use serde_json::Value;

use super::record_fields::{items, string};
use crate::data::{StatedCommits, StatedVersions, VersionRange};
use crate::text::versions::sort_key;

/// OSV gives this as the start of a range that has none.
const BEFORE_EVERYTHING: &str = "0";

/// What happens at one version of a range. Events at the same version sort in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RangeEvent {
    Fixed,
    Introduced,
    LastAffected,
}

/// Returns the stretch of history that a GIT range holds. A `limit` counts as a fix.
pub fn stated_commits(range: &Value) -> StatedCommits {
    let values_of = |name: &'static str| items(&range["events"]).filter_map(move |event| string(&event[name]));
    let mut introduced: Vec<String> = values_of("introduced").collect();
    if introduced.iter().any(|start| start == BEFORE_EVERYTHING) {
        introduced.clear();
    }
    let limits = values_of("limit").filter(|limit| !limit.contains('*'));
    StatedCommits {
        introduced,
        fixed: values_of("fixed").chain(limits).collect(),
        last_affected: values_of("last_affected").collect(),
    }
}

/// Returns the versions that one entry of `affected` lists, or `None` when it has no range of versions or list of its own.
pub fn stated_versions(affected: &Value) -> Option<StatedVersions> {
    let of_versions = items(&affected["ranges"]).filter(|range| range["type"] != "GIT");
    let mut ranges: Vec<VersionRange> = of_versions.flat_map(version_ranges).collect();
    // Beside nothing but commits, the list repeats what those said on the day that it was made.
    if !ranges.is_empty() || items(&affected["ranges"]).next().is_none() {
        ranges.extend(items(&affected["versions"]).filter_map(string).map(VersionRange::only));
    }
    (!ranges.is_empty()).then_some(StatedVersions { ranges, others_are_affected: false })
}

fn version_ranges(range: &Value) -> Vec<VersionRange> {
    let Some(mut events) = items(&range["events"]).map(read_event).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    events.retain(|(_, version)| !version.contains('*'));
    events.sort_by_cached_key(|(event, version)| ((version != BEFORE_EVERYTHING).then(|| sort_key(version)), *event));
    let mut ranges = Vec::new();
    let mut open_start = None;
    for (event, version) in events {
        let end = match event {
            RangeEvent::Introduced => {
                open_start.get_or_insert(if version == BEFORE_EVERYTHING { Unbounded } else { Included(version) });
                continue;
            }
            RangeEvent::Fixed => Excluded(version),
            RangeEvent::LastAffected => Included(version),
        };
        ranges.extend(open_start.take().map(|start| VersionRange::affected(start, end)));
    }
    ranges.extend(open_start.map(|start| VersionRange::affected(start, Unbounded)));
    ranges
}

/// Returns `None` for a version that is no string, as when YAML has made the number 1.1 of `1.10`. A `0` is safe.
fn read_event(event: &Value) -> Option<(RangeEvent, String)> {
    if event["introduced"] == 0 {
        return Some((RangeEvent::Introduced, BEFORE_EVERYTHING.into()));
    }
    let names = [
        (RangeEvent::Introduced, "introduced"),
        (RangeEvent::Fixed, "fixed"),
        (RangeEvent::Fixed, "limit"),
        (RangeEvent::LastAffected, "last_affected"),
    ];
    names.into_iter().find_map(|(kind, name)| Some((kind, string(&event[name])?)))
}
