//! Finds the pull requests that a message names: the one that brought its commit, and those that it blames.

use super::named_commits::offset_in;
use super::phrases::{PrecedingWords, following_text_blames};
use crate::data::{Forge, PullRequest, subject_line_of};

/// Trailers are sought among this many lines at the end of a message, which bounds the work on a pasted log.
const TRAILER_LINES_READ: usize = 200;
/// Of the words that could name a pull request, only this many are examined, for the same reason.
const WORDS_EXAMINED: usize = 200;

/// In a link, the number of a pull request follows one of these.
const LINK_PATHS: [(&str, Forge); 5] = [
    ("/pull/", Forge::GitHub),
    ("/pulls/", Forge::GitHub),
    ("/merge_requests/", Forge::GitLab),
    ("/pull-requests/", Forge::Other),
    ("/+/", Forge::Gerrit),
];

/// Forges and merge bots start a subject with one of these, and the number.
const SUBJECT_OPENINGS: [(&str, Forge); 8] = [
    ("Merge pull request #", Forge::GitHub),
    ("Merge PR #", Forge::GitHub),
    ("Auto merge of #", Forge::GitHub),
    ("Rollup merge of #", Forge::GitHub),
    ("Merge #", Forge::GitHub),
    ("merge #", Forge::GitHub),
    ("Merged PR ", Forge::Other),
    ("Pull request #", Forge::Other),
];

/// In the brackets that end a subject, the number follows one of these, as in `Add it (#12)`.
const BRACKET_OPENINGS: [(&str, Forge); 4] =
    [("#", Forge::GitHub), ("GH-", Forge::GitHub), ("!", Forge::GitLab), ("pull request #", Forge::Other)];

/// A pull request that a message names as the one that brought its commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OwnPullRequest {
    pub request: PullRequest,
    pub kind: RequestRelation,
}

/// How a commit relates to the pull request that its message names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestRelation {
    /// The commit stands for the whole request: it is its merge or its squash.
    Whole,
    /// The commit is one of the request's commits.
    Part,
    /// The message says `Closes #12`, which may as well be an issue.
    Closes,
}

/// Returns the pull requests that a message names as its own, with the most certain first.
pub fn own_pull_requests(message: &str) -> Vec<OwnPullRequest> {
    let mut requests = Vec::new();
    if let Some(request) = request_in_subject(&subject_line_of(message)) {
        requests.push(OwnPullRequest { request, kind: RequestRelation::Whole });
    }
    requests.extend(message.lines().rev().take(TRAILER_LINES_READ).filter_map(request_in_trailer));
    requests.sort_by_key(|own| own.kind == RequestRelation::Closes);
    requests
}

/// Reads one line as a trailer. Only one at the margin counts, since an indented one is quoted from another message.
fn request_in_trailer(line: &str) -> Option<OwnPullRequest> {
    if let Some(reference) = line.strip_prefix("See merge request ") {
        let (_project, number) = reference.rsplit_once('!')?;
        return Some(OwnPullRequest {
            request: request_numbered(Forge::GitLab, number)?,
            kind: RequestRelation::Whole,
        });
    }
    let (key, value) = line.split_once(' ')?;
    let value = value.trim();
    match key.to_ascii_lowercase().as_str() {
        "reviewed-on:" => {
            let request = request_in_link(value).or_else(|| gerrit_change_in_short_link(value))?;
            // A change on Gerrit is always one commit.
            let kind = if request.forge == Forge::Gerrit { RequestRelation::Whole } else { RequestRelation::Part };
            Some(OwnPullRequest { request, kind })
        }
        "pr-url:" | "pull-request:" | "part-of:" | "github-pull:" => {
            let request = request_in_link(value).or_else(|| github_number(value))?;
            Some(OwnPullRequest { request, kind: RequestRelation::Part })
        }
        "closes" | "closes:" => match request_in_link(value) {
            Some(request) => Some(OwnPullRequest { request, kind: RequestRelation::Part }),
            None => Some(OwnPullRequest { request: github_number(value)?, kind: RequestRelation::Closes }),
        },
        _ => None,
    }
}

fn request_in_subject(subject: &str) -> Option<PullRequest> {
    let at_start = SUBJECT_OPENINGS
        .into_iter()
        .find_map(|(opening, forge)| request_numbered(forge, subject.strip_prefix(opening)?));
    if at_start.is_some() {
        return at_start;
    }
    let up_to_number = match subject.rsplit_once(") from ") {
        // Gitea goes on to name the branches: `Merge pull request 'Add it' (#12) from a/b into main`.
        Some((title, _branches)) if subject.starts_with("Merge pull request ") => title,
        _ => subject.strip_suffix(')')?,
    };
    let (_, in_brackets) = up_to_number.rsplit_once('(')?;
    BRACKET_OPENINGS.into_iter().find_map(|(opening, forge)| {
        let number = in_brackets.strip_prefix(opening)?.parse().ok()?;
        Some(PullRequest { forge, number })
    })
}

