//! Reads the free text that a model or its server wrote.

use serde_json::Value;

use super::tools::clipped;

/// A report, or a later turn, repeats this many characters of what a model or its server wrote.
pub const REPEATED_CHARACTERS: usize = 400;
/// So many opening braces are tried as the start of an answer, which bounds the work on a reply full of code.
const BRACES_TRIED: usize = 20;
/// A quotation of fewer bytes than this is found in any code, and proves nothing.
const SHORTEST_QUOTATION: usize = 4;

/// Returns the first JSON object in a text, or `None` when there is none. Models wrap JSON in prose and code fences.
pub fn first_json_object(text: &str) -> Option<Value> {
    text.match_indices('{').take(BRACES_TRIED).find_map(|(start, _)| {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
        values.next()?.ok()
    })
}

/// Tells whether a quotation is in a text, apart from whitespace and a diff's `+` and `-` markers.
pub fn is_quoted_from(quotation: &str, text: &str) -> bool {
    let quotation = without_layout(quotation);
    quotation.len() >= SHORTEST_QUOTATION && without_layout(text).contains(&quotation)
}

fn without_layout(text: &str) -> String {
    text.lines().flat_map(|line| line.trim_start().trim_start_matches(['+', '-']).split_whitespace()).collect()
}

/// Returns the start of a text on one line, for a report.
pub fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    clipped(&words.join(" "), REPEATED_CHARACTERS)
}
