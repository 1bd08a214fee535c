//! CSV: one line for each fix, in which a spreadsheet finds no formula.

use super::{DateFormat, Line, Record, Report, Written, printable};
use crate::data::{Candidate, DAY, Releases, Signature};
use crate::error::Result;

#[rustfmt::skip]
const COLUMNS: [&str; 25] = [
    "repo", "fix", "subject", "author", "date", "selected_by", "issues", "reported", "status", "reason", "culprits",
    "culprit_subject", "culprit_author", "culprit_date", "confidence", "probability", "source", "lifetime_days",
    "other_candidates", "affected", "fixed", "unfixed_branches", "warnings", "algorithm", "options",
];

pub struct Csv {
    pub top: usize,
}

impl Report for Csv {
    fn resume_after(&mut self, line: &str) -> Option<Line> {
        let cells =
            ::csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes()).into_records().next()?.ok()?;
        if cells.iter().eq(COLUMNS) {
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
        row(COLUMNS.map(String::from), out);
    }

    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let (analysis, fix) = (record.analysis, &record.analysis.fix);
        let name =
            |person: &Signature| record.repo.map_or_else(|| person.name.clone(), |repo| repo.mailmapped(person).name);
        let date = |person: &Signature| person.time.map(|time| DateFormat::STRICT.show(time)).unwrap_or_default();
        let best = |cell: &dyn Fn(&Candidate) -> String| analysis.answers().next().map(cell).unwrap_or_default();
        let others = analysis
            .candidates
            .iter()
            .take(self.top)
            .map(|candidate| candidate.commit.id)
            .filter(|id| !analysis.verdict.contains(id));
        let listed = |names: fn(&Releases) -> Vec<String>| {
            best(&|candidate| candidate.releases.as_ref().map(names).unwrap_or_default().join(" "))
        };
        let unsure = analysis.answers().take(1).filter_map(|best| best.releases.as_ref());
        let unsure = unsure.flat_map(|found| super::releases::unsure(found, true, |id| id.to_string()));
        let unsure = unsure.map(|line| format!("unsure of {line}"));
        let cells = [
            record.repo_name.unwrap_or_default().to_owned(),
            record.fix_name(),
            fix.subject(),
            name(&fix.author),
            date(&fix.author),
            fix.selected_by.name().to_owned(),
            fix.issues.join(" "),
            fix.reported.map(DateFormat::utc).unwrap_or_default(),
            analysis.status.name().to_owned(),
            analysis.status.reason().unwrap_or_default().to_owned(),
            analysis.verdict.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
            best(&|candidate| candidate.commit.subject()),
            best(&|candidate| name(&candidate.commit.author)),
            best(&|candidate| date(&candidate.commit.author)),
            best(&|candidate| candidate.confidence().name().to_owned()),
            best(&|candidate| {
                candidate.probability().map(|probability| format!("{probability:.4}")).unwrap_or_default()
            }),
            best(&|candidate| candidate.source.name().to_owned()),
            analysis.lifetime().map(|seconds| (seconds / DAY).to_string()).unwrap_or_default(),
            others.map(|id| id.to_string()).collect::<Vec<_>>().join(" "),
            listed(|releases| releases.affected.concat()),
            listed(|releases| releases.fixed.clone()),
            listed(|releases| releases.unfixed_branches.clone()),
            analysis.warnings.iter().cloned().chain(unsure).collect::<Vec<_>>().join(" | "),
            analysis.algorithm.name(),
            record.options_digest.to_owned(),
        ];
        row(cells, out);
        Ok(())
    }
}

fn row(cells: [String; COLUMNS.len()], out: &mut String) {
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
