//! Opening a repository, and noticing when an open one has gone stale.
//!
//! Git itself finds the repository, checks its owner and reads its configuration, so that we cannot disagree with it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix::bstr::ByteSlice;

use super::alternates::object_folders;
use super::caches::Caches;
use super::config::Config;
use super::disk_cache::DiskCache;
use super::git::Git;
use super::repository::Repo;
use super::store::{CommitGraph, CommitGraphFile, FilterVersions, ObjectStore};
use super::stretches::LoadedStretches;
use crate::base::cache_folder::cache_folder;
use crate::base::error::{Error, Result};
use crate::data::Id;

impl Repo {
    /// Opens the repository that git would use in the current folder.
    pub fn discover() -> Result<Self> {
        Self::open_with(Git::here()?)
    }

    /// Opens the repository in exactly this folder, whatever the environment says.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_with(Git::confined_to(folder)?)
    }

    fn open_with(git: Git) -> Result<Self> {
        let layout = RepositoryLayout::ask(&git)?;
        let config = Config::read(&git)?;
        let replacements = read_replacements(&git, &config)?;
        let folders = object_folders(&git, &layout.objects_folder)?;
        // The commit-graph file describes the commits as they are without replacements.
        let graph_file = if replacements.is_empty() && config.boolean("core.commitGraph")?.unwrap_or(true) {
            let versions = FilterVersions::allowed_by(&config)?;
            folders.iter().find_map(|folder| CommitGraphFile::open(&folder.join("info"), layout.hash, versions))
        } else {
            None
        };
        let graph = CommitGraph::open(graph_file, &layout.shallow_file, &layout.grafts_file)?;
        // What the cache holds follows from the hashes only where git reads each object as it is.
        let may_use_cache = replacements.is_empty() && !graph.has_overrides();
        let disk_cache = match cache_folder() {
            Some(folder) if config.boolean("szz.cache")?.unwrap_or(true) && may_use_cache => {
                DiskCache::new(folder.join("history"), &layout.objects_folder)
            }
            _ => DiskCache::turned_off(),
        };
        let objects = ObjectStore::open(&folders, layout.hash, replacements, &config)?;
        Ok(Self {
            git,
            config,
            work_tree: layout.work_tree,
            prefix: layout.prefix,
            objects,
            graph,
            caches: Caches::new(),
            disk_cache,
            stretches: LoadedStretches::new(),
            mailmap: OnceLock::new(),
            project_commit: OnceLock::new(),
            projects: OnceLock::new(),
        })
    }

    /// Returns the same repository, opened anew and with nothing cached.
    pub fn reopened(&self) -> Result<Self> {
        Self::open_with(self.git.clone())
    }

    /// Returns a hash that changes whenever a ref is made, moved or deleted, or a pack of objects comes or goes. What is
    /// cached about refs and about absent objects holds only while it stays the same. It costs a listing of all refs,
    /// so only a long-lived process asks for it.
    pub fn hash_of_refs_and_packs(&self) -> Result<Id> {
        let mut listing = self.git.run(["for-each-ref", "--format=%(objectname) %(refname) %(symref) %(HEAD)"])?;
        listing.extend(self.head()?.iter().flat_map(|head| head.as_bytes()));
        listing.extend(self.objects.pack_file_names().iter().flat_map(|name| name.as_encoded_bytes()));
        self.hash_of(&listing)
    }

    /// Returns the repository opened anew when this one is stale, and `None` otherwise. A long-lived process can
    /// outlive a `git fetch --unshallow`, a new graft or replacement, or a change of configuration, of the mailmap or
    /// of HEAD. Refs and packs are watched apart from these, through [`Self::hash_of_refs_and_packs`].
    pub fn reopened_if_changed(&self) -> Result<Option<Self>> {
        let reopened = self.reopened()?;
        let has_same_setup = reopened.config == self.config
            && reopened.graph.has_same_overrides(&self.graph)
            && reopened.objects.has_same_replacements(&self.objects);
        let head = self.head()?;
        let has_same_project_files = match self.project_commit.get() {
            None => true,
            Some(Ok(earlier_head)) => *earlier_head == head,
            Some(Err(_)) => false,
        };
        let has_same_mailmap = self.mailmap.get().is_none_or(|earlier| *earlier == reopened.read_mailmap());
        Ok(if has_same_setup && has_same_project_files && has_same_mailmap { None } else { Some(reopened) })
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        self.save_cache();
    }
}

/// Where the parts of a repository lie, and which hash function it uses.
struct RepositoryLayout {
    work_tree: Option<PathBuf>,
    prefix: PathBuf,
    objects_folder: PathBuf,
    shallow_file: PathBuf,
    grafts_file: PathBuf,
    hash: gix::hash::Kind,
}

impl RepositoryLayout {
    fn ask(git: &Git) -> Result<Self> {
        /// The prefix is asked for last, since it may itself hold a newline.
        const QUERY: &str = "rev-parse --is-inside-work-tree --show-object-format --git-path objects \
                             --git-path shallow --git-path info/grafts --show-prefix";
        const ANSWER_COUNT: usize = 6;

        let output = git.run(QUERY.split(' '))?;
        let output = output.strip_suffix(b"\n").unwrap_or(&output);
        let answers: Vec<&[u8]> = output.splitn_str(ANSWER_COUNT, "\n").collect();
        let [is_in_work_tree, object_format, objects, shallow, grafts, prefix] = answers[..] else {
            return Err(Error::new("unexpected answer from git rev-parse").hint("git szz needs git 2.29 or later"));
        };
        let hash = match object_format {
            b"sha1" => gix::hash::Kind::Sha1,
            b"sha256" => gix::hash::Kind::Sha256,
            other => return Err(Error::new(format!("unknown object format '{}'", other.as_bstr()))),
        };
        let prefix = prefix.to_path_lossy().into_owned();
        let mut top = git.folder().to_owned();
        top.extend(prefix.iter().map(|_| ".."));
        Ok(Self {
            work_tree: (is_in_work_tree == b"true").then_some(top),
            prefix,
            objects_folder: git.folder().join(objects.to_path_lossy()),
            shallow_file: git.folder().join(shallow.to_path_lossy()),
            grafts_file: git.folder().join(grafts.to_path_lossy()),
            hash,
        })
    }
}

/// Returns each object that `git replace` has replaced, with its replacement, unless replacements are turned off.
fn read_replacements(git: &Git, config: &Config) -> Result<Vec<(Id, Id)>> {
    if std::env::var_os("GIT_NO_REPLACE_OBJECTS").is_some() || config.boolean("core.useReplaceRefs")? == Some(false) {
        return Ok(Vec::new());
    }
    let base = std::env::var("GIT_REPLACE_REF_BASE").unwrap_or_else(|_| "refs/replace/".into());
    let listing = git.run(["for-each-ref", "--format=%(refname:lstrip=-1) %(objectname)", "--", &base])?;
    let parse_line = |line: &[u8]| {
        let (replaced, replacement) = line.split_once_str(" ")?;
        Some((Id::from_hex(replaced).ok()?, Id::from_hex(replacement).ok()?))
    };
    Ok(listing.lines().filter_map(parse_line).collect())
}
