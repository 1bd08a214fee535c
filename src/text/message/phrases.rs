//! Recognises the turns of phrase by which a message blames or reverts a commit or a pull request.
//!
//! A *name* here is a hash or a number such as `#12`. The words before it are read by [`PrecedingWords`], and those
//! after it by the functions below that type.

use super::faults::{AFTER_A_MAIN_NOUN, AUXILIARIES, speak_of_a_fault};

/// Only this many bytes on each side of a name are read, which bounds the work for each name in a long message.
const BYTES_READ: usize = 300;
/// A denial counts within this many words before the verb, as in "instead of simply reverting".
const REACH_OF_A_DENIAL: usize = 3;
/// So many words after a name can hold its verb and a short object, as in "introduced a null pointer dereference".
const FOLLOWING_WORDS_READ: usize = 6;

/// These words may stand between a phrase and the name that it leads to, as in "caused by the commit abc1234".
const FILLERS: &[&str] = &["commit", "commits", "the", "pr", "mr", "pull", "merge", "request", "gh", ""];

/// The words that lead up to a name, in lower case and with their commas.
pub(super) struct PrecedingWords {
    /// The name's own sentence up to the name, without the fillers and links at its end.
    sentence: Vec<String>,
    /// The sentence before that, or else the subject. It tells what an "it" refers to.
    previous_sentence: Vec<String>,
    /// The name's own line up to the name, with all its punctuation.
    line: String,
}

impl PrecedingWords {
    /// Reads the end of `text`, which is the message up to the name.
    pub fn read(text: &str) -> Self {
        let text = text[text.ceil_char_boundary(text.len().saturating_sub(BYTES_READ))..].to_ascii_lowercase();
        let mut sentence_starts =
            (0..text.len()).rev().filter(|&offset| ends_a_sentence(&text.as_bytes()[offset..])).map(|end| end + 1);
        let start = sentence_starts.next().unwrap_or(0);
        let previous_sentence = sentence_starts
            .map(|earlier_start| split_into_words(&text[earlier_start..start]))
            .find(|words| !words.is_empty())
            .unwrap_or_else(|| split_into_words(&text[..start]));

        let mut sentence = split_into_words(&text[start..]);
        while sentence.last().is_some_and(|word| FILLERS.contains(&word.as_str()) || word.contains("://")) {
            sentence.pop();
        }
        let line = text.rsplit('\n').next().unwrap_or_default().to_owned();
        Self { sentence, previous_sentence, line }
    }

    /// Tells whether the words end in a phrase that can only blame, such as "regression from" or "bisected to".
    pub fn blame_firmly(&self) -> bool {
        match as_strs(&self.sentence)[..] {
            [
                ..,
                "regression" | "regressions" | "regressed" | "breakage",
                "from" | "in" | "since" | "by" | "with" | "of" | "after",
            ]
            | [.., "caused" | "broke" | "broken", "in" | "by" | "with" | "since"]
            | [.., "bisected", "to"]
            | [.., "bisected", "down", "to"]
            | [.., "fix" | "fixes" | "fixed", "regression"]
            | [.., "fix" | "fixes" | "fixed", "a" | "the", "regression"] => true,
            [ref before_verb @ .., "introduced" | "reintroduced" | "re-introduced", "in" | "by" | "with" | "since"] => {
                self.is_a_fault_introduced(before_verb)
            }
            _ => false,
        }
    }

    /// Tells whether the words blame a hash that follows. That takes in weaker phrases such as "the bug in", which
    /// before a number may only cite the report.
    pub fn blame_a_hash(&self) -> bool {
        let is_plain_fault = |word: &str| matches!(word, "bug" | "issue" | "problem" | "leak" | "crash");
        match as_strs(&self.sentence)[..] {
            [.., fault, "added", "in"] if is_plain_fault(fault) || fault == "regression" => true,
            [.., fault, "from" | "in" | "since" | "by" | "with" | "of"] if is_plain_fault(fault) => true,
            _ => self.blame_firmly(),
        }
    }

    /// Tells from the words before "introduced" whether a fault was introduced. Features are introduced too, and
    /// "the flag was introduced in …" only tells history.
    fn is_a_fault_introduced(&self, before_verb: &[&str]) -> bool {
        let auxiliaries = before_verb.iter().rev().take_while(|word| AUXILIARIES.contains(word)).count();
        let mut subject = &before_verb[..before_verb.len() - auxiliaries];
        // "Introduced" is the main verb in "the flag was introduced", but not in "fix the test that was introduced".
        let is_main_verb = auxiliaries > 0 && !matches!(subject.last(), Some(&"that" | &"which"));
        // An opening clause, as in "to avoid a crash, this flag was introduced", is no part of the subject.
        if is_main_verb
            && let Some((_, before_last)) = subject.split_last()
            && let Some(comma) = before_last.iter().rposition(|word| word.ends_with(','))
        {
            subject = &subject[comma + 1..];
        }
        match subject {
            [] | ["this"] => true,
            ["it" | "they" | "that" | "these"] => speak_of_a_fault(&as_strs(&self.previous_sentence)),
            _ if speak_of_a_fault(subject) => true,
            _ => !is_main_verb && subject.iter().any(|word| matches!(*word, "fix" | "fixes")),
        }
    }

