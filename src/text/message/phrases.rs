//! The turns of phrase by which a message blames, or reverts, whatever it names next.

/// Bytes on each side of a name that are read.
const REACH: usize = 300;

#[rustfmt::skip]
const FAULTS: &[&str] = &[
    "breakage", "bug", "corruption", "crash", "deadlock", "defect", "deref", "dereference", "error", "exception", "failure", "fault",
    "flakiness", "flaw", "free", "hang", "inconsistency", "issue", "leak", "mismatch", "mistake", "npe", "omission", "one",
    "overflow", "oversight", "panic", "problem", "race", "regression", "segfault", "slowdown", "typo", "underflow",
    "vulnerability", "warning",
];
/// After these, a fault's noun is the head of its phrase; in "error handling" it is not.
#[rustfmt::skip]
const AFTER_A_HEAD: &[&str] = &[
    "about", "after", "at", "between", "condition", "during", "for", "from", "here", "if", "in", "of", "on", "that", "when", "where",
    "which", "while", "with",
];
#[rustfmt::skip]
const AUXILIARIES: &[&str] = &[
    "accidentally", "actually", "all", "also", "apparently", "appears", "are", "be", "been", "both", "first", "got", "had",
    "has", "have", "i", "inadvertently", "initially", "is", "likely", "may", "might", "most", "originally", "possibly",
    "probably", "re", "recently", "seems", "to", "unintentionally", "was", "we", "were",
];
/// What may stand between a phrase and the name that it leads to.
const FILLERS: &[&str] = &["commit", "commits", "the", "pr", "mr", "pull", "merge", "request", "gh", ""];

fn is_fault(word: &str) -> bool {
    let word = word.trim_end_matches(',');
    let noun = word.rsplit('-').next().unwrap_or(word);
    let singular = [Some(noun), noun.strip_suffix('s'), noun.strip_suffix("es")];
    // "One" and "free" are faults only as the end of "off-by-one" and "double-free".
    singular.into_iter().flatten().any(|noun| FAULTS.contains(&noun))
        && !matches!(word, "one" | "ones" | "free" | "frees")
}

/// The words before a name, in lower case, with their commas and without fillers at the end.
pub(super) struct Lead {
    sentence: Vec<String>,
    /// The sentence before, or else the subject.
    previous: Vec<String>,
    /// The name's own line, as it is written.
    line: String,
}

impl Lead {
    pub fn before(text: &str) -> Self {
        let text = text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..].to_ascii_lowercase();
        let ends_sentence = |at: usize| {
            let rest = &text.as_bytes()[at..];
            matches!(
                rest,
                [b'.' | b'!' | b'?' | b';', b' ' | b'\n' | b'\r', ..] | [b'\n', b'\n', ..] | [b'\n', b'\r', b'\n', ..]
            )
        };
        let mut ends = (0..text.len()).rev().filter(|&at| ends_sentence(at)).map(|at| at + 1);
        let start = ends.next().unwrap_or(0);
        let previous = ends.map(|from| words(&text[from..start])).find(|words| !words.is_empty());
        let mut sentence = words(&text[start..]);
        let line = text.rsplit('\n').next().unwrap_or_default().to_owned();
        let is_filler = |word: &&String| FILLERS.contains(&word.as_str()) || word.contains("://");
        let fillers = sentence.iter().rev().take_while(is_filler).count();
        sentence.truncate(sentence.len() - fillers);
        Self { sentence, previous: previous.unwrap_or_else(|| words(&text[..start])), line }
    }

    fn tail(&self) -> Vec<&str> {
        self.sentence.iter().map(String::as_str).collect()
    }

    /// Phrases that can only blame.
    pub fn blames_firmly(&self) -> bool {
        match self.tail()[..] {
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
            [ref thing @ .., "introduced" | "reintroduced" | "re-introduced", "in" | "by" | "with" | "since"] => {
                self.speaks_of_a_fault(thing)
            }
            _ => false,
        }
    }

    /// Before a hash these blame too; before a number they may only cite the report.
    pub fn blames(&self) -> bool {
        let is_plain_fault = |word: &str| matches!(word, "bug" | "issue" | "problem" | "leak" | "crash");
        match self.tail()[..] {
            [.., fault, "added", "in"] if is_plain_fault(fault) || fault == "regression" => true,
            [.., fault, "from" | "in" | "since" | "by" | "with" | "of"] if is_plain_fault(fault) => true,
            _ => self.blames_firmly(),
        }
    }

    /// Features are introduced too: "the flag was introduced in …" is history.
    fn speaks_of_a_fault(&self, words: &[&str]) -> bool {
        let thing = &words[..words.len() - words.iter().rev().take_while(|word| AUXILIARIES.contains(word)).count()];
        let is_main_clause = thing.len() < words.len() && !matches!(thing.last(), Some(&"that" | &"which"));
        let clause = match thing.split_last() {
            Some((_, rest)) if is_main_clause => {
                &thing[rest.iter().rposition(|word| word.ends_with(',')).map_or(0, |at| at + 1)..]
            }
            _ => thing,
        };
        match clause {
            [] | ["this"] => true,
            ["it" | "they" | "that" | "these"] => {
                has_a_fault(&self.previous.iter().map(String::as_str).collect::<Vec<_>>())
            }
            _ => has_a_fault(clause) || (!is_main_clause && clause.iter().any(|word| matches!(*word, "fix" | "fixes"))),
        }
    }

    /// `Fix <hash>`, as a subject, a line of its own, or after "this".
    pub fn says_fix(&self) -> bool {
        let Some((before, verb)) = self.line.rsplit_once("fix") else { return false };
        let verb: Vec<&str> = verb
            .split(' ')
            .filter(|word| !word.contains("://"))
            .flat_map(|word| word.split(['-', '`', ':', '!']))
            .filter(|word| !FILLERS.contains(word))
            .collect();
        let before = before.strip_suffix("bug").or(before.strip_suffix("hot")).unwrap_or(before);
        // After any other word, as in "the recent fix", it is a noun.
        let opens = !before.trim_end().ends_with(char::is_alphanumeric)
            || matches!(
                before.rsplit(' ').nth(1).filter(|_| before.ends_with(' ')),
                Some("this" | "it" | "also" | "and" | "which")
            );
        opens && matches!(verb[..], [] | ["es" | "ed" | "ing" | "up" | "for"] | ["es" | "up", "up" | "for"])
    }

    /// "This reverts", but not "instead of reverting".
    pub fn reverts(&self) -> bool {
        let words = self.tail();
        let Some((&("revert" | "reverts" | "reverting"), before)) = words.split_last() else { return false };
        let denies = |word: &&str| {
            word.ends_with("n't")
                || matches!(*word, "not" | "never" | "cannot" | "instead" | "than" | "without" | "could" | "avoid")
        };
        !before.iter().rev().take(3).any(denies)
    }
}

