//! OSV records (<https://ossf.github.io/osv-schema/>), one to a line.

use serde_json::{Map, Value, json};

use super::record::{record_unsure_ref, rounded};
use super::{Record, Report};
use crate::base::error::{Error, Result};
use crate::data::{BugOrigin, Candidate, CommitSpan, Confidence, Fix, Releases, Status};
use crate::input::Advisory;
use crate::render::{DateFormat, counted, put, safe};
use crate::repo::Repo;
use crate::text::versions;

/// The fixes of an advisory make one record, and so do those that cite one CVE. Any other fix makes its own.
pub struct Osv {
    advisory: Option<Advisory>,
    repo_url: Option<String>,
    /// Records that a later fix may still join.
    drafts: Vec<Draft>,
    warnings: Vec<String>,
}

struct Draft {
    id: String,
    summary: String,
    modified: i64,
    findings: Vec<Finding>,
    incomplete: bool,
}

/// One answer for one fix.
struct Finding {
    repo_url: String,
    /// The confidence and probability of its fix's best answer; `None` without one.
    strength: Option<(Confidence, Option<f64>)>,
    confidence: Confidence,
    releases: Releases,
    wire: Value,
}

impl Osv {
    pub fn new(advisory: Option<Advisory>, repo_url: Option<String>) -> Self {
        Self { advisory, repo_url, drafts: Vec::new(), warnings: Vec::new() }
    }

    fn url(&self, repo: &Repo) -> Result<String> {
        let origin = repo.config.string("remote.origin.url")?.map(without_credentials);
        let advised = || self.advisory.as_ref()?.record.as_ref()?.repo.clone();
        let local = || format!("file://{}", repo.path_from_top("").components().as_path().display());
        Ok(self.repo_url.clone().or(origin).or_else(advised).unwrap_or_else(local))
    }

    fn write(&mut self, mut draft: Draft, out: &mut String) -> Result<()> {
        if draft.incomplete {
            return Err(Error::new("no OSV record was written, because one of the advisory's fixes failed"));
        }
        let counts: Vec<bool> = draft.findings.iter().map(|finding| finding.counts_among(&draft.findings)).collect();
        draft.findings.iter_mut().zip(&counts).for_each(|(finding, counts)| finding.wire["counted"] = json!(counts));
        let used: Vec<&Finding> = draft.findings.iter().zip(counts).filter(|pair| pair.1).map(|pair| pair.0).collect();
        let given = self.advisory.as_ref().and_then(|advisory| advisory.record.as_ref());
        // The latest date that the record rests on, so that the same input gives the same bytes.
        let dates = used.iter().map(|finding| finding.releases.affected_commits.latest);
        let modified = dates.chain(given.and_then(|given| given.modified)).fold(draft.modified, i64::max);
        let mut record = json!({"schema_version": "1.6.0", "id": draft.id, "modified": DateFormat::utc(modified), "summary": draft.summary});
        if let Some(advisory) = &self.advisory {
            (record["aliases"], record["details"]) = (json!(advisory.aliases), json!(advisory.details));
        }
        given.iter().flat_map(|given| &given.kept).for_each(|(name, value)| record[name] = value.clone());
        let packages = given.map(|given| given.packages.clone()).filter(|packages| !packages.is_empty());
        let mut entries = Vec::new();
        for url in distinct(used.iter().map(|finding| &finding.repo_url)) {
            let (ranges, versions) = affected(url, used.iter().copied().filter(|finding| finding.repo_url == *url));
            for mut entry in packages.clone().unwrap_or_else(|| vec![Map::new()]) {
                entry.extend([("ranges".into(), ranges.clone()), ("versions".into(), versions.clone())]);
                entries.push(entry);
            }
        }
        record["affected"] = json!(entries);
        let confidence = used.iter().map(|finding| finding.confidence).min().unwrap_or(Confidence::Low);
        let findings: Vec<&Value> = draft.findings.iter().map(|finding| &finding.wire).collect();
        record["database_specific"] = json!({"generator": concat!("git-szz ", env!("CARGO_PKG_VERSION")), "confidence": confidence.name(), "findings": findings});
        self.warnings.extend(doubts(&used, confidence).into_iter().map(|doubt| format!("{}: {doubt}", draft.id)));
        put!(out, "{}", safe::json(&record));
        Ok(())
    }
}

impl Finding {
    /// Many of a flaw's fixes only harden the code, and the guess at their culprit must not widen the range. An answer
    /// counts if it is likelier right than wrong, or if no other fix has a better one.
    fn counts_among(&self, all: &[Self]) -> bool {
        self.strength.is_some_and(|(confidence, _)| confidence > Confidence::Low)
            || !all.iter().any(|other| other.repo_url == self.repo_url && other.strength > self.strength)
    }
}

