//! Exports of issue trackers: when each issue was reported, and whether it is a bug.

use std::collections::BTreeMap;

use regex::RegexSet;
use serde_json::Value;

use super::Source;
use super::table::{self, DateColumn};
use crate::error::{Error, Result};

/// Jira's key, GitHub's number, GitLab's number within the project. Each also has a global `id`, so that comes last.
const KEY: &[&str] = &["issuekey", "key", "number", "iid", "issueid", "issue", "id"];
const CREATED: &[&str] = &["createdat", "createdatutc", "created", "reported"];
const TYPE: &[&str] = &["issuetype", "type"];

#[derive(Debug, Clone, PartialEq, Eq)]
struct Issue {
    reported: i64,
    types: Vec<String>,
    labels: Vec<String>,
}

/// Patterns for the types and labels that say what an issue is. Others, such as a component's name, say nothing.
pub struct IssueKinds {
    pub bug: RegexSet,
    pub other: RegexSet,
}

#[derive(Debug, Default)]
pub struct Issues(BTreeMap<String, Issue>);

impl Issues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A wrong date would silently change answers, so any bad row refuses the file.
    pub fn add(&mut self, source: &Source) -> Result<()> {
        let source = &source.unfenced();
        let Some(rows) = table::read(source, KEY)? else {
            return Err(Error::new(format!(
                "'{}' is not an issue export: no column is named number, Issue ID or Issue key",
                source.name
            )));
        };
        let flatten = |row: table::Row| {
            let mut fields = row.fields.map_err(|cause| source.error_at(row.line, cause))?;
            if let Some(Value::Object(nested)) = fields.remove("fields") {
                fields.extend(nested);
            }
            Ok((row.line, fields))
        };
        let rows = rows.into_iter().map(flatten).collect::<Result<Vec<_>>>()?;
        let created = DateColumn::new(rows.iter().map(|row| &row.1), CREATED);
        // GitHub's REST API lists pull requests among the issues.
        for (line, fields) in rows.iter().filter(|row| !row.1.contains_key("pull_request")) {
            let key = table::text(fields, KEY).ok_or_else(|| source.error_at(*line, "no issue number or key"))?;
            let reported = created.read(fields).map_err(|cause| source.error_at(*line, cause))?.ok_or_else(|| {
                source
                    .error_at(*line, format!("issue {key} has no creation date"))
                    .hint("with gh, ask for --json number,createdAt,labels")
            })?;
            let name = canonical(&key)
                .ok_or_else(|| source.error_at(*line, format!("'{key}' is not an issue number or key")))?;
            let of = |keys: &[&str]| table::field(fields, keys).map(names).unwrap_or_default();
            // GitLab calls every ordinary issue's type "issue".
            let types = of(TYPE).into_iter().filter(|name| !name.eq_ignore_ascii_case("issue")).collect();
            self.0.insert(name, Issue { reported: reported.end(), types, labels: of(&["labels"]) });
        }
        Ok(())
    }

    fn cited<'a>(&'a self, references: &'a [String]) -> impl Iterator<Item = &'a Issue> {
        references.iter().filter_map(|reference| self.0.get(reference))
    }

    /// Whether any cited issue is a bug; `None` when the tracker does not say.
    pub fn is_bug(&self, references: &[String], kinds: &IssueKinds) -> Option<bool> {
        let verdicts: Vec<Option<bool>> = self.cited(references).map(|issue| issue.is_bug(kinds)).collect();
        if verdicts.contains(&Some(true)) { Some(true) } else { verdicts.into_iter().min().flatten() }
    }

    /// The earliest report among the cited issues that may be bugs.
    pub fn reported(&self, references: &[String], kinds: &IssueKinds) -> Option<i64> {
        self.cited(references).filter(|issue| issue.is_bug(kinds) != Some(false)).map(|issue| issue.reported).min()
    }
}

impl Issue {
    fn is_bug(&self, kinds: &IssueKinds) -> Option<bool> {
        if !self.types.is_empty() {
            return Some(self.types.iter().any(|name| kinds.bug.is_match(name)));
        }
        let labelled = |patterns: &RegexSet| self.labels.iter().any(|label| patterns.is_match(label));
        if labelled(&kinds.bug) { Some(true) } else { labelled(&kinds.other).then_some(false) }
    }
}

/// As `issue_references` spells it.
fn canonical(key: &str) -> Option<String> {
    let digits = key.trim_start_matches('#').trim_end_matches(".0").replace([',', ' '], "");
    match digits.parse::<u64>() {
        Ok(number) => Some(format!("#{number}")),
        Err(_) => key.contains('-').then(|| key.to_ascii_uppercase()),
    }
}

fn names(value: &Value) -> Vec<String> {
    match value {
        Value::String(list) => list.split(',').map(|name| name.trim().to_owned()).collect(),
        Value::Array(items) => items.iter().flat_map(names).collect(),
        Value::Object(item) => item.get("name").or(item.get("title")).map(names).unwrap_or_default(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_trackers_export() {
        let bug = IssueKinds { bug: RegexSet::new(["(?i)bug"]).unwrap(), other: RegexSet::empty() };
        for (reference, text) in [
            ("#7", r#"[{"id":"I_kw","number":7,"createdAt":"1970-01-02T00:00:00Z","labels":[{"name":"bug"}]}]"#),
            (
                "#7",
                r#"[{"id":99,"iid":7,"created_at":"1970-01-02T00:00:00.000Z","labels":["type::bug"],"type":"ISSUE"}]"#,
            ),
            (
                "#7",
                "Title,Description,Issue ID,Created At (UTC),Labels\nA,\"two\nlines\",7,1970-01-02 00:00:00,\"ui,bug\"\n",
            ),
            (
                "AB-7",
                "Summary,Issue key,Issue id,Issue Type,Created,Labels,Labels\nA,AB-7,10001,Bug,02/Jan/70 12:00 AM,x,y\n",
            ),
            (
                "AB-7",
                r#"{"total":1,"issues":[{"id":"1","key":"AB-7","fields":{"created":"1970-01-02T01:00:00.000+0100","issuetype":{"name":"Bug"}}}]}"#,
            ),
        ] {
            let (mut issues, cited) = (Issues::default(), [reference.to_owned()]);
            issues.add(&Source::decode("f".into(), text.as_bytes()).unwrap()).unwrap();
            assert_eq!(
                (issues.reported(&cited, &bug), issues.is_bug(&cited, &bug)),
                (Some(86_400), Some(true)),
                "{text}"
            );
        }
    }
}
