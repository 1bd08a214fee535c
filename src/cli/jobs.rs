//! From the command line to the list of fixes to work on.

use std::path::Path;

use super::args::Args;
use super::console::Console;
use super::{advised, oracle, range};
use crate::base::error::{Error, Result};
use crate::data::{Fix, Id, Subject, UncommittedSource};
use crate::input::{Advisory, Listed, Source, read_bytes, read_fixes};
use crate::repo::Repo;

pub enum Job {
    /// A commit that the user takes to be a fix.
    Named(Box<Listed>),
    /// A commit of a range, which may or may not be one.
    Scanned(Id),
    /// With what to call it.
    Uncommitted(&'static str, Box<Subject>),
}

impl Job {
    pub fn listed(&self) -> Option<&Listed> {
        match self {
            Self::Named(listed) => Some(listed),
            _ => None,
        }
    }

    pub fn repo_name(&self) -> Option<&str> {
        self.listed()?.repo.as_deref()
    }

    /// What the user wrote for it.
    pub fn given(&self) -> &str {
        match self {
            Self::Named(listed) => &listed.name,
            Self::Scanned(_) => "",
            Self::Uncommitted(name, _) => name,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Arguments,
    List,
    Range,
    /// None are given, and the mode has a range of its own.
    Implied,
}

/// `repo` is `None` under `--repos`, where each listed fix names its own.
pub fn gather(
    args: &Args,
    repo: Option<&Repo>,
    advisory: Option<&Advisory>,
    console: &mut Console,
) -> Result<(Origin, Vec<Job>)> {
    let choice = &args.choice;
    if let Some(path) = choice.input.as_deref().or(choice.stdin.then_some(Path::new("-"))) {
        let listed = read_fixes(&Source::read(path)?)?;
        if !args.method.no_date_filter && args.method.reported.is_none() && !args.output.list {
            oracle::warn_of_dates(&listed, console);
        }
        return Ok((Origin::List, listed.into_iter().map(|listed| Job::Named(Box::new(listed))).collect()));
    }
    let Some(repo) = repo else { return Err(Error::usage("--repos needs --input or --stdin")) };
    if let Some((name, mut fix)) = uncommitted(args, repo)? {
        if let Some(message) = &choice.message {
            (fix.issues, fix.message) = (repo.issues_cited(message), message.clone());
        }
        return Ok((Origin::Arguments, vec![Job::Uncommitted(name, Box::new(fix.into()))]));
    }
    if choice.walks() || args.revisions.iter().any(|revision| range::is_range(revision)) {
        let mut revisions = args.revisions.clone();
        if !revisions.iter().any(|revision| range::is_range(revision)) {
            revisions.extend(args.reach.backport.iter().map(|branch| format!("^{branch}")));
        }
        let commits = range::commits(repo, &revisions, choice.since.as_deref(), choice.until.as_deref())?;
        let commits = range::by_authors(repo, commits, &choice.author)?;
        return Ok((Origin::Range, commits.into_iter().map(Job::Scanned).collect()));
    }
    if args.revisions.is_empty() && (args.reach.backport.is_some() || args.reach.fixes_of.is_some()) {
        return Ok((Origin::Implied, Vec::new()));
    }
    let names = match advisory {
        _ if !args.revisions.is_empty() => args.revisions.clone(),
        Some(advisory) => advised::fixes(repo, advisory, console)?,
        None => vec!["HEAD".into()],
    };
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let named = |(name, id): (&&str, Result<Id>)| match id {
        Ok(id) => Ok(Job::Named(Box::new(Listed { name: id.to_string(), ..Listed::default() }))),
        Err(error) if Path::new(name).exists() => {
            Err(error.hint(format!("to trace only that path, use 'git szz <fix> -- {name}'")))
        }
        Err(error) => Err(error),
    };
    Ok((Origin::Arguments, names.iter().zip(repo.resolve_all(&names)?).map(named).collect::<Result<_>>()?))
}

fn uncommitted(args: &Args, repo: &Repo) -> Result<Option<(&'static str, Fix)>> {
    Ok(match (&args.choice.patch, &args.revisions[..]) {
        (None, _) if args.choice.staged => {
            Some(("(staged)", Fix { uncommitted_source: Some(UncommittedSource::Staged), ..repo.staged()? }))
        }
        (None, _) if args.choice.worktree => {
            Some(("(work tree)", Fix { uncommitted_source: Some(UncommittedSource::WorkTree), ..repo.worktree()? }))
        }
        (None, _) => None,
        (Some(_), [_, _, ..]) => {
            return Err(Error::usage("--patch takes at most one commit, to which the patch applies"));
        }
        (Some(path), base) => {
            let (name, bytes) = read_bytes(path)?;
            let base = base.first().map(|name| repo.resolve(name)).transpose()?;
            let fix = repo.patched(&name, &bytes, base)?;
            Some((
                "(patch)",
                Fix { uncommitted_source: Some(UncommittedSource::Patch { name, bytes: bytes.into() }), ..fix },
            ))
        }
    })
}
