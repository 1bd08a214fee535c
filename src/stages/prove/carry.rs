//! The files that are laid over every commit.

use std::path::Path as DiskPath;

use gix::bstr::ByteSlice;

use super::Test;
use crate::base::error::{Error, Result};
use crate::data::{FileRoles, Id, Path};
use crate::repo::{Overlay, Repo, Scratch};
use crate::text::message::pattern;

pub fn overlay(
    repo: &Repo,
    scratch: &Scratch,
    roles: &FileRoles,
    test: &Test,
    bad: Id,
    fix: Option<Id>,
) -> Result<Overlay> {
    let mut overlay = match fix {
        Some(fix) if test.carries_tests => scratch.changed_between(bad, fix)?.only(|path| is_test(roles, path)),
        _ => Overlay::default(),
    };
    for typed in &test.carry {
        overlay.add(named(repo, scratch, typed, bad, fix)?);
    }
    Ok(overlay)
}

/// Wider than the role, which must not keep source from being traced: here a mistake only fails the first check.
fn is_test(roles: &FileRoles, path: &Path) -> bool {
    let named_so = pattern!(
        r"(?i-u)(?:\A|/)(?:(?:t|testing|regress|e2e|__snapshots__)/|(?:conftest|tests?(?:[-_][a-z0-9_-]*)?)\.[a-z]+\z)"
    );
    roles.holds_tests(path).unwrap_or_else(|| named_so.is_match(&path.to_string()))
}

/// From the fix if it has the path, else from the disk, else from the commit with the bug or from HEAD.
fn named(repo: &Repo, scratch: &Scratch, typed: &DiskPath, bad: Id, fix: Option<Id>) -> Result<Overlay> {
    let inside = repo.path_from_here(typed);
    if inside.as_ref().is_some_and(|path| path.bytes().is_empty()) {
        return Err(Error::usage(format!("--carry {}: that is the whole work tree", typed.display())));
    }
    let committed = |commit: Option<Id>| match (commit, &inside) {
        (Some(commit), Some(path)) => scratch.committed(commit, path),
        _ => Ok(Overlay::default()),
    };
    let on_disk = || match (scratch.users_top(), &inside, typed.canonicalize()) {
        (Some(top), Some(path), _) => scratch.on_disk(top, &path.bytes().to_path_lossy()),
        // What lies outside the work tree lands at the top.
        (.., Ok(real)) => {
            scratch.on_disk(real.parent().unwrap_or(&real), real.file_name().unwrap_or_default().as_ref())
        }
        (.., Err(_)) => Ok(Overlay::default()),
    };
    let sources: [&dyn Fn() -> Result<Overlay>; 4] =
        [&|| committed(fix), &on_disk, &|| committed(Some(bad)), &|| committed(repo.head()?)];
    for source in sources {
        let found = source()?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(Error::new(format!("--carry: there is no file '{}'", typed.display())))
}
