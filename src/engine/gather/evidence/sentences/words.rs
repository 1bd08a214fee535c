//! The sentence about words that a commit's subject shares with the fix.

use super::Witness;
use super::names::is_reserved;
use super::quote::quoted;
use crate::engine::gather::case::looks_like_code;

/// A shorter plain word tells something only when both the fix's message and its code have it.
const TELLING_LETTERS: usize = 6;
const MOST_WORDS: usize = 3;

/// Words that a few thousand messages can make look rare, though they say nothing of a subject.
#[rustfmt::skip]
const EMPTY: &[&str] = &[
    "about", "across", "actually", "adding", "after", "again", "against", "allow", "already", "always", "another", "around",
    "available", "avoid", "because", "before", "behind", "being", "better", "between", "broken", "called", "calling",
    "cannot", "change", "changed", "changes", "changing", "check", "cleanup", "common", "correct", "correctly", "create",
    "current", "data", "default", "different", "directly", "docs", "during", "either", "enable", "enough", "every",
    "existing", "file", "files", "first", "function", "functions", "further", "handle", "handling", "implement", "improve",
    "initial", "inside", "instead", "into", "introduce", "itself", "longer", "making", "method", "missing", "more",
    "multiple", "name", "needed", "only", "other", "others", "outside", "over", "possible", "prevent", "proper", "properly",
    "provide", "rather", "really", "refactor", "related", "remove", "removed", "rename", "replace", "return", "revert",
    "same", "second", "separate", "several", "simple", "simplify", "single", "some", "specific", "support", "test", "tests",
    "than", "their", "then", "there", "these", "things", "through", "under", "unless", "unused", "update", "using", "value",
    "values", "various", "whether", "while", "within", "without",
];

impl Witness<'_> {
    /// Stems match more than a reader would accept, so each word must stand in the fix as it is.
    pub(super) fn shared_words(&self, words: &[String]) -> Option<String> {
        let prose = self.case.subject.message().split_whitespace().filter(|word| !word.contains("://"));
        let message: Vec<&str> =
            prose.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let changed = || self.profile.names.iter().filter(|name| name.on_changed_line);
        let (mut in_message, mut in_code) = (Vec::new(), Vec::new());
        for word in words {
            let is_same = |other: &str| other.eq_ignore_ascii_case(word);
            let is_said = message.iter().any(|other| is_same(other));
            let is_coded = changed().any(|name| is_same(&name.text));
            let is_telling = word.len() >= TELLING_LETTERS
                || (word.len() > 2 && looks_like_code(word))
                || (word.len() > 3 && is_said && is_coded);
            let is_number = word.starts_with(|c: char| c.is_ascii_digit());
            if is_telling && !is_number && !is_reserved(word.as_bytes()) && !EMPTY.iter().any(|empty| is_same(empty)) {
                in_message.extend(is_said.then(|| quoted(word)));
                in_code.extend(is_coded.then(|| quoted(word)));
            }
        }
        let (mut shared, part) =
            if in_code.len() > in_message.len() { (in_code, "diff") } else { (in_message, "message") };
        shared.truncate(MOST_WORDS);
        (!shared.is_empty()).then(|| format!("its subject shares {} with the fix's {part}", shared.join(", ")))
    }
}
