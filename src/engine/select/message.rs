//! The clues in a commit's message.

use std::borrow::Cow;

use regex::Regex;

use super::clue::{Clue, ClueKind, scaled_as_group, traits};
use super::words::{MessageWord, WordTopic, words_of};
use crate::data::subject_line_of;
use crate::text::message::pattern;

/// At most this many words are read of a subject, and as many of a body.
const MAX_WORDS: usize = 300;
const MAX_SCOPE_WORDS: usize = 4;
/// The words of the subject count this much together, and those of the body somewhat less.
const SUBJECT_WEIGHT: f32 = 3.0;
const BODY_WEIGHT: f32 = 2.0;
/// The length of a body is counted in units of this many words, about a line.
const BODY_LENGTH_UNIT: usize = 8;

/// Returns the clues in the scope, the subject and the body of a message.
pub fn clues(message: &str) -> Vec<Clue> {
    let subject = subject_line_of(message);
    let (scope, title) = split_scope(&subject);
    let title_words: Vec<MessageWord<'_>> = words_of(title).take(MAX_WORDS).collect();
    let body = message.trim_start().split_once("\n\n").map_or("", |(_, body)| body);
    let without_links = closing_link().replace_all(body, "");
    let prose = without_links.lines().filter(|line| !is_trailer(line));
    let body_words: Vec<MessageWord<'_>> = prose.flat_map(words_of).take(MAX_WORDS).collect();

    let mut clues: Vec<Clue> =
        words_of(scope).take(MAX_SCOPE_WORDS).map(|word| word_clue(ClueKind::Scope, &word)).collect();
    clues.extend(title_words.first().map(|word| word_clue(ClueKind::Verb, word)));

    let singles = title_words.iter().map(|word| word_clue(ClueKind::Subject, word));
    let pairs = title_words.array_windows().map(|[first, second]| pair_clue(first, second));
    clues.extend(scaled_as_group(singles.chain(pairs).collect(), SUBJECT_WEIGHT));
    clues.extend(topic_clues(ClueKind::Subject, &title_words));

    let singles = body_words.iter().map(|word| word_clue(ClueKind::Body, word));
    clues.extend(scaled_as_group(singles.collect(), BODY_WEIGHT));
    clues.extend(topic_clues(ClueKind::Body, &body_words));

    clues.push(Clue::magnitude("subject words", title_words.len()));
    clues.push(Clue::magnitude("body words", body_words.len() / BODY_LENGTH_UNIT));
    clues.extend(traits([
        (tells_of_a_report(body), "the fault was reported"),
        (body.contains("BREAKING"), "breaks compatibility"),
    ]));
    clues
}

/// Splits a subject into its scope, such as `net: tcp: ` or `[net] `, and the rest. The number of an issue before them,
/// as in `AB-12 Add it` or `Issue 12: Add it`, is dropped, since features have numbers too.
fn split_scope(subject: &str) -> (&str, &str) {
    let number = pattern!(r"^(?:\[?(?:[A-Z]{2,}-|(?:[Ii]ssue|PR) #?|#)[0-9]+\]?[-:., ]+|:[a-z_]+: *)*").find(subject);
    let subject = &subject[number.map_or(0, |number| number.end())..];
    let scope = pattern!(r"^(?:\[[^\]]*\]:? *|[^ :]+(?:, ?[^ :]+)*: +)*").find(subject);
    subject.split_at(scope.map_or(0, |scope| scope.end()))
}

/// Returns a subject without its scope, its type and the number of its issue.
pub fn title_of(subject: &str) -> &str {
    let (_, title) = split_scope(subject);
    title
}

fn word_clue(kind: ClueKind, word: &MessageWord<'_>) -> Clue {
    Clue { spelling: word.is_telling().then(|| word.spelling.to_owned()), ..Clue::new(kind, &word.stem) }
}

/// Returns the clue of two words that follow each other in the subject.
fn pair_clue(first: &MessageWord<'_>, second: &MessageWord<'_>) -> Clue {
    let is_telling = first.is_telling() && second.is_telling();
    Clue {
        spelling: is_telling.then(|| format!("{} {}", first.spelling, second.spelling)),
        ..Clue::new(ClueKind::Subject, format!("{} {}", first.stem, second.stem))
    }
}

/// Returns one clue for each topic among the words, which is quoted as the first word on that topic.
fn topic_clues(kind: ClueKind, words: &[MessageWord<'_>]) -> Vec<Clue> {
    let mut topics = Vec::new();
    let mut clues = Vec::new();
    for word in words {
        if let Some(topic) = word.topic()
            && !topics.contains(&topic)
        {
            topics.push(topic);
            let spelling = Some(word.spelling.to_owned());
            clues.push(Clue { spelling, ..Clue::new(kind, format!("({})", topic.name())) });
        }
    }
    clues
}

/// Tells whether a body says that someone, or some tool, met the fault.
fn tells_of_a_report(body: &str) -> bool {
    let reported = pattern!(concat!(
        r"(?i-u)\b(?:(?:reported|found|detected|spotted|noticed)[ -](?:by|in|at|on)|coverity|syzbot|syzkaller|valgrind",
        r"|oss-fuzz|[amt]san|ubsan|(?:address|memory|thread) ?sanitizer|reproduce[rd]?|backtrace|traceback|stack ?trace)\b"
    ));
    reported.is_match(body)
}

/// Tells whether a body says `Closes #12`, of an issue or of its own pull request.
pub fn has_closing_link(message: &str) -> bool {
    message.split_once('\n').is_some_and(|(_, body)| closing_link().is_match(body))
}

fn closing_link() -> &'static Regex {
    pattern!(r"(?i-u)\bclose[sd]?:? +(?:[\w./-]*#|gh-|https?://[!-~]*/(?:issues|pull)/)[0-9]")
}