/// The ranges and the versions of several findings together.
fn affected<'a>(url: &str, findings: impl Iterator<Item = &'a Finding> + Clone) -> (Value, Value) {
    let coverages = findings.map(|finding| &finding.releases.affected_commits);
    let mut spans: Vec<CommitSpan> = Vec::new();
    for span in coverages.clone().flat_map(|coverage| &coverage.spans) {
        match spans.iter_mut().find(|known| known.fixed == span.fixed) {
            Some(known) => known.introduced = distinct(known.introduced.iter().chain(&span.introduced).copied()),
            None => spans.push(span.clone()),
        }
    }
    let range = |span: &CommitSpan| {
        // "0" is OSV's word for before every commit, and covers any other start.
        let starts: Option<Vec<String>> = span.introduced.iter().map(|id| id.map(|id| id.to_string())).collect();
        let introduced = starts.unwrap_or_else(|| vec!["0".into()]).into_iter().map(|id| json!({"introduced": id}));
        let events: Vec<Value> =
            introduced.chain(span.fixed.iter().map(|id| json!({"fixed": id.to_string()}))).collect();
        json!({"type": "GIT", "repo": url, "events": events})
    };
    let mut versions = distinct(coverages.flat_map(|coverage| &coverage.versions));
    versions.sort_by_cached_key(|name| versions::order(name));
    (spans.iter().map(range).collect(), json!(versions))
}

/// What someone should know before publishing the record.
fn doubts(findings: &[&Finding], confidence: Confidence) -> Vec<String> {
    let releases = || findings.iter().map(|finding| &finding.releases);
    let unsure = distinct(releases().flat_map(|one| &one.unsure).filter(|one| one.is_tag).map(|one| &one.name));
    let mut doubts = Vec::new();
    if releases().any(|one| one.origin == BugOrigin::Unknown) {
        doubts.push("no culprit was found, so the record covers every version before the fix".into());
    } else if confidence == Confidence::Low {
        doubts.push("confidence in the culprit is low; check it, and name it with --assume".into());
    }
    if releases().all(|one| one.affected_commits.versions.is_empty()) {
        doubts.push("the record lists no affected version".into());
    }
    if !unsure.is_empty() {
        let tags = counted(unsure.len(), "tag", "tags");
        doubts.push(format!("the code leaves {tags} unsure, so history alone decided; --releases says why"));
    }
    doubts
}

impl Report for Osv {
    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let (Some(repo), analysis, subject) = (record.repo, record.analysis, &record.analysis.subject) else {
            return Ok(());
        };
        let failed = matches!(analysis.status, Status::Failed(_));
        if failed && self.advisory.is_none() {
            return Ok(());
        }
        let dated = subject.fix_id().or(subject.buggy_commit());
        let public =
            self.advisory.as_ref().and_then(|advisory| advisory.id.as_deref()).or(subject.fix().and_then(Fix::cve));
        let local = || format!("x_git-szz-{}", dated.map(|id| id.to_hex_with_len(12).to_string()).unwrap_or_default());
        let (id, is_shared) = (public.map_or_else(local, str::to_owned), public.is_some() || self.advisory.is_some());
        let (repo_url, summary) = (self.url(repo)?, self.advisory.as_ref().map(|advisory| advisory.summary.clone()));
        let at = self.drafts.iter().position(|draft| self.advisory.is_some() || draft.id == id).unwrap_or_else(|| {
            let summary = summary.filter(|summary| !summary.is_empty()).unwrap_or_else(|| subject.title());
            self.drafts.push(Draft { id, summary, modified: 0, findings: Vec::new(), incomplete: false });
            self.drafts.len() - 1
        });
        let draft = &mut self.drafts[at];
        draft.incomplete |= failed;
        let committed = dated.filter(|_| !failed).map(|id| repo.commit(id)).transpose()?;
        let dates = committed.and_then(|commit| commit.committer.seconds()).into_iter().chain(subject.reported());
        draft.modified = dates.fold(draft.modified, i64::max);
        let strength = analysis.answers().next().map(|best| (best.confidence(), best.probability()));
        let answers = analysis.answers().filter_map(|answer| Some((Some(answer), answer.releases.as_ref()?)));
        for (answer, releases) in answers.chain(analysis.releases.iter().map(|releases| (None, releases))) {
            let wire = json!({
                "fix": subject.fix_id().map(|id| id.to_string()),
                "introduced": answer.map(|answer| answer.commit.id.to_string()),
                "origin": releases.origin.name(),
                "confidence": answer.map(|answer| answer.confidence().name()),
                "probability": answer.and_then(Candidate::probability).map(rounded),
                "evidence": answer.iter().flat_map(|answer| &answer.evidence).map(|evidence| &evidence.text).collect::<Vec<_>>(),
                "warnings": analysis.warnings,
                "unsure": releases.unsure.iter().filter(|one| one.is_tag).map(record_unsure_ref).collect::<Vec<_>>(),
            });
            let (repo_url, confidence) = (repo_url.clone(), answer.map_or(Confidence::Low, Candidate::confidence));
            draft.findings.push(Finding { repo_url, strength, confidence, releases: releases.clone(), wire });
        }
        if is_shared {
            return Ok(());
        }
        let draft = self.drafts.remove(at);
        self.write(draft, out)
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        std::mem::take(&mut self.drafts).into_iter().try_for_each(|draft| self.write(draft, out))
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
    list
}

/// A record is published, and a remote's URL may hold a token.
fn without_credentials(url: &str) -> String {
    crate::text::message::pattern!(r"://[^/]*@").replace(url, "://").into_owned()
}
