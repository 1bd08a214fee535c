//! Reads the versions that a CVE record lists for a product, and the commits at which its `git` ranges start.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use serde_json::Value;

use super::record_fields::{items, string};
use super::version_phrase;
use crate::data::{StatedVersions, VersionRange};
use crate::text::message::pattern;
use crate::text::versions::sort_key;

pub fn is_git_range(range: &Value) -> bool {
    range["versionType"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("git"))
}

/// Tells whether a range is affected at its start. Old records leave the status out.
pub fn starts_affected(range: &Value) -> bool {
    range["status"] == "affected" || range["status"].is_null()
}

/// Returns the points within a range at which its status changes to this one.
pub fn changes_to<'a>(range: &'a Value, status: &str) -> Vec<&'a Value> {
    items(&range["changes"]).filter(|change| change["status"] == status).map(|change| &change["at"]).collect()
}

/// Returns the commits at which a `git` range starts being affected. A single commit is no range, and tells nothing.
pub fn culprits_of_range(range: &Value) -> Vec<String> {
    let has_end = !range["lessThan"].is_null() || !range["lessThanOrEqual"].is_null();
    let first = (has_end && starts_affected(range)).then_some(&range["version"]);
    first.into_iter().chain(changes_to(range, "affected")).filter_map(string).filter(|start| start != "0").collect()
}

/// Returns the versions of one entry of `affected`, or `None` when it lists none that can be read.
pub fn stated_versions(product: &Value) -> Option<StatedVersions> {
    let entries = items(&product["versions"]).filter(|entry| !is_git_range(entry));
    let ranges: Vec<VersionRange> = entries.flat_map(version_ranges).collect();
    let others_are_affected = product["defaultStatus"] == "affected";
    let lists_some = ranges.iter().any(|range| range.is_affected != others_are_affected);
    lists_some.then_some(StatedVersions { ranges, others_are_affected })
}

/// Returns the ranges of one entry of `versions`, of which the first that holds a version decides.
fn version_ranges(entry: &Value) -> Vec<VersionRange> {
    let is_affected = starts_affected(entry);
    let version = string(&entry["version"]).unwrap_or_default();
    let end = match (string(&entry["lessThan"]), string(&entry["lessThanOrEqual"])) {
        (Some(end), _) => bound(Excluded(end)),
        (None, Some(end)) => bound(Included(end)),
        // Many authorities write a whole range in place of one version, as in `>= 1.0, < 1.4`.
        (None, None) => {
            return version_phrase::read(&version)
                .into_iter()
                .map(|range| VersionRange { is_affected, ..range })
                .collect();
        }
    };
    let mut changes: Vec<(String, bool)> = items(&entry["changes"])
        .filter_map(|change| Some((string(&change["at"])?, change["status"] == "affected")))
        .collect();
    changes.sort_by_cached_key(|(at, _)| std::cmp::Reverse(sort_key(at)));
    let starts = changes.into_iter().chain([(version, is_affected)]);
    starts
        .map(|(start, is_affected)| VersionRange { start: bound(Included(start)), end: end.clone(), is_affected })
        .collect()
}

/// Takes `0`, `*` and words such as `unspecified` for the lack of a bound.
fn bound(stated: Bound<String>) -> Bound<String> {
    match &stated {
        Included(version) | Excluded(version) if version == "0" || !pattern!("[0-9]").is_match(version) => Unbounded,
        _ => stated,
    }
}
