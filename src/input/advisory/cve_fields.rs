//! Restates a CVE record's references, severity and credits as the fields of an OSV record.

use serde_json::{Map, Value, json};

use super::record_fields::{items, string};

/// These are the tags of a CVE's reference, each with OSV's type for it. The first that a reference has decides.
const REFERENCE_TYPES: [(&str, &str); 7] = [
    ("patch", "FIX"),
    ("vendor-advisory", "ADVISORY"),
    ("third-party-advisory", "ADVISORY"),
    ("issue-tracking", "REPORT"),
    ("exploit", "EVIDENCE"),
    ("product", "PACKAGE"),
    ("media-coverage", "ARTICLE"),
];
/// These are OSV's types of severity, each with the keys under which a CVE's metric has such a score.
const SEVERITY_TYPES: [(&str, &[&str]); 3] =
    [("CVSS_V4", &["cvssV4_0"]), ("CVSS_V3", &["cvssV3_1", "cvssV3_0"]), ("CVSS_V2", &["cvssV2_0"])];
/// Both formats have these types of credit. A CVE writes them in lower case, with spaces.
#[rustfmt::skip]
const CREDIT_TYPES: [&str; 10] = [
    "FINDER", "REPORTER", "ANALYST", "COORDINATOR", "REMEDIATION_DEVELOPER", "REMEDIATION_REVIEWER",
    "REMEDIATION_VERIFIER", "TOOL", "SPONSOR", "OTHER",
];

/// Returns those of `references`, `severity` and `credits` for which the record has something.
pub fn osv_fields(record: &Value) -> Map<String, Value> {
    let fields = [("references", references(record)), ("severity", severity(record)), ("credits", credits(record))];
    let given = fields.into_iter().filter(|(_, list)| !list.is_empty());
    given.map(|(name, list)| (name.to_owned(), Value::Array(list))).collect()
}

/// Returns the items of one list from every container, the issuer's first.
fn from_containers<'a>(record: &'a Value, list: &'a str) -> impl Iterator<Item = &'a Value> {
    let containers = [&record["containers"]["cna"]].into_iter().chain(items(&record["containers"]["adp"]));
    containers.flat_map(move |container| items(&container[list]))
}

/// Returns each address once, with a type from the tags that any container gives it.
pub fn references(record: &Value) -> Vec<Value> {
    let mut references: Vec<Value> = Vec::new();
    for reference in from_containers(record, "references") {
        let Some(url) = string(&reference["url"]) else { continue };
        let tagged = REFERENCE_TYPES.iter().find(|(tag, _)| items(&reference["tags"]).any(|own| own == tag));
        let kind = tagged.map_or("WEB", |(_, kind)| kind);
        match references.iter_mut().find(|known| known["url"] == url) {
            Some(known) if known["type"] == "WEB" || kind == "FIX" => known["type"] = json!(kind),
            Some(_) => {}
            None => references.push(json!({"type": kind, "url": url})),
        }
    }
    references
}

/// Returns the first vector of each version of CVSS.
fn severity(record: &Value) -> Vec<Value> {
    let vector_in = |metric: &Value, keys: &[&str]| keys.iter().find_map(|key| string(&metric[key]["vectorString"]));
    let scores = SEVERITY_TYPES.iter().filter_map(|(kind, keys)| {
        let vector = from_containers(record, "metrics").find_map(|metric| vector_in(metric, keys))?;
        Some(json!({"type": kind, "score": vector}))
    });
    scores.collect()
}

fn credits(record: &Value) -> Vec<Value> {
    let mut credits = Vec::new();
    for credit in from_containers(record, "credits") {
        let Some(name) = string(&credit["value"]) else { continue };
        let kind = string(&credit["type"]).unwrap_or_default().to_uppercase().replace(' ', "_");
        let is_known = CREDIT_TYPES.contains(&kind.as_str());
        credits.push(if is_known { json!({"name": name, "type": kind}) } else { json!({"name": name}) });
    }
    credits
}
