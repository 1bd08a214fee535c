//! What a checkout had to do without.

use std::path::PathBuf;

use crate::base::error::Error;
use crate::data::Path;

/// A part of a commit that could not be checked out.
pub enum MissingContent {
    /// The repository lacks this file's content.
    File(Path),
    /// The user's filter of this name failed, so some files are as git stores them.
    Filter { name: String },
    /// Nothing of this submodule can be had, so it is as empty at every other commit.
    Submodule { path: PathBuf, cause: Error },
    /// This submodule can be had, but not at the commit that is needed.
    SubmoduleCommit { path: PathBuf, cause: Error },
}
