//! Sorts the fixes of a run into OSV records, and writes each record once no later fix can join it.

use super::draft::OsvDraft;
use crate::base::error::{Error, Result};
use crate::data::{Fix, Status, Subject};
use crate::input::Advisory;
use crate::render::{json_line, put};
use crate::repo::Repo;
use crate::report::item::ReportItem;
use crate::report::writer::ReportWriter;
use crate::text::message::pattern;

/// A record with no public id is named by this many digits of a commit's id.
const LOCAL_ID_DIGITS: usize = 12;

/// Writes OSV records. The fixes of an advisory make one record, and so do those that cite the same CVE. Any other fix
/// makes a record of its own.
pub struct OsvWriter {
    advisory: Option<Advisory>,
    /// The repository's URL, if the settings give one.
    repo_url: Option<String>,
    /// The records that a later fix may still join.
    drafts: Vec<OsvDraft>,
    warnings: Vec<String>,
}

impl ReportWriter for OsvWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        let Some(repo) = item.repo else { return Ok(()) };
        let analysis = item.analysis;
        if matches!(analysis.status, Status::Failed(_)) && self.advisory.is_none() {
            return Ok(());
        }
        let repo_url = self.url_of(repo)?;
        let position = self.find_or_start_draft(&analysis.subject);
        self.drafts[position].add(repo, &repo_url, analysis)?;

        let others_may_join = self.advisory.is_some() || self.public_id(&analysis.subject).is_some();
        if !others_may_join {
            let draft = self.drafts.remove(position);
            self.write_draft(&draft, out)?;
        }
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        for draft in std::mem::take(&mut self.drafts) {
            self.write_draft(&draft, out)?;
        }
        Ok(())
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl OsvWriter {
    pub fn new(advisory: Option<Advisory>, repo_url: Option<String>) -> Self {
        Self { advisory, repo_url, drafts: Vec::new(), warnings: Vec::new() }
    }

    /// Returns the first URL that is known: the one in the settings, the remote `origin`, the advisory's, or else that
    /// of the local folder.
    fn url_of(&self, repo: &Repo) -> Result<String> {
        let origin_url = repo.config.string("remote.origin.url")?.map(without_credentials);
        let advisory_url = self.advisory.as_ref().and_then(|advisory| advisory.record.as_ref()?.repo.clone());
        let known_url = self.repo_url.clone().or(origin_url).or(advisory_url);
        Ok(known_url.unwrap_or_else(|| format!("file://{}", repo.path_from_top("").components().as_path().display())))
    }

    /// Returns the advisory's id, or else the CVE that the fix cites.
    fn public_id<'a>(&'a self, subject: &'a Subject) -> Option<&'a str> {
        let advisory_id = self.advisory.as_ref().and_then(|advisory| advisory.id.as_deref());
        advisory_id.or(subject.fix().and_then(Fix::cve))
    }

    /// Returns the position in `drafts` of the record to which the subject belongs.
    fn find_or_start_draft(&mut self, subject: &Subject) -> usize {
        let id = self.public_id(subject).map_or_else(|| local_id(subject), str::to_owned);
        if let Some(position) = self.drafts.iter().position(|draft| self.advisory.is_some() || draft.id == id) {
            return position;
        }
        let summary = match &self.advisory {
            Some(advisory) if !advisory.summary.is_empty() => advisory.summary.clone(),
            _ => subject.subject_line(),
        };
        self.drafts.push(OsvDraft::new(id, summary));
        self.drafts.len() - 1
    }

    fn write_draft(&mut self, draft: &OsvDraft, out: &mut String) -> Result<()> {
        if draft.has_failed_fix {
            return Err(Error::new("no OSV record was written, because one of the advisory's fixes failed"));
        }
        for warning in draft.warnings() {
            self.warnings.push(format!("{}: {warning}", draft.id));
        }
        put!(out, "{}", json_line(&draft.to_json(self.advisory.as_ref())));
        Ok(())
    }
}

/// Makes up an id for a flaw that has no public one. OSV reserves the prefix `x_` for such ids.
fn local_id(subject: &Subject) -> String {
    let commit = subject.fix_id().or(subject.buggy_commit());
    let digits = commit.map(|id| id.to_hex_with_len(LOCAL_ID_DIGITS).to_string()).unwrap_or_default();
    format!("x_git-szz-{digits}")
}

/// Drops the user and the password from a URL, because a record is published and a remote's URL may hold a token.
fn without_credentials(url: &str) -> String {
    pattern!(r"://[^/]*@").replace(url, "://").into_owned()
}
