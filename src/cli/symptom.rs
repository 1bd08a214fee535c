//! `-L`, `--trace` and `--good`: the one job of a command line that names no fix.

use super::args::Args;
use super::jobs::Job;
use super::range;
use super::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::engine::gather::Complaint;
use crate::input::Source;

pub fn job(args: &Args, here: Option<&Workspace>) -> Result<Option<Job>> {
    let given = &args.symptom;
    let name = match (&given.trace, &given.lines[..]) {
        (Some(_), _) => "(trace)",
        (None, [_, ..]) => "(lines)",
        (None, []) if given.good.is_empty() => return Ok(None),
        (None, []) if args.proving.run.is_none() => return Err(Error::usage("--good needs -L, --trace or --run")),
        (None, []) if args.choice.staged || args.choice.worktree || args.choice.patch.is_some() => return Ok(None),
        (None, []) => "(test)",
    };
    let Some(here) = here else { return Ok(None) };
    if args.revisions.len() > 1 || args.revisions.iter().any(|revision| range::is_range(revision)) {
        return Err(Error::usage("only one commit can be examined for a bug").hint("name an older one with --good"));
    }
    let complaint = Complaint {
        lines: given.lines.clone(),
        trace: given.trace.as_deref().map(Source::read).transpose()?,
        commit: args.revisions.first().cloned(),
        good: given.good.clone(),
        message: args.choice.message.clone().unwrap_or_default(),
    };
    Ok(Some(Job::Uncommitted(name, Box::new(complaint.locate(here.repo(), here.options())?))))
}
