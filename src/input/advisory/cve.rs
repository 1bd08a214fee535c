//! Reads an advisory in the CVE JSON 5 format (<https://github.com/CVEProject/cve-schema>).
//!
//! A record has one `cna` container from the authority that issued it, and any number of `adp` containers from others.

use serde_json::Value;

use super::contents::{Advisory, AdvisoryRecord};
use super::record_fields::{
    agreed_value, distinct, earliest_date, items, latest_date, linked_commit, osv_dates, string,
};

/// Returns the advisory, or the reason why one of its dates cannot be read.
pub fn read(record: &Value) -> Result<Advisory, String> {
    let metadata = &record["cveMetadata"];
    let issuer = &record["containers"]["cna"];
    let published = &metadata["datePublished"];
    let rejected = &metadata["dateRejected"];
    let advisory_record = AdvisoryRecord {
        fixes: distinct(git_ranges(issuer).flat_map(fixes_of_range)),
        linked_fixes: distinct(patch_references(record).filter_map(linked_commit)),
        modified: latest_date(&[&metadata["dateUpdated"], published, rejected])?,
        repo: agreed_value(items(&issuer["affected"]).filter_map(|affected| string(&affected["repo"]))),
        kept: osv_dates(published, rejected)?,
        packages: Vec::new(),
    };
    let descriptions: Vec<String> =
        items(&issuer["descriptions"]).filter_map(|description| string(&description["value"])).collect();
    Ok(Advisory {
        // The second spelling is the Linux kernel's.
        id: string(&metadata["cveId"]).or_else(|| string(&metadata["cveID"])),
        summary: string(&issuer["title"]).unwrap_or_default(),
        details: descriptions.join("\n\n"),
        reported: earliest_date(&[published, &issuer["datePublic"]])?,
        record: Some(advisory_record),
        ..Advisory::default()
    })
}

fn git_ranges(container: &Value) -> impl Iterator<Item = &Value> {
    let ranges = items(&container["affected"]).flat_map(|affected| items(&affected["versions"]));
    ranges.filter(|range| range["versionType"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("git")))
}

/// Returns the references that any container tags as a patch.
fn patch_references(record: &Value) -> impl Iterator<Item = &Value> {
    let containers = [&record["containers"]["cna"]].into_iter().chain(items(&record["containers"]["adp"]));
    let references = containers.flat_map(|container| items(&container["references"]));
    references.filter(|reference| items(&reference["tags"]).any(|tag| tag == "patch"))
}

/// Returns the commits at which a range stops being affected. `0` and `*` are no commits but the lack of a bound.
fn fixes_of_range(range: &Value) -> Vec<String> {
    let bounds = ends_of_affected_parts(range).into_iter().filter_map(string);
    bounds.filter(|bound| bound != "0" && !bound.contains('*')).collect()
}

fn ends_of_affected_parts(range: &Value) -> Vec<&Value> {
    let starts_affected = range["status"] == "affected" || range["status"].is_null();
    let becomes_affected = !changes_to(range, "affected").is_empty();
    if !starts_affected && !becomes_affected {
        // A range that is unaffected from some commit on, without end, starts at the fix.
        let is_endless = range["lessThan"] == "*" || range["lessThanOrEqual"] == "*";
        return if range["status"] == "unaffected" && is_endless { vec![&range["version"]] } else { Vec::new() };
    }
    let repairs = changes_to(range, "unaffected");
    if repairs.is_empty() { vec![&range["lessThan"]] } else { repairs }
}

/// Returns the points within a range at which its status changes to this one.
fn changes_to<'a>(range: &'a Value, status: &str) -> Vec<&'a Value> {
    items(&range["changes"]).filter(|change| change["status"] == status).map(|change| &change["at"]).collect()
}
