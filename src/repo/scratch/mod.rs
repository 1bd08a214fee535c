//! A work tree in a repository of its own, which borrows the user's objects and writes nothing back.

mod overlay;
mod submodules;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use gix::bstr::ByteSlice;
use rustc_hash::FxHashSet;

pub use overlay::Overlay;

use super::Repo;
use super::git::{Git, finish};
use crate::base::error::{Context, Error, Result};
use crate::data::{Id, Path};
use crate::text::message::pattern;

/// Whatever could point git, or a test that runs git, at the user's repository.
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

/// Nothing of the user's global set-up may run by itself, stay behind as a daemon, or leave files out.
const QUIET: [(&str, &str); 7] = [
    ("core.hooksPath", "/dev/null"),
    ("core.fsmonitor", "false"),
    ("core.sparseCheckout", "false"),
    ("core.splitIndex", "false"),
    ("submodule.recurse", "false"),
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
];

/// A repository of the user's whose objects are borrowed.
#[derive(Clone)]
struct Lender {
    git_folders: Vec<PathBuf>,
    work_tree: Option<PathBuf>,
    hash: gix::hash::Kind,
    settings: Vec<(String, String)>,
}

/// What a checkout had to do without.
pub enum Absence {
    /// The repository lacks its content.
    File(Path),
    /// With `is_total`, nothing of it can be had, so it is as empty at every other commit.
    Submodule { path: PathBuf, is_total: bool, cause: Error },
}

pub struct Scratch {
    git: Git,
    lender: Lender,
    /// What is checked out.
    tree: Option<Id>,
    lacks_files: bool,
    /// Each path, second and size that a file has had.
    stamps: FxHashSet<(PathBuf, i64, u64)>,
    submodules: BTreeMap<PathBuf, Scratch>,
}

impl Repo {
    /// Its own git folder, and the one that its work trees share.
    pub fn git_folders(&self) -> Result<Vec<PathBuf>> {
        let listing = self.git.run(["rev-parse", "--git-dir", "--git-common-dir"])?;
        listing.lines().map(|line| Ok(self.git.folder().join(line.to_path_lossy()).canonicalize()?)).collect()
    }

    /// An empty work tree at `top`, in place of whatever is there.
    pub fn scratch(&self, top: &std::path::Path) -> Result<Scratch> {
        let git_folders = self.git_folders()?;
        let work_tree = self.work_tree.as_ref().map(|top| top.canonicalize()).transpose()?;
        let shapes_a_checkout = pattern!(
            r"\A(?:core\.(?:autocrlf|eol|symlinks|sshcommand)|remote\..+\.(?:url|promisor|partialclonefilter)|submodule\..+\.url|url\..+\.insteadof|protocol\..*allow)\z"
        );
        let wanted = self.config.0.iter().filter(|value| shapes_a_checkout.is_match(&value.key));
        let mut settings: Vec<_> =
            wanted.map(|value| (value.key.clone(), value.text.clone().unwrap_or("true".into()))).collect();
        if self.config.get("remote.origin.url").is_none() {
            // A submodule's relative address then counts from the repository itself.
            settings.push((
                "remote.origin.url".into(),
                work_tree.as_ref().unwrap_or(&git_folders[0]).display().to_string(),
            ));
        }
        let scratch = Scratch::create(top, Lender { git_folders, work_tree, hash: self.objects.hash, settings })?;
        // Builds ask `git describe` for a version, and a test may name a branch.
        let kinds = ["refs/heads", "refs/remotes", "refs/replace", "refs/tags"];
        let refs = self.git.run(["for-each-ref", "--format=%(objectname) %(refname)"].iter().chain(&kinds))?;
        fs::write(scratch.top().join(".git/packed-refs"), refs)?;
        Ok(scratch)
    }
}

impl Scratch {
    fn create(top: &std::path::Path, lender: Lender) -> Result<Self> {
        remove_folder(top)?;
        fs::create_dir_all(top).context(|| format!("could not create '{}'", top.display()))?;
        let git = Git::confined_to(top)?;
        let scratch = Self {
            git,
            lender,
            tree: None,
            lacks_files: false,
            stamps: FxHashSet::default(),
            submodules: BTreeMap::new(),
        };
        let format =
            format!("--object-format={}", if scratch.lender.hash.len_in_hex() == 40 { "sha1" } else { "sha256" });
        let mut init = scratch.git(["init", "--quiet", "--template=", &format]);
        init.env("GIT_DEFAULT_REF_FORMAT", "files");
        finish(init, b"")?;
        let (own, mut alternates) = (scratch.top().join(".git"), Vec::new());
        fs::create_dir_all(own.join("info"))?;
        for folder in scratch.lender.git_folders.iter().filter(|folder| folder.join("objects").is_dir()) {
            alternates.extend([folder.join("objects").as_os_str().as_encoded_bytes(), b"\n"].concat());
            for cut in ["shallow", "info/grafts"].into_iter().filter(|cut| folder.join(cut).is_file()) {
                fs::write(own.join(cut), fs::read(folder.join(cut))?)?;
            }
        }
        fs::write(own.join("objects/info/alternates"), alternates)?;
        let borrowed = scratch.lender.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let settings: String = borrowed.chain(QUIET).map(|(key, value)| setting(key, value)).collect();
        fs::write(own.join("config"), fs::read_to_string(own.join("config"))? + &settings)?;
        Ok(scratch)
    }

