//! CSV: one line for each fix, in which a spreadsheet finds no formula.

use std::collections::BTreeMap;

use super::{Line, Record, Report, Written};
use crate::base::error::Result;
use crate::data::{Confidence, DAY, Hash, Saved, SavedCandidate, SavedReleases, Stamp};
use crate::render::printable;
use crate::repo::Repo;

#[rustfmt::skip]
const COLUMNS: [&str; 27] = [
    "repo", "fix", "subject", "author", "date", "selected_by", "issues", "reported", "status", "reason", "culprits",
    "culprit_subject", "culprit_author", "culprit_date", "confidence", "probability", "source", "lifetime_days",
    "other_candidates", "affected", "fixed", "unfixed_branches", "warnings", "algorithm", "options",
    "fix_probability", "fix_reason",
];
/// How many of them a file of the first release has.
const FIRST_COLUMNS: usize = 25;

pub struct Csv {
    top: usize,
    least_confidence: Confidence,
    /// A resumed file keeps the columns that it began with.
    columns: usize,
}

impl Csv {
    pub fn new(top: usize, least_confidence: Confidence) -> Self {
        Self { top, least_confidence, columns: COLUMNS.len() }
    }
}

impl Report for Csv {
    fn resume_after(&mut self, line: &str) -> Option<Line> {
        let cells =
            ::csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes()).into_records().next()?.ok()?;
        if cells.len() >= FIRST_COLUMNS && cells.iter().eq(COLUMNS.into_iter().take(cells.len())) {
            self.columns = cells.len();
            return Some(Line::Opening);
        }
        let cell = |name: &str| cells.get(COLUMNS.iter().position(|column| *column == name)?);
        Some(Line::Record(Written {
            fix: cell("fix")?.trim_start_matches('\'').to_owned(),
            answered: cell("status")? == "found",
            failed: cell("status")? == "error",
            options_digest: Some(cell("options")?.to_owned()),
            question: ["algorithm", "repo", "reported"]
                .into_iter()
                .map(|name| (name.into(), cell(name).into()))
                .collect(),
        }))
    }

    fn begin(&mut self, out: &mut String) {
        row(&COLUMNS.map(String::from), out);
    }

    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        self.saved(&record.saved(self.top)?, record.repo, out)
    }

    fn saved(&mut self, saved: &Saved, _repo: Option<&Repo>, out: &mut String) -> Result<()> {
        let saved = saved.clone().at_least(self.least_confidence);
        let (fix, answer) = (&saved.fix, saved.answers().next());
        let date = |date: &Option<Stamp>| date.as_ref().map(|date| date.text.clone()).unwrap_or_default();
        let decimal = |number: Option<f64>| number.map(|number| format!("{number:.4}")).unwrap_or_default();
        let ids = |ids: &mut dyn Iterator<Item = &Hash>| ids.map(|id| id.0.to_string()).collect::<Vec<_>>().join(" ");
        let best = |cell: &dyn Fn(&SavedCandidate) -> String| answer.map(cell).unwrap_or_default();
        let shown = saved.candidates.iter().take(self.top).map(|candidate| &candidate.id);
        let releases = answer.and_then(|best| best.releases.as_ref());
        let listed = |names: fn(&SavedReleases) -> Option<&Vec<String>>| {
            releases.and_then(names).map(|names| names.join(" ")).unwrap_or_default()
        };
        let cells: [String; COLUMNS.len()] = [
            saved.repo.clone().unwrap_or_default(),
            fix.name(),
            fix.subject.clone(),
            fix.author.clone(),
            date(&fix.date),
            fix.selected_by.clone(),
            fix.issues.join(" "),
            fix.reported.clone().unwrap_or_default(),
            saved.status.name().to_owned(),
            saved.reason.clone().unwrap_or_default(),
            ids(&mut saved.verdict.iter()),
            best(&|candidate| candidate.subject.clone()),
            best(&|candidate| candidate.author.clone()),
            best(&|candidate| date(&candidate.date)),
            best(&|candidate| candidate.confidence.name().to_owned()),
            best(&|candidate| decimal(candidate.probability)),
            best(&|candidate| candidate.source.clone()),
            saved.lifetime().map(|seconds| (seconds / DAY).to_string()).unwrap_or_default(),
            ids(&mut shown.filter(|id| !saved.verdict.contains(id))),
            listed(|releases| releases.affected.as_ref()),
            listed(|releases| Some(&releases.fixed)),
            listed(|releases| releases.unfixed_branches.as_ref()),
            [saved.warnings.clone(), releases.map(doubts).unwrap_or_default()].concat().join(" | "),
            saved.algorithm.clone(),
            saved.options.clone(),
            decimal(fix.probability),
            fix.reason.clone().unwrap_or_default(),
        ];
        row(&cells[..self.columns], out);
        Ok(())
    }
}

/// For each reason, the refs that it leaves open.
fn doubts(releases: &SavedReleases) -> Vec<String> {
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    releases.unsure.iter().for_each(|unsure| by_reason.entry(&unsure.reason).or_default().push(&unsure.name));
    by_reason.into_iter().map(|(reason, names)| format!("unsure of {}: {reason}", names.join(", "))).collect()
}

pub(super) fn row(cells: &[String], out: &mut String) {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(|cell| inert(cell))).expect("memory takes any write");
    out.push_str(&String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")));
}

/// An apostrophe goes before anything that a spreadsheet would compute, or round as a number. Where lists are
/// separated by semicolons or tabs, each of those starts a cell too.
fn inert(cell: &str) -> String {
    let mut shown = String::new();
    for part in printable(cell).split_inclusive([';', '\t']) {
        let computes = part
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if computes || (part.len() > 15 && part.parse::<f64>().is_ok()) {
            shown.push('\'');
        }
        shown.push_str(part);
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_starts_a_formula() {
        assert_eq!(inert("=cmd|' /C calc'!A0"), "'=cmd|' /C calc'!A0");
        assert_eq!(inert(" @SUM(1);+1\t-2\n=3"), "' @SUM(1);'+1\t'-2^J=3");
        assert_eq!(inert("123456789012345678e9"), "'123456789012345678e9");
        assert_eq!(inert("0.9400"), "0.9400");
    }
}
