//! Collects the findings for one flaw, and turns them into an OSV record.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::affected::affected_entries;
use super::finding::OsvFinding;
use crate::base::error::Result;
use crate::data::{Analysis, BugOrigin, Confidence, RangeCertainty, Status};
use crate::input::Advisory;
use crate::render::{DateFormat, counted};
use crate::repo::Repo;
use crate::text::versions;

const OSV_SCHEMA_VERSION: &str = "1.6.0";
/// This version brought the field `upstream`. A record without that field states the older one, for older readers.
const SCHEMA_VERSION_WITH_UPSTREAM: &str = "1.7.0";

/// An OSV record to which more fixes may still be added.
pub struct OsvDraft {
    pub id: String,
    /// Tells whether the analysis of one of the fixes failed, which would leave the record incomplete.
    pub has_failed_fix: bool,
    summary: String,
    /// The latest date of a fix or of its report, in seconds since the epoch.
    latest_date: i64,
    findings: Vec<OsvFinding>,
}

impl OsvDraft {
    pub fn new(id: String, summary: String) -> Self {
        Self { id, has_failed_fix: false, summary, latest_date: 0, findings: Vec::new() }
    }

    pub fn add(&mut self, repo: &Repo, repo_url: &str, analysis: &Analysis) -> Result<()> {
        let subject = &analysis.subject;
        if matches!(analysis.status, Status::Failed(_)) {
            self.has_failed_fix = true;
        } else if let Some(id) = subject.fix_id().or(subject.buggy_commit()) {
            self.note_date(repo.commit(id)?.committer.seconds());
        }
        self.note_date(subject.reported());
        self.findings.extend(OsvFinding::from_analysis(analysis, repo_url));
        Ok(())
    }

    fn note_date(&mut self, seconds: Option<i64>) {
        if let Some(seconds) = seconds {
            self.latest_date = self.latest_date.max(seconds);
        }
    }

    /// Returns the record, with the fields of the advisory that it answers, if there is one.
    pub fn to_json(&self, advisory: Option<&Advisory>) -> Value {
        let findings = self.counted_findings();
        let given_record = advisory.and_then(|advisory| advisory.record.as_ref());
        // `modified` is the latest date that the record rests on, so that the same input gives the same bytes.
        let modified = findings
            .iter()
            .map(|finding| finding.releases.affected_commits.latest)
            .chain(given_record.and_then(|given| given.modified))
            .fold(self.latest_date, i64::max);

        let mut record = json!({
            "schema_version": OSV_SCHEMA_VERSION,
            "id": self.id,
            "modified": DateFormat::utc(modified),
            "summary": self.summary,
        });
        if let Some(advisory) = advisory {
            record["aliases"] = json!(advisory.aliases);
            record["details"] = json!(advisory.details);
        }
        for (name, value) in given_record.iter().flat_map(|given| &given.kept) {
            record[name] = value.clone();
        }
        if record.get("upstream").is_some() {
            record["schema_version"] = json!(SCHEMA_VERSION_WITH_UPSTREAM);
        }
        let packages = given_record.map(|given| given.packages.as_slice()).unwrap_or_default();
        record["affected"] = json!(affected_entries(&findings, packages));
        record["database_specific"] = json!({
            "generator": concat!("git-szz ", env!("CARGO_PKG_VERSION")),
            "confidence": lowest_confidence(&findings).name(),
            "range_confidence": lowest_range_confidence(&findings).name(),
            "possibly_affected": possibly_affected(&findings),
            "findings": self.details_of_findings(),
        });
        record
    }

    /// Returns what someone should know before publishing the record.
    pub fn warnings(&self) -> Vec<String> {
        let findings = self.counted_findings();
        let mut warnings = Vec::new();
        if findings.iter().any(|finding| finding.releases.origin == BugOrigin::Unknown) {
            warnings.push("no culprit was found, so the record covers every version before the fix".into());
        } else if lowest_confidence(&findings) == Confidence::Low {
            warnings.push("confidence in the culprit is low; check it, and name it with --assume".into());
        }
        let left_out = possibly_affected(&findings).len();
        if left_out > 0 {
            let tags = counted(left_out, "tag", "tags");
            warnings.push(format!("its commits leave out {tags} that may be affected too; see possibly_affected"));
        }
        if findings.iter().all(|finding| finding.releases.affected_commits.versions.is_empty()) {
            warnings.push("the record lists no affected version".into());
        }
        let unsure_refs = findings.iter().flat_map(|finding| &finding.releases.unsure);
        let unsure_tags: BTreeSet<&String> = unsure_refs.filter(|unsure| unsure.is_tag).map(|tag| &tag.name).collect();
        if !unsure_tags.is_empty() {
            let tags = counted(unsure_tags.len(), "tag", "tags");
            warnings.push(format!("the code leaves {tags} unsure, so history alone decided; --releases says why"));
        }
        warnings
    }

    /// Returns the findings from which the affected ranges are made.
    fn counted_findings(&self) -> Vec<&OsvFinding> {
        self.findings.iter().filter(|finding| finding.counts_among(&self.findings)).collect()
    }

    /// Returns the details of every finding, each with a field that says whether it was counted.
    fn details_of_findings(&self) -> Vec<Value> {
        let mut entries = Vec::new();
        for finding in &self.findings {
            let mut details = finding.details.clone();
            details["counted"] = json!(finding.counts_among(&self.findings));
            entries.push(details);
        }
        entries
    }
}

fn lowest_confidence(findings: &[&OsvFinding]) -> Confidence {
    findings.iter().map(|finding| finding.confidence).min().unwrap_or(Confidence::Low)
}

/// A finding with no culprit, or in a repository with no tags, has no range to be sure of.
fn lowest_range_confidence(findings: &[&OsvFinding]) -> Confidence {
    let certainties = findings.iter().map(|finding| finding.releases.certainty.as_ref());
    certainties.map(|certainty| certainty.map(RangeCertainty::confidence)).min().flatten().unwrap_or(Confidence::Low)
}

/// Returns, in version order, the tags that may well be affected and that the record does not list.
fn possibly_affected<'a>(findings: &[&'a OsvFinding]) -> Vec<&'a String> {
    let certainties = findings.iter().filter_map(|finding| finding.releases.certainty.as_ref());
    let possible: BTreeSet<&String> =
        certainties.flat_map(|certainty| &certainty.possibly_affected).flatten().collect();
    let listed: BTreeSet<&String> =
        findings.iter().flat_map(|finding| &finding.releases.affected_commits.versions).collect();
    let mut tags: Vec<&String> = possible.difference(&listed).copied().collect();
    tags.sort_by_cached_key(|tag| versions::sort_key(tag));
    tags
}
