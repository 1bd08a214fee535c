//! Throwaway repositories for the tests of this folder.

use std::path::Path;

use gix::bstr::ByteSlice;
use tempfile::TempDir;

use super::git::{Git, finish};
use super::repository::Repo;
use crate::data::Id;

/// A bare repository in a temporary folder, which is removed when this is dropped.
pub struct TestRepository {
    folder: TempDir,
    git: Git,
}

impl TestRepository {
    pub fn new(hash: gix::hash::Kind) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let git = Git::confined_to(folder.path()).unwrap();
        let repository = Self { folder, git };
        let format = if hash == gix::hash::Kind::Sha256 { "sha256" } else { "sha1" };
        repository.git(&format!("init --bare --object-format={format}"), b"");
        // These override whatever the user's own configuration says, which `open` reads too.
        repository.git("config core.commitGraph true", b"");
        repository.git("config szz.cache false", b"");
        repository
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn open(&self) -> Repo {
        Repo::open(self.path()).unwrap()
    }

    /// Runs git with these arguments, which are split at spaces, and without the user's configuration.
    pub fn git(&self, arguments: &str, input: &[u8]) -> Vec<u8> {
        let mut command = self.git.command(arguments.split(' '));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.path().join("no-such-file"));
        finish(command, input).unwrap()
    }

    /// Runs git like [`Self::git`], and reads one hash from each line of its output.
    pub fn ids(&self, arguments: &str, input: &[u8]) -> Vec<Id> {
        self.git(arguments, input).lines().map(|line| Id::from_hex(line).unwrap()).collect()
    }
}
