//! `--check`: writes what is wrong with each commit's trailers.

use serde_json::json;

use super::field::write_field;
use super::record::rounded;
use super::trailer::TrailerWriter;
use crate::base::error::Result;
use crate::data::{AnalysisRecord, HexId, SuggestedCulprit, SuggestionSource, TrailerRemark, TrailerReview, percent};
use crate::render::{DisplayStyle, json_line, printable, put};
use crate::repo::Repo;

/// Writes the review of one commit's trailers, as text or as a line of JSON.
pub struct TrailerReviewWriter {
    pub look: DisplayStyle,
    /// Spells the trailers that a review suggests.
    pub trailer: TrailerWriter,
}

impl TrailerReviewWriter {
    /// Returns the commit's title and the remarks on it, or nothing when there are no remarks.
    pub fn text(&self, repo: &Repo, review: &TrailerReview) -> Result<String> {
        let mut out = String::new();
        if review.remarks.is_empty() {
            return Ok(out);
        }
        let id = review.fix.id.map_or("(uncommitted)".into(), |id| self.look.id(repo, id));
        put!(out, "{id} {}", printable(&review.fix.subject_line()));
        for remark in &review.remarks {
            put!(out, "  {}: {}", severity(remark), printable(&remark.text));
            write_field(&mut out, "Written", remark.line.as_deref().map(|line| printable(line).into_owned()));
            let suggested = self.suggested_trailer(repo, remark)?;
            write_field(&mut out, "Suggested", suggested.map(|line| printable(&line).into_owned()));
            write_field(&mut out, "Confidence", remark.instead.map(describe_confidence));
        }
        Ok(out)
    }

    /// Returns a line of JSON for the commit, even when there are no remarks.
    pub fn json(&self, repo: &Repo, review: &TrailerReview) -> Result<String> {
        let mut remarks = Vec::new();
        for remark in &review.remarks {
            remarks.push(json!({
                "level": severity(remark),
                "kind": remark.flaw.name(),
                "text": remark.text,
                "written": remark.line,
                "suggested": self.suggested_trailer(repo, remark)?,
                "confidence": remark.instead.map(|culprit| culprit.confidence().name()),
                "probability": remark.instead.and_then(SuggestedCulprit::probability).map(rounded),
                "source": remark.instead.map(|culprit| source_name(culprit.source)),
            }));
        }
        let fix = json!({"id": review.fix.id.map(HexId::new), "subject": review.fix.subject_line()});
        Ok(json_line(&json!({"schema": AnalysisRecord::SCHEMA, "fix": fix, "check": remarks})) + "\n")
    }

    /// Returns the trailer that should be written instead, when the remark knows which commit it should name.
    fn suggested_trailer(&self, repo: &Repo, remark: &TrailerRemark) -> Result<Option<String>> {
        let Some(culprit) = remark.instead else { return Ok(None) };
        Ok(Some(self.trailer.line(repo, &*repo.commit(culprit.id)?)))
    }
}

fn severity(remark: &TrailerRemark) -> &'static str {
    if remark.flaw.is_error() { "error" } else { "warning" }
}

/// Returns words such as `medium (63%), from the code`.
fn describe_confidence(culprit: SuggestedCulprit) -> String {
    let odds = culprit.probability().map(|probability| format!(" ({})", percent(probability))).unwrap_or_default();
    format!("{}{odds}, from the {}", culprit.confidence().name(), source_name(culprit.source))
}

fn source_name(source: SuggestionSource) -> &'static str {
    match source {
        SuggestionSource::Message => "message",
        SuggestionSource::Code { .. } => "code",
    }
}
