//! Issues that a message refers to.

use super::pattern;

/// Where issues are numbered: a project on a forge, or a whole tracker.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[deprecated(note = "rename: IssueTracker")]
pub struct Project {
    /// Empty when only `owner/name` is known.
    host: String,
    /// Empty for a whole tracker.
    pub path: String,
}

impl Project {
    /// From a remote's URL in any of git's forms, from the link to an issue, or from `owner/name`.
    #[deprecated(note = "rename: from_address")]
    pub fn at(address: &str) -> Option<Self> {
        let address = address.trim().to_ascii_lowercase();
        let parts = pattern!(concat!(
            r"^(?:(?:(?:https?|ssh|git|git\+ssh)://(?:[^/@]*@)?([^/:]+)(?::[0-9]*)?/?|(?:[^/@]*@)?([^/:.]+\.[^/:]+)[:/]|[^/@]*@[^/:]*:)/?)?",
            r"([0-9a-z_~][^:?]*?)??(?:\.git)?(?:/-)?/?(?:(?-u:\b)(?:issues|work_items)(?:/[0-9]*)?|show_bug\.cgi.*)?$"
        ))
        .captures(&address)?;
        let part = |index: usize| parts.get(index).map_or("", |found| found.as_str());
        let (host, path) = ([part(1), part(2)].concat(), part(3));
        // GitHub's REST API spells a project's address its own way.
        let path = path.strip_prefix("repos/").filter(|_| host.starts_with("api.")).unwrap_or(path);
        let host =
            ["api.", "www.", "ssh.", "redirect."].iter().find_map(|start| host.strip_prefix(start)).unwrap_or(&host);
        // A host without a dot is an alias of ssh's, which could stand for any.
        let host = if host.contains('.') || path.is_empty() { host } else { "" };
        (!host.is_empty() || path.contains('/')).then(|| Self { host: host.to_owned(), path: path.to_owned() })
    }

    #[deprecated(note = "rename: is_same_as")]
    pub fn is(&self, other: &Self) -> bool {
        self.path == other.path && (self.host == other.host || self.host.is_empty() || other.host.is_empty())
    }

    /// Whether one may be a fork or a mirror of the other.
    pub fn is_named_like(&self, other: &Self) -> bool {
        self.path.rsplit('/').next() == other.path.rsplit('/').next()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[deprecated(note = "rename: IssueCitation")]
pub struct Citation<'a> {
    /// `#12`, `ABC-12` or a CVE id.
    pub name: String,
    /// The link, or the `owner/name` before the number.
    pub address: Option<&'a str>,
}

impl Citation<'_> {
    pub fn project(&self) -> Option<Project> {
        Project::at(self.address?)
    }

    pub fn is_link(&self) -> bool {
        self.address.is_some_and(|address| address.ends_with(&self.name[1..]) && address.contains('.'))
    }
}

