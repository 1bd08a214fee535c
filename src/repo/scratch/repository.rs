//! Creates a scratch repository, and runs commands that can see no other.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gix::bstr::ByteSlice;

use super::lender::LendingRepository;
use super::packages::InstalledPackages;
use super::timestamps::PastStamps;
use crate::base::error::{Context, Error, Result};
use crate::base::platform::{NO_FOLDER, remove_folder};
use crate::data::Id;
use crate::repo::Repo;
use crate::repo::git::{Git, finish};

/// These variables could point git, or a test that runs git, at the user's repository.
const REPOSITORY_VARIABLES: [&str; 10] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
];

/// These settings override the user's global ones, so that nothing runs by itself, stays behind as a daemon, or leaves
/// files out.
const OVERRIDING_SETTINGS: [(&str, &str); 7] = [
    ("core.hooksPath", NO_FOLDER),
    ("core.fsmonitor", "false"),
    ("core.sparseCheckout", "false"),
    ("core.splitIndex", "false"),
    ("submodule.recurse", "false"),
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
];

/// These refs are copied, since builds ask `git describe` for a version, and a test may name a branch.
const COPIED_REFS: [&str; 4] = ["refs/heads", "refs/remotes", "refs/replace", "refs/tags"];

/// These files of a git folder change the parents of commits, so they are borrowed together with the objects.
const FILES_THAT_CUT_HISTORY: [&str; 2] = ["shallow", "info/grafts"];

/// A test finds in this variable when its commit was made, and can install the dependencies of that day.
const DATE_VARIABLE: &str = "GIT_SZZ_DATE";

/// A throwaway repository with a work tree, in which commits are checked out without touching the user's.
pub struct ScratchRepository {
    git: Git,
    pub(super) lender: LendingRepository,
    /// This tree is checked out, if any has been yet.
    pub(super) current_tree: Option<Id>,
    /// The commit that is checked out was made at this time.
    pub(super) current_date: Option<jiff::Timestamp>,
    /// This is `None` for a bare clone and for a submodule.
    pub(super) packages: Option<InstalledPackages>,
    /// Tells whether a submodule that the user has not cloned is fetched from its address.
    pub fetches_submodules: bool,
    /// Tells whether a checkout has had to leave out files whose content the user's repository lacks.
    pub(super) lacks_files: bool,
    pub(super) past_stamps: PastStamps,
    /// Each submodule that is checked out is a scratch repository in turn, listed here by its path.
    pub(super) submodules: BTreeMap<PathBuf, Self>,
}

impl ScratchRepository {
    /// Creates a repository with an empty work tree at `top`, in place of whatever is there. It has the objects and a
    /// copy of the refs of `repo`.
    pub fn borrowing_from(repo: &Repo, top: &Path) -> Result<Self> {
        let mut scratch = Self::create(top, LendingRepository::of(repo)?)?;
        let refs = repo.git.run(["for-each-ref", "--format=%(objectname) %(refname)"].iter().chain(&COPIED_REFS))?;
        fs::write(scratch.git_folder().join("packed-refs"), refs)?;
        if let Some(users_top) = scratch.users_work_tree() {
            let packages = InstalledPackages::find(repo, users_top, scratch.top())?;
            packages.folders().iter().try_for_each(|folder| scratch.ignore(folder))?;
            scratch.packages = Some(packages);
        }
        Ok(scratch)
    }

    /// Creates a repository with no refs and an empty work tree at `top`, in place of whatever is there.
    pub(super) fn create(top: &Path, lender: LendingRepository) -> Result<Self> {
        remove_folder(top)?;
        fs::create_dir_all(top).context(|| format!("could not create '{}'", top.display()))?;
        let scratch = Self {
            git: Git::confined_to(top)?,
            lender,
            current_tree: None,
            current_date: None,
            packages: None,
            fetches_submodules: false,
            lacks_files: false,
            past_stamps: PastStamps::default(),
            submodules: BTreeMap::new(),
        };
        scratch.init()?;
        scratch.borrow_objects()?;
        scratch.borrow_attributes()?;
        scratch.write_settings()?;
        Ok(scratch)
    }

