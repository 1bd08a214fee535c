//! Writes the results of an evaluation, as tables of text or as JSON Lines.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::metrics::{AccuracyFigures, ScoredAnswer};
use crate::data::Id;

/// This is the version of the JSON's format.
const SCHEMA: u32 = 1;
/// The first column of a table is at least this wide.
const MIN_NAME_WIDTH: usize = 8;
/// A miss lists at most this many commits, so that it stays on one line.
const MAX_IDS_LISTED: usize = 3;

/// One method's answers for all the fixes, which make one row of the table.
pub struct MethodResults {
    pub method: String,
    /// Each answer comes after the index of its fix in the list of evaluated fixes.
    pub outcomes: Vec<(usize, ScoredAnswer)>,
}

/// What the results show of a fix that was evaluated.
pub struct EvaluatedFix {
    pub repo: String,
    pub fix: Id,
    pub subject: String,
}

impl MethodResults {
    fn overall_figures(&self) -> AccuracyFigures {
        let answers: Vec<&ScoredAnswer> = self.outcomes.iter().map(|(_, answer)| answer).collect();
        AccuracyFigures::of(&answers)
    }

    fn figures_in(&self, repo: &str, fixes: &[EvaluatedFix]) -> AccuracyFigures {
        let in_repo = self.outcomes.iter().filter(|(index, _)| fixes[*index].repo == repo);
        let answers: Vec<&ScoredAnswer> = in_repo.map(|(_, answer)| answer).collect();
        AccuracyFigures::of(&answers)
    }

    /// Returns each fix for which the method named no culprit, with its answer.
    fn misses<'a>(&'a self, fixes: &'a [EvaluatedFix]) -> impl Iterator<Item = (&'a EvaluatedFix, &'a ScoredAnswer)> {
        self.outcomes.iter().filter(|(_, answer)| answer.hits() == 0).map(|(index, answer)| (&fixes[*index], answer))
    }
}

/// Returns the sorted names of the repositories, or none when there is only one, which needs no figures of its own.
fn repositories_to_list(fixes: &[EvaluatedFix]) -> Vec<&str> {
    let names: BTreeSet<&str> = fixes.iter().map(|fix| fix.repo.as_str()).collect();
    if names.len() > 1 { names.into_iter().collect() } else { Vec::new() }
}

/// Returns the lines of the tables: one by method, one by repository for the first method, and one by confidence. The
/// caller must make them printable, since they hold subjects and names.
pub fn text(results: &[MethodResults], fixes: &[EvaluatedFix], with_misses: bool) -> Vec<String> {
    let repos = repositories_to_list(fixes);
    let names = results.iter().map(|row| row.method.as_str()).chain(repos.iter().copied());
    let width = names.map(str::len).fold(MIN_NAME_WIDTH, usize::max);

    let mut lines = vec![figures_header("method", width)];
    lines.extend(results.iter().map(|row| figures_line(&row.method, width, &row.overall_figures())));
    if let Some(row) = results.first()
        && !repos.is_empty()
    {
        lines.extend([String::new(), figures_header(&row.method, width)]);
        lines.extend(repos.iter().map(|repo| figures_line(repo, width, &row.figures_in(repo, fixes))));
    }
    lines.push(String::new());
    lines.extend(calibration_table(results, width));
    if with_misses {
        for row in results {
            lines.extend([String::new(), format!("misses of {}", row.method)]);
            for (fix, answer) in row.misses(fixes) {
                let repo = if repos.is_empty() { String::new() } else { format!("{}@", fix.repo) };
                lines.push(format!("{repo}{} {}", short_ids(&[fix.fix]), fix.subject));
                lines.push(format!("    {}", describe_miss(answer)));
            }
        }
    }
    lines
}

fn figures_header(title: &str, width: usize) -> String {
    format!("{title:width$}   fixes  precision  recall     F1  macro F1  top-1  top-3  in pool")
}

fn figures_line(name: &str, width: usize, figures: &AccuracyFigures) -> String {
    let AccuracyFigures { fixes, precision, recall, f1, macro_f1, top1, top3, in_pool, .. } = figures;
    format!(
        "{name:width$} {fixes:7} {precision:10.3} {recall:7.3} {f1:6.3} {macro_f1:9.3} {top1:6.3} {top3:6.3} {in_pool:8.3}"
    )
}

fn calibration_table(results: &[MethodResults], width: usize) -> Vec<String> {
    let mut lines = vec![format!("{:width$}  confidence  of fixes  right  stated", "method")];
    for row in results {
        for level in row.overall_figures().calibration {
            let share = level.share * 100.0;
            let right = level.right * 100.0;
            let stated = level.stated.map_or("-".into(), |stated| format!("{:.0}%", stated * 100.0));
            lines.push(format!("{:width$}  {:10} {share:8.0}% {right:5.0}% {stated:>7}", row.method, level.confidence));
        }
    }
    lines
}

fn describe_miss(answer: &ScoredAnswer) -> String {
    let place = answer.rank().map_or("not a candidate".into(), |rank| format!("ranked {}", rank + 1));
    format!("named {}; the culprit is {} ({place})", short_ids(&answer.verdict), short_ids(&answer.culprits))
}

fn short_ids(ids: &[Id]) -> String {
    if ids.is_empty() {
        return "nothing".into();
    }
    let listed: Vec<String> = ids.iter().take(MAX_IDS_LISTED).map(|id| id.to_hex_with_len(12).to_string()).collect();
    listed.join(" ")
}

/// Returns one JSON record for each method.
pub fn json(results: &[MethodResults], fixes: &[EvaluatedFix], with_misses: bool) -> Vec<Value> {
    let mut records = Vec::new();
    for row in results {
        let mut record = figures_record(row, fixes);
        if with_misses {
            record.insert("misses".into(), row.misses(fixes).map(|(fix, answer)| miss_record(fix, answer)).collect());
        }
        records.push(Value::Object(record));
    }
    records
}

fn figures_record(row: &MethodResults, fixes: &[EvaluatedFix]) -> Map<String, Value> {
    let mut record = Map::new();
    record.insert("schema".into(), json!(SCHEMA));
    record.insert("algorithm".into(), json!(row.method));
    if let Value::Object(figures) = json!(row.overall_figures()) {
        record.extend(figures);
    }
    let mut by_repository = Map::new();
    for repo in repositories_to_list(fixes) {
        by_repository.insert(repo.to_owned(), json!(row.figures_in(repo, fixes)));
    }
    record.insert("repositories".into(), Value::Object(by_repository));
    record
}

fn miss_record(fix: &EvaluatedFix, answer: &ScoredAnswer) -> Value {
    let hashes = |ids: &[Id]| ids.iter().map(Id::to_string).collect::<Vec<_>>();
    json!({
        "repo": fix.repo,
        "fix": fix.fix.to_string(),
        "truth": hashes(&answer.culprits),
        "verdict": hashes(&answer.verdict),
        "rank": answer.rank().map(|rank| rank + 1),
    })
}
