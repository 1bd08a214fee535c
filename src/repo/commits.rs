//! Commit objects, read as leniently as git reads them: gix refuses an author with no e-mail.

use std::sync::Arc;

use encoding_rs::Encoding;
use gix::bstr::ByteSlice;
use gix::objs::Kind;

use super::Repo;
use crate::base::error::{Error, Result};
use crate::data::{Commit, Fix, Id, Signature, Subject, Time};
use crate::text::message::{Claims, Project, issue_references_within, scrub};

/// The first second of the year 9999, past which no calendar library follows.
const LAST_DATE: i64 = 253_370_764_800;

impl Repo {
    pub fn commit(&self, id: Id) -> Result<Arc<Commit>> {
        self.caches.commits.get_or(id, || {
            let bytes = self.read(id, Kind::Commit)?;
            let (header, message) = bytes.split_once_str("\n\n").unwrap_or((&bytes, b""));
            let field = |name: &str| header.lines().find_map(|line| line.strip_prefix(name.as_bytes()));
            let encoding = field("encoding ").and_then(declared_encoding).unwrap_or(encoding_rs::UTF_8);
            let decode = |bytes| encoding.decode_without_bom_handling(bytes).0;
            let signature = |name: &str| parse_signature(&decode(field(name).unwrap_or_default()));
            Ok(Arc::new(Commit {
                id,
                author: signature("author "),
                committer: signature("committer "),
                message: decode(message).into_owned(),
            }))
        })
    }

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

    /// The projects that the remotes lead to.
    pub fn projects(&self) -> &[Project] {
        self.projects.get_or_init(|| {
            let urls =
                self.config.0.iter().filter(|value| value.key.starts_with("remote.") && value.key.ends_with(".url"));
            urls.filter_map(|value| Project::at(value.text.as_deref()?)).collect()
        })
    }

    pub fn issues_cited(&self, message: &str) -> Vec<String> {
        issue_references_within(message, || self.projects())
    }

    /// The commit that a hash in a message stands for, if exactly one is present.
    pub fn commit_named(&self, digits: &str) -> Option<Id> {
        let is_commit =
            |id: &Id| self.objects.header(*id).ok().flatten().is_some_and(|header| header.kind == Kind::Commit);
        let mut commits = self.objects.starting_with(digits).into_iter().filter(is_commit);
        commits.next().filter(|_| commits.next().is_none())
    }

    /// The same, less exactly, for the many hashes in old messages.
    pub fn commit_cited(&self, digits: &str) -> Option<Id> {
        match self.objects.quickly_starting_with(digits)[..] {
            [] => None,
            [only] => self.read_start_of_commit(only).is_ok().then_some(only),
            _ => self.commit_named(digits),
        }
    }

    /// The commits that a message blames, reverts or mentions, with their subjects.
    pub fn commits_named_in(&self, message: &str) -> Result<Vec<(Id, String)>> {
        let claims = Claims::parse(message);
        let named = [claims.culprits, claims.reverts, claims.mentions]
            .concat()
            .into_iter()
            .take(20)
            .filter_map(|digits| self.commit_named(digits));
        named.map(|id| Ok((id, self.commit(id)?.subject()))).collect()
    }

    /// Returns the subject with no trace in its message of the commits that it names.
    pub fn blinded(&self, subject: &Subject) -> Result<Subject> {
        let message = scrub(subject.message(), &self.commits_named_in(subject.message())?);
        Ok(subject.clone().with_message(message))
    }

    /// The oldest commit of which this one is a cherry-pick, and which some branch or tag reaches; else the commit itself.
    pub fn original_of(&self, id: Id) -> Result<Id> {
        let mut chain = vec![id];
        loop {
            let latest = chain[chain.len() - 1];
            let commit = self.commit(latest)?;
            let sources = Claims::parse(&commit.message).picked_from;
            match sources.iter().filter_map(|digits| self.commit_named(digits)).find(|source| !chain.contains(source)) {
                Some(source) => chain.push(source),
                None => break,
            }
        }
        for &source in chain[1..].iter().rev() {
            if self.is_kept(source)? {
                return Ok(source);
            }
        }
        Ok(id)
    }

    /// The person's canonical name and address.
    pub fn mailmapped(&self, person: &Signature) -> Signature {
        let mailmap = self.mailmap.get_or_init(|| {
            let setting = |key: &str| self.config.string(key).ok().flatten();
            // As in git, a mailmap that cannot be read maps nobody.
            let sources = [
                self.project_file(".mailmap").ok().flatten(),
                setting("mailmap.blob")
                    .and_then(|name| self.git.run(["cat-file", "blob", "--end-of-options", name]).ok()),
                setting("mailmap.file").and_then(|file| std::fs::read(self.path_from_top(file)).ok()),
            ];
            gix::mailmap::Snapshot::from_bytes(&sources.into_iter().flatten().collect::<Vec<_>>().join(&b'\n'))
        });
        let written = gix::actor::SignatureRef {
            name: person.name.as_str().into(),
            email: person.email.as_str().into(),
            time: "",
        };
        let canonical = mailmap.resolve_cow(written);
        Signature { name: canonical.name.to_string(), email: canonical.email.to_string(), time: person.time }
    }
}

/// A commit's tree and parents.
pub(super) fn parse_links(id: Id, bytes: &[u8]) -> Result<(Id, Vec<Id>)> {
    let parse = |digits: Option<&[u8]>| {
        digits
            .and_then(|digits| Id::from_hex(digits).ok())
            .ok_or_else(|| Error::new(format!("commit {id} is corrupt: bad tree or parent line")))
    };
    let mut lines = bytes.lines();
    let tree = parse(lines.next().and_then(|line| line.strip_prefix(b"tree ")))?;
    let parents = lines.map_while(|line| line.strip_prefix(b"parent ")).map(|digits| parse(Some(digits)));
    Ok((tree, parents.collect::<Result<_>>()?))
}

/// Git takes iconv's names, of which a few are not the web's.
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

pub(super) fn parse_signature(line: &str) -> Signature {
    let (name, email, date) = match (line.split_once('<'), line.rsplit_once('>')) {
        (Some((name, rest)), Some((_, date))) => (name, rest.split('>').next().unwrap_or_default(), date),
        _ => {
            let name = line.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ' ' | '+' | '-'));
            (name, "", &line[name.len()..])
        }
    };
    let mut date = date.split_whitespace();
    let seconds =
        date.next().and_then(|seconds| seconds.parse().ok()).filter(|seconds| (0..LAST_DATE).contains(seconds));
    let zone: i32 =
        date.next().and_then(|zone| zone.parse().ok()).filter(|zone| (-2359..=2359).contains(zone)).unwrap_or(0);
    let offset = (zone / 100 * 60 + zone % 100) * 60;
    Signature {
        name: name.trim().to_owned(),
        email: email.to_owned(),
        time: seconds.map(|seconds| Time { seconds, offset }),
    }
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
