//! Escapes text from a repository, so that a terminal shows it and never obeys it.

use std::borrow::Cow;

use crate::data::Path;

/// A line of source is cut after this many bytes, since a minified file can be one enormous line.
const LONGEST_SOURCE_LINE: usize = 1000;
/// Flipping this bit turns an ASCII control character into the letter of its caret form, so a newline becomes `^J`.
const CARET_BIT: u8 = 0x40;

/// Says what quoting a path does to characters outside ASCII.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NonAscii {
    Keep,
    /// They become octal escapes, as under `core.quotePath`.
    Escape,
}

/// Tells whether a character is a control other than tab, or a mark that reorders or breaks what a terminal shows.
pub fn is_unsafe(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Returns the text as one line that cannot move the cursor, change colours or pose as another line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if !is_unsafe(character) {
            escaped.push(character);
        } else if character.is_ascii() {
            escaped.extend(['^', char::from(character as u8 ^ CARET_BIT)]);
        } else {
            escaped += &format!("<U+{:04X}>", u32::from(character));
        }
    }
    Cow::Owned(escaped)
}

/// Returns a line of a file as printable text, without its line ending, and cut short if it is very long.
pub fn source_line(bytes: &[u8]) -> String {
    let line = bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(bytes);
    let shown = &line[..line.len().min(LONGEST_SOURCE_LINE)];
    let ellipsis = if shown.len() < line.len() { "…" } else { "" };
    format!("{}{ellipsis}", printable(&String::from_utf8_lossy(shown)))
}

/// Returns the path after its prefix, escaped as git escapes it. If anything was escaped, the whole is put in quotes.
pub fn quoted_path(prefix: &str, path: &Path, non_ascii: NonAscii) -> String {
    let mut shown = String::from(prefix);
    for chunk in path.bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            if matches!(character, '"' | '\\' | '\n' | '\t' | '\r') {
                shown.extend(character.escape_default());
            } else if is_unsafe(character) || (non_ascii == NonAscii::Escape && !character.is_ascii()) {
                shown += &octal_escapes(character.to_string().as_bytes());
            } else {
                shown.push(character);
            }
        }
        shown += &octal_escapes(chunk.invalid());
    }
    if shown.contains('\\') { format!("\"{shown}\"") } else { shown }
}

fn octal_escapes(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:03o}")).collect()
}

/// Returns the value as one line of JSON, with no newline at its end. JSON itself allows DEL, the C1 controls and the
/// reordering marks in a string, but a terminal would obey them, so they are escaped too.
pub fn json_line(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).expect("our output types serialize");
    if !json.contains(is_unsafe) {
        return json;
    }
    let mut escaped = String::new();
    for character in json.chars() {
        if is_unsafe(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Puts a word in single quotes, unless a shell would take it as it is.
pub fn shell_quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,+=".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é\t"), "a^[[2J^J<U+009B><U+202E>é\t");
        assert_eq!(json_line(&"\u{9b}\x7f\x1b"), r#""\u009b\u007f\u001b""#);
    }

    #[test]
    fn paths_are_quoted_as_git_quotes_them() {
        assert_eq!(quoted_path("", &Path::new("a b/é"), NonAscii::Keep), "a b/é");
        assert_eq!(quoted_path("a/", &Path::new("é"), NonAscii::Escape), r#""a/\303\251""#);
        assert_eq!(quoted_path("", &Path::new(b"\"\n\xff"), NonAscii::Keep), r#""\"\n\377""#);
    }
}
