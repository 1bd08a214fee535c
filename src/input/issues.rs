//! Reads the exports of issue trackers such as GitHub, GitLab and Jira.

use serde_json::Value;

use super::file::InputFile;
use super::table::{self, Fields};
use crate::base::error::{Error, Result};
use crate::text::dates::DayMonthOrder;

/// An issue goes by Jira's key, GitHub's number, or GitLab's number within the project. Each tracker also has a global
/// `id`, so that comes last.
const KEY_NAMES: &[&str] = &["issuekey", "key", "number", "iid", "issueid", "issue", "id"];
const CREATED_NAMES: &[&str] = &["createdat", "createdatutc", "created", "reported"];
const URL_NAMES: &[&str] = &["htmlurl", "weburl", "url"];

/// One issue of a tracker's export, which tells when a bug was reported and whether it was a bug at all.
#[derive(Debug, Clone)]
pub struct Issue {
    /// This is spelt as `issue_references` spells it, as in `#12` or `PROJ-12`.
    pub name: String,
    pub url: Option<String>,
    pub reported: i64,
    pub types: Vec<String>,
    /// Jira's resolution counts as one of these.
    pub labels: Vec<String>,
}

/// Returns the issues of an export. A wrong date would silently change answers, so any bad row refuses the whole file.
pub fn read_issues(file: &InputFile) -> Result<Vec<Issue>> {
    let Some(rows) = table::read_rows(file, KEY_NAMES)? else {
        let is_empty = file.text.trim().is_empty();
        let cause = if is_empty { "it is empty" } else { "no column is named number, Issue ID or Issue key" };
        return Err(Error::new(format!("'{}' is not an issue export: {cause}", file.name)));
    };
    let date_order = table::date_order(&rows, CREATED_NAMES);
    let mut issues = Vec::new();
    for row in rows {
        let fields = row.fields.map_err(|cause| file.error_at(row.line, cause))?;
        // GitHub's REST API lists pull requests among the issues.
        if table::find_field(&fields, &["pullrequest"]).is_none() {
            issues.push(read_issue(&fields, date_order).map_err(|cause| file.error_at(row.line, cause))?);
        }
    }
    Ok(issues)
}

fn read_issue(fields: &Fields, date_order: Option<DayMonthOrder>) -> Result<Issue, String> {
    let key = table::text_field(fields, KEY_NAMES).ok_or("no issue number or key")?;
    let Some(created) = table::date_field(fields, CREATED_NAMES, date_order)? else {
        return Err(format!("issue {key} has no creation date; with gh, ask for --json number,createdAt,labels,url"));
    };
    let name = canonical_name(&key).ok_or_else(|| format!("'{key}' is not an issue number or key"))?;
    let mut types = list_field(fields, &["issuetype", "type"]);
    // GitLab calls every ordinary issue's type "issue".
    types.retain(|name| !name.eq_ignore_ascii_case("issue"));
    let mut labels = list_field(fields, &["labels"]);
    labels.extend(list_field(fields, &["resolution"]));
    Ok(Issue { name, url: table::text_field(fields, URL_NAMES), reported: created.end(), types, labels })
}

/// Returns `#1234` for a number, even as a spreadsheet writes it (`1,234.0`), and a key such as Jira's in capitals.
/// Returns `None` for anything else.
fn canonical_name(key: &str) -> Option<String> {
    match key.trim_start_matches('#').trim_end_matches(".0").replace([',', ' '], "").parse::<u64>() {
        Ok(number) => Some(format!("#{number}")),
        Err(_) => key.contains('-').then(|| key.to_ascii_uppercase()),
    }
}

fn list_field(fields: &Fields, field_names: &[&str]) -> Vec<String> {
    table::find_field(fields, field_names).map(names_in).unwrap_or_default()
}

/// Returns the names in a text with commas, in an array, or in the objects that APIs give for labels and types.
fn names_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(list) => list.split(',').map(|name| name.trim().to_owned()).collect(),
        Value::Array(items) => items.iter().flat_map(names_in).collect(),
        Value::Object(object) => {
            ["name", "title", "nodes"].iter().find_map(|key| object.get(*key)).map(names_in).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}
