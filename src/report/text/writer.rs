//! Puts the parts of the text report in their order.

use super::candidate::{write_candidate, write_candidate_line, write_skipped};
use super::detail::ReportDetail;
use super::fix_doubt::{no_fix_remark, write_no_fix_notice};
use super::next_step::write_next_step;
use super::oneline::write_oneline;
use super::options::TextOptions;
use super::{explain, proof, releases, selection, symptom};
use crate::base::error::Result;
use crate::data::{Analysis, Consultation, FileRoles, MERGE_NOTE, SelectedBy, Status};
use crate::render::{DisplayStyle, counted, hunks, printable, put};
use crate::repo::Repo;
use crate::report::field::{write_field, write_fitted};
use crate::report::item::ReportItem;
use crate::report::writer::ReportWriter;

/// A remark on standard error names a commit by this many digits of its id.
const REMARK_DIGITS: usize = 12;

/// Writes the report that people read in a terminal.
pub struct TextWriter {
    look: DisplayStyle,
    options: TextOptions,
    /// These tell whether a fix brings a test, which the next step may then use.
    roles: FileRoles,
    /// Tells whether a fix has been written in full, so that the next one needs a blank line before it.
    needs_gap: bool,
}

impl ReportWriter for TextWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        let has_failed = matches!(item.analysis.status, Status::Failed(_));
        if self.options.list && !has_failed {
            self.write_listed(item, out);
        } else if self.options.oneline || self.options.list {
            write_oneline(item, &self.fix_name(item), &self.look, out);
        } else {
            self.write_in_full(item, out)?;
        }
        Ok(())
    }

    fn remark(&self, analysis: &Analysis) -> Option<String> {
        // A whole report says this in place, and a scan's line has a label.
        let is_named = analysis.subject.selected_by() == SelectedBy::Argument;
        let remark = no_fix_remark(analysis).filter(|_| self.options.oneline && is_named)?;
        Some(match analysis.subject.fix_id() {
            Some(id) => format!("{}: {remark}", id.to_hex_with_len(REMARK_DIGITS)),
            None => remark,
        })
    }
}

impl TextWriter {
    pub fn new(look: DisplayStyle, options: TextOptions, roles: FileRoles) -> Self {
        Self { look, options, roles, needs_gap: false }
    }

    /// Returns the fix's abbreviated id, or what the user wrote when it has none, after the name of its repository.
    fn fix_name(&self, item: &ReportItem<'_>) -> String {
        let mut name = match (item.repo, item.analysis.subject.fix_id()) {
            (Some(repo), Some(id)) => repo.abbreviate(id, self.look.abbrev),
            _ => item.name_as_given.to_owned(),
        };
        if let Some(repo_name) = item.repo_name {
            name = format!("{repo_name}@{name}");
        }
        self.look.palette.commit.style(printable(&name)).to_string()
    }

    /// Writes the line of `--list`, which says why the commit is taken as a fix.
    fn write_listed(&self, item: &ReportItem<'_>, out: &mut String) {
        let subject = &item.analysis.subject;
        let label = self.look.note(&selection::list_label(subject, &self.options));
        put!(out, "{} {} {label}", self.fix_name(item), printable(&subject.subject_line()));
    }

    /// Appends what `write` writes, fitted to the terminal. Hunks, commands and a test's output never go through here.
    fn fitted(&self, out: &mut String, write: impl FnOnce(&mut String)) {
        let mut lines = String::new();
        write(&mut lines);
        write_fitted(out, &lines, self.look.width);
    }

