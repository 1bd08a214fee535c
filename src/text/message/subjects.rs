//! Subjects as other messages quote them.

use super::pattern;

#[deprecated(note = "rename: QuotedSubject")]
pub struct Quotation {
    /// On one line.
    pub text: String,
    /// Without quotation marks, words in brackets may be a mere remark.
    pub has_marks: bool,
}

/// The quotation with which `sequel` starts: `("subject")`, `"subject"`, or git's `(subject, date)`.
pub(super) fn quoted_at(sequel: &str) -> Option<Quotation> {
    if !sequel.trim_start_matches([':', ',']).trim_start().starts_with(['(', '"', '“']) {
        return None;
    }
    let quotation = pattern!(concat!(
        r#"\A[:,]?[ \t]*\r?\n?[ \t]*(?:"#,
        r#"\([ ]*["“'‘`]([^\n]*|[^\n]*(?:\n[^\n]+){1,2}?)["”'’`](?:, [0-9-]{10})?[ ]*\)"#,
        r#"|["“]([^"”\n]+(?:\n[^"”\n]+)?)["”]"#,
        r#"|\(([^\n]+?(?:\n[^\n]+?)?), [0-9]{4}-[0-9]{2}-[0-9]{2}\)"#,
        r#"|\(((?:[^()\n]|\([^()\n]*\))+ (?:[^()\n]|\([^()\n]*\))+)\)[ \t\r]*(?:\n|\z))"#,
    ));
    // The first closing quotation mark with a bracket after it ends the subject, unless the subject opened one too.
    let end = sequel.match_indices("\")").map(|(at, _)| at + 2).find(|&end| is_balanced(&sequel[..end]));
    let found = quotation.captures(&sequel[..sequel.floor_char_boundary(end.unwrap_or(usize::MAX).min(600))])?;
    let words: Vec<&str> = found.iter().skip(1).flatten().next()?.as_str().split_whitespace().collect();
    let has_marks = found.get(4).is_none();
    (!words.is_empty()).then(|| Quotation { text: words.join(" "), has_marks })
}

fn is_balanced(text: &str) -> bool {
    text.matches('(').count() <= text.matches(')').count()
}

/// Whether `quoted` is that subject as people copy one: in any case and punctuation, cut short, or without its prefix
/// or the number of its pull request.
pub fn quotes_subject(quoted: &str, subject: &str) -> bool {
    const LEAST_PART: usize = 12;
    let (quoted, subject): (String, String) = (letters(quoted).collect(), letters(subject).collect());
    let (shorter, longer) = if quoted.len() < subject.len() { (&quoted, &subject) } else { (&subject, &quoted) };
    quoted == subject || (shorter.len() >= LEAST_PART && longer.contains(shorter.as_str()))
}

/// The same but for case, punctuation and the number of a pull request.
pub fn is_same_subject(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(subject: &str) -> impl Iterator<Item = char> {
    let title = subject.rsplit_once(" (#").map_or(subject, |(title, _)| title);
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::super::Claims;
    use super::*;

    #[test]
    fn a_subject_in_each_kind_of_quotation() {
        for (quotation, subject) in [
            (r#"("Add the parser")"#, "Add the parser"),
            ("(\"Add the\n parser\")", "Add the parser"),
            ("(“Add the parser”)", "Add the parser"),
            ("('Add the parser')", "Add the parser"),
            (r#""Add the parser""#, "Add the parser"),
            ("(Add the parser, 2020-01-02)", "Add the parser"),
            ("(Add parse())", "Add parse()"),
            (r#"("Revert "Add it"") and def5678 ("More")"#, r#"Revert "Add it""#),
            (r#"("Call f("x") once")"#, r#"Call f("x") once"#),
        ] {
            let message = format!("x\n\nFixes: abc1234 {quotation}\nFixes: 0123abc (\"Another\")\n");
            assert_eq!(Claims::parse(&message).quotation("abc1234").unwrap().text, subject, "{quotation}");
        }
        for sequel in ["", " (v2.1)", "\n\n\"Far below\""] {
            assert!(Claims::parse(&format!("x\n\nFixes: abc1234{sequel}")).quotation("abc1234").is_none());
        }
    }

    #[test]
    fn copies_of_a_subject_differ_a_little() {
        let subject = "net: Add the parser of headers (#12)";
        for quoted in ["net: add the parser of headers.", "Add the parser of headers", "net: Add the parser..."] {
            assert!(quotes_subject(quoted, subject), "{quoted}");
        }
        assert!(!quotes_subject("net: Add", subject) && !quotes_subject("net: Add the parser of bodies", subject));
    }
}
