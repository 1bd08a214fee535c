//! Reads an advisory in the OSV format (<https://ossf.github.io/osv-schema/>).

use serde_json::{Map, Value};

use super::contents::{Advisory, AdvisoryRecord};
use super::record_fields::{
    agreed_value, distinct, earliest_date, items, latest_date, linked_commit, osv_dates, string,
};

/// Returns the advisory, or the reason why one of its dates cannot be read.
pub fn read(record: &Value) -> Result<Advisory, String> {
    let ranges: Vec<&Value> = items(&record["affected"]).flat_map(git_ranges).collect();
    let events = ranges.iter().flat_map(|range| items(&range["events"]));
    let fix_links = items(&record["references"]).filter(|reference| reference["type"] == "FIX");
    let mut kept = osv_dates(&record["published"], &record["withdrawn"])?;
    kept.extend(copy_fields(record, &["related", "severity", "references", "credits"]));
    let advisory_record = AdvisoryRecord {
        fixes: distinct(events.filter_map(|event| string(&event["fixed"]))),
        linked_fixes: distinct(fix_links.filter_map(linked_commit)),
        modified: latest_date(&[&record["modified"], &record["published"], &record["withdrawn"]])?,
        repo: agreed_value(ranges.iter().filter_map(|range| string(&range["repo"]))),
        kept,
        packages: packages_of_repository(record),
    };
    Ok(Advisory {
        id: string(&record["id"]),
        aliases: items(&record["aliases"]).filter_map(string).collect(),
        summary: string(&record["summary"]).unwrap_or_default(),
        details: string(&record["details"]).unwrap_or_default(),
        reported: earliest_date(&[&record["published"]])?,
        record: Some(advisory_record),
        warnings: Vec::new(),
    })
}

fn git_ranges(affected: &Value) -> impl Iterator<Item = &Value> {
    items(&affected["ranges"]).filter(|range| range["type"] == "GIT")
}

/// Returns the fields to keep of each affected package. Where some packages have commits and others only versions, the
/// repository is that of the former, and the others are left out.
fn packages_of_repository(record: &Value) -> Vec<Map<String, Value>> {
    let has_commits = |affected: &Value| git_ranges(affected).next().is_some();
    let any_has_commits = items(&record["affected"]).any(has_commits);
    let packages = items(&record["affected"])
        .filter(|affected| affected["package"].is_object() && (has_commits(affected) || !any_has_commits));
    distinct(packages.map(|affected| copy_fields(affected, &["package", "severity", "ecosystem_specific"])))
}

/// Returns those of the named fields that the object has.
fn copy_fields(object: &Value, names: &[&str]) -> Map<String, Value> {
    let present = names.iter().filter(|name| !object[name].is_null());
    present.map(|name| ((*name).to_owned(), object[name].clone())).collect()
}
