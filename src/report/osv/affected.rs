//! Builds the `affected` list of an OSV record, which gives the ranges of commits and the versions that have the flaw.

use serde_json::{Map, Value, json};

use super::finding::OsvFinding;
use crate::data::{AffectedCommits, CommitSpan, Id};
use crate::text::versions;

/// OSV gives this in place of a commit for a range that starts before every commit.
const BEFORE_EVERY_COMMIT: &str = "0";

/// Returns an entry for each repository of the findings and each of the advisory's packages. When the advisory names no
/// package, each repository has one entry.
pub fn affected_entries(findings: &[&OsvFinding], packages: &[Map<String, Value>]) -> Vec<Map<String, Value>> {
    let no_package = [Map::new()];
    let packages = if packages.is_empty() { &no_package } else { packages };
    let mut entries = Vec::new();
    for repo_url in distinct(findings.iter().map(|finding| &finding.repo_url)) {
        let in_repo = findings.iter().filter(|finding| finding.repo_url == *repo_url);
        let affected: Vec<&AffectedCommits> = in_repo.map(|finding| &finding.releases.affected_commits).collect();
        let ranges: Value = merged_spans(&affected).iter().map(|span| git_range(repo_url, span)).collect();
        let versions = json!(merged_versions(&affected));
        for package in packages {
            let mut entry = package.clone();
            entry.insert("ranges".into(), ranges.clone());
            entry.insert("versions".into(), versions.clone());
            entries.push(entry);
        }
    }
    entries
}

/// Returns the spans of several findings, where those that end at the same fixes have become one.
fn merged_spans(affected: &[&AffectedCommits]) -> Vec<CommitSpan> {
    let mut merged: Vec<CommitSpan> = Vec::new();
    for span in affected.iter().flat_map(|commits| &commits.spans) {
        match merged.iter_mut().find(|known| known.fixed == span.fixed) {
            Some(known) => known.introduced = distinct(known.introduced.iter().chain(&span.introduced).copied()),
            None => merged.push(span.clone()),
        }
    }
    merged
}

/// Returns the tags that any of the findings affects, in version order.
fn merged_versions<'a>(affected: &[&'a AffectedCommits]) -> Vec<&'a String> {
    let mut tags = distinct(affected.iter().flat_map(|commits| &commits.versions));
    tags.sort_by_cached_key(|tag| versions::sort_key(tag));
    tags
}

fn git_range(repo_url: &str, span: &CommitSpan) -> Value {
    let known_starts: Option<Vec<Id>> = span.introduced.iter().copied().collect();
    let mut events: Vec<Value> = match known_starts {
        Some(starts) => starts.iter().map(|id| json!({"introduced": id.to_string()})).collect(),
        // A start before every commit covers any other start.
        None => vec![json!({"introduced": BEFORE_EVERY_COMMIT})],
    };
    events.extend(span.fixed.iter().map(|id| json!({"fixed": id.to_string()})));
    json!({"type": "GIT", "repo": repo_url, "events": events})
}

/// Returns each item once, in the order in which they first occur.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
