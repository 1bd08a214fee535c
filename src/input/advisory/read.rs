//! Tells which format an advisory has, and hands it to the reader of that format.

use serde_json::Value;

use super::contents::Advisory;
use super::{cve, osv, prose};
use crate::base::error::{Error, Result};
use crate::input::file::InputFile;
use crate::text::message::pattern;

/// Beside `id`, any one of these keys marks a text as an OSV record.
const OSV_KEYS: [&str; 4] = ["ranges", "schema_version", "modified", "references"];

impl Advisory {
    /// Reads an advisory in any format. Fails when it is empty, or is JSON or YAML but not a single valid record.
    pub fn read(file: &InputFile) -> Result<Self> {
        let file = &file.without_fences();
        let text = file.text.trim();
        if text.is_empty() {
            return Err(Error::new(format!("the advisory '{}' is empty", file.name)));
        }
        if pattern!(r"\A(\[\s*)?\{").is_match(text) {
            read_record(&file.name, &parse_json(file)?)
        } else if is_yaml(file) {
            read_record(&file.name, &parse_yaml(file)?)
        } else {
            Ok(prose::read(&file.name, text))
        }
    }
}

fn parse_json(file: &InputFile) -> Result<Value> {
    serde_json::from_str(&file.text).map_err(|error| file.error_at(error.line(), format!("invalid JSON: {error}")))
}

fn parse_yaml(file: &InputFile) -> Result<Value> {
    serde_saphyr::from_str(&file.text).map_err(|error| {
        let cause = error.to_string();
        Error::new(format!("{}: invalid YAML: {}", file.name, cause.lines().next().unwrap_or_default()))
    })
}

/// Reads a CVE or OSV record, which may stand alone in an array.
fn read_record(file_name: &str, document: &Value) -> Result<Advisory> {
    let record = match document.as_array().map(Vec::as_slice) {
        Some([only_item]) => only_item,
        _ => document,
    };
    let advisory = if record.get("cveMetadata").is_some() { cve::read(record) } else { osv::read(record) };
    let advisory = advisory.map_err(|cause| Error::new(format!("{file_name}: {cause}")))?;
    if advisory.id.is_none() {
        return Err(Error::new(format!("'{file_name}' is JSON or YAML, but not one OSV or CVE record")));
    }
    Ok(advisory)
}

/// Tells whether a file is YAML, by its name or else by OSV's keys.
fn is_yaml(file: &InputFile) -> bool {
    if pattern!(r"(?i)\.ya?ml$").is_match(&file.name) {
        return true;
    }
    // Markdown with front matter has such keys too, and then a second `---`.
    let has_body = file.text.trim().lines().skip(1).any(|line| line.trim_end() == "---");
    !has_body && has_yaml_key(&file.text, "id") && OSV_KEYS.iter().any(|key| has_yaml_key(&file.text, key))
}