    pub fn top(&self) -> &std::path::Path {
        self.git.folder()
    }

    /// Makes a command run at the top, and see this repository alone.
    pub fn enter(&self, mut command: Command) -> Command {
        REPOSITORY_VARIABLES
            .iter()
            .fold(&mut command, Command::env_remove)
            .current_dir(self.top())
            .env("PWD", self.top());
        command
    }

    fn git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.enter(self.git.command(args));
        command.env("GIT_LITERAL_PATHSPECS", "1").env_remove("GIT_GLOB_PATHSPECS").env_remove("GIT_ICASE_PATHSPECS");
        command
    }

    fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        finish(self.git(args), b"")
    }

    /// Only files that differ are written, and untracked ones stay, so that a build carries on from the last.
    pub fn check_out(&mut self, commit: Id, overlay: &Overlay) -> Result<Vec<Absence>> {
        // A test that was killed may have held one.
        for lock in [".git/index.lock", ".git/HEAD.lock"] {
            let _ = fs::remove_file(self.top().join(lock));
        }
        let tree = self.overlaid(commit, overlay)?;
        let changed = match self.tree.replace(tree) {
            Some(last) => self.run(["diff-tree", "-r", "-z", "--name-only", &last.to_string(), &tree.to_string()])?,
            None => Vec::new(),
        };
        let changed: Vec<PathBuf> = fields(&changed).map(|path| self.top().join(path.to_path_lossy())).collect();
        self.stamps.extend(changed.iter().filter_map(|path| stamp(path)));
        self.drop_departed_submodules(tree)?;
        let lacking = self.write_files(tree)?;
        self.run(["update-ref", "--no-deref", "HEAD", &commit.to_string()])?;
        self.tell_apart(&changed)?;
        Ok(lacking.into_iter().chain(self.check_out_submodules(tree)?).collect())
    }

    /// Some mirrors leave out the largest files, which a test seldom needs.
    fn write_files(&mut self, tree: Id) -> Result<Vec<Absence>> {
        let write = |tree: Id| self.run(["read-tree", "--reset", "-u", &tree.to_string()]).map(drop);
        let is_partial = self.lender.settings.iter().any(|(key, _)| key.ends_with(".promisor"));
        if !self.lacks_files {
            match write(tree) {
                Err(_) if !is_partial => {}
                done => return done.map(|()| Vec::new()),
            }
        }
        let removals = self.without_missing_files(tree)?;
        write(self.overlaid(tree, &removals)?)?;
        self.lacks_files = true;
        Ok(removals.paths().cloned().map(Absence::File).collect())
    }

    /// Python, for one, takes a file of the same size and second for the one that it has compiled already.
    fn tell_apart(&self, changed: &[PathBuf]) -> Result<()> {
        let alike: Vec<_> =
            changed.iter().filter_map(|path| stamp(path)).filter(|stamp| self.stamps.contains(stamp)).collect();
        if !alike.is_empty() {
            let past = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
            std::thread::sleep(Duration::from_millis(u64::from(1020 - past)));
        }
        alike.iter().try_for_each(|(path, ..)| Ok(fs::File::open(path)?.set_modified(SystemTime::now())?))
    }
}

fn stamp(path: &std::path::Path) -> Option<(PathBuf, i64, u64)> {
    let file = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some((path.to_owned(), file.mtime(), file.len()))
}

fn fields(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split_str("\0").filter(|field| !field.is_empty())
}

fn id_in(answer: &[u8]) -> Result<Id> {
    Id::from_hex(answer.trim()).map_err(|_| Error::new("unexpected answer from git"))
}

/// One value in the syntax of git's configuration.
fn setting(key: &str, value: &str) -> String {
    let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
    let (place, name) = key.rsplit_once('.').unwrap_or_default();
    let section =
        place.split_once('.').map_or(place.to_owned(), |(section, inner)| format!("{section} {}", quoted(inner)));
    format!("[{section}]\n\t{name} = {}\n", quoted(value))
}

/// Also where a build has made folders read-only.
pub fn remove_folder(folder: &std::path::Path) -> Result<()> {
    if folder.symlink_metadata().is_err() || fs::remove_dir_all(folder).is_ok() {
        return Ok(());
    }
    Command::new("chmod").args(["-R", "u+rwX"]).arg(folder).output()?;
    fs::remove_dir_all(folder).context(|| format!("could not remove '{}'", folder.display()))
}
