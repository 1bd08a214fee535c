//! The lines by which a message names the commit that it mends.

use super::{Claims, pattern, subjects};

/// The hashes of the commits that a message blames, reverts or says it follows up.
#[deprecated(note = "rename: followed_up_hashes")]
pub fn followed_up(message: &str) -> Vec<&str> {
    let sequel = pattern!(concat!(
        r"(?i-u)\b(?:follow(?:s|ing)?[ -]?ups?(?:[ \n-](?:fix|to|for|of|on))*|amends?|fix-?up(?: for| of| to)?|fix(?:es)? for",
        r"|(?:missed|forgotten|overlooked|omitted) (?:in|by|from)):?[ \n]+(?:commit[ \n]+|https?://[!-~]*/commit/)?([0-9a-f]{7,64})\b"
    ));
    let claims = Claims::parse(message);
    let mut hashes = [claims.culprits, claims.reverts].concat();
    if !claims.mentions.is_empty() {
        hashes.extend(sequel.captures_iter(message).map(|found| found.extract::<1>().1[0]));
    }
    hashes
}

/// What the text after `Fixes:` refers to.
#[derive(Debug, PartialEq, Eq)]
#[deprecated(note = "rename: TrailerTarget")]
pub enum Target<'a> {
    /// A hash, and the subject quoted after it.
    Commit(&'a str, Option<String>),
    /// An issue or an advisory, which is not ours to check.
    Elsewhere,
    /// With what is wrong.
    Malformed(&'static str),
}

pub struct TrailerLine<'a> {
    pub line: &'a str,
    pub target: Target<'a>,
}

/// The lines below the subject that start with one of the keys, in any case. An indented one is a quotation.
pub fn trailer_lines<'a>(message: &'a str, keys: &[&str]) -> Vec<TrailerLine<'a>> {
    let mut found = Vec::new();
    for (start, _) in message.match_indices('\n') {
        let rest = &message[start + 1..];
        let line = rest.lines().next().unwrap_or_default().trim_end();
        let has_key = |key: &&&str| line.get(..key.len()).is_some_and(|start| start.eq_ignore_ascii_case(key));
        let target = match keys.iter().find(has_key) {
            Some(key) => target(&rest[key.len()..]),
            None if pattern!(r#"(?i-u)^fixes(?: +:)? +[0-9a-f]{7,64} +\(""#).is_match(line) => {
                Target::Malformed("its colon is missing or misplaced")
            }
            None => continue,
        };
        found.push(TrailerLine { line, target });
    }
    found
}

/// `rest` runs to the end of the message, since a quoted subject may wrap.
fn target(rest: &str) -> Target<'_> {
    let value = rest.lines().next().unwrap_or_default().trim();
    let hash =
        pattern!(r"(?i-u)\A[ \t]*(?:commit:?[ \t]+|https?://[!-~]*/commits?/)?([0-9a-f]{4,64})(?:[ \t\r\n,.:(]|\z)");
    let Some(hash) = hash.captures(rest).and_then(|found| found.get(1)) else {
        let reference =
            pattern!(r"(?i-u)\A(?u-i:[^(\x22])*(?:#[0-9]|https?://|\b[a-z][a-z0-9]*[-:! ][0-9]+\b|\bghsa-)");
        return match value {
            "" if rest.lines().nth(1).is_some_and(|next| next.trim_start().starts_with(['-', '*', '#'])) => {
                Target::Elsewhere
            }
            "" => Target::Malformed("it is empty"),
            _ if reference.is_match(value) || value.bytes().all(|byte| byte.is_ascii_digit()) => Target::Elsewhere,
            _ => Target::Malformed("it starts with neither a hash nor an issue"),
        };
    };
    let sequel = &rest[hash.end()..];
    let quoted = subjects::quoted_at(sequel).map(|quotation| quotation.text);
    let opens_a_quotation = sequel.trim_start_matches([' ', '\t']).starts_with(['(', '"']);
    let is_number = hash.as_str().bytes().all(|byte| byte.is_ascii_digit());
    match quoted {
        None if is_number && hash.len() < 12 => Target::Elsewhere,
        _ if hash.len() < 7 => Target::Malformed("its hash has fewer than 7 digits"),
        None if opens_a_quotation && !pattern!(r"\A[ \t]*\([^()\x22\n]*\)").is_match(sequel) => {
            Target::Malformed("its quotation of the subject is not closed")
        }
        quoted => Target::Commit(hash.as_str(), quoted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailer_names_a_commit_or_an_issue_or_is_malformed() {
        let kind = |value: &str| match trailer_lines(&format!("x\n\nFixes:{value}\n"), &["Fixes:"]).remove(0).target {
            Target::Commit(..) => "commit",
            Target::Elsewhere => "elsewhere",
            Target::Malformed(_) => "malformed",
        };
        for (expected, values) in [
            ("commit", &[" abc1234", " commit ABC1234 (\"Add\n it\")", " https://example.com/o/r/commit/abc1234"][..]),
            (
                "elsewhere",
                &[" #12", " o/r#12", " CVE-2020-1234", " https://example.com/9", " 1234567", " bug 12", " 12"],
            ),
            (
                "malformed",
                &["", " abc12 (\"Add\")", " abc123z (\"Add #12\")", " (\"Add\")", " abc1234 (\"Add", " the parser"],
            ),
        ] {
            values.iter().for_each(|value| assert_eq!(kind(value), expected, "{value}"));
        }
        assert!(trailer_lines("Fixes: the parser\n\n    Fixes: quoted\n", &["Fixes:"]).is_empty());
    }

    #[test]
    fn a_follow_up_is_more_than_a_mention() {
        assert_eq!(followed_up("x\n\nFollow-up to abc1234, like def5678.\n\nFixes: 0123abc"), ["0123abc", "abc1234"]);
    }
}
