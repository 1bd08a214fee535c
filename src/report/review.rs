//! `--check`: what is wrong with each commit's trailers.

use serde_json::json;

use super::{Trailer, field};
use crate::base::error::Result;
use crate::data::{TrailerRemark, TrailerReview};
use crate::render::{Look, printable, put, safe};
use crate::repo::Repo;

pub struct Reviews {
    pub look: Look,
    pub trailer: Trailer,
}

fn level(remark: &TrailerRemark) -> &'static str {
    if remark.flaw.is_error() { "error" } else { "warning" }
}

impl Reviews {
    fn offer(&self, repo: &Repo, remark: &TrailerRemark) -> Result<Option<String>> {
        remark.instead.map(|id| Ok(self.trailer.line(repo, &*repo.commit(id)?))).transpose()
    }

    /// Nothing for a commit with no remarks.
    pub fn text(&self, repo: &Repo, review: &TrailerReview) -> Result<String> {
        let mut out = String::new();
        if !review.remarks.is_empty() {
            let id = review.fix.id.map_or("(uncommitted)".into(), |id| self.look.id(repo, id));
            put!(out, "{id} {}", printable(&review.fix.subject()));
        }
        for remark in &review.remarks {
            put!(out, "  {}: {}", level(remark), printable(&remark.text));
            field(&mut out, "Written", remark.line.as_deref().map(|line| printable(line).into_owned()));
            field(&mut out, "Suggested", self.offer(repo, remark)?.map(|line| printable(&line).into_owned()));
        }
        Ok(out)
    }

    pub fn json(&self, repo: &Repo, review: &TrailerReview) -> Result<String> {
        let mut remarks = Vec::new();
        for remark in &review.remarks {
            remarks.push(json!({
                "level": level(remark), "kind": remark.flaw.name(), "text": remark.text,
                "written": remark.line, "suggested": self.offer(repo, remark)?,
            }));
        }
        let commit = json!({"id": review.fix.id.map(|id| id.to_string()), "subject": review.fix.subject()});
        Ok(safe::json(&json!({"schema": crate::data::AnalysisRecord::SCHEMA, "fix": commit, "check": remarks})) + "\n")
    }
}
