//! The clues in a commit's message.

use regex::Regex;

use super::clue::{Clue, Place, as_one_voice, traits};
use crate::data::subject_of;
use crate::text::message::pattern;

const MOST_WORDS: usize = 300;
const SUBJECT_LOUDNESS: f32 = 3.0;
const BODY_LOUDNESS: f32 = 2.0;

/// What a word is about. A rare word borrows the weight of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Repair,
    Failure,
    Wrongness,
    Prevention,
    Circumstance,
    Novelty,
    Tidying,
    Speed,
}

impl Topic {
    #[rustfmt::skip]
    fn of(stem: &str) -> Option<Self> {
        Some(match stem {
            "fix" | "bug" | "bugfix" | "hotfix" | "regression" | "regress" | "repair" | "workaround" | "unbreak" | "bisect" => Self::Repair,
            "crash" | "leak" | "memleak" | "overflow" | "underflow" | "overrun" | "overread" | "segfault" | "segv" | "sigsegv"
            | "segmentation" | "deadlock" | "rac" | "racy" | "panic" | "hang" | "stuck" | "freez" | "corrupt" | "corruption"
            | "uninitializ" | "uninitialis" | "dereferenc" | "deref" | "npe" | "nullpointerexception" | "oob" | "uaf" | "oop"
            | "infinit" | "endless" | "dangl" | "null" | "nil" | "undefin" | "bound" | "stall" | "lockup" | "truncat"
            | "truncation" | "vulnerability" | "typeerror" | "keyerror" | "attributeerror" | "freed" | "fail" => Self::Failure,
            "wrong" | "wrongly" | "incorrect" | "incorrectly" | "correct" | "correctly" | "proper" | "properly" | "improper"
            | "improperly" | "brok" | "broken" | "invalid" | "miss" | "bad" | "bogu" | "erroneou" | "erroneously" | "mistak"
            | "mistakenly" | "accidental" | "accidentally" | "inadvertently" | "unexpect" | "unexpectedly" | "spuriou" | "stal"
            | "forgot" | "forgotten" | "mismatch" | "malform" | "lost" | "twic" | "prematur" | "prematurely" | "unintend"
            | "silently" | "buggy" | "faulty" => Self::Wrongness,
            "avoid" | "prevent" | "ensur" | "guard" | "dont" | "never" | "protect" | "respect" | "honor" | "honour" | "preserv"
            | "restor" | "reject" | "tolerat" | "sanitiz" | "escap" | "clamp" | "handl" | "skip" | "ignor" => Self::Prevention,
            "when" | "if" | "after" | "befor" | "whil" | "dur" | "even" | "unless" | "empty" | "only" | "otherwis" => Self::Circumstance,
            "add" | "support" | "implement" | "introduc" | "new" | "featur" | "expos" | "provid" | "option" | "initial"
            | "extend" | "configurabl" | "experimental" | "ability" | "enabl" => Self::Novelty,
            "refactor" | "renam" | "cleanup" | "simplify" | "mov" | "extract" | "unus" | "tidy" | "reorganiz" | "split"
            | "consolidat" | "deprecat" | "migrat" | "convert" | "unify" | "dead" | "redundant" | "obsolet" | "helper"
            | "factor" | "rework" | "rewrit" | "bump" | "upgrad" | "prepar" | "preparation" | "moderniz" | "readability" => Self::Tidying,
            "optimiz" | "optimis" | "optimization" | "speed" | "faster" | "performanc" | "perf" | "benchmark" | "overhead" => Self::Speed,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Repair => "a repair",
            Self::Failure => "a failure",
            Self::Wrongness => "something wrong",
            Self::Prevention => "a precaution",
            Self::Circumstance => "a special case",
            Self::Novelty => "something new",
            Self::Tidying => "tidying",
            Self::Speed => "speed",
        }
    }
}

struct Word<'a> {
    spelling: &'a str,
    stem: String,
}

impl Word<'_> {
    fn clue(&self, place: Place, key: impl Into<String>) -> Clue {
        Clue { spelling: self.is_telling().then(|| self.spelling.to_owned()), ..Clue::new(place, key) }
    }

    /// Small words have weights too, but explain nothing to a reader.
    #[rustfmt::skip]
    fn is_telling(&self) -> bool {
        Topic::of(&self.stem).is_some()
            || (self.spelling.len() > 3 && !matches!(&*self.stem, "with" | "from" | "that" | "thi" | "into" | "being" | "wer" | "hav" | "been" | "than" | "thes" | "ther" | "which"))
    }
}

