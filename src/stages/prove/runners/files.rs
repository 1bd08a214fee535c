//! Reads the project's files as they are with the fix, without checking them out.

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::data::{Fix, Id};
use crate::repo::Repo;
use crate::stages::prove::discovery::files_with_fix;

/// The files of the repository as they are with the fix.
pub struct ProjectFiles<'a> {
    pub repo: &'a Repo,
    blobs: BTreeMap<String, Id>,
}

impl<'a> ProjectFiles<'a> {
    pub fn with_fix(repo: &'a Repo, fix: &Fix) -> Result<Self> {
        let files = files_with_fix(repo, fix)?.into_iter();
        Ok(Self { repo, blobs: files.map(|file| (file.path.bytes().to_str_lossy().into_owned(), file.blob)).collect() })
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.blobs.contains_key(path)
    }

    /// Returns the paths that start with this text.
    pub fn paths_below(&self, start: &str) -> impl Iterator<Item = &str> {
        let from_start = self.blobs.range(start.to_owned()..).map(|(path, _)| path.as_str());
        from_start.take_while(move |path| path.starts_with(start))
    }

    /// Returns a file's text, which is empty when there is none to be read.
    pub fn text(&self, path: &str) -> String {
        let text = self.blobs.get(path).and_then(|&blob| self.repo.text(blob).ok());
        text.map(|text| text.bytes().to_str_lossy().into_owned()).unwrap_or_default()
    }
}
