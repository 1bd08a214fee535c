//! The folders from which a repository borrows objects.
//!
//! Git lists them for us. gix overlooks those that the environment names, as it does in a pre-receive hook, and takes
//! the relative paths of a nested `info/alternates` from the wrong folder.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

use super::git::{ALTERNATES_VARIABLE, Git};
use crate::base::error::{Context, Result};

/// Returns the repository's own folder of objects and then its alternates, in the order in which git searches them.
pub fn object_folders(git: &Git, own_folder: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = vec![own_folder.to_owned()];
    if std::env::var_os(ALTERNATES_VARIABLE).is_none() && !own_folder.join("info/alternates").exists() {
        return Ok(folders);
    }
    let listing = git.run(["count-objects", "-v"])?;
    for quoted in listing.lines().filter_map(|line| line.strip_prefix(b"alternate: ")) {
        let (path, _length) = gix::quote::ansi_c::undo(quoted.as_bstr())
            .context(|| format!("cannot read the name of the alternate {}", quoted.as_bstr()))?;
        folders.push(git.folder().join(path.to_path_lossy()));
    }
    Ok(folders)
}
