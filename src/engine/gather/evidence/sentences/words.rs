//! The sentence about words that a commit's subject shares with the fix.

use super::names::{is_reserved, is_word_letter};
use super::quote::quoted;
use super::writer::SentenceWriter;
use crate::engine::gather::fix::looks_like_code;

/// A plain word tells a reader something from this length on.
const TELLING_WORD_BYTES: usize = 6;
/// A word that both the fix's message and its code have may be this short.
const TELLING_REPEATED_BYTES: usize = 4;
/// A word that is spelt like code may be this short.
const TELLING_CODE_BYTES: usize = 3;
/// A shorter plain word is too common to be the only one shared, unless both the message and the code have it.
const TELLING_ALONE_BYTES: usize = 8;
/// The sentence quotes at most this many words.
const MAX_WORDS: usize = 3;

/// A few thousand messages can make these words look rare, though they say nothing about a subject.
#[rustfmt::skip]
const VAGUE_WORDS: &[&str] = &[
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

impl SentenceWriter<'_> {
    /// Says which of these words of the commit's subject the fix's message or diff has. Stems match more than a reader
    /// would accept, so each word must stand in the fix as it is.
    pub fn shared_words(&self, words: &[String]) -> Option<String> {
        let prose = self.fix.subject.message().split_whitespace().filter(|word| !word.contains("://"));
        let message_words: Vec<&str> = prose.flat_map(|word| word.split(|letter| !is_word_letter(letter))).collect();
        let mut in_message = Vec::new();
        let mut in_diff = Vec::new();
        let mut tell_alone = Vec::new();
        for word in words.iter().filter(|word| !says_nothing(word)) {
            let is_in_message = message_words.iter().any(|other| other.eq_ignore_ascii_case(word));
            let is_in_diff =
                self.profile.names.iter().any(|name| name.on_changed_line && name.text.eq_ignore_ascii_case(word));
            let is_telling = word.len() >= TELLING_WORD_BYTES
                || (word.len() >= TELLING_CODE_BYTES && looks_like_code(word))
                || (word.len() >= TELLING_REPEATED_BYTES && is_in_message && is_in_diff);
            if word.len() >= TELLING_ALONE_BYTES
                || (is_telling && looks_like_code(word))
                || (is_in_message && is_in_diff)
            {
                tell_alone.push(quoted(word));
            }
            if is_telling && is_in_message {
                in_message.push(quoted(word));
            }
            if is_telling && is_in_diff {
                in_diff.push(quoted(word));
            }
        }
        let (mut shared, part) =
            if in_diff.len() > in_message.len() { (in_diff, "diff") } else { (in_message, "message") };
        shared.truncate(MAX_WORDS);
        let says_enough = shared.len() > 1 || shared.first().is_some_and(|only| tell_alone.contains(only));
        says_enough.then(|| format!("its subject shares {} with the fix's {part}", shared.join(", ")))
    }
}

/// Tells whether a word is a number, a keyword or too vague to connect two commits.
fn says_nothing(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
        || is_reserved(word.as_bytes())
        || VAGUE_WORDS.iter().any(|vague| vague.eq_ignore_ascii_case(word))
}
