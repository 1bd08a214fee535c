//! What a scratch repository borrows from a repository of the user's: its objects and some of its settings.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::repo::Repo;
use crate::text::message::pattern;

/// A repository of the user's, or a submodule of one, from which a scratch repository borrows.
pub struct LendingRepository {
    /// Its objects may lie in any of these folders, which need not exist.
    pub git_folders: Vec<PathBuf>,
    /// This is `None` for a bare clone.
    pub work_tree: Option<PathBuf>,
    pub hash_kind: gix::hash::Kind,
    /// These of its settings shape a checkout, or say where missing objects come from.
    pub settings: Vec<BorrowedSetting>,
}

/// One value of git's configuration that is copied to a scratch repository.
#[derive(Clone)]
pub struct BorrowedSetting {
    pub key: String,
    pub value: String,
}

impl Repo {
    /// Returns the repository's own git folder, and then the one that all its work trees share. Both are absolute.
    pub fn git_folders(&self) -> Result<Vec<PathBuf>> {
        let listing = self.git.run(["rev-parse", "--git-dir", "--git-common-dir"])?;
        listing.lines().map(|line| Ok(self.git.folder().join(line.to_path_lossy()).canonicalize()?)).collect()
    }
}

impl LendingRepository {
    pub fn of(repo: &Repo) -> Result<Self> {
        let git_folders = repo.git_folders()?;
        let work_tree = repo.work_tree.as_ref().map(|top| top.canonicalize()).transpose()?;
        let shapes_a_checkout = pattern!(
            r"\A(?:core\.(?:autocrlf|eol|symlinks|sshcommand)|remote\..+\.(?:url|promisor|partialclonefilter)|submodule\..+\.url|url\..+\.insteadof|protocol\..*allow)\z"
        );
        let mut settings = Vec::new();
        for setting in repo.config.values().iter().filter(|setting| shapes_a_checkout.is_match(&setting.key)) {
            let value = setting.text.clone().unwrap_or("true".into());
            settings.push(BorrowedSetting { key: setting.key.clone(), value });
        }
        if repo.config.get("remote.origin.url").is_none() {
            // A submodule's relative address then counts from the repository itself.
            let own_address = work_tree.as_ref().unwrap_or(&git_folders[0]).display().to_string();
            settings.push(BorrowedSetting { key: "remote.origin.url".into(), value: own_address });
        }
        Ok(Self { git_folders, work_tree, hash_kind: repo.objects.hash, settings })
    }

    /// Returns the user's clone of a submodule, wherever it may lie. The user need not have one.
    pub fn submodule(&self, name: &str, path: &Path) -> Self {
        let work_tree = self.work_tree.as_ref().map(|top| top.join(path));
        let mut git_folders: Vec<PathBuf> =
            self.git_folders.iter().map(|folder| folder.join("modules").join(name)).collect();
        git_folders.extend(work_tree.as_ref().map(|top| top.join(".git")));
        let mut settings = self.settings.clone();
        settings.retain(|setting| !setting.key.starts_with("remote.") && !setting.key.starts_with("submodule."));
        Self { git_folders, work_tree, hash_kind: self.hash_kind, settings }
    }

    pub fn git_folders_with_objects(&self) -> impl Iterator<Item = &PathBuf> {
        self.git_folders.iter().filter(|folder| folder.join("objects").is_dir())
    }

    /// Tells whether this is a partial clone, for which git fetches missing objects by itself.
    pub fn is_partial_clone(&self) -> bool {
        self.settings.iter().any(|setting| setting.key.ends_with(".promisor"))
    }
}