    fn write_in_full(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        if self.needs_gap {
            put!(out);
        }
        self.needs_gap = true;
        let analysis = item.analysis;
        if let Some(repo) = item.repo {
            write_no_fix_notice(repo, &self.look, analysis, out);
        }
        self.fitted(out, |out| self.write_heading(item, out));
        self.fitted(out, |out| match &analysis.status {
            Status::Found => {}
            Status::Nothing(reason) => put!(out, "  no candidate: {}", printable(reason)),
            Status::Failed(reason) => put!(out, "  {} {}", self.look.palette.old.style("error:"), printable(reason)),
        });
        let Some(repo) = item.repo else { return Ok(()) };
        self.write_answers(repo, analysis, out)?;
        self.fitted(out, |out| self.write_other_candidates(repo, analysis, out));
        write_next_step(repo, &self.roles, &self.look, analysis, out);
        proof::write_proof(repo, &self.look, analysis, self.options.list_length(), out)?;
        if let Some(consultation) = &analysis.consultation {
            self.write_model_cost(consultation, out);
        }
        if self.options.explain {
            explain::write_lower_ranked(repo, &self.look, analysis, self.options.top, out);
            explain::write_trails(repo, &self.look, analysis, out)?;
            explain::write_transcript(&self.look, analysis, out);
            explain::write_work(&self.look, analysis, out);
        }
        Ok(())
    }

    fn write_heading(&self, item: &ReportItem<'_>, out: &mut String) {
        let subject = &item.analysis.subject;
        match (item.repo, subject.symptom()) {
            (Some(repo), Some(symptom)) => symptom::write_heading(repo, &self.look, subject, symptom, out),
            _ => {
                let word = if item.analysis.reason_for_no_fix().is_some() { "change " } else { "fix " };
                let word = self.look.palette.commit.style(word);
                let heading = format!("{word}{} {}", self.fix_name(item), printable(&subject.subject_line()));
                put!(out, "{}{}", heading.trim_end(), self.look.note(&selection::weak_fix_label(subject)));
            }
        }
        if subject.is_merge() {
            put!(out, "{}", self.look.note(&format!("note: {MERGE_NOTE}")));
        }
        put!(out);
    }

    /// Writes each candidate of the verdict in full. The commits that were stepped past follow the first.
    fn write_answers(&self, repo: &Repo, analysis: &Analysis, out: &mut String) -> Result<()> {
        let length = self.options.list_length();
        for (index, answer) in analysis.answers().enumerate() {
            if index > 0 {
                put!(out);
            }
            self.fitted(out, |out| {
                write_candidate(repo, &self.look, analysis, answer, ReportDetail::of(analysis, &self.options), out);
                if index == 0 {
                    write_skipped(repo, &self.look, analysis, length, out);
                }
                if let Some(releases) = &answer.releases {
                    releases::write_releases(repo, &self.look, releases, length, out);
                }
            });
            if self.options.patch {
                hunks::write_relevant(repo, &self.look, analysis, answer, out)?;
            }
        }
        self.fitted(out, |out| {
            if analysis.answers().next().is_none() {
                write_skipped(repo, &self.look, analysis, length, out);
            }
            if let Some(releases) = &analysis.releases {
                releases::write_releases(repo, &self.look, releases, length, out);
            }
        });
        Ok(())
    }

    /// Writes those of the best candidates that are not in the verdict.
    fn write_other_candidates(&self, repo: &Repo, analysis: &Analysis, out: &mut String) {
        let detail = ReportDetail::of(analysis, &self.options);
        let others = detail.other_candidates(analysis, &self.options);
        if !others.is_empty() {
            put!(out, "\n  {}", self.look.note("also possible"));
        }
        for candidate in others {
            if self.options.explain {
                write_candidate(repo, &self.look, analysis, candidate, detail, out);
            } else {
                write_candidate_line(repo, &self.look, candidate, out);
            }
            if let Some(releases) = &candidate.releases {
                write_field(out, "Affected", [releases::affected_text(releases, self.options.list_length())]);
            }
        }
    }

    fn write_model_cost(&self, consultation: &Consultation, out: &mut String) {
        let Consultation { input_tokens, output_tokens, .. } = consultation;
        let model = printable(&consultation.model);
        let requests = counted(consultation.requests, "request", "requests");
        let about = if consultation.estimated { "about " } else { "" };
        let sentence = format!("asked {model}: {requests}, {about}{input_tokens} tokens in, {output_tokens} out");
        put!(out, "\n  {}", self.look.note(&sentence));
    }
}
