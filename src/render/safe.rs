//! Text from a repository stays text.

use std::borrow::Cow;

use crate::data::Path;

/// Control characters, and the marks that reorder what a terminal shows.
pub fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// One line that cannot move the cursor, change colours or pose as another line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let escape = |c: char| match c {
        c if !is_unsafe(c) => c.to_string(),
        '\0'..='\x7f' => format!("^{}", char::from(c as u8 ^ 0x40)),
        c => format!("<U+{:04X}>", u32::from(c)),
    };
    text.chars().map(escape).collect()
}

/// A line of a file, without its ending.
pub fn source_line(bytes: &[u8]) -> String {
    const WIDEST: usize = 1000;
    let bytes = bytes.strip_suffix(b"\n").map_or(bytes, |line| line.strip_suffix(b"\r").unwrap_or(line));
    let more = if bytes.len() > WIDEST { "…" } else { "" };
    format!("{}{more}", printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(WIDEST)])))
}

/// A path as git quotes it. With `ascii_only`, as under `core.quotePath`.
pub fn quoted_path(prefix: &str, path: &Path, ascii_only: bool) -> String {
    let mut shown = String::from(prefix);
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    for chunk in path.bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' | '\n' | '\t' | '\r' => shown.extend(c.escape_default()),
                c if is_unsafe(c) || (ascii_only && !c.is_ascii()) => shown += &octal(c.to_string().as_bytes()),
                c => shown.push(c),
            }
        }
        shown += &octal(chunk.invalid());
    }
    if shown.contains('\\') { format!("\"{shown}\"") } else { shown }
}

/// JSON leaves DEL, the C1 controls and the reordering marks unescaped; a terminal would obey them.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).expect("our wire types serialize");
    if !json.contains(is_unsafe) {
        return json;
    }
    json.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é\t"), "a^[[2J^J<U+009B><U+202E>é\t");
        assert_eq!(json(&"\u{9b}\x7f\x1b"), r#""\u009b\u007f\u001b""#);
    }

    #[test]
    fn paths_are_quoted_as_git_quotes_them() {
        assert_eq!(quoted_path("", &Path::new("a b/é"), false), "a b/é");
        assert_eq!(quoted_path("a/", &Path::new("é"), true), r#""a/\303\251""#);
        assert_eq!(quoted_path("", &Path::new(b"\"\n\xff"), false), r#""\"\n\377""#);
    }
}
