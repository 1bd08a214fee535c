//! Read-only queries for a language model. They see the fix and its first parent's ancestors, and nothing later.

pub mod arguments;
mod catalog;
mod code;
mod commits;
mod diffs;
mod forerunner;
mod functions;
mod histories;
mod landmarks;
mod lineage;
mod nodes;
mod paging;

use std::sync::{Arc, OnceLock};

pub use catalog::{CONVENTIONS, TOOLS, Tool};
pub use diffs::Filter;
pub use lineage::Lineage;
pub use paging::{DATA_NOTICE, as_data, clipped, paged, short, shortened};

use crate::base::error::{Error, Result};
use crate::data::{Analysis, Change, File, FileLine, FileRole, FileVersion, Fix, Id, Options, Path, Trail};
use crate::engine::gather::{History, trace_spots};
use crate::render::{DateFormat, WireGraph};
use crate::repo::Repo;
use crate::text::message::scrub;
use arguments::Arguments;
use catalog::Run;
use landmarks::Landmarks;

/// The tools, bound to one fix.
pub struct Toolbox {
    history: Arc<History>,
    options: Arc<Options>,
    /// When blind, with its message scrubbed.
    pub fix: Fix,
    pub parent: Id,
    /// What `auto` made of it.
    pub analysis: Analysis,
    pub changes: Vec<Change>,
    /// When blind, the commits that must not be given away; otherwise `None`.
    hidden: Option<Vec<(Id, String)>>,
    graph: OnceLock<Result<WireGraph>>,
    landmarks: Landmarks,
    /// Characters in one answer.
    pub room: usize,
}

impl Toolbox {
    pub fn new(history: Arc<History>, options: Arc<Options>, analysis: Analysis, room: usize) -> Result<Self> {
        let repo = &history.repo;
        let mut fix =
            analysis.subject.fix().ok_or_else(|| Error::new("a language model is asked only about a fix"))?.clone();
        let parent = *fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
        // The commit's own message is read here, because a labelled fix arrives with its copy already scrubbed.
        let message =
            fix.id.map_or(Ok(fix.message.clone()), |id| repo.commit(id).map(|commit| commit.message.clone()))?;
        let hidden = options.blind.then(|| repo.commits_named_in(&message)).transpose()?;
        if let Some(hidden) = &hidden {
            (fix.message, fix.description) = (scrub(&fix.message, hidden), scrub(&fix.description, hidden));
        }
        let mut changes = repo.patch_of(&fix)?.changes;
        changes.retain(|change| options.pathspec.matches(change.path()));
        let is_source = |change: &Change| options.roles.of(change.path()) == FileRole::Source;
        changes.sort_by_key(|change| !is_source(change));
        let sources = changes.partition_point(is_source);
        let landmarks = Landmarks::of(repo, &fix, if sources > 0 { &changes[..sources] } else { &changes })?;
        Ok(Self { history, options, fix, parent, analysis, changes, hidden, graph: OnceLock::new(), landmarks, room })
    }

    pub fn repo(&self) -> &Repo {
        &self.history.repo
    }

    /// Trails from any lines: to their owners or, with `to_origin`, through every edit and rewrite.
    pub fn trace(&self, spots: Vec<FileLine>, to_origin: bool) -> Result<Vec<Trail>> {
        trace_spots(&self.history, &self.options, spots, to_origin)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.options.roles.of(path) == FileRole::Source
    }

    /// One page of a tool's answer.
    pub fn call(&self, tool: &Tool, arguments: &Arguments<'_>) -> Result<String> {
        match tool.run {
            Run::Paged(query) => Ok(paged(&query(self, arguments)?, arguments.skip(), self.room)),
            Run::Fitted(query) => query(self, arguments),
        }
    }

