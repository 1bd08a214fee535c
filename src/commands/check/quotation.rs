//! Compares the words that a trailer quotes with the message of the commit that it names.

use crate::data::Commit;
use crate::text::message::{NamedCommits, quotes_subject};

/// Tells whether the words are the commit's subject, or come from the rest of its message. Commits that were imported
/// from another system often have a subject such as "revision 1.170", so people quote the body.
pub fn is_quoted_from(quoted: &str, commit: &Commit) -> bool {
    is_faithful(quoted, &commit.subject_line()) || is_from_body(quoted, &commit.message)
}

fn is_from_body(quoted: &str, message: &str) -> bool {
    let named = NamedCommits::parse(message);
    // Where the message itself quotes another commit, those words identify that other commit.
    let mut hashes = named.culprits.iter().chain(&named.mentions).chain(&named.reverts);
    if hashes.any(|hash| named.quotation(hash).is_some_and(|other| is_faithful(quoted, &other.text))) {
        return false;
    }
    let body = message.trim_start().split_once('\n').map_or("", |(_subject_line, body)| body);
    // A quotation may run over several lines of a paragraph. One that is too short to stand for a part may be a whole line.
    body.split("\n\n").chain(body.lines()).any(|passage| count_letters(passage) > 0 && is_faithful(quoted, passage))
}

/// Tells whether a quotation says nothing that the original does not. It may be cut short.
fn is_faithful(quoted: &str, original: &str) -> bool {
    quotes_subject(quoted, original) && count_letters(quoted) <= count_letters(original)
}

/// Counts the letters and digits of a subject, up to the number of its pull request.
fn count_letters(subject: &str) -> usize {
    subject.split(" (#").next().unwrap_or(subject).chars().filter(|c| c.is_alphanumeric()).count()
}
