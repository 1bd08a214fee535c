//! Pull requests, and their reviewers, as the forges write them into messages.

use super::phrases::{Lead, is_blamed_by};
use crate::data::{Forge, PullRequest, subject_of};

/// A pull request that a message names as its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[deprecated(note = "rename: OwnPullRequest")]
pub struct Landing {
    pub request: PullRequest,
    pub kind: LandingKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[deprecated(note = "rename: RequestRelation")]
pub enum LandingKind {
    /// The commit stands for the whole request: it is its merge or its squash.
    Whole,
    /// It is one of the request's commits.
    Part,
    /// `Closes #12`, which may as well be an issue.
    Closes,
}

fn number_at(text: &str) -> Option<u32> {
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    text[..digits].parse().ok().filter(|_| !text[digits..].starts_with(char::is_alphanumeric))
}

fn request(forge: Forge, text: &str) -> Option<PullRequest> {
    Some(PullRequest { forge, number: number_at(text)? })
}

fn linked(link: &str) -> Option<PullRequest> {
    let paths = [
        ("/pull/", Forge::GitHub),
        ("/pulls/", Forge::GitHub),
        ("/merge_requests/", Forge::GitLab),
        ("/pull-requests/", Forge::Other),
        ("/+/", Forge::Gerrit),
    ];
    paths.into_iter().find_map(|(path, forge)| request(forge, link.rsplit_once(path)?.1))
}

/// In order of certainty. Only a trailer at the margin counts: an indented one is quoted from another message.
#[deprecated(note = "rename: own_pull_requests")]
pub fn landings(message: &str) -> Vec<Landing> {
    let landing = |kind: LandingKind| move |request: PullRequest| Landing { request, kind };
    let (mut found, mut closed) = (Vec::new(), Vec::new());
    for line in message.lines().rev().take(200) {
        if let Some(rest) = line.strip_prefix("See merge request ") {
            found.extend(
                rest.rsplit_once('!')
                    .and_then(|(_, rest)| request(Forge::GitLab, rest))
                    .map(landing(LandingKind::Whole)),
            );
        }
        let Some((key, value)) = line.split_once(' ') else { continue };
        let value = value.trim();
        let numbered =
            || linked(value).or_else(|| request(Forge::GitHub, value.strip_prefix('#').or(value.strip_prefix("gh-"))?));
        match key.to_ascii_lowercase().as_str() {
            "reviewed-on:" => {
                let change = || request(Forge::Gerrit, value.trim_end_matches('/').rsplit('/').next()?);
                let kind =
                    |one: PullRequest| if one.forge == Forge::Gerrit { LandingKind::Whole } else { LandingKind::Part };
                found.extend(linked(value).or_else(change).map(|one| landing(kind(one))(one)));
            }
            "pr-url:" | "pull-request:" | "part-of:" | "github-pull:" => {
                found.extend(numbered().map(landing(LandingKind::Part)))
            }
            "closes" | "closes:" => match linked(value) {
                Some(request) => found.push(landing(LandingKind::Part)(request)),
                None => closed.extend(numbered().map(landing(LandingKind::Closes))),
            },
            _ => {}
        }
    }
    in_subject(&subject_of(message)).map(landing(LandingKind::Whole)).into_iter().chain(found).chain(closed).collect()
}

fn in_subject(subject: &str) -> Option<PullRequest> {
    let openings = [
        ("Merge pull request #", Forge::GitHub),
        ("Merge PR #", Forge::GitHub),
        ("Auto merge of #", Forge::GitHub),
        ("Rollup merge of #", Forge::GitHub),
        ("Merge #", Forge::GitHub),
        ("merge #", Forge::GitHub),
        ("Merged PR ", Forge::Other),
        ("Pull request #", Forge::Other),
    ];
    if let Some(found) =
        openings.into_iter().find_map(|(opening, forge)| request(forge, subject.strip_prefix(opening)?))
    {
        return Some(found);
    }
    // Gitea goes on to name the branches.
    let subject = subject
        .rsplit_once(") from ")
        .filter(|_| subject.starts_with("Merge pull request "))
        .map(|parts| parts.0)
        .or(subject.strip_suffix(')'))?;
    let inside = subject.rsplit_once('(')?.1;
    let marks = [("#", Forge::GitHub), ("GH-", Forge::GitHub), ("!", Forge::GitLab), ("pull request #", Forge::Other)];
    marks
        .into_iter()
        .find_map(|(mark, forge)| Some(PullRequest { forge, number: inside.strip_prefix(mark)?.parse().ok()? }))
}

/// The numbers of the pull requests that a message blames, as in "regression from #12".
pub fn blamed_requests(message: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for word in message.split_whitespace().filter(|word| word.contains(['#', '!', '/', '-'])).take(200) {
        let bare = word.trim_start_matches(['(', '[', '<']);
        let mark = ["#", "!", "PR#", "GH-", "gh-"].into_iter().find_map(|mark| number_at(bare.strip_prefix(mark)?));
        let Some(number) = mark.or_else(|| Some(linked(bare)?.number)) else { continue };
        let start = word.as_ptr() as usize - message.as_ptr() as usize;
        // "This was caused by #12" blames; a subject that ends in "(#12)" only says where it landed.
        let is_own = word.starts_with("(#") && !message[..start].trim().contains('\n');
        let is_blamed = Lead::before(&message[..start]).blames_firmly() || is_blamed_by(&message[start + word.len()..]);
        if is_blamed && !is_own && !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers
}

/// As the message spells them: a name with its address, or an account.
pub fn reviewers(message: &str) -> Vec<&str> {
    let mut found: Vec<&str> = Vec::new();
    if let Some((_, accounts)) = message.lines().next().and_then(|subject| subject.rsplit_once(", r=")) {
        found.extend(accounts.split(','));
    }
    for (key, value) in message.lines().skip(1).filter_map(|line| line.split_once(':')) {
        match key.to_ascii_lowercase().as_str() {
            "reviewed-by" | "acked-by" | "approved-by" if value.matches('<').count() == 1 => found.push(value),
            "reviewed-by" | "acked-by" | "approved-by" | "reviewed by" | "approved by" => {
                found.extend(value.split(','))
            }
            // Without addresses, this is a list of those who were only asked.
            "reviewers" if value.contains('<') => {
                found.extend(value.split_inclusive('>').map(|one| one.trim_start_matches(',')))
            }
            "lgtms" => found.extend(value.split([' ', ','])),
            _ => {}
        }
    }
    found.into_iter().map(str::trim).filter(|person| person.contains(char::is_alphanumeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_forges_way_of_landing() {
        use {Forge::*, LandingKind::*};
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
            assert_eq!(landings(message)[0], Landing { request: PullRequest { forge, number: 12 }, kind }, "{message}");
        }
        for message in ["Add it (fixes #12)", "Revert \"Add it (#12)\"", "Add it\n\n    PR-URL: #12", "Mend #12"] {
            assert_eq!(landings(message), [], "{message}");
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

    #[test]
    fn reviewers_by_trailer_or_account() {
        let message =
            "Merge, r=ann,bo\n\nReviewed-by: Doe, J <j@example.com>\nLGTMs: @cy @di\nSigned-off-by: Ed\n Acked-by: Flo";
        assert_eq!(reviewers(message), ["ann", "bo", "Doe, J <j@example.com>", "@cy", "@di"]);
    }
}
