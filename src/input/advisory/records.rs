//! OSV (<https://ossf.github.io/osv-schema/>) and CVE JSON 5 (<https://github.com/CVEProject/cve-schema>).

use serde_json::{Map, Value};

use super::{Advisory, Structured};
use crate::data::DAY;
use crate::text::dates;
use crate::text::message::pattern;

pub(super) fn osv(record: &Value) -> Result<Advisory, String> {
    let ranges = || items(&record["affected"]).flat_map(git_ranges);
    let events = ranges().flat_map(|range| items(&range["events"]));
    let links = items(&record["references"]).filter(|reference| reference["type"] == "FIX");
    // Where some packages have commits and others only versions, the repository is that of the former.
    let with_commits = ranges().next().is_some();
    let packages = items(&record["affected"])
        .filter(|affected| affected["package"].is_object() && (!with_commits || git_ranges(affected).next().is_some()))
        .map(|affected| fields(affected, &["package", "severity", "ecosystem_specific"]));
    let mut kept = stamps([("published", &record["published"]), ("withdrawn", &record["withdrawn"])])?;
    kept.extend(fields(record, &["related", "severity", "references", "credits"]));
    let structured = Structured {
        fixes: distinct(events.filter_map(|event| string(&event["fixed"]))),
        linked_fixes: distinct(links.filter_map(linked_commit)),
        modified: latest([&record["modified"], &record["published"], &record["withdrawn"]])?,
        repo: only(ranges().filter_map(|range| string(&range["repo"]))),
        kept,
        packages: distinct(packages),
    };
    Ok(Advisory {
        id: string(&record["id"]),
        aliases: items(&record["aliases"]).filter_map(string).collect(),
        summary: string(&record["summary"]).unwrap_or_default(),
        details: string(&record["details"]).unwrap_or_default(),
        reported: earliest([&record["published"]])?,
        record: Some(structured),
        warnings: Vec::new(),
    })
}

fn git_ranges(affected: &Value) -> impl Iterator<Item = &Value> {
    items(&affected["ranges"]).filter(|range| range["type"] == "GIT")
}

pub(super) fn cve(record: &Value) -> Result<Advisory, String> {
    let (metadata, cna) = (&record["cveMetadata"], &record["containers"]["cna"]);
    let versions = items(&cna["affected"])
        .flat_map(|affected| items(&affected["versions"]))
        .filter(|version| version["versionType"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("git")));
    let containers = [cna].into_iter().chain(items(&record["containers"]["adp"]));
    let links = containers
        .flat_map(|container| items(&container["references"]))
        .filter(|reference| items(&reference["tags"]).any(|tag| tag == "patch"));
    let (published, rejected) = (&metadata["datePublished"], &metadata["dateRejected"]);
    let structured = Structured {
        fixes: distinct(versions.flat_map(fixes_of_range)),
        linked_fixes: distinct(links.filter_map(linked_commit)),
        modified: latest([&metadata["dateUpdated"], published, rejected])?,
        repo: only(items(&cna["affected"]).filter_map(|affected| string(&affected["repo"]))),
        kept: stamps([("published", published), ("withdrawn", rejected)])?,
        packages: Vec::new(),
    };
    let descriptions = items(&cna["descriptions"]).filter_map(|description| string(&description["value"]));
    Ok(Advisory {
        // The second spelling is the Linux kernel's.
        id: string(&metadata["cveId"]).or_else(|| string(&metadata["cveID"])),
        summary: string(&cna["title"]).unwrap_or_default(),
        details: descriptions.collect::<Vec<_>>().join("\n\n"),
        reported: earliest([published, &cna["datePublic"]])?,
        record: Some(structured),
        ..Advisory::default()
    })
}

/// The commits at which a range stops being affected. `0` and `*` are no commits but the lack of a bound.
fn fixes_of_range(range: &Value) -> Vec<String> {
    let changes_to = |status: &'static str| items(&range["changes"]).filter(move |change| change["status"] == status);
    let starts_affected = range["status"] == "affected" || range["status"].is_null();
    let is_endless = range["lessThan"] == "*" || range["lessThanOrEqual"] == "*";
    let ends = if !starts_affected && changes_to("affected").next().is_none() {
        (range["status"] == "unaffected" && is_endless).then(|| &range["version"]).into_iter().collect()
    } else if changes_to("unaffected").next().is_some() {
        changes_to("unaffected").map(|change| &change["at"]).collect()
    } else {
        vec![&range["lessThan"]]
    };
    ends.into_iter().filter_map(string).filter(|end| end != "0" && !end.contains('*')).collect()
}

/// The hash in a link to a commit on GitHub, GitLab, Bitbucket, cgit, gitweb or Gitiles.
fn linked_commit(reference: &Value) -> Option<String> {
    let hash = pattern!(r"(?:/commits?/|/c/|/\+/|/linus/|[?&;](?:id|h)=)([0-9a-fA-F]{7,64})(?:$|[^0-9A-Za-z])");
    Some(hash.captures_iter(reference["url"].as_str()?).last()?[1].to_owned())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn fields(object: &Value, names: &[&str]) -> Map<String, Value> {
    let given = names.iter().filter(|name| !object[name].is_null());
    given.map(|name| ((*name).to_owned(), object[name].clone())).collect()
}

fn distinct<T: Eq + Clone + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

fn only(items: impl Iterator<Item = String>) -> Option<String> {
    <[String; 1]>::try_from(distinct(items)).ok().map(|[only]| only)
}

fn seconds(text: &str) -> Result<i64, String> {
    dates::read(text, None).map(|moment| moment.start).map_err(|cause| format!("bad date '{text}': {cause}"))
}

fn earliest<const N: usize>(dates: [&Value; N]) -> Result<Option<i64>, String> {
    // Midnight is how these records write a whole day.
    let end_of_day = |seconds: i64| seconds + if seconds % DAY == 0 { DAY - 1 } else { 0 };
    let dates = dates.into_iter().filter_map(string).map(|text| seconds(&text).map(end_of_day));
    Ok(dates.collect::<Result<Vec<_>, _>>()?.into_iter().min())
}

fn latest<const N: usize>(dates: [&Value; N]) -> Result<Option<i64>, String> {
    let rounded_up = |text: String| Ok(seconds(&text)? + i64::from(pattern!(r":[0-9]{2}\.0*[1-9]").is_match(&text)));
    Ok(dates.into_iter().filter_map(string).map(rounded_up).collect::<Result<Vec<_>, String>>()?.into_iter().max())
}

/// Dates in the one form that OSV allows, untouched if they have it.
fn stamps(dates: [(&str, &Value); 2]) -> Result<Map<String, Value>, String> {
    let stamp = |text: String| {
        if pattern!(r"^[0-9-]{10}T[0-9:.]{8,}Z$").is_match(&text) {
            return Ok(text);
        }
        jiff::Timestamp::from_second(seconds(&text)?).map(|time| time.to_string()).map_err(|cause| cause.to_string())
    };
    let given = dates.into_iter().filter_map(|(name, date)| Some((name, string(date)?)));
    given.map(|(name, text)| Ok((name.to_owned(), Value::String(stamp(text)?)))).collect()
}
