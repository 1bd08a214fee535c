//! Fixes that are not commits yet: the index, the work tree, a patch. Nothing is written to the repository.

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;

use super::Repo;
use super::commits::parse_signature;
use crate::base::error::{Context, Error, Result};
use crate::data::{Change, File, Fix, Id, Path, Signature};
use crate::text::lines::unified::{self, Naming};

impl Repo {
    pub fn staged(&self) -> Result<Fix> {
        let head = self.head_of_work_tree()?;
        let listing = self.git.run([
            "diff-index",
            "--cached",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--ita-invisible-in-index",
            &head.to_string(),
            "--",
        ])?;
        let mut changes = Vec::new();
        for entry in listing.split_str("\0").collect::<Vec<_>>().chunks_exact(2) {
            let (fields, path): (Vec<&[u8]>, _) = (entry[0][1..].split_str(" ").collect(), Path::new(entry[1]));
            let [old_mode, new_mode, old, new, status] = fields[..] else {
                return Err(Error::new("unexpected answer from git diff-index"));
            };
            if status == b"U" {
                return Err(Error::new(format!("{path} has unresolved conflicts")));
            }
            let side = |mode: &[u8], id: &[u8]| {
                Id::from_hex(id)
                    .ok()
                    .filter(|id| !id.is_null() && mode != b"160000")
                    .map(|blob| File { path: path.clone(), blob })
            };
            changes.push(Change { old: side(old_mode, old), new: side(new_mode, new) });
        }
        self.uncommitted(
            head,
            changes,
            Error::new("nothing is staged").hint("stage the fix with 'git add', or use --worktree"),
        )
    }

    /// Tracked files as they would be committed. Git writes the diff, so its filters and line endings apply.
    pub fn worktree(&self) -> Result<Fix> {
        let head = self.head_of_work_tree()?;
        let diff = "-c core.quotePath=true diff-index --patch --text --no-renames --no-ext-diff --no-textconv --ignore-submodules=all --src-prefix=a/ --dst-prefix=b/";
        let patch = self.git.run(diff.split(' ').chain([&*head.to_string(), "--"]))?;
        self.uncommitted(
            head,
            self.apply("the work tree's diff", &patch, head)?,
            Error::new("no tracked file has changed"),
        )
    }

    /// A diff, or one or more mails from `git format-patch`, as a change to `base` or else to HEAD.
    pub fn patched(&self, name: &str, saved: &[u8], base: Option<Id>) -> Result<Fix> {
        let bytes = &unified::as_written(saved)[..];
        let (mut diff, mut message, mut author) = (Vec::new(), String::new(), None);
        for mail in mails(bytes) {
            let (its_author, its_message, its_diff) =
                self.read_mail(mail).context(|| format!("could not read the mail in '{name}'"))?;
            (message, author) = (message + &its_message, author.or(Some(its_author)));
            diff.extend(its_diff);
        }
        let (name, diff) =
            if author.is_some() { (format!("the diff in {name}"), &diff[..]) } else { (name.to_owned(), bytes) };
        let first = base.map_or_else(|| self.resolve("HEAD"), Ok)?;
        // A mail says which commit it was made from, which helps when HEAD has moved on or has it already.
        let stated = |label: &str| {
            bytes.lines().find_map(|line| {
                self.commit_named(line.strip_prefix(label.as_bytes())?.fields().next()?.to_str().ok()?)
            })
        };
        let fallback = stated("base-commit: ")
            .or_else(|| self.parents(stated("From ")?).ok()?.first().copied())
            .filter(|_| base.is_none());
        let (base, changes) = self.apply(&name, diff, first).map(|changes| (first, changes)).or_else(|error| {
            fallback.and_then(|other| Some((other, self.apply(&name, diff, other).ok()?))).ok_or(error)
        })?;
        let fix =
            self.uncommitted(base, changes, Error::new(format!("no changes to text files were found in {name}")))?;
        Ok(Fix { issues: self.issues_cited(&message), message, author: author.unwrap_or(fix.author.clone()), ..fix })
    }

    fn head_of_work_tree(&self) -> Result<Id> {
        self.work_tree.as_ref().ok_or_else(|| Error::new("this operation must be run in a work tree"))?;
        self.resolve("HEAD")
    }

    fn uncommitted(&self, base: Id, mut changes: Vec<Change>, if_empty: Error) -> Result<Fix> {
        changes.retain(|change| change.old.is_some() || change.new.is_some());
        changes.sort_by(|a, b| a.path().cmp(b.path()));
        let me = self.git.run(["var", "GIT_AUTHOR_IDENT"]).unwrap_or_default();
        let author = Signature { time: None, ..parse_signature(&me.to_str_lossy()) };
        if changes.is_empty() {
            Err(if_empty)
        } else {
            Ok(Fix { parents: vec![base], author, uncommitted: Some(changes.into()), ..Fix::default() })
        }
    }