pub fn clues(message: &str) -> Vec<Clue> {
    let subject = subject_of(message);
    let scope_end = pattern!(r"^(?:\[[^\]]*\]:? *|[^ :]+(?:, ?[^ :]+)*: +)*").find(&subject).map_or(0, |at| at.end());
    let (scope, title) = subject.split_at(scope_end);
    let body = message.trim_start().split_once("\n\n").map_or("", |(_, body)| body);
    let unlinked = closing_link().replace_all(body, "");
    let prose = unlinked.lines().filter(|line| !is_trailer(line));
    let (title_words, body_words): (Vec<Word<'_>>, Vec<Word<'_>>) =
        (words(title).take(MOST_WORDS).collect(), prose.flat_map(words).take(MOST_WORDS).collect());

    let mut clues: Vec<Clue> = words(scope).take(4).map(|word| word.clue(Place::Scope, &word.stem)).collect();
    clues.extend(title_words.first().map(|word| word.clue(Place::Verb, &word.stem)));
    for (place, words, loudness) in
        [(Place::Subject, &title_words, SUBJECT_LOUDNESS), (Place::Body, &body_words, BODY_LOUDNESS)]
    {
        let singles = words.iter().map(|word| word.clue(place, &word.stem));
        let pairs = words.windows(2).filter(|_| place == Place::Subject).map(|pair| Clue {
            spelling: pair.iter().all(Word::is_telling).then(|| format!("{} {}", pair[0].spelling, pair[1].spelling)),
            ..Clue::new(place, format!("{} {}", pair[0].stem, pair[1].stem))
        });
        clues.extend(as_one_voice(singles.chain(pairs).collect(), loudness));
        let mut seen = Vec::new();
        for (word, topic) in words.iter().filter_map(|word| Some((word, Topic::of(&word.stem)?))) {
            if !seen.contains(&topic) {
                seen.push(topic);
                clues.push(word.clue(place, format!("({})", topic.name())));
            }
        }
    }
    clues.extend([
        Clue::magnitude("subject words", title_words.len()),
        Clue::magnitude("body words", body_words.len() / 8),
    ]);
    let reported = pattern!(concat!(
        r"(?i-u)\b(?:(?:reported|found|detected|spotted|noticed)[ -](?:by|in|at|on)|coverity|syzbot|syzkaller|valgrind",
        r"|oss-fuzz|[amt]san|ubsan|(?:address|memory|thread) ?sanitizer|reproduce[rd]?|backtrace|traceback|stack ?trace)\b"
    ));
    clues.extend(traits([
        (reported.is_match(body), "the fault was reported"),
        (body.contains("BREAKING"), "breaks compatibility"),
    ]));
    clues
}

/// Whether a body says `Closes #12`, of an issue or of its own pull request.
pub fn has_closing_link(message: &str) -> bool {
    message.split_once('\n').is_some_and(|(_, body)| closing_link().is_match(body))
}

fn closing_link() -> &'static Regex {
    pattern!(r"(?i-u)\bclose[sd]?:? +(?:[\w./-]*#|gh-|https?://[!-~]*/(?:issues|pull)/)[0-9]")
}

/// Whether a subject speaks of something new, of tidying or of speed.
pub fn announces_other_work(subject: &str) -> bool {
    words(subject).any(|word| {
        word.stem == "allow" || matches!(Topic::of(&word.stem), Some(Topic::Novelty | Topic::Tidying | Topic::Speed))
    })
}

fn is_trailer(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| !key.contains(' ') && (key.contains('-') || key == "Cc"))
}

/// Without links, numbers and hashes.
fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let parts = text.split_whitespace().filter(|word| !word.contains("://"));
    parts
        .flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’' | '_')))
        .map(|word| word.trim_matches(['\'', '’']))
        .filter(|word| (2..30).contains(&word.len()) && !word.contains(|c: char| c.is_ascii_digit()))
        .map(|spelling| Word { spelling, stem: stem(spelling) })
}

fn stem(word: &str) -> String {
    let mut stem: String = word.chars().filter(|c| !matches!(c, '\'' | '’')).flat_map(char::to_lowercase).collect();
    let root = |ending: &&str| stem.strip_suffix(ending).filter(|root| root.len() >= 3).map(str::len);
    if !stem.ends_with("ss") && !stem.ends_with("eed") {
        stem.truncate(["ing", "ed", "es", "s", "e"].iter().find_map(root).unwrap_or(stem.len()));
    }
    stem
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(message: &str, place: Place) -> Vec<String> {
        clues(message).into_iter().filter(|clue| clue.place == place).map(|clue| clue.key).collect()
    }

    #[test]
    fn the_verb_follows_any_scope() {
        for subject in ["net: tcp: Avoids it", "[net] [tcp] avoid it", "net, tcp: avoiding it"] {
            assert_eq!(keys(subject, Place::Verb), ["avoid"], "{subject}");
            assert_eq!(keys(subject, Place::Scope), ["net", "tcp"], "{subject}");
        }
    }

    #[test]
    fn trailers_are_traits_and_not_words() {
        let message = "Lock it\n\nCloses #4\nReported-by: A U Thor\n";
        assert_eq!(keys(message, Place::Body), [""; 0]);
        assert_eq!(keys(message, Place::Trait), ["the fault was reported"]);
    }
}