    /// The commit that a model names, if it comes before the fix. Names of refs are not read, since they lead later.
    pub fn ancestor(&self, name: &str) -> Result<Id> {
        let name = name.trim();
        let parent_of = ["^", "~", "^1", "~1"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let (base, steps) = parent_of.map_or((name, 0), |base| (base, 1));
        let id = match base {
            "parent" => Some(self.parent),
            _ if steps == 1 && self.is_the_fix(base) => return Ok(self.parent),
            _ => self.repo().commit_named(base).filter(|_| base.len() >= 7),
        };
        // A cherry-picked candidate is listed under its original's id, which need not be an ancestor.
        let local = self
            .analysis
            .candidates
            .iter()
            .find(|candidate| Some(candidate.commit.id) == id)
            .map(|candidate| candidate.local_id())
            .or(id);
        match local {
            Some(id) if self.repo().reaches(&[self.parent], id)? => match steps {
                0 => Ok(id),
                _ => {
                    self.repo().parents(id)?.first().copied().ok_or_else(|| Error::new(format!("{base} has no parent")))
                }
            },
            _ => Err(Error::new(format!(
                "'{}' is not an ancestor of the fix; use an id that a tool has shown",
                clipped(name, 80)
            ))),
        }
    }

    fn is_the_fix(&self, name: &str) -> bool {
        name == "fix" || (name.len() >= 7 && self.fix.id.is_some_and(|id| id.to_string().starts_with(name)))
    }

    /// The `commit` argument; by default the fix's parent.
    fn commit_in(&self, arguments: &Arguments<'_>) -> Result<Id> {
        match arguments.text("commit") {
            Some(name) if self.is_the_fix(name) => {
                Err(Error::new("this tool reads the code before the fix; leave 'commit' out, or name an ancestor"))
            }
            name => name.map_or(Ok(self.parent), |name| self.ancestor(name)),
        }
    }

    /// A file at a commit, by the name that it had then or the one that it has before the fix.
    pub fn version(&self, commit: Id, path: &str) -> Result<FileVersion> {
        self.version_of(commit, Path::new(path.trim().trim_start_matches("./")))
    }

    fn version_of(&self, commit: Id, path: Path) -> Result<FileVersion> {
        let repo = self.repo();
        if let Some(file) = repo.file_at(commit, &path)? {
            return Ok(FileVersion::of(commit, &file));
        }
        let missing = format!("{} has no file '{}'", short(commit), clipped(&path.to_string(), 200));
        let Some(latest) = repo.file_at(self.parent, &path)? else { return Err(Error::new(missing)) };
        let mut oldest = FileVersion::of(self.parent, &latest);
        repo.prefetch_histories([&oldest])?;
        for step in repo.file_history(&oldest.clone()) {
            let version = step?.1.version.clone();
            if version.path != oldest.path
                && let Some(file) = repo.file_at(commit, &version.path)?
            {
                return Ok(FileVersion::of(commit, &file));
            }
            oldest = version;
        }
        Err(Error::new(format!("{missing}; it begins in {}", short(oldest.commit))))
    }

    /// The `path` argument at the `commit` argument.
    fn version_in(&self, arguments: &Arguments<'_>) -> Result<FileVersion> {
        self.version(self.commit_in(arguments)?, arguments.given("path"))
    }

    fn fixed_files(&self) -> impl Iterator<Item = &File> {
        self.changes.iter().filter_map(|change| change.old.as_ref())
    }

    /// `id date subject`
    pub fn heading(&self, id: Id) -> Result<String> {
        let commit = self.repo().commit(id)?;
        let date = commit.author.time.map(|time| DateFormat::short().show(time)).unwrap_or_default();
        Ok(format!("{} {date} {}", short(id), clipped(&self.message(&commit.subject()), 100)))
    }

    /// When blind, another commit's message could name the culprit as well as the fix's does.
    fn message(&self, text: &str) -> String {
        if self.hidden.is_some() { scrub(text, &[]).trim_end().to_owned() } else { text.trim_end().to_owned() }
    }
}
