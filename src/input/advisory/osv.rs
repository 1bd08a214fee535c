//! Reads an advisory in the OSV format (<https://ossf.github.io/osv-schema/>).

use serde_json::{Map, Value};

use super::contents::{Advisory, AdvisoryRecord};
use super::record_fields::{
    agreed_value, commits_linked_as, distinct, earliest_date, items, latest_date, osv_dates, string,
};
use super::{osv_claims, prose_claims};
use crate::data::{AdvisoryClaims, StatedCommits};

/// A record that we make from this one keeps these fields as they are.
const KEPT_FIELDS: [&str; 5] = ["upstream", "related", "severity", "references", "credits"];

/// Returns the advisory, or the reason why one of its dates cannot be read.
pub fn read(record: &Value) -> Result<Advisory, String> {
    let ranges: Vec<&Value> = items(&record["affected"]).flat_map(git_ranges).collect();
    let events = ranges.iter().flat_map(|range| items(&range["events"]));
    let references: Vec<Value> = items(&record["references"]).cloned().collect();
    let mut kept = osv_dates(&record["published"], &record["withdrawn"])?;
    kept.extend(copy_fields(record, &KEPT_FIELDS));
    let packages = items(&record["affected"]).filter(|affected| affected["package"].is_object());
    let advisory_record = AdvisoryRecord {
        fixes: distinct(events.filter_map(|event| string(&event["fixed"]))),
        linked_fixes: commits_linked_as("FIX", &references),
        linked_commits: commits_linked_as("WEB", &references),
        modified: latest_date(&[&record["modified"], &record["published"], &record["withdrawn"]])?,
        repo: agreed_value(ranges.iter().filter_map(|range| string(&range["repo"]))),
        kept,
        packages: packages.filter_map(Value::as_object).cloned().collect(),
    };
    let commit_ranges: Vec<StatedCommits> = ranges.into_iter().map(osv_claims::stated_commits).collect();
    let starts = commit_ranges.iter().flat_map(|range| range.introduced.clone());
    let claims = AdvisoryClaims {
        culprits: distinct(starts.chain(commits_linked_as("INTRODUCED", &references))),
        fixes: distinct(advisory_record.fixes.iter().chain(&advisory_record.linked_fixes).cloned()),
        packages: items(&record["affected"]).filter_map(osv_claims::stated_versions).collect(),
        commit_ranges,
    };
    Ok(prose_claims::completed_from_details(Advisory {
        id: string(&record["id"]),
        aliases: items(&record["aliases"]).filter_map(string).collect(),
        summary: string(&record["summary"]).unwrap_or_default(),
        details: string(&record["details"]).unwrap_or_default(),
        reported: earliest_date(&[&record["published"]])?,
        claims,
        record: Some(advisory_record),
        warnings: Vec::new(),
    }))
}

fn git_ranges(affected: &Value) -> impl Iterator<Item = &Value> {
    items(&affected["ranges"]).filter(|range| range["type"] == "GIT")
}

/// Returns those of the named fields that the object has.
fn copy_fields(object: &Value, names: &[&str]) -> Map<String, Value> {
    let present = names.iter().filter(|name| !object[name].is_null());
    present.map(|name| ((*name).to_owned(), object[name].clone())).collect()
}
