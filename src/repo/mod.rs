//! The only code that opens objects or runs git. One `Repo` serves every thread of a batch.

mod ancestry;
mod bloom;
mod cache;
mod commit_graph;
mod commits;
mod config;
mod copies;
mod dag;
mod file_history;
mod git;
mod line_ranges;
mod objects;
mod outlines;
mod packs;
mod partial;
mod patch;
mod patch_lines;
mod refs;
mod renames;
mod requests;
mod scratch;
mod submodules;
mod trees;
mod uncommitted;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use gix::bstr::ByteSlice;

pub use cache::Memo;
pub use config::{Config, ConfigValue};
pub use copies::{ChangeEffect, ChangeFingerprint, CodeComparison, Copies, CopyFamily, CopyRule, SearchedHistory};
pub use dag::{Ancestor, BitSet, CommitSet, Dag, Reachable, Subgraph, Topology};
pub use file_history::Revision;
pub use patch::FileDiff;
pub use patch_lines::PatchLines;
pub use refs::Reference;
pub use scratch::{Absence, Overlay, Scratch, remove_folder};

use crate::base::error::{Context, Error, Result};
use crate::data::{Id, Path, Pathspec};
use cache::Caches;
use commit_graph::Graph;
use git::Git;
use objects::Objects;

pub struct Repo {
    git: Git,
    pub config: Config,
    /// The top of the work tree; `None` in a bare repository.
    work_tree: Option<PathBuf>,
    /// The current folder, from the top of the work tree.
    prefix: PathBuf,
    objects: Objects,
    graph: Graph,
    caches: Caches,
    mailmap: std::sync::OnceLock<gix::mailmap::Snapshot>,
    /// HEAD, when a project file was first read from it.
    project_commit: std::sync::OnceLock<Result<Option<Id>>>,
    projects: std::sync::OnceLock<Vec<crate::text::message::Project>>,
}

impl Repo {
    /// The repository that git would use here.
    pub fn discover() -> Result<Self> {
        Self::open_with(Git::here()?)
    }

    /// The repository in exactly this folder, whatever the environment says.
    pub fn open(folder: &std::path::Path) -> Result<Self> {
        Self::open_with(Git::confined_to(folder)?)
    }

    /// Git finds the repository, checks its owner and reads its configuration, so that we cannot disagree with it.
    fn open_with(git: Git) -> Result<Self> {
        let query = "rev-parse --is-inside-work-tree --show-object-format --git-path objects --git-path shallow --git-path info/grafts --show-prefix";
        let answer = git.run(query.split(' '))?;
        let fields: Vec<&[u8]> = answer.strip_suffix(b"\n").unwrap_or(&answer).splitn_str(6, "\n").collect();
        let [inside, format, objects, shallow, grafts, prefix] = fields[..] else {
            return Err(Error::new("unexpected answer from git rev-parse").hint("git szz needs git 2.29 or later"));
        };
        let place = |path: &[u8]| git.folder().join(path.to_path_lossy());
        let prefix = prefix.to_path_lossy().into_owned();
        let work_tree =
            (inside == b"true").then(|| prefix.iter().fold(git.folder().to_owned(), |top, _| top.join("..")));
        let hash = match format {
            b"sha1" => gix::hash::Kind::Sha1,
            b"sha256" => gix::hash::Kind::Sha256,
            other => return Err(Error::new(format!("unknown object format '{}'", other.as_bstr()))),
        };
        let config = Config::read(&git)?;
        let replacements = refs::replacements(&git, &config)?;
        let commit_graph = replacements.is_empty() && config.boolean("core.commitGraph")?.unwrap_or(true);
        let graph =
            Graph::open(commit_graph.then(|| place(objects).join("info")), &place(shallow), &place(grafts), hash)?;
        let objects = Objects::open(place(objects), hash, replacements, &config)?;
        Ok(Self {
            git,
            config,
            work_tree,
            prefix,
            objects,
            graph,
            caches: Caches::new(),
            mailmap: Default::default(),
            project_commit: Default::default(),
            projects: Default::default(),
        })
    }

    /// For a process that outlives a `git fetch --unshallow`, a change of configuration or a move of HEAD. Objects and
    /// refs are always read as they are now, so nothing else makes an open repository stale.
    pub fn reopened_if_changed(&self) -> Result<Option<Self>> {
        let now = Self::open_with(self.git.clone())?;
        let same = now.config == self.config
            && now.graph.has_same_cuts(&self.graph)
            && now.objects.replaces_same(&self.objects);
        let head = self.head()?;
        let same_files = self.project_commit.get().is_none_or(|then| then.as_ref().is_ok_and(|then| *then == head));
        Ok((!same || !same_files).then_some(now))
    }

    /// A file at the top of the project: from the work tree, else from HEAD's tree.
    pub fn project_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if let Some(top) = &self.work_tree {
            let file = top.join(path);
            // A committed link could point at any file of the user's.
            let stays_inside = || Some(file.canonicalize().ok()?.starts_with(top.canonicalize().ok()?));
            if file.is_file() && stays_inside() == Some(true) {
                return std::fs::read(&file).context(|| format!("could not read '{path}'")).map(Some);
            }
        }
        let Some(head) = self.project_commit.get_or_init(|| self.head()).clone()? else { return Ok(None) };
        let Some(file) = self.file_at(head, &Path::new(path))? else { return Ok(None) };
        Ok(Some(self.text(file.blob)?.bytes().to_vec()))
    }

    /// A path from a setting, which git takes from the top of the work tree.
    pub fn path_from_top(&self, path: &str) -> PathBuf {
        match (path.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.work_tree.as_deref().unwrap_or(self.git.folder()).join(path),
        }
    }

    /// Patterns are relative to the current folder, as everywhere in git.
    pub fn pathspec(&self, patterns: &[impl AsRef<OsStr>]) -> Result<Pathspec> {
        if patterns.is_empty() {
            return Ok(Pathspec::default());
        }
        let defaults = gix::pathspec::Defaults::from_environment(&mut |name| std::env::var_os(name))
            .context(|| "invalid pathspec settings")?;
        let mut parsed = Vec::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let one = gix::pathspec::parse(pattern.as_encoded_bytes(), defaults)
                .context(|| format!("invalid pathspec '{}'", pattern.display()))?;
            if !one.attributes.is_empty() {
                return Err(Error::new(format!(
                    "{}: pathspec magic not supported by this command: 'attr'",
                    pattern.display()
                )));
            }
            parsed.push(one);
        }
        let top = self.path_from_top("").canonicalize()?;
        let search =
            gix::pathspec::Search::from_specs(parsed, Some(&self.prefix), &top).context(|| "invalid pathspec")?;
        Ok(Pathspec::new(search))
    }
}

/// A shared, immutable list.
type List<T> = Arc<[T]>;