    /// The author, the message and the diff, decoded as `git am` would.
    fn read_mail(&self, mail: &[u8]) -> Result<(Signature, String, Vec<u8>)> {
        let folder = tempfile::tempdir()?;
        let (message, diff) = (folder.path().join("message"), folder.path().join("diff"));
        let mail = if mail.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n")) {
            mail.replace("\r\n", "\n")
        } else {
            mail.to_vec()
        };
        let headers = self
            .git
            .feed(["mailinfo".as_ref(), "--encoding=UTF-8".as_ref(), message.as_os_str(), diff.as_os_str()], &mail)?;
        let header = |name: &str| {
            headers
                .lines()
                .find_map(|line| line.strip_prefix(name.as_bytes()))
                .unwrap_or_default()
                .to_str_lossy()
                .into_owned()
        };
        let time = crate::text::dates::read(&header("Date: "), None)
            .ok()
            .map(|moment| crate::data::Time { seconds: moment.start, offset: 0 });
        let body = std::fs::read(message)?;
        Ok((
            Signature { name: header("Author: "), email: header("Email: "), time },
            format!("{}\n\n{}\n", header("Subject: "), body.to_str_lossy()),
            std::fs::read(diff)?,
        ))
    }

    fn apply(&self, name: &str, diff: &[u8], base: Id) -> Result<Vec<Change>> {
        let files =
            unified::parse(diff).map_err(|(line, cause)| Error::new(format!("{name}, line {line}: {cause}")))?;
        // What the patch has made of each path so far, since a series may touch one file twice.
        let mut state: BTreeMap<Path, Option<Id>> = BTreeMap::new();
        let has_submodule = diff.contains_str("Subproject commit");
        for file in &files {
            // A copy is made of the file as it was before the patch.
            let current = |path: &Path| {
                state
                    .get(path)
                    .filter(|_| file.naming != Naming::Copied || !matches!(self.file_at(base, path), Ok(Some(_))))
                    .copied()
                    .map_or_else(|| Ok(self.file_at(base, path)?.map(|file| file.blob)), Ok::<_, Error>)
            };
            let (mut source, mut depth) =
                (None, usize::from(file.new.as_ref().is_some_and(|new| new.starts_with(b"b/"))));
            for (written, strip) in
                [&file.old, &file.new].into_iter().flatten().flat_map(|written| [1, 0, 2].map(|strip| (written, strip)))
            {
                for path in self.readings(written, strip).filter(|_| file.old.is_some()) {
                    if let (None, Some(blob)) = (&source, current(&path)?) {
                        (source, depth) = (Some(File { path, blob }), strip);
                    }
                }
            }
            let misfit = |what: String| {
                let error = Error::new(format!("{name} does not apply to {}: {what}", base.to_hex_with_len(12)));
                error.hint("name the commit that it was made against: git szz --patch <file> <commit>")
            };
            if let (Some(old), None) = (&file.old, &source) {
                if file.hunks.is_empty() || has_submodule {
                    continue;
                }
                return Err(misfit(format!("there is no file {}", old.as_bstr())));
            }
            let before = source.as_ref().map(|file| self.text(file.blob)).transpose()?.unwrap_or_default();
            let after = match (&source, before.opaque) {
                (Some(file), Some(_)) => file.blob,
                _ => self.hold_in_memory(
                    unified::apply(&before, &file.hunks)
                        .map_err(|line| misfit(format!("the hunk at line {line} fits nowhere")))?,
                )?,
            };
            let named = file.new.as_ref().and_then(|new| self.readings(new, depth).next());
            let target = source
                .as_ref()
                .filter(|_| file.naming == Naming::OneFile && file.new.is_some())
                .map(|file| file.path.clone())
                .or(named);
            state.extend(source.filter(|_| file.naming != Naming::Copied).map(|file| (file.path, None)));
            state.extend(target.map(|path| (path, Some(after))));
        }
        let change = |(path, blob): (Path, Option<Id>)| {
            Ok(Change { old: self.file_at(base, &path)?, new: blob.map(|blob| File { path, blob }) })
        };
        state.into_iter().map(change).collect()
    }

    /// A written name less its first folders: from the top of the tree, then from the current folder.
    fn readings(&self, written: &[u8], strip: usize) -> impl Iterator<Item = Path> + use<> {
        let rest = written.splitn_str(strip + 1, "/").nth(strip).map(|rest| rest.strip_prefix(b"./").unwrap_or(rest));
        let from_here = rest.map(|rest| Path::new([self.prefix.as_os_str().as_encoded_bytes(), rest].concat()));
        rest.map(Path::new).into_iter().chain(from_here)
    }
}

/// The mails of a mailbox; none for a plain diff.
fn mails(bytes: &[u8]) -> Vec<&[u8]> {
    let headers = bytes.lines().take_while(|line| !line.trim().is_empty());
    if !headers.clone().any(|line| line.starts_with(b"Subject:"))
        || headers.clone().any(|line| line.starts_with(b"@@ "))
    {
        return Vec::new();
    }
    let is_separator = |at: &usize| {
        bytes[at + 1..]
            .lines()
            .next()
            .is_some_and(|line| line.ends_with(b" Mon Sep 17 00:00:00 2001") || line.ends_with(b" 00:00:00 1970"))
    };
    let starts: Vec<usize> = [0]
        .into_iter()
        .chain(bytes.find_iter("\nFrom ").filter(is_separator).map(|at| at + 1))
        .chain([bytes.len()])
        .collect();
    starts.windows(2).map(|bounds| &bytes[bounds[0]..bounds[1]]).collect()
}
