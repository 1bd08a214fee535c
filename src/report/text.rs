//! The text report, shaped like `git log`.

use super::{Record, Report, explain, field, releases, selection, shown};
use crate::base::error::Result;
use crate::data::{Analysis, Basis, Candidate, FoundBy, MERGE_NOTE, Path, Status};
use crate::render::{Look, counted, hunks, printable, put};
use crate::repo::Repo;

/// Without `--explain`, long lists are cut to this many.
const LISTED: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Detail {
    pub oneline: bool,
    pub patch: bool,
    pub explain: bool,
    /// Only the fixes, which were not traced.
    pub list: bool,
    pub top: usize,
}

pub struct Text {
    look: Look,
    detail: Detail,
    started: bool,
}

impl Report for Text {
    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let analysis = record.analysis;
        if self.detail.list && !matches!(analysis.status, Status::Failed(_)) {
            let signal = self.look.palette.note.style(selection::account(&analysis.subject, self.detail.explain));
            put!(out, "{} {} {signal}", self.fix_name(record), printable(&analysis.subject.title()));
            return Ok(());
        }
        if self.detail.oneline || self.detail.list {
            self.oneline(record, out);
            return Ok(());
        }
        if std::mem::replace(&mut self.started, true) {
            put!(out);
        }
        let weaker = self.note(&selection::mark(&analysis.subject));
        let heading = format!(
            "{}{} {}",
            self.look.palette.commit.style("fix "),
            self.fix_name(record),
            printable(&analysis.subject.title())
        );
        match (record.repo, &analysis.subject.symptom()) {
            (Some(repo), Some(symptom)) => super::symptom::heading(repo, &self.look, &analysis.subject, symptom, out),
            _ => put!(out, "{}{weaker}", heading.trim_end()),
        }
        if analysis.subject.is_merge() {
            put!(out, "{}", self.note(&format!("note: {MERGE_NOTE}")));
        }
        put!(out);
        match &analysis.status {
            Status::Found => {}
            Status::Nothing(reason) => put!(out, "  no candidate: {}", printable(reason)),
            Status::Failed(reason) => put!(out, "  {} {}", self.look.palette.old.style("error:"), printable(reason)),
        }
        let Some(repo) = record.repo else { return Ok(()) };
        self.candidates(repo, analysis, out)?;
        if let Some(asked) = &analysis.consultation {
            let (requests, about) =
                (counted(asked.requests, "request", "requests"), if asked.estimated { "about " } else { "" });
            put!(
                out,
                "\n  {}",
                self.note(&format!(
                    "asked {}: {requests}, {about}{} tokens in, {} out",
                    printable(&asked.model),
                    asked.input_tokens,
                    asked.output_tokens
                ))
            );
        }
        if self.detail.explain {
            explain::trails(repo, &self.look, analysis, self.detail.top, out)?;
            explain::transcript(&self.look, analysis, out);
            explain::work(&self.look, analysis, out);
        }
        Ok(())
    }
}

impl Text {
    pub fn new(look: Look, detail: Detail) -> Self {
        Self { look, detail, started: false }
    }

    fn note(&self, text: &str) -> String {
        if text.is_empty() { String::new() } else { self.look.palette.note.style(text).to_string() }
    }

    fn fix_name(&self, record: &Record<'_>) -> String {
        let name = match (record.repo, record.analysis.subject.fix_id()) {
            (Some(repo), Some(id)) => repo.abbreviate(id, self.look.abbrev),
            _ => record.given.to_owned(),
        };
        let name = record.repo_name.map_or(name.clone(), |repo| format!("{repo}@{name}"));
        self.look.palette.commit.style(printable(&name)).to_string()
    }

    /// `high (94%)`
    fn confidence(&self, candidate: &Candidate) -> String {
        let level = self.look.palette.confidence(candidate.confidence()).style(candidate.confidence().name());
        let reason = if candidate.basis == Basis::Proved { Some("proved".to_owned()) } else { candidate.percent() };
        reason.map_or(level.to_string(), |reason| format!("{level} ({reason})"))
    }

