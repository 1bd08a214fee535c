//! The parts of the scratch work tree that are particular to Unix.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use crate::base::error::{Context, Result};

/// No file lies below this path, so git finds no hook there.
pub const NO_FOLDER: &str = "/dev/null";

/// Returns the second in which a file was last changed.
pub fn modified_second(file: &fs::Metadata) -> i64 {
    file.mtime()
}

/// Makes a symbolic link.
pub fn make_link(target: &Path, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Removes a folder with all that is in it, even where a build has made folders read-only. It need not exist.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.symlink_metadata().is_err() || fs::remove_dir_all(folder).is_ok() {
        return Ok(());
    }
    Command::new("chmod").args(["-R", "u+rwX"]).arg(folder).output()?;
    fs::remove_dir_all(folder).context(|| format!("could not remove '{}'", folder.display()))
}
