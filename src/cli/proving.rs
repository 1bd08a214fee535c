//! `--run`: the one place from which a command reaches the search.

use super::args::{Args, Invocation};
use super::console::Console;
use super::range;
use super::workspace::Workspace;
use super::writers::Shape;
use crate::base::error::{Error, Result};
use crate::data::{Analysis, Status};
use crate::engine::gather::good_commits;
use crate::report::progress;
use crate::stages::prove::{Event, Test, prove};

/// Refuses a range before it is walked.
pub fn check(args: &Args) -> Result<()> {
    let is_several = args.revisions.len() > 1 || args.revisions.iter().any(|revision| range::is_range(revision));
    if args.proving.run.is_some() && is_several {
        return Err(Error::usage("--run takes one fix")
            .hint("to search a range with no fix, use --run <command> --good <rev> <commit>"));
    }
    Ok(())
}

/// The analysis as it is, unless there is a command to run. Releases are worked out last, for what was proved.
pub fn settle(
    invocation: &Invocation,
    workspace: Option<&Workspace>,
    analysis: Analysis,
    shape: &Shape,
    console: &mut Console,
) -> Result<Analysis> {
    let given = &invocation.args.proving;
    let (Some(command), Some(workspace), false) = (&given.run, workspace, matches!(analysis.status, Status::Failed(_)))
    else {
        return Ok(analysis);
    };
    let repo = workspace.repo();
    let good = match analysis.subject.buggy_commit() {
        Some(bad) => good_commits(repo, &invocation.args.symptom.good, bad)?,
        None => Vec::new(),
    };
    let test = Test {
        command: command.clone(),
        carries_tests: !given.no_carry,
        carry: given.carry.clone(),
        fails_with: given.fails_with.clone(),
        repeat: given.repeat.unwrap_or(1),
        timeout: given.run_timeout,
        good,
    };
    // A search takes long enough to deserve progress in a log too.
    let is_shown = invocation.flag("progress").or(workspace.settings.output.progress).unwrap_or(true);
    console.end_progress();
    let mut watcher = |event: Event<'_>| {
        if is_shown {
            console.remark(&progress(repo, &event));
        }
    };
    let analysis = prove(repo, &workspace.options().roles, analysis, &test, &mut watcher)?;
    let analysis = if shape.arrivals { workspace.pipeline.with_arrivals(analysis, true) } else { analysis };
    match shape.releases {
        Some(top) => workspace.pipeline.with_releases(analysis, top),
        None => Ok(analysis),
    }
}
