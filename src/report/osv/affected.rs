//! Builds the `affected` list of an OSV record, which gives the ranges of commits and the versions that have the flaw.

use serde_json::{Map, Value, json};

use super::finding::OsvFinding;
use crate::data::{AffectedCommits, CommitSpan, Id};
use crate::text::versions;

/// OSV gives this in place of a commit for a range that starts before every commit.
const BEFORE_EVERY_COMMIT: &str = "0";

/// In these ecosystems of OSV's, the versions of a package are the tags of its repository.
const ECOSYSTEMS_OF_TAGS: [&str; 2] = ["GIT", "OSS-Fuzz"];

/// What was found in one repository, as OSV's fields have it.
struct RepositoryFindings<'a> {
    url: &'a str,
    git_ranges: Vec<Value>,
    tags: Value,
}

/// Returns the advisory's packages, and after them an entry with the tags of each repository of the findings.
///
/// A package keeps its own ranges and versions, since a scanner cannot match a tag such as `netty-4.1.46.Final` against
/// the versions that it sees. Only its GIT ranges become ours.
pub fn affected_entries(findings: &[&OsvFinding], packages: &[Map<String, Value>]) -> Vec<Map<String, Value>> {
    let repo_urls = distinct(findings.iter().map(|finding| finding.repo_url.as_str()));
    let repositories: Vec<RepositoryFindings<'_>> = repo_urls.iter().map(|url| found_in(url, findings)).collect();
    let mut entries = Vec::new();
    let mut urls_with_tags = Vec::new();
    for package in packages {
        let mut entry = package.clone();
        if let Some(found) = repositories.iter().find(|found| is_built_from(found.url, package, packages)) {
            let own_ranges = ranges_of(package).filter(|range| !is_git(range)).cloned();
            entry.insert("ranges".into(), found.git_ranges.iter().cloned().chain(own_ranges).collect());
            if ECOSYSTEMS_OF_TAGS.iter().any(|name| package["package"]["ecosystem"] == *name) {
                entry.insert("versions".into(), found.tags.clone());
                urls_with_tags.push(found.url);
            }
        }
        entries.push(entry);
    }
    for found in repositories.iter().filter(|found| !urls_with_tags.contains(&found.url)) {
        entries.push(Map::from_iter([
            ("ranges".into(), json!(found.git_ranges)),
            ("versions".into(), found.tags.clone()),
        ]));
    }
    distinct(entries.into_iter())
}

fn found_in<'a>(url: &'a str, findings: &[&OsvFinding]) -> RepositoryFindings<'a> {
    let in_repo = findings.iter().filter(|finding| finding.repo_url == url);
    let affected: Vec<&AffectedCommits> = in_repo.map(|finding| &finding.releases.affected_commits).collect();
    let git_ranges = merged_spans(&affected).iter().map(|span| git_range(url, span)).collect();
    RepositoryFindings { url, git_ranges, tags: json!(merged_versions(&affected)) }
}

/// Tells whether a package is known to come from the repository at this URL. Where the advisory has commits, their
/// ranges say so. Where it has none, only a package without rivals can be taken for the repository's.
fn is_built_from(url: &str, package: &Map<String, Value>, all: &[Map<String, Value>]) -> bool {
    let repos_of = |package| ranges_of(package).filter(|range| is_git(range)).map(|range| range["repo"].as_str());
    match distinct(all.iter().flat_map(repos_of)).len() {
        0 => all.iter().all(|other| other["package"] == package["package"]),
        1 => repos_of(package).next().is_some(),
        _ => repos_of(package).flatten().any(|repo| project_of(repo) == project_of(url)),
    }
}

/// Returns the owner and the name that end a repository's URL, which are the same whichever way it is cloned.
fn project_of(url: &str) -> Vec<String> {
    let path = url.trim_end_matches('/').trim_end_matches(".git");
    path.rsplit(['/', ':']).take(2).map(str::to_lowercase).collect()
}

fn ranges_of(package: &Map<String, Value>) -> impl Iterator<Item = &Value> {
    package.get("ranges").and_then(Value::as_array).into_iter().flatten()
}

fn is_git(range: &Value) -> bool {
    range["type"] == "GIT"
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
