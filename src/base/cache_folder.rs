//! Where `git szz` keeps the files that it can make again.

use std::path::PathBuf;

/// Returns our folder in the user's cache folder, or `None` when the user has neither that nor a home folder.
pub fn cache_folder() -> Option<PathBuf> {
    let configured = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let all_programs = configured.or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    Some(all_programs.join("git-szz"))
}
