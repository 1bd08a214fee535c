//! `--trailer`: only the line for the fix's message.

use super::{Record, Report};
use crate::base::error::Result;
use crate::data::{Analysis, Commit, Confidence, Status};
use crate::render::{printable, put};
use crate::repo::Repo;

/// Fewer digits become ambiguous as a project grows.
const LEAST_DIGITS: usize = 12;

pub struct Trailer {
    /// With `%h`, `%H`, `%s` and `%%` as in `git log --format`.
    pub template: String,
    pub abbrev: Option<usize>,
}

impl Trailer {
    pub fn line(&self, repo: &Repo, culprit: &Commit) -> String {
        let mut line = String::new();
        let mut letters = self.template.chars();
        while let Some(letter) = letters.next() {
            match if letter == '%' { letters.next() } else { None } {
                Some('h') => line += &repo.abbreviate(culprit.id, Some(self.abbrev.unwrap_or(0).max(LEAST_DIGITS))),
                Some('H') => line += &culprit.id.to_string(),
                Some('s') => line += &culprit.subject(),
                Some(other) if other != '%' => line.extend([letter, other]),
                _ => line.push(letter),
            }
        }
        line
    }
}

impl Report for Trailer {
    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let Some(repo) = record.repo else { return Ok(()) };
        for answer in record.analysis.answers().filter(|answer| answer.confidence() > Confidence::Low) {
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
        match (&analysis.status, analysis.answers().next()) {
            (Status::Nothing(reason), _) => Some(format!("no trailer: {reason}")),
            (_, Some(best)) if best.confidence() == Confidence::Low => {
                let odds = best.percent().map(|percent| format!(" ({percent})")).unwrap_or_default();
                Some(format!(
                    "no trailer: confidence is low{odds} in {} {}",
                    best.commit.id.to_hex_with_len(LEAST_DIGITS),
                    best.commit.subject()
                ))
            }
            _ => None,
        }
    }
}