fn has_a_fault(words: &[&str]) -> bool {
    let is_head = |at: usize| {
        words[at].ends_with(',')
            || words.get(at + 1).is_none_or(|next| AFTER_A_HEAD.contains(next) || AUXILIARIES.contains(next))
    };
    (0..words.len()).any(|at| is_fault(words[at]) && is_head(at))
}

fn words(text: &str) -> Vec<String> {
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric() && c != ',').to_owned();
    text.split_whitespace().map(bare).filter(|word| !word.is_empty()).collect()
}

/// What follows a name, past any subject in brackets: "… broke the build", "… introduced a memory leak".
pub(super) fn is_blamed_by(sequel: &str) -> bool {
    let sequel = sequel[..sequel.floor_char_boundary(REACH)].to_ascii_lowercase();
    let sequel = sequel.trim_start_matches('`');
    let closings = sequel.match_indices(')').map(|(at, _)| at + 1).filter(|_| sequel.trim_start().starts_with('('));
    [0].into_iter().chain(closings).map(|at| &sequel[at..]).any(|rest| {
        let sentence = rest.split("\n\n").next().and_then(|text| text.split(". ").next()).unwrap_or_default();
        let words = words(sentence);
        let words: Vec<&str> = words.iter().map(String::as_str).take(6).collect();
        let is_clause = rest.starts_with([' ', '\n']) && rest.trim_start().starts_with(char::is_alphabetic);
        match words[..] {
            ["broke", ..] => is_clause,
            ["introduced" | "caused", "a" | "an", "bug" | "regression", ..] => is_clause,
            ["introduced" | "caused", "a" | "an", ref thing @ ..] => {
                is_clause && has_a_fault(thing.split(|word| AFTER_A_HEAD.contains(word)).next().unwrap_or_default())
            }
            _ => false,
        }
    })
}

/// Whether a name that this follows stands alone, where "Fix c0ffee12 parsing" speaks of a value.
pub(super) fn ends_a_phrase(sequel: &str) -> bool {
    let line = sequel.lines().next().unwrap_or_default().trim_start_matches('`').trim_start();
    let word = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    word.is_empty() || word == "and" || word == "by" || AFTER_A_HEAD.contains(&word)
}

/// Whether a revert that is mentioned after `before` is only one part of a commit that does something else.
pub(super) fn revert_is_incidental(before: &str) -> bool {
    let Some((subject, body)) = before.trim_start().split_once('\n') else { return false };
    let subject = subject.to_ascii_lowercase();
    let kind = subject.split([':', '(', '!']).next().filter(|_| subject.contains(':'));
    let is_squash =
        |line: &str| line.starts_with("* ") || line.starts_with("Squashed commit of") || line.starts_with("- Revert");
    match kind {
        Some("feat" | "feature") => true,
        _ => !subject.contains("revert") && (subject.starts_with("squashed commit of") || body.lines().any(is_squash)),
    }
}