fn request_in_link(link: &str) -> Option<PullRequest> {
    LINK_PATHS.into_iter().find_map(|(path, forge)| {
        let (_, number) = link.rsplit_once(path)?;
        request_numbered(forge, number)
    })
}

/// Reads a link such as `https://review.example.com/12`.
fn gerrit_change_in_short_link(link: &str) -> Option<PullRequest> {
    request_numbered(Forge::Gerrit, link.trim_end_matches('/').rsplit('/').next()?)
}

/// Reads `#12` or `gh-12`.
fn github_number(text: &str) -> Option<PullRequest> {
    request_numbered(Forge::GitHub, text.strip_prefix('#').or(text.strip_prefix("gh-"))?)
}

fn request_numbered(forge: Forge, text: &str) -> Option<PullRequest> {
    Some(PullRequest { forge, number: leading_number(text)? })
}

/// Returns the number with which the text starts, or `None` when there is none or a word goes on after its digits.
fn leading_number(text: &str) -> Option<u32> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    text[..text.len() - rest.len()].parse().ok()
}

/// Returns the numbers of the pull requests that a message blames, as in "regression from #12".
pub fn blamed_requests(message: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for word in message.split_whitespace().filter(|word| word.contains(['#', '!', '/', '-'])).take(WORDS_EXAMINED) {
        let Some(number) = number_in_word(word) else { continue };
        let start = offset_in(message, word);
        let before = &message[..start];
        let after = &message[start + word.len()..];
        // "This was caused by #12" blames, but a subject that ends in "(#12)" only names its own request.
        let is_own = word.starts_with("(#") && !before.trim().contains('\n');
        let is_blamed = PrecedingWords::read(before).blame_firmly() || following_text_blames(after);
        if is_blamed && !is_own && !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers
}

/// Returns the number in a word such as `#12`, `(!12)`, `GH-12` or the link to a pull request.
fn number_in_word(word: &str) -> Option<u32> {
    let word = word.trim_start_matches(['(', '[', '<']);
    let after_a_mark =
        ["#", "!", "PR#", "GH-", "gh-"].into_iter().find_map(|mark| leading_number(word.strip_prefix(mark)?));
    after_a_mark.or_else(|| Some(request_in_link(word)?.number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_forges_way_of_landing() {
        use {Forge::*, RequestRelation::*};
        for (message, forge, kind) in [
            ("Merge pull request #12 from a/b\n\nAdd it", GitHub, Whole),
            ("Merge pull request 'Add it' (#12) from a/b into main", GitHub, Whole),
            ("Add it (#7) (#12)\n\nCloses #3", GitHub, Whole),
            ("Auto merge of #12 - a:b, r=c", GitHub, Whole),
            ("Merge branch 'a' into 'main'\n\nAdd it\n\nSee merge request g/p!12", GitLab, Whole),
            ("Add it (!12)", GitLab, Whole),
            ("Add it\n\nPart-of: <https://example.com/g/p/-/merge_requests/12>", GitLab, Part),
            ("Add it\n\nPR-URL: https://example.com/o/r/pull/12", GitHub, Part),
            ("Add it\n\nReviewed-on: https://example.com/c/p/+/12", Gerrit, Whole),
            ("Add it\n\nReviewed-on: https://example.com/12", Gerrit, Whole),
            ("Merged in a (pull request #12)", Other, Whole),
            ("Add it\r\n\r\nCloses #12\r\n", GitHub, Closes),
        ] {
            assert_eq!(
                own_pull_requests(message)[0],
                OwnPullRequest { request: PullRequest { forge, number: 12 }, kind },
                "{message}"
            );
        }
        for message in ["Add it (fixes #12)", "Revert \"Add it (#12)\"", "Add it\n\n    PR-URL: #12", "Mend #12"] {
            assert_eq!(own_pull_requests(message), [], "{message}");
        }
    }

    #[test]
    fn a_number_is_blamed_only_in_so_many_words() {
        for phrase in [
            "Regression from #12.",
            "This was broken by PR #12",
            "The leak was introduced in pull request #12",
            "Caused by https://example.com/o/r/pull/12",
            "Regressed in !12",
            "#12 broke the build",
        ] {
            assert_eq!(blamed_requests(&format!("Mend\n\n{phrase}")), [12], "{phrase}");
        }
        for message in
            ["x\n\nFixes #12", "Fix the bug in #12", "Fix a regression (#12)", "x\n\nThe flag was introduced in #12"]
        {
            assert!(blamed_requests(message).is_empty(), "{message}");
        }
    }
}
