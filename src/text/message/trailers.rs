//! Reads the lines by which a message names the commit that it fixes, such as `Fixes: <hash> ("subject")`.

use super::lazy_regex::pattern;
use super::named_commits::{FEWEST_HASH_DIGITS, NamedCommits};
use super::relation::{UNMISTAKABLE_HASH_DIGITS, starts_with_in_any_case};
use super::subjects::quoted_subject_at;

/// Returns the hashes of the commits that a message blames, reverts or says it follows up.
pub fn followed_up_hashes(message: &str) -> Vec<&str> {
    let follow_up = pattern!(concat!(
        // "Follow-up to", "amends", "fixup for" or "fix for" …
        r"(?i-u)\b(?:follow(?:s|ing)?[ -]?ups?(?:[ \n-](?:fix|to|for|of|on))*|amends?|fix-?up(?: for| of| to)?|fix(?:es)? for",
        // … or "missed in" and its like, …
        r"|(?:missed|forgotten|overlooked|omitted) (?:in|by|from)):?[ \n]+",
        // … and then `abc1234`, `commit abc1234` or the link to a commit.
        r"(?:commit[ \n]+|https?://[!-~]*/commit/)?([0-9a-f]{7,64})\b"
    ));
    let named = NamedCommits::parse(message);
    let mut hashes = [named.culprits, named.reverts].concat();
    if !named.mentions.is_empty() {
        for captures in follow_up.captures_iter(message) {
            let (_, [hash]) = captures.extract();
            hashes.push(hash);
        }
    }
    hashes
}

/// What the text after `Fixes:` refers to.
#[derive(Debug, PartialEq, Eq)]
pub enum TrailerTarget<'a> {
    /// It names a commit. The fields are the hash, and the subject if one is quoted after it.
    Commit(&'a str, Option<String>),
    /// It names an issue or an advisory, which is not ours to check.
    Elsewhere,
    /// It cannot be read. The field says why, in words for the user.
    Malformed(&'static str),
}

/// One line such as `Fixes: …`, and what it refers to.
pub struct TrailerLine<'a> {
    pub line: &'a str,
    pub target: TrailerTarget<'a>,
}

/// Returns the lines below the subject that start with one of the keys, in any case. An indented line is left out,
/// since it is quoted from another message.
pub fn trailer_lines<'a>(message: &'a str, keys: &[&str]) -> Vec<TrailerLine<'a>> {
    let mut trailers = Vec::new();
    for (line_break, _) in message.match_indices('\n') {
        let rest = &message[line_break + 1..];
        let line = rest.lines().next().unwrap_or_default().trim_end();
        if let Some(key) = keys.iter().find(|key| starts_with_in_any_case(line, key)) {
            trailers.push(TrailerLine { line, target: read_target(&rest[key.len()..]) });
        } else if lacks_its_colon(line) {
            trailers.push(TrailerLine { line, target: TrailerTarget::Malformed("its colon is missing or misplaced") });
        }
    }
    trailers
}

/// Tells whether a line starts as `Fixes abc1234 ("` or `Fixes : abc1234 ("` does.
fn lacks_its_colon(line: &str) -> bool {
    pattern!(r#"(?i-u)^fixes(?: +:)? +[0-9a-f]{7,64} +\(""#).is_match(line)
}

/// Reads a trailer's value. `after_key` runs to the end of the message, since a quoted subject may wrap.
fn read_target(after_key: &str) -> TrailerTarget<'_> {
    // The pattern matches ` abc1234`, ` commit abc1234` and the link to a commit. It accepts a hash that is too short,
    // so that we can say so.
    let leading_hash =
        pattern!(r"(?i-u)\A[ \t]*(?:commit:?[ \t]+|https?://[!-~]*/commits?/)?([0-9a-f]{4,64})(?:[ \t\r\n,.:(]|\z)");
    match leading_hash.captures(after_key).and_then(|captures| captures.get(1)) {
        Some(hash) => target_with_hash(hash.as_str(), &after_key[hash.end()..]),
        None => target_without_hash(after_key),
    }
}

fn target_with_hash<'a>(hash: &'a str, after_hash: &str) -> TrailerTarget<'a> {
    let subject = quoted_subject_at(after_hash).map(|quoted| quoted.text);
    if subject.is_none() && is_decimal(hash) && hash.len() < UNMISTAKABLE_HASH_DIGITS {
        TrailerTarget::Elsewhere
    } else if hash.len() < FEWEST_HASH_DIGITS {
        TrailerTarget::Malformed("its hash has fewer than 7 digits")
    } else if subject.is_none() && opens_a_quotation(after_hash) {
        TrailerTarget::Malformed("its quotation of the subject is not closed")
    } else {
        TrailerTarget::Commit(hash, subject)
    }
}

/// Tells whether the text starts with a bracket or a quotation mark, and not with a closed remark such as `(v2.1)`.
fn opens_a_quotation(text: &str) -> bool {
    text.trim_start_matches([' ', '\t']).starts_with(['(', '"'])
        && !pattern!(r"\A[ \t]*\([^()\x22\n]*\)").is_match(text)
}

fn target_without_hash(after_key: &str) -> TrailerTarget<'_> {
    let mut lines = after_key.lines();
    let value = lines.next().unwrap_or_default().trim();
    if value.is_empty() {
        let heads_a_list = lines.next().is_some_and(|next| next.trim_start().starts_with(['-', '*', '#']));
        return if heads_a_list { TrailerTarget::Elsewhere } else { TrailerTarget::Malformed("it is empty") };
    }
    // The pattern finds `#12`, a link, `ABC-12`, `bug 12` or `GHSA-` before any bracket or quotation mark.
    let issue = pattern!(r"(?i-u)\A(?u-i:[^(\x22])*(?:#[0-9]|https?://|\b[a-z][a-z0-9]*[-:! ][0-9]+\b|\bghsa-)");
    if issue.is_match(value) || is_decimal(value) {
        TrailerTarget::Elsewhere
    } else {
        TrailerTarget::Malformed("it starts with neither a hash nor an issue")
    }
}

fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailer_names_a_commit_or_an_issue_or_is_malformed() {
        let kind = |value: &str| match trailer_lines(&format!("x\n\nFixes:{value}\n"), &["Fixes:"]).remove(0).target {
            TrailerTarget::Commit(..) => "commit",
            TrailerTarget::Elsewhere => "elsewhere",
            TrailerTarget::Malformed(_) => "malformed",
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
        assert_eq!(
            followed_up_hashes("x\n\nFollow-up to abc1234, like def5678.\n\nFixes: 0123abc"),
            ["0123abc", "abc1234"]
        );
    }
}
