//! Reads a range of versions that is written for people, such as `>= 1.0, < 1.4` or `7.19.4 to and including 7.64.1`.
//!
//! The words before each version say whether it starts a range, ends one, or stands alone.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use regex::Regex;

use crate::data::VersionRange;
use crate::text::message::pattern;
use crate::text::versions::sort_key;

/// What a version does in a phrase.
enum VersionRole {
    Starts(Bound<String>),
    Ends(Bound<String>),
    /// It starts a range if an end comes next, and otherwise is the only version of its range.
    Alone(String),
}

/// Returns the affected ranges. It returns none for a phrase that makes exceptions, since those are easily misread.
pub fn read(phrase: &str) -> Vec<VersionRange> {
    if makes_exceptions(phrase) {
        return Vec::new();
    }
    let mut roles = roles_in(phrase).into_iter().peekable();
    if roles.peek().is_none() && pattern!(r"(?i)^\W*(?:all|every)(?: versions?| releases?)?\W*$").is_match(phrase) {
        return vec![VersionRange::affected(Unbounded, Unbounded)];
    }
    let mut ranges = Vec::new();
    while let Some(role) = roles.next() {
        let end = match roles.next_if(|next| closes(next, &role)) {
            Some(VersionRole::Ends(end)) => Some(end),
            _ => None,
        };
        ranges.push(match (role, end) {
            (VersionRole::Starts(start), end) => VersionRange::affected(start, end.unwrap_or(Unbounded)),
            (VersionRole::Alone(version), Some(end)) => VersionRange::affected(Included(version), end),
            (VersionRole::Alone(version), None) => VersionRange::only(version),
            (VersionRole::Ends(end), _) => VersionRange::affected(Unbounded, end),
        });
    }
    ranges
}

/// Tells whether a phrase speaks of versions that are not affected.
fn makes_exceptions(phrase: &str) -> bool {
    pattern!(r"(?i)\b(?:not|non|unaffected|fixed|patched|except|exclu\w+|upgrade|update|but)\b|!=").is_match(phrase)
}

/// Matches a version of at least two numbers, of which the later ones may be `x` or `*`.
fn version_pattern() -> &'static Regex {
    pattern!(r"[0-9]+(?:\.(?:[0-9]+|x\b|\*))+(?:[-.+]?[A-Za-z]+(?:\.?[0-9]+)*)*")
}

/// Tells whether `next` is the end of a range that `role` starts.
fn closes(next: &VersionRole, role: &VersionRole) -> bool {
    match (role, next) {
        (
            VersionRole::Starts(Included(start) | Excluded(start)) | VersionRole::Alone(start),
            VersionRole::Ends(Included(end) | Excluded(end)),
        ) => end.contains('*') || sort_key(&start.replace('*', "0")) <= sort_key(end),
        _ => false,
    }
}

fn roles_in(phrase: &str) -> Vec<VersionRole> {
    let direction = pattern!(
        r"(?i)^\W*(?:and|or) (?:(?<up>later|newer|above|higher|up)|earlier|older|below|lower|prior|before)\s*(?:$|[^\w\s<>=]|and\b|or\b|are\b|versions\b)"
    );
    let mut roles = Vec::new();
    let mut read_to = 0;
    for found in version_pattern().find_iter(phrase) {
        let version = found.as_str().replace(".x", ".*");
        let words_before = &phrase[read_to.min(found.start())..found.start()];
        read_to = found.end();
        roles.push(match direction.captures(&phrase[read_to..]) {
            Some(words_after) => {
                read_to += words_after.get_match().end();
                match words_after.name("up") {
                    Some(_) => VersionRole::Starts(Included(version)),
                    None => VersionRole::Ends(Included(version)),
                }
            }
            None if !roles.is_empty() && ["-", "–"].contains(&words_before.trim()) => {
                VersionRole::Ends(Included(version))
            }
            None => role_after(words_before, version),
        });
    }
    roles
}

/// Returns the role that the last operator among the words gives to the version after them.
fn role_after(words: &str, version: String) -> VersionRole {
    let operator = pattern!(concat!(
        r"(?i)(?<from>>=|≥|\b(?:from|since|starting)\b)|(?<through><=|≤|\b(?:through|thru|including|to)\b)",
        r"|(?<after>>|\b(?:after|(?:later|newer|greater) than)\b)",
        r"|(?<before><|\b(?:before|below|prior to|(?:earlier|older|less|lower) than)\b)"
    ));
    match operator.captures_iter(words).last() {
        Some(found) if found.name("from").is_some() => VersionRole::Starts(Included(version)),
        Some(found) if found.name("after").is_some() => VersionRole::Starts(Excluded(version)),
        Some(found) if found.name("through").is_some() => VersionRole::Ends(Included(version)),
        Some(_) => VersionRole::Ends(Excluded(version)),
        None => VersionRole::Alone(version),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intervals(phrase: &str) -> String {
        let show = |range: VersionRange| {
            let start = match range.start {
                Included(version) => format!("[{version}"),
                Excluded(version) => format!("({version}"),
                Unbounded => "(".into(),
            };
            match range.end {
                Included(version) => format!("{start},{version}]"),
                Excluded(version) => format!("{start},{version})"),
                Unbounded => format!("{start},)"),
            }
        };
        read(phrase).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ranges_are_read_in_signs_and_in_words() {
        for (phrase, expected) in [
            ("libcurl 7.19.4 to and including 7.64.1", "[7.19.4,7.64.1]"),
            (">= 1.0, < 1.4.2 || >=v2.0.0-rc.1, <=2.1", "[1.0,1.4.2) [2.0.0-rc.1,2.1]"),
            ("< 4.1.71.Final", "(,4.1.71.Final)"),
            ("all versions prior to 1.0.2k.", "(,1.0.2k)"),
            ("1.2.x before 1.2.5, and 1.3.0", "[1.2.*,1.2.5) [1.3.0,1.3.0]"),
            ("1.4 and earlier, 2.0-2.2, 3.1 or later", "(,1.4] [2.0,2.2] [3.1,)"),
            ("after 1.0 and before 1.2", "(1.0,1.2)"),
            ("- 2.0, < 1.5", "[2.0,2.0] (,1.5)"),
            ("All versions", "(,)"),
            ("1.0 to 2.0, except 1.5", ""),
            ("n/a", ""),
        ] {
            assert_eq!(intervals(phrase), expected, "{phrase}");
        }
    }
}
