//! What a scratch repository borrows from a repository of the user's: its objects and some of its settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::platform::NO_FOLDER;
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

/// A command through which git passes files on their way to or from the disk.
pub struct FilterCommand<'a> {
    /// Attributes call the filter by this name.
    pub name: &'a str,
    pub command: &'a str,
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
            r"\A(?:core\.(?:autocrlf|eol|symlinks|sshcommand)|remote\..+\.(?:url|promisor|partialclonefilter)|filter\..+\.(?:clean|smudge|process)|submodule\..+\.url|url\..+\.insteadof|protocol\..*allow)\z"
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

    /// Returns the settings that keep a test's `git push` from the user's repository and from its remotes.
    pub fn settings_against_pushing(&self) -> Vec<BorrowedSetting> {
        let nowhere = format!("{NO_FOLDER}/git-szz-lets-no-test-push");
        let remotes =
            self.settings.iter().filter_map(|setting| setting.key.strip_prefix("remote.")?.strip_suffix(".url"));
        let mut settings = Vec::new();
        // A submodule gets its origin only when it is fetched.
        for remote in remotes.chain(["origin"]).collect::<BTreeSet<_>>() {
            settings.push(BorrowedSetting { key: format!("remote.{remote}.pushurl"), value: nowhere.clone() });
        }
        for folder in self.git_folders.iter().chain(&self.work_tree) {
            for scheme in ["", "file://"] {
                let value = format!("{scheme}{}", folder.display());
                settings.push(BorrowedSetting { key: format!("url.{nowhere}.pushInsteadOf"), value });
            }
        }
        settings
    }

    /// Returns the commands of the user's filters, such as that of Git LFS.
    pub fn filters(&self) -> impl Iterator<Item = FilterCommand<'_>> {
        self.settings.iter().filter_map(|setting| {
            let (name, _) = setting.key.strip_prefix("filter.")?.rsplit_once('.')?;
            Some(FilterCommand { name, command: &setting.value })
        })
    }

    /// Tells whether this is a partial clone, for which git fetches missing objects by itself.
    pub fn is_partial_clone(&self) -> bool {
        self.settings.iter().any(|setting| setting.key.ends_with(".promisor"))
    }
}
