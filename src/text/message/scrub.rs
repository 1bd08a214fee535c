//! Takes out of a message whatever could name its culprit, so that an evaluation cannot read the answer there.

use regex::{Captures, Regex};

use super::lazy_regex::pattern;
use super::named_commits::NamedCommits;
use super::relation::mixes_digits_and_letters;
use crate::data::Id;

/// A word that starts with this many digits of a culprit's hash is taken for that hash.
const CULPRIT_HASH_DIGITS: usize = 6;
/// A culprit's hash first becomes this one, which mixes digits and letters. It is then removed as any other hash is,
/// with the subject quoted after it, even if the real one was too short or all digits.
const STAND_IN_HASH: &str = "0abcdef";
/// Names that start so look like tickets, but say what the bug is about, so they stay.
const KEPT_KEYS: [&str; 3] = ["CVE", "UTF", "SHA"];

/// Returns the message without its links, its hashes and the subjects quoted after them, its trailers and its ticket
/// ids. The subjects of `culprits`, each of which is an id with its subject, are taken out wherever they stand.
pub fn scrub(message: &str, culprits: &[(Id, String)]) -> String {
    let mut text = without_links(&without_reverted_subject(message));
    for (id, subject) in culprits {
        text = without_culprit(text, id, subject);
    }
    let text = without_hashes(&text);
    let text = without_trailers(&text);
    let text = without_tickets(&text);
    format!("{}\n", text.trim())
}

fn without_reverted_subject(message: &str) -> String {
    match NamedCommits::parse(message).reverted_subject {
        Some(subject) => message.replacen(subject, "", 1),
        None => message.to_owned(),
    }
}

fn without_links(text: &str) -> String {
    pattern!(r"https?://\S+").replace_all(text, "").into_owned()
}

fn without_culprit(text: String, id: &Id, subject: &str) -> String {
    let hash_pattern = format!(r"(?i-u)\b{}[0-9a-f]*", id.to_hex_with_len(CULPRIT_HASH_DIGITS));
    let text = replace_matches(text, &hash_pattern, STAND_IN_HASH);
    let words: Vec<String> = subject.split_whitespace().map(regex::escape).collect();
    // A subject of one word would take that word out of ordinary sentences too.
    if words.len() <= 1 {
        return text;
    }
    replace_matches(text, &format!("(?i){}", words.join(r"\s+")), "")
}

/// Replaces every match of a pattern, or nothing if the pattern is too large to compile.
fn replace_matches(text: String, pattern_source: &str, replacement: &str) -> String {
    match Regex::new(pattern_source) {
        Ok(regex) => regex.replace_all(&text, replacement).into_owned(),
        Err(_) => text,
    }
}

fn without_hashes(text: &str) -> String {
    let cited_commit = pattern!(concat!(
        r#"(?-u:\b)([0-9a-fA-F]{7,64})(?-u:\b)"#,
        // A subject may follow the hash, as `("Add it")`, `(Add parse())` or `"Add it"`.
        r#"(?:\s*\(\s*["'“](?s:.*?)["'”]\s*\)|\s*\((?:[^()]|\([^()]*\))*\)|\s*["“][^"”]*["”])?"#
    ));
    let unless_a_hash = |captures: &Captures<'_>| {
        if mixes_digits_and_letters(&captures[1]) { String::new() } else { captures[0].to_owned() }
    };
    cited_commit.replace_all(text, unless_a_hash).into_owned()
}

fn without_trailers(text: &str) -> String {
    let (subject, body) = text.split_once('\n').unwrap_or((text, ""));
    // The pattern matches whole lines such as `Fixes: …`, `Link: …` and `Reported-by: …`.
    let trailer = pattern!(r"(?im)^[ \t]*(?:fixes|cc|link|closes|refs?|change-id|[a-z-]+-(?:by|at|to|with|of)):.*$");
    format!("{subject}\n{}", trailer.replace_all(body, ""))
}

fn without_tickets(text: &str) -> String {
    // The pattern matches `#12` and `ABC-12`.
    let ticket = pattern!(r"#[0-9]+|(?-u:\b)[A-Z]{3,}-[0-9]+(?-u:\b)");
    let unless_a_ticket = |captures: &Captures<'_>| {
        let name = &captures[0];
        if KEPT_KEYS.iter().any(|key| name.starts_with(key)) { name.to_owned() } else { String::new() }
    };
    ticket.replace_all(text, unless_a_ticket).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_names_the_culprit_survives() {
        let id = Id::from_hex(b"1234567890123456789012345678901234567890").unwrap();
        let message = "Mend it (#12, ABC-9)\n\nSince 1234567 (\"Add the\nparser\") and 0badcafe (x (y)), add THE parser\nfails: https://a.example/1\n\nFixes: 123456789012\nTested-by: A\n";
        let left = scrub(message, &[(id, "Add the parser".into())]);
        assert_eq!(left.split_whitespace().collect::<Vec<_>>().join(" "), "Mend it (, ) Since and , fails:");
    }
}
