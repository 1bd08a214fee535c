//! Works out the addresses of a project's commits, lines and pull requests from the URL of a remote.

use gix::bstr::{BStr, ByteSlice};
use gix::url::Scheme;

use crate::data::{Forge, Id, Path, PullRequest};
use crate::repo::Repo;
use crate::text::message::pattern;

/// The parts of an address that differ from one kind of forge to the next.
struct SiteLayout {
    commit: &'static str,
    file: &'static str,
    request: &'static str,
}

const GITHUB: SiteLayout = SiteLayout { commit: "commit", file: "blob", request: "pull" };
const GITLAB: SiteLayout = SiteLayout { commit: "-/commit", file: "-/blob", request: "-/merge_requests" };
const GITEA: SiteLayout = SiteLayout { commit: "commit", file: "src/commit", request: "pulls" };
const BITBUCKET: SiteLayout = SiteLayout { commit: "commits", file: "src", request: "pull-requests" };

/// A host with one of these words in its name has that layout. Any other is taken to have GitHub's.
const LAYOUTS: [(&str, &SiteLayout); 5] =
    [("gitlab", &GITLAB), ("gitea", &GITEA), ("forgejo", &GITEA), ("codeberg", &GITEA), ("bitbucket", &BITBUCKET)];

/// A project's pages on its forge.
pub struct ProjectSite {
    /// The address of the project's front page. It never holds a user's name or a token.
    home: String,
    layout: &'static SiteLayout,
}

impl ProjectSite {
    /// Returns the site of the remote with this name, or else that of `origin`, or else that of the first remote.
    pub fn of_remote(repo: &Repo, name: &str) -> Option<Self> {
        let named = [name, "origin"].map(|name| repo.config.values_of(&format!("remote.{name}.url")).next());
        let any =
            repo.config.values().iter().filter(|value| value.key.starts_with("remote.") && value.key.ends_with(".url"));
        named.into_iter().flatten().chain(any).find_map(|value| Self::from_url(value.text.as_deref()?))
    }

    /// Returns `None` for a URL that says nothing of a web site, such as a local path or an alias of ssh's.
    fn from_url(address: &str) -> Option<Self> {
        let url = gix::url::parse(BStr::new(address)).ok()?;
        let host = url.host()?.to_ascii_lowercase();
        let port = url.port.map(|port| format!(":{port}")).unwrap_or_default();
        let server = match url.scheme {
            Scheme::Http => format!("http://{host}{port}"),
            Scheme::Https => format!("https://{host}{port}"),
            Scheme::Ssh | Scheme::Git => format!("https://{}", web_host(&host)?),
            _ => return None,
        };
        let path = url.path.to_str().ok()?.split(['?', '#']).next()?.trim_matches('/');
        let home = format!("{server}/{}", path.strip_suffix(".git").unwrap_or(path));
        // Any other character could end the link, or belong to a password that was not written as one.
        let is_plain = pattern!(r"\Ahttps?://[0-9a-z.-]+(?::[0-9]+)?/[0-9A-Za-z._~/-]+\z").is_match(&home);
        let layout = LAYOUTS.iter().find(|(word, _)| host.contains(word)).map_or(&GITHUB, |(_, layout)| layout);
        is_plain.then_some(Self { home, layout })
    }

    pub fn commit(&self, id: Id) -> String {
        format!("{}/{}/{id}", self.home, self.layout.commit)
    }

    /// Returns the address of a file's line, which is counted from 1.
    pub fn line(&self, commit: Id, path: &Path, line: u32) -> String {
        let encoded = |&byte: &u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path: String = path.bytes().iter().map(encoded).collect();
        format!("{}/{}/{commit}/{path}#L{line}", self.home, self.layout.file)
    }

    /// Returns `None` for a Gerrit change, which is not on the site that the remote leads to.
    pub fn request(&self, request: PullRequest) -> Option<String> {
        let folder = match request.forge {
            Forge::GitLab => GITLAB.request,
            Forge::GitHub | Forge::Other => self.layout.request,
            Forge::Gerrit => return None,
        };
        Some(format!("{}/{folder}/{}", self.home, request.number))
    }
}

/// Returns the web server that goes with an ssh server, such as `example.com` for `ssh.example.com`, and for the alias
/// `example.com-work` by which people choose among their keys.
fn web_host(ssh_host: &str) -> Option<String> {
    let without_service = ["ssh.", "altssh."].iter().find_map(|prefix| ssh_host.strip_prefix(prefix));
    let (domain, ending) = without_service.unwrap_or(ssh_host).rsplit_once('.')?;
    Some(format!("{domain}.{}", ending.split(['-', '_']).next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_remote_leads_to_one_site() {
        for address in [
            "https://user:secret@example.com/O/r.git/",
            "https://secret@example.com/O/r?token=secret",
            "ssh://git@ssh.example.com:443/O/r.git",
            "git@example.com:O/r.git",
            "git@example.com-work:O/r",
            "git://example.com/O/r",
        ] {
            assert_eq!(ProjectSite::from_url(address).expect(address).home, "https://example.com/O/r");
        }
        for address in
            ["/srv/o/r.git", "file:///o/r", "git@work:o/r", "https://example.com/o/r)[x", "https://u:1/2@a.com/r"]
        {
            assert!(ProjectSite::from_url(address).is_none(), "{address}");
        }
    }
}
