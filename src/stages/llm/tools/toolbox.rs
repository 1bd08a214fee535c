//! Holds what every tool needs to know about the fix, and hides what a blind evaluation must not show.

use std::sync::{Arc, OnceLock};

use regex::Captures;

use super::paging::{clipped, short_id};
use super::vocabulary::FixVocabulary;
use crate::base::error::{Error, Result};
use crate::data::{Analysis, Candidate, Change, File, FileLine, FileRole, Fix, Id, Options, Path, Trail};
use crate::engine::gather::{History, TraceDepth, graph_around_fix, trace_lines};
use crate::render::{DateFormat, ExportedGraph};
use crate::repo::Repo;
use crate::text::message::{pattern, scrub};

/// A commit's heading shows this many characters of its subject.
const SUBJECT_CHARACTERS: usize = 100;
/// This stands in a diff for a hash or a subject that a blind evaluation hides.
const HIDDEN: &str = "[hidden]";

/// The state that all tools share while a model examines one fix: the repository, the fix, and our own analysis of it.
pub struct Toolbox {
    history: Arc<History>,
    options: Arc<Options>,
    /// The fix. In a blind evaluation its message is scrubbed.
    pub fix: Fix,
    /// The fix's first parent, which is the latest commit that the tools read.
    pub parent: Id,
    /// What `auto` made of the fix without a model.
    pub analysis: Analysis,
    /// The fix's changes within the pathspec, with those to source files first.
    pub changes: Vec<Change>,
    /// The number of characters in one answer of a tool.
    pub room: usize,
    pub(super) vocabulary: FixVocabulary,
    /// In a blind evaluation, the id and subject of each commit that must not be given away. Otherwise it is `None`.
    hidden_commits: Option<Vec<(Id, String)>>,
    /// The graph around the fix, which is built when a tool first needs it.
    graph: OnceLock<Result<ExportedGraph>>,
}

impl Toolbox {
    /// Binds the tools to the fix of an analysis. It fails when the analysis is not of a fix that has a parent.
    pub fn new(history: Arc<History>, options: Arc<Options>, analysis: Analysis, room: usize) -> Result<Self> {
        let repo = &history.repo;
        let mut fix =
            analysis.subject.fix().ok_or_else(|| Error::new("a language model is asked only about a fix"))?.clone();
        let parent = *fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;

        // The commit's own message is read here, because a labelled fix arrives with its copy already scrubbed.
        let original_message = match fix.id {
            Some(id) => repo.commit(id)?.message.clone(),
            None => fix.message.clone(),
        };
        let hidden_commits = if options.blind { Some(repo.commits_named_in(&original_message)?) } else { None };
        if let Some(hidden) = &hidden_commits {
            fix.message = scrub(&fix.message, hidden);
            fix.description = scrub(&fix.description, hidden);
        }

        let is_source = |change: &Change| options.roles.of(change.path()) == FileRole::Source;
        let mut changes = repo.patch_of(&fix)?.changes;
        changes.retain(|change| options.pathspec.matches(change.path()));
        changes.sort_by_key(|change| !is_source(change));
        let source_changes = &changes[..changes.partition_point(is_source)];
        let vocabulary =
            FixVocabulary::collect(repo, &fix, if source_changes.is_empty() { &changes } else { source_changes })?;

        let graph = OnceLock::new();
        Ok(Self { history, options, fix, parent, analysis, changes, room, vocabulary, hidden_commits, graph })
    }

    pub fn repo(&self) -> &Repo {
        &self.history.repo
    }

    /// Returns the trail from each line to the commit that last wrote it, past reformatting and moves.
    pub fn trace_to_owners(&self, lines: Vec<FileLine>) -> Result<Vec<Trail>> {
        trace_lines(&self.history, &self.options, lines, TraceDepth::ToLastChange)
    }

    /// Returns the trail from each line through every edit and rewrite, to where the line began.
    pub fn trace_to_origins(&self, lines: Vec<FileLine>) -> Result<Vec<Trail>> {
        trace_lines(&self.history, &self.options, lines, TraceDepth::ToOrigin)
    }

    /// Tells whether a file is source code, and not a test, a document or the like.
    pub fn is_source(&self, path: &Path) -> bool {
        self.options.roles.of(path) == FileRole::Source
    }

    /// Returns the files that the fix changes or deletes, as they were before it.
    pub(super) fn fixed_files(&self) -> impl Iterator<Item = &File> {
        self.changes.iter().filter_map(|change| change.old.as_ref())
    }

    /// Returns the offline analysis's candidate for a commit of the fix's history, or `None` when it is not ranked.
    pub(super) fn candidate(&self, id: Id) -> Option<&Candidate> {
        self.analysis.candidates.iter().find(|candidate| candidate.local_id() == id)
    }

    /// Returns the graph of commits, files and functions around the fix.
    pub(super) fn graph(&self) -> Result<&ExportedGraph> {
        let build =
            || ExportedGraph::new(self.repo(), &self.fix, &graph_around_fix(&self.history, &self.fix, &self.options)?);
        self.graph.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// Returns the line by which a commit is shown to the model: its short id, its date and its subject.
    pub fn heading(&self, id: Id) -> Result<String> {
        let commit = self.repo().commit(id)?;
        let date = commit.author.time.map(|time| DateFormat::short().show(time)).unwrap_or_default();
        let subject = clipped(&self.visible_message(&commit.subject_line()), SUBJECT_CHARACTERS);
        Ok(format!("{} {date} {subject}", short_id(id)))
    }

    /// Tells whether this is a blind evaluation, in which nothing that names the culprit may be shown.
    pub(super) fn is_blind(&self) -> bool {
        self.hidden_commits.is_some()
    }

    /// Returns a commit's message as the model may see it. In a blind evaluation it is scrubbed, since another commit's
    /// message could name the culprit as well as the fix's does.
    pub(super) fn visible_message(&self, message: &str) -> String {
        if self.is_blind() { scrub(message, &[]).trim_end().to_owned() } else { message.trim_end().to_owned() }
    }

    /// Returns a part of the fix's diff as the model may see it. In a blind evaluation the hidden commits' hashes and
    /// subjects are masked, since a changelog entry or a comment in the fix can name the culprit too.
    pub fn visible_diff(&self, mut diff: String) -> String {
        let Some(hidden_commits) = &self.hidden_commits else { return diff };
        for (_, subject) in hidden_commits {
            // A subject of one word would take that word out of the code too.
            if subject.contains(' ') {
                diff = diff.replace(subject, HIDDEN);
            }
        }
        let mask_if_hidden = |captures: &Captures<'_>| {
            let digits = captures[0].to_ascii_lowercase();
            let is_hidden = hidden_commits.iter().any(|(id, _)| id.to_string().starts_with(&digits));
            if is_hidden { HIDDEN.to_owned() } else { captures[0].to_owned() }
        };
        // The pattern matches a word such as `abc1234`.
        pattern!(r"(?-u:\b)[0-9a-fA-F]{7,64}(?-u:\b)").replace_all(&diff, mask_if_hidden).into_owned()
    }
}