    fn init(&self) -> Result<()> {
        let is_sha1 = self.lender.hash_kind == gix::hash::Kind::Sha1;
        let object_format = if is_sha1 { "--object-format=sha1" } else { "--object-format=sha256" };
        let mut init = self.git_command(["init", "--quiet", "--template=", object_format]);
        // The refs are copied as a `packed-refs` file, which a reftable repository would not read.
        init.env("GIT_DEFAULT_REF_FORMAT", "files");
        finish(init, b"")?;
        Ok(())
    }

    fn borrow_objects(&self) -> Result<()> {
        let own_folder = self.git_folder();
        fs::create_dir_all(own_folder.join("info"))?;
        let mut alternates = Vec::new();
        for folder in self.lender.git_folders_with_objects() {
            alternates.extend(folder.join("objects").as_os_str().as_encoded_bytes());
            alternates.push(b'\n');
            for name in FILES_THAT_CUT_HISTORY {
                if folder.join(name).is_file() {
                    fs::write(own_folder.join(name), fs::read(folder.join(name))?)?;
                }
            }
        }
        Ok(fs::write(own_folder.join("objects/info/alternates"), alternates)?)
    }

    fn write_settings(&self) -> Result<()> {
        let file = self.git_folder().join("config");
        let mut text = fs::read_to_string(&file)?;
        for setting in self.lender.settings.iter().chain(&self.lender.settings_against_pushing()) {
            text += &config_entry(&setting.key, &setting.value);
        }
        // A filter may need a key that only the user's repository has, and the test may not need the filter's files.
        for filter in self.lender.filters() {
            text += &config_entry(&format!("filter.{}.required", filter.name), "false");
        }
        for (key, value) in OVERRIDING_SETTINGS {
            text += &config_entry(key, value);
        }
        Ok(fs::write(file, text)?)
    }

    /// Returns the top folder of the scratch work tree.
    pub(super) fn top(&self) -> &Path {
        self.git.folder()
    }

    pub(super) fn git_folder(&self) -> PathBuf {
        self.top().join(".git")
    }

    /// Returns the top folder of the user's work tree, or `None` in a bare clone.
    pub fn users_work_tree(&self) -> Option<&Path> {
        self.lender.work_tree.as_deref()
    }

    /// Prepares a test's command: it sees this repository alone, with the user's packages and the commit's date.
    pub fn confine(&self, command: Command) -> Command {
        let mut command = self.isolate(command);
        if let Some(packages) = &self.packages {
            packages.redirect(&mut command);
        }
        if let Some(date) = self.current_date {
            command.env(DATE_VARIABLE, date.to_string());
        }
        command
    }

    /// Makes a command run at the top of the work tree, and see this repository alone.
    fn isolate(&self, mut command: Command) -> Command {
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        command.current_dir(self.top()).env("PWD", self.top());
        command
    }

    /// Returns a git command for this repository, which takes every path literally.
    pub(super) fn git_command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.isolate(self.git.command(args));
        command.env("GIT_LITERAL_PATHSPECS", "1").env_remove("GIT_GLOB_PATHSPECS").env_remove("GIT_ICASE_PATHSPECS");
        command
    }

    /// Runs git in this repository, and returns what it printed.
    pub(super) fn run_git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        finish(self.git_command(args), b"")
    }
}

/// Reads an object id that git printed.
pub(super) fn parse_id(answer: &[u8]) -> Result<Id> {
    Id::from_hex(answer.trim()).map_err(|_| Error::new("unexpected answer from git"))
}

/// Returns one value, under a heading of its own, in the syntax of git's configuration files.
fn config_entry(key: &str, value: &str) -> String {
    let (section, name) = key.rsplit_once('.').unwrap_or_default();
    let heading = match section.split_once('.') {
        Some((section, subsection)) => format!("{section} {}", config_string(subsection)),
        None => section.to_owned(),
    };
    format!("[{heading}]\n\t{name} = {}\n", config_string(value))
}

fn config_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
