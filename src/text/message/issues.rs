//! Finds the issues that a message refers to.

use std::collections::HashSet;

use regex::{Captures, Match};

use super::lazy_regex::pattern;
use super::trackers::TrackerProject;

/// Names such as `UTF-8` look like a ticket's key, but are those of standards.
const STANDARDS: [&str; 9] = ["UTF-", "SHA-", "ISO-", "RFC-", "AES-", "GPL-", "CRC-", "TLS-", "UCS-"];
/// The start of a link is sought only this many bytes before its issue, which bounds the work on a huge word.
const LONGEST_ADDRESS: usize = 300;

/// One place where a message refers to an issue, a ticket or a CVE.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IssueCitation<'a> {
    /// The issue's name: `#12`, `ABC-12` or a CVE id.
    pub name: String,
    /// The link, or the `owner/name` before the number, if the message gives either.
    pub address: Option<&'a str>,
}

impl IssueCitation<'_> {
    /// Returns the tracker that the citation names, or `None` when it names none.
    pub fn project(&self) -> Option<TrackerProject> {
        TrackerProject::from_address(self.address?)
    }

    /// Tells whether the issue is cited by its URL, and not as `#12` or `owner/name#12`.
    pub fn is_link(&self) -> bool {
        self.address.is_some_and(|address| address.ends_with(&self.name[1..]) && address.contains('.'))
    }
}

/// Returns every `#12`, `owner/name#12`, `ABC-12`, CVE id and link to a numbered issue, in the message's order.
pub fn citations(message: &str) -> impl Iterator<Item = IssueCitation<'_>> {
    let reference = pattern!(concat!(
        // A number, as in `#12`, `/issues/12`, `show_bug.cgi?id=12`, `GH-12` or the end of `owner/name#12`.
        r"(?-u)(?:\B#|/issues/|/work_items/|show_bug\.cgi\?id=|\b(?:GH|gh)-|/[\w.-]+#)([0-9]+)\b",
        // A key, as in `CVE-2020-8177` or `ABC-12`.
        r"|\b(CVE-[0-9]{4}-[0-9]{4,}|[A-Z][A-Z0-9]+-[0-9]+)\b"
    ));
    reference.captures_iter(message).filter_map(|captures| read_citation(message, &captures))
}

fn read_citation<'a>(message: &'a str, captures: &Captures<'a>) -> Option<IssueCitation<'a>> {
    let reference = captures.get_match();
    match captures.get(1) {
        Some(number) => numbered_citation(message, reference, number),
        None if STANDARDS.iter().any(|prefix| reference.as_str().starts_with(prefix)) => None,
        None => Some(IssueCitation { name: reference.as_str().to_owned(), address: None }),
    }
}

fn numbered_citation<'a>(message: &'a str, reference: Match<'a>, number: Match<'a>) -> Option<IssueCitation<'a>> {
    let spelling = reference.as_str();
    // The link's target is a citation of its own, and tells more than its label does.
    if spelling.starts_with('#') && labels_a_link_to_an_issue(message, reference) {
        return None;
    }
    let address = if spelling.starts_with(['#', 'G', 'g']) {
        None
    } else {
        // A link includes its number, while `owner/name` ends before the `#`.
        let end = if spelling.contains('#') { number.start() - 1 } else { reference.end() };
        Some(&message[start_of_address(message, reference.start())..end])
    };
    Some(IssueCitation { name: format!("#{}", number.as_str()), address })
}

/// Tells whether the reference is the label of a link to an issue, in Markdown or HTML.
fn labels_a_link_to_an_issue(message: &str, reference: Match<'_>) -> bool {
    let after = &message[reference.end()..];
    let target = if after.starts_with("](http") {
        after.split(')').next()
    } else if after.starts_with("</a>") {
        message[..reference.start()].rsplit("<a ").next()
    } else {
        None
    };
    target.is_some_and(|link| link.contains("/issues/") || link.contains("/work_items/"))
}

/// Returns the offset of the URL or `owner/name` that runs up to the offset `end`.
fn start_of_address(message: &str, end: usize) -> usize {
    let is_in_address = |byte: &u8| byte.is_ascii_alphanumeric() || b"/:._-~%".contains(byte);
    let start = end - message[..end].bytes().rev().take(LONGEST_ADDRESS).take_while(is_in_address).count();
    start + message[start..end].find("http").unwrap_or(0)
}

/// Returns the names of the issues that a message cites, each once. A link is spelt `#12`, wherever it leads.
pub fn issue_references(message: &str) -> Vec<String> {
    issue_references_within(message, || &[])
}

/// Does what [`issue_references`] does, for a repository whose own trackers are known: a link to an unrelated project
/// is spelt `owner/name#12`. `own_trackers` is called only if the message gives an address.
pub fn issue_references_within<'a>(message: &str, own_trackers: impl Fn() -> &'a [TrackerProject]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for citation in citations(message) {
        let name = match citation.address {
            Some(_) => name_with_address(citation, own_trackers()),
            None => Some(citation.name),
        };
        if let Some(name) = name
            && seen.insert(name.clone())
        {
            names.push(name);
        }
    }
    names
}

/// Returns the name of an issue that is cited with an address, or `None` for an `owner/name#12` not known to be ours.
fn name_with_address(citation: IssueCitation<'_>, own_trackers: &[TrackerProject]) -> Option<String> {
    let tracker = if own_trackers.is_empty() { None } else { citation.project() };
    let Some(tracker) = tracker else {
        return citation.is_link().then_some(citation.name);
    };
    if own_trackers.iter().any(|own| own.is_same_as(&tracker)) {
        return Some(citation.name);
    }
    if !citation.is_link() {
        return None;
    }
    let is_unrelated = !tracker.path.is_empty() && !own_trackers.iter().any(|own| own.is_named_like(&tracker));
    Some(if is_unrelated { tracker.path + &citation.name } else { citation.name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_tickets_and_links() {
        let message = "BUG-567 UTF-8 (#12)\n\nCVE-2020-8177 https://example.com/o/r/issues/9 and #12, other/repo#5, \
                       <https://example.com/g/sub/p/-/work_items/7> [#3](https://example.com/x/y/issues/3) o/r#4";
        assert_eq!(issue_references(message), ["BUG-567", "#12", "CVE-2020-8177", "#9", "#7", "#3"]);
        let own = [TrackerProject::from_address("git@example.com:O/R.git").unwrap()];
        assert_eq!(
            issue_references_within(message, || &own),
            ["BUG-567", "#12", "CVE-2020-8177", "#9", "g/sub/p#7", "x/y#3", "#4"]
        );
    }
}