/// Tells whether a subject speaks of something new, of tidying or of speed.
pub fn announces_other_work(subject: &str) -> bool {
    words_of(subject).any(|word| {
        word.stem == "allow" || matches!(word.topic(), Some(WordTopic::Novelty | WordTopic::Tidying | WordTopic::Speed))
    })
}

/// Returns a message without the `fixes #12` of a subject that offers something new. That link is to the request for the
/// feature, and its "fixes" would be read as a word of repair.
pub fn without_a_feature_request(message: &str) -> Cow<'_, str> {
    let offer = pattern!(r"(?i-u)^(?:add(?:ed|s)?|implement\w*|introduc\w*) ");
    let subject = subject_line_of(message);
    if offer.is_match(title_of(&subject)) {
        pattern!(r"(?i-u)[,.]? *\b(?:fix(?:e[sd])?|resolve[sd]?|close[sd]?):? +#[0-9]+").replace_all(message, "")
    } else {
        Cow::Borrowed(message)
    }
}

/// Tells whether a subject has the form `[scope] Fix …`.
pub fn repairs_after_a_scope(subject: &str) -> bool {
    pattern!(r"^(?:\[[^\]]+\]:? *)+(?i-u:fix)").is_match(subject)
}

/// Tells whether a subject speaks of documents, tests or a linter.
pub fn speaks_of_housekeeping(subject: &str) -> bool {
    words_of(subject).any(|word| word.topic() == Some(WordTopic::Housekeeping))
}

/// Tells whether a subject has a word such as "fix" or "regression".
pub fn speaks_of_a_repair(subject: &str) -> bool {
    words_of(subject).any(|word| word.topic() == Some(WordTopic::Repair))
}

/// Tells whether the first word after a subject's scope is one such as "fix".
pub fn starts_with_a_repair(subject: &str) -> bool {
    words_of(title_of(subject)).next().is_some_and(|word| word.topic() == Some(WordTopic::Repair))
}

/// Tells whether a subject has a word such as "crash", "wrong" or "avoid".
pub fn speaks_of_a_fault(subject: &str) -> bool {
    use WordTopic::{Complaint, Failure, Prevention, Wrongness};
    words_of(subject).any(|word| matches!(word.topic(), Some(Failure | Wrongness | Complaint | Prevention)))
}

/// Tells whether a subject has a word such as "crash" or "leak".
pub fn speaks_of_a_failure(subject: &str) -> bool {
    words_of(subject).any(|word| word.topic() == Some(WordTopic::Failure))
}

/// Tells whether a subject has a word for a repair, a fault or a special case.
pub fn hints_at_trouble(subject: &str) -> bool {
    speaks_of_a_repair(subject)
        || speaks_of_a_fault(subject)
        || words_of(subject).any(|word| word.topic() == Some(WordTopic::Circumstance))
}

/// Tells whether any part of a message has a word such as "fix", "crash" or "wrong".
pub fn names_trouble(message: &str) -> bool {
    use WordTopic::{Failure, Repair, Wrongness};
    words_of(message).take(2 * MAX_WORDS).any(|word| matches!(word.topic(), Some(Repair | Failure | Wrongness)))
}

/// Tells whether a line is a trailer such as `Signed-off-by: A U Thor`, whose words are about people.
fn is_trailer(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| !key.contains(' ') && (key.contains('-') || key == "Cc"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(message: &str, kind: ClueKind) -> Vec<String> {
        clues(message).into_iter().filter(|clue| clue.kind == kind).map(|clue| clue.key).collect()
    }

    #[test]
    fn the_verb_follows_any_scope() {
        for subject in ["net: tcp: Avoids it", "[net] [tcp] avoid it", "net, tcp: avoiding it"] {
            assert_eq!(keys(subject, ClueKind::Verb), ["avoid"], "{subject}");
            assert_eq!(keys(subject, ClueKind::Scope), ["net", "tcp"], "{subject}");
        }
    }

    #[test]
    fn the_verb_follows_the_number_of_an_issue() {
        for start in ["AB-12 ", "AB-12: ", "[AB-12] ", "AB-12 - ", "Issue 12: ", "[PR #12] ", "#12 ", ":zap: "] {
            assert_eq!(keys(&format!("{start}Add it"), ClueKind::Verb), ["add"], "{start}");
        }
    }

    #[test]
    fn trailers_are_traits_and_not_words() {
        let message = "Lock it\n\nCloses #4\nReported-by: A U Thor\n";
        assert_eq!(keys(message, ClueKind::Body), [""; 0]);
        assert_eq!(keys(message, ClueKind::Trait), ["the fault was reported"]);
    }
}
