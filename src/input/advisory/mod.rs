//! A security advisory: text, Markdown, an OSV record in JSON or YAML, or a CVE JSON record.

mod prose;
mod records;

use serde_json::{Map, Value};

use super::Source;
use crate::base::error::{Error, Result};
use crate::text::message::pattern;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advisory {
    pub id: Option<String>,
    pub aliases: Vec<String>,
    pub summary: String,
    pub details: String,
    /// The earliest date by which the flaw was known. A CVE's reservation is not one: ids are reserved in blocks.
    pub reported: Option<i64>,
    /// What only an OSV or CVE record has.
    pub record: Option<Structured>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Structured {
    /// The commits at which its ranges end.
    pub fixes: Vec<String>,
    /// The commits that it links to as fixes.
    pub linked_fixes: Vec<String>,
    /// The latest of its own dates, rounded up to a second.
    pub modified: Option<i64>,
    /// The repository of its ranges, if they agree on one.
    pub repo: Option<String>,
    /// OSV fields that a record made from this one keeps as they are.
    pub kept: Map<String, Value>,
    /// The same for each affected package.
    pub packages: Vec<Map<String, Value>>,
}

impl Advisory {
    pub fn read(source: &Source) -> Result<Self> {
        let source = &source.unfenced();
        let text = source.text.trim();
        if text.is_empty() {
            return Err(Error::new(format!("the advisory '{}' is empty", source.name)));
        }
        let mut record: Value = if pattern!(r"\A(\[\s*)?\{").is_match(text) {
            serde_json::from_str(&source.text)
                .map_err(|error| source.error_at(error.line(), format!("invalid JSON: {error}")))?
        } else if is_yaml(source) {
            serde_saphyr::from_str(&source.text).map_err(|error| {
                let cause = error.to_string();
                Error::new(format!("{}: invalid YAML: {}", source.name, cause.lines().next().unwrap_or_default()))
            })?
        } else {
            return Ok(prose::read(&source.name, text));
        };
        if let Some([only]) = record.as_array().map(Vec::as_slice) {
            record = only.clone();
        }
        let advisory = if record.get("cveMetadata").is_some() { records::cve(&record) } else { records::osv(&record) };
        let advisory = advisory.map_err(|cause| Error::new(format!("{}: {cause}", source.name)))?;
        let unknown = || Error::new(format!("'{}' is JSON or YAML, but not one OSV or CVE record", source.name));
        advisory.id.is_some().then_some(advisory).ok_or_else(unknown)
    }

    pub fn words(&self) -> String {
        format!("{}\n\n{}", self.summary, self.details)
    }
}

/// By its name, else by OSV's keys. Markdown with front matter has those too, and then a second `---`.
fn is_yaml(source: &Source) -> bool {
    let has = |key: &str| {
        let mut keys = source.text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).split_once(':'));
        keys.any(|(name, _)| name.trim_matches(['"', '\'']) == key)
    };
    let has_body = source.text.trim().lines().skip(1).any(|line| line.trim_end() == "---");
    pattern!(r"(?i)\.ya?ml$").is_match(&source.name)
        || (has("id") && !has_body && ["ranges", "schema_version", "modified", "references"].into_iter().any(has))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::data::DAY;

    fn read(text: &str) -> Advisory {
        Advisory::read(&Source { name: "f".into(), text: text.into() }).unwrap()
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
        let named = Advisory::read(&Source { name: "docs/CVE-2020-2222.md".into(), text: text.into() }).unwrap();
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