    fn oneline(&self, record: &Record<'_>, out: &mut String) {
        let analysis = record.analysis;
        let answer = match (record.repo, analysis.candidates.first()) {
            (Some(repo), Some(best)) => {
                let ids: Vec<String> = analysis.verdict.iter().map(|&id| self.look.id(repo, id)).collect();
                let affected =
                    best.releases.as_ref().map(|found| format!(", affects {}", releases::affected(found, false)));
                let unproved = analysis.proof.as_ref().filter(|_| best.basis != Basis::Proved);
                let outcome = unproved.map(|proof| format!(", {}", super::proof::briefly(proof))).unwrap_or_default();
                format!("{} {}{outcome}{}", ids.join(" "), self.confidence(best), affected.unwrap_or_default())
            }
            _ => self.note(&format!(
                "{}: {}",
                analysis.status.name(),
                printable(analysis.status.reason().unwrap_or_default())
            )),
        };
        let weaker = self.note(&selection::mark(&analysis.subject));
        let subject = analysis.subject.title();
        let separator = if subject.is_empty() { "" } else { " " };
        put!(out, "{}{separator}{}{weaker} <- {answer}", self.fix_name(record), printable(&subject));
    }

    fn candidates(&self, repo: &Repo, analysis: &Analysis, out: &mut String) -> Result<()> {
        let (answers, others): (Vec<&Candidate>, Vec<&Candidate>) =
            shown(analysis, self.detail.top).partition(|candidate| analysis.verdict.contains(&candidate.commit.id));
        for (index, candidate) in answers.iter().enumerate() {
            if index > 0 {
                put!(out);
            }
            self.in_full(repo, candidate, out);
            if index == 0 {
                self.skipped(repo, analysis, out);
            }
            if let Some(found) = &candidate.releases {
                releases::in_full(repo, &self.look, found, self.detail.explain, out);
            }
            if self.detail.patch {
                hunks::relevant(repo, &self.look, analysis, candidate, out)?;
            }
        }
        if answers.is_empty() {
            self.skipped(repo, analysis, out);
        }
        if let Some(found) = &analysis.releases {
            releases::in_full(repo, &self.look, found, self.detail.explain, out);
        }
        // The proof lists every commit that the test could not rule out.
        let is_listed = analysis.proof.as_ref().is_some_and(|proof| proof.finding == crate::data::ProofOutcome::OneOf);
        let others = if is_listed { Vec::new() } else { others };
        if !others.is_empty() {
            put!(out, "\n  {}", self.note("also possible"));
        }
        for candidate in others {
            if self.detail.explain {
                self.in_full(repo, candidate, out);
            } else {
                let (title, byline) =
                    (self.look.title(repo, &candidate.commit), self.look.byline(repo, &candidate.commit.author));
                let how = found_by(candidate).map(|(brief, _)| self.note(&format!(", {brief}"))).unwrap_or_default();
                put!(out, "  {title} {byline}  {}{how}", self.confidence(candidate));
            }
            field(
                out,
                "Affected",
                candidate.releases.as_ref().map(|found| releases::affected(found, self.detail.explain)),
            );
        }
        if analysis.bisect.is_some() {
            let command = super::proof::invitation(repo, &analysis.subject);
            put!(out, "\n  {}\n    {command}", self.note("a close call; to settle it"));
        }
        super::proof::in_full(repo, &self.look, analysis, self.detail.explain, out)
    }

