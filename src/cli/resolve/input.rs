//! Resolves the arguments that say where the fixes come from.

use crate::base::error::{Error, Result};
use crate::cli::args::MainArgs;
use crate::commands::command::{Action, Input, ListSource, SavedResults, SymptomOptions};
use crate::commands::range::{RevisionRange, is_range};
use crate::session::UncommittedChange;

pub fn resolve_input(args: &MainArgs, action: &Action) -> Input {
    if let Some(saved) = saved_results(args) {
        return Input::Results(saved);
    }
    if matches!(action, Action::Dataset { .. }) {
        // A dataset always has a range, in which even a single revision is the tip.
        return list_source(args).map_or_else(|| Input::Range(typed_range(args)), Input::List);
    }
    input_to_trace(args, action).unwrap_or_else(Input::Invalid)
}

/// Returns the revisions and their bounds just as the user gave them.
pub fn typed_range(args: &MainArgs) -> RevisionRange {
    RevisionRange {
        revisions: args.revisions.clone(),
        since: args.fixes.since.clone(),
        until: args.fixes.until.clone(),
        authors: args.fixes.author.clone(),
    }
}

fn input_to_trace(args: &MainArgs, action: &Action) -> Result<Input> {
    if let Some(symptom) = symptom(args)? {
        return Ok(Input::Symptom(symptom));
    }
    if let Some(source) = list_source(args) {
        return Ok(Input::List(source));
    }
    if let Some(change) = uncommitted_change(args)? {
        return Ok(Input::Uncommitted { change, message: args.fixes.message.clone() });
    }
    if let Some(range) = range_to_scan(args, action) {
        return Ok(Input::Range(range));
    }
    Ok(match action {
        _ if !args.revisions.is_empty() => Input::Commits(args.revisions.clone()),
        Action::Backport { .. } | Action::FixesOf { .. } => Input::LeftToAction,
        _ => Input::DefaultFix,
    })
}

fn saved_results(args: &MainArgs) -> Option<SavedResults> {
    if args.fixes.results.is_empty() {
        return None;
    }
    let asks_about_commits = args.fixes.walks_history()
        || !args.revisions.is_empty()
        || !args.paths.is_empty()
        || !args.fixes.extensions.is_empty();
    Some(SavedResults { files: args.fixes.results.clone(), range: asks_about_commits.then(|| typed_range(args)) })
}

fn list_source(args: &MainArgs) -> Option<ListSource> {
    match &args.fixes.input {
        Some(path) => Some(ListSource::File(path.clone())),
        None => args.fixes.stdin.then_some(ListSource::Stdin),
    }
}

/// Returns the bug that `-L`, `--trace` or `--good` describe, or `None` when the command line is about a fix.
fn symptom(args: &MainArgs) -> Result<Option<SymptomOptions>> {
    let given = &args.symptom;
    if given.lines.is_empty() && given.trace.is_none() {
        // --prove always has a fix, so --good only bounds its search.
        if given.good.is_empty() || args.proving.prove {
            return Ok(None);
        }
        if args.proving.run.is_none() {
            return Err(Error::usage("--good needs -L, --trace or --run"));
        }
        // With an uncommitted fix, --good only bounds the search with the test.
        if args.fixes.staged || args.fixes.worktree || args.fixes.patch.is_some() {
            return Ok(None);
        }
    }
    if args.names_several_commits() {
        return Err(Error::usage("only one commit can be examined for a bug").hint("name an older one with --good"));
    }
    Ok(Some(SymptomOptions {
        lines: given.lines.clone(),
        trace_file: given.trace.clone(),
        commit: args.revisions.first().cloned(),
        good: given.good.clone(),
        message: args.fixes.message.clone(),
    }))
}

fn uncommitted_change(args: &MainArgs) -> Result<Option<UncommittedChange>> {
    Ok(match &args.fixes.patch {
        Some(_) if args.revisions.len() > 1 => {
            return Err(Error::usage("--patch takes at most one commit, to which the patch applies"));
        }
        Some(file) => Some(UncommittedChange::Patch { file: file.clone(), base: args.revisions.first().cloned() }),
        None if args.fixes.staged => Some(UncommittedChange::Staged),
        None if args.fixes.worktree => Some(UncommittedChange::WorkTree),
        None => None,
    })
}

/// Returns the range in which to look for fixes, or `None` when the revisions are themselves the fixes.
fn range_to_scan(args: &MainArgs, action: &Action) -> Option<RevisionRange> {
    let mut range = typed_range(args);
    if range.revisions.iter().any(|revision| is_range(revision)) {
        return Some(range);
    }
    if !args.fixes.walks_history() {
        return None;
    }
    // Unless the user says where the range begins, a plan leaves out what its branch already reaches.
    if let Action::Backport { branch, .. } = action {
        range.revisions.push(format!("^{branch}"));
    }
    Some(range)
}