    /// Tells whether the words end in the verb "fix", as in "Fix <hash>", "Fixup for <hash>" or "This fixes <hash>".
    pub fn say_fix(&self) -> bool {
        let Some((before_fix, after_fix)) = self.line.rsplit_once("fix") else { return false };
        // The first of these is the rest of the verb itself, such as the "es" of "fixes".
        let ending: Vec<&str> = after_fix
            .split(' ')
            .filter(|word| !word.contains("://"))
            .flat_map(|word| word.split(['-', '`', ':', '!']))
            .filter(|word| !FILLERS.contains(word))
            .collect();
        let before_fix = before_fix.strip_suffix("bug").or(before_fix.strip_suffix("hot")).unwrap_or(before_fix);
        can_precede_a_verb(before_fix)
            && matches!(ending[..], [] | ["es" | "ed" | "ing" | "up" | "for"] | ["es" | "up", "up" | "for"])
    }

    /// Tells whether the words end as "this reverts" does, and not as "instead of reverting" does.
    pub fn say_revert(&self) -> bool {
        let words = as_strs(&self.sentence);
        let Some((&("revert" | "reverts" | "reverting"), before_verb)) = words.split_last() else { return false };
        !before_verb.iter().rev().take(REACH_OF_A_DENIAL).any(|word| is_denial(word))
    }
}

/// Tells whether "fix" is a verb after this start of a line. After most words, as in "the recent fix", it is a noun.
fn can_precede_a_verb(start_of_line: &str) -> bool {
    if !start_of_line.trim_end().ends_with(char::is_alphanumeric) {
        return true;
    }
    let last_word = start_of_line.strip_suffix(' ').and_then(|words| words.rsplit(' ').next());
    matches!(last_word, Some("this" | "it" | "also" | "and" | "which"))
}

fn is_denial(word: &str) -> bool {
    word.ends_with("n't")
        || matches!(word, "not" | "never" | "cannot" | "instead" | "than" | "without" | "could" | "avoid")
}

/// Tells whether the text starts with the punctuation or the empty line that ends a sentence.
fn ends_a_sentence(text: &[u8]) -> bool {
    matches!(
        text,
        [b'.' | b'!' | b'?' | b';', b' ' | b'\n' | b'\r', ..] | [b'\n', b'\n', ..] | [b'\n', b'\r', b'\n', ..]
    )
}

/// Returns the words without the punctuation around them. Commas stay, since they show where a clause ends.
fn split_into_words(text: &str) -> Vec<String> {
    text.split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != ','))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn as_strs(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

/// Tells whether the text after a name blames it, as "… broke the build" and "… introduced a memory leak" do. A subject
/// in brackets may come first.
pub(super) fn following_text_blames(after_name: &str) -> bool {
    let text = after_name[..after_name.floor_char_boundary(BYTES_READ)].to_ascii_lowercase();
    let text = text.trim_start_matches('`');
    if starts_with_blame(text) {
        return true;
    }
    // A subject may hold brackets of its own, so any closing bracket could be its end.
    text.trim_start().starts_with('(')
        && text.match_indices(')').any(|(closing, _)| starts_with_blame(&text[closing + 1..]))
}

fn starts_with_blame(text: &str) -> bool {
    let continues_the_sentence = text.starts_with([' ', '\n']) && text.trim_start().starts_with(char::is_alphabetic);
    if !continues_the_sentence {
        return false;
    }
    let paragraph = text.split("\n\n").next().unwrap_or_default();
    let mut words = split_into_words(paragraph.split(". ").next().unwrap_or_default());
    words.truncate(FOLLOWING_WORDS_READ);
    match as_strs(&words)[..] {
        ["broke", ..] | ["introduced" | "caused", "a" | "an", "bug" | "regression", ..] => true,
        ["introduced" | "caused", "a" | "an", ref object @ ..] => {
            // In "a helper for errors", only "helper" says what was introduced.
            let first_phrase = object.split(|word| AFTER_A_MAIN_NOUN.contains(word)).next().unwrap_or_default();
            speak_of_a_fault(first_phrase)
        }
        _ => false,
    }
}

/// Tells from the text after a name whether the name ends its phrase. In "Fix c0ffee12 parsing" it does not, and is
/// some value instead of a commit.
pub(super) fn ends_the_phrase(after_name: &str) -> bool {
    let line = after_name.lines().next().unwrap_or_default().trim_start_matches('`').trim_start();
    let word = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    word.is_empty() || word == "and" || word == "by" || AFTER_A_MAIN_NOUN.contains(&word)
}

/// Tells from the message up to a reverted hash whether the revert is only one part of a commit that does something
/// else, such as a feature or a squashed branch.
pub(super) fn revert_is_incidental(before_name: &str) -> bool {
    let Some((subject, body)) = before_name.trim_start().split_once('\n') else { return false };
    let subject = subject.to_ascii_lowercase();
    // Conventional Commits announce a feature as `feat:`, `feat(ui):` or `feat!:`.
    if subject.contains(':') && matches!(subject.split([':', '(', '!']).next(), Some("feat" | "feature")) {
        return true;
    }
    let lists_a_squashed_commit =
        |line: &str| line.starts_with("* ") || line.starts_with("Squashed commit of") || line.starts_with("- Revert");
    !subject.contains("revert")
        && (subject.starts_with("squashed commit of") || body.lines().any(lists_a_squashed_commit))
}
