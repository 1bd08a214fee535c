//! OSV records (<https://ossf.github.io/osv-schema/>), one to a line.

use serde_json::{Value, json};

use super::json::rounded;
use super::{DateFormat, Record, Report, put, safe};
use crate::data::{Confidence, Id, Origin, Status};
use crate::error::{Error, Result};
use crate::input::Advisory;
use crate::repo::Repo;

/// With an advisory, all fixes make one record; otherwise each makes its own.
pub struct Osv {
    advisory: Option<Advisory>,
    repo_url: Option<String>,
    draft: Option<Draft>,
}

struct Draft {
    id: String,
    summary: String,
    repo_url: String,
    modified: i64,
    introduced: Vec<String>,
    /// Fixes that no other fix of the record follows, and copies of fixes.
    fixed: Vec<Id>,
    versions: Vec<String>,
    confidence: Confidence,
    findings: Vec<Value>,
    incomplete: bool,
}

impl Osv {
    pub fn new(advisory: Option<Advisory>, repo_url: Option<String>) -> Self {
        Self { advisory, repo_url, draft: None }
    }

    fn flush(&mut self, out: &mut String) -> Result<()> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        if draft.incomplete {
            return Err(Error::new("no OSV record was written, because one of the advisory's fixes failed"));
        }
        // "0" is OSV's word for before every commit, and covers any other start.
        let introduced = if draft.introduced.iter().any(|id| id == "0") { vec!["0".into()] } else { draft.introduced };
        let events = introduced
            .iter()
            .map(|id| json!({"introduced": id}))
            .chain(draft.fixed.iter().map(|id| json!({"fixed": id.to_string()})));
        let mut record = json!({"schema_version": "1.6.0", "id": draft.id, "modified": DateFormat::utc(draft.modified), "summary": draft.summary});
        if let Some(advisory) = &self.advisory {
            (record["aliases"], record["details"]) = (json!(advisory.aliases), json!(advisory.details));
        }
        record["affected"] = json!([{"ranges": [{"type": "GIT", "repo": draft.repo_url, "events": events.collect::<Vec<_>>()}], "versions": draft.versions}]);
        record["database_specific"] = json!({"generator": concat!("git-szz ", env!("CARGO_PKG_VERSION")), "confidence": draft.confidence.name(), "findings": draft.findings});
        put!(out, "{}", safe::json(&record));
        Ok(())
    }

    fn start(&self, repo: &Repo, record: &Record<'_>) -> Result<Draft> {
        let fix = &record.analysis.fix;
        let cited = fix.issues.iter().find(|issue| issue.starts_with("CVE-")).cloned();
        let local = || {
            format!(
                "x_git-szz-{}",
                fix.id
                    .or(fix.parents.first().copied())
                    .map(|id| id.to_hex_with_len(12).to_string())
                    .unwrap_or_default()
            )
        };
        let origin = repo.config.string("remote.origin.url")?.map(without_credentials);
        Ok(Draft {
            id: self.advisory.as_ref().and_then(|advisory| advisory.id.clone()).or(cited).unwrap_or_else(local),
            summary: self
                .advisory
                .as_ref()
                .map(|advisory| advisory.summary.clone())
                .filter(|summary| !summary.is_empty())
                .unwrap_or_else(|| fix.subject()),
            repo_url: self
                .repo_url
                .clone()
                .or(origin)
                .unwrap_or_else(|| format!("file://{}", repo.path_from_top("").components().as_path().display())),
            // The latest date that the record rests on, so that the same input gives the same bytes.
            modified: fix.reported.unwrap_or(0),
            introduced: Vec::new(),
            fixed: Vec::new(),
            versions: Vec::new(),
            confidence: Confidence::High,
            findings: Vec::new(),
            incomplete: false,
        })
    }
}

impl Report for Osv {
    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let (Some(repo), analysis) = (record.repo, record.analysis) else { return Ok(()) };
        let mut draft = self.draft.take().map_or_else(|| self.start(repo, record), Ok)?;
        if matches!(analysis.status, Status::Failed(_)) {
            self.draft = self.advisory.is_some().then_some(Draft { incomplete: true, ..draft });
            return Ok(());
        }
        if let Some(dated) = analysis.fix.id.or(analysis.fix.parents.first().copied()) {
            draft.modified = draft.modified.max(repo.commit(dated)?.committer.seconds().unwrap_or(0));
        }
        let mut fixed: Vec<Id> = analysis.fix.id.into_iter().collect();
        let answers = analysis.answers().filter_map(|answer| Some((Some(answer), answer.releases.as_ref()?)));
        for (answer, releases) in answers.chain(analysis.releases.iter().map(|releases| (None, releases))) {
            let copies = |of_fix: bool| {
                releases.echoes.iter().filter(move |echo| echo.of_fix == of_fix && !echo.reverts).map(|echo| echo.id)
            };
            let ids = answer
                .into_iter()
                .flat_map(|answer| [answer.commit.id, answer.local_id()])
                .chain(copies(false))
                .map(|id| id.to_string());
            let known = matches!(releases.origin, Origin::Commit | Origin::FirstCommit);
            add_new(&mut draft.introduced, if known { ids.collect() } else { vec!["0".into()] });
            add_new(&mut draft.versions, releases.affected.concat());
            fixed.extend(copies(true));
            draft.confidence = draft.confidence.min(answer.map_or(Confidence::Low, |answer| answer.confidence()));
            draft.findings.push(json!({
                "fix": analysis.fix.id.map(|id| id.to_string()),
                "introduced": answer.map(|answer| answer.commit.id.to_string()),
                "origin": releases.origin.name(),
                "confidence": answer.map(|answer| answer.confidence().name()),
                "probability": answer.and_then(|answer| answer.probability()).map(rounded),
                "evidence": answer.iter().flat_map(|answer| &answer.evidence).map(|evidence| &evidence.text).collect::<Vec<_>>(),
                "warnings": analysis.warnings,
            }));
        }
        add_new(&mut draft.fixed, fixed);
        // The flaw is gone only at the last of several fixes on one line of history.
        let reached = repo.targets_reached(&draft.fixed, &draft.fixed)?;
        let is_followed = |index: usize| {
            reached.iter().enumerate().any(|(other, reached)| other != index && reached.contains(&index))
        };
        draft.fixed =
            draft.fixed.iter().enumerate().filter(|(index, _)| !is_followed(*index)).map(|(_, id)| *id).collect();
        self.draft = Some(draft);
        if self.advisory.is_none() { self.flush(out) } else { Ok(()) }
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        self.flush(out)
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// A record is published, and a remote's URL may hold a token.
fn without_credentials(url: &str) -> String {
    crate::text::message::pattern!(r"://[^/]*@").replace(url, "://").into_owned()
}
