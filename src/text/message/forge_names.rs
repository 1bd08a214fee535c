//! Reads the names that forges give to commits and pull requests, as people copy them from a browser.

use super::lazy_regex::pattern;
use super::trackers::TrackerProject;
use crate::data::{Forge, PullRequest};

/// A name that a forge knows and git does not.
#[derive(Debug, PartialEq, Eq)]
pub enum ForgeName<'a> {
    /// The address of a commit's page has these digits of its hash.
    Commit(&'a str),
    /// The number of a pull request, or perhaps of an issue, and its project if the name has one.
    Request { request: PullRequest, project: Option<TrackerProject> },
}

impl<'a> ForgeName<'a> {
    /// Reads `#12`, `!12`, `owner/name#12`, or the address of a commit, a pull request or an issue.
    pub fn parse(text: &'a str) -> Option<Self> {
        if !text.contains(['#', '!', '/']) {
            return None;
        }
        Self::commit_address(text).or_else(|| Self::request_address(text)).or_else(|| Self::number(text))
    }

    fn commit_address(text: &'a str) -> Option<Self> {
        // The second form is that of cgit, of gitweb, and of one commit in a merge request. The third is Gitiles's.
        let address = pattern!(
            r"(?x) (?: /(?:commits?|changes)/([0-9a-fA-F]{7,64})
                     | [?&;](?:id|h|commit_id)=([0-9a-fA-F]{7,64})
                     | /\+/([0-9a-fA-F]{40,64})
                   ) (?:[^0-9A-Za-z]|\z)"
        );
        let found = address.captures(text).filter(|_| is_address(text))?;
        Some(Self::Commit(found.iter().skip(1).flatten().next()?.as_str()))
    }

    fn request_address(text: &str) -> Option<Self> {
        let address =
            pattern!(r"\A(.+?)(?:/-)?/(pulls?|issues|merge_requests|pull-requests|\+)/([0-9]+)(?:[^0-9A-Za-z]|\z)");
        let found = address.captures(text).filter(|_| is_address(text))?;
        let forge = match &found[2] {
            "merge_requests" => Forge::GitLab,
            "pull-requests" => Forge::Other,
            "+" => Forge::Gerrit,
            _ => Forge::GitHub,
        };
        // Gerrit numbers the changes of all its projects together, on a host of its own.
        let project = if forge == Forge::Gerrit { None } else { TrackerProject::from_address(&found[1]) };
        Some(Self::Request { request: PullRequest { forge, number: found[3].parse().ok()? }, project })
    }

    fn number(text: &str) -> Option<Self> {
        let found =
            pattern!(r"\A(?:([0-9A-Za-z_.-]+/[0-9A-Za-z_./-]+)|(?:PR|MR|pr|mr) ?)?([#!])([0-9]+)\z").captures(text)?;
        let forge = if &found[2] == "!" { Forge::GitLab } else { Forge::GitHub };
        let project = found.get(1).and_then(|path| TrackerProject::from_address(path.as_str()));
        Some(Self::Request { request: PullRequest { forge, number: found[3].parse().ok()? }, project })
    }
}

/// Tells an address, with or without its scheme, from the name of a ref such as `origin/pull/12`.
fn is_address(text: &str) -> bool {
    pattern!(r"\A(?:https?://|[0-9A-Za-z-]+\.[0-9A-Za-z.-]+/)").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_forges_addresses() {
        for tail in [
            "commit/abc1234",
            "-/commit/abc1234#note_1",
            "pull/12/commits/abc1234",
            "commit/abc1234.patch",
            "commit/?id=abc1234",
        ] {
            let address = format!("https://example.com/o/r/{tail}");
            assert_eq!(ForgeName::parse(&address), Some(ForgeName::Commit("abc1234")), "{tail}");
        }
        let project = TrackerProject::from_address("example.com/o/r");
        for (tail, forge) in [
            ("pull/12/files#diff-1", Forge::GitHub),
            ("pulls/12", Forge::GitHub),
            ("-/merge_requests/12", Forge::GitLab),
        ] {
            let expected = ForgeName::Request { request: PullRequest { forge, number: 12 }, project: project.clone() };
            assert_eq!(ForgeName::parse(&format!("https://example.com/o/r/{tail}")), Some(expected), "{tail}");
        }
        for text in ["origin/pull/12", "#12a", "12", "https://example.com/o/r/pull/12a"] {
            assert_eq!(ForgeName::parse(text), None, "{text}");
        }
    }
}
