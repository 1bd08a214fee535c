//! Reads an advisory in the CVE JSON 5 format (<https://github.com/CVEProject/cve-schema>).
//!
//! A record has one `cna` container from the authority that issued it, and any number of `adp` containers from others.

use serde_json::Value;

use super::contents::{Advisory, AdvisoryRecord};
use super::cve_claims::{self, changes_to, is_git_range, starts_affected};
use super::record_fields::{
    agreed_value, commits_linked_as, distinct, earliest_date, items, latest_date, osv_dates, string,
};
use super::{cve_fields, prose_claims};
use crate::data::{AdvisoryClaims, StatedCommits};

/// Returns the advisory, or the reason why one of its dates cannot be read.
pub fn read(record: &Value) -> Result<Advisory, String> {
    let metadata = &record["cveMetadata"];
    let issuer = &record["containers"]["cna"];
    let published = &metadata["datePublished"];
    let rejected = &metadata["dateRejected"];
    let references = cve_fields::references(record);
    let mut kept = osv_dates(published, rejected)?;
    kept.extend(cve_fields::osv_fields(record));
    let advisory_record = AdvisoryRecord {
        fixes: distinct(git_ranges(issuer).flat_map(fixes_of_range)),
        linked_fixes: commits_linked_as("FIX", &references),
        linked_commits: commits_linked_as("WEB", &references),
        modified: latest_date(&[&metadata["dateUpdated"], published, rejected])?,
        repo: agreed_value(items(&issuer["affected"]).filter_map(|affected| string(&affected["repo"]))),
        kept,
        packages: Vec::new(),
    };
    let descriptions: Vec<String> =
        items(&issuer["descriptions"]).filter_map(|description| string(&description["value"])).collect();
    Ok(prose_claims::completed_from_details(Advisory {
        // The second spelling is the Linux kernel's.
        id: string(&metadata["cveId"]).or_else(|| string(&metadata["cveID"])),
        summary: string(&issuer["title"]).unwrap_or_default(),
        details: descriptions.join("\n\n"),
        reported: earliest_date(&[published, &issuer["datePublic"]])?,
        claims: claims_of(issuer, &advisory_record),
        record: Some(advisory_record),
        ..Advisory::default()
    }))
}

fn claims_of(issuer: &Value, record: &AdvisoryRecord) -> AdvisoryClaims {
    let culprits = distinct(git_ranges(issuer).flat_map(cve_claims::culprits_of_range));
    // Each range ends at one branch's fix, so a commit is affected only if it has none of them.
    let commit_range =
        StatedCommits { introduced: culprits.clone(), fixed: record.fixes.clone(), last_affected: Vec::new() };
    AdvisoryClaims {
        culprits,
        fixes: distinct(record.fixes.iter().chain(&record.linked_fixes).cloned()),
        packages: items(&issuer["affected"]).filter_map(cve_claims::stated_versions).collect(),
        commit_ranges: Vec::from_iter((!record.fixes.is_empty()).then_some(commit_range)),
    }
}

fn git_ranges(container: &Value) -> impl Iterator<Item = &Value> {
    let ranges = items(&container["affected"]).flat_map(|affected| items(&affected["versions"]));
    ranges.filter(|range| is_git_range(range))
}

/// Returns the commits at which a range stops being affected. `0` and `*` are no commits but the lack of a bound.
fn fixes_of_range(range: &Value) -> Vec<String> {
    let bounds = ends_of_affected_parts(range).into_iter().filter_map(string);
    bounds.filter(|bound| bound != "0" && !bound.contains('*')).collect()
}

fn ends_of_affected_parts(range: &Value) -> Vec<&Value> {
    let becomes_affected = !changes_to(range, "affected").is_empty();
    if !starts_affected(range) && !becomes_affected {
        // A range that is unaffected from some commit on, without end, starts at the fix.
        let is_endless = range["lessThan"] == "*" || range["lessThanOrEqual"] == "*";
        return if range["status"] == "unaffected" && is_endless { vec![&range["version"]] } else { Vec::new() };
    }
    let repairs = changes_to(range, "unaffected");
    if repairs.is_empty() { vec![&range["lessThan"]] } else { repairs }
}
