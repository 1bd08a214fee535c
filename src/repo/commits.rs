//! Reads commit objects, and finds the commits that messages name.
//!
//! Commits are parsed here, as leniently as git parses them, because gix refuses an author with no e-mail address.

use std::sync::Arc;

use encoding_rs::Encoding;
use gix::bstr::ByteSlice;
use gix::objs::Kind;

use super::Repo;
use crate::base::error::Result;
use crate::data::{Commit, Fix, Id, Signature, Subject, Time};
use crate::text::message::{NamedCommits, TrackerProject, issue_references_within, scrub};

/// This is the first second of the year 9999, past which no calendar library follows.
const LAST_DATE: i64 = 253_370_764_800;
/// A time zone is written as `hhmm`, and lies less than a day from UTC.
const FARTHEST_ZONE: i32 = 2359;
/// A search by message gives up after this many ancestors, since it must read each one.
const RECENT_ANCESTORS: usize = 20_000;
/// A message may list any number of hashes, and only this many are looked up.
const MAX_NAMED_COMMITS: usize = 20;

impl Repo {
    pub fn commit(&self, id: Id) -> Result<Arc<Commit>> {
        self.caches.commits.get_or(id, || Ok(Arc::new(parse_commit(id, &self.read(id, Kind::Commit)?))))
    }

    /// Returns a commit in the role of a fix.
    pub fn fix(&self, id: Id) -> Result<Fix> {
        let commit = self.commit(id)?;
        Ok(Fix {
            id: Some(id),
            parents: self.parents(id)?,
            author: commit.author.clone(),
            message: commit.message.clone(),
            issues: self.issues_cited(&commit.message),
            ..Fix::default()
        })
    }

    /// Returns the tips and their ancestors, nearest first, as far back as a search by message goes.
    pub fn recent_ancestors(&self, tips: &[Id]) -> impl Iterator<Item = Result<Arc<Commit>>> {
        self.dag().ancestors(tips).ids().take(RECENT_ANCESTORS).map(|id| self.commit(id?))
    }

    /// Returns the nearest of those commits that is wanted.
    pub fn find_recent_ancestor(&self, tips: &[Id], is_wanted: impl Fn(&Commit) -> Result<bool>) -> Result<Option<Id>> {
        for commit in self.recent_ancestors(tips) {
            let commit = commit?;
            if is_wanted(&commit)? {
                return Ok(Some(commit.id));
            }
        }
        Ok(None)
    }

    /// Returns the projects that the remotes lead to.
    pub fn projects(&self) -> &[TrackerProject] {
        self.projects.get_or_init(|| {
            let urls = self
                .config
                .values()
                .iter()
                .filter(|value| value.key.starts_with("remote.") && value.key.ends_with(".url"));
            urls.filter_map(|value| TrackerProject::from_address(value.text.as_deref()?)).collect()
        })
    }

    /// Returns the issues that a message cites, reading links in the light of this repository's projects.
    pub fn issues_cited(&self, message: &str) -> Vec<String> {
        issue_references_within(message, || self.projects())
    }

    /// Returns the commit that a hash in a message stands for, or `None` unless exactly one commit has those digits.
    pub fn commit_named(&self, digits: &str) -> Option<Id> {
        let is_commit =
            |id: &Id| self.objects.header(*id).ok().flatten().is_some_and(|header| header.kind == Kind::Commit);
        let mut commits = self.objects.starting_with(digits).into_iter().filter(is_commit);
        let first = commits.next()?;
        commits.next().is_none().then_some(first)
    }

    /// Does what [`Self::commit_named`] does, faster and less exactly, for the many hashes in old messages.
    pub fn commit_cited(&self, digits: &str) -> Option<Id> {
        match self.objects.quickly_starting_with(digits)[..] {
            [] => None,
            [only] => self.read_links(only).is_ok().then_some(only),
            _ => self.commit_named(digits),
        }
    }

    /// Returns the commits that a message blames, reverts or mentions, each with its subject.
    pub fn commits_named_in(&self, message: &str) -> Result<Vec<(Id, String)>> {
        let claims = NamedCommits::parse(message);
        let hashes = [claims.culprits, claims.reverts, claims.mentions].concat();
        let named = hashes.into_iter().take(MAX_NAMED_COMMITS).filter_map(|digits| self.commit_named(digits));
        named.map(|id| Ok((id, self.commit(id)?.subject_line()))).collect()
    }

    /// Returns the subject with no trace in its message of the commits that it names.
    pub fn blinded(&self, subject: &Subject) -> Result<Subject> {
        let message = scrub(subject.message(), &self.commits_named_in(subject.message())?);
        Ok(subject.clone().with_message(message))
    }

