//! Splits a message into the words that the classifier knows, with their stems and topics.
//!
//! This is not the stemmer of `text::message`, on purpose: the classifier's weights are stored under these stems, and
//! it needs the small words and the word "fix", which that one drops.

use std::ops::Range;

/// A word of any other length, in bytes, is an initial or some kind of identifier.
const WORD_BYTES: Range<usize> = 2..30;
/// A shorter word explains nothing to a reader, unless it has a topic.
const TELLING_BYTES: usize = 4;
/// An ending is taken off a word only if this many bytes are left.
const MIN_STEM_BYTES: usize = 3;
const APOSTROPHES: [char; 2] = ['\'', '’'];

/// These stems have weights too, but explain nothing to a reader.
const FILLER_STEMS: [&str; 13] =
    ["with", "from", "that", "thi", "into", "being", "wer", "hav", "been", "than", "thes", "ther", "which"];

/// What a word is about. A word that is too rare to have a weight of its own borrows that of its topic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordTopic {
    Repair,
    Failure,
    Wrongness,
    Complaint,
    Prevention,
    Circumstance,
    Novelty,
    Tidying,
    Speed,
    Polish,
    Housekeeping,
}

impl WordTopic {
    /// Returns the topic of a word's stem, or `None` for a stem that is on no list.
    #[rustfmt::skip]
    fn of(stem: &str) -> Option<Self> {
        Some(match stem {
            "fix" | "bug" | "bugfix" | "hotfix" | "regression" | "regress" | "repair" | "workaround" | "unbreak" | "bisect" => Self::Repair,
            "crash" | "leak" | "memleak" | "overflow" | "underflow" | "overrun" | "overread" | "segfault" | "segv" | "sigsegv"
            | "segmentation" | "deadlock" | "rac" | "racy" | "panic" | "hang" | "stuck" | "freez" | "corrupt" | "corruption"
            | "uninitializ" | "uninitialis" | "dereferenc" | "deref" | "npe" | "nullpointerexception" | "oob" | "uaf" | "oop"
            | "infinit" | "endless" | "dangl" | "null" | "nil" | "undefin" | "bound" | "stall" | "lockup" | "truncat"
            | "truncation" | "vulnerability" | "typeerror" | "keyerror" | "attributeerror" | "freed" | "fail" | "hung" => Self::Failure,
            "wrong" | "wrongly" | "incorrect" | "incorrectly" | "correct" | "correctly" | "proper" | "properly" | "improper"
            | "improperly" | "brok" | "broken" | "invalid" | "miss" | "bad" | "bogu" | "erroneou" | "erroneously" | "mistak"
            | "mistakenly" | "accidental" | "accidentally" | "inadvertently" | "unexpect" | "unexpectedly" | "spuriou" | "stal"
            | "forgot" | "forgotten" | "mismatch" | "malform" | "lost" | "twic" | "prematur" | "prematurely" | "unintend"
            | "silently" | "buggy" | "faulty" => Self::Wrongness,
            "not" | "doesnt" | "isnt" | "arent" | "wasnt" | "didnt" | "wont" | "cant" | "cannot" | "couldnt" | "unabl"
            | "inconsistent" | "inconsistency" | "mislead" | "caus" => Self::Complaint,
            "avoid" | "prevent" | "ensur" | "guard" | "dont" | "never" | "protect" | "respect" | "honor" | "honour" | "preserv"
            | "restor" | "reject" | "tolerat" | "sanitiz" | "escap" | "clamp" | "handl" | "skip" | "ignor" => Self::Prevention,
            "when" | "if" | "after" | "befor" | "whil" | "dur" | "even" | "unless" | "empty" | "only" | "otherwis" => Self::Circumstance,
            "add" | "support" | "implement" | "impl" | "implementation" | "introduc" | "new" | "featur" | "expos" | "provid" | "option" | "initial"
            | "extend" | "configurabl" | "experimental" | "ability" | "enabl" => Self::Novelty,
            "refactor" | "renam" | "cleanup" | "simplify" | "mov" | "extract" | "unus" | "tidy" | "reorganiz" | "split"
            | "consolidat" | "deprecat" | "migrat" | "convert" | "unify" | "dead" | "redundant" | "obsolet" | "helper"
            | "factor" | "rework" | "rewrit" | "bump" | "upgrad" | "prepar" | "preparation" | "moderniz" | "readability" => Self::Tidying,
            "optimiz" | "optimis" | "optimization" | "speed" | "faster" | "performanc" | "perf" | "benchmark" | "overhead" => Self::Speed,
            "improv" | "improvement" | "better" | "nicer" | "clearer" | "cleaner" | "simpler" | "tighter" | "tweak" | "polish"
            | "enhanc" | "enhancement" | "refin" | "clarify" | "slightly" | "minor" | "unnecessary" | "unneed" | "needless" => Self::Polish,
            "doc" | "documentation" | "docstr" | "docstring" | "javadoc" | "readm" | "changelog" | "exampl" | "demo" | "test" | "flaky"
            | "coverag" | "ci" | "lint" | "linter" | "mypy" | "pyright" | "ruff" | "pylint" | "clippy" | "rubocop" | "checkstyl"
            | "findbug" | "spotbug" | "pmd" | "sonar" | "copyright" | "licens" | "annotation" | "typo" | "cosmetic" => Self::Housekeeping,
            _ => return None,
        })
    }

