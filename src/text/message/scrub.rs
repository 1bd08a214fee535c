//! Taking out of a message whatever could name its culprit.

use super::{Claims, pattern};
use crate::data::Id;

/// Takes out links, hashes with the subjects quoted after them, the culprits' own subjects, trailers and ticket ids.
pub fn scrub(message: &str, culprits: &[(Id, String)]) -> String {
    let reverted = Claims::parse(message).reverted_subject.filter(|subject| !subject.is_empty());
    let message = &reverted.map_or(message.to_owned(), |subject| message.replacen(subject, "", 1));
    let mut text = pattern!(r"https?://\S+").replace_all(message, "").into_owned();
    for (id, subject) in culprits {
        let words: Vec<String> = subject.split_whitespace().map(regex::escape).collect();
        let spellings = [
            Some((format!(r"(?i-u)\b{}[0-9a-f]*", id.to_hex_with_len(6)), "0abcdef")),
            (words.len() > 1).then(|| (format!("(?i){}", words.join(r"\s+")), "")),
        ];
        for (source, replacement) in spellings.into_iter().flatten() {
            if let Ok(spelling) = regex::Regex::new(&source) {
                text = spelling.replace_all(&text, replacement).into_owned();
            }
        }
    }
    let cited = pattern!(
        r#"(?-u:\b)([0-9a-fA-F]{7,64})(?-u:\b)(?:\s*\(\s*["'“](?s:.*?)["'”]\s*\)|\s*\((?:[^()]|\([^()]*\))*\)|\s*["“][^"”]*["”])?"#
    );
    let text = cited.replace_all(&text, |found: &regex::Captures<'_>| {
        let is_hash =
            found[1].contains(|c: char| c.is_ascii_digit()) && found[1].contains(|c: char| c.is_ascii_alphabetic());
        if is_hash { String::new() } else { found[0].to_owned() }
    });
    let (subject, body) = text.split_once('\n').unwrap_or((&text, ""));
    let trailer = pattern!(r"(?im)^[ \t]*(?:fixes|cc|link|closes|refs?|change-id|[a-z-]+-(?:by|at|to|with|of)):.*$");
    let text = format!("{subject}\n{}", trailer.replace_all(body, ""));
    let text =
        pattern!(r"#[0-9]+|(?-u:\b)[A-Z]{3,}-[0-9]+(?-u:\b)").replace_all(&text, |found: &regex::Captures<'_>| {
            if ["CVE", "UTF", "SHA"].iter().any(|standard| found[0].starts_with(standard)) {
                found[0].to_owned()
            } else {
                String::new()
            }
        });
    format!("{}\n", text.trim())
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
