//! Identifies the place where issues are numbered, however its address is spelt.

use super::lazy_regex::pattern;

/// A place where issues are numbered: one project on a forge, or a whole tracker such as a Bugzilla.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TrackerProject {
    /// The host's name, which is empty when only `owner/name` is known.
    host: String,
    /// The project's `owner/name`, which is empty for a whole tracker.
    pub path: String,
}

impl TrackerProject {
    /// Reads a remote's URL in any of git's forms, the link to an issue, or `owner/name`. Returns `None` for anything
    /// else, such as a local path.
    pub fn from_address(address: &str) -> Option<Self> {
        let address_pattern = pattern!(concat!(
            r"^(?:(?:",
            // A URL's start, as in `https://user@example.com:8443/`.
            r"(?:https?|ssh|git|git\+ssh)://(?:[^/@]*@)?([^/:]+)(?::[0-9]*)?/?",
            // A host without a scheme, as in `git@example.com:` or `example.com/`.
            r"|(?:[^/@]*@)?([^/:.]+\.[^/:]+)[:/]",
            // An alias of ssh's, as in `git@work:`.
            r"|[^/@]*@[^/:]*:",
            r")/?)?",
            // The project, as in `owner/name.git` or GitLab's `group/name/-/`.
            r"([0-9a-z_~][^:?]*?)??(?:\.git)?(?:/-)?/?",
            // The part that leads to an issue, as in `issues/7` or `show_bug.cgi?id=7`.
            r"(?:(?-u:\b)(?:issues|work_items)(?:/[0-9]*)?|show_bug\.cgi.*)?$"
        ));
        let address = address.trim().to_ascii_lowercase();
        let captures = address_pattern.captures(&address)?;
        let host = captures.get(1).or(captures.get(2)).map_or("", |host| host.as_str());
        let mut path = captures.get(3).map_or("", |path| path.as_str());

        // GitHub's REST API spells a project's address its own way.
        if host.starts_with("api.") {
            path = path.strip_prefix("repos/").unwrap_or(path);
        }
        let mut host = without_service_prefix(host);
        // A host without a dot is an alias of ssh's, which could stand for any host.
        if !host.contains('.') && !path.is_empty() {
            host = "";
        }
        if host.is_empty() && !path.contains('/') {
            return None;
        }
        Some(Self { host: host.to_owned(), path: path.to_owned() })
    }

    /// Tells whether both are the same project. An unknown host matches any.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.path == other.path && (self.host == other.host || self.host.is_empty() || other.host.is_empty())
    }

    /// Tells whether both have the same name under any owner, so that one may be a fork or a mirror of the other.
    pub fn is_named_like(&self, other: &Self) -> bool {
        self.path.rsplit('/').next() == other.path.rsplit('/').next()
    }
}

fn without_service_prefix(host: &str) -> &str {
    ["api.", "www.", "ssh.", "redirect."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_project() {
        let project = TrackerProject::from_address("https://example.com/o/r").unwrap();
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
                TrackerProject::from_address(address).is_some_and(|other| other.is_same_as(&project)),
                "{address}: {:?}",
                TrackerProject::from_address(address)
            );
        }
        for address in ["https://example.org/o/r", "https://example.com/p/r", "https://example.com/issues/7"] {
            assert!(!TrackerProject::from_address(address).unwrap().is_same_as(&project), "{address}");
        }
        assert_eq!(
            TrackerProject::from_address("https://bugs.example.com/show_bug.cgi?id=7"),
            TrackerProject::from_address("https://bugs.example.com")
        );
        assert_eq!(["/srv/o/r.git", "file:///o/r", "../r", "."].map(TrackerProject::from_address), [const { None }; 4]);
    }
}
