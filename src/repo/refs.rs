//! References and revision names, through git, which reads every ref storage and all of its own syntax.

use gix::bstr::ByteSlice;
use gix::objs::Kind;

use super::{Config, Git, Repo};
use crate::base::error::{Error, Result};
use crate::data::{Id, RefFilter};
use crate::text::versions;

#[derive(Debug, Clone)]
pub struct Reference {
    /// Without `refs/tags/`, `refs/heads/` or `refs/remotes/`.
    pub name: String,
    pub commit: Id,
}

/// The commits that branches and tags point to.
pub(super) struct Tips {
    all: Vec<Id>,
    /// Those of tags, and of branches that are a project's main line by their name or as a remote's default.
    published: Vec<Id>,
}

pub(super) fn replacements(git: &Git, config: &Config) -> Result<Vec<(Id, Id)>> {
    if std::env::var_os("GIT_NO_REPLACE_OBJECTS").is_some() || config.boolean("core.useReplaceRefs")? == Some(false) {
        return Ok(Vec::new());
    }
    let base = std::env::var("GIT_REPLACE_REF_BASE").unwrap_or_else(|_| "refs/replace/".into());
    let listing = git.run(["for-each-ref", "--format=%(refname:lstrip=-1) %(objectname)", "--", &base])?;
    let pair = |line: &[u8]| {
        let (replaced, replacement) = line.split_once_str(" ")?;
        Some((Id::from_hex(replaced).ok()?, Id::from_hex(replacement).ok()?))
    };
    Ok(listing.lines().filter_map(pair).collect())
}

impl Repo {
    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<Id>> {
        Ok(self.resolve_all(&["HEAD"])?.remove(0).ok())
    }

    pub fn resolve(&self, name: &str) -> Result<Id> {
        self.resolve_all(&[name])?.remove(0)
    }

    /// The commit that each name stands for, with at most one git process for the lot.
    pub fn resolve_all(&self, names: &[&str]) -> Result<Vec<Result<Id>>> {
        let is_commit = |id: &Id| {
            id.kind() == self.objects.hash
                && matches!(self.objects.header(*id), Ok(Some(header)) if header.kind == Kind::Commit)
        };
        let known: Vec<Option<Id>> =
            names.iter().map(|name| Id::from_hex(name.as_bytes()).ok().filter(is_commit)).collect();
        let mut questions = String::new();
        for (name, _) in names.iter().zip(&known).filter(|(_, id)| id.is_none()) {
            // `:/text` would take the suffix for part of its pattern.
            let suffix = if name.starts_with(":/") { "" } else { "^{commit}" };
            let name = name.replace(['\n', '\0'], " ");
            questions += &format!("{name}{suffix}\n{name}\n");
        }
        let mut command = self.git.command(["cat-file", "--batch-check=%(objectname) %(objecttype)"]);
        command.env("GIT_NO_LAZY_FETCH", "1");
        let answers =
            match if questions.is_empty() { Ok(Vec::new()) } else { super::git::finish(command, questions.as_bytes()) }
            {
                Ok(answers) => answers,
                // Git dies on some names, such as `@{upstream}` without one. That must cost only that name.
                Err(error) if names.len() == 1 => return Ok(vec![Err(error)]),
                Err(_) => {
                    let (first, second) = names.split_at(names.len() / 2);
                    return Ok([self.resolve_all(first)?, self.resolve_all(second)?].concat());
                }
            };
        let mut answers = answers.lines().map(|line| line.rsplit_once_str(" ").unwrap_or_default());
        let resolve = |(name, known): (&&str, Option<Id>)| {
            known.map_or_else(
                || self.read_answer(name, answers.next().unwrap_or_default(), answers.next().unwrap_or_default().1),
                Ok,
            )
        };
        Ok(names.iter().zip(known).map(resolve).collect())
    }

    fn read_answer(&self, name: &str, peeled: (&[u8], &[u8]), plain_kind: &[u8]) -> Result<Id> {
        if let (Ok(id), b"commit") = (Id::from_hex(peeled.0), peeled.1) {
            return Ok(id);
        }
        Err(match plain_kind {
            b"ambiguous" => Error::new(format!("short object ID {name} is ambiguous")).hint("give more of its digits"),
            b"tree" | b"blob" | b"tag" => Error::new(format!("'{name}' is a {}, not a commit", plain_kind.as_bstr())),
            _ if name == "HEAD" => Error::new("your current branch does not have any commits yet"),
            _ if self.is_shallow() => Error::new(format!("bad revision '{name}'"))
                .hint("this clone is shallow; 'git fetch --unshallow' may bring it"),
            _ => Error::new(format!("bad revision '{name}'")),
        })
    }

    /// Whether a branch or tag reaches the commit. Any other is lost at the next `git gc`, and no clone has it.
    pub fn is_kept(&self, id: Id) -> Result<bool> {
        self.reaches(&self.tips()?.all, id)
    }

    /// Whether a tag or the main line reaches the commit, so that others can look its hash up for good.
    pub fn is_published(&self, id: Id) -> Result<bool> {
        self.reaches(&self.tips()?.published, id)
    }

    fn tips(&self) -> Result<&Tips> {
        let read = || {
            let format = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)";
            let listing = self.git.run(["for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags"])?;
            let mut tips = Tips { all: Vec::new(), published: Vec::new() };
            for (id, name) in listing.lines().filter_map(|line| line.split_once_str(" ")) {
                let Some(id) = Id::from_hex(id).ok().filter(|&id| self.parents(id).is_ok()) else { continue };
                let last = name.rsplit_str("/").next().unwrap_or_default();
                let is_main =
                    matches!(last, b"HEAD" | b"main" | b"master" | b"trunk" | b"develop" | b"mainline" | b"next");
                tips.all.push(id);
                tips.published.extend((is_main || name.starts_with(b"refs/tags/")).then_some(id));
            }
            Ok(tips)
        };
        self.caches.tips.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// In version order, with pre-releases before their release.
    pub fn tags(&self, filter: &RefFilter) -> Result<Vec<Reference>> {
        let mut tags = self.references(&["refs/tags"])?;
        tags.retain(|tag| filter.has_tag(&tag.name));
        if self.config.get("versionsort.suffix").is_none() {
            tags.sort_by_cached_key(|tag| versions::order(&tag.name));
        } else {
            // git takes a name such as `rc-2.0` for a pre-release of every other name, so each prefix is kept together.
            tags.sort_by_cached_key(|tag| versions::order(&tag.name).0);
        }
        Ok(tags)
    }

    pub fn branches(&self, filter: &RefFilter) -> Result<Vec<Reference>> {
        Ok(self
            .references(&["refs/heads", "refs/remotes"])?
            .into_iter()
            .filter(|branch| filter.has_branch(&branch.name))
            .collect())
    }

    /// The refs below the given folders that lead to a commit, in git's version order.
    fn references(&self, folders: &[&str]) -> Result<Vec<Reference>> {
        let command =
            ["for-each-ref", "--sort=version:refname", "--format=%(objectname) %(refname:lstrip=2) %(symref)"];
        let listing = self.git.run(command.iter().chain(folders))?;
        let listing = listing.to_str_lossy();
        let rows: Vec<(&str, &str)> =
            listing.lines().filter_map(|line| line.strip_suffix(' ')?.split_once(' ')).collect();
        let commits = self.resolve_all(&rows.iter().map(|row| row.0).collect::<Vec<_>>())?;
        Ok(rows
            .iter()
            .zip(commits)
            .filter_map(|(row, commit)| Some(Reference { name: row.1.to_owned(), commit: commit.ok()? }))
            .collect())
    }
}
