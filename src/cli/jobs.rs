//! From the command line to the list of fixes to work on.

use std::path::Path;

use super::args::Args;
use super::range;
use crate::error::{Error, Result};
use crate::input::{Listed, Source, read_fixes};
use crate::model::Id;
use crate::repo::Repo;

pub enum Job {
    /// A commit that the user takes to be a fix.
    Named(Box<Listed>),
    /// A commit of a range, which may or may not be one.
    Scanned(Id),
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
        self.listed().map_or("", |listed| &listed.name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Arguments,
    List,
    Range,
}

/// `repo` is `None` under `--repos`, where each listed fix names its own.
pub fn gather(args: &Args, repo: Option<&Repo>) -> Result<(Origin, Vec<Job>)> {
    let choice = &args.choice;
    if let Some(path) = choice.input.as_deref().or(choice.stdin.then_some(Path::new("-"))) {
        let listed = read_fixes(&Source::read(path)?)?;
        return Ok((Origin::List, listed.into_iter().map(|listed| Job::Named(Box::new(listed))).collect()));
    }
    let Some(repo) = repo else { return Err(Error::usage("--repos needs --input or --stdin")) };
    if choice.since.is_some()
        || choice.until.is_some()
        || args.revisions.iter().any(|revision| range::is_range(revision))
    {
        let commits = range::commits(repo, &args.revisions, choice.since.as_deref(), choice.until.as_deref())?;
        return Ok((Origin::Range, commits.into_iter().map(Job::Scanned).collect()));
    }
    let names: Vec<&str> =
        if args.revisions.is_empty() { vec!["HEAD"] } else { args.revisions.iter().map(String::as_str).collect() };
    let named = |(name, id): (&&str, Result<Id>)| match id {
        Ok(id) => Ok(Job::Named(Box::new(Listed { name: id.to_string(), ..Listed::default() }))),
        Err(error) if Path::new(name).exists() => {
            Err(error.hint(format!("to trace only that path, use 'git szz <fix> -- {name}'")))
        }
        Err(error) => Err(error),
    };
    Ok((Origin::Arguments, names.iter().zip(repo.resolve_all(&names)?).map(named).collect::<Result<_>>()?))
}
