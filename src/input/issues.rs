//! Exports of issue trackers.

use serde_json::Value;

use super::{Source, table};
use crate::base::error::{Error, Result};

/// Jira's key, GitHub's number, GitLab's number within the project. Each also has a global `id`, so that comes last.
const KEY: &[&str] = &["issuekey", "key", "number", "iid", "issueid", "issue", "id"];
const CREATED: &[&str] = &["createdat", "createdatutc", "created", "reported"];

#[derive(Debug, Clone)]
pub struct Issue {
    /// As `issue_references` spells it.
    pub name: String,
    pub url: Option<String>,
    pub reported: i64,
    pub types: Vec<String>,
    /// With Jira's resolution.
    pub labels: Vec<String>,
}

/// A wrong date would silently change answers, so any bad row refuses the file.
pub fn read_issues(source: &Source) -> Result<Vec<Issue>> {
    let Some(rows) = table::read(source, KEY)? else {
        let cause = if source.text.trim().is_empty() {
            "it is empty"
        } else {
            "no column is named number, Issue ID or Issue key"
        };
        return Err(Error::new(format!("'{}' is not an issue export: {cause}", source.name)));
    };
    let order = table::date_order(&rows, CREATED);
    let issue = |fields: table::Fields| {
        let key = table::text(&fields, KEY).ok_or("no issue number or key")?;
        let undated =
            || format!("issue {key} has no creation date; with gh, ask for --json number,createdAt,labels,url");
        let of = |keys: &[&str]| table::field(&fields, keys).map(names).unwrap_or_default();
        Ok::<_, String>(Issue {
            reported: table::date(&fields, CREATED, order)?.ok_or_else(undated)?.end(),
            name: canonical(&key).ok_or_else(|| format!("'{key}' is not an issue number or key"))?,
            url: table::text(&fields, &["htmlurl", "weburl", "url"]),
            // GitLab calls every ordinary issue's type "issue".
            types: of(&["issuetype", "type"]).into_iter().filter(|name| !name.eq_ignore_ascii_case("issue")).collect(),
            labels: [of(&["labels"]), of(&["resolution"])].concat(),
        })
    };
    // GitHub's REST API lists pull requests among the issues.
    let is_pull = |fields: &table::Fields| table::field(fields, &["pullrequest"]).is_some();
    let rows = rows.into_iter().filter(|(_, fields)| !fields.as_ref().is_ok_and(is_pull));
    rows.map(|(line, fields)| fields.and_then(issue).map_err(|cause| source.error_at(line, cause))).collect()
}

fn canonical(key: &str) -> Option<String> {
    match key.trim_start_matches('#').trim_end_matches(".0").replace([',', ' '], "").parse::<u64>() {
        Ok(number) => Some(format!("#{number}")),
        Err(_) => key.contains('-').then(|| key.to_ascii_uppercase()),
    }
}

fn names(value: &Value) -> Vec<String> {
    match value {
        Value::String(list) => list.split(',').map(|name| name.trim().to_owned()).collect(),
        Value::Array(items) => items.iter().flat_map(names).collect(),
        Value::Object(item) => {
            ["name", "title", "nodes"].iter().find_map(|key| item.get(*key)).map(names).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}