    /// Returns the name under which the topic's weight is stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Repair => "a repair",
            Self::Failure => "a failure",
            Self::Wrongness => "something wrong",
            Self::Complaint => "a complaint",
            Self::Prevention => "a precaution",
            Self::Circumstance => "a special case",
            Self::Novelty => "something new",
            Self::Tidying => "tidying",
            Self::Speed => "speed",
            Self::Polish => "polish",
            Self::Housekeeping => "housekeeping",
        }
    }
}

/// One word of a commit's message.
pub struct MessageWord<'a> {
    pub spelling: &'a str,
    pub stem: String,
}

impl MessageWord<'_> {
    pub fn topic(&self) -> Option<WordTopic> {
        let names_an_error = |ending| self.spelling.strip_suffix(ending).is_some_and(|start| !start.is_empty());
        let is_error_type = names_an_error("Exception") || names_an_error("Error");
        WordTopic::of(&self.stem).or(is_error_type.then_some(WordTopic::Failure))
    }

    /// Tells whether the word is worth quoting as a reason.
    pub fn is_telling(&self) -> bool {
        self.topic().is_some() || (self.spelling.len() >= TELLING_BYTES && !FILLER_STEMS.contains(&self.stem.as_str()))
    }
}

/// Returns the words of a text, without its links, numbers and hashes.
pub fn words_of(text: &str) -> impl Iterator<Item = MessageWord<'_>> {
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_' && !APOSTROPHES.contains(&letter);
    text.split_whitespace()
        .filter(|part| !part.contains("://"))
        .flat_map(move |part| part.split(is_separator))
        .map(|word| word.trim_matches(APOSTROPHES))
        .filter(|word| WORD_BYTES.contains(&word.len()) && !word.contains(|letter: char| letter.is_ascii_digit()))
        .map(|spelling| MessageWord { spelling, stem: stem_of(spelling) })
}

/// Returns a word in lower case, without apostrophes or a common ending. "Miss" and "speed" keep theirs.
fn stem_of(word: &str) -> String {
    let mut stem: String =
        word.chars().filter(|letter| !APOSTROPHES.contains(letter)).flat_map(char::to_lowercase).collect();
    if stem.ends_with("ss") || stem.ends_with("eed") {
        return stem;
    }
    for ending in ["ing", "ed", "es", "s", "e"] {
        if stem.ends_with(ending) && stem.len() - ending.len() >= MIN_STEM_BYTES {
            stem.truncate(stem.len() - ending.len());
            break;
        }
    }
    stem
}
