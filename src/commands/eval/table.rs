//! The results of an evaluation, as a table or as JSON Lines.

use serde_json::json;

use super::{Figures, Outcome};
use crate::data::Id;

/// One method's outcomes. Each comes with the index of its fix.
pub struct Row {
    pub method: String,
    pub outcomes: Vec<(usize, Outcome)>,
}

/// What is shown of a labelled fix.
pub struct Entry {
    pub repo: String,
    pub fix: Id,
    pub subject: String,
}

impl Row {
    fn figures(&self, entries: &[Entry], repo: Option<&str>) -> Figures {
        let chosen = self.outcomes.iter().filter(|(index, _)| repo.is_none_or(|repo| entries[*index].repo == repo));
        Figures::of(&chosen.map(|(_, outcome)| outcome).collect::<Vec<_>>())
    }

    fn misses(&self) -> impl Iterator<Item = &(usize, Outcome)> {
        self.outcomes.iter().filter(|(_, outcome)| outcome.hits() == 0)
    }
}

/// The repositories by name, when there are several.
fn repositories(entries: &[Entry]) -> Vec<&str> {
    let names: std::collections::BTreeSet<&str> = entries.iter().map(|entry| entry.repo.as_str()).collect();
    if names.len() > 1 { names.into_iter().collect() } else { Vec::new() }
}

/// Lines that the caller must make printable, since they hold subjects and names.
pub fn text(rows: &[Row], entries: &[Entry], with_misses: bool) -> Vec<String> {
    let repos = repositories(entries);
    let width =
        rows.iter().map(|row| row.method.len()).chain(repos.iter().map(|repo| repo.len())).max().unwrap_or(0).max(8);
    let header =
        |title: &str| format!("{title:width$}   fixes  precision  recall     F1  macro F1  top-1  top-3  in pool");
    let line = |name: &str, figures: Figures| {
        let Figures { fixes, precision, recall, f1, macro_f1, top1, top3, in_pool, .. } = figures;
        format!(
            "{name:width$} {fixes:7} {precision:10.3} {recall:7.3} {f1:6.3} {macro_f1:9.3} {top1:6.3} {top3:6.3} {in_pool:8.3}"
        )
    };
    let mut lines = vec![header("method")];
    lines.extend(rows.iter().map(|row| line(&row.method, row.figures(entries, None))));
    if let (Some(row), false) = (rows.first(), repos.is_empty()) {
        lines.extend([String::new(), header(&row.method)]);
        lines.extend(repos.iter().map(|repo| line(repo, row.figures(entries, Some(repo)))));
    }
    lines.extend([String::new(), format!("{:width$}  confidence  of fixes  right  stated", "method")]);
    for row in rows {
        for level in row.figures(entries, None).calibration {
            let stated = level.stated.map_or("-".into(), |stated| format!("{:.0}%", stated * 100.0));
            lines.push(format!(
                "{:width$}  {:10} {:8.0}% {:5.0}% {stated:>7}",
                row.method,
                level.confidence,
                level.share * 100.0,
                level.right * 100.0
            ));
        }
    }
    let short = |ids: &[Id]| {
        if ids.is_empty() {
            "nothing".into()
        } else {
            ids.iter().take(3).map(|id| id.to_hex_with_len(12).to_string()).collect::<Vec<_>>().join(" ")
        }
    };
    for row in rows.iter().filter(|_| with_misses) {
        lines.extend([String::new(), format!("misses of {}", row.method)]);
        for (index, outcome) in row.misses() {
            let entry = &entries[*index];
            let place = outcome.rank().map_or("not a candidate".into(), |rank| format!("ranked {}", rank + 1));
            let repo = if repos.is_empty() { String::new() } else { format!("{}@", entry.repo) };
            lines.push(format!("{repo}{} {}", short(&[entry.fix]), entry.subject));
            lines.push(format!(
                "    named {}; the culprit is {} ({place})",
                short(&outcome.verdict),
                short(&outcome.truth)
            ));
        }
    }
    lines
}

pub fn json(rows: &[Row], entries: &[Entry], with_misses: bool) -> Vec<serde_json::Value> {
    let ids = |ids: &[Id]| ids.iter().map(Id::to_string).collect::<Vec<_>>();
    let record = |row: &Row| {
        let mut record = json!({"schema": 1, "algorithm": row.method});
        if let (Some(fields), serde_json::Value::Object(figures)) =
            (record.as_object_mut(), json!(row.figures(entries, None)))
        {
            fields.extend(figures);
        }
        record["repositories"] = repositories(entries)
            .iter()
            .map(|repo| (repo.to_string(), json!(row.figures(entries, Some(repo)))))
            .collect::<serde_json::Map<_, _>>()
            .into();
        if with_misses {
            let miss = |(index, outcome): &(usize, Outcome)| {
                let entry = &entries[*index];
                json!({"repo": entry.repo, "fix": entry.fix.to_string(), "truth": ids(&outcome.truth), "verdict": ids(&outcome.verdict), "rank": outcome.rank().map(|rank| rank + 1)})
            };
            record["misses"] = row.misses().map(miss).collect();
        }
        record
    };
    rows.iter().map(record).collect()
}
