//! Makes a repository's text safe in Markdown.
//!
//! Backslashes would not do, because forges look for `@name` and `#12` after the Markdown has been read. They leave code
//! spans alone, so each word that is more than letters and digits goes into one.

use crate::render::printable;
use crate::text::message::pattern;

/// Returns the text as inline Markdown that has no markup but code spans, and that mentions nobody. What the text
/// itself has in backticks stays code.
pub fn inert(text: &str) -> String {
    let text = printable(text);
    let mut markdown = String::new();
    let mut rest = text.trim();
    while let Some(found) = pattern!(r"`` (.+?) ``|`([^`]+)`").captures(rest) {
        let whole = found.get_match();
        let code = found.get(1).or(found.get(2)).expect("one of the two groups matched");
        push_prose(&mut markdown, &rest[..whole.start()]);
        push_code(&mut markdown, code.as_str());
        rest = &rest[whole.end()..];
    }
    push_prose(&mut markdown, rest);
    markdown
}

/// Returns the whole text as one code span.
pub fn code(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn push_prose(markdown: &mut String, prose: &str) {
    for word in prose.split_inclusive(char::is_whitespace) {
        let after_opening = word.trim_start_matches(['(', '"']);
        let core =
            after_opening.trim_end_matches(|letter: char| letter.is_whitespace() || ".,;:?!)\"".contains(letter));
        markdown.push_str(&word[..word.len() - after_opening.len()]);
        if is_plain(core) {
            markdown.push_str(core);
        } else {
            push_code(markdown, core);
        }
        markdown.push_str(&after_opening[core.len()..]);
    }
}

/// Tells whether no forge gives the word a meaning. A hyphen before a digit makes a reference, as in `GH-12`.
fn is_plain(word: &str) -> bool {
    let is_letters = |part: &str| part.chars().all(|letter| letter.is_alphanumeric() || "'…".contains(letter));
    let mut parts = word.split('-');
    let starts_plainly = parts.next().is_some_and(is_letters) && !word.starts_with('-');
    let is_date = pattern!(r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\z").is_match(word);
    is_date || (starts_plainly && parts.all(|part| part.starts_with(char::is_alphabetic) && is_letters(part)))
}

fn push_code(markdown: &mut String, text: &str) {
    // Two fences that touch would be read as one longer fence.
    if markdown.ends_with('`') {
        markdown.push(' ');
    }
    markdown.push_str(&code(text));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_stay_outside_code() {
        for (text, markdown) in [
            ("Re-indent the fix's line, twice", "Re-indent the fix's line, twice"),
            ("Thank @ann (#12), see GH-3 and !4.", "Thank `@ann` (`#12`), see `GH-3` and `!4`."),
            ("<b>x</b> [a](b) :tada: www.example.com", "`<b>x</b>` `[a](b`) `:tada`: `www.example.com`"),
            ("added `a @b`, and `` c`d ``", "added `a @b`, and `` c`d ``"),
            ("`a`@b `@c", "`a` `@b` `` `@c ``"),
            ("a\n# b", "`a^J#` b"),
        ] {
            assert_eq!(inert(text), markdown);
        }
    }
}