    /// Returns the person's canonical name and address, according to the mailmap.
    pub fn mailmapped(&self, person: &Signature) -> Signature {
        let written = gix::actor::SignatureRef {
            name: person.name.as_str().into(),
            email: person.email.as_str().into(),
            time: "",
        };
        let canonical = self.mailmap.get_or_init(|| self.read_mailmap()).resolve_cow(written);
        Signature { name: canonical.name.to_string(), email: canonical.email.to_string(), time: person.time }
    }

    /// Joins the three mailmaps that git reads. As in git, one that cannot be read maps nobody.
    pub(super) fn read_mailmap(&self) -> gix::mailmap::Snapshot {
        let setting = |key: &str| self.config.string(key).ok().flatten();
        let sources = [
            self.project_file(".mailmap").ok().flatten(),
            setting("mailmap.blob").and_then(|name| self.git.run(["cat-file", "blob", "--end-of-options", name]).ok()),
            setting("mailmap.file").and_then(|file| std::fs::read(self.path_from_top(file)).ok()),
        ];
        gix::mailmap::Snapshot::from_bytes(&sources.into_iter().flatten().collect::<Vec<_>>().join(&b'\n'))
    }
}

fn parse_commit(id: Id, bytes: &[u8]) -> Commit {
    let (header, message) = bytes.split_once_str("\n\n").unwrap_or((bytes, b""));
    let encoding = header_field(header, "encoding ").and_then(declared_encoding).unwrap_or(encoding_rs::UTF_8);
    let decode = |bytes| {
        let (text, _had_errors) = encoding.decode_without_bom_handling(bytes);
        text
    };
    Commit {
        id,
        author: parse_signature(&decode(header_field(header, "author ").unwrap_or_default())),
        committer: parse_signature(&decode(header_field(header, "committer ").unwrap_or_default())),
        message: decode(message).into_owned(),
    }
}

/// Returns the rest of the first line that starts with `key`.
fn header_field<'h>(header: &'h [u8], key: &str) -> Option<&'h [u8]> {
    header.lines().find_map(|line| line.strip_prefix(key.as_bytes()))
}

/// Returns the encoding that a commit's header names. Git takes iconv's names, of which a few are not the web's.
fn declared_encoding(name: &[u8]) -> Option<&'static Encoding> {
    match &name.to_ascii_lowercase()[..] {
        b"latin-1" => Some(encoding_rs::WINDOWS_1252),
        b"cp932" => Some(encoding_rs::SHIFT_JIS),
        b"eucjp" => Some(encoding_rs::EUC_JP),
        b"cp936" => Some(encoding_rs::GBK),
        b"cp949" | b"euckr" => Some(encoding_rs::EUC_KR),
        b"cp950" => Some(encoding_rs::BIG5),
        // A commit's header is ASCII, so it cannot be the UTF-16 that it may claim to be.
        label => Encoding::for_label(label).map(Encoding::output_encoding),
    }
}

/// Reads `Name <address> seconds zone`, any part of which may be missing.
pub(super) fn parse_signature(line: &str) -> Signature {
    if let Some((name, rest)) = line.split_once('<')
        && let Some((_, date)) = line.rsplit_once('>')
    {
        let email = rest.split('>').next().unwrap_or_default();
        return Signature { name: name.trim().to_owned(), email: email.to_owned(), time: parse_time(date) };
    }
    let name = line.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ' ' | '+' | '-'));
    Signature { name: name.trim().to_owned(), email: String::new(), time: parse_time(&line[name.len()..]) }
}

/// Reads `seconds zone`. It returns `None` for a date outside the calendar, and takes an impossible zone for UTC.
fn parse_time(date: &str) -> Option<Time> {
    let mut words = date.split_whitespace();
    let seconds = words.next()?.parse().ok().filter(|seconds| (0..LAST_DATE).contains(seconds))?;
    let written_zone = words.next().and_then(|zone| zone.parse::<i32>().ok());
    let zone = written_zone.filter(|zone| (-FARTHEST_ZONE..=FARTHEST_ZONE).contains(zone)).unwrap_or(0);
    let hours = zone / 100;
    let minutes = zone % 100;
    Some(Time { seconds, offset: (hours * 60 + minutes) * 60 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_with_parts_missing() {
        let whole = parse_signature("A B <a@b> 100 -0130");
        assert_eq!(
            (&*whole.name, &*whole.email, whole.time),
            ("A B", "a@b", Some(Time { seconds: 100, offset: -5400 }))
        );
        let nameless = parse_signature("A B 100 +0000");
        assert_eq!((&*nameless.name, &*nameless.email, nameless.seconds()), ("A B", "", Some(100)));
        for line in ["A <a@b>", "A <a@b> 99999999999999999999 +0000", "A <a@b> -5 +0000", "> <", ""] {
            assert_eq!(parse_signature(line).time, None, "{line}");
        }
    }
}