fn has_yaml_key(text: &str, key: &str) -> bool {
    let mut entries = text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).split_once(':'));
    entries.any(|(name, _)| name.trim_matches(['"', '\'']) == key)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::data::DAY;

    fn read(text: &str) -> Advisory {
        Advisory::read(&InputFile { name: "f".into(), text: text.into() }).unwrap()
    }

    #[test]
    fn each_format_gives_an_id_words_and_a_date() {
        for text in [
            "# Overflow\n\nCVE-2020-1234 is an overflow in `parse`. It was reported to the\nproject on January 2, 1970. Published 1970-02-01.",
            r#"{"id":"CVE-2020-1234","summary":"Overflow","details":"in parse","published":"1970-01-02T00:00:00Z"}"#,
            "id: CVE-2020-1234\nsummary: Overflow\ndetails: |\n  in parse\nmodified: 1971-01-01T00:00:00Z\npublished: 1970-01-02T00:00:00Z\n",
            r#"{"cveMetadata":{"cveID":"CVE-2020-1234","dateReserved":"1970-01-01T00:00:00","datePublished":"1970-03-01T10:00:00"},
                "containers":{"cna":{"title":"Overflow","datePublic":"1970-01-02T00:00:00","descriptions":[{"lang":"en","value":"in parse"}]}}}"#,
        ] {
            let advisory = read(text);
            assert_eq!(
                (advisory.id.as_deref(), &*advisory.summary, advisory.reported),
                (Some("CVE-2020-1234"), "Overflow", Some(2 * DAY - 1))
            );
            assert!(advisory.words().contains("parse"));
        }
    }

    #[test]
    fn the_date_of_the_report_beats_others_in_any_spelling() {
        for text in [
            "Version 1.0 was published on 1970-01-01. Reported by user42 to sec@example.invalid on 14 Feb 1970.",
            "Published: 1970-01-01\nReported: February 14th, 1970",
            "- 1970-01-01: version 1 published\n- 1970/02/14: reported to us\n- 1970-03-01: disclosed",
            "| Published | 1 March 1970 |\n| **Date reported** | 14.02.1970 |",
            "It was reported on the 14th of February, 1970 and published on 1970-01-01.",
            "On Feb. 14, 1970, a user reported it. We published 1.0 on January 1, 1970.",
            "Reported\n\n2/14/1970\n\nPublished\n\n3/20/1970",
            "Reported: 14-Feb-1970",
        ] {
            assert_eq!(read(text).reported, Some(45 * DAY - 1), "{text}");
        }
        let ambiguous = read("Reported on 01/02/1970.");
        assert!(ambiguous.reported.is_none() && ambiguous.warnings[0].contains("01/02/1970"));
    }

    #[test]
    fn of_several_ids_none_is_guessed() {
        let text = "Unlike CVE-2019-1111, this one (CVE-2020-2222) is remote.";
        assert!(read(text).id.is_none() && read(text).warnings[0].contains("CVE-2019-1111, CVE-2020-2222"));
        let named = Advisory::read(&InputFile { name: "docs/CVE-2020-2222.md".into(), text: text.into() }).unwrap();
        assert_eq!(named.id.as_deref(), Some("CVE-2020-2222"));
    }

    #[test]
    fn a_cve_range_gives_a_fix_only_where_it_stops_being_affected() {
        let [a, b, c] = ["a", "b", "c"].map(|digit| digit.repeat(40));
        let change = |at: &str, status: &str| json!({"at": at, "status": status});
        for (mut version, fixes) in [
            (json!({"version": a, "lessThan": b, "status": "affected"}), vec![&b]),
            (json!({"version": "0", "lessThan": a, "status": "unaffected"}), vec![]),
            (json!({"version": "0", "lessThan": a, "status": "unknown"}), vec![]),
            (json!({"version": a, "lessThan": "*", "status": "affected"}), vec![]),
            (json!({"version": a, "lessThanOrEqual": b, "status": "affected"}), vec![]),
            (json!({"version": b, "lessThan": "*", "status": "unaffected"}), vec![&b]),
            (
                json!({"version": a, "lessThan": c, "status": "affected", "changes": [change(&b, "unaffected")]}),
                vec![&b],
            ),
            (
                json!({"version": "0", "lessThan": c, "status": "unaffected", "changes": [change(&a, "affected")]}),
                vec![&c],
            ),
            (
                json!({"version": "0", "lessThan": "*", "status": "unaffected",
                    "changes": [change(&b, "unaffected"), change(&a, "affected"), change(&c, "unaffected")]}),
                vec![&b, &c],
            ),
        ] {
            version["versionType"] = json!("git");
            let cna = json!({"affected": [{"versions": [version]}]});
            let record = json!({"cveMetadata": {"cveId": "CVE-2020-1234"}, "containers": {"cna": cna}});
            assert_eq!(read(&record.to_string()).record.unwrap().fixes.iter().collect::<Vec<_>>(), fixes, "{record}");
        }
    }
}