/// Every `#12`, `owner/name#12`, `ABC-12`, CVE id and link to a numbered issue, in order.
pub fn citations(message: &str) -> impl Iterator<Item = Citation<'_>> {
    let reference = pattern!(concat!(
        r"(?-u)(?:\B#|/issues/|/work_items/|show_bug\.cgi\?id=|\b(?:GH|gh)-|/[\w.-]+#)([0-9]+)\b",
        r"|\b(CVE-[0-9]{4}-[0-9]{4,}|[A-Z][A-Z0-9]+-[0-9]+)\b"
    ));
    reference.captures_iter(message).filter_map(|found| {
        let (whole, number) = (found.get_match(), found.get(1));
        let Some(number) = number else {
            let standard = ["UTF-", "SHA-", "ISO-", "RFC-", "AES-", "GPL-", "CRC-", "TLS-", "UCS-"];
            let is_standard = standard.iter().any(|prefix| whole.as_str().starts_with(prefix));
            return (!is_standard).then(|| Citation { name: whole.as_str().to_owned(), address: None });
        };
        let (before, after) = (&message[..whole.start()], &message[whole.end()..]);
        let in_address = |byte: &u8| byte.is_ascii_alphanumeric() || b"/:._-~%".contains(byte);
        let start = before.len() - before.bytes().rev().take(300).take_while(in_address).count();
        let start = message[start..whole.start()].find("http").map_or(start, |at| start + at);
        let address = match whole.as_str().as_bytes() {
            // A link's label, in Markdown or HTML, leaves the telling to its target.
            [b'#', ..] if after.starts_with("](http") || after.starts_with("</a>") => {
                let target = if after.starts_with(']') { after.split(')').next() } else { before.rsplit("<a ").next() };
                if target.is_some_and(|link| link.contains("/issues/") || link.contains("/work_items/")) {
                    return None;
                }
                None
            }
            [b'#' | b'G' | b'g', ..] => None,
            _ if whole.as_str().contains('#') => Some(&message[start..number.start() - 1]),
            _ => Some(&message[start..whole.end()]),
        };
        Some(Citation { name: format!("#{}", number.as_str()), address })
    })
}

/// The names of the issues that a message cites, each once. A link is spelt `#12`, whichever project it leads to.
pub fn issue_references(message: &str) -> Vec<String> {
    issue_references_within(message, || &[])
}

/// The same in a repository of one of these projects: a link to an unrelated one is spelt `owner/name#12`.
pub fn issue_references_within<'a>(message: &str, own: impl Fn() -> &'a [Project]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let name = |citation: Citation<'_>| match citation.address.filter(|_| !own().is_empty()).and_then(Project::at) {
        Some(project) if own().iter().any(|own| own.is(&project)) => Some(citation.name),
        _ if citation.address.is_some() && !citation.is_link() => None,
        Some(project) if !project.path.is_empty() && !own().iter().any(|own| own.is_named_like(&project)) => {
            Some(project.path + &citation.name)
        }
        _ => Some(citation.name),
    };
    citations(message).filter_map(name).filter(|name| seen.insert(name.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_tickets_and_links() {
        let message = "BUG-567 UTF-8 (#12)\n\nCVE-2020-8177 https://example.com/o/r/issues/9 and #12, other/repo#5, \
                       <https://example.com/g/sub/p/-/work_items/7> [#3](https://example.com/x/y/issues/3) o/r#4";
        assert_eq!(issue_references(message), ["BUG-567", "#12", "CVE-2020-8177", "#9", "#7", "#3"]);
        let own = [Project::at("git@example.com:O/R.git").unwrap()];
        assert_eq!(
            issue_references_within(message, || &own),
            ["BUG-567", "#12", "CVE-2020-8177", "#9", "g/sub/p#7", "x/y#3", "#4"]
        );
    }

    #[test]
    fn spellings_of_one_project() {
        let project = Project::at("https://example.com/o/r").unwrap();
        for address in [
            "https://user:secret@www.example.com:8443/O/R.git/",
            "ssh://git@ssh.example.com:443/o/r.git",
            "git@example.com:o/r",
            "git@work:o/r.git",
            "example.com/o/r/issues/7",
            "http://example.com/o/r/-/work_items/7",
            "https://api.example.com/repos/o/r/issues/7",
            "https://example.com/o/r/issues/",
            "o/r",
        ] {
            assert!(
                Project::at(address).is_some_and(|other| other.is(&project)),
                "{address}: {:?}",
                Project::at(address)
            );
        }
        for address in ["https://example.org/o/r", "https://example.com/p/r", "https://example.com/issues/7"] {
            assert!(!Project::at(address).unwrap().is(&project), "{address}");
        }
        assert_eq!(Project::at("https://bugs.example.com/show_bug.cgi?id=7"), Project::at("https://bugs.example.com"));
        assert_eq!(["/srv/o/r.git", "file:///o/r", "../r", "."].map(Project::at), [const { None }; 4]);
    }
}
