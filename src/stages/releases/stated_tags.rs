//! Finds the tags that an advisory lists as affected.
//!
//! An advisory speaks of version numbers, and a tag is a version number after some prefix, as in `curl-7_19_4`. A
//! repository may hold several *series* of tags, each with its own prefix, and only one of them is compared.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};

use super::tag_set::TagSet;
use crate::base::error::Result;
use crate::data::{AdvisoryClaims, Id, StatedCommits, StatedVersions};
use crate::repo::{Reference, Repo};
use crate::text::versions::{self, VersionKey};

/// What an advisory says of each tag of a list.
pub struct StatedTags {
    /// It speaks of these tags. Advisories pass over pre-releases: 2.0-rc1 sorts before a range that starts at 2.0, and
    /// yet has its flaw.
    pub(super) compared: TagSet,
    /// Its ranges of affected versions hold these tags.
    pub(super) affected: TagSet,
    /// This says why no tag could be compared, although the advisory lists versions.
    pub(super) warning: Option<String>,
}

/// The tags that have one prefix, each as its position in the list and its version.
type TagSeries = Vec<(usize, VersionKey)>;

impl StatedTags {
    /// Goes by the advisory's version numbers if they fit the tags, and otherwise by its ranges of commits.
    pub fn new(repo: &Repo, claims: &AdvisoryClaims, tags: &[Reference]) -> Result<Self> {
        if let Some(stated) = Self::by_versions(&claims.packages, tags) {
            return Ok(stated);
        }
        let none = TagSet::of(tags, |_| false);
        let mut stated = Self { compared: none.clone(), affected: none, warning: None };
        for range in &claims.commit_ranges {
            if let Some(held) = tags_in_commit_range(repo, range, tags)? {
                stated.compared = final_releases_of_any_series(tags);
                stated.affected.add_all(&held);
            }
        }
        if stated.compared.is_empty() && !claims.packages.is_empty() {
            stated.warning = Some("the advisory's versions match no tag, so its range was not compared".into());
        }
        Ok(stated)
    }

    /// Returns the commits of the tags that the advisory lists as affected. `tags` is the list that this was made from.
    pub fn affected_commits(&self, tags: &[Reference]) -> Vec<Id> {
        let positions =
            (0..tags.len()).filter(|&position| self.compared.contains(position) && self.affected.contains(position));
        positions.map(|position| tags[position].commit).collect()
    }

    /// Returns `None` when the versions of no package fit the tags.
    fn by_versions(packages: &[StatedVersions], tags: &[Reference]) -> Option<Self> {
        let bounds: Vec<VersionKey> = packages.iter().flat_map(bounds_of).collect();
        let all_series = series_by_prefix(tags).into_values();
        let series = all_series.max_by_key(|series| (count_tagged(&bounds, series), series.len()))?;
        let fitting: Vec<PackageVersions> =
            packages.iter().filter(|package| fits(package, &series)).map(PackageVersions::new).collect();
        if fitting.is_empty() {
            return None;
        }
        let mut versions = vec![None; tags.len()];
        series.iter().for_each(|(position, version)| versions[*position] = Some(version));
        let is_listed = |version: &VersionKey| fitting.iter().any(|package| package.lists(version));
        Some(Self {
            compared: final_releases(tags, &versions),
            affected: TagSet::of(tags, |position| versions[position].is_some_and(is_listed)),
            warning: None,
        })
    }
}

/// Of the tags that have a version, returns those that are no pre-releases, or all when there is no other kind.
fn final_releases(tags: &[Reference], versions: &[Option<&VersionKey>]) -> TagSet {
    let has_final_release = versions.iter().flatten().any(|version| !version.is_pre_release());
    let is_compared = |version: &VersionKey| !version.is_pre_release() || !has_final_release;
    TagSet::of(tags, |position| versions[position].is_some_and(is_compared))
}

fn final_releases_of_any_series(tags: &[Reference]) -> TagSet {
    let version_of = |tag: &Reference| versions::sort_key(versions::split_tag(&tag.name).version);
    let versions: Vec<VersionKey> = tags.iter().map(version_of).collect();
    final_releases(tags, &Vec::from_iter(versions.iter().map(Some)))
}

