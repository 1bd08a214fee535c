//! Lists of fixes: the output of `git rev-list` or `git log --oneline`, CSV, JSON Lines and pyszz's JSON.

use serde_json::{Map, Value};

use super::Source;
use super::table::{self, DateColumn, Row};
use crate::error::{Error, Result};
use crate::text::message::pattern;

const FIX: &[&str] = &[
    "fixcommithash",
    "fixcommit",
    "fixedcommit",
    "revisionidfixed",
    "fixhash",
    "fixid",
    "fix",
    "commithash",
    "commitsha",
    "commitid",
    "commit",
    "sha",
    "sha1",
    "hash",
    "revision",
];
const REPO: &[&str] = &["reponame", "repo", "repository"];
const REPORTED: &[&str] = &["earliestissuedate", "bestscenarioissuedate", "reported", "reportdate", "issuedate"];
const CULPRITS: &[&str] = &["bugcommithash", "culprit", "culprits"];

#[derive(Debug, Clone, Default)]
pub struct Listed {
    /// The revision as written.
    pub name: String,
    /// `file:line`
    pub place: String,
    pub repo: Option<String>,
    pub reported: Option<i64>,
    /// Whether that date is pyszz's `best_scenario_issue_date`, which was worked out from the known culprit.
    pub reported_is_best_scenario: bool,
    /// The known answer, for `eval`.
    pub culprits: Vec<String>,
    /// Everything the entry holds, to be written back.
    pub fields: Option<Map<String, Value>>,
    /// Why the entry cannot be used.
    pub fault: Option<Error>,
}

pub fn read_fixes(source: &Source) -> Result<Vec<Listed>> {
    let source = &source.unfenced();
    let Some(rows) = table::read(source, FIX)? else { return plain_list(source) };
    let reported = DateColumn::new(rows.iter().filter_map(|row| row.fields.as_ref().ok()), REPORTED);
    let entry = |Row { line, fields }: Row| {
        let mut listed = Listed { place: format!("{}:{line}", source.name), ..Listed::default() };
        let read = fields.and_then(|fields| {
            let outcome = fill(&mut listed, &fields, &reported);
            listed.fields = Some(fields);
            outcome
        });
        Listed { fault: read.err().map(|cause| source.error_at(line, cause)), ..listed }
    };
    Ok(rows.into_iter().map(entry).collect())
}

fn fill(listed: &mut Listed, fields: &Map<String, Value>, reported: &DateColumn) -> Result<(), String> {
    listed.repo = table::text(fields, REPO);
    // Our own JSON nests the id.
    let nested = table::field(fields, FIX).and_then(|fix| fix.get("id")?.as_str()).map(str::to_owned);
    let name = nested.or_else(|| table::text(fields, FIX)).ok_or("no fix_commit_hash")?;
    listed.name = revision_in(&name).to_owned();
    if pattern!(r"^[0-9][.,][0-9]+[eE]\+[0-9]+$").is_match(&name) {
        return Err(format!("'{name}' is a hash that a spreadsheet turned into a number; format the column as text"));
    }
    let culprits = table::text(fields, CULPRITS).unwrap_or_default();
    listed.culprits = culprits
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect();
    listed.reported = reported.read(fields)?.map(|moment| moment.end());
    listed.reported_is_best_scenario = listed.reported.is_some()
        && table::field(fields, &REPORTED[..1]).is_none()
        && table::field(fields, &REPORTED[1..2]).is_some();
    Ok(())
}

/// Without the quotes of a list, a spreadsheet's apostrophe, or the link around a hash.
fn revision_in(cell: &str) -> &str {
    let cell = cell.trim_matches(['"', '\'', ',', ';', '`']);
    cell.rsplit_once("/commit/").filter(|_| cell.contains("://")).map_or(cell, |(_, hash)| hash)
}

fn plain_list(source: &Source) -> Result<Vec<Listed>> {
    let text = pattern!("\x1b\\[[0-9;]*m").replace_all(&source.text, "");
    let mut listed = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#')) {
        // `--graph` draws before the hash, and `rev-list --format` writes "commit".
        let drawing = |word: &&str| *word == "commit" || word.chars().all(|c| "*|/\\_-.".contains(c));
        let Some(word) =
            line.split_whitespace().find(|word| !drawing(word)).map(revision_in).filter(|word| !word.is_empty())
        else {
            continue;
        };
        if listed.is_empty() && word.contains([',', ';']) {
            return Err(source
                .error_at(index + 1, "this looks like a table, but no column is named for the fix")
                .hint("name it fix_commit_hash, fix, commit or sha"));
        }
        listed.push(Listed {
            name: word.to_owned(),
            place: format!("{}:{}", source.name, index + 1),
            ..Listed::default()
        });
    }
    Ok(listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: impl AsRef<[u8]>) -> Vec<(String, Option<i64>, Option<String>)> {
        let listed = read_fixes(&Source::decode("f".into(), text.as_ref()).unwrap()).unwrap();
        listed.into_iter().map(|one| (one.name, one.reported, one.fault.map(|fault| fault.message))).collect()
    }

    #[test]
    fn every_format_gives_the_same_entry() {
        let utf16: Vec<u8> = "\u{feff}fix\treported\r\nabc1234\t1970-01-02T00:00:00\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for text in [
            &br#"[{"fix_commit_hash": "abc1234", "earliest_issue_date": "1970-01-02T00:00:00"}]"#[..],
            br#"{"fix_commit_hash": "abc1234", "best_scenario_issue_date": "1970-01-02T01:00:00+01:00"}"#,
            b"\xef\xbb\xbfMy fixes;;\r\n;;\r\nFix Commit Hash;Reported;\r\n;;\r\nabc1234;02.01.1970 00:00;\r\n",
            b"sep=,\ncommit, reported\n \"abc1234\", 1970-01-02 00:00:00\n",
            b"```json\n[{\"fix\": \"abc1234\", \"reported\": \"@86400\"}]\n```\n",
            &utf16,
        ] {
            assert_eq!(read(text), [("abc1234".into(), Some(86_400), None)], "{}", String::from_utf8_lossy(text));
        }
    }

    #[test]
    fn git_output_is_a_list() {
        let names: Vec<_> = read("abc1234 Fix a, commit\n* \x1b[33mdef5678\x1b[m (HEAD) b\n|\\\n\n# note\nHEAD~2\n")
            .into_iter()
            .map(|one| one.0)
            .collect();
        assert_eq!(names, ["abc1234", "def5678", "HEAD~2"]);
    }

    #[test]
    fn a_bad_entry_names_its_line_and_costs_only_itself() {
        let faults = |text| read(text).into_iter().map(|one| one.2).collect::<Vec<_>>();
        assert_eq!(
            faults("{\"fix\": \"a\"}\n{\"fix\": \n{\"x\": 1}\n"),
            [None, Some("f:2: invalid JSON at column 8".into()), Some("f:3: no fix_commit_hash".into())]
        );
        assert!(
            faults("fix,reported\n\na,01/02/2024\n")[0]
                .as_ref()
                .unwrap()
                .starts_with("f:3: bad date '01/02/2024': the day and the month")
        );
        assert!(faults("fix\n1.23E+45\n")[0].as_ref().unwrap().contains("spreadsheet"));
    }
}
