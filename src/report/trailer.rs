//! `--trailer`: writes only the `Fixes:` line for the fix's message.

use super::item::ReportItem;
use super::text::no_fix_remark;
use super::writer::ReportWriter;
use crate::base::error::Result;
use crate::data::{Analysis, Commit, Confidence, Status};
use crate::render::{printable, put};
use crate::repo::Repo;

/// A trailer stays in the history for good, and an id with fewer digits becomes ambiguous as the project grows.
const MIN_DIGITS: usize = 12;

/// Writes a trailer for each answer that has more than low confidence, and none for a commit that is plainly no fix.
pub struct TrailerWriter {
    /// The template may hold `%h`, `%H`, `%s` and `%%`, as in `git log --format`.
    pub template: String,
    /// The digits of `%h`, if the user asks for more than the least.
    pub abbrev: Option<usize>,
}

impl TrailerWriter {
    /// Returns the template filled in for a culprit. An unknown placeholder stays as it is.
    pub fn line(&self, repo: &Repo, culprit: &Commit) -> String {
        let digits = self.abbrev.unwrap_or(0).max(MIN_DIGITS);
        let mut line = String::new();
        let mut characters = self.template.chars();
        while let Some(character) = characters.next() {
            if character != '%' {
                line.push(character);
                continue;
            }
            match characters.next() {
                Some('h') => line += &repo.abbreviate(culprit.id, Some(digits)),
                Some('H') => line += &culprit.id.to_string(),
                Some('s') => line += &culprit.subject_line(),
                Some('%') | None => line.push('%'),
                Some(unknown) => line.extend(['%', unknown]),
            }
        }
        line
    }
}

impl ReportWriter for TrailerWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        let Some(repo) = item.repo.filter(|_| item.analysis.reason_for_no_fix().is_none()) else { return Ok(()) };
        for answer in item.analysis.answers().filter(|answer| answer.confidence() > Confidence::Low) {
            // The original of a cherry-pick is worth naming only if everyone will have it.
            let id = match answer.picked_as {
                Some(copy) if !repo.is_published(answer.commit.id)? => copy,
                _ => answer.commit.id,
            };
            put!(out, "{}", printable(&self.line(repo, &*repo.commit(id)?)));
        }
        Ok(())
    }

    fn remark(&self, analysis: &Analysis) -> Option<String> {
        if let Some(remark) = no_fix_remark(analysis) {
            return Some(format!("no trailer: {remark}"));
        }
        if let Status::Nothing(reason) = &analysis.status {
            return Some(format!("no trailer: {reason}"));
        }
        let best = analysis.answers().next()?;
        if best.confidence() > Confidence::Low {
            return None;
        }
        let percent = best.percent().map(|percent| format!(" ({percent})")).unwrap_or_default();
        let id = best.commit.id.to_hex_with_len(MIN_DIGITS);
        Some(format!("no trailer: confidence is low{percent} in {id} {}", best.commit.subject_line()))
    }
}