/// The ranges of one package, ready to be compared with many versions.
struct PackageVersions {
    ranges: Vec<ParsedRange>,
    others_are_affected: bool,
}

/// A range whose bounds have been parsed.
struct ParsedRange {
    bounds: (Bound<VersionKey>, Bound<VersionKey>),
    is_affected: bool,
}

impl PackageVersions {
    fn new(stated: &StatedVersions) -> Self {
        let ranges = stated.ranges.iter().map(|range| ParsedRange {
            bounds: (
                range.start.as_ref().map(|version| key_of_bound(version, 0)),
                range.end.as_ref().map(|version| key_of_bound(version, u64::MAX)),
            ),
            is_affected: range.is_affected,
        });
        Self { ranges: ranges.collect(), others_are_affected: stated.others_are_affected }
    }

    fn lists(&self, version: &VersionKey) -> bool {
        let range = self.ranges.iter().find(|range| range.bounds.contains(version));
        range.map_or(self.others_are_affected, |range| range.is_affected)
    }
}

/// Returns the key of a version in which `*` stands for `wildcard`.
fn key_of_bound(version: &str, wildcard: u64) -> VersionKey {
    versions::sort_key(versions::split_tag(&version.replace('*', &wildcard.to_string())).version)
}

fn bounds_of(package: &StatedVersions) -> Vec<VersionKey> {
    let bounds = package.ranges.iter().flat_map(|range| [&range.start, &range.end]);
    let versions = bounds.filter_map(|bound| match bound {
        Bound::Included(version) | Bound::Excluded(version) => Some(key_of_bound(version, 0)),
        Bound::Unbounded => None,
    });
    versions.collect()
}

fn series_by_prefix(tags: &[Reference]) -> BTreeMap<String, TagSeries> {
    let mut series: BTreeMap<String, TagSeries> = BTreeMap::new();
    for (position, tag) in tags.iter().enumerate() {
        let parts = versions::split_tag(&tag.name);
        if !parts.version.is_empty() {
            series.entry(parts.prefix.to_lowercase()).or_default().push((position, versions::sort_key(parts.version)));
        }
    }
    series
}

fn count_tagged(bounds: &[VersionKey], series: &TagSeries) -> usize {
    bounds.iter().filter(|bound| series.iter().any(|(_, version)| version == *bound)).count()
}

/// Tells whether a package is numbered as the tags are, which that of a distribution is not. It is if one of its bounds
/// is tagged, or if all of them are yet to be released.
fn fits(package: &StatedVersions, series: &TagSeries) -> bool {
    let bounds = bounds_of(package);
    let newest = series.iter().map(|(_, version)| version).max();
    let is_yet_to_come = |bound: &VersionKey| !bound.has_suffix() && Some(bound) > newest;
    count_tagged(&bounds, series) > 0 || bounds.iter().all(is_yet_to_come)
}

/// Returns the tags in a range, or `None` when the clone lacks its starts, or has none of its ends.
fn tags_in_commit_range(repo: &Repo, range: &StatedCommits, tags: &[Reference]) -> Result<Option<TagSet>> {
    let resolve = |hashes: &[String]| -> Vec<Id> { hashes.iter().filter_map(|hash| repo.commit_named(hash)).collect() };
    let [starts, fixes, last_affected] =
        [&range.introduced, &range.fixed, &range.last_affected].map(|ids| resolve(ids));
    let has_an_end = !range.fixed.is_empty() || !range.last_affected.is_empty();
    if starts.len() < range.introduced.len() || (has_an_end && fixes.is_empty() && last_affected.is_empty()) {
        return Ok(None);
    }
    let tips: Vec<Id> = tags.iter().map(|tag| tag.commit).collect();
    let starts_reached = repo.dag().targets_reached(&tips, &starts)?;
    let ends_reached = repo.dag().targets_reached(&tips, &[fixes, last_affected.clone()].concat())?;
    Ok(Some(TagSet::of(tags, |position| {
        let has_started = starts.is_empty() || !starts_reached[position].is_empty();
        has_started && (ends_reached[position].is_empty() || last_affected.contains(&tips[position]))
    })))
}
