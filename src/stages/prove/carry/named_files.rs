//! Finds the files that the user names with `--carry`.

use std::path::Path as DiskPath;

use gix::bstr::ByteSlice;

use crate::base::error::{Error, Result};
use crate::data::{Id, Path};
use crate::repo::{FileOverlay, Repo, ScratchRepository};

/// Returns the files at a path given to `--carry`, from the first place that has any: the fix, the disk, the buggy
/// commit, or HEAD.
pub fn files_named_by(
    repo: &Repo,
    work_tree: &ScratchRepository,
    typed_path: &DiskPath,
    buggy_commit: Id,
    fix: Option<Id>,
) -> Result<FileOverlay> {
    let path_in_repo = repo.path_from_here(typed_path);
    let path_in_repo = path_in_repo.as_ref();
    if path_in_repo.is_some_and(|path| path.bytes().is_empty()) {
        return Err(Error::usage(format!("--carry {}: that is the whole work tree", typed_path.display())));
    }
    let mut files = committed_files(work_tree, fix, path_in_repo)?;
    if files.is_empty() {
        files = files_on_disk(work_tree, typed_path, path_in_repo)?;
    }
    if files.is_empty() {
        files = committed_files(work_tree, Some(buggy_commit), path_in_repo)?;
    }
    if files.is_empty() {
        files = committed_files(work_tree, repo.head()?, path_in_repo)?;
    }
    if files.is_empty() {
        return Err(Error::new(format!("--carry: there is no file '{}'", typed_path.display())));
    }
    Ok(files)
}

fn committed_files(
    work_tree: &ScratchRepository,
    commit: Option<Id>,
    path_in_repo: Option<&Path>,
) -> Result<FileOverlay> {
    match (commit, path_in_repo) {
        (Some(commit), Some(path)) => work_tree.files_in_commit(commit, path),
        _ => Ok(FileOverlay::default()),
    }
}

fn files_on_disk(
    work_tree: &ScratchRepository,
    typed_path: &DiskPath,
    path_in_repo: Option<&Path>,
) -> Result<FileOverlay> {
    if let Some(users_top) = work_tree.users_work_tree()
        && let Some(path) = path_in_repo
    {
        let path = path.bytes().to_path_lossy();
        // Git adds nothing that lies beyond a link, so the link is carried instead.
        let is_link = |around: &&DiskPath| !around.as_os_str().is_empty() && users_top.join(around).is_symlink();
        let outermost_link = path.ancestors().filter(is_link).last().filter(|_| users_top.join(&path).exists());
        let mut files = work_tree.files_on_disk(users_top, outermost_link.unwrap_or(&path))?;
        keep_targets_of_links(work_tree, users_top, &mut files)?;
        return Ok(files);
    }
    // What lies outside the user's work tree lands at the top of ours.
    let Ok(real_path) = typed_path.canonicalize() else { return Ok(FileOverlay::default()) };
    let folder = real_path.parent().unwrap_or(&real_path);
    work_tree.files_on_disk(folder, real_path.file_name().unwrap_or_default().as_ref())
}

/// The scratch work tree lies elsewhere, so a relative link that leads out of the user's is given its target's full path.
fn keep_targets_of_links(work_tree: &ScratchRepository, users_top: &DiskPath, files: &mut FileOverlay) -> Result<()> {
    let Ok(real_top) = users_top.canonicalize() else { return Ok(()) };
    for path in files.paths().cloned().collect::<Vec<_>>() {
        let link = users_top.join(path.bytes().to_path_lossy());
        if link.read_link().is_ok_and(|target| target.is_relative())
            && let Ok(target) = link.canonicalize()
            && !target.starts_with(&real_top)
        {
            work_tree.write_in_overlay(files, &path, target.as_os_str().as_encoded_bytes())?;
        }
    }
    Ok(())
}
