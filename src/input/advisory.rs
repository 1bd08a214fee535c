//! A security advisory: text, Markdown, an OSV record or a CVE JSON record.

use serde_json::Value;

use super::Source;
use crate::error::{Error, Result};
use crate::text::dates;
use crate::text::message::pattern;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advisory {
    pub id: Option<String>,
    pub aliases: Vec<String>,
    pub summary: String,
    pub details: String,
    /// The earliest date by which the flaw was known. A CVE's reservation is not one: ids are reserved in blocks.
    pub reported: Option<i64>,
    /// The commits that a structured record gives as fixes.
    pub fixes: Vec<String>,
}

impl Advisory {
    pub fn read(source: &Source) -> Result<Self> {
        let source = &source.unfenced();
        let text = source.text.trim();
        if text.is_empty() {
            return Err(Error::new(format!("the advisory '{}' is empty", source.name)));
        }
        if !pattern!(r"\A(\[\s*)?\{").is_match(text) {
            return Ok(Self::from_prose(text));
        }
        let mut record: Value = serde_json::from_str(&source.text)
            .map_err(|error| source.error_at(error.line(), format!("invalid JSON: {error}")))?;
        if let Some([only]) = record.as_array().map(Vec::as_slice) {
            record = only.clone();
        }
        let advisory =
            if record.get("cveMetadata").is_some() { Self::from_cve(&record) } else { Self::from_osv(&record) };
        let advisory = advisory.map_err(|cause| Error::new(format!("{}: {cause}", source.name)))?;
        advisory
            .id
            .is_some()
            .then_some(advisory)
            .ok_or_else(|| Error::new(format!("'{}' is JSON, but not one OSV or CVE record", source.name)))
    }

    fn from_prose(text: &str) -> Self {
        // Sentences wrap, so the date is looked for in the text with its lines joined.
        let flowing = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let dated = pattern!(concat!(
            r"(?i)\b(?:reported|published|disclosed)\b[^.0-9]{0,80}?",
            r"([0-9]{4}-[0-9]{2}-[0-9]{2}|[a-z]{3,9}\.? [0-9]{1,2}(?:st|nd|rd|th)?,? [0-9]{4}|[0-9]{1,2} [a-z]{3,9},? [0-9]{4})"
        ));
        Self {
            id: pattern!(r"CVE-[0-9]{4}-[0-9]{4,}|GHSA(?:-[0-9a-z]{4}){3}").find(text).map(|id| id.as_str().to_owned()),
            summary: text.lines().next().unwrap_or_default().trim_matches(['#', ' ']).to_owned(),
            details: text.to_owned(),
            reported: dated
                .captures_iter(&flowing)
                .filter_map(|found| dates::read(&found[1], None).ok())
                .map(|moment| moment.end())
                .min(),
            ..Self::default()
        }
    }

    fn from_osv(record: &Value) -> Result<Self, String> {
        let ranges = items(&record["affected"])
            .flat_map(|affected| items(&affected["ranges"]))
            .filter(|range| range["type"] == "GIT");
        Ok(Self {
            id: string(&record["id"]),
            aliases: items(&record["aliases"]).filter_map(string).collect(),
            summary: string(&record["summary"]).unwrap_or_default(),
            details: string(&record["details"]).unwrap_or_default(),
            reported: earliest([&record["published"]].into_iter())?,
            fixes: ranges
                .flat_map(|range| items(&range["events"]))
                .filter_map(|event| string(&event["fixed"]))
                .collect(),
        })
    }

    fn from_cve(record: &Value) -> Result<Self, String> {
        let (metadata, cna) = (&record["cveMetadata"], &record["containers"]["cna"]);
        let versions = items(&cna["affected"])
            .flat_map(|affected| items(&affected["versions"]))
            .filter(|version| version["versionType"] == "git");
        Ok(Self {
            id: string(&metadata["cveId"]),
            summary: string(&cna["title"]).unwrap_or_default(),
            details: items(&cna["descriptions"])
                .filter_map(|description| string(&description["value"]))
                .collect::<Vec<_>>()
                .join("\n\n"),
            reported: earliest([&metadata["datePublished"], &cna["datePublic"]].into_iter())?,
            fixes: versions.filter_map(|version| string(&version["lessThan"])).collect(),
            ..Self::default()
        })
    }

    pub fn words(&self) -> String {
        format!("{}\n\n{}", self.summary, self.details)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn earliest<'a>(dates: impl Iterator<Item = &'a Value>) -> Result<Option<i64>, String> {
    // Midnight is how these records write a whole day.
    let end_of_day = |seconds: i64| seconds + if seconds % crate::data::DAY == 0 { crate::data::DAY - 1 } else { 0 };
    let read = |text: String| {
        dates::read(&text, None)
            .map(|moment| end_of_day(moment.start))
            .map_err(|cause| format!("bad date '{text}': {cause}"))
    };
    Ok(dates.filter_map(string).map(read).collect::<Result<Vec<_>, _>>()?.into_iter().min())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_gives_an_id_words_and_a_date() {
        for text in [
            "# Overflow\n\nCVE-2020-1234 is an overflow in `parse`. It was reported to the\nproject on January 2, 1970. Published 1970-02-01.",
            r#"{"id":"CVE-2020-1234","summary":"Overflow","details":"in parse","published":"1970-01-02T00:00:00Z"}"#,
            r#"{"cveMetadata":{"cveId":"CVE-2020-1234","dateReserved":"1970-01-01T00:00:00","datePublished":"1970-03-01T10:00:00"},
                "containers":{"cna":{"title":"Overflow","datePublic":"1970-01-02T00:00:00","descriptions":[{"lang":"en","value":"in parse"}]}}}"#,
        ] {
            let advisory = Advisory::read(&Source::decode("f".into(), text.as_bytes()).unwrap()).unwrap();
            assert_eq!(
                (advisory.id.as_deref(), &*advisory.summary, advisory.reported),
                (Some("CVE-2020-1234"), "Overflow", Some(2 * 86_400 - 1))
            );
            assert!(advisory.words().contains("parse"));
        }
    }
}
