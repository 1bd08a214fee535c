//! From the names of revisions to commits. Git resolves them, so that all of its syntax works. A name that
//! git does not know may still be one of a forge's.

use gix::bstr::ByteSlice;
use gix::objs::Kind;

use super::git::finish;
use super::repository::Repo;
use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::text::message::ForgeName;

/// One line of the output of `git cat-file --batch-check`.
#[derive(Default)]
struct CatFileAnswer<'a> {
    /// The object's hash, or the name that was asked about when git could not resolve it.
    object: &'a [u8],
    /// The object's type, or a word such as `missing` or `ambiguous`.
    kind: &'a [u8],
}

impl<'a> CatFileAnswer<'a> {
    fn parse(line: &'a [u8]) -> Self {
        let (object, kind) = line.rsplit_once_str(" ").unwrap_or_default();
        Self { object, kind }
    }

    fn commit(&self) -> Option<Id> {
        if self.kind == b"commit" { Id::from_hex(self.object).ok() } else { None }
    }
}

impl Repo {
    /// Returns the commit that HEAD names, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Id>> {
        Ok(self.resolve_all(&["HEAD"])?.remove(0).ok())
    }

    /// Returns the commit that a name stands for.
    pub fn resolve(&self, name: &str) -> Result<Id> {
        self.resolve_all(&[name])?.remove(0)
    }

    /// Returns for each name its commit, or the reason why it has none. This usually takes one git process at most.
    pub fn resolve_all(&self, names: &[&str]) -> Result<Vec<Result<Id>>> {
        let full_hashes: Vec<Option<Id>> = names.iter().map(|name| self.commit_with_full_hash(name)).collect();
        let unresolved = names.iter().zip(&full_hashes).filter(|(_, id)| id.is_none()).map(|(name, _)| *name);
        let output = match self.ask_git_about(unresolved) {
            Ok(output) => output,
            // Git dies on some names, such as `@{upstream}` without one. That must cost only that name.
            Err(error) if names.len() == 1 => return Ok(vec![Err(error)]),
            Err(_) => {
                let (first_half, second_half) = names.split_at(names.len() / 2);
                return Ok([self.resolve_all(first_half)?, self.resolve_all(second_half)?].concat());
            }
        };
        let mut answers = output.lines().map(CatFileAnswer::parse);
        let mut commits = Vec::with_capacity(names.len());
        for (name, full_hash) in names.iter().zip(full_hashes) {
            if let Some(id) = full_hash {
                commits.push(Ok(id));
                continue;
            }
            let peeled = answers.next().unwrap_or_default();
            let unpeeled = answers.next().unwrap_or_default();
            commits.push(match peeled.commit() {
                Some(id) => Ok(id),
                None => match ForgeName::parse(name) {
                    Some(forge_name) => self.resolve_forge_name(forge_name),
                    None => Err(self.why_not_a_commit(name, unpeeled.kind)),
                },
            });
        }
        Ok(commits)
    }

    /// Returns the commit when the name is the whole hash of one, for which git need not be asked.
    fn commit_with_full_hash(&self, name: &str) -> Option<Id> {
        let id = Id::from_hex(name.as_bytes()).ok()?;
        if id.kind() != self.objects.hash {
            return None;
        }
        // This spares reading the object of each of many tags. The commit-graph alone may list a pruned commit.
        if self.graph.generation(id).is_exact() && self.objects.is_packed(id) {
            return Some(id);
        }
        let header = self.objects.header(id).ok()??;
        (header.kind == Kind::Commit).then_some(id)
    }

    /// Returns two lines for each name: the commit that it leads to, and the object that it names itself.
    fn ask_git_about<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<Vec<u8>> {
        let mut questions = String::new();
        for name in names {
            // `:/text` would take the suffix for part of its pattern.
            let suffix = if name.starts_with(":/") { "" } else { "^{commit}" };
            let name = name.replace(['\n', '\0'], " ");
            questions += &format!("{name}{suffix}\n{name}\n");
        }
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.git.command(["cat-file", "--batch-check=%(objectname) %(objecttype)"]);
        command.env("GIT_NO_LAZY_FETCH", "1");
        finish(command, questions.as_bytes())
    }

    /// Returns the error for a name that leads to no commit. `kind` is what git says that the name itself stands for.
    fn why_not_a_commit(&self, name: &str, kind: &[u8]) -> Error {
        match kind {
            b"ambiguous" => Error::new(format!("short object ID {name} is ambiguous")).hint("give more of its digits"),
            b"tree" | b"blob" | b"tag" => Error::new(format!("'{name}' is a {}, not a commit", kind.as_bstr())),
            _ if name == "HEAD" => Error::new("your current branch does not have any commits yet"),
            _ if self.is_shallow() => Error::new(format!("bad revision '{name}'"))
                .hint("this clone is shallow; 'git fetch --unshallow' may bring it"),
            _ => Error::new(format!("bad revision '{name}'")),
        }
    }
}
