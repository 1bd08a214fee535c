//! Fits text into the columns of a terminal, without breaking a word. Colour codes take no room, and wide characters
//! take two columns.

pub use console::measure_text_width as columns;

use super::writing::put;

/// Appends a line, broken at spaces into as many lines as it needs. The later ones start at the column `hang`. A word
/// that is too long for any line is left whole.
pub fn write_wrapped(out: &mut String, line: &str, width: usize, hang: usize) {
    let mut current = String::new();
    for word in line.split_inclusive(' ') {
        let overflows = columns(&current) + columns(word.trim_end()) > width;
        if overflows && word != " " && columns(&current) > hang {
            put!(out, "{}", current.trim_end());
            current = " ".repeat(hang);
        }
        current += word;
    }
    put!(out, "{current}");
}

/// Returns as many of the first words as fit, with an ellipsis in place of the others.
pub fn shortened(text: &str, width: usize) -> String {
    if columns(text) <= width {
        return text.to_owned();
    }
    let mut kept = String::new();
    for word in text.split_inclusive(' ') {
        if columns(&kept) + columns(word.trim_end()) >= width {
            break;
        }
        kept += word;
    }
    format!("{}…", kept.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(line: &str, width: usize) -> String {
        let mut out = String::new();
        write_wrapped(&mut out, line, width, 2);
        out
    }

    #[test]
    fn lines_break_between_words_only() {
        assert_eq!(wrapped("one two three  unbreakable", 7), "one two\n  three\n  unbreakable\n");
        assert_eq!(wrapped("\x1b[33mone\x1b[0m two", 7), "\x1b[33mone\x1b[0m two\n");
        assert_eq!(wrapped("日本語 two", 7), "日本語\n  two\n");
    }

    #[test]
    fn a_shortened_text_ends_after_a_word() {
        assert_eq!(
            [13, 12, 7, 2].map(|width| shortened("one two three", width)),
            ["one two three", "one two…", "one…", "…"]
        );
    }
}