    fn in_full(&self, repo: &Repo, candidate: &Candidate, out: &mut String) {
        put!(
            out,
            "  {} {}",
            self.look.title(repo, &candidate.commit),
            self.look.byline(repo, &candidate.commit.author)
        );
        field(out, "Confidence", [self.confidence(candidate)]);
        field(out, "Picked as", candidate.picked_as.map(|copy| self.look.id(repo, copy)));
        candidate.arrival.iter().for_each(|arrival| super::arrival::in_text(repo, &self.look, arrival, out));
        field(out, "Found by", found_by(candidate).map(|(_, how)| how.to_owned()));
        let label = if matches!(candidate.source, FoundBy::Blame | FoundBy::Reroute | FoundBy::Context) {
            "Blamed from"
        } else {
            "Traced from"
        };
        field(out, label, self.cut(self.places(&candidate.lines), "files"));
        let evidence = candidate.evidence.iter().map(|evidence| printable(&evidence.text).into_owned());
        field(out, "Evidence", evidence.take(if self.detail.explain { usize::MAX } else { LISTED }));
        let filters = [
            ("whitespace", candidate.filters.whitespace),
            ("comment", candidate.filters.comment),
            ("date", candidate.filters.date),
        ];
        let ticked: Vec<String> = filters
            .iter()
            .filter(|(_, ran)| *ran)
            .map(|(name, _)| format!("{name} {}", self.look.palette.new.style("✓")))
            .collect();
        field(out, "Filters", (!ticked.is_empty()).then(|| ticked.join("  ")));
        if self.detail.explain {
            explain::signals(&self.look, candidate, out);
        }
    }

    fn skipped(&self, repo: &Repo, analysis: &Analysis, out: &mut String) {
        let lines = analysis
            .skipped
            .iter()
            .map(|skipped| format!("{} ({})", self.look.title(repo, &skipped.commit), skipped.reason.name()));
        field(out, "Skipped", self.cut(lines.collect(), "commits"));
    }

    fn cut(&self, mut lines: Vec<String>, what: &str) -> Vec<String> {
        if !self.detail.explain && lines.len() > LISTED + 1 {
            let more = lines.split_off(LISTED).len();
            lines.push(self.note(&format!("and {more} more {what}")));
        }
        lines
    }

    /// `src/a.c:3-5,9`, one for each file.
    fn places(&self, lines: &[(Path, u32)]) -> Vec<String> {
        let of_file = |lines: &[(Path, u32)]| {
            let runs =
                lines.chunk_by(|a, b| a.1 + 1 == b.1).map(|run| match (run[0].1 + 1, run[run.len() - 1].1 + 1) {
                    (first, last) if first == last => first.to_string(),
                    (first, last) => format!("{first}-{last}"),
                });
            let mut runs: Vec<String> = runs.collect();
            if !self.detail.explain && runs.len() > 8 {
                runs.splice(7.., ["…".to_owned()]);
            }
            format!("{}:{}", self.look.path(&lines[0].0), runs.join(","))
        };
        lines.chunk_by(|a, b| a.0 == b.0).map(of_file).collect()
    }
}

/// In brief and in full, for a candidate that plain blame would not name.
fn found_by(candidate: &Candidate) -> Option<(&'static str, &'static str)> {
    if let Some(without_fix) = super::symptom::found_by(candidate) {
        return Some(without_fix);
    }
    Some(match candidate.source {
        _ if candidate.basis == Basis::Assumed => return None,
        FoundBy::Revert => ("reverted", "the fix reverts it"),
        FoundBy::Declared => ("declared", "declared in the fix's message"),
        _ if candidate.classic_szz_hit => return None,
        FoundBy::Blame => return None,
        FoundBy::Reroute => ("behind blame", "tracing past what plain blame names"),
        FoundBy::Context => ("nearby code", "blame of the code around the fix"),
        FoundBy::BlameAncestor => ("earlier history", "the history behind the blamed commits"),
        FoundBy::FixAncestor => ("file history", "the recent history of the fixed files"),
        FoundBy::Search => ("search", "a search for the fix's names and words"),
        FoundBy::Agent => ("model", "a language model"),
        FoundBy::Test => ("test", "the test alone"),
    })
}
