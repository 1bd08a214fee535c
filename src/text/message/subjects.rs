//! Reads the subject that one message quotes from another, and compares it with the real one.

use super::lazy_regex::pattern;

/// A quotation is sought within this many bytes after its hash.
const LONGEST_QUOTATION: usize = 600;
/// A part of a subject stands for the whole only from this many letters on, since a shorter one matches by chance.
const SHORTEST_PART: usize = 12;

/// A commit's subject as another message quotes it after the commit's hash.
pub struct QuotedSubject {
    /// The subject, joined into one line.
    pub text: String,
    /// Whether quotation marks or a date show it to be a subject. Bare words in brackets may be a mere remark.
    pub has_marks: bool,
    /// The quotation takes up this many bytes after the hash, with its brackets.
    pub length: usize,
}

/// Returns the quotation with which the text after a hash starts, or `None` when it starts with none.
pub(super) fn quoted_subject_at(after_hash: &str) -> Option<QuotedSubject> {
    /// This group of the pattern holds bare words in brackets.
    const UNMARKED_GROUP: usize = 4;

    if !after_hash.trim_start_matches([':', ',']).trim_start().starts_with(['(', '"', '“']) {
        return None;
    }
    let quotation = pattern!(concat!(
        // A colon or a comma, and one line break, may come first.
        r#"\A[:,]?[ \t]*\r?\n?[ \t]*(?:"#,
        // `("Add it")` or `('Add it', 2020-01-02)`, on up to three lines.
        r#"\([ ]*["“'‘`]([^\n]*|[^\n]*(?:\n[^\n]+){1,2}?)["”'’`](?:, [0-9-]{10})?[ ]*\)"#,
        // `"Add it"`, on up to two lines.
        r#"|["“]([^"”\n]+(?:\n[^"”\n]+)?)["”]"#,
        // Git's own `(Add it, 2020-01-02)`, on up to two lines.
        r#"|\(([^\n]+?(?:\n[^\n]+?)?), [0-9]{4}-[0-9]{2}-[0-9]{2}\)"#,
        // `(Add parse())`: two words or more, at the end of a line.
        r#"|\(((?:[^()\n]|\([^()\n]*\))+ (?:[^()\n]|\([^()\n]*\))+)\)[ \t\r]*(?:\n|\z))"#,
    ));
    let captures = quotation.captures(up_to_end_of_quotation(after_hash))?;
    let subject = captures.iter().skip(1).flatten().next()?;
    let words: Vec<&str> = subject.as_str().split_whitespace().collect();
    if words.is_empty() {
        return None;
    }
    Some(QuotedSubject {
        text: words.join(" "),
        has_marks: captures.get(UNMARKED_GROUP).is_none(),
        length: captures[0].trim_end().len(),
    })
}

/// Cuts the text after the first `")` or its like that closes the subject, and not a bracket that the subject opened.
fn up_to_end_of_quotation(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(LONGEST_QUOTATION)];
    let mut closings = pattern!(r#"["”'’](?:, [0-9-]{10})?\)"#).find_iter(text).map(|closing| closing.end());
    let end = closings.find(|&end| closes_all_brackets(&text[..end])).unwrap_or(text.len());
    &text[..end]
}

fn closes_all_brackets(text: &str) -> bool {
    text.matches('(').count() <= text.matches(')').count()
}

/// Tells whether `quoted` is that subject as people copy one: in any case and punctuation, cut short, or without its
/// prefix or the number of its pull request.
pub fn quotes_subject(quoted: &str, subject: &str) -> bool {
    let quoted: String = letters(quoted).collect();
    let subject: String = letters(subject).collect();
    quoted == subject || is_long_part_of(&quoted, &subject) || is_long_part_of(&subject, &quoted)
}

fn is_long_part_of(part: &str, whole: &str) -> bool {
    part.len() >= SHORTEST_PART && whole.contains(part)
}

/// Tells whether two subjects are the same but for case, punctuation and the number of a pull request.
pub fn is_same_subject(first: &str, second: &str) -> bool {
    letters(first).eq(letters(second))
}

/// Returns a subject's letters and digits in lower case, without the `(#12)` at its end.
fn letters(subject: &str) -> impl Iterator<Item = char> {
    let title = subject.rsplit_once(" (#").map_or(subject, |(title, _)| title);
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_of_a_subject_differ_a_little() {
        let subject = "net: Add the parser of headers (#12)";
        for quoted in ["net: add the parser of headers.", "Add the parser of headers", "net: Add the parser..."] {
            assert!(quotes_subject(quoted, subject), "{quoted}");
        }
        assert!(!quotes_subject("net: Add", subject) && !quotes_subject("net: Add the parser of bodies", subject));
    }
}
