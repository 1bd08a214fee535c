//! Finds the culprit, the fix and the affected versions in an advisory that was written for people.

use regex::Regex;

use super::contents::Advisory;
use super::prose_dates::clauses;
use super::record_fields::distinct;
use super::version_phrase;
use crate::data::{AdvisoryClaims, StatedVersions, VersionRange};
use crate::text::message::pattern;

/// A hash that is more than this many bytes after a word such as "introduced" has nothing to do with that word. A link
/// to a commit must fit.
const MAX_BYTES_FROM_CUE: usize = 200;

/// Matches the id of a CVE or of an advisory of GitHub's.
pub fn id_pattern() -> &'static Regex {
    pattern!(r"CVE-[0-9]{4}-[0-9]{4,}|GHSA(?:-[0-9a-z]{4}){3}")
}

/// Returns what the text states. A sentence that cites an id other than `own_ids` is about another flaw, and is left out.
pub fn read(text: &str, own_ids: &[&str]) -> AdvisoryClaims {
    let mut clauses = clauses(text);
    clauses.retain(|clause| id_pattern().find_iter(clause).all(|id| own_ids.contains(&id.as_str())));
    let mut claims = AdvisoryClaims::default();
    for clause in &clauses {
        add_commits(clause, &mut claims);
    }
    let ranges: Vec<VersionRange> = (0..clauses.len()).flat_map(|start| labelled_ranges(&clauses[start..])).collect();
    AdvisoryClaims {
        culprits: distinct(claims.culprits.into_iter()),
        fixes: distinct(claims.fixes.into_iter()),
        packages: Vec::from_iter((!ranges.is_empty()).then_some(StatedVersions { ranges, others_are_affected: false })),
        commit_ranges: Vec::new(),
    }
}

/// Gives a record the culprit and the fix that its description names, where its fields name none.
pub fn completed_from_details(mut advisory: Advisory) -> Advisory {
    let own_ids: Vec<&str> = advisory.id.iter().chain(&advisory.aliases).map(String::as_str).collect();
    let described = read(&advisory.details, &own_ids);
    if advisory.claims.culprits.is_empty() {
        advisory.claims.culprits = described.culprits;
    }
    if advisory.claims.fixes.is_empty() {
        advisory.claims.fixes = described.fixes;
    }
    advisory
}

/// Adds each hash of a clause as what the last cue before it says that it is.
fn add_commits(clause: &str, claims: &mut AdvisoryClaims) {
    let cue_pattern = pattern!(concat!(
        r"(?i-u)\b(?<hedge>(?:not|never|incompletely|partially|partly|previously) )?",
        r"(?:(?<culprit>introduced\b|caused by\b|introducing commit|fixes:)",
        r"|(?:fixed|patched|resolved|addressed)[- :]|(?:fix|patch)(?: commits?)?\**(?::| is\b))"
    ));
    let cues: Vec<_> = cue_pattern.captures_iter(clause).collect();
    for hash in pattern!(r"(?-u)\b[0-9a-f]{7,64}\b").find_iter(clause) {
        let cues_before = &cues[..cues.partition_point(|cue| cue.get_match().end() <= hash.start())];
        let Some(cue) = cues_before.last() else { continue };
        let is_near = hash.start() - cue.get_match().end() <= MAX_BYTES_FROM_CUE;
        if is_near && cue.name("hedge").is_none() && looks_like_a_hash(hash.as_str()) {
            let list = if cue.name("culprit").is_some() { &mut claims.culprits } else { &mut claims.fixes };
            list.push(hash.as_str().to_owned());
        }
    }
}

/// Tells a hash from a word such as "defaced", and from the number of an issue or a date.
fn looks_like_a_hash(digits: &str) -> bool {
    const LONGER_THAN_ANY_NUMBER: usize = 12;
    let is_mixed =
        digits.bytes().any(|byte| byte.is_ascii_digit()) && digits.bytes().any(|byte| !byte.is_ascii_digit());
    is_mixed || digits.len() >= LONGER_THAN_ANY_NUMBER
}

/// Returns the ranges that the first clause gives after a label such as `Affected versions:`. A label that stands alone
/// is a heading, and the clauses below it give them.
fn labelled_ranges(clauses: &[String]) -> Vec<VersionRange> {
    let label =
        pattern!(r"(?i)^\W*(?:(?:affected|vulnerable) (?:versions?|releases?)|(?:versions?|releases?) affected)\b");
    let Some(found) = label.find(&clauses[0]) else { return Vec::new() };
    let rest = &clauses[0][found.end()..];
    if rest.contains(char::is_alphanumeric) {
        return version_phrase::read(rest);
    }
    let mut ranges = Vec::new();
    for clause in clauses[1..].iter().take_while(|clause| !clause.starts_with('#') && !label.is_match(clause)) {
        let listed = version_phrase::read(clause);
        if listed.is_empty() {
            break;
        }
        ranges.extend(listed);
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_and_sentences_name_the_culprit_and_the_fix() {
        for text in [
            "- Introduced-in: https://example.invalid/o/r/commit/aaaa111\n\nSOLUTION\n\n- Fixed-in: https://example.invalid/o/r/commit/bbbb222",
            "Issue introduced in 5.4 with commit aaaa111 and fixed in 5.10.3 with commit bbbb222",
            "It was caused by aaaa111. It was partly fixed in cccc333. See dddd444.\n\n**Fix:** bbbb222, in build 20240101",
            "CVE-2019-1111 was fixed in cccc333. CVE-2020-2222 was introduced by aaaa111, and is\nfixed by bbbb222.",
        ] {
            let claims = read(text, &["CVE-2020-2222"]);
            assert_eq!([claims.culprits, claims.fixes], [["aaaa111"], ["bbbb222"]], "{text}");
        }
    }

    #[test]
    fn only_versions_that_are_labelled_as_affected_count() {
        let expected = version_phrase::read("1.0 to 1.4");
        for text in [
            "AFFECTED VERSIONS\n-----\n\n- Affected versions: 1.0 to 1.4\n- Not affected versions: < 1.0 and >= 1.5",
            "We use zlib 1.2.\n\n## Affected versions\n\n>= 1.0, <= 1.4\n\n## Patched versions\n\n1.5",
            "| **Versions affected** | 1.0 through 1.4 |\n| Fixed | 1.5 |",
        ] {
            assert_eq!(read(text, &[]).packages[0].ranges, expected, "{text}");
        }
        assert!(read("Upgrade to 1.5. Unaffected versions: 0.9", &[]).packages.is_empty());
    }
}
